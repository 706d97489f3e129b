/* A block heads a cycle if one of its descendants in the walk leads back to it; the cycle is then
 * every descendant that can reach it. Taking headers in reverse preorder finds inner cycles first,
 * and an outer one swallows each whole. */
#include "lib/verify/cycles.h"

#include "lib/analysis/block_walk.h"

typedef struct {
    Arena *arena;
    BlockWalk walk;
    Cycle **cycles;
    VEC(const Block *) members; /* found, but not yet looked at */
} Finder;

static Cycle *outermost(Cycle *cycle)
{
    for (; cycle->outer; cycle = cycle->outer)
        if (cycle->outer->outer)
            cycle->outer = cycle->outer->outer;
    return cycle;
}

/* Queues the predecessors that lie under `header`, and returns whether there are others. */
static bool queue_preds(Finder *finder, const Block *header, const Block *block)
{
    bool has_way_in = false;
    VEC_FOR_EACH(pred, &block->preds) {
        if (!walk_reached(&finder->walk, *pred))
            continue;
        if (walk_descends(&finder->walk, header, *pred))
            VEC_PUSH(finder->arena, &finder->members, *pred);
        else
            has_way_in = true;
    }
    return has_way_in;
}

static void look_behind(Finder *finder, Cycle *cycle, const Block *block)
{
    if (queue_preds(finder, cycle->header, block))
        VEC_PUSH(finder->arena, &cycle->entries, block);
}

static void grow_cycle(Finder *finder, const Block *header)
{
    Cycle *cycle = finder->cycles[header->number] = ARENA_NEW(finder->arena, Cycle);
    cycle->header = header;
    VEC_PUSH(finder->arena, &cycle->entries, header);
    while (finder->members.len) {
        const Block *block = VEC_POP(&finder->members);
        Cycle **home = &finder->cycles[block->number], *inner = *home ? outermost(*home) : nullptr;
        if (!inner) {
            *home = cycle;
            look_behind(finder, cycle, block);
        } else if (inner != cycle) {
            inner->parent = inner->outer = cycle;
            VEC_FOR_EACH(entry, &inner->entries)
                look_behind(finder, cycle, *entry);
        }
    }
}

Cycle **find_cycles(const Func *fn)
{
    /* This order picks the headers that llc picks. */
    Finder finder = {.arena = fn->arena,
                     .walk = block_walk(fn, LAST_SUCCESSOR_FIRST),
                     .cycles = ARENA_ARRAY(fn->arena, Cycle *, fn->blocks.len)};
    for (uint32_t place = finder.walk.num_reached; place--;) {
        const Block *header = finder.walk.preorder[place];
        queue_preds(&finder, header, header);
        if (finder.members.len)
            grow_cycle(&finder, header);
    }
    return finder.cycles;
}

bool cycle_holds(Cycle *const *cycles, const Cycle *cycle, const Block *block)
{
    const Cycle *around = cycles[block->number];
    while (around && around != cycle)
        around = around->parent;
    return around;
}
