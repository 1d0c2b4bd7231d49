/* A plugin for qemu 7 that prints how many instructions a program ran. Debian ships no header for
 * the interface, so the part that this uses is declared here. */
#include <stdint.h>
#include <stdio.h>

#define EXPORTED __attribute__((visibility("default")))

typedef uint64_t plugin_id;
struct block;
enum { ADD_64_BITS = 0 };

void qemu_plugin_register_vcpu_tb_trans_cb(plugin_id id,
                                           void (*callback)(plugin_id, struct block *));
void qemu_plugin_register_vcpu_tb_exec_inline(struct block *block, int operation, void *counter,
                                              uint64_t amount);
void qemu_plugin_register_atexit_cb(plugin_id id, void (*callback)(plugin_id, void *),
                                    void *argument);
size_t qemu_plugin_tb_n_insns(const struct block *block);
EXPORTED int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv);

EXPORTED int qemu_plugin_version = 1;
static uint64_t instructions;

static void on_translation(plugin_id id, struct block *block)
{
    (void)id;
    qemu_plugin_register_vcpu_tb_exec_inline(block, ADD_64_BITS, &instructions,
                                             qemu_plugin_tb_n_insns(block));
}

static void on_exit_print(plugin_id id, void *argument)
{
    (void)id, (void)argument;
    dprintf(1, "%llu\n", (unsigned long long)instructions);
}

int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv)
{
    (void)info, (void)argc, (void)argv;
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    qemu_plugin_register_atexit_cb(id, on_exit_print, NULL);
    return 0;
}
