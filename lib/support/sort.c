#include "lib/support/sort.h"

#include <stdlib.h>

/* Insertion sort goes on for as long as it averages no more than this many moves an item. */
enum {
    MOVES_PER_ITEM = 8,
};

#define DEFINE_SORT(name, Item)                                                                    \
    static int compare_for_##name(const void *a, const void *b)                                    \
    {                                                                                              \
        Item left = *(const Item *)a, right = *(const Item *)b;                                    \
        return (left > right) - (left < right);                                                    \
    }                                                                                              \
                                                                                                   \
    void name(Item items[], size_t count)                                                          \
    {                                                                                              \
        size_t moves = 0;                                                                          \
        for (size_t next = 1; next < count; next++) {                                              \
            if (moves > count * MOVES_PER_ITEM) {                                                  \
                qsort(items, count, sizeof(Item), compare_for_##name);                             \
                return;                                                                            \
            }                                                                                      \
            Item item = items[next];                                                               \
            size_t at = next;                                                                      \
            for (; at && items[at - 1] > item; at--)                                               \
                items[at] = items[at - 1];                                                         \
            items[at] = item;                                                                      \
            moves += next - at;                                                                    \
        }                                                                                          \
    }

DEFINE_SORT(sort_u32, uint32_t)
DEFINE_SORT(sort_u64, uint64_t)
