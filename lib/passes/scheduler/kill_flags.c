#include "lib/passes/scheduler/kill_flags.h"

#include "lib/ir/effects.h"
#include "lib/ir/phys_regs.h"
#include "lib/target/regs.h"

typedef enum {
    SET_FLAGS = 1 << 0,
    MAKE_LIVE = 1 << 1,
} ReadAction;

static void visit_reads(Instr *instr, LiveUnits *live, unsigned actions)
{
    FOR_EACH_OPERAND(op, instr) {
        if (op->is_def || !operand_reads_reg(op) || !op->reg)
            continue;
        if (actions & SET_FLAGS)
            op->is_kill = !live_units_overlap(live, op->reg) && !reg_is_reserved(live->fn, op->reg);
        if (actions & MAKE_LIVE)
            live_units_add(live, op->reg, ALL_LANES);
    }
}

/* The verifier lets $rax be read after a dead write of $eax, but only while no kill of $rax comes
 * before them. */
static bool is_read_under_wider_name(const LiveUnits *live, Reg reg)
{
    const Subtarget *st = live->fn->st;
    FOR_EACH_UNIT(unit, st, reg)
        if (!bitset_has(live->live, unit))
            return false;
    FOR_EACH_SUPERREG(super, st, reg)
        if (reg_desc(st, super)->num_units == reg_desc(st, reg)->num_units)
            return !reg_is_reserved(live->fn, reg);
    return false;
}

static void remove_dead_writes(const Instr *head, LiveUnits *live)
{
    FOR_EACH_IN_BUNDLE(instr, head) {
        FOR_EACH_OPERAND(op, instr) {
            if (!op->is_dead || !op->reg)
                continue;
            if (!live->fn->llc_compat && is_read_under_wider_name(live, op->reg))
                op->is_dead = false;
            live_units_remove(live, op->reg);
        }
    }
}

static void remove_writes(const Instr *head, LiveUnits *live)
{
    bool has_dead = false;
    FOR_EACH_IN_BUNDLE(instr, head) {
        FOR_EACH_OPERAND(op, instr) {
            has_dead |= op->is_dead;
            if (op->is_def && op->reg && !op->is_dead)
                live_units_remove(live, op->reg);
            else if (op->kind == OPERAND_REG_MASK)
                live_units_remove_clobbered(live, op->mask);
        }
    }
    if (has_dead)
        remove_dead_writes(head, live);
}

/* A BUNDLE's operands sum up its members', so both carry the kill. llc misses the reads that only
 * a BUNDLE has, and leaves the flags of any other head as they were before scheduling. */
static void visit_bundle(Instr *head, LiveUnits *live)
{
    if (head->opcode == OP_BUNDLE)
        visit_reads(head, live, SET_FLAGS);
    Instr *member = head;
    while (member->bundled_with_next)
        member = member->next;
    for (; member != head; member = member->prev)
        if (!instr_is_debug_or_probe(member))
            visit_reads(member, live, SET_FLAGS | MAKE_LIVE);
    if (head->opcode != OP_BUNDLE)
        visit_reads(head, live, live->fn->llc_compat ? MAKE_LIVE : SET_FLAGS | MAKE_LIVE);
    else if (!live->fn->llc_compat)
        visit_reads(head, live, MAKE_LIVE);
}

void recompute_kill_flags(Block *block, LiveUnits *live)
{
    live_units_clear(live);
    live_units_add_live_outs(live, block);
    FOR_EACH_BUNDLE_REVERSE(head, block) {
        if (instr_is_debug_or_probe(head))
            continue;
        remove_writes(head, live);
        if (head->bundled_with_next)
            visit_bundle(head, live);
        else
            visit_reads(head, live, SET_FLAGS | MAKE_LIVE);
    }
}
