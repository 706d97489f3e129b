#include "lib/support/buf.h"

#include "lib/support/bits.h"

#include <stdio.h>
#include <stdlib.h>

void buf_grow(Buf *buf, size_t extra)
{
    buf->cap = MAX(buf->cap * 2, buf->len + extra + 256);
    buf->data = checked_realloc(buf->data, buf->cap);
}

void buf_free(Buf *buf)
{
    free(buf->data);
    *buf = (Buf){0};
}

void buf_repeat(Buf *buf, char c, size_t count)
{
    memset(buf_reserve(buf, count), c, count);
    buf->len += count;
}

void buf_u64(Buf *buf, uint64_t value)
{
    unsigned digits = 1;
    for (uint64_t bound = 10; digits < 20 && value >= bound; bound *= 10)
        digits++;
    char *out = buf_reserve(buf, digits);
    buf->len += digits;
    for (; digits; value /= 10)
        out[--digits] = (char)('0' + value % 10);
}

void buf_i64(Buf *buf, int64_t value)
{
    if (value < 0)
        buf_char(buf, '-');
    buf_u64(buf, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void buf_hex(Buf *buf, uint64_t value, unsigned width, bool upper_case)
{
    const char *alphabet = upper_case ? "0123456789ABCDEF" : "0123456789abcdef";
    unsigned digits = MAX(width, highest_bit(value | 1) / 4 + 1);
    char *out = buf_reserve(buf, digits);
    buf->len += digits;
    for (; digits; value >>= 4)
        out[--digits] = alphabet[value & 15];
}

void buf_vprintf(Buf *buf, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    char *out = buf_reserve(buf, 128);
    size_t len = (size_t)vsnprintf(out, buf->cap - buf->len, format, args);
    if (len >= buf->cap - buf->len)
        vsnprintf(buf_reserve(buf, len + 1), len + 1, format, again);
    buf->len += len;
    va_end(again);
}

void buf_printf(Buf *buf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    buf_vprintf(buf, format, args);
    va_end(args);
}
