#include "runtime/counters.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/version.h"

enum { FORMAT_VERSION = 2, NAME_BYTES = 32, LABEL_OFFSET = 0x6b150000 };
/* Threads share as many shards as fit, so that more algorithms take no more address space. */
enum { ALL_SHARDS_BYTES = 72 * 1024, CACHE_LINE = 128 };

/* The levels that this platform can run: `portable`, and a range of others. */
#if defined(__x86_64__)
enum { FIRST_LEVEL = BRISK_AVX2, LAST_LEVEL = BRISK_AVX512 };
#elif defined(__aarch64__)
enum { FIRST_LEVEL = BRISK_AARCH64, LAST_LEVEL = BRISK_AARCH64_SHA3 };
#else
enum { FIRST_LEVEL = BRISK_RISCV, LAST_LEVEL = BRISK_RISCV_ZBB_V };
#endif
enum { LEVELS = LAST_LEVEL - FIRST_LEVEL + 2 };

static brisk_level level_in(size_t column)
{
    return column == 0 ? BRISK_PORTABLE : (brisk_level)(FIRST_LEVEL + column - 1);
}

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
    char names[ALGORITHM_COUNT + OPERATION_COUNT + LEVELS + GAUGE_COUNT][NAME_BYTES];
} header;

_Static_assert(sizeof(header) <= 4096, "the header has one page");

static void write_header(header *out, const counters *all, size_t page, warmup_mode warmup)
{
    *out = (header){
        .magic = "brisk counters",
        .version = FORMAT_VERSION,
        .algorithms = (uint32_t)__builtin_popcountll(all->counted),
        .operations = OPERATION_COUNT,
        .levels = LEVELS,
        .gauges = GAUGE_COUNT,
        .shards = (uint32_t)all->shard_count,
        .counter_bytes = sizeof(counter),
        .shard_bytes = (uint32_t)(all->shard_length * sizeof(counter)),
        .shards_offset = (uint32_t)page,
        .release = BRISK_VERSION,
    };
    char(*name)[NAME_BYTES] = out->names;

    strncpy(out->warmup, warmup_mode_names[warmup], NAME_BYTES - 1);
    for (algorithm_id id = 0; id < ALGORITHM_COUNT; id++)
        if (all->counted & ALGORITHM_BIT(id))
            strncpy(*name++, algorithms[id].name, NAME_BYTES - 1);
    for (operation_id id = 0; id < OPERATION_COUNT; id++)
        strncpy(*name++, operation_names[id], NAME_BYTES - 1);
    for (size_t column = 0; column < LEVELS; column++)
        strncpy(*name++, brisk_level_name(level_in(column)), NAME_BYTES - 1);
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

bool counters_open(counters *out, const settings *chosen)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), line = CACHE_LINE / sizeof(counter);

    out->counted = DEFAULT_ALGORITHMS | chosen->algorithms;
    for (algorithm_id id = 0; id < ALGORITHM_COUNT; id++)
        out->ranks[id] = (uint8_t)__builtin_popcountll(out->counted & (ALGORITHM_BIT(id) - 1));
    size_t used = (size_t)__builtin_popcountll(out->counted) * OPERATION_COUNT * LEVELS;
    out->shard_length = (used + line - 1) / line * line;
    out->shard_count = ALL_SHARDS_BYTES / (out->shard_length * sizeof(counter));

    size_t counts = (out->shard_count * out->shard_length + GAUGE_COUNT) * sizeof(counter);
    uint8_t *mapping =
        mmap(NULL, 2 * page + counts, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (mapping == MAP_FAILED)
        return false;
    out->mapping = mapping;
    out->mapping_size = 2 * page + counts;
    out->shards = (counter *)(mapping + 2 * page);
    out->gauges = out->shards + out->shard_count * out->shard_length;
    (void)madvise(out->shards, counts, MADV_WIPEONFORK);
    write_header((header *)(mapping + page), out, page, chosen->warmup);
    label(mapping, page);
    return true;
}

void counters_close(counters *all)
{
    if (all->mapping != NULL)
        munmap(all->mapping, all->mapping_size);
}

/* The first of an operation's counters, of which there is one for each level. */
static counter *row_of(const counters *all, size_t shard, algorithm_id algorithm,
                       operation_id operation)
{
    size_t rank = all->ranks[algorithm];

    return all->shards + shard * all->shard_length + (rank * OPERATION_COUNT + operation) * LEVELS;
}

void counters_add(counters *all, algorithm_id algorithm, operation_id operation, brisk_level level)
{
    counter *row = row_of(all, own_slot(&all->slots) % all->shard_count, algorithm, operation);

    atomic_fetch_add_explicit(&row[level == BRISK_PORTABLE ? 0 : level - FIRST_LEVEL + 1], 1,
                              memory_order_relaxed);
}

/* Skipping the others leaves their pages untouched. */
static bool is_in_use(const counters *all, size_t shard)
{
    for (size_t slot = shard; slot < THREAD_SLOTS; slot += all->shard_count)
        if (is_claimed(&all->slots, slot))
            return true;
    return false;
}

uint64_t counters_total(const counters *all, algorithm_id algorithm, operation_id operation,
                        brisk_level level)
{
    uint64_t total = 0;

    for (size_t column = 0; column < LEVELS; column++) {
        if (level_in(column) != level || !(all->counted & ALGORITHM_BIT(algorithm)))
            continue;
        for (size_t shard = 0; shard < all->shard_count; shard++)
            if (is_in_use(all, shard))
                total += atomic_load_explicit(&row_of(all, shard, algorithm, operation)[column],
                                              memory_order_relaxed);
    }
    return total;
}

uint64_t counters_of_operation(const counters *all, operation_id operation)
{
    uint64_t total = 0;

    for (algorithm_id algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++)
        for (size_t column = 0; column < LEVELS; column++)
            total += counters_total(all, algorithm, operation, level_in(column));
    return total;
}
