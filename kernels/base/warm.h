/* brisk_warm_vectors() for each level. */
#ifndef BRISK_BASE_WARM_H
#define BRISK_BASE_WARM_H

void brisk_warm_avx2(void), brisk_warm_avx512(void);

#endif
