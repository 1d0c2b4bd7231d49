#ifndef BRISK_TESTS_FUZZ_SETTINGS_H
#define BRISK_TESTS_FUZZ_SETTINGS_H

#include "tests/fuzz/harness.h"

/* The fields are the settings' values, in the order of setting_key(). */
void fuzz_settings(bytes input);

#endif
