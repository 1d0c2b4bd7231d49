#include "base/secret.h"
#include "base/vec256.h"

void brisk_wipe_registers_avx512vl(void)
{
    wipe_vector_registers();
}
