/* Data, anti and output edges. For each register unit, and each virtual register, the tracker keeps
 * the later reads that no write yet feeds, and the later writes up to the first live one.
 *
 * Tracking units is what makes "dead" safe to rely on. Two dead writes need no edge, but an
 * instruction that writes a dead $cr0 and a live $cr0gt leaves a live write on that one unit, and
 * so is ordered against every other write of $cr0. */
#include "lib/analysis/dep_graph/bundles.h"
#include "lib/analysis/dep_graph/hooks.h"
#include "lib/analysis/dep_graph/scratch.h"
#include "lib/ir/effects.h"
#include "lib/ir/phys_regs.h"
#include "lib/ir/uses.h"
#include "lib/support/map.h"
#include "lib/target/regs.h"

enum {
    AFTER_REGION = 0, /* the Ref of a read by no operand in particular */
};

/* One operand, shared by the lists of all its units. */
typedef struct {
    const Operand *op; /* nullptr for a read after the region by no operand in particular */
    uint32_t node;
    uint32_t met_by; /* the last operand joined to it, so that wide registers join only once */
} Ref;

typedef struct {
    uint32_t region;      /* the lists are stale unless this is the tracker's */
    U32Vec reads, writes; /* of Refs, latest first; only the first write can be live */
} Pending;

struct RegTracker {
    DepGraph *graph;
    Arena *arena;
    VEC(Ref) refs;
    VEC(Pending) pending;
    uint32_t *unit_pending; /* an index plus one, or 0 */
    IntMap vreg_pending;    /* likewise */
    uint32_t region;
    IntMap constant_regs; /* the answers for those that cannot be allocated, which are slow */
    const Block *block;
    BitWord *live_out;     /* the units that are live into a successor of `block` */
    bool reaches_live_out; /* whether they count as read after this region */
};

RegTracker *reg_tracker_create(DepGraph *graph)
{
    Arena *arena = graph->fn->arena;
    RegTracker *tracker = ARENA_NEW(arena, RegTracker);
    tracker->graph = graph;
    tracker->arena = arena;
    tracker->unit_pending = ARENA_ARRAY(arena, uint32_t, graph->fn->st->tables.num_units);
    tracker->live_out = bitset_create(arena, graph->fn->st->tables.num_units);
    return tracker;
}

static uint32_t new_pending(RegTracker *tracker)
{
    VEC_PUSH(tracker->arena, &tracker->pending, (Pending){});
    return tracker->pending.len;
}

static Pending *current_pending(RegTracker *tracker, uint32_t number, bool is_read_afterwards)
{
    Pending *pending = &tracker->pending.data[number - 1];
    if (pending->region != tracker->region) {
        pending->region = tracker->region;
        pending->reads.len = pending->writes.len = 0;
        if (is_read_afterwards)
            VEC_PUSH(tracker->arena, &pending->reads, AFTER_REGION);
    }
    return pending;
}

static Pending *start_unit(RegTracker *tracker, uint32_t unit)
{
    if (!tracker->unit_pending[unit])
        tracker->unit_pending[unit] = new_pending(tracker);
    return current_pending(tracker, tracker->unit_pending[unit],
                           tracker->reaches_live_out && bitset_has(tracker->live_out, unit));
}

static inline Pending *unit_pending(RegTracker *tracker, uint32_t unit)
{
    uint32_t number = tracker->unit_pending[unit];
    if (number && tracker->pending.data[number - 1].region == tracker->region)
        return &tracker->pending.data[number - 1];
    return start_unit(tracker, unit);
}

static Pending *vreg_pending(RegTracker *tracker, Reg reg)
{
    MapValue *number = int_map_insert(tracker->arena, &tracker->vreg_pending, reg, nullptr);
    if (!number->number)
        number->number = new_pending(tracker);
    return current_pending(tracker, (uint32_t)number->number, false);
}

static uint32_t new_ref(RegTracker *tracker, uint32_t node, const Operand *op)
{
    VEC_PUSH(tracker->arena, &tracker->refs, (Ref){op, node, UINT32_MAX});
    return tracker->refs.len - 1;
}

/* The Ref numbered `later`, if `self` has yet to be joined to it. */
static const Ref *meet(RegTracker *tracker, uint32_t self, uint32_t later)
{
    Ref *ref = &tracker->refs.data[later];
    if (ref->met_by == self || ref->node == tracker->refs.data[self].node)
        return nullptr;
    ref->met_by = self;
    return ref;
}

/* An implicit physical register that the opcode does not declare only keeps liveness right: the
 * hardware does not wait for it. */
static bool is_bookkeeping(const Operand *op)
{
    const InstrDesc *desc = operand_instr(op)->desc;
    if (op->position < desc->num_operands || reg_is_virtual(op->reg))
        return false;
    return op->is_def ? !desc_implicitly_defines(desc, (PhysReg)op->reg)
                      : !desc_implicitly_uses(desc, (PhysReg)op->reg);
}

static DepEdge edge_to_read(const CpuTiming *cpu, const Operand *def, const Ref *read)
{
    bool is_free = is_bookkeeping(def) || (read->op && is_bookkeeping(read->op));
    uint32_t latency = is_free ? 0 : data_latency(cpu, def, read->op);
    if (!read->op)
        return (DepEdge){read->node, NO_REG, latency, DEP_ARTIFICIAL};
    if (cpu->hooks->adjust_data_latency)
        latency = cpu->hooks->adjust_data_latency(cpu, def, read->op, latency);
    return (DepEdge){read->node, read->op->reg, latency, DEP_DATA};
}

static void feed_reads(RegTracker *tracker, uint32_t self, Pending *pending)
{
    Ref def = tracker->refs.data[self];
    VEC_FOR_EACH(later, &pending->reads) {
        const Ref *read = meet(tracker, self, *later);
        if (read)
            dep_graph_link(tracker->graph, def.node,
                           edge_to_read(&tracker->graph->cpu, def.op, read));
    }
    pending->reads.len = 0;
}

/* Orders `self` before the first `count` of the pending writes. */
static void precede_writes(RegTracker *tracker, uint32_t self, const Pending *pending,
                           uint32_t count)
{
    Ref ref = tracker->refs.data[self];
    for (uint32_t at = 0; at < count; at++) {
        const Ref *write = meet(tracker, self, pending->writes.data[at]);
        if (!write)
            continue;
        DepEdge edge = {write->node, write->op->reg, 0, DEP_ANTI};
        if (ref.op->is_def) {
            edge.kind = DEP_OUTPUT;
            edge.latency = output_latency(&tracker->graph->cpu, operand_instr(ref.op));
        }
        dep_graph_link(tracker->graph, ref.node, edge);
    }
}

static void note_read(RegTracker *tracker, uint32_t self, Pending *pending)
{
    precede_writes(tracker, self, pending, pending->writes.len);
    VEC_PUSH(tracker->arena, &pending->reads, self);
}

static uint32_t count_live_writes(const RegTracker *tracker, const Pending *pending)
{
    return pending->writes.len && !tracker->refs.data[pending->writes.data[0]].op->is_dead;
}

static void visit_phys_def(RegTracker *tracker, uint32_t self, const Operand *def)
{
    const Subtarget *st = tracker->graph->fn->st;
    /* Output edges come first for all units: the order of edges breaks the schedulers' ties. */
    FOR_EACH_UNIT(unit, st, def->reg) {
        const Pending *pending = unit_pending(tracker, unit);
        precede_writes(tracker, self, pending,
                       def->is_dead ? count_live_writes(tracker, pending) : pending->writes.len);
    }
    FOR_EACH_UNIT(unit, st, def->reg) {
        Pending *pending = unit_pending(tracker, unit);
        feed_reads(tracker, self, pending);
        if (!def->is_dead)
            pending->writes.len = 0;
        VEC_PUSH(tracker->arena, &pending->writes, self);
    }
}

static void visit_virtual_def(RegTracker *tracker, uint32_t self, const Operand *def)
{
    Pending *pending = vreg_pending(tracker, def->reg);
    if (!def->is_dead)
        feed_reads(tracker, self, pending);
    if (reg_only_def(tracker->graph->fn, def->reg))
        return;
    precede_writes(tracker, self, pending, pending->writes.len);
    pending->writes.len = 0;
    VEC_PUSH(tracker->arena, &pending->writes, self);
}

static bool is_constant(RegTracker *tracker, Reg reg)
{
    const Func *fn = tracker->graph->fn;
    if (reg_is_allocatable(fn, reg))
        return reg_desc(fn->st, reg)->is_constant;
    bool is_new;
    MapValue *answer = int_map_insert(tracker->arena, &tracker->constant_regs, reg, &is_new);
    if (is_new)
        answer->number = reg_is_constant(fn, reg);
    return answer->number;
}

static void visit_operand(RegTracker *tracker, uint32_t node, const Operand *op)
{
    const Func *fn = tracker->graph->fn;
    if (reg_is_virtual(op->reg)) {
        if (op->is_def)
            visit_virtual_def(tracker, new_ref(tracker, node, op), op);
        else if (operand_reads_reg(op))
            note_read(tracker, new_ref(tracker, node, op), vreg_pending(tracker, op->reg));
        return;
    }
    if (!op->reg || is_constant(tracker, op->reg))
        return;
    uint32_t self = new_ref(tracker, node, op);
    if (op->is_def) {
        visit_phys_def(tracker, self, op);
        return;
    }
    FOR_EACH_UNIT(unit, fn->st, op->reg)
        note_read(tracker, self, unit_pending(tracker, unit));
}

static bool feeds_any_node(const DepNode *node)
{
    VEC_FOR_EACH(edge, &node->succs)
        if (edge->kind == DEP_DATA)
            return true;
    return false;
}

static void visit_hidden_operands(RegTracker *tracker, uint32_t node, bool defs)
{
    const Instr *head = tracker->graph->nodes[node].instr;
    if (LIKELY(!head->bundled_with_next) || tracker->graph->fn->llc_compat)
        return;
    FOR_EACH_MEMBER(member, head)
    FOR_EACH_OPERAND(op, member)
        if (op->is_def == defs && bundle_hides_operand(head, op))
            visit_operand(tracker, node, op);
}

void reg_tracker_visit(RegTracker *tracker, uint32_t node)
{
    DepGraph *graph = tracker->graph;
    const DepNode *self = &graph->nodes[node];
    bool defines_vreg = false;
    FOR_EACH_OPERAND(op, self->instr) {
        if (op->is_def) {
            defines_vreg |= reg_is_virtual(op->reg);
            visit_operand(tracker, node, op);
        }
    }
    visit_hidden_operands(tracker, node, true);
    FOR_EACH_OPERAND(op, self->instr)
        if (operand_is_use(op))
            visit_operand(tracker, node, op);
    visit_hidden_operands(tracker, node, false);

    /* A slow result that nothing here reads is presumably wanted soon after the region. */
    if (self->latency > 1 && (defines_vreg || instr_may_load(self->instr)) && !feeds_any_node(self))
        dep_graph_link(graph, node,
                       (DepEdge){graph->num_nodes, NO_REG, self->latency - 1, DEP_ARTIFICIAL});
}

static void note_exit_operands(RegTracker *tracker, const Instr *exit)
{
    const DepGraph *graph = tracker->graph;
    FOR_EACH_OPERAND(op, exit) {
        if (!operand_is_use(op) || !op->reg)
            continue;
        if (reg_is_virtual(op->reg)) {
            visit_operand(tracker, graph->num_nodes, op);
            continue;
        }
        uint32_t self = is_bookkeeping(op) ? AFTER_REGION : new_ref(tracker, graph->num_nodes, op);
        FOR_EACH_UNIT(unit, graph->fn->st, op->reg)
            note_read(tracker, self, unit_pending(tracker, unit));
    }
}

static void find_live_out(RegTracker *tracker, const Block *block)
{
    const Subtarget *st = block->fn->st;
    tracker->block = block;
    bitset_clear(tracker->live_out, st->tables.num_units);
    VEC_FOR_EACH(succ, &block->succs)
        VEC_FOR_EACH(live_in, &(*succ)->live_ins)
            FOR_EACH_UNIT(unit, st, live_in->reg)
                if (reg_desc(st, live_in->reg)->unit_lanes[unit_at] & live_in->lanes)
                    bitset_add(tracker->live_out, unit);
}

/* A unit that the exit reads is not also read by the successors, and so is started first. */
void reg_tracker_start(RegTracker *tracker)
{
    const DepGraph *graph = tracker->graph;
    tracker->region++;
    tracker->refs.len = AFTER_REGION;
    new_ref(tracker, graph->num_nodes, nullptr);
    tracker->reaches_live_out = false;
    const Instr *exit = dep_graph_exit(graph)->instr;
    if (exit)
        note_exit_operands(tracker, exit);
    tracker->reaches_live_out = !exit || !instr_has(exit, DESC_CALL | DESC_BARRIER);
    if (tracker->reaches_live_out && tracker->block != graph->region.block)
        find_live_out(tracker, graph->region.block);
}
