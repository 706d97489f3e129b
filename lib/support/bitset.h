/* Sets of small numbers, as bare arrays of words so that constant tables can hold them too. */
#pragma once

#include "lib/support/arena.h"
#include "lib/support/bits.h"

typedef uint64_t BitWord;

static inline size_t bitset_words(size_t bits)
{
    return (bits + 63) / 64;
}

static inline BitWord *bitset_create(Arena *arena, size_t bits)
{
    return ARENA_ARRAY(arena, BitWord, bitset_words(bits));
}

static inline bool bitset_has(const BitWord *set, size_t bit)
{
    return set[bit / 64] >> (bit % 64) & 1;
}

static inline void bitset_add(BitWord *set, size_t bit)
{
    set[bit / 64] |= (BitWord)1 << (bit % 64);
}

static inline void bitset_remove(BitWord *set, size_t bit)
{
    set[bit / 64] &= ~((BitWord)1 << (bit % 64));
}

static inline void bitset_clear(BitWord *set, size_t bits)
{
    memset(set, 0, bitset_words(bits) * sizeof(BitWord));
}

static inline void bitset_unite(BitWord *set, const BitWord *other, size_t bits)
{
    for (size_t word = 0; word < bitset_words(bits); word++)
        set[word] |= other[word];
}

/* The first member that is `from` or more, or `bits` if there is none. */
static inline size_t bitset_next(const BitWord *set, size_t bits, size_t from)
{
    for (; from < bits; from = (from | 63) + 1) {
        BitWord rest = set[from / 64] >> (from % 64);
        if (rest)
            return MIN(from + lowest_bit(rest), bits);
    }
    return bits;
}

#define FOR_EACH_BIT(bit, set, bits)                                                               \
    for (size_t bit = bitset_next(set, bits, 0); bit < (bits);                                     \
         bit = bitset_next(set, bits, bit + 1))
