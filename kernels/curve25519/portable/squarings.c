#include "curve25519/backend.h"

void brisk_square_pair_portable(fe pair[2], int times)
{
    for (; times > 0; times--)
        for (int i = 0; i < 2; i++)
            pair[i] = fe_square_inline(pair[i]);
}
