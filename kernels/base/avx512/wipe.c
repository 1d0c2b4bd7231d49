#include "base/secret.h"
#include "base/vec512.h"

void brisk_wipe_registers_avx512(void)
{
    wipe_vector_registers();
}
