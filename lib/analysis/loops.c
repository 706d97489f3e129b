/* Headers are visited from the leaves of the dominator tree upwards, so inner loops come first.
 * Each loop gathers its blocks by walking back from its latches, and steps over a finished inner
 * loop in one move. */
#include "lib/analysis/loops.h"

#include "lib/analysis/dominators.h"

typedef struct {
    Arena *arena;
    const Dominators *doms;
    Loop **innermost;
    Loop **shortcut; /* by header: a loop further out, or nullptr for the outermost so far */
    BlockVec pending;
} LoopFinder;

static Loop *outermost_so_far(LoopFinder *finder, Loop *loop)
{
    Loop *outer = loop;
    while (finder->shortcut[outer->header->number])
        outer = finder->shortcut[outer->header->number];
    while (loop != outer) {
        Loop **shortcut = &finder->shortcut[loop->header->number];
        loop = *shortcut;
        *shortcut = outer;
    }
    return outer;
}

static void gather_loop(LoopFinder *finder, Block *header)
{
    Loop *loop = ARENA_NEW(finder->arena, Loop);
    loop->header = header;
    finder->innermost[header->number] = loop;
    while (finder->pending.len) {
        Block *block = VEC_POP(&finder->pending);
        if (finder->innermost[block->number]) {
            Loop *inner = outermost_so_far(finder, finder->innermost[block->number]);
            if (inner == loop)
                continue;
            inner->parent = finder->shortcut[inner->header->number] = loop;
            block = inner->header;
        } else {
            finder->innermost[block->number] = loop;
        }
        VEC_FOR_EACH(pred, &block->preds)
            if (block_is_reachable(finder->doms, *pred))
                VEC_PUSH(finder->arena, &finder->pending, *pred);
    }
}

const Loops *loops_of(Func *fn)
{
    if (fn->analyses.loops)
        return fn->analyses.loops;
    const Dominators *doms = dominators_of(fn);
    LoopFinder finder = {.arena = fn->arena,
                         .doms = doms,
                         .innermost = ARENA_ARRAY(fn->arena, Loop *, fn->blocks.len),
                         .shortcut = ARENA_ARRAY(fn->arena, Loop *, fn->blocks.len)};
    for (uint32_t at = doms->order.len; at--;) {
        Block *header = doms->order.data[at];
        VEC_FOR_EACH(pred, &header->preds)
            if (block_is_reachable(doms, *pred) && block_dominates(doms, header, *pred))
                VEC_PUSH(fn->arena, &finder.pending, *pred);
        if (finder.pending.len)
            gather_loop(&finder, header);
    }
    for (uint32_t at = 0; at < doms->order.len; at++) {
        const Block *block = doms->order.data[at];
        Loop *loop = finder.innermost[block->number];
        if (loop && loop->header == block)
            loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
    }
    fn->analyses.loops = ARENA_NEW(fn->arena, Loops);
    fn->analyses.loops->innermost = finder.innermost;
    return fn->analyses.loops;
}
