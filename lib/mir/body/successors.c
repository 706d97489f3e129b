#include "lib/mir/body/successors.h"

#include "lib/ir/effects.h"

static void add_once(const Block *block, Block *succ, uint32_t *marks, BlockVec *succs)
{
    if (succ && marks[succ->number] != block->number + 1) {
        marks[succ->number] = block->number + 1;
        VEC_PUSH(block->fn->arena, succs, succ);
    }
}

void infer_successors(const Block *block, uint32_t *marks, BlockVec *succs)
{
    FOR_EACH_BUNDLE(instr, block) {
        if (instr_is_phi(instr))
            continue;
        FOR_EACH_OPERAND(op, instr)
            if (op->kind == OPERAND_BLOCK)
                add_once(block, op->block, marks, succs);
    }
    const Instr *last = block_last_non_debug(block);
    if (!last || !instr_has(last, DESC_BARRIER))
        add_once(block, block_next(block), marks, succs);
}

static uint32_t rounded_share(uint64_t part, uint64_t whole)
{
    return (uint32_t)((part * PROBABILITY_ONE + whole / 2) / whole);
}

/* Returns whether that changed any. */
static bool rescale(U32Vec probabilities)
{
    uint64_t sum = 0;
    uint32_t unknown = 0;
    VEC_FOR_EACH(entry, &probabilities) {
        if (*entry == PROBABILITY_UNKNOWN)
            unknown++;
        else
            sum += *entry;
    }
    if (sum == PROBABILITY_ONE && !unknown)
        return false;
    bool fills_rest = unknown && sum <= PROBABILITY_ONE, changed = false;
    VEC_FOR_EACH(entry, &probabilities) {
        uint32_t before = *entry;
        if (*entry == PROBABILITY_UNKNOWN)
            *entry = fills_rest ? (uint32_t)(PROBABILITY_ONE - sum) / unknown : 0;
        else if (!fills_rest)
            *entry = sum ? rounded_share(*entry, sum) : rounded_share(1, probabilities.len);
        changed |= *entry != before;
    }
    return changed;
}

/* Gives the rounding error to the largest, so that the sum is exact. */
static void absorb_rounding(U32Vec probabilities)
{
    uint32_t sum = 0, *largest = probabilities.data;
    VEC_FOR_EACH(entry, &probabilities) {
        sum += *entry;
        largest = *entry > *largest ? entry : largest;
    }
    if (sum <= PROBABILITY_ONE + *largest)
        *largest += PROBABILITY_ONE - sum;
}

void normalize_probabilities(Block *block)
{
    /* Rounding leaves the sum a little off, so llc may print other numbers each time it reads its
     * own. */
    enum {
        MAX_ROUNDS = 4
    };
    for (int round = 0; round < MAX_ROUNDS; round++)
        if (!rescale(block->probabilities) || block->fn->llc_compat)
            return;
    absorb_rounding(block->probabilities);
}

bool probabilities_are_even(const Block *block)
{
    U32Vec scaled = block->probabilities;
    if (scaled.len <= 1)
        return true;
    scaled.data = arena_copy(block->fn->arena, scaled.data, scaled.len * sizeof(*scaled.data));
    rescale(scaled);
    VEC_FOR_EACH(entry, &scaled)
        if (*entry != PROBABILITY_ONE / scaled.len)
            return false;
    return true;
}
