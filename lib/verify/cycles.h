/* The nest of cycles in the control flow graph. Unlike a loop, a cycle may have several entries;
 * its header is then the entry that a depth-first walk finds first. */
#pragma once

#include "lib/ir/func.h"

typedef struct Cycle {
    const Block *header;
    struct Cycle *parent;
    struct Cycle *outer; /* some cycle around it, as a short cut to the outermost */
    VEC(const Block *) entries;
} Cycle;

/* By block number, the innermost cycle that holds the block, or nullptr. */
Cycle **find_cycles(const Func *fn);
bool cycle_holds(Cycle *const *cycles, const Cycle *cycle, const Block *block);
