#include "lib/support/str.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdckdint.h>
#include <stdio.h>

bool str_ends_with(Str str, Str suffix)
{
    return str.len >= suffix.len && str_equal(str_drop(str, str.len - suffix.len), suffix);
}

int str_compare(Str a, Str b)
{
    int order = a.len && b.len ? memcmp(a.ptr, b.ptr, MIN(a.len, b.len)) : 0;
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

const char *str_find(Str str, Str needle)
{
    return str.len ? memmem(str.ptr, str.len, needle.ptr, needle.len) : nullptr;
}

Str str_trim(Str str)
{
    while (str.len && isspace((uint8_t)str.ptr[0]))
        str = str_drop(str, 1);
    while (str.len && isspace((uint8_t)str.ptr[str.len - 1]))
        str.len--;
    return str;
}

Str str_split(Str *rest, char separator)
{
    const char *found = rest->len ? memchr(rest->ptr, separator, rest->len) : nullptr;
    Str head = found ? str_between(rest->ptr, found) : *rest;
    *rest = str_drop(*rest, head.len + (found != nullptr));
    return head;
}

bool str_to_u64(Str str, uint64_t *value)
{
    uint64_t sum = 0;
    for (size_t at = 0; at < str.len; at++) {
        unsigned digit = (unsigned)str.ptr[at] - '0';
        if (digit > 9 || ckd_mul(&sum, sum, 10) || ckd_add(&sum, sum, digit))
            return false;
    }
    if (str.len)
        *value = sum;
    return str.len != 0;
}

bool str_to_i64(Str str, int64_t *value)
{
    bool negative = str_consume(&str, STR("-"));
    uint64_t magnitude;
    if (!str_to_u64(str, &magnitude) || magnitude > (uint64_t)INT64_MAX + negative)
        return false;
    *value = (int64_t)(negative ? -magnitude : magnitude);
    return true;
}

Str str_copy(Arena *arena, Str str)
{
    char *copy = arena_alloc(arena, str.len + 1);
    if (str.len)
        memcpy(copy, str.ptr, str.len);
    copy[str.len] = '\0';
    return (Str){copy, str.len};
}

Str str_format(Arena *arena, const char *format, ...)
{
    va_list measured, printed;
    va_start(measured, format);
    va_copy(printed, measured);
    size_t len = (size_t)vsnprintf(nullptr, 0, format, measured);
    char *text = arena_alloc(arena, len + 1);
    vsnprintf(text, len + 1, format, printed);
    va_end(printed);
    va_end(measured);
    return (Str){text, len};
}
