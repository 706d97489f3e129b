/* A priority queue of graph nodes: the greatest key first, and among equals the earliest node. */
#pragma once

#include "lib/support/vec.h"

typedef struct {
    uint64_t key;
    uint32_t node;
} HeapEntry;

/* Starts as {}. A node is in one heap at a time, so heaps share `positions`, indexed by node. */
typedef VEC(HeapEntry) NodeHeap;

static inline bool heap_entry_precedes(HeapEntry a, HeapEntry b)
{
    return a.key != b.key ? a.key > b.key : a.node < b.node;
}

/* Stores `entry`, which ranks no lower than what was at `at`, there or above. */
static inline void heap_raise(NodeHeap *heap, uint32_t *positions, uint32_t at, HeapEntry entry)
{
    for (; at && heap_entry_precedes(entry, heap->data[(at - 1) / 2]); at = (at - 1) / 2) {
        heap->data[at] = heap->data[(at - 1) / 2];
        positions[heap->data[at].node] = at;
    }
    heap->data[at] = entry;
    positions[entry.node] = at;
}

static inline void heap_push(Arena *arena, NodeHeap *heap, uint32_t *positions, HeapEntry entry)
{
    VEC_RESERVE(arena, heap, heap->len + 1);
    heap_raise(heap, positions, heap->len++, entry);
}

/* The gap sinks to a leaf, from where the last entry seldom has far to rise. */
static inline void heap_remove(NodeHeap *heap, uint32_t *positions, uint32_t at)
{
    HeapEntry last = VEC_POP(heap);
    if (at == heap->len)
        return;
    for (uint32_t child; (child = 2 * at + 1) < heap->len; at = child) {
        child +=
            child + 1 < heap->len && heap_entry_precedes(heap->data[child + 1], heap->data[child]);
        heap->data[at] = heap->data[child];
        positions[heap->data[at].node] = at;
    }
    heap_raise(heap, positions, at, last);
}
