#include "provider/keys/expansion.h"

#include <openssl/crypto.h>

#include "provider/keys/commons.h"

enum { ALIGNMENT = 64 };
#define WRITING UINT_MAX

void *expansion_allocate(const key *self)
{
    void *memory = OPENSSL_malloc(ALIGNMENT + self->type->expanded_size);

    if (memory == NULL)
        FAIL(self->provider, OUT_OF_MEMORY, "expanding a %s key", self->type->name);
    return memory;
}

void *expansion_start(void *memory)
{
    return (uint8_t *)memory + (0 - (uintptr_t)memory) % ALIGNMENT;
}

static expansion_cache *cache_of(const key *self)
{
    return &self->provider->key_commons->expansions;
}

static bool start_reading(cached_expansion *entry, const key *self)
{
    unsigned readers = entry->readers;

    do {
        if (entry->owner != self || readers == WRITING)
            return false;
    } while (!atomic_compare_exchange_weak(&entry->readers, &readers, readers + 1));
    if (entry->owner == self)
        return true;
    entry->readers--;
    return false;
}

static bool start_writing(cached_expansion *entry)
{
    return atomic_compare_exchange_strong(&entry->readers, &(unsigned){0}, WRITING);
}

/* Replaces the oldest entry, unless that is in use. */
static void offer_to_cache(const key *self, expansion *made)
{
    expansion_cache *cache = cache_of(self);
    cached_expansion *entry = &cache->entries[cache->next++ % CACHED_EXPANSIONS];

    if (!start_writing(entry))
        return;
    OPENSSL_free(entry->memory);
    entry->memory = made->memory;
    entry->owner = self;
    entry->readers = 1;
    made->memory = NULL;
    made->entry = entry;
}

bool expansion_take(const key *self, brisk_level level, expansion *out)
{
    atomic_uint *uses = &((key *)self)->uses;

    *out = (expansion){0};
    if (self->expanded != NULL) {
        out->bytes = expansion_start(self->expanded);
        return true;
    }
    bool is_used_again = *uses > 1 || atomic_fetch_add(uses, 1) > 0;
    for (size_t i = 0; is_used_again && i < CACHED_EXPANSIONS; i++) {
        cached_expansion *entry = &cache_of(self)->entries[i];

        if (start_reading(entry, self)) {
            *out = (expansion){expansion_start(entry->memory), entry, NULL};
            return true;
        }
    }
    out->memory = expansion_allocate(self);
    if (out->memory == NULL)
        return false;
    out->bytes = expansion_start(out->memory);
    self->type->expand(self, level, expansion_start(out->memory));
    if (is_used_again)
        offer_to_cache(self, out);
    return true;
}

void expansion_return(const expansion *taken)
{
    if (taken->entry != NULL)
        taken->entry->readers--;
    OPENSSL_free(taken->memory);
}

void expansion_forget(key *self)
{
    for (size_t i = 0; self->uses > 1 && i < CACHED_EXPANSIONS; i++) {
        cached_expansion *entry = &cache_of(self)->entries[i];

        if (!atomic_compare_exchange_strong(&entry->owner, &(const key *){self}, NULL) ||
            !start_writing(entry))
            continue;
        if (entry->owner == NULL) {
            OPENSSL_free(entry->memory);
            entry->memory = NULL;
        }
        entry->readers = 0;
    }
    self->uses = 0;
    OPENSSL_free(self->expanded);
    self->expanded = NULL;
}

void expansion_cache_close(expansion_cache *cache)
{
    for (size_t i = 0; i < CACHED_EXPANSIONS; i++)
        OPENSSL_free(cache->entries[i].memory);
}
