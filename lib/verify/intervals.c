/* Each value must start at a def or a join, each segment must end at a read or a block's end, and a
 * value that is live into a block must come out of all its predecessors. */
#include "lib/verify/intervals.h"

#include "lib/analysis/live_edit.h"
#include "lib/ir/uses.h"
#include "lib/target/regs.h"

typedef struct {
    Verifier *v;
    const SlotIndexes *slots;
    OwnedRange owned;
    /* What a finding is about: either may be nullptr. */
    const Segment *segment;
    const LiveValue *value;

    /* A block whose entry here equals `search` is known to leave the lanes undefined. */
    uint32_t *undefined_in, search;
    bool search_is_current;
    U32Vec scratch;
} RangeChecker;

static void add_details(const RangeChecker *checker)
{
    detail_range(checker->v, &checker->owned);
    if (checker->segment)
        detail_segment(checker->v, checker->segment);
    if (checker->value)
        detail_value(checker->v, checker->value);
}

static SourceLoc register_loc(const Verifier *v, const LiveInterval *interval)
{
    const Operand *ref = interval ? reg_first_ref(v->fn, interval->reg) : nullptr;
    return ref ? operand_instr(ref)->loc : NO_LOC;
}

/* `block` is nullptr for a finding about the whole function. */
static void complain(const RangeChecker *checker, const Block *block, const char *message)
{
    if (block)
        report_block(checker->v, block, message);
    else
        report_func(checker->v, register_loc(checker->v, checker->owned.interval), message);
    add_details(checker);
}

static void complain_at(const RangeChecker *checker, const Instr *instr, const char *message)
{
    report_instr(checker->v, instr, message);
    add_details(checker);
}

static const Block *block_at(const RangeChecker *checker, Slot slot)
{
    Slot end = checker->slots->block_starts[checker->v->fn->blocks.len];
    return slot < end ? slot_block(checker->slots, slot) : nullptr;
}

static bool names_owner(const RangeChecker *checker, const Operand *op)
{
    if (checker->owned.interval)
        return operand_is_reg(op) && op->reg == checker->owned.interval->reg;
    if (!operand_is_phys_reg(op))
        return false;
    FOR_EACH_UNIT(unit, checker->v->st, op->reg)
        if (unit == checker->owned.unit)
            return true;
    return false;
}

/* What a bundle does with the range's register and lanes. */
typedef struct {
    bool reads, defines, clobbers_early;
    bool has_partial_def, has_dead_def; /* of any lanes */
} Access;

static Access find_access(const RangeChecker *checker, const Instr *head)
{
    Access access = {};
    LaneMask own = checker->owned.lanes ? checker->owned.lanes : ALL_LANES;
    FOR_EACH_IN_BUNDLE(instr, head) {
        FOR_EACH_OPERAND(op, instr) {
            if (!names_owner(checker, op))
                continue;
            LaneMask named = subreg_lanes(checker->v->st, op->subreg);
            /* A partial def reads the lanes that it keeps. */
            access.reads |= operand_reads_reg(op) && own & (op->is_def ? ~named : named);
            access.defines |= op->is_def && own & named;
            access.clobbers_early |= op->is_def && own & named && op->is_early_clobber;
            access.has_partial_def |= op->is_def && op->subreg;
            access.has_dead_def |= op->is_dead;
        }
    }
    return access;
}

static void verify_value_def(const RangeChecker *checker, const Block *block, Slot def)
{
    const Instr *instr = slot_instr(checker->slots, def);
    if (!instr) {
        complain(checker, block, "No instruction at VNInfo def index");
        return;
    }
    Access access = find_access(checker, instr);
    if (!access.defines)
        complain_at(checker, instr, "Defining instruction does not modify register");
    if (slot_kind(def) != (access.clobbers_early ? SLOT_EARLY : SLOT_REG)) {
        complain(checker, block,
                 access.clobbers_early
                     ? "Early clobber def must be at an early-clobber slot"
                     : "Non-PHI, non-early clobber def must be at a register slot");
    }
}

static void verify_value(const RangeChecker *checker, const LiveValue *value)
{
    const LiveValue *found = range_value_at(checker->owned.range, value->def);
    const Block *block = block_at(checker, value->def);
    if (!found)
        complain(checker, nullptr, "Value not live at VNInfo def and not marked unused");
    else if (found != value)
        complain(checker, nullptr, "Live segment at def has different VNInfo");
    else if (!block)
        complain(checker, nullptr, "Invalid VNInfo definition index");
    else if (!value_is_phi(value))
        verify_value_def(checker, block, value->def);
    else if (value->def != block_start_slot(checker->slots, block))
        complain(checker, block, "PHIDef VNInfo is not defined at MBB start");
}

static void verify_last_instr(const RangeChecker *checker, const Instr *instr, bool ends_dead)
{
    const OwnedRange *owned = &checker->owned;
    Access access = find_access(checker, instr);
    /* Where lanes are tracked, the main range starts a new value at every partial def. */
    bool is_replaced = access.has_partial_def && !owned->lanes &&
                       vreg_tracks_lanes(checker->v->fn, owned->interval->reg);
    if (ends_dead && !owned->lanes && !access.has_dead_def)
        complain_at(checker, instr,
                    "Instruction ending live segment on dead slot has no dead flag");
    if (!ends_dead && !access.reads && !is_replaced)
        complain_at(checker, instr, "Instruction ending live segment doesn't read the register");
}

/* For a segment that ends inside `block`. False if there is no point in checking it further. */
static bool verify_inner_end(const RangeChecker *checker, const Block *block)
{
    const Segment *segment = checker->segment;
    const LiveValue *value = segment->value;
    /* A live-in physical register that nothing reads. */
    if (!checker->owned.interval && value_is_phi(value) && segment->start == value->def &&
        segment->end == slot_as(value->def, SLOT_DEAD))
        return false;
    const Instr *instr = slot_instr(checker->slots, segment->end - 1);
    if (!instr) {
        complain(checker, block, "Live segment doesn't end at a valid instruction");
        return false;
    }

    SlotKind kind = slot_kind(segment->end);
    if (kind == SLOT_BASE)
        complain(checker, block, "Live segment ends at B slot of an instruction");
    if (kind == SLOT_DEAD && !slots_share_entry(segment->start, segment->end))
        complain(checker, block, "Live segment ending at dead slot spans instructions");
    if (kind == SLOT_EARLY && func_has(checker->v->fn, PROPERTY_TIED_OPS_REWRITTEN) &&
        !range_segment_at(checker->owned.range, segment->end)) {
        complain(checker, block,
                 "Live segment ending at early clobber slot must be redefined by an EC def in the "
                 "same instruction");
    }
    if (checker->owned.interval)
        verify_last_instr(checker, instr, kind == SLOT_DEAD);
    return true;
}

static void start_undefined_search(RangeChecker *checker)
{
    checker->search++;
    checker->search_is_current = true;
    checker->scratch.len = 0;
    if (checker->owned.lanes) {
        interval_undef_slots(checker->v->fn->analyses.live_intervals, checker->owned.interval,
                             checker->owned.lanes, &checker->scratch);
    }
    VEC_FOR_EACH(slot, &checker->scratch)
        checker->undefined_in[slot_block(checker->slots, *slot)->number] = checker->search;
}

/* Whether every path from the entry through `last` passes an undef def of the lanes. What one
 * successful search has marked serves the next. */
static bool leaves_undefined(RangeChecker *checker, const Block *last)
{
    const Func *fn = checker->v->fn;
    if (!checker->search_is_current)
        start_undefined_search(checker);
    U32Vec *queue = &checker->scratch;
    queue->len = 0;
    VEC_PUSH(fn->arena, queue, last->number);
    while (queue->len) {
        uint32_t number = VEC_POP(queue);
        if (checker->undefined_in[number] == checker->search)
            continue;
        if (number == 0)
            return checker->search_is_current = false;
        checker->undefined_in[number] = checker->search;
        VEC_FOR_EACH(pred, &fn->blocks.data[number]->preds)
            VEC_PUSH(fn->arena, queue, (*pred)->number);
    }
    return true;
}

/* A landing pad is entered from the last call, not from the end of the block. */
static Slot edge_slot(const SlotIndexes *slots, const Block *pred, const Block *succ)
{
    if (succ->is_landing_pad) {
        FOR_EACH_BUNDLE_REVERSE(instr, pred)
            if (instr_is_call(instr) && instr_has_slot(slots, instr))
                return instr_slot(slots, instr) + SLOT_DEAD;
    }
    return block_end_slot(slots, pred);
}

static void verify_edge(RangeChecker *checker, const LiveValue *value, const Block *pred,
                        const Block *block)
{
    Verifier *v = checker->v;
    Slot start = block_start_slot(checker->slots, block),
         end = edge_slot(checker->slots, pred, block);
    const LiveValue *arriving = range_value_before(checker->owned.range, end);
    bool is_join = value->def == start;
    if (arriving && !is_join && arriving != value) {
        complain(checker, pred, "Different value live out of predecessor");
        report_detail(v, "Valno #%u live out of %%bb.%u@%s\nValno #%u live into %%bb.%u@%s",
                      arriving->id, pred->number, describe_slot(v, end), value->id, block->number,
                      describe_slot(v, start));
    }
    /* A join needs only some of its lanes from each side. */
    if (!arriving && !(is_join && checker->owned.lanes) && !leaves_undefined(checker, pred)) {
        complain(checker, pred, "Register not marked live out of predecessor");
        detail_value(v, value);
        report_detail(v, " live into %%bb.%u@%s, not live before %s", block->number,
                      describe_slot(v, start), describe_slot(v, end));
    }
}

static void verify_segment(RangeChecker *checker, const Segment *segment)
{
    const LiveValue *value = segment->value;
    const Block *first = block_at(checker, segment->start);
    const Block *last = block_at(checker, segment->end - 1);
    checker->segment = segment;
    if (value_is_unused(value))
        complain(checker, nullptr, "Live segment valno is marked unused");
    if (!first || !last) {
        complain(checker, nullptr,
                 first ? "Bad end of live segment, no basic block"
                       : "Bad start of live segment, no basic block");
        return;
    }
    if (segment->start != block_start_slot(checker->slots, first) && segment->start != value->def)
        complain(checker, first, "Live segment must begin at MBB entry or valno def");
    if (segment->end != block_end_slot(checker->slots, last) && !verify_inner_end(checker, last))
        return;

    checker->segment = nullptr;
    bool starts_inside = segment->start == value->def && !value_is_phi(value);
    for (uint32_t number = first->number + starts_inside; number <= last->number; number++) {
        const Block *block = checker->v->fn->blocks.data[number];
        /* The unwinder sets physical registers in ways that the code does not show. */
        if (!checker->owned.interval && block->is_landing_pad)
            continue;
        VEC_FOR_EACH(pred, &block->preds)
            verify_edge(checker, value, *pred, block);
    }
}

/* What every query on a range relies on. */
static const char *judge_structure(const LiveRange *range)
{
    const Segment *before = nullptr;
    VEC_FOR_EACH(segment, &range->segments) {
        const LiveValue *value = segment->value;
        if (value->id >= range->values.len || range->values.data[value->id] != value)
            return "Foreign valno in live segment";
        if (segment->start >= segment->end ||
            (before && before->end + (before->value == value) > segment->start))
            return "invalid live range";
        before = segment;
    }
    return nullptr;
}

/* False if the range is too broken to look into. */
static bool verify_range(RangeChecker *checker, OwnedRange owned)
{
    checker->owned = owned;
    checker->segment = nullptr;
    checker->search_is_current = false;
    const char *complaint = judge_structure(owned.range);
    if (complaint) {
        complain(checker, nullptr, complaint);
        return false;
    }
    VEC_FOR_EACH(value, &owned.range->values) {
        checker->value = *value;
        if (!value_is_unused(*value))
            verify_value(checker, *value);
    }
    checker->value = nullptr;
    VEC_FOR_EACH(segment, &owned.range->segments)
        verify_segment(checker, segment);
    return true;
}

static void complain_of_interval(Verifier *v, const LiveInterval *interval, const char *message)
{
    report_func(v, register_loc(v, interval), message);
    detail_interval(v, interval);
}

static void verify_subranges(RangeChecker *checker, const LiveInterval *interval)
{
    Verifier *v = checker->v;
    LaneMask seen = 0;
    FOR_EACH_SUBRANGE(sub, interval) {
        OwnedRange owned = {.range = &sub->range, .interval = interval, .lanes = sub->lanes};
        if (sub->lanes & seen)
            complain_of_interval(v, interval, "Lane masks of sub ranges overlap in live interval");
        if (sub->lanes & ~all_lanes_of(v, interval->reg))
            complain_of_interval(v, interval, "Subrange lanemask is invalid");
        if (range_is_empty(&sub->range)) {
            report_func(v, register_loc(v, interval), "Subrange must not be empty");
            detail_range(v, &owned);
        }
        seen |= sub->lanes;
        if (verify_range(checker, owned) && !range_covers(&interval->range, &sub->range))
            complain_of_interval(v, interval, "A Subrange is not covered by the main range");
    }
}

static void verify_connected(RangeChecker *checker, const LiveInterval *interval)
{
    Verifier *v = checker->v;
    uint32_t num_values = interval->range.values.len;
    if (num_values < 2)
        return;
    checker->scratch.len = 0;
    VEC_RESERVE(v->fn->arena, &checker->scratch, num_values);
    const uint32_t *groups = checker->scratch.data;
    uint32_t num_groups =
        range_find_groups(checker->slots, &interval->range, checker->scratch.data);
    if (num_groups < 2)
        return;
    complain_of_interval(v, interval, "Multiple connected components in live interval");
    for (uint32_t group = 0; group < num_groups; group++) {
        Buf text = {};
        for (uint32_t id = 0; id < num_values; id++)
            if (groups[id] == group)
                buf_printf(&text, " %u", id);
        report_detail(v, "%u: valnos%s", group, keep_text(v, &text));
    }
}

static void verify_vreg(RangeChecker *checker, Reg vreg)
{
    Verifier *v = checker->v;
    const LiveInterval *interval = interval_find(v->fn->analyses.live_intervals, vreg);
    if (!interval) {
        report_func(v, operand_instr(reg_first_ref(v->fn, vreg))->loc,
                    "Missing live interval for virtual register");
        report_detail(v, "%s still has defs or uses", describe_reg(v, vreg));
    } else if (verify_range(checker,
                            (OwnedRange){.range = &interval->range, .interval = interval})) {
        verify_subranges(checker, interval);
        verify_connected(checker, interval);
    }
}

void verify_intervals(Verifier *v)
{
    const Func *fn = v->fn;
    const LiveIntervals *live = fn->analyses.live_intervals;
    RangeChecker checker = {.v = v,
                            .slots = live->slots,
                            .undefined_in = ARENA_ARRAY(fn->arena, uint32_t, fn->blocks.len)};
    for (uint32_t index = 0; index < fn->vregs.len; index++)
        if (reg_has_real_refs(fn, vreg_from_index(index)))
            verify_vreg(&checker, vreg_from_index(index));
    VEC_FOR_EACH(known, &live->known_units) {
        RegUnit unit = (RegUnit)*known;
        verify_range(&checker, (OwnedRange){.range = unit_range_find(live, unit), .unit = unit});
    }
}
