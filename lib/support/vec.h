/* Growable arrays in an arena: `typedef VEC(Reg) RegVec;`. A vector starts as {}, and pointers
 * into it last until the next push. The macros evaluate `vec` more than once. */
#pragma once

#include "lib/support/str.h"

#define VEC(Type)                                                                                  \
    struct {                                                                                       \
        Type *data;                                                                                \
        uint32_t len, cap;                                                                         \
    }

void *vec_grow(Arena *arena, void *data, uint32_t len, uint32_t *cap, size_t wanted,
               size_t item_size);

#define VEC_RESERVE(arena, vec, wanted)                                                            \
    (UNLIKELY((wanted) > (vec)->cap)                                                               \
         ? (void)((vec)->data = vec_grow(arena, (vec)->data, (vec)->len, &(vec)->cap, wanted,      \
                                         sizeof(*(vec)->data)))                                    \
         : (void)0)

#define VEC_PUSH(arena, vec, ...)                                                                  \
    do {                                                                                           \
        typeof(*(vec)->data) pushed_ = (__VA_ARGS__);                                              \
        VEC_RESERVE(arena, vec, (vec)->len + 1);                                                   \
        (vec)->data[(vec)->len++] = pushed_;                                                       \
    } while (0)

#define VEC_INSERT(arena, vec, at, ...)                                                            \
    do {                                                                                           \
        typeof(*(vec)->data) inserted_ = (__VA_ARGS__);                                            \
        size_t at_ = (at);                                                                         \
        VEC_RESERVE(arena, vec, (vec)->len + 1);                                                   \
        memmove((vec)->data + at_ + 1, (vec)->data + at_,                                          \
                ((vec)->len++ - at_) * sizeof(inserted_));                                         \
        (vec)->data[at_] = inserted_;                                                              \
    } while (0)

/* Keeps the order of the other items. */
#define VEC_REMOVE(vec, at)                                                                        \
    do {                                                                                           \
        size_t at_ = (at);                                                                         \
        memmove((vec)->data + at_, (vec)->data + at_ + 1,                                          \
                (--(vec)->len - at_) * sizeof(*(vec)->data));                                      \
    } while (0)

#define VEC_POP(vec) ((vec)->data[--(vec)->len])
#define VEC_LAST(vec) ((vec)->data[(vec)->len - 1])

/* `item` points at each element. The vector must not grow meanwhile. */
#define VEC_FOR_EACH(item, vec)                                                                    \
    for (typeof(*(vec)->data) *item = (vec)->data; item && item != (vec)->data + (vec)->len; item++)

typedef VEC(uint32_t) U32Vec;
typedef VEC(Str) StrVec;
