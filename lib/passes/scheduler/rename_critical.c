/* -break-anti-dependencies=critical renames only along the longest path of a region, and only a
 * range whose mentions all name one register and ask for one class. Anything else pins the range:
 * an implicit operand, an overlapping register in use, or a boundary that it crosses. */
#include "lib/ir/effects.h"
#include "lib/ir/instr_regs.h"
#include "lib/ir/phys_regs.h"
#include "lib/passes/scheduler/rename.h"
#include "lib/target/classes.h"
#include "lib/target/regs.h"

/* llc passes over a KILL, which can leave it reading a register whose value has moved away. */
static bool is_transparent(const Instr *instr)
{
    return instr_is_debug(instr) || (instr->opcode == OP_KILL && instr_func(instr)->llc_compat);
}

static bool is_in_use(const RegRange *range)
{
    return range->rc || range->is_pinned;
}

static RegRange *note_class(Renamer *r, const Instr *instr, const Operand *op)
{
    RegRange *range = range_of(r, op->reg);
    const RegClass *rc = desc_operand_class(r->st, instr->desc, op->position);
    range->is_pinned |= !rc || (range->rc && range->rc != rc);
    range->rc = rc;
    return range;
}

static void claim_with_subregs(Renamer *r, Reg reg)
{
    range_of(r, reg)->is_claimed = true;
    FOR_EACH_SUBREG(sub, r->st, reg)
        range_of(r, sub)->is_claimed = true;
}

/* Adds the instruction's operands to the ranges that are open below it. */
static void join_ranges(Renamer *r, Instr *instr)
{
    bool has_fixed_sources = instr_has(instr, DESC_CALL | DESC_EXTRA_SRC_ALLOC_REQ);
    FOR_EACH_OPERAND(op, instr) {
        if (!operand_is_phys_reg(op))
            continue;
        RegRange *range = note_class(r, instr, op);
        const Overlaps *overlaps = overlaps_of(r, op->reg);
        for (uint32_t i = 1; i < overlaps->len; i++) {
            RegRange *other = range_of(r, overlaps->regs[i]);
            if (is_in_use(other))
                other->is_pinned = range->is_pinned = true;
        }
        if (!range->is_pinned)
            range_add_mention(r, range, op);
        if (has_fixed_sources && !op->is_def && !range->is_claimed)
            claim_with_subregs(r, op->reg);
    }
    FOR_EACH_OPERAND(op, instr) {
        if (!op->is_def || !op->tied || !op->reg || !range_of(r, op->reg)->is_pinned)
            continue;
        claim_with_subregs(r, op->reg);
        FOR_EACH_SUPERREG(super, r->st, op->reg)
            range_of(r, super)->is_claimed = true;
    }
}

static void close_range(RegRange *range, uint32_t position, bool keeps_claim)
{
    range->next_write = position;
    range->last_read = NO_POSITION;
    range->mentions = 0;
    range->rc = nullptr;
    range->is_pinned = false;
    range->is_claimed &= keeps_claim;
}

/* Notes a call's mask for the registers that are touched later; false if there is no room. */
static bool defer_mask(Renamer *r, const RegMask *mask, uint32_t position)
{
    uint32_t at = 0;
    while (at < r->num_calls && r->calls[at].mask != mask)
        at++;
    if (at == COUNT_OF(r->calls))
        return false;
    r->calls[at] = (PassedCall){mask, position};
    r->num_calls = MAX(r->num_calls, at + 1);
    return true;
}

static void close_clobbered(Renamer *r, const RegMask *mask, uint32_t position)
{
    if (r->in_region || !defer_mask(r, mask, position))
        for (Reg reg = 1; reg < r->st->tables.num_regs; reg++)
            (void)range_of(r, reg);
    VEC_FOR_EACH(reg, &r->touched)
        if (mask_clobbers_all_of(r->st, mask, *reg))
            close_range(&r->ranges[*reg], position, false);
}

static void close_written(Renamer *r, Reg reg, uint32_t position)
{
    bool was_claimed = range_of(r, reg)->is_claimed;
    close_range(range_of(r, reg), position, was_claimed);
    FOR_EACH_SUBREG(sub, r->st, reg)
        close_range(range_of(r, sub), position, was_claimed);
    FOR_EACH_SUPERREG(super, r->st, reg)
        range_of(r, super)->is_pinned = true;
}

/* Moves the walk above the instruction: its writes end ranges and its reads begin them. */
static void step_over(Renamer *r, Instr *instr, uint32_t position)
{
    FOR_EACH_OPERAND(op, instr) {
        if (op->kind == OPERAND_REG_MASK)
            close_clobbered(r, op->mask, position);
        else if (op->is_def && op->reg && !op->tied)
            close_written(r, op->reg, position);
    }
    FOR_EACH_OPERAND(op, instr) {
        if (!operand_is_phys_reg(op) || op->is_def)
            continue;
        range_add_mention(r, note_class(r, instr, op), op);
        const Overlaps *overlaps = overlaps_of(r, op->reg);
        for (uint32_t i = 0; i < overlaps->len; i++) {
            RegRange *range = range_of(r, overlaps->regs[i]);
            if (range->last_read == NO_POSITION)
                range_open(range, position);
        }
    }
}

/* The region below has been reordered, so any of its reads may now be first, and any write last. */
static void pass_boundary(Renamer *r, Instr *instr, uint32_t position, uint32_t end)
{
    VEC_FOR_EACH(reg, &r->touched) {
        RegRange *range = &r->ranges[*reg];
        if (range->last_read != NO_POSITION) {
            range->is_pinned = true;
            range->last_read = position;
        } else if (range->next_write >= position && range->next_write < end) {
            range->is_pinned = true;
            range->next_write = end;
        }
    }
    join_ranges(r, instr);
    step_over(r, instr, position);
}

/* Whether an instruction that mentions the range writes `reg` too soon to share it. */
static bool mentions_clobber(const Renamer *r, const RegRange *range, Reg reg)
{
    const Instr *previous = nullptr;
    FOR_EACH_MENTION(mention, r, range) {
        const Instr *instr = operand_instr(mention->op);
        if (instr == previous && !mention->op->is_def)
            continue;
        previous = instr;
        if (mention->op->is_early_clobber)
            return true;
        FOR_EACH_OPERAND(op, instr) {
            if (op->kind == OPERAND_REG_MASK && mask_clobbers(op->mask, reg))
                return true;
            if (op->is_def && op->reg == reg &&
                (mention->op->is_def || op->is_early_clobber || instr_is_inline_asm(instr)))
                return true;
        }
    }
    return false;
}

static bool writes_besides(const Instr *instr, Reg renamed, Reg reg)
{
    FOR_EACH_OPERAND(op, instr)
        if (op->is_def && op->reg != renamed && regs_overlap(instr_subtarget(instr), op->reg, reg))
            return true;
    return false;
}

/* The register chosen last time is passed over: it would bring back the dependence just broken. */
static Reg find_free_reg(Renamer *r, const Instr *instr, Reg reg)
{
    const RegRange *range = range_of(r, reg);
    Reg last_choice = range->replaced_in_region == r->region ? range->replaced_by : NO_REG;
    const Candidates *candidates = renamer_candidates(r, range->rc);
    for (uint32_t i = 0; i < candidates->len; i++) {
        Reg candidate = candidates->regs[i];
        const RegRange *other = range_of(r, candidate);
        if (candidate != reg && candidate != last_choice && other->last_read == NO_POSITION &&
            !other->is_pinned && range->last_read <= other->next_write &&
            !writes_besides(instr, reg, candidate) && !mentions_clobber(r, range, candidate))
            return candidate;
    }
    return NO_REG;
}

static bool try_renaming(Renamer *r, const DepGraph *graph, const DepNode *node,
                         const DepEdge *edge)
{
    RegRange *range = range_of(r, edge->reg);
    if (range->is_pinned || !range->rc || instr_has(node->instr, DESC_EXTRA_DEF_ALLOC_REQ) ||
        instr_reads_reg(node->instr, edge->reg))
        return false;
    Reg to = find_free_reg(r, node->instr, edge->reg);
    if (!to)
        return false;
    renamer_move_range(r, edge->reg, to, edge->reg);
    range_of(r, to)->rc = range->rc;
    range->rc = nullptr;
    range->replaced_by = (PhysReg)to;
    range->replaced_in_region = r->region;
    remark_renamed(graph, node, edge, to);
    return true;
}

static bool pass_region(Renamer *r, const DepGraph *graph, uint32_t end)
{
    bool renamed = false;
    const DepNode *on_path = critical_path_end(graph);
    Instr *instr = graph->region.end;
    for (uint32_t position = end - 1; instr != graph->region.first; position--) {
        instr = instr ? bundle_prev(instr) : block_last_bundle(graph->region.block);
        if (is_transparent(instr))
            continue;
        /* As in llc, the path is followed no further than to a KILL. */
        const DepNode *node =
            on_path && on_path->instr == instr && instr->opcode != OP_KILL ? on_path : nullptr;
        const DepEdge *edge = node ? critical_path_edge(graph, node) : nullptr;
        if (node)
            on_path = edge ? &graph->nodes[edge->node] : nullptr;
        bool is_worth_trying = edge && renaming_would_free(node, edge) &&
                               reg_is_allocatable(r->fn, edge->reg) &&
                               !range_of(r, edge->reg)->is_claimed;
        join_ranges(r, instr);
        if (is_worth_trying)
            renamed |= try_renaming(r, graph, node, edge);
        step_over(r, instr, position);
    }
    return renamed;
}

const RenameStrategy rename_on_critical_path = {pass_boundary, pass_region};
