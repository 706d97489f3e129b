/* What every file needs: fixed-width integers, assert, and a few compiler spellings. */
#pragma once

#if !defined(__clang__) && __GNUC__ < 16 || defined(__clang__) && __clang_major__ < 22
#error "mirpass needs GCC 16 or Clang 22; name one with make CC=..."
#endif

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define COLD __attribute__((cold, noinline))

#define SWAP(a, b)                                                                                 \
    do {                                                                                           \
        auto swapped_ = (a);                                                                       \
        (a) = (b);                                                                                 \
        (b) = swapped_;                                                                            \
    } while (0)

/* Ends the process with status 1. For the machine's failures, such as lack of memory; bad input
 * goes through a Diag. */
[[noreturn]] void fatal(const char *format, ...) PRINTF_LIKE(1, 2);

enum {
    /* Page faults dominate on large inputs unless they come this much at a time. */
    HUGE_PAGE = 2 << 20,
};

/* realloc that calls fatal instead of returning nullptr. */
void *checked_realloc(void *memory, size_t size);
