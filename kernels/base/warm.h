/* brisk_warm_vectors() for each level. */
#ifndef BRISK_BASE_WARM_H
#define BRISK_BASE_WARM_H

#include "base/levels.h"

typedef void warmer(void);
DECLARE_BACKENDS(warmer, brisk_warm)

#endif
