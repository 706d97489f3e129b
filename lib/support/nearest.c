#include "lib/support/nearest.h"

#include <ctype.h>

enum {
    LONGEST_COMPARED = 96,
};

/* Levenshtein distance, ignoring case. */
static size_t edit_distance(Str a, Str b)
{
    a.len = MIN(a.len, LONGEST_COMPARED);
    b.len = MIN(b.len, LONGEST_COMPARED);
    size_t row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= b.len; j++)
        row[j] = j;
    for (size_t i = 0; i < a.len; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b.len; j++) {
            size_t replaced = diagonal + (tolower((uint8_t)a.ptr[i]) != tolower((uint8_t)b.ptr[j]));
            diagonal = row[j + 1];
            row[j + 1] = MIN(replaced, MIN(row[j], diagonal) + 1);
        }
    }
    return row[b.len];
}

void nearest_offer(Nearest *nearest, Str candidate)
{
    size_t distance = edit_distance(nearest->wanted, candidate);
    if (!nearest->best.len || distance < nearest->distance) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

bool nearest_is_close(const Nearest *nearest)
{
    return nearest->best.len && nearest->distance <= MAX(2, nearest->wanted.len / 3);
}
