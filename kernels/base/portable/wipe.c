#include "base/secret.h"
#include "base/vec64.h"

void brisk_wipe_registers_portable(void)
{
    wipe_vector_registers();
}
