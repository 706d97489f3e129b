/* The later accesses with which a node could conflict. Each waits in a slot, and sets of slots are
 * bit sets, so that a node rules out hundreds of them in a few steps. */
#pragma once

#include "lib/analysis/dep_graph/access.h"

enum {
    WINDOW_LIMIT = 1000, /* on the weight of each pool */
    MAX_SLOT_WORDS = 32,
    NUM_ACCESS_SORTS = 8,
};

/* Accesses that IR pointers can reach are counted and cut apart from those, such as spills, that
 * they cannot. A node with both sorts takes two slots. */
typedef enum {
    POOL_SHARED,
    POOL_PRIVATE,
    NUM_POOLS,
} Pool;
static_assert(NUM_POOLS * WINDOW_LIMIT < MAX_SLOT_WORDS * 64, "full pools must fit in a set");

typedef struct {
    Access access;
    uint32_t node;
    uint32_t first_object, num_objects; /* in Window.objects; none if they are unknown */
    uint32_t weight;                    /* toward its pool's limit */
    uint32_t notes_row;
    Pool pool;
    bool is_store, is_load;
} Slot;

typedef BitWord SlotSet[MAX_SLOT_WORDS];

/* Starts as {.arena = ...}. */
typedef struct {
    Arena *arena;
    VEC(Slot) slots; /* latest first */
    uint32_t weights[NUM_POOLS];
    MemObjectVec objects;

    SlotSet stores, unknown, by_sort[NUM_ACCESS_SORTS];
    VEC(BitWord) rows; /* further sets, each of `row_words`, known by where they start */
    uint32_t row_words;
    IntMap object_rows, base_rows, line_rows;
} Window;

static inline Pool pool_of(MemObject object)
{
    return object.may_alias ? POOL_SHARED : POOL_PRIVATE;
}

/* Empties it for a region of `num_nodes`. */
void window_start(Window *window, uint32_t num_nodes);
/* The old slots can still be read until new ones take their places. */
void window_empty(Window *window);
/* Returns its number. */
uint32_t window_add(Window *window, Slot slot);
/* The slots that `self` is not known to be apart from; for a load, only the stores among them. */
void window_find_candidates(const Window *window, const Slot *self, BitWord *candidates);
/* The first slot whose node is `node` or earlier. */
uint32_t window_first_up_to(const Window *window, uint32_t node);

/* A set for the caller's use, empty at first. It may move at the next window_add. */
static inline BitWord *window_notes(const Window *window, size_t slot)
{
    return window->rows.data + window->slots.data[slot].notes_row;
}
