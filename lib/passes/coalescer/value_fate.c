/* The rules for one def that falls where the other register may be live. */
#include "lib/ir/effects.h"
#include "lib/passes/coalescer/value_map.h"
#include "lib/target/regs.h"

LaneMask lanes_defined(const Instr *head, RegPart part, bool *keeps_others)
{
    const Subtarget *st = instr_subtarget(head);
    LaneMask lanes = 0;
    *keeps_others = false;
    FOR_EACH_IN_BUNDLE(instr, head) {
        FOR_EACH_OPERAND(op, instr) {
            if (op->is_def && op->reg == part.reg) {
                lanes |= subreg_lanes(st, subreg_compose(st, part.index, op->subreg));
                *keeps_others |= operand_reads_reg(op);
            }
        }
        if (lanes) /* a bundle's head usually speaks for all of it */
            break;
    }
    return lanes;
}

LiveValue *fate_depends_on(const Verdict *verdict, LivePassage across)
{
    LiveValue *alongside = passage_defined(across);
    if (!alongside)
        return across.in;
    return alongside->def < verdict->value->def ? alongside : nullptr;
}

/* The first value in a chain of whole copies; no value if that is undefined. */
typedef struct {
    const LiveValue *value;
    Reg reg;
} Origin;

/* What `copy` reads in the lanes being joined. False if those lanes hold different values. */
static bool copied_value(const ValueMap *map, const Side *side, const Instr *copy,
                         const LiveValue **value)
{
    const LiveInterval *source = interval_of(map->co->live, copy->ops[1].reg);
    Slot slot = instr_slot(map->co->slots, copy);
    if (!map->lanes || !source->subranges) {
        *value = range_passage(&source->range, slot).in;
        return true;
    }
    *value = nullptr;
    FOR_EACH_SUBRANGE(sub, source) {
        if (!(lanes_compose(map->co->fn->st, side->part.index, sub->lanes) & map->lanes))
            continue;
        const LiveValue *in = range_passage(&sub->range, slot).in;
        if (in && *value && in != *value)
            return false;
        *value = in ? in : *value;
    }
    return true;
}

static Origin trace_origin(const ValueMap *map, const Verdict *verdict)
{
    Origin origin = {verdict->value, verdict->side->part.reg};
    /* Only in unreachable code can copies form a ring. */
    for (uint32_t steps = map->co->slots->num_entries; origin.value && steps; steps--) {
        const Instr *instr =
            value_is_unused(origin.value) ? nullptr : slot_instr(map->co->slots, origin.value->def);
        const LiveValue *copied;
        if (!instr || !instr_is_full_copy(instr) || !operand_is_vreg(&instr->ops[1]) ||
            !copied_value(map, verdict->side, instr, &copied))
            break;
        origin = (Origin){copied, instr->ops[1].reg};
    }
    return origin;
}

static bool copies_same_value(const ValueMap *map, const Verdict *verdict)
{
    if (!instr_is_full_copy(verdict->instr) || map->pair->is_partial ||
        copy_has_side_defs(verdict->instr))
        return false;
    Origin own = trace_origin(map, verdict);
    if (own.value == verdict->other->value && own.reg == verdict->other->side->part.reg)
        return true;
    Origin other = trace_origin(map, verdict->other);
    if (own.reg != other.reg)
        return false;
    /* By slot, since a subrange that is being joined is a clone with values of its own. */
    return own.value && other.value ? own.value->def == other.value->def : own.value == other.value;
}

/* An IMPLICIT_DEF is expected to serve only the PHIs of its block's successors. One that reaches
 * further, or whose block can be left early by an exception, is treated as a real value. */
static void weigh_filler(const ValueMap *map, const Verdict *verdict, Verdict *filler)
{
    const Block *block = filler->instr->block;
    bool is_needed = verdict->instr && (verdict->instr->block != block ||
                                        range_segment_at(verdict->side->range,
                                                         block_start_slot(map->co->slots, block)));
    for (uint32_t edge = 0; edge < block->succs.len; edge++)
        is_needed |= block->succs.data[edge]->is_landing_pad;
    if (is_needed) {
        filler->is_filler = false;
        filler->valid = subreg_lanes(map->co->fn->st, filler->instr->ops[0].subreg);
        if (filler->earlier)
            filler->valid |= filler->earlier->valid & ~filler->written;
    } else {
        filler->valid &= ~filler->written;
    }
}

/* Both registers are defined by one instruction, or by PHIs of one block. The value that is decided
 * second joins the first. */
static Fate decide_simultaneous(const ValueMap *map, Verdict *verdict, LivePassage across)
{
    const Side *opposite = verdict->side->opposite;
    if (verdict->value->def < across.out->def && across.in && !map->lanes) {
        verdict->other = verdict_of(opposite, across.in);
        return FATE_CONFLICT; /* an early clobber of what the instruction reads */
    }
    verdict->other = verdict_of(opposite, across.out);
    if (!verdict->other || verdict->other->stage != STAGE_DECIDED)
        return FATE_KEEP;
    bool clash = verdict->instr && !map->lanes && (verdict->valid & verdict->other->valid);
    return clash ? FATE_CONFLICT : FATE_MERGE;
}

static bool overwrites_live_lanes(const ValueMap *map, const Verdict *verdict)
{
    RegPart part = verdict->side->opposite->part;
    const Subtarget *st = map->co->fn->st;
    const LiveInterval *other = interval_of(map->co->live, part.reg);
    if (!other->subranges)
        return subreg_lanes(st, part.index) & verdict->written;
    FOR_EACH_SUBRANGE(sub, other) {
        if (!(lanes_compose(st, part.index, sub->lanes) & verdict->written))
            continue;
        LivePassage passage = range_passage(&sub->range, verdict->value->def);
        if (passage.in && passage.end > verdict->value->def)
            return true;
    }
    return false;
}

/* The def writes something new while the other value lives on. */
static Fate decide_overwrite(const ValueMap *map, const Verdict *verdict, LivePassage across)
{
    const Func *fn = map->co->fn;
    /* Subranges are joined only after the whole registers have been found compatible. */
    if (map->lanes || !(verdict->written & verdict->other->valid))
        return FATE_TAKEOVER;
    LaneMask spared = subreg_lanes(fn->st, verdict->side->opposite->part.index) & ~verdict->written;
    if (across.is_kill || !spared)
        return FATE_CONFLICT;
    if (class_tracks_lanes(fn, map->pair->rc))
        return overwrites_live_lanes(map, verdict) ? FATE_CONFLICT : FATE_TAKEOVER;
    /* Without subranges the reads must be inspected, which is done only within one block. */
    return across.end < block_end_slot(map->co->slots, verdict->instr->block) ? FATE_SUSPECT
                                                                              : FATE_CONFLICT;
}

Fate decide_fate(const ValueMap *map, Verdict *verdict, LivePassage across)
{
    if (passage_defined(across))
        return decide_simultaneous(map, verdict, across);
    if (!across.in)
        return FATE_KEEP;
    Verdict *other = verdict->other = verdict_of(verdict->side->opposite, across.in);
    if (other->stage != STAGE_DECIDED) /* each is live at the other's def: unreachable code */
        return map->lanes ? FATE_TAKEOVER : FATE_CONFLICT;
    if (other->is_filler)
        weigh_filler(map, verdict, other);
    /* A PHI writes nothing. Any real conflict shows in a predecessor. */
    if (!verdict->instr)
        return FATE_TAKEOVER;
    if (verdict->instr->opcode == OP_IMPLICIT_DEF)
        return FATE_ERASE;
    if (pair_dissolves(map->pair, verdict->instr)) {
        verdict->valid &= ~verdict->written | other->valid;
        return FATE_ERASE;
    }
    if (across.is_kill && across.end <= verdict->value->def)
        return FATE_KEEP;
    verdict->is_twin = copies_same_value(map, verdict);
    return verdict->is_twin ? FATE_ERASE : decide_overwrite(map, verdict, across);
}

static bool reads_lanes(const Instr *instr, RegPart part, LaneMask lanes)
{
    const Subtarget *st = instr_subtarget(instr);
    FOR_EACH_OPERAND(op, instr)
        if (operand_is_use(op) && op->reg == part.reg && operand_reads_reg(op) &&
            (lanes & subreg_lanes(st, subreg_compose(st, part.index, op->subreg))))
            return true;
    return false;
}

/* The first instruction that reads `lanes` from `*from` up to `end`, which `*from` moves past. */
static const Instr *find_reader(const SlotIndexes *slots, Slot *from, Slot end, RegPart part,
                                LaneMask lanes)
{
    for (; *from <= end; *from += SLOTS_PER_ENTRY) {
        const Instr *instr = slot_instr(slots, *from);
        if (instr && reads_lanes(instr, part, lanes))
            return instr;
    }
    return nullptr;
}

/* Follows the spoilt lanes through the other register's partial defs, until they are all written
 * again or it dies. */
bool suspect_is_harmless(ValueMap *map, const Verdict *suspect)
{
    const SlotIndexes *slots = map->co->slots;
    const Side *victim = suspect->side->opposite;
    const SegmentVec *segments = &victim->range->segments;
    Slot def = suspect->value->def, block_end = block_end_slot(slots, suspect->instr->block);
    Slot from = slot_as(def, SLOT_BASE) + (slot_kind(def) == SLOT_EARLY ? 0 : SLOTS_PER_ENTRY);
    LaneMask spoilt = suspect->written & suspect->other->valid;
    for (uint32_t at = range_find(victim->range, def); at < segments->len;) {
        Slot end = segments->data[at++].end;
        if (end >= block_end)
            return false;
        /* A segment that ends as a dead def does may still have readers: the dead def was a copy
         * that a join erased. llc does not look for them. */
        map->reader = find_reader(slots, &from, end, victim->part, spoilt);
        if (map->reader)
            return false;
        if (slot_kind(end) == SLOT_DEAD || at == segments->len ||
            segments->data[at].start >= block_end)
            return true;
        /* This def may lie too far from the other register to have a verdict. */
        bool keeps_others;
        spoilt &= ~lanes_defined(slot_instr(slots, segments->data[at].start), victim->part,
                                 &keeps_others);
        if (!spoilt || !keeps_others)
            return true;
    }
    return true;
}
