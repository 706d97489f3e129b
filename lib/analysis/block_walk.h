/* A depth-first walk over the blocks, from the entry. */
#pragma once

#include "lib/ir/func.h"

typedef struct {
    uint32_t entered; /* its place in `preorder`, or NOT_REACHED */
    uint32_t left;    /* its place in `postorder` */
    const Block *parent;
} WalkStep;
#define NOT_REACHED UINT32_MAX

typedef struct {
    WalkStep *steps; /* by block number */
    const Block **preorder;
    const Block **postorder; /* followed by the unreachable blocks */
    uint32_t num_reached;
} BlockWalk;

typedef enum {
    FIRST_SUCCESSOR_FIRST,
    LAST_SUCCESSOR_FIRST,
} WalkOrder;

BlockWalk block_walk(const Func *fn, WalkOrder order);

static inline bool walk_reached(const BlockWalk *walk, const Block *block)
{
    return walk->steps[block->number].entered != NOT_REACHED;
}

/* Whether the walk came to `block` by way of `ancestor`, or the two are the same. */
static inline bool walk_descends(const BlockWalk *walk, const Block *ancestor, const Block *block)
{
    const WalkStep *outer = &walk->steps[ancestor->number], *inner = &walk->steps[block->number];
    return outer->entered <= inner->entered && inner->left <= outer->left;
}
