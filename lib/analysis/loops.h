/* Natural loops: cycles that are entered only through one header, which dominates the rest. */
#pragma once

#include "lib/ir/func.h"

typedef struct Loop {
    Block *header;
    struct Loop *parent; /* or nullptr */
    uint32_t depth;      /* 1 for an outermost loop */
} Loop;

typedef struct Loops {
    Loop **innermost; /* by block number; nullptr outside every loop */
} Loops;

const Loops *loops_of(Func *fn);

static inline const Loop *block_loop(const Loops *loops, const Block *block)
{
    return loops->innermost[block->number];
}

static inline uint32_t block_loop_depth(const Loops *loops, const Block *block)
{
    const Loop *loop = block_loop(loops, block);
    return loop ? loop->depth : 0;
}

static inline bool block_is_loop_header(const Loops *loops, const Block *block)
{
    const Loop *loop = block_loop(loops, block);
    return loop && loop->header == block;
}
