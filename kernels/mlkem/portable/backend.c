/* A tuned back end includes those of these parts that it does not replace. */
#include "mlkem/portable/packing.h"
#include "mlkem/portable/product.h"
#include "mlkem/portable/sampling.h"
#include "mlkem/portable/sums.h"
#include "mlkem/portable/transform.h"

const mlkem_backend brisk_mlkem_portable = MLKEM_BACKEND;
