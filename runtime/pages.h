/* Memory that a forked child finds zeroed and a core dump leaves out. */
#ifndef BRISK_RUNTIME_PAGES_H
#define BRISK_RUNTIME_PAGES_H

#include <stddef.h>

/* Zeroed, for munmap(). NULL if the kernel cannot be trusted to keep both promises. */
void *map_unshared_pages(size_t size);

#endif
