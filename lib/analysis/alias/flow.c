/* The questions that alias analysis has about the IR's control flow. They are rare, so each is
 * a bounded search and no tree is built. */
#include "lib/analysis/alias/state.h"

enum {
    MAX_CYCLE_SEARCH = 32,
    MAX_DOMINANCE_SEARCH = 2048,
};

typedef struct {
    const IrBlock *start, *goal;
    const IrBlock *cut_from, *cut_to; /* not to be taken; a nullptr `cut_from` is any block */
    uint32_t limit;                   /* on the blocks seen; reaching it counts as success */
} Search;

/* Whether a path of at least one branch may exist. */
static bool may_reach(AliasAnalysis *aa, Search search)
{
    IntMap seen = {};
    VEC(const IrBlock *) pending = {};
    VEC_PUSH(aa->arena, &pending, search.start);
    while (pending.len) {
        const IrBlock *block = VEC_POP(&pending);
        const IrOperation *exit = ir_terminator(aa->body, block);
        for (uint32_t i = 0; exit && i < exit->num_blocks; i++) {
            const IrBlock *next = exit->blocks[i];
            if (next == search.cut_to && (block == search.cut_from || !search.cut_from))
                continue;
            bool is_new;
            int_map_insert(aa->arena, &seen, next->index, &is_new);
            if (next == search.goal || seen.len >= search.limit)
                return true;
            if (is_new)
                VEC_PUSH(aa->arena, &pending, next);
        }
    }
    return false;
}

/* Remembers the answer under `key`. */
static bool may_reach_once(AliasAnalysis *aa, uint64_t key, Search search)
{
    bool is_new;
    MapValue *answer = int_map_insert(aa->arena, &aa->paths, key, &is_new);
    if (is_new)
        answer->number = may_reach(aa, search);
    return answer->number;
}

bool same_value(AliasAnalysis *aa, const IrValue *a, const IrValue *b)
{
    const IrInstruction *instr = ir_as_instruction(a);
    if (a != b || !aa->spans_iterations || !instr || instr->block->index == 0)
        return a == b;
    const IrBlock *block = instr->block;
    return !may_reach_once(aa, block->index,
                           (Search){.start = block, .goal = block, .limit = MAX_CYCLE_SEARCH});
}

bool edge_dominates(AliasAnalysis *aa, const IrBlock *from, uint32_t successor,
                    const IrBlock *block)
{
    const IrOperation *branch = ir_terminator(aa->body, from);
    if (block->index == 0)
        return false;
    uint64_t key = (uint64_t)(from->index * 3 + successor + 1) << 32 | block->index;
    Search search = {ir_entry_block(aa->body), block, from, branch->blocks[successor],
                     MAX_DOMINANCE_SEARCH};
    return !may_reach_once(aa, key, search);
}

bool block_dominates(AliasAnalysis *aa, const IrBlock *gate, const IrBlock *block)
{
    if (gate == block || gate->index == 0 || block->index == 0)
        return gate == block || gate->index == 0;
    uint64_t key = (uint64_t)(gate->index * 3 + 3) << 32 | block->index;
    Search search = {ir_entry_block(aa->body), block, nullptr, gate, MAX_DOMINANCE_SEARCH};
    return !may_reach_once(aa, key, search);
}
