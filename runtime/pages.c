#include "runtime/pages.h"

#include <sys/mman.h>

void *map_unshared_pages(size_t size)
{
    /* An emulator such as qemu-user accepts any advice and follows none, so a real kernel must show
     * itself by refusing nonsense. */
    const int nonsense = 0x7fff;
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (memory == MAP_FAILED)
        return NULL;
    if (madvise(memory, size, nonsense) != 0 && madvise(memory, size, MADV_WIPEONFORK) == 0 &&
        madvise(memory, size, MADV_DONTDUMP) == 0) {
        /* Most of it is never touched, and must not be filled in by a huge page. */
        (void)madvise(memory, size, MADV_NOHUGEPAGE);
        return memory;
    }
    munmap(memory, size);
    return NULL;
}
