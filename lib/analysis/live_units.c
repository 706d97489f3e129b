#include "lib/analysis/live_units.h"

#include "lib/ir/effects.h"
#include "lib/ir/phys_regs.h"
#include "lib/target/regs.h"

static bool is_left_unrestored(const Func *fn, Reg reg)
{
    VEC_FOR_EACH(slot, &fn->frame.callee_saved) {
        if (slot->reg == reg)
            return !slot->is_restored;
    }
    return false;
}

LiveUnits live_units_create(const Func *fn)
{
    uint32_t num_units = fn->st->tables.num_units;
    LiveUnits units = {.fn = fn, .live = bitset_create(fn->arena, num_units)};
    if (!fn->frame.callee_saved_is_valid)
        return units;
    size_t size = bitset_words(num_units) * sizeof(BitWord);
    PhysRegList callee_saved = func_callee_saved(fn);
    for (uint32_t i = 0; i < callee_saved.len; i++)
        if (!is_left_unrestored(fn, callee_saved.data[i]))
            live_units_add(&units, callee_saved.data[i], ALL_LANES);
    units.restored = arena_copy(fn->arena, units.live, size);
    VEC_FOR_EACH(slot, &fn->frame.callee_saved)
        live_units_remove(&units, slot->reg);
    units.pristine = arena_copy(fn->arena, units.live, size);
    live_units_clear(&units);
    return units;
}

void live_units_clear(LiveUnits *units)
{
    bitset_clear(units->live, units->fn->st->tables.num_units);
}

void live_units_add(LiveUnits *units, Reg reg, LaneMask lanes)
{
    const Subtarget *st = units->fn->st;
    FOR_EACH_UNIT(unit, st, reg) {
        if (lanes == ALL_LANES || reg_desc(st, reg)->unit_lanes[unit_at] & lanes)
            bitset_add(units->live, unit);
    }
}

void live_units_remove(LiveUnits *units, Reg reg)
{
    FOR_EACH_UNIT(unit, units->fn->st, reg)
        bitset_remove(units->live, unit);
}

void live_units_remove_clobbered(LiveUnits *units, const RegMask *mask)
{
    const TargetTables *tables = &units->fn->st->tables;
    FOR_EACH_BIT(unit, units->live, tables->num_units) {
        const RegUnitDesc *roots = &tables->units[unit];
        if (mask_clobbers(mask, roots->root) ||
            (roots->second_root && mask_clobbers(mask, roots->second_root)))
            bitset_remove(units->live, unit);
    }
}

bool live_units_overlap(const LiveUnits *units, Reg reg)
{
    FOR_EACH_UNIT(unit, units->fn->st, reg) {
        if (bitset_has(units->live, unit))
            return true;
    }
    return false;
}

static bool comes_from_unwinder(const Block *block, PhysReg reg)
{
    const RegHooks *hooks = block->fn->st->target->regs;
    return block->is_landing_pad && hooks->is_set_by_unwinder &&
           hooks->is_set_by_unwinder(block->fn, reg);
}

void live_units_add_live_outs(LiveUnits *units, const Block *block)
{
    if (units->pristine) {
        bool returns = block->last && instr_has(block_last_bundle(block), DESC_RETURN);
        bitset_unite(units->live, returns ? units->restored : units->pristine,
                     units->fn->st->tables.num_units);
    }
    VEC_FOR_EACH(succ, &block->succs) {
        VEC_FOR_EACH(live_in, &(*succ)->live_ins) {
            if (!comes_from_unwinder(*succ, live_in->reg))
                live_units_add(units, live_in->reg, live_in->lanes);
        }
    }
}

void live_units_step_back(LiveUnits *units, const Instr *instr)
{
    FOR_EACH_OPERAND(op, instr) {
        if (op->is_def && reg_is_physical(op->reg))
            live_units_remove(units, op->reg);
        else if (op->kind == OPERAND_REG_MASK)
            live_units_remove_clobbered(units, op->mask);
    }
    FOR_EACH_OPERAND(op, instr) {
        if (operand_reads_reg(op) && reg_is_physical(op->reg))
            live_units_add(units, op->reg, ALL_LANES);
    }
}

/* What one bundle does to a register. "Whole" means through an operand that covers all of it. */
typedef struct {
    bool reads, kills_whole;
    bool writes, writes_whole, writes_live_value, clobbers;
} Touch;

static Touch touch_of(const Instr *head, Reg reg)
{
    const Subtarget *st = instr_subtarget(head);
    Touch touch = {};
    FOR_EACH_IN_BUNDLE(instr, head) {
        FOR_EACH_OPERAND(op, instr) {
            touch.clobbers |= op->kind == OPERAND_REG_MASK && mask_clobbers(op->mask, reg);
            if (!operand_is_phys_reg(op) || !regs_overlap(st, op->reg, reg))
                continue;
            bool whole = reg_covers(st, op->reg, reg);
            if (operand_reads_reg(op)) {
                touch.reads = true;
                touch.kills_whole |= whole && op->is_kill;
            } else if (op->is_def) {
                touch.writes = true;
                touch.writes_whole |= whole;
                touch.writes_live_value |= !op->is_dead;
            }
        }
    }
    return touch;
}

static bool enters_block(const Block *block, Reg reg)
{
    VEC_FOR_EACH(live_in, &block->live_ins) {
        if (regs_overlap(block->fn->st, live_in->reg, reg))
            return true;
    }
    return false;
}

static Liveness look_ahead(const Block *block, const Instr *instr, Reg reg, uint32_t reach)
{
    for (; instr && reach; instr = bundle_next(instr)) {
        if (instr_is_debug_or_probe(instr))
            continue;
        reach--;
        Touch touch = touch_of(instr, reg);
        if (touch.reads)
            return LIVENESS_LIVE;
        if (touch.writes_whole || touch.clobbers)
            return LIVENESS_DEAD;
    }
    if (instr)
        return LIVENESS_UNKNOWN;
    VEC_FOR_EACH(succ, &block->succs) {
        if (enters_block(*succ, reg))
            return LIVENESS_LIVE;
    }
    return LIVENESS_DEAD;
}

static Liveness look_back(const Block *block, const Instr *instr, Reg reg, uint32_t reach)
{
    for (; instr; instr = bundle_prev(instr)) {
        if (instr_is_debug_or_probe(instr))
            continue;
        if (!reach--)
            return LIVENESS_UNKNOWN;
        Touch touch = touch_of(instr, reg);
        if (touch.writes_live_value)
            return LIVENESS_LIVE;
        if (touch.writes_whole || touch.clobbers)
            return LIVENESS_DEAD;
        if (touch.writes)
            reach = 0; /* only a part is dead; just the block's live-ins can settle the rest */
        else if (touch.reads)
            return touch.kills_whole ? LIVENESS_DEAD : LIVENESS_LIVE;
    }
    return enters_block(block, reg) ? LIVENESS_LIVE : LIVENESS_DEAD;
}

Liveness reg_liveness_near(const Block *block, const Instr *before, Reg reg, uint32_t reach)
{
    Liveness ahead = look_ahead(block, before, reg, reach);
    return ahead == LIVENESS_UNKNOWN ? look_back(block, bundle_prev(before), reg, reach) : ahead;
}
