/* What the keys of one provider share. */
#ifndef BRISK_PROVIDER_KEYS_COMMONS_H
#define BRISK_PROVIDER_KEYS_COMMONS_H

#include "provider/keys/expansion.h"

struct key_commons {
    shared_seal seal; /* for the secrets that have none of their own */
    expansion_cache expansions;
};

#endif
