/* The fate of one copy: the ways to be rid of it, from the cheapest to the most far-fetched. */
#include "lib/ir/effects.h"
#include "lib/ir/instr_regs.h"
#include "lib/ir/phys_regs.h"
#include "lib/passes/coalescer/coalescer.h"

static CopyOutcome keep(const Coalescer *co, const Instr *copy)
{
    REMARK(copy, "kept", "%s", co->why_kept);
    return COPY_SETTLED;
}

static const char *part_text(const Func *fn, RegPart part)
{
    const char *text = reg_text(fn, part.reg, part.index);
    const RegClass *rc = reg_is_virtual(part.reg) ? vreg_class(fn, part.reg) : nullptr;
    return rc ? str_format(fn->arena, "%s:%.*s", text, STR_ARG(rc->name)).ptr : text;
}

static CopyOutcome coalesce_with_phys_reg(Coalescer *co, const CopyPair *pair, Instr *copy,
                                          Move move)
{
    Reg phys = pair->kept.reg, vreg = pair->absorbed.reg;
    Reg named = pair->keeps_source ? move.from.reg : move.to.reg;
    bool is_reserved = reg_is_reserved(co->fn, phys);
    bool may_join = is_reserved && interval_of(co->live, vreg)->range.values.len == 1;
    if (may_join && join_reserved(co, pair, copy))
        return COPY_REMOVED;
    if (!is_reserved)
        WHY_KEPT(co, "%s is not reserved, so it is left to the register allocator",
                 reg_text(co->fn, named, 0));
    else if (!may_join)
        WHY_KEPT(co, "%s has more than one value, so it cannot become %s",
                 reg_text(co->fn, vreg, 0), reg_text(co->fn, phys, 0));
    const Instr *def = copied_def(co, pair, copy);
    if (def && rematerialize(co, pair, copy, def))
        return COPY_REMOVED;
    /* Once a copy that feeds this one is joined, the def behind it may be rematerialised. */
    return may_join || (def && instr_is_copy_like(def)) ? COPY_PENDING : keep(co, copy);
}

static CopyOutcome coalesce_vregs(Coalescer *co, CopyPair *pair, Instr *copy)
{
    LiveInterval *kept = interval_of(co->live, pair->kept.reg);
    LiveInterval *absorbed = interval_of(co->live, pair->absorbed.reg);
    if (!pair->is_partial && absorbed->range.segments.len > kept->range.segments.len)
        pair_swap(pair);
    if (join_virtual(co, pair))
        return COPY_REMOVED;
    const Instr *def = copied_def(co, pair, copy);
    if (def && rematerialize(co, pair, copy, def))
        return COPY_REMOVED;
    if (pair->is_partial)
        return COPY_PENDING;
    StuckCopy stuck = {copy, instr_slot(co->slots, copy),
                       interval_of(co->live, pair_source(pair).reg),
                       interval_of(co->live, pair_dest(pair).reg)};
    bool removed = remove_round_trip(co, pair, stuck) || remove_by_commuting(co, stuck) ||
                   remove_by_hoisting(co, stuck);
    if (!removed)
        return COPY_PENDING;
    reg_state(co, pair->kept.reg)->reads_live = false;
    reg_state(co, pair->absorbed.reg)->reads_live = false;
    return COPY_REMOVED;
}

CopyOutcome coalesce_copy(Coalescer *co, Instr *copy)
{
    Move move;
    CopyPair pair;
    if (!move_decode(copy, &move))
        return COPY_SETTLED;
    if (copy_has_side_defs(copy)) {
        WHY_KEPT(co, "it also defines another register");
        return keep(co, copy);
    }
    if (!pair_from_move(co->fn, move, &pair)) {
        WHY_KEPT(co, "no register can be both %s and %s", part_text(co->fn, move.to),
                 part_text(co->fn, move.from));
        return keep(co, copy);
    }
    if (pair_is_physical(&pair))
        return coalesce_with_phys_reg(co, &pair, copy, move);
    if (!class_has_room(co, pair.rc)) {
        WHY_KEPT(co, "the joined register would be of class %.*s, which has none to allocate",
                 STR_ARG(pair.rc->name));
        return keep(co, copy);
    }
    if (instr_all_defs_dead(copy)) {
        VEC_PUSH(co->arena, &co->dead, copy);
        erase_dead_defs(co);
        return COPY_REMOVED;
    }
    if (remove_undefined_copy(co, copy, move))
        return COPY_SETTLED;
    if (move.to.reg == move.from.reg) {
        remove_identity_copy(co, copy, move.to.reg);
        return COPY_REMOVED;
    }
    return coalesce_vregs(co, &pair, copy);
}
