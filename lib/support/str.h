/* A view of bytes that someone else owns, usually the input file. Not NUL-terminated. */
#pragma once

#include "lib/support/arena.h"

typedef struct {
    const char *ptr;
    size_t len;
} Str;

/* STR("text") is an expression, STR_INIT("text") a constant initialiser. */
#define STR_INIT(literal) {"" literal, sizeof(literal) - 1}
#define STR(literal) ((Str)STR_INIT(literal))
/* The arguments for "%.*s". */
#define STR_ARG(str) (int)(str).len, (str).len ? (str).ptr : ""

static inline Str str_of(const char *text)
{
    return (Str){text, strlen(text)};
}

static inline Str str_between(const char *begin, const char *end)
{
    return (Str){begin, (size_t)(end - begin)};
}

static inline const char *str_end(Str str)
{
    return str.len ? str.ptr + str.len : str.ptr;
}

/* Most strings here are names of a few bytes, for which a library call costs more than the work.
 * Two loads that may overlap cover any length from one load's width to twice that. */
static inline bool bytes_equal(const char *a, const char *b, size_t len)
{
    if (__builtin_constant_p(len) || len > 16)
        return !len || !memcmp(a, b, len);
    if (len >= 8)
        return !memcmp(a, b, 8) && !memcmp(a + len - 8, b + len - 8, 8);
    if (len >= 4)
        return !memcmp(a, b, 4) && !memcmp(a + len - 4, b + len - 4, 4);
    return !len || (a[0] == b[0] && a[len / 2] == b[len / 2] && a[len - 1] == b[len - 1]);
}

static inline void bytes_copy(char *to, const char *from, size_t len)
{
    if (__builtin_constant_p(len) || len > 16) {
        if (len)
            memcpy(to, from, len);
    } else if (len >= 8) {
        memcpy(to, from, 8);
        memcpy(to + len - 8, from + len - 8, 8);
    } else if (len >= 4) {
        memcpy(to, from, 4);
        memcpy(to + len - 4, from + len - 4, 4);
    } else if (len) {
        to[0] = from[0];
        to[len / 2] = from[len / 2];
        to[len - 1] = from[len - 1];
    }
}

static inline bool str_starts_with(Str str, Str prefix)
{
    return str.len >= prefix.len && bytes_equal(str.ptr, prefix.ptr, prefix.len);
}

static inline bool str_equal(Str a, Str b)
{
    return a.len == b.len && bytes_equal(a.ptr, b.ptr, b.len);
}

static inline bool str_is(Str str, const char *text)
{
    return str_equal(str, str_of(text));
}

static inline Str str_drop(Str str, size_t count)
{
    return count ? (Str){str.ptr + count, str.len - count} : str;
}

/* Drops `prefix` from the front of `*str` if it is there. */
static inline bool str_consume(Str *str, Str prefix)
{
    if (!str_starts_with(*str, prefix))
        return false;
    *str = str_drop(*str, prefix.len);
    return true;
}

bool str_ends_with(Str str, Str suffix);
int str_compare(Str a, Str b);
/* The first occurrence of `needle`, or nullptr. */
const char *str_find(Str str, Str needle);
Str str_trim(Str str);
/* Returns what precedes the first `separator` (everything if none) and leaves what follows it. */
Str str_split(Str *rest, char separator);
/* All of `str` as a decimal number; false if it is anything else or out of range. */
bool str_to_u64(Str str, uint64_t *value);
bool str_to_i64(Str str, int64_t *value);
/* The copies are NUL-terminated. */
Str str_copy(Arena *arena, Str str);
Str str_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* The table generator lays out name indexes with this hash, so it must not depend on the run. */
static inline uint32_t str_hash(Str str)
{
    const uint64_t multiplier = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = str.len, word = 0;
    if (str.len >= 8) {
        for (size_t at = 0; at + 8 < str.len; at += 8) {
            memcpy(&word, str.ptr + at, 8);
            hash = (hash ^ word) * multiplier;
            hash ^= hash >> 32;
        }
        memcpy(&word, str.ptr + str.len - 8, 8);
    } else if (str.len >= 4) {
        uint32_t head, tail;
        memcpy(&head, str.ptr, 4);
        memcpy(&tail, str.ptr + str.len - 4, 4);
        word = (uint64_t)tail << 32 | head;
    } else {
        for (size_t at = 0; at < str.len; at++)
            word = word << 8 | (uint8_t)str.ptr[at];
    }
    hash = (hash ^ word) * multiplier;
    return (uint32_t)(((hash ^ hash >> 32) * multiplier) >> 32);
}
