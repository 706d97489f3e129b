/* Replaces a copy by a repeat of the cheap instruction that computed its source. */
#include "lib/ir/effects.h"
#include "lib/ir/instr_regs.h"
#include "lib/ir/phys_regs.h"
#include "lib/ir/uses.h"
#include "lib/passes/coalescer/coalescer.h"
#include "lib/target/classes.h"
#include "lib/target/regs.h"

/* A source with this many copies left is shrunk once, later, rather than after each. */
enum {
    MANY_COPIES = 100,
};

Instr *copied_def(Coalescer *co, const CopyPair *pair, const Instr *copy)
{
    Reg source = pair_source(pair).reg;
    if (!reg_is_virtual(source))
        return nullptr;
    const LiveValue *value =
        range_passage(&interval_of(co->live, source)->range, instr_slot(co->slots, copy)).in;
    return value && !value_is_unused(value) ? slot_instr(co->slots, value->def) : nullptr;
}

/* The general rule: no effect but one virtual def, from inputs that cannot change unseen. */
static bool is_self_contained(const Instr *def)
{
    const Operand *result = &def->ops[0];
    if (result->subreg && instr_vreg_access(def, result->reg).reads)
        return false;
    if (instr_has(def, DESC_NOT_DUPLICABLE) ||
        (instr_may_load(def) && !instr_is_invariant_load(def)))
        return false;
    FOR_EACH_OPERAND(op, def) {
        if (op->is_def && op->reg && op->reg != result->reg)
            return false;
        if (operand_is_phys_reg(op) && (op->is_def || !reg_is_constant(instr_func(def), op->reg)))
            return false;
    }
    return true;
}

static bool is_cheap_to_repeat(const Coalescer *co, const Instr *def, Reg vreg)
{
    const DescFlags needed = DESC_CHEAP_AS_MOVE | DESC_REMATERIALIZABLE;
    if ((def->desc->flags & needed) != needed || def->desc->num_defs != 1 ||
        def->bundled_with_next || def->ops[0].reg != vreg ||
        !instr_is_safe_to_move(def, &(bool){false}))
        return false;
    bool defines_all = false;
    FOR_EACH_OPERAND(op, def)
        defines_all |= op->is_def && op->reg == vreg && (!op->subreg || op->is_undef);
    bool is_vouched_for =
        def->opcode != OP_IMPLICIT_DEF && (!co->hooks->may_repeat || co->hooks->may_repeat(def));
    return defines_all && (is_vouched_for || is_self_contained(def));
}

static bool input_is_available(Coalescer *co, const Operand *op, Slot from, Slot to)
{
    if (reg_is_physical(op->reg))
        return reg_is_constant(co->fn, op->reg) ||
               (co->hooks->is_ignorable_read && co->hooks->is_ignorable_read(op));
    const LiveInterval *interval = interval_of(co->live, op->reg);
    const LiveValue *value = range_value_at(&interval->range, from);
    if (!value)
        return true;
    if (from == to || value != range_value_at(&interval->range, to))
        return false;
    FOR_EACH_SUBRANGE(sub, interval)
        if ((sub->lanes & subreg_lanes(co->fn->st, op->subreg)) &&
            !range_segment_at(&sub->range, to))
            return false;
    return true;
}

bool inputs_available_at(Coalescer *co, const Instr *instr, Slot slot)
{
    Slot from = instr_slot(co->slots, instr) + SLOT_EARLY;
    FOR_EACH_OPERAND(op, instr)
        if (operand_reads_reg(op) && op->reg &&
            !input_is_available(co, op, from, slot + SLOT_EARLY))
            return false;
    return true;
}

static bool has_unit(const Subtarget *st, Reg reg, uint32_t wanted)
{
    FOR_EACH_UNIT(unit, st, reg)
        if (unit == wanted)
            return true;
    return false;
}

/* A copy of a part is replaced by a def of the whole, so the rest of `whole` must be free. */
static bool phys_reg_accepts(Coalescer *co, const CopyPair *pair, const Instr *copy,
                             const Instr *def)
{
    const Subtarget *st = co->fn->st;
    Reg whole = pair->kept.reg;
    FOR_EACH_UNIT(unit, st, whole)
        if (!has_unit(st, copy->ops[0].reg, unit) &&
            range_segment_at(unit_range_of(co->live, (RegUnit)unit), instr_slot(co->slots, copy)))
            return false;
    const RegClass *rc = desc_operand_class(st, def->desc, 0);
    SubRegIndex index = def->ops[0].subreg;
    return !rc || class_contains(rc, index ? reg_subreg(st, whole, index) : whole);
}

/* What the virtual destination becomes: its class, and where its old self lies within it. */
typedef struct {
    const RegClass *rc; /* nullptr if the def cannot write it */
    SubRegIndex widened_at;
    bool drops_def_index;
} Destination;

static Destination plan_destination(const Func *fn, const CopyPair *pair, const Instr *def)
{
    RegPart dest = pair_dest(pair);
    const RegClass *def_rc = desc_operand_class(fn->st, def->desc, 0);
    SubRegIndex index = subreg_compose(fn->st, pair_source(pair).index, def->ops[0].subreg);
    /* If the def writes just the part that is copied, the destination need not grow. */
    if (dest.index && dest.index == index) {
        const RegClass *rc = class_common_subclass(fn->st, def_rc, vreg_class(fn, dest.reg));
        if (rc)
            return (Destination){rc, 0, true};
    }
    const RegClass *rc = pair->rc;
    if (def_rc)
        rc = index ? class_matching_super(fn->st, rc, def_rc, index)
                   : class_common_subclass(fn->st, rc, def_rc);
    return (Destination){rc, dest.index, false};
}

static Instr *place_repeat(Coalescer *co, const CopyPair *pair, Instr *copy, const Instr *def)
{
    Instr *repeat = co->hooks->substitute_def ? co->hooks->substitute_def(def, copy) : nullptr;
    if (!repeat)
        repeat = instr_clone(def);
    Reg dest = pair_dest(pair).reg;
    instr_substitute_reg(repeat, def->ops[0].reg, dest, pair_source(pair).index);
    FOR_EACH_OPERAND(op, repeat)
        op->is_dead &= op->reg != dest;
    if (repeat->extra->debug_loc != copy->extra->debug_loc)
        instr_edit_extra(repeat)->debug_loc = copy->extra->debug_loc;
    repeat->loc = copy->loc;
    instr_insert(copy->block, bundle_next(copy), repeat);
    slots_replace(co->slots, copy, repeat);
    erase_instr(co, copy);
    return repeat;
}

/* The repeat may write more lanes than the copy did, or fewer. */
static void fit_subranges(Coalescer *co, LiveInterval *interval, const Operand *result)
{
    Slot def = def_slot(co->slots, result);
    LaneMask all = vreg_class(co->fn, interval->reg)->lanes;
    LaneMask written = result->subreg ? subreg_lanes(co->fn->st, result->subreg) : all;
    if (result->subreg && !interval->subranges && vreg_tracks_lanes(co->fn, interval->reg)) {
        const LiveRange *range = &interval->range;
        interval_add_subrange(co->arena, interval, written, range_clone(co->arena, range));
        interval_add_subrange(co->arena, interval, all & ~written, range_clone(co->arena, range));
    }
    if (!interval->subranges)
        return;
    interval_isolate_lanes(co->live, interval, result->subreg ? written : all, 0);
    FOR_EACH_SUBRANGE(sub, interval) {
        LiveValue *value = range_value_at(&sub->range, slot_as(def, SLOT_REG));
        if (sub->lanes & written)
            range_add_dead_def(co->arena, &sub->range, def);
        else if (value && result->subreg)
            range_remove_value(&sub->range, value);
    }
    interval_drop_empty_subranges(interval);
}

static void finish_virtual_def(Coalescer *co, Instr *repeat, Destination plan)
{
    Operand *result = &repeat->ops[0];
    SubRegIndex copied_index = result->subreg;
    if (plan.drops_def_index)
        FOR_EACH_OPERAND(op, repeat)
            if (operand_is_reg(op) && op->reg == result->reg && op->subreg == copied_index)
                op->subreg = 0;
    SubRegIndex index = result->subreg;
    LiveInterval *interval = interval_of(co->live, result->reg);
    FOR_EACH_SUBRANGE(sub, interval)
        sub->lanes = lanes_compose(co->fn->st, plan.widened_at, sub->lanes);
    vreg_set_class(co->fn, result->reg, plan.rc);
    reg_state(co, result->reg)->reads_live = false;
    if (plan.widened_at || class_tracks_lanes(co->fn, plan.rc))
        rewrite_register(co, result->reg, (RegPart){result->reg, plan.widened_at});
    result->subreg = index;
    result->is_undef = false;
    fit_subranges(co, interval, result);
    instr_set_read_undef(repeat, result->reg, true);
}

/* If the repeat writes another register than the copy did, it says that only `wanted` matters. */
static void finish_phys_def(Coalescer *co, Instr *repeat, Reg whole, Reg wanted)
{
    if (repeat->ops[0].reg == wanted)
        return;
    bool names_wanted = false;
    FOR_EACH_OPERAND(op, repeat) {
        if (op->is_implicit && op->is_def && op->reg == whole) {
            op->is_dead |= whole != wanted;
            names_wanted |= whole == wanted;
        }
    }
    repeat->ops[0].is_dead = true;
    units_add_dead_def(co->live, repeat->ops[0].reg, instr_slot(co->slots, repeat) + SLOT_REG);
    if (!names_wanted)
        instr_add_operand(repeat, implicit_def_operand(wanted));
}

static void finish_implicit_operands(Coalescer *co, Instr *repeat, const Instr *copy)
{
    FOR_EACH_OPERAND(op, repeat)
        if (op->is_implicit && op->is_def && operand_is_phys_reg(op))
            units_add_dead_def(co->live, op->reg, instr_slot(co->slots, repeat) + SLOT_REG);
    for (uint32_t at = copy->desc->num_operands; at < copy->num_ops; at++)
        if (operand_is_reg(&copy->ops[at]))
            instr_add_operand(repeat, copy->ops[at]);
}

static void release_source(Coalescer *co, Reg source, Reg dest, Instr *repeat)
{
    if (!reg_first_real_use(co->fn, source))
        move_debug_values(co, source, dest, repeat);
    RegState *state = reg_state(co, source);
    if (!state->is_overlong && state->copy_refs >= MANY_COPIES) {
        uint32_t copies = 0;
        FOR_EACH_REAL_USE(use, co->fn, source)
            copies += instr_is_copy_like(operand_instr(use));
        state->is_overlong = copies >= MANY_COPIES;
    }
    if (state->is_overlong)
        return;
    shrink_and_split(co, interval_of(co->live, source), &co->dead);
    erase_dead_defs(co);
}

bool rematerialize(Coalescer *co, const CopyPair *pair, Instr *copy, const Instr *def)
{
    RegPart source = pair_source(pair), dest = pair_dest(pair);
    /* The repeat cannot keep other lanes, and must not widen both registers. */
    if (!is_cheap_to_repeat(co, def, source.reg) || (source.index && dest.index) ||
        operand_reads_reg(&copy->ops[0]))
        return false;
    bool is_physical = pair_is_physical(pair);
    Destination plan = is_physical ? (Destination){} : plan_destination(co->fn, pair, def);
    if ((is_physical ? !phys_reg_accepts(co, pair, copy, def) : !plan.rc) ||
        !inputs_available_at(co, def, instr_slot(co->slots, copy)))
        return false;

    REMARK(copy, "rematerialized", "the %.*s of line %u is repeated into %s",
           STR_ARG(def->desc->name), instr_line(def), reg_text(co->fn, dest.reg, source.index));
    Instr *repeat = place_repeat(co, pair, copy, def);
    if (is_physical)
        finish_phys_def(co, repeat, dest.reg, copy->ops[0].reg);
    else
        finish_virtual_def(co, repeat, plan);
    finish_implicit_operands(co, repeat, copy);
    release_source(co, source.reg, dest.reg, repeat);
    return true;
}
