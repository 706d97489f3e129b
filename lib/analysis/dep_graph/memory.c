/* Memory and barrier edges.
 *
 * A node is joined to those accesses in the window that it may conflict with. One that is ordered
 * against all of memory empties the window and becomes the barrier, which every earlier access
 * precedes. When 1,000 accesses wait, the 500th is made a barrier to halve them; that loses
 * freedom, but bounds the work for each node.
 *
 * For ESSENTIAL_EDGES each slot's notes are the slots that its node already precedes. Joining a
 * node to the nearest conflict then settles all of those at once. */
#include "lib/analysis/dep_graph/bundles.h"
#include "lib/analysis/dep_graph/scratch.h"
#include "lib/analysis/dep_graph/window.h"
#include "lib/ir/effects.h"

enum {
    WINDOW_CUT = WINDOW_LIMIT / 2,
    NO_NODE = INT32_MAX,
};

struct MemTracker {
    DepGraph *graph;
    AccessReader reader;
    EdgeDetail detail;
    uint32_t barrier;
    U32Vec trapping; /* nodes that may raise a floating-point exception, latest first */
    Window window;
};

MemTracker *mem_tracker_create(DepGraph *graph)
{
    MemTracker *tracker = ARENA_NEW(graph->fn->arena, MemTracker);
    const DepGraphHooks *hooks = graph->cpu.hooks;
    tracker->graph = graph;
    tracker->window.arena = graph->fn->arena;
    tracker->reader = (AccessReader){
        .fn = graph->fn,
        .hooks = hooks,
        .aliases = alias_analysis_create(graph->fn, hooks->uses_ir_aliasing),
    };
    return tracker;
}

void mem_tracker_start(MemTracker *tracker, EdgeDetail detail)
{
    window_start(&tracker->window, tracker->graph->num_nodes);
    tracker->detail = detail;
    tracker->barrier = NO_NODE;
    tracker->trapping.len = 0;
}

static void link_barrier(DepGraph *graph, uint32_t from, uint32_t to)
{
    if (to == NO_NODE)
        return;
    bool feeds =
        instr_may_store(graph->nodes[from].instr) && instr_may_load(graph->nodes[to].instr);
    dep_graph_link(graph, from, (DepEdge){to, NO_REG, feeds, DEP_BARRIER});
}

static void raise_barrier(MemTracker *tracker, uint32_t node)
{
    if (node < tracker->barrier) {
        link_barrier(tracker->graph, node, tracker->barrier);
        tracker->barrier = node;
    }
}

/* Whether the barrier stands for `node` from now on, so that it can be forgotten. */
static bool put_behind_barrier(MemTracker *tracker, uint32_t node)
{
    if (node > tracker->barrier)
        link_barrier(tracker->graph, tracker->barrier, node);
    return node >= tracker->barrier;
}

static void retire_trapping(MemTracker *tracker)
{
    uint32_t kept = 0;
    VEC_FOR_EACH(node, &tracker->trapping)
        if (!put_behind_barrier(tracker, *node))
            tracker->trapping.data[kept++] = *node;
    tracker->trapping.len = kept;
}

/* The slots that stay are renumbered, and so lose their record of what they precede. That costs a
 * few hundred implied edges for each cut. */
static void cut_pool(MemTracker *tracker, Pool pool)
{
    const Slot *slots = tracker->window.slots.data, *cut = slots;
    for (uint32_t weight = 0;; cut++) {
        weight += cut->pool == pool ? cut->weight : 0;
        if (weight >= WINDOW_CUT)
            break;
    }
    raise_barrier(tracker, cut->node);

    uint32_t count = tracker->window.slots.len;
    window_empty(&tracker->window);
    for (uint32_t at = 0; at < count; at++)
        if (slots[at].pool != pool || !put_behind_barrier(tracker, slots[at].node))
            window_add(&tracker->window, slots[at]);
}

static void link_memory(DepGraph *graph, uint32_t from, const Slot *to)
{
    const DepEdgeVec *preds = &graph->nodes[to->node].preds;
    if (!preds->len || VEC_LAST(preds).node != from || VEC_LAST(preds).kind != DEP_MEMORY)
        dep_graph_append(graph, from, (DepEdge){to->node, NO_REG, !to->is_store, DEP_MEMORY});
}

/* A memory edge beside a register edge is essential even if implied: it tells an anti-dependence
 * breaker that renaming would gain nothing. */
static void link_beside_register_edges(MemTracker *tracker, const Slot *self,
                                       const BitWord *candidates)
{
    const DepEdgeVec *succs = &tracker->graph->nodes[self->node].succs;
    for (uint32_t edge = 0, count = succs->len; edge < count; edge++) {
        if (succs->data[edge].kind != DEP_ANTI && succs->data[edge].kind != DEP_OUTPUT)
            continue;
        uint32_t node = succs->data[edge].node;
        for (uint32_t at = window_first_up_to(&tracker->window, node);
             at < tracker->window.slots.len && tracker->window.slots.data[at].node == node; at++) {
            const Slot *later = &tracker->window.slots.data[at];
            if (bitset_has(candidates, at) &&
                accesses_may_conflict(&tracker->reader, &self->access, &later->access))
                link_memory(tracker->graph, self->node, later);
        }
    }
}

/* Joins `self` to its conflicts, nearest first, and adds what it then precedes to `preceded`. */
static void link_conflicts(MemTracker *tracker, const Slot *self, BitWord *preceded)
{
    SlotSet candidates;
    window_find_candidates(&tracker->window, self, candidates);
    bool prunes = tracker->detail == ESSENTIAL_EDGES;
    if (prunes)
        link_beside_register_edges(tracker, self, candidates);
    /* Only an edge from a store can stand in for another edge into a load. */
    bool is_real_store = tracker->graph->nodes[self->node].instr->desc->flags & DESC_MAY_STORE;

    for (size_t word = bitset_words(tracker->window.slots.len); word--;) {
        for (BitWord rest = candidates[word] & ~preceded[word]; rest;) {
            unsigned bit = highest_bit(rest);
            size_t number = word * 64 + bit;
            const Slot *later = &tracker->window.slots.data[number];
            rest ^= (BitWord)1 << bit;
            if (!accesses_may_conflict(&tracker->reader, &self->access, &later->access))
                continue;
            link_memory(tracker->graph, self->node, later);
            if (!prunes)
                continue;
            bitset_unite(preceded, window_notes(&tracker->window, number), number);
            if (is_real_store || !later->is_load)
                bitset_add(preceded, number);
            rest &= ~preceded[word];
        }
    }
}

static void find_objects(MemTracker *tracker, Slot *slot)
{
    MemOperands mems = slot->access.mems;
    slot->first_object = tracker->window.objects.len;
    for (uint32_t at = 0; at < mems.len; at++) {
        if (!mem_objects(tracker->reader.aliases, &mems.data[at], &tracker->window.objects)) {
            tracker->window.objects.len = slot->first_object;
            return;
        }
    }
    slot->num_objects = tracker->window.objects.len - slot->first_object;
}

static void visit_access(MemTracker *tracker, uint32_t node, const Instr *instr)
{
    Slot self = {.access = access_of(&tracker->reader, instr),
                 .node = node,
                 .is_store = instr_may_store(instr),
                 .is_load = instr_may_load(instr)};
    find_objects(tracker, &self);
    size_t num_later = tracker->window.slots.len;
    SlotSet preceded;
    bitset_clear(preceded, num_later);
    link_conflicts(tracker, &self, preceded);

    uint32_t weights[NUM_POOLS] = {[POOL_SHARED] = !self.num_objects};
    for (uint32_t at = 0; at < self.num_objects; at++)
        weights[pool_of(tracker->window.objects.data[self.first_object + at])]++;
    for (self.pool = 0; self.pool < NUM_POOLS; self.pool++) {
        self.weight = weights[self.pool];
        if (self.weight)
            bitset_unite(window_notes(&tracker->window, window_add(&tracker->window, self)),
                         preceded, num_later);
    }
    for (Pool pool = 0; pool < NUM_POOLS; pool++)
        if (tracker->window.weights[pool] >= WINDOW_LIMIT)
            cut_pool(tracker, pool);
}

static bool orders_all_memory(const DepGraphHooks *hooks, const Instr *instr)
{
    if (instr->bundled_with_next && !instr_func(instr)->llc_compat && bundle_hides_access(instr))
        return true;
    if (instr_has_side_effects(instr))
        return !hooks->is_scheduling_hint || !hooks->is_scheduling_hint(instr);
    return instr_has_ordered_memory(instr) && !instr_is_invariant_load(instr);
}

void mem_tracker_visit(MemTracker *tracker, uint32_t node)
{
    DepGraph *graph = tracker->graph;
    const Instr *instr = graph->nodes[node].instr;
    if (orders_all_memory(graph->cpu.hooks, instr)) {
        raise_barrier(tracker, node);
        VEC_FOR_EACH(slot, &tracker->window.slots)
            put_behind_barrier(tracker, slot->node);
        window_empty(&tracker->window);
        retire_trapping(tracker);
        return;
    }
    if (instr_may_raise_fp_exception(instr)) {
        link_barrier(graph, node, tracker->barrier);
        VEC_PUSH(graph->fn->arena, &tracker->trapping, node);
        if (tracker->trapping.len >= WINDOW_LIMIT) {
            raise_barrier(tracker, tracker->trapping.data[WINDOW_CUT - 1]);
            retire_trapping(tracker);
        }
    }
    if (instr_may_store(instr) || (instr_may_load(instr) && !instr_is_invariant_load(instr))) {
        link_barrier(graph, node, tracker->barrier);
        visit_access(tracker, node, instr);
    }
}
