#include "engine/commands.h"

#include <stdio.h>

#include "engine/errors.h"
#include "engine/instance.h"

enum { STATUS = ENGINE_CMD_BASE, FIRST_SETTING };

ENGINE_CMD_DEFN *commands_new_table(void)
{
    unsigned count = 0;

    while (setting_key(count) != NULL)
        count++;
    /* STATUS comes first, and a zeroed entry last. */
    ENGINE_CMD_DEFN *table = OPENSSL_zalloc((count + 2) * sizeof *table);
    if (table == NULL)
        return NULL;
    table[0] = (ENGINE_CMD_DEFN){STATUS, "STATUS", "print the back end and the settings in force",
                                 ENGINE_CMD_FLAG_NO_INPUT};
    for (unsigned i = 0; i < count; i++)
        table[i + 1] = (ENGINE_CMD_DEFN){FIRST_SETTING + i, setting_key(i), setting_summary(i),
                                         ENGINE_CMD_FLAG_STRING};
    return table;
}

static bool print_status(void)
{
    const char *status = instance_start() ? instance_status() : NULL;

    if (status == NULL)
        return FAIL(OUT_OF_MEMORY, "the status");
    return puts(status) != EOF && fflush(stdout) == 0;
}

int commands_run(ENGINE *engine ossl_unused, int command, long number ossl_unused, void *data,
                 void (*callback)(void) ossl_unused)
{
    if (command == STATUS)
        return print_status();
    if (command < FIRST_SETTING || setting_key((size_t)command - FIRST_SETTING) == NULL)
        return 0;
    return instance_configure((size_t)command - FIRST_SETTING, data != NULL ? data : "");
}
