/* Replaces the C library's allocator with one that never uses memory twice, so that every block,
 * live or freed, can be looked at afterwards. For programs with one thread. */
#ifndef BRISK_TESTS_SOAK_HEAP_H
#define BRISK_TESTS_SOAK_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *file; /* of the call, if it went through libcrypto; else NULL */
    int line;
    const void *caller;
} origin;

typedef struct block {
    struct block *older;
    size_t size;
    char site[40]; /* the end of "file:line", which must outlive the module */
    bool is_brisks;
    uint32_t state;
    _Alignas(16) uint8_t bytes[];
} block;

enum { LIVE = 0x4c495645, FREED = 0x46524545 };

extern block *newest_block;
extern size_t live_blocks;

/* If set, it is asked before each allocation that libcrypto or brisk makes, mappings included. */
extern bool (*may_allocate)(const origin *from);

/* If set, a freed block is overwritten, so that a later use of it goes wrong. */
extern bool spoils_freed_blocks;

/* Call before anything of libcrypto's. */
void heap_start(void);

bool is_in_brisk(const void *address);
bool is_from_brisk(const origin *from);
void name_site(char out[sizeof(((block *)0)->site)], const origin *from);

#endif
