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

/* All of a shelf's state, lock included. All zero means empty and unlocked, so that is how a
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

/* Neighbours share no cache line. */
static size_t shelf_size(size_t capacity)
{
    const size_t line = 128;
    return (sizeof(struct shelf) + 2 * capacity * STORED_KEY_BYTES + line - 1) / line * line;
}

static struct shelf *shelf_at(const keystore *store, size_t slot)
{
    return (struct shelf *)(store->shelves + slot * shelf_size(store->capacity));
}

/* Both halves of the first `count` pairs, since a store of randomness keeps secrets in both. */
static void wipe_pairs(const keystore *store, struct shelf *shelf, size_t count)
{
    explicit_bzero(shelf->keys, count * STORED_KEY_BYTES);
    explicit_bzero(shelf->keys + store->capacity * STORED_KEY_BYTES, count * STORED_KEY_BYTES);
}

void keystore_open(keystore *store, size_t capacity)
{
    store->shelves = capacity > 0 ? map_unshared_pages(THREAD_SLOTS * shelf_size(capacity)) : NULL;
    store->capacity = store->shelves != NULL ? capacity : 0;
}

void keystore_close(keystore *store)
{
    if (store->shelves == NULL)
        return;
    for (size_t slot = 0; slot < THREAD_SLOTS; slot++)
        if (is_claimed(&store->slots, slot))
            wipe_pairs(store, shelf_at(store, slot), shelf_at(store, slot)->left);
    munmap(store->shelves, THREAD_SLOTS * shelf_size(store->capacity));
}

/* Twice the last batch if that was used up in time, else half of what was used of it. */
static size_t next_batch(const struct shelf *shelf, bool fresh, size_t limit)
{
    size_t batch = fresh ? 2 * shelf->batch : (shelf->batch - shelf->left) / 2;

    return batch < 1 ? 1 : batch < limit ? batch : limit;
}

static keystore_outcome take_locked(const keystore *store, struct shelf *shelf, size_t max_batch,
                                    keypair_maker *make, void *context, uint8_t *private_key,
                                    uint8_t *public_key)
{
    uint8_t *private_keys = shelf->keys;
    uint8_t *public_keys = private_keys + store->capacity * STORED_KEY_BYTES;
    instant now = {milliseconds(CLOCK_MONOTONIC_COARSE), milliseconds(CLOCK_REALTIME_COARSE)};
    bool fresh =
        is_recent(shelf->made.monotonic, now.monotonic) && is_recent(shelf->made.wall, now.wall);
    keystore_outcome outcome = KEYSTORE_HIT;
    size_t left = *(volatile size_t *)&shelf->left; /* once, since a fork may zero it */

    if (!fresh || left == 0) {
        size_t batch =
            next_batch(shelf, fresh, max_batch < store->capacity ? max_batch : store->capacity);

        wipe_pairs(store, shelf, left);
        shelf->left = shelf->batch = 0;
        if (!make(context, private_keys, public_keys, batch)) {
            wipe_pairs(store, shelf, batch);
            return KEYSTORE_FAILED;
        }
        left = shelf->batch = batch;
        shelf->made = now;
        outcome = KEYSTORE_REFILLED;
    }
    shelf->left = --left;
    size_t offset = left * STORED_KEY_BYTES;
    memcpy(private_key, private_keys + offset, STORED_KEY_BYTES);
    memcpy(public_key, public_keys + offset, STORED_KEY_BYTES);
    explicit_bzero(private_keys + offset, STORED_KEY_BYTES);
    explicit_bzero(public_keys + offset, STORED_KEY_BYTES);
    return outcome;
}

keystore_outcome keystore_take(keystore *store, size_t max_batch, keypair_maker *make,
                               void *context, uint8_t private_key[STORED_KEY_BYTES],
                               uint8_t public_key[STORED_KEY_BYTES])
{
    struct shelf *shelf = store->shelves != NULL ? shelf_at(store, own_slot(&store->slots)) : NULL;

    if (shelf != NULL && !atomic_exchange_explicit(&shelf->busy, true, memory_order_acquire)) {
        keystore_outcome outcome =
            take_locked(store, shelf, max_batch, make, context, private_key, public_key);

        atomic_signal_fence(memory_order_seq_cst);
        if (atomic_load_explicit(&shelf->busy, memory_order_relaxed)) {
            atomic_store_explicit(&shelf->busy, false, memory_order_release);
            return outcome;
        }
        /* The lock is gone, so this is a child that was forked meanwhile: by a signal handler, or
         * while an async job was paused in the DRBG. Any of these keys may have become zeros. */
        wipe_pairs(store, shelf, store->capacity);
        shelf->left = shelf->batch = 0;
    }
    return make(context, private_key, public_key, 1) ? KEYSTORE_BYPASSED : KEYSTORE_FAILED;
}
