/* Control commands: one for each setting, and STATUS, which prints the status line. */
#ifndef BRISK_ENGINE_COMMANDS_H
#define BRISK_ENGINE_COMMANDS_H

#include "engine/legacy.h"

/* For the caller to free with OPENSSL_free(). NULL if memory ran out. */
ENGINE_CMD_DEFN *commands_new_table(void);

int commands_run(ENGINE *engine, int command, long number, void *data, void (*callback)(void));

#endif
