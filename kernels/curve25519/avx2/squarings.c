#include "curve25519/avx2/words.h"

void brisk_square_pair_avx2(fe pair[2], int times)
{
    u256 a[2] = {words_of(pair[0]), words_of(pair[1])};

    for (; times > 0; times--) {
        square_words(&a[0], &a[0]);
        square_words(&a[1], &a[1]);
    }
    pair[0] = limbs_of(&a[0]);
    pair[1] = limbs_of(&a[1]);
}
