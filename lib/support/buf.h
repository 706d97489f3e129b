/* A growing output buffer on the heap. Starts as {}; buf_free releases it. */
#pragma once

#include "lib/support/vec.h"

#include <stdarg.h>

typedef struct {
    char *data;
    size_t len, cap;
} Buf;

void buf_grow(Buf *buf, size_t extra);
void buf_free(Buf *buf);

/* Room for `extra` more bytes. The caller writes there and then advances `len`. */
static inline char *buf_reserve(Buf *buf, size_t extra)
{
    if (UNLIKELY(extra >= buf->cap - buf->len))
        buf_grow(buf, extra);
    return buf->data + buf->len;
}

static inline void buf_char(Buf *buf, char c)
{
    *buf_reserve(buf, 1) = c;
    buf->len++;
}

static inline void buf_str(Buf *buf, Str str)
{
    bytes_copy(buf_reserve(buf, str.len), str.ptr, str.len);
    buf->len += str.len;
}

/* For literals the compiler folds the length and the copy into a few stores. */
static inline void buf_text(Buf *buf, const char *text)
{
    buf_str(buf, str_of(text));
}

static inline Str buf_view(const Buf *buf)
{
    return (Str){buf->data, buf->len};
}

void buf_digits(Buf *buf, uint64_t value);

/* Most numbers in MIR have one digit. */
static inline void buf_u64(Buf *buf, uint64_t value)
{
    if (value < 10)
        buf_char(buf, (char)('0' + value));
    else
        buf_digits(buf, value);
}

void buf_join(Buf *buf, StrVec pieces);
void buf_repeat(Buf *buf, char c, size_t count);
void buf_i64(Buf *buf, int64_t value);
/* At least `width` digits, with no "0x". */
void buf_hex(Buf *buf, uint64_t value, unsigned width, bool upper_case);
/* For messages and reports; the MIR printer uses the calls above, which are many times faster. */
void buf_printf(Buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);
void buf_vprintf(Buf *buf, const char *format, va_list args) PRINTF_LIKE(2, 0);
