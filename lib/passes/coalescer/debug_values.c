/* Keeps debug values truthful. They do not keep a register alive, so after a join one may sit where
 * the joined register holds the other's value. */
#include "lib/ir/effects.h"
#include "lib/ir/uses.h"
#include "lib/passes/coalescer/value_map.h"

static void index_debug_value(Coalescer *co, Instr *instr, Slot slot)
{
    FOR_EACH_OPERAND(op, instr) {
        if (!operand_is_vreg(op))
            continue;
        RegState *state = reg_state(co, op->reg);
        if (!state->debug_uses)
            state->debug_uses = ARENA_NEW(co->arena, DebugUses);
        VEC_PUSH(co->arena, state->debug_uses, (DebugUse){slot, instr});
    }
}

void index_debug_values(Coalescer *co)
{
    if (!co->slots->has_debug_values)
        return;
    FOR_EACH_BLOCK(block, co->fn) {
        const Instr *next = nullptr;
        Slot slot = 0;
        bool is_known = false;
        FOR_EACH_BUNDLE(instr, block) {
            is_known &= instr != next;
            if (!instr_is_debug_value(instr))
                continue;
            if (!is_known) {
                for (next = instr; next && instr_is_debug_or_probe(next);)
                    next = bundle_next(next);
                slot = next ? instr_slot(co->slots, next) : block_end_slot(co->slots, block);
                is_known = true;
            }
            index_debug_value(co, instr, slot);
        }
    }
}

static void undefine_if_naming(Instr *instr, Reg vreg)
{
    bool names_it = false;
    FOR_EACH_OPERAND(op, instr)
        names_it |= operand_is_reg(op) && op->reg == vreg;
    FOR_EACH_OPERAND(op, instr) {
        if (names_it && operand_is_reg(op)) {
            operand_set_reg(op, NO_REG);
            op->subreg = 0;
        }
    }
}

static bool holds_own_value(const Verdict *verdict)
{
    return !verdict || verdict->fate == FATE_KEEP || verdict->fate == FATE_ERASE;
}

/* A debug value is judged by the register's value at or after it. Up to the slot returned, that is
 * always one that the join leaves alone. */
static Slot safe_until(const Side *side)
{
    FOR_EACH_VERDICT(verdict, side)
        if (!holds_own_value(verdict))
            return 0;
    return range_is_empty(side->range) ? 0 : VEC_LAST(&side->range->segments).end;
}

static uint32_t first_use_from(const DebugUses *uses, Slot slot)
{
    uint32_t low = 0, high = uses->len;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (uses->data[middle].slot < slot)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void check_side(const Coalescer *co, const Side *side)
{
    const DebugUses *uses = reg_state(co, side->part.reg)->debug_uses;
    if (!uses)
        return;
    const LiveRange *own = side->range, *other = side->opposite->range;
    for (uint32_t at = first_use_from(uses, safe_until(side)); at < uses->len;) {
        DebugUse use = uses->data[at++];
        uint32_t next = range_find(other, use.slot);
        if (next == other->segments.len)
            return;
        if (other->segments.data[next].start > use.slot) {
            at = first_use_from(uses, other->segments.data[next].start);
            continue;
        }
        next = range_find(own, use.slot);
        if (next == own->segments.len ||
            !holds_own_value(verdict_of(side, own->segments.data[next].value)))
            undefine_if_naming(use.instr, side->part.reg);
    }
}

void drop_misleading_debug_values(const ValueMap *map)
{
    check_side(map->co, &map->absorbed);
    check_side(map->co, &map->kept);
}

void move_debug_values(Coalescer *co, Reg vreg, Reg reg, Instr *def)
{
    FOR_EACH_USE(use, co->fn, vreg) {
        Instr *debug = operand_instr(use);
        /* A physical register takes no index: $dx read at sub_8bit is $dl. */
        operand_substitute(use, reg, 0);
        if (debug != def->next)
            instr_move(def->block, def->next, debug);
        slots_move_debug(co->slots, debug, def);
    }
}
