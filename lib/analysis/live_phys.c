/* The liveness of physical registers, as a range for each unit, and the places where masks clobber
 * them. */
#include "lib/analysis/live_edit.h"
#include "lib/analysis/live_scratch.h"
#include "lib/ir/effects.h"
#include "lib/ir/phys_regs.h"
#include "lib/ir/uses.h"
#include "lib/support/sort.h"
#include "lib/target/regs.h"

typedef void Gatherer(LiveIntervals *live, Reg reg, LaneMask lanes);

/* Applies `gather` to each register that contains `unit`. */
static void gather_for_unit(LiveIntervals *live, RegUnit unit, Gatherer *gather)
{
    const Subtarget *st = live->fn->st;
    const PhysReg roots[] = {st->tables.units[unit].root, st->tables.units[unit].second_root};
    for (size_t at = 0; at < COUNT_OF(roots) && roots[at]; at++) {
        gather(live, roots[at], ALL_LANES);
        FOR_EACH_SUPERREG(super, st, roots[at])
            if (reg_first_ref(live->fn, super))
                gather(live, super, ALL_LANES);
    }
}

/* LiveScratch.defs holds the starts of the blocks at which the unit arrives from outside. */
static void fill_unit_range(LiveIntervals *live, RegUnit unit, LiveRange *range)
{
    gather_for_unit(live, unit, gather_defs);
    range_from_defs(live, range);
    if (!unit_is_reserved(live->fn, unit)) {
        live->scratch->uses.len = 0;
        gather_for_unit(live, unit, gather_uses);
        range_extend(live, range, &live->scratch->uses, nullptr);
    }
}

static LiveRange *compute_unit_range(LiveIntervals *live, RegUnit unit)
{
    Func *fn = live->fn;
    LiveRange *range = ARENA_NEW(fn->arena, LiveRange);
    int_map_insert(fn->arena, &live->of_unit, unit, nullptr)->pointer = range;
    uint32_t place = live->known_units.len;
    while (place && live->known_units.data[place - 1] > unit)
        place--;
    VEC_INSERT(fn->arena, &live->known_units, place, unit);
    fill_unit_range(live, unit, range);
    return range;
}

LiveRange *unit_range_find(const LiveIntervals *live, RegUnit unit)
{
    const MapValue *found = int_map_find(&live->of_unit, unit);
    return found ? found->pointer : nullptr;
}

LiveRange *unit_range_of(LiveIntervals *live, RegUnit unit)
{
    LiveRange *range = unit_range_find(live, unit);
    return range ? range : compute_unit_range(live, unit);
}

static bool is_entered_from_outside(const Block *block)
{
    return !block->number || block->is_landing_pad;
}

void compute_arriving_units(LiveIntervals *live)
{
    Func *fn = live->fn;
    VEC(uint64_t) arrivals = {}; /* a unit above a slot */
    FOR_EACH_BLOCK(block, fn) {
        if (!is_entered_from_outside(block))
            continue;
        Slot start = block_start_slot(live->slots, block);
        VEC_FOR_EACH(live_in, &block->live_ins)
            FOR_EACH_UNIT(unit, fn->st, live_in->reg)
                VEC_PUSH(fn->arena, &arrivals, (uint64_t)unit << 32 | start);
    }
    sort_u64(arrivals.data, arrivals.len);
    for (uint32_t at = 0; at < arrivals.len; at++) {
        RegUnit unit = (RegUnit)(arrivals.data[at] >> 32);
        VEC_PUSH(fn->arena, &live->scratch->defs, (Slot)arrivals.data[at]);
        if (at + 1 == arrivals.len || arrivals.data[at + 1] >> 32 != unit)
            compute_unit_range(live, unit);
    }
}

static void find_masks(LiveIntervals *live, const Block *block)
{
    Arena *arena = live->fn->arena;
    if (block->is_funclet_entry)
        VEC_PUSH(arena, &live->masks, (MaskSlot){block_start_slot(live->slots, block), nullptr});
    FOR_EACH_BUNDLE(instr, block)
        FOR_EACH_OPERAND(op, instr)
            if (op->kind == OPERAND_REG_MASK)
                VEC_PUSH(arena, &live->masks,
                         (MaskSlot){instr_slot(live->slots, instr) + SLOT_REG, op->mask});
    /* A return that has successors leaves a funclet. */
    const Instr *last = block_last_bundle(block);
    if (last && block->succs.len && instr_has(last, DESC_RETURN))
        VEC_PUSH(arena, &live->masks,
                 (MaskSlot){instr_slot(live->slots, last) + SLOT_REG, nullptr});
}

const MaskSlots *mask_slots_of(LiveIntervals *live)
{
    if (!live->knows_masks)
        FOR_EACH_BLOCK(block, live->fn)
            find_masks(live, block);
    live->knows_masks = true;
    return &live->masks;
}

static uint32_t first_mask_from(const LiveIntervals *live, Slot slot)
{
    uint32_t low = 0, high = live->masks.len;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (live->masks.data[middle].slot < slot)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The number of operands that make up the stack map location at `op`. */
static uint32_t location_length(const Operand *op)
{
    enum {
        DIRECT_MEMORY,
        INDIRECT_MEMORY
    };
    if (!operand_is_imm(op))
        return 1;
    return op->imm == DIRECT_MEMORY ? 3 : op->imm == INDIRECT_MEMORY ? 4 : 2;
}

/* A statepoint's deoptimisation state must outlast the call, unless a flag says otherwise. */
static bool outlasts_statepoint(const Instr *instr, Reg vreg)
{
    enum {
        NUM_ARGS = 2,
        FIRST_ARG = 4,
        FLAGS = 3,
        NUM_DEOPT = 5,
        DEOPT_IS_LIVE_IN = 2
    };
    if (!instr || instr->opcode != OP_STATEPOINT)
        return false;
    const Operand *fixed = instr->ops, *end = instr->ops + instr->num_ops;
    while (fixed->is_def)
        fixed++;
    const Operand *after_args = fixed + FIRST_ARG + fixed[NUM_ARGS].imm;
    if (after_args[FLAGS].imm & DEOPT_IS_LIVE_IN)
        return false;
    const Operand *op = after_args + NUM_DEOPT + 1;
    for (int64_t left = after_args[NUM_DEOPT].imm; left > 0 && op < end; left--)
        for (uint32_t length = location_length(op); length && op < end; length--, op++)
            if (operand_is_reg(op) && op->reg == vreg)
                return true;
    return false;
}

bool masks_clobber_during(LiveIntervals *live, const LiveInterval *interval, Reg reg)
{
    if (!mask_slots_of(live)->len)
        return false;
    for (uint32_t at = 0; at < interval->range.segments.len; at++) {
        const Segment *segment = &interval->range.segments.data[at];
        for (uint32_t next = first_mask_from(live, segment->start);
             next < live->masks.len && live->masks.data[next].slot <= segment->end; next++) {
            MaskSlot place = live->masks.data[next];
            if ((!place.mask || mask_clobbers(place.mask, reg)) &&
                (place.slot < segment->end ||
                 outlasts_statepoint(slot_instr(live->slots, place.slot), interval->reg)))
                return true;
        }
    }
    return false;
}

void units_add_dead_def(LiveIntervals *live, Reg reg, Slot def)
{
    FOR_EACH_UNIT(unit, live->fn->st, reg) {
        LiveRange *range = unit_range_find(live, (RegUnit)unit);
        if (range)
            range_add_dead_def(live->fn->arena, range, def);
    }
}

void units_remove_def(LiveIntervals *live, Reg reg, Slot def)
{
    FOR_EACH_UNIT(unit, live->fn->st, reg) {
        LiveRange *range = unit_range_find(live, (RegUnit)unit);
        LiveValue *value = range ? range_value_at(range, def) : nullptr;
        if (value)
            range_remove_value(range, value);
    }
}

void units_lost_read(LiveIntervals *live, Reg reg)
{
    FOR_EACH_UNIT(unit, live->fn->st, reg) {
        LiveRange *range = unit_range_find(live, (RegUnit)unit);
        if (!range || unit_is_reserved(live->fn, (RegUnit)unit))
            continue;
        VEC_FOR_EACH(segment, &range->segments)
            if (segment->start == segment->value->def && value_is_phi(segment->value) &&
                is_entered_from_outside(slot_block(live->slots, segment->start)))
                VEC_PUSH(live->fn->arena, &live->scratch->defs, segment->start);
        fill_unit_range(live, (RegUnit)unit, range);
    }
}
