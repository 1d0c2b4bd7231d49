#include "base/vec512.h"

#include "mlkem/vector.h"

const mlkem_backend brisk_mlkem_avx512 = MLKEM_BACKEND;
