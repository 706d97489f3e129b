/* Arithmetic on machine words: ranges, extension and bit counts. */
#pragma once

#include "lib/support/base.h"

static inline uint64_t low_bits_mask(unsigned bits)
{
    return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
}

/* Reads the low `bits` (1 to 64) of `value` as a signed number. */
static inline int64_t sign_extend(uint64_t value, unsigned bits)
{
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static inline bool fits_signed(int64_t value, unsigned bits)
{
    return sign_extend((uint64_t)value, bits) == value;
}

static inline bool fits_unsigned(uint64_t value, unsigned bits)
{
    return value <= low_bits_mask(bits);
}

static inline bool is_power_of_two(uint64_t value)
{
    return value && !(value & (value - 1));
}

static inline unsigned count_ones(uint64_t value)
{
    return (unsigned)__builtin_popcountll(value);
}

/* The position of the lowest or highest set bit; `value` must not be zero. */
static inline unsigned lowest_bit(uint64_t value)
{
    return (unsigned)__builtin_ctzll(value);
}

static inline unsigned highest_bit(uint64_t value)
{
    return 63 - (unsigned)__builtin_clzll(value);
}

static inline uint64_t divide_up(uint64_t value, uint64_t divisor)
{
    return (value + divisor - 1) / divisor;
}

static inline uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return divide_up(value, multiple) * multiple;
}
