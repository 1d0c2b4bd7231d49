#include "runtime/counters.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/version.h"

enum { FORMAT_VERSION = 2, NAME_BYTES = 32, LABEL_OFFSET = 0x6b150000 };

const char *const gauge_names[GAUGE_COUNT] = {
    [GAUGE_WARMUP_ACTIVE] = "warmup.active",     [GAUGE_WARMUP_STARTS] = "warmup.starts",
    [GAUGE_WARMUP_TICKS] = "warmup.ticks",       [GAUGE_WARMUP_DECLINED] = "warmup.declined",
    [GAUGE_WARMUP_FAILURES] = "warmup.failures",
};

typedef struct {
    char magic[16];
    uint32_t version;
    uint32_t algorithms, operations, levels, gauges, shards;
    uint32_t counter_bytes, shard_bytes;
    uint32_t shards_offset; /* from this header */
    char release[NAME_BYTES], warmup[NAME_BYTES];
    char names[ALGORITHM_COUNT + OPERATION_COUNT + BRISK_LEVEL_COUNT + GAUGE_COUNT][NAME_BYTES];
} header;

_Static_assert(sizeof(header) <= 4096, "the header has one page");

static void write_header(header *out, size_t page, warmup_mode warmup)
{
    *out = (header){
        .magic = "brisk counters",
        .version = FORMAT_VERSION,
        .algorithms = ALGORITHM_COUNT,
        .operations = OPERATION_COUNT,
        .levels = BRISK_LEVEL_COUNT,
        .gauges = GAUGE_COUNT,
        .shards = COUNTER_SHARDS,
        .counter_bytes = sizeof(counter),
        .shard_bytes = sizeof(counter_shard),
        .shards_offset = (uint32_t)page,
        .release = BRISK_VERSION,
    };
    char(*name)[NAME_BYTES] = out->names;

    strncpy(out->warmup, warmup_mode_names[warmup], NAME_BYTES - 1);
    for (algorithm_id id = 0; id < ALGORITHM_COUNT; id++)
        strncpy(*name++, algorithms[id].name, NAME_BYTES - 1);
    for (operation_id id = 0; id < OPERATION_COUNT; id++)
        strncpy(*name++, operation_names[id], NAME_BYTES - 1);
    for (brisk_level level = 0; level < BRISK_LEVEL_COUNT; level++)
        strncpy(*name++, brisk_level_name(level), NAME_BYTES - 1);
    for (gauge_id id = 0; id < GAUGE_COUNT; id++)
        strncpy(*name++, gauge_names[id], NAME_BYTES - 1);
}

/* Makes the area findable in /proc/PID/maps: the page before it becomes an inaccessible mapping of
 * this module's file, at an offset that nothing else would use. That takes only the system calls
 * that just loaded the module, so no sandbox objects, as one might to memfd_create or prctl. */
static void label(uint8_t *first_page, size_t page)
{
    Dl_info module;

    if (dladdr(operation_names, &module) == 0)
        return;
    int file = open(module.dli_fname, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return;
    (void)mmap(first_page, page, PROT_NONE, MAP_PRIVATE | MAP_FIXED, file, LABEL_OFFSET);
    close(file);
}

bool counters_open(counters *out, warmup_mode warmup)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t counts = COUNTER_SHARDS * sizeof(counter_shard) + GAUGE_COUNT * sizeof(counter);
    uint8_t *mapping =
        mmap(NULL, 2 * page + counts, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (mapping == MAP_FAILED)
        return false;
    out->mapping = mapping;
    out->mapping_size = 2 * page + counts;
    out->shards = (counter_shard *)(mapping + 2 * page);
    out->gauges = (counter *)(out->shards + COUNTER_SHARDS);
    (void)madvise(out->shards, counts, MADV_WIPEONFORK);
    write_header((header *)(mapping + page), page, warmup);
    label(mapping, page);
    return true;
}

void counters_close(counters *all)
{
    if (all->mapping != NULL)
        munmap(all->mapping, all->mapping_size);
}

void counters_add(counters *all, algorithm_id algorithm, operation_id operation, brisk_level level)
{
    atomic_fetch_add_explicit(&all->shards[own_slot(&all->slots)].of[algorithm][operation][level],
                              1, memory_order_relaxed);
}

uint64_t counters_total(const counters *all, algorithm_id algorithm, operation_id operation,
                        brisk_level level)
{
    uint64_t total = 0;

    for (size_t shard = 0; shard < COUNTER_SHARDS; shard++)
        total += atomic_load_explicit(&all->shards[shard].of[algorithm][operation][level],
                                      memory_order_relaxed);
    return total;
}

uint64_t counters_of_operation(const counters *all, operation_id operation)
{
    uint64_t total = 0;

    for (size_t shard = 0; shard < COUNTER_SHARDS; shard++) {
        if (!is_claimed(&all->slots, shard))
            continue;
        for (algorithm_id algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++)
            for (brisk_level level = 0; level < BRISK_LEVEL_COUNT; level++)
                total += atomic_load_explicit(&all->shards[shard].of[algorithm][operation][level],
                                              memory_order_relaxed);
    }
    return total;
}
