/* Runs a group of windows. The plugin watches between the two marks; this watches the stack. */
#include "tests/cross/windows.h"

#include <string.h>

#include "tests/cross/marks.h"

/* The painted stack, less a gap for this file's own frames. */
enum { PAINTED_WORDS = 16 << 10, GAP_WORDS = 16, MAX_WINDOWS = 200 };
static const uint32_t paint = 0xa5a5a5a5;

extern const window_group groups[] __asm__("__start_window_groups");
extern const window_group groups_end[] __asm__("__stop_window_groups");

static argument secret;
static size_t secret_used;
static uint32_t public_state;
static volatile uint32_t *stack_top;

/* As tests/cross/windows.py reads it, in the platform's byte order. */
static struct {
    char label[52];
    uint32_t demands, stack_bytes, residue;
} closed[MAX_WINDOWS];
static size_t closed_count;

NOINLINE void open_window(unsigned demands, const char *label)
{
    volatile uint32_t *top = stack_top = __builtin_dwarf_cfa();

    if (closed_count == MAX_WINDOWS || strlen(label) >= sizeof closed->label)
        __builtin_trap();
    memcpy(closed[closed_count].label, label, strlen(label) + 1);
    closed[closed_count].demands = demands;
    for (ptrdiff_t i = GAP_WORDS + 1; i <= PAINTED_WORDS; i++)
        top[-i] = paint;
    mark_start();
}

NOINLINE void close_window(void)
{
    mark_end();

    ptrdiff_t depth = PAINTED_WORDS;
    uint32_t residue = 0;
    while (depth > GAP_WORDS && stack_top[-depth] == paint)
        depth--;
    for (ptrdiff_t i = depth; i > 2 * GAP_WORDS; i--)
        residue = (residue << 5 | residue >> 27) * 0x01000193 + stack_top[-i];

    if (depth == PAINTED_WORDS)
        __builtin_trap();
    closed[closed_count].stack_bytes = (uint32_t)depth * sizeof paint;
    closed[closed_count++].residue = residue;
}

const char *label_of(const char *name, const char *step)
{
    static char label[2 * sizeof closed->label];
    size_t length = strlen(name);

    memcpy(label, name, length + 1);
    label[length] = ' ';
    memcpy(label + length + 1, step, strlen(step) + 1);
    return label;
}

void draw_secret(void *out, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)out)[i] = secret.data[secret_used++ % secret.size];
}

/* A secret of all zeros or all ones gives an end of the range. */
int32_t secret_between(int32_t least, int32_t most)
{
    uint32_t fraction;

    draw_secret(&fraction, sizeof fraction);
    return (int32_t)(least + (int64_t)(fraction * (uint64_t)((int64_t)most - least + 1) >> 32));
}

void draw_public(void *out, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        public_state = public_state * 1664525 + 1013904223;
        ((uint8_t *)out)[i] = (uint8_t)(public_state >> 24);
    }
}

/* A group's name and a secret. The first window is empty, and shows what the marks cost. */
static void windows(const request *asked)
{
    secret = asked->in[1];
    secret_used = public_state = closed_count = 0;
    WINDOW(PUBLIC, "", 0);
    for (const window_group *group = groups; group < groups_end; group++)
        if (strlen(group->name) == asked->in[0].size &&
            memcmp(group->name, asked->in[0].data, asked->in[0].size) == 0)
            group->run(asked->level);
    memcpy(answer(closed_count * sizeof *closed), closed, closed_count * sizeof *closed);
}

const operation extra_operations[] = {{"windows", windows}, {NULL, NULL}};
