#include "lib/support/buf.h"

#include "lib/support/bits.h"

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void buf_grow(Buf *buf, size_t extra)
{
    /* Less malloc's header, so that the mapping is whole huge pages and stays so when it moves. */
    const size_t header_room = 64, wanted = MAX(buf->cap * 2, buf->len + extra + 256);
    bool is_huge = wanted > HUGE_PAGE;
    buf->cap = is_huge ? round_up(wanted + header_room, HUGE_PAGE) - header_room : wanted;
    buf->data = checked_realloc(buf->data, buf->cap);
    if (is_huge) {
        size_t into_page = (uintptr_t)buf->data % (size_t)getpagesize();
        madvise(buf->data - into_page, into_page + buf->cap, MADV_HUGEPAGE);
    }
}

void buf_free(Buf *buf)
{
    free(buf->data);
    *buf = (Buf){};
}

void buf_join(Buf *buf, StrVec pieces)
{
    VEC_FOR_EACH(piece, &pieces)
        buf_str(buf, *piece);
}

void buf_repeat(Buf *buf, char c, size_t count)
{
    memset(buf_reserve(buf, count), c, count);
    buf->len += count;
}

/* The eight decimal digits of `value`, most significant in the lowest byte. Each step splits every
 * field of the word in two, dividing by multiplication. */
static uint64_t eight_digits(uint32_t value)
{
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & UINT64_C(0x0000007f0000007f);
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = (twos * 103 >> 10) & UINT64_C(0x000f000f000f000f);
    return tens | (twos - tens * 10) << 8;
}

void buf_digits(Buf *buf, uint64_t value)
{
    const uint32_t group = 100000000;
    bool is_tail = value >= group;
    if (is_tail)
        buf_u64(buf, value / group);
    uint64_t digits = eight_digits((uint32_t)(is_tail ? value % group : value));
    unsigned zeros = is_tail ? 0 : lowest_bit(digits | UINT64_C(1) << 56) / 8;
    uint64_t text = htole64((digits | UINT64_C(0x3030303030303030)) >> zeros * 8);
    memcpy(buf_reserve(buf, sizeof(text)), &text, sizeof(text));
    buf->len += sizeof(text) - zeros;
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
