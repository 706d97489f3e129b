/* Hash maps in an arena, from integers or strings to a number or a pointer. A map starts as {}.
 * A MapValue pointer lasts until the next insertion. Neither map can be walked, since its order
 * must never reach the output. */
#pragma once

#include "lib/support/str.h"

typedef union {
    uint64_t number;
    void *pointer;
    const void *constant;
} MapValue;

typedef struct {
    struct IntMapSlot *slots;
    uint32_t len, cap;
} IntMap;

/* Any key but UINT64_MAX. Returns nullptr if it is absent. */
MapValue *int_map_find(const IntMap *map, uint64_t key);
/* Finds `key` or adds it with a zero value. `added` may be nullptr. */
MapValue *int_map_insert(Arena *arena, IntMap *map, uint64_t key, bool *added);
void int_map_remove(IntMap *map, uint64_t key);
/* Costs time in proportion to the entries, not to the largest size that the map ever had. */
void int_map_clear(IntMap *map);

/* The keys' bytes are not copied, and must outlive the map. */
typedef struct {
    struct StrMapSlot *slots;
    uint32_t len, cap;
} StrMap;

MapValue *str_map_find(const StrMap *map, Str key);
MapValue *str_map_insert(Arena *arena, StrMap *map, Str key, bool *added);
