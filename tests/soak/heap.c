#include "tests/soak/heap.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "tests/soak/library.h"

#define EXPORTED __attribute__((visibility("default")))
#define HERE (&(origin){.caller = __builtin_return_address(0)})

enum { SITE_BYTES = sizeof(((block *)0)->site), CHUNK_BYTES = 1 << 20 };

block *newest_block;
size_t live_blocks;
bool (*may_allocate)(const origin *from);
bool spoils_freed_blocks;
static bool is_started;

bool is_in_brisk(const void *address)
{
    struct dl_find_object found;

    if (!is_started || _dl_find_object((void *)address, &found) != 0)
        return false;
    const char *name = strrchr(found.dlfo_link_map->l_name, '/');
    return name != NULL && strncmp(name, "/brisk", 6) == 0;
}

bool is_from_brisk(const origin *from)
{
    return is_in_brisk(from->file != NULL ? from->file : from->caller);
}

void name_site(char out[SITE_BYTES], const origin *from)
{
    const char *file = from->file != NULL ? from->file : "libc";
    const char *name = strrchr(file, '/') != NULL ? strrchr(file, '/') + 1 : file;
    char *end = mempcpy(out, name, strnlen(name, SITE_BYTES - 8));

    *end++ = ':';
    for (int unit = 10000; unit > 0; unit /= 10)
        if (from->line >= unit)
            *end++ = (char)('0' + from->line / unit % 10);
    *end = '\0';
}

/* The memory is zero, since it is always new. */
static void *allocate(size_t size, size_t alignment, const origin *from)
{
    static uint8_t *next, *end;
    bool is_brisks = is_from_brisk(from);
    size_t needed = size + alignment + 2 * sizeof(block);

    if (next == NULL || needed > (size_t)(end - next)) {
        next = mmap64(NULL, needed + CHUNK_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (next == MAP_FAILED || next == NULL)
            abort();
        end = next + needed + CHUNK_BYTES;
    }
    if (may_allocate != NULL && (from->file != NULL || is_brisks) && !may_allocate(from)) {
        errno = ENOMEM;
        return NULL;
    }
    next += sizeof(block);
    next += (0 - (uintptr_t)next) % (alignment < 16 ? 16 : alignment);
    block *made = (block *)next - 1;

    *made = (block){.older = newest_block, .size = size, .is_brisks = is_brisks, .state = LIVE};
    name_site(made->site, from);
    next += size;
    newest_block = made;
    live_blocks++;
    return made->bytes;
}

EXPORTED void free(void *ptr)
{
    if (ptr == NULL)
        return;
    block *freed = (block *)ptr - 1;

    if (freed->state != LIVE)
        abort();
    freed->state = FREED;
    live_blocks--;
    if (spoils_freed_blocks)
        memset(freed->bytes, 0xdb, freed->size);
}

static void *reallocate(void *old, size_t size, const origin *from)
{
    void *made = old != NULL && size == 0 ? NULL : allocate(size, 0, from);

    if (old != NULL && made != NULL)
        memcpy(made, old, malloc_usable_size(old) < size ? malloc_usable_size(old) : size);
    if (made != NULL || size == 0)
        free(old);
    return made;
}

EXPORTED size_t malloc_usable_size(void *ptr)
{
    return ptr != NULL ? ((block *)ptr - 1)->size : 0;
}

EXPORTED void *malloc(size_t size)
{
    return allocate(size, 0, HERE);
}

EXPORTED void *calloc(size_t nmemb, size_t size)
{
    return allocate(nmemb * size, 0, HERE);
}

EXPORTED void *realloc(void *ptr, size_t size)
{
    return reallocate(ptr, size, HERE);
}

EXPORTED char *strdup(const char *s)
{
    char *copy = allocate(strlen(s) + 1, 0, HERE);
    return copy != NULL ? memcpy(copy, s, strlen(s) + 1) : NULL;
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
    return allocate(size, alignment, HERE);
}

EXPORTED int posix_memalign(void **memptr, size_t alignment, size_t size)
{
    *memptr = allocate(size, alignment, HERE);
    return *memptr != NULL ? 0 : ENOMEM;
}

EXPORTED void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
    if (may_allocate != NULL && is_from_brisk(HERE) && !may_allocate(HERE)) {
        errno = ENOMEM;
        return MAP_FAILED;
    }
    return mmap64(addr, len, prot, flags, fd, offset);
}

static void *crypto_allocate(size_t size, const char *file, int line)
{
    return size > 0 ? allocate(size, 0, &(origin){.file = file != NULL ? file : "", line}) : NULL;
}

static void *crypto_reallocate(void *old, size_t size, const char *file, int line)
{
    return reallocate(old, size, &(origin){.file = file != NULL ? file : "", line});
}

static void crypto_free(void *bytes, const char *file ossl_unused, int line ossl_unused)
{
    free(bytes);
}

void heap_start(void)
{
    is_started = true;
    REQUIRE(CRYPTO_set_mem_functions(crypto_allocate, crypto_reallocate, crypto_free));
}
