/* Renames the operands of a register that has become part of another.
 *
 * In a chain of copies the register that loses its name is often the one with all the operands, and
 * moving them at each link would take quadratic time. So the few operands of the other register
 * move instead, and the two exchange numbers until the pass ends. */
#include "lib/ir/effects.h"
#include "lib/ir/instr_regs.h"
#include "lib/ir/uses.h"
#include "lib/passes/coalescer/coalescer.h"
#include "lib/target/regs.h"

static Slot slot_of_reader(Coalescer *co, const Instr *instr)
{
    return instr_is_debug(instr) ? slot_before_debug(co->slots, instr)
                                 : instr_slot(co->slots, instr);
}

/* A partial def reads the lanes that it does not write. */
static bool reads_no_live_lane(Coalescer *co, const LiveInterval *interval, const Operand *op)
{
    if (op->is_undef || (op->is_def && !op->subreg))
        return false;
    LaneMask lanes = subreg_lanes(co->fn->st, op->subreg);
    return !interval_lanes_live_at(interval, op->is_def ? ~lanes : lanes,
                                   slot_of_reader(co, operand_instr(op)) + SLOT_EARLY);
}

/* Returns whether the main range may then end too late. */
static bool flag_as_undefined(Coalescer *co, const LiveInterval *interval, Operand *op)
{
    op->is_undef = true;
    return !passage_live_out(
        range_passage(&interval->range, slot_of_reader(co, operand_instr(op))));
}

static bool flag_undefined_reads(Coalescer *co, const LiveInterval *interval)
{
    RegState *state = reg_state(co, interval->reg);
    bool is_overlong = false;
    if (!state->reads_live)
        FOR_EACH_REF(op, co->fn, interval->reg)
            if (!op->is_debug && reads_no_live_lane(co, interval, op))
                is_overlong |= flag_as_undefined(co, interval, op);
    state->reads_live = true;
    return is_overlong;
}

/* For a register that is about to be read by parts: it has lived only at `index` so far. */
static void start_subranges(Coalescer *co, LiveInterval *interval, SubRegIndex index)
{
    LaneMask used = subreg_lanes(co->fn->st, index);
    interval_add_subrange(co->arena, interval, used, range_clone(co->arena, &interval->range));
    interval_add_subrange(co->arena, interval, vreg_class(co->fn, interval->reg)->lanes & ~used,
                          (LiveRange){});
}

/* For an operand that has just come to name `interval`, at `index` within it. */
static bool check_lanes(Coalescer *co, LiveInterval *interval, Operand *op, SubRegIndex index)
{
    bool reads_part =
        !op->is_def && !op->is_undef && op->subreg && vreg_tracks_lanes(co->fn, interval->reg);
    if (reads_part && !interval->subranges)
        start_subranges(co, interval, index);
    if (!interval->subranges || !reads_no_live_lane(co, interval, op))
        return false;
    if (reads_part)
        return flag_as_undefined(co, interval, op);
    /* llc leaves any other read for the next join to find. */
    reg_state(co, interval->reg)->reads_live = false;
    return false;
}

/* Rewrites `first`, and the other mentions of its register in the same instruction. `interval` is
 * that of `to`, or nullptr if that is physical. */
static bool rewrite_instr(Coalescer *co, Operand *first, RegPart to, LiveInterval *interval)
{
    enum {
        MANY_OPERANDS = 64
    };
    Instr *instr = operand_instr(first);
    Reg from = first->reg;
    /* Searching a very long instruction once for each of its registers would be quadratic. */
    if (instr->num_ops > MANY_OPERANDS && !first->is_def && from != to.reg) {
        operand_substitute(first, to.reg, to.index);
        return interval && check_lanes(co, interval, first, to.index);
    }
    /* A def that becomes partial must keep the other lanes if any are live. */
    bool keeps_lanes = to.index && !instr_is_debug(instr) &&
                       (instr_vreg_access(instr, from).reads ||
                        range_segment_at(&interval->range, instr_slot(co->slots, instr)));
    bool is_overlong = false;
    FOR_EACH_OPERAND(op, instr) {
        if (!operand_is_reg(op) || op->reg != from)
            continue;
        operand_substitute(op, to.reg, to.index);
        if (op->is_def && to.index)
            op->is_undef = !keeps_lanes;
        if (interval && (op->subreg || interval->subranges))
            is_overlong |= check_lanes(co, interval, op, to.index);
    }
    return is_overlong;
}

static bool is_first_mention(const Operand *op)
{
    for (const Operand *before = op - op->position; before != op; before++)
        if (operand_is_reg(before) && before->reg == op->reg)
            return false;
    return true;
}

bool rewrite_register(Coalescer *co, Reg from, RegPart to)
{
    LiveInterval *interval = reg_is_virtual(to.reg) ? interval_of(co->live, to.reg) : nullptr;
    bool is_overlong = false;
    if (interval && (from == to.reg || !interval->subranges))
        reg_state(co, to.reg)->reads_live = false;
    if (from == to.reg) {
        FOR_EACH_REF(op, co->fn, from)
            if (is_first_mention(op))
                is_overlong |= rewrite_instr(co, op, to, interval);
        return is_overlong;
    }
    if (interval && interval->subranges)
        is_overlong = flag_undefined_reads(co, interval);
    for (Operand *op; (op = reg_first_ref(co->fn, from));)
        is_overlong |= rewrite_instr(co, op, to, interval);
    return is_overlong;
}

/* Takes time in proportion to the shorter list. */
static bool has_far_more_refs(const Func *fn, Reg many, Reg few)
{
    enum {
        MARGIN = 16
    };
    const Operand *ahead = reg_first_ref(fn, many);
    for (int step = 0; ahead && step < MARGIN; step++)
        ahead = ahead->next_ref;
    for (const Operand *op = reg_first_ref(fn, few); ahead && op; op = op->next_ref)
        ahead = ahead->next_ref;
    return ahead;
}

/* Hands the operands of `from` to `to`. Its uses go before those of `to`, which is the order that
 * renaming in the other direction gives. */
static void splice_refs(Func *fn, Reg from, Reg to)
{
    Operand *def;
    while ((def = ref_if_def(reg_first_ref(fn, from))))
        operand_set_reg(def, to);
    Operand *first = reg_first_ref(fn, from);
    if (!first)
        return;
    FOR_EACH_REF(use, fn, from)
        use->reg = to;
    vreg_info(fn, from)->refs = nullptr;

    Operand **link = &vreg_info(fn, to)->refs, *head = *link, *tail = head->prev_ref;
    Operand *last = first->prev_ref, *last_def = nullptr;
    for (; ref_if_def(*link); link = &last_def->next_ref)
        last_def = *link;
    Operand *rest = last->next_ref = *link;
    *link = first;
    first->prev_ref = last_def ? last_def : tail;
    (rest ? rest : head)->prev_ref = last;
}

/* Exchanges all that belongs to two registers except their operands. */
static void exchange_numbers(Coalescer *co, Reg a, Reg b)
{
    VirtualReg *first = vreg_info(co->fn, a), *second = vreg_info(co->fn, b);
    SWAP(*first, *second);
    SWAP(first->refs, second->refs);
    SWAP(*reg_state(co, a), *reg_state(co, b));
    LiveInterval **intervals = co->live->of_vreg.data;
    SWAP(intervals[vreg_index(a)], intervals[vreg_index(b)]);
    if (intervals[vreg_index(a)])
        intervals[vreg_index(a)]->reg = a;
    if (intervals[vreg_index(b)])
        intervals[vreg_index(b)]->reg = b;
}

bool rewrite_pair(Coalescer *co, const CopyPair *pair)
{
    Func *fn = co->fn;
    Reg kept = pair->kept.reg, absorbed = pair->absorbed.reg;
    /* Whether the absorbed operands need nothing but a new name. */
    bool is_plain = !pair->is_partial && !interval_of(co->live, kept)->subranges &&
                    vreg_tracks_lanes(fn, absorbed) == class_tracks_lanes(fn, pair->rc);
    vreg_set_class(fn, kept, pair->rc);
    reg_state(co, kept)->copy_refs += reg_state(co, absorbed)->copy_refs;
    reg_state(co, absorbed)->copy_refs = 0;
    interval_forget(co->live, absorbed);
    if (is_plain && has_far_more_refs(fn, absorbed, kept)) {
        splice_refs(fn, kept, absorbed);
        exchange_numbers(co, kept, absorbed);
        return false;
    }
    bool is_overlong = pair->kept.index && rewrite_register(co, kept, pair->kept);
    return rewrite_register(co, absorbed, (RegPart){kept, pair->absorbed.index}) || is_overlong;
}

void restore_register_numbers(Coalescer *co)
{
    Func *fn = co->fn;
    for (uint32_t index = 0; index < co->regs.len; index++)
        if (co->regs.data[index].home != index)
            FOR_EACH_REF(op, fn, vreg_from_index(index))
                op->reg = vreg_from_index(co->regs.data[index].home);
    for (uint32_t index = 0; index < co->regs.len; index++) {
        for (uint32_t home; (home = co->regs.data[index].home) != index;) {
            exchange_numbers(co, vreg_from_index(index), vreg_from_index(home));
            SWAP(fn->vregs.data[index].refs, fn->vregs.data[home].refs);
        }
    }
}
