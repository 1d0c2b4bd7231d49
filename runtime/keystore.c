#include "runtime/keystore.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

#include "runtime/clock.h"
#include "runtime/pages.h"

/* Milliseconds on two clocks: the monotonic one stands still during a suspend, and the wall clock
 * can be set back. */
typedef struct {
    int64_t monotonic, wall;
} instant;

/* All of a store's state, lock included. All zero means empty and unlocked, so that is how a
 * forked child finds it, whatever another thread was doing. */
struct shelf {
    atomic_bool busy;
    size_t left, batch; /* pairs not yet taken, of how many in the last batch */
    instant made;
    uint8_t keys[]; /* `capacity` private halves, then as many public ones */
};

static bool is_recent(int64_t then, int64_t now)
{
    const int64_t clock_tick = 10;
    return now >= then && now - then < KEYSTORE_MAX_AGE_MS - clock_tick;
}

static size_t shelf_size(size_t capacity)
{
    return sizeof(struct shelf) + 2 * capacity * STORED_KEY_BYTES;
}

void keystore_open(keystore *store, size_t capacity)
{
    store->shelf = capacity > 0 ? map_unshared_pages(shelf_size(capacity)) : NULL;
    store->capacity = store->shelf != NULL ? capacity : 0;
}

void keystore_close(keystore *store)
{
    if (store->shelf == NULL)
        return;
    explicit_bzero(store->shelf->keys, store->shelf->left * STORED_KEY_BYTES);
    munmap(store->shelf, shelf_size(store->capacity));
}

/* Twice the last batch if that was used up in time, else half of what was used of it. */
static size_t next_batch(const keystore *store, bool fresh)
{
    const struct shelf *shelf = store->shelf;
    size_t batch = fresh ? 2 * shelf->batch : (shelf->batch - shelf->left) / 2;

    return batch < 1 ? 1 : batch < store->capacity ? batch : store->capacity;
}

static keystore_outcome take_locked(keystore *store, keypair_maker *make, void *context,
                                    uint8_t *private_key, uint8_t *public_key)
{
    struct shelf *shelf = store->shelf;
    uint8_t *private_keys = shelf->keys;
    uint8_t *public_keys = private_keys + store->capacity * STORED_KEY_BYTES;
    instant now = {milliseconds(CLOCK_MONOTONIC_COARSE), milliseconds(CLOCK_REALTIME_COARSE)};
    bool fresh =
        is_recent(shelf->made.monotonic, now.monotonic) && is_recent(shelf->made.wall, now.wall);
    keystore_outcome outcome = KEYSTORE_HIT;

    if (!fresh || shelf->left == 0) {
        size_t batch = next_batch(store, fresh);

        explicit_bzero(private_keys, shelf->left * STORED_KEY_BYTES);
        shelf->left = shelf->batch = 0;
        if (!make(context, private_keys, public_keys, batch)) {
            explicit_bzero(private_keys, batch * STORED_KEY_BYTES);
            return KEYSTORE_FAILED;
        }
        shelf->left = shelf->batch = batch;
        shelf->made = now;
        outcome = KEYSTORE_REFILLED;
    }
    size_t offset = --shelf->left * STORED_KEY_BYTES;
    memcpy(private_key, private_keys + offset, STORED_KEY_BYTES);
    memcpy(public_key, public_keys + offset, STORED_KEY_BYTES);
    explicit_bzero(private_keys + offset, STORED_KEY_BYTES);
    explicit_bzero(public_keys + offset, STORED_KEY_BYTES);
    return outcome;
}

keystore_outcome keystore_take(keystore *store, keypair_maker *make, void *context,
                               uint8_t private_key[STORED_KEY_BYTES],
                               uint8_t public_key[STORED_KEY_BYTES])
{
    struct shelf *shelf = store->shelf;

    if (shelf == NULL || atomic_exchange_explicit(&shelf->busy, true, memory_order_acquire))
        return make(context, private_key, public_key, 1) ? KEYSTORE_BYPASSED : KEYSTORE_FAILED;

    keystore_outcome outcome = take_locked(store, make, context, private_key, public_key);
    atomic_store_explicit(&shelf->busy, false, memory_order_release);
    return outcome;
}
