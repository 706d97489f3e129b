/* The dominator tree. No pass changes the control flow graph, so it is computed at most once. */
#pragma once

#include "lib/ir/func.h"

typedef struct {
    Block *parent; /* the immediate dominator; nullptr for the entry and for unreachable blocks */
    /* The block's subtree is order[first] up to but not including order[end]. Both are 0 for an
     * unreachable block. */
    uint32_t first, end;
} DomNode;

typedef struct Dominators {
    DomNode *nodes; /* by block number */
    BlockVec order; /* the reachable blocks, each before those that it dominates */
} Dominators;

const Dominators *dominators_of(Func *fn);

static inline bool block_is_reachable(const Dominators *doms, const Block *block)
{
    return doms->nodes[block->number].end;
}

static inline Block *block_dominator(const Dominators *doms, const Block *block)
{
    return doms->nodes[block->number].parent;
}

/* A block dominates itself, and every block dominates an unreachable one. */
static inline bool block_dominates(const Dominators *doms, const Block *above, const Block *below)
{
    const DomNode *a = &doms->nodes[above->number], *b = &doms->nodes[below->number];
    return !b->end || (a->first <= b->first && b->first < a->end);
}
