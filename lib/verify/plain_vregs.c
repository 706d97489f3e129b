/* A short cut for large functions. Tracing takes time for every block that a register lives
 * through, but most registers can be cleared from their own notes: one def dominates all the reads,
 * and no kill has a path to any of them. */
#include "lib/analysis/dominators.h"
#include "lib/verify/liveness.h"

/* By block number: one more than the highest place in postorder that control can get to after the
 * block, or 0. Flooding backwards from the highest places first settles each block once. */
static const uint32_t *find_reach(const Verifier *v)
{
    const Func *fn = v->fn;
    uint32_t *reach = ARENA_ARRAY(fn->arena, uint32_t, fn->blocks.len);
    VEC(const Block *) front = {};
    for (uint32_t place = fn->blocks.len; place--;) {
        VEC_PUSH(fn->arena, &front, v->walk.postorder[place]);
        while (front.len) {
            const Block *block = VEC_POP(&front);
            VEC_FOR_EACH(pred, &block->preds) {
                if (!reach[(*pred)->number]) {
                    reach[(*pred)->number] = place + 1;
                    VEC_PUSH(fn->arena, &front, *pred);
                }
            }
        }
    }
    return reach;
}

static bool is_plain(const Verifier *v, const Dominators *doms, const uint32_t *reach, Reg vreg)
{
    const Liveness *liveness = v->liveness;
    Block *const *blocks = v->fn->blocks.data;
    const Block *provider = nullptr;
    uint32_t after_kills = 0, from_kills = 0;
    FOR_EACH_LINKED(note, newest_note(liveness, vreg), note_at(liveness, note->older))
    {
        if (note->is_live) {
            provider = blocks[note->block];
        } else if (note->was_killed) {
            after_kills = MAX(after_kills, reach[note->block]);
            from_kills = MAX(from_kills, MAX(after_kills, v->walk.steps[note->block].left + 1));
        }
    }
    if (!provider)
        return false;
    FOR_EACH_LINKED(note, newest_note(liveness, vreg), note_at(liveness, note->older))
    {
        const Block *block = blocks[note->block];
        uint32_t place = v->walk.steps[note->block].left;
        bool is_dominated = block_dominates(doms, provider, block);
        if (note->is_read_on_entry && (!is_dominated || block == provider || place < after_kills))
            return false;
        if (note->is_read_on_exit && (!is_dominated || place < from_kills))
            return false;
    }
    return true;
}

void dismiss_plain_vregs(Verifier *v)
{
    Func *fn = v->fn;
    BitWord *crosses_edge = v->liveness->crosses_edge;
    if (bitset_next(crosses_edge, fn->vregs.len, 0) == fn->vregs.len)
        return;
    const Dominators *doms = dominators_of(fn);
    const uint32_t *reach = find_reach(v);
    FOR_EACH_BIT(index, crosses_edge, fn->vregs.len)
        if (is_plain(v, doms, reach, vreg_from_index((uint32_t)index)))
            bitset_remove(crosses_edge, index);
}
