/* Open addressing with linear probing, at most half full. */
#include "lib/support/map.h"

enum {
    FIRST_CAPACITY = 16,
};

typedef struct IntMapSlot {
    uint64_t tag; /* the key plus one, so that zeroed memory is empty */
    MapValue value;
} IntMapSlot;

static uint32_t int_home(const IntMap *map, uint64_t tag)
{
    return (uint32_t)(((tag ^ tag >> 32) * UINT64_C(0x9e3779b97f4a7c15)) >> 32) & (map->cap - 1);
}

static IntMapSlot *int_probe(const IntMap *map, uint64_t tag)
{
    uint32_t at = int_home(map, tag);
    while (map->slots[at].tag && map->slots[at].tag != tag)
        at = (at + 1) & (map->cap - 1);
    return &map->slots[at];
}

MapValue *int_map_find(const IntMap *map, uint64_t key)
{
    IntMapSlot *slot = map->len ? int_probe(map, key + 1) : nullptr;
    return slot && slot->tag ? &slot->value : nullptr;
}

static void int_map_grow(Arena *arena, IntMap *map)
{
    IntMap old = *map;
    map->cap = MAX(old.cap * 2, FIRST_CAPACITY);
    map->slots = ARENA_ARRAY(arena, IntMapSlot, map->cap);
    for (uint32_t at = 0; at < old.cap; at++)
        if (old.slots[at].tag)
            *int_probe(map, old.slots[at].tag) = old.slots[at];
}

MapValue *int_map_insert(Arena *arena, IntMap *map, uint64_t key, bool *added)
{
    assert(key != UINT64_MAX);
    if (map->len * 2 >= map->cap)
        int_map_grow(arena, map);
    IntMapSlot *slot = int_probe(map, key + 1);
    if (added)
        *added = !slot->tag;
    map->len += !slot->tag;
    slot->tag = key + 1;
    return &slot->value;
}

void int_map_remove(IntMap *map, uint64_t key)
{
    IntMapSlot *slot = map->len ? int_probe(map, key + 1) : nullptr;
    if (!slot || !slot->tag)
        return;
    /* Later entries of the run move into the hole if their probe passed over it. */
    uint32_t mask = map->cap - 1, hole = (uint32_t)(slot - map->slots);
    for (uint32_t at = (hole + 1) & mask; map->slots[at].tag; at = (at + 1) & mask) {
        if (((at - int_home(map, map->slots[at].tag)) & mask) >= ((at - hole) & mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole] = (IntMapSlot){};
    map->len--;
}

void int_map_clear(IntMap *map)
{
    if (!map->len)
        return;
    if (map->cap > 64 && map->cap / 16 > map->len)
        map->cap = 0;
    memset(map->slots, 0, map->cap * sizeof(IntMapSlot));
    map->len = 0;
}

typedef struct StrMapSlot {
    const char *key; /* nullptr while empty */
    uint32_t len, hash;
    MapValue value;
} StrMapSlot;

static StrMapSlot *str_probe(const StrMap *map, Str key, uint32_t hash)
{
    for (uint32_t at = hash;; at++) {
        StrMapSlot *slot = &map->slots[at & (map->cap - 1)];
        if (!slot->key || (slot->hash == hash && str_equal((Str){slot->key, slot->len}, key)))
            return slot;
    }
}

MapValue *str_map_find(const StrMap *map, Str key)
{
    StrMapSlot *slot = map->len ? str_probe(map, key, str_hash(key)) : nullptr;
    return slot && slot->key ? &slot->value : nullptr;
}

static void str_map_grow(Arena *arena, StrMap *map)
{
    StrMap old = *map;
    map->cap = MAX(old.cap * 2, FIRST_CAPACITY);
    map->slots = ARENA_ARRAY(arena, StrMapSlot, map->cap);
    for (uint32_t at = 0; at < old.cap; at++) {
        const StrMapSlot *slot = &old.slots[at];
        if (slot->key)
            *str_probe(map, (Str){slot->key, slot->len}, slot->hash) = *slot;
    }
}

MapValue *str_map_insert(Arena *arena, StrMap *map, Str key, bool *added)
{
    if (map->len * 2 >= map->cap)
        str_map_grow(arena, map);
    uint32_t hash = str_hash(key);
    StrMapSlot *slot = str_probe(map, key, hash);
    if (added)
        *added = !slot->key;
    if (!slot->key) {
        *slot = (StrMapSlot){key.len ? key.ptr : "", (uint32_t)key.len, hash, {}};
        map->len++;
    }
    return &slot->value;
}
