/* The levels of this build. A scheme has a back end for each, named prefix_portable, prefix_avx2
 * and so on, unless the platform's header defines that name as another level's. */
#ifndef BRISK_BASE_LEVELS_H
#define BRISK_BASE_LEVELS_H

#include <brisk/level.h>

/* Each defines EACH_TUNED_LEVEL(X, ...), which is X(level, suffix, ...) for each of its levels. */
#ifdef __x86_64__
#include "base/x86_64/levels.h"
#elif defined(__AARCH64EL__)
#include "base/aarch64/levels.h"
#elif defined(__riscv)
#include "base/riscv/levels.h"
#elif defined(__ARM_ARCH_7EM__)
#include "base/cortex-m4/levels.h"
#elif defined(__ARM_ARCH_7M__) || (__ARM_ARCH_PROFILE == 'M' && __ARM_ARCH_ISA_THUMB == 1)
#error "Cortex-M0, M3 and M23 are unsupported: their long multiplies are not constant-time"
#else
#define EACH_TUNED_LEVEL(X, ...)
#define ONLY_PORTABLE
#endif

#define EACH_LEVEL(X, ...) X(BRISK_PORTABLE, portable, __VA_ARGS__) EACH_TUNED_LEVEL(X, __VA_ARGS__)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a type */
#define DECLARE_BACKEND(level, suffix, type, prefix) extern type prefix##_##suffix;
#define BACKEND_ENTRY(level, suffix, prefix) [level] = &prefix##_##suffix,

/* Takes no semicolon. */
#define DECLARE_BACKENDS(type, prefix) EACH_LEVEL(DECLARE_BACKEND, type, prefix)

/* The initialiser of an array of pointers by level, with NULL for those that this build lacks. */
#define BACKENDS_BY_LEVEL(prefix) {EACH_LEVEL(BACKEND_ENTRY, prefix)}

#endif
