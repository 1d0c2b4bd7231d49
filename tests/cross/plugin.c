/* A plugin for qemu 7. For each window it writes to standard error how many instructions ran, and a
 * hash of their addresses. Options: `memory=on` also hashes the address of each load and store;
 * `profile=on` lists the window's instructions by block of code first.
 *
 * Debian ships no header for the interface, so the part that this uses is declared here. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

typedef uint64_t plugin_id;
struct block;
struct instruction;
enum { NO_REGISTERS = 0, LOADS_AND_STORES = 3 };

void qemu_plugin_register_vcpu_tb_trans_cb(plugin_id id,
                                           void (*callback)(plugin_id, struct block *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct block *block, void (*callback)(unsigned, void *),
                                          int registers, void *argument);
void qemu_plugin_register_vcpu_mem_cb(struct instruction *instruction,
                                      void (*callback)(unsigned, uint32_t, uint64_t, void *),
                                      int registers, int accesses, void *argument);
size_t qemu_plugin_tb_n_insns(const struct block *block);
uint64_t qemu_plugin_tb_vaddr(const struct block *block);
struct instruction *qemu_plugin_tb_get_insn(const struct block *block, size_t index);
const char *qemu_plugin_insn_symbol(const struct instruction *instruction);
EXPORTED int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv);

EXPORTED int qemu_plugin_version = 1;

typedef struct known_block {
    uint64_t address, size, instructions;
    const char *function;
    struct known_block *next;
} known_block;

static known_block *blocks;
static bool watches_memory, profiles;
static uint64_t instructions, trace;

static void add_to_trace(uint64_t value)
{
    trace = (trace ^ value) * 0x9e3779b97f4a7c15;
    trace ^= trace >> 32;
}

static void on_block(unsigned cpu, void *argument)
{
    known_block *block = argument;

    (void)cpu;
    instructions += block->size;
    block->instructions += block->size;
    add_to_trace(block->address);
}

static void on_access(unsigned cpu, uint32_t kind, uint64_t address, void *argument)
{
    (void)cpu, (void)kind, (void)argument;
    add_to_trace(address);
}

static void on_start(unsigned cpu, void *argument)
{
    (void)cpu, (void)argument;
    instructions = trace = 0;
    for (known_block *block = blocks; profiles && block != NULL; block = block->next)
        block->instructions = 0;
}

static void on_end(unsigned cpu, void *argument)
{
    (void)cpu, (void)argument;
    for (known_block *block = blocks; profiles && block != NULL; block = block->next)
        if (block->instructions != 0)
            (void)fprintf(stderr, "block %" PRIu64 " %s\n", block->instructions, block->function);
    (void)fprintf(stderr, "window %" PRIu64 " %" PRIx64 "\n", instructions, trace);
}

static void watch(struct block *block, const char *function)
{
    known_block *known = malloc(sizeof *known);

    if (known == NULL)
        abort();
    *known = (known_block){qemu_plugin_tb_vaddr(block), qemu_plugin_tb_n_insns(block), 0, function,
                           blocks};
    blocks = known;
    qemu_plugin_register_vcpu_tb_exec_cb(block, on_block, NO_REGISTERS, known);
    for (size_t i = 0; watches_memory && i < known->size; i++)
        qemu_plugin_register_vcpu_mem_cb(qemu_plugin_tb_get_insn(block, i), on_access, NO_REGISTERS,
                                         LOADS_AND_STORES, NULL);
}

static void on_translation(plugin_id id, struct block *block)
{
    const char *symbol = qemu_plugin_insn_symbol(qemu_plugin_tb_get_insn(block, 0));
    const char *function = symbol != NULL ? symbol : "?";

    (void)id;
    if (strcmp(function, "mark_start") == 0)
        qemu_plugin_register_vcpu_tb_exec_cb(block, on_start, NO_REGISTERS, NULL);
    else if (strcmp(function, "mark_end") == 0)
        qemu_plugin_register_vcpu_tb_exec_cb(block, on_end, NO_REGISTERS, NULL);
    else if (strcmp(function, "open_window") != 0 && strcmp(function, "close_window") != 0)
        watch(block, function);
}

int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv)
{
    (void)info;
    for (int i = 0; i < argc; i++) {
        watches_memory |= strcmp(argv[i], "memory=on") == 0;
        profiles |= strcmp(argv[i], "profile=on") == 0;
    }
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    return 0;
}
