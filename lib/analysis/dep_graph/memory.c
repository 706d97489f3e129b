/* Memory and barrier edges.
 *
 * The later accesses that a node could conflict with wait in a window of slots, and sets of slots
 * are bit sets. A node that is ordered against all of memory empties the window and becomes the
 * barrier, which every earlier access precedes. When 1,000 accesses wait, the 500th is made a
 * barrier to halve them; that loses freedom, but bounds the work for each node.
 *
 * For ESSENTIAL_EDGES each slot also records the slots that its node already precedes. Joining a
 * node to the nearest conflict then settles all of those at once. */
#include "lib/analysis/dep_graph/access.h"
#include "lib/analysis/dep_graph/scratch.h"
#include "lib/ir/effects.h"

enum {
    WINDOW_LIMIT = 1000,
    WINDOW_CUT = WINDOW_LIMIT / 2,
    MAX_SLOT_WORDS = 32,
    NO_NODE = INT32_MAX,
};

/* Accesses that IR pointers can reach are counted and cut apart from those, such as spills, that
 * they cannot. A node with both sorts takes two slots. */
typedef enum {
    POOL_SHARED,
    POOL_PRIVATE,
    NUM_POOLS,
} Pool;
_Static_assert(NUM_POOLS *WINDOW_LIMIT < MAX_SLOT_WORDS * 64, "full pools must fit in a set");

typedef struct {
    Access access;
    uint32_t node;
    uint32_t first_object, num_objects; /* in MemTracker.objects; none if they are unknown */
    uint32_t weight;                    /* toward its pool's limit */
    Pool pool;
    bool is_store, is_load;
} Slot;

typedef BitWord SlotSet[MAX_SLOT_WORDS];
typedef VEC(BitWord) SlotSets; /* rows of MemTracker.row_words */

struct MemTracker {
    DepGraph *graph;
    Arena *arena;
    AccessReader reader;
    EdgeDetail detail;
    uint32_t barrier;
    U32Vec trapping; /* nodes that may raise a floating-point exception, latest first */

    VEC(Slot) slots; /* latest first */
    uint32_t weights[NUM_POOLS];
    uint32_t row_words;
    SlotSet stores, unknown;
    MemObjectVec objects;
    IntMap object_rows; /* from an object's id to its row of `by_object` */
    SlotSets by_object, preceded;
};

MemTracker *mem_tracker_create(DepGraph *graph)
{
    MemTracker *tracker = ARENA_NEW(graph->fn->arena, MemTracker);
    const DepGraphHooks *hooks = graph->cpu.hooks;
    tracker->graph = graph;
    tracker->arena = graph->fn->arena;
    tracker->reader = (AccessReader){
        .fn = graph->fn,
        .hooks = hooks,
        .aliases = alias_analysis_create(graph->fn, hooks->uses_ir_aliasing),
    };
    return tracker;
}

static void empty_window(MemTracker *tracker)
{
    size_t used = tracker->slots.len;
    if (!used)
        return;
    bitset_clear(tracker->stores, used);
    bitset_clear(tracker->unknown, used);
    int_map_clear(&tracker->object_rows);
    tracker->slots.len = tracker->by_object.len = tracker->preceded.len = 0;
    tracker->weights[POOL_SHARED] = tracker->weights[POOL_PRIVATE] = 0;
}

void mem_tracker_start(MemTracker *tracker, EdgeDetail detail)
{
    empty_window(tracker);
    tracker->detail = detail;
    tracker->barrier = NO_NODE;
    tracker->trapping.len = tracker->objects.len = 0;
    tracker->row_words =
        (uint32_t)MIN(bitset_words((size_t)NUM_POOLS * tracker->graph->num_nodes), MAX_SLOT_WORDS);
}

/* Appends an empty set, and returns where it starts. */
static uint32_t add_row(MemTracker *tracker, SlotSets *sets)
{
    uint32_t start = sets->len;
    VEC_RESERVE(tracker->arena, sets, start + tracker->row_words);
    memset(sets->data + start, 0, tracker->row_words * sizeof(BitWord));
    sets->len += tracker->row_words;
    return start;
}

static Pool pool_of(MemObject object)
{
    return object.may_alias ? POOL_SHARED : POOL_PRIVATE;
}

/* Returns the new slot's set of those that it precedes, which is empty. */
static BitWord *add_slot(MemTracker *tracker, Slot slot)
{
    uint32_t number = tracker->slots.len;
    VEC_PUSH(tracker->arena, &tracker->slots, slot);
    tracker->weights[slot.pool] += slot.weight;
    if (slot.is_store)
        bitset_add(tracker->stores, number);
    if (!slot.num_objects)
        bitset_add(tracker->unknown, number);
    for (uint32_t at = 0; at < slot.num_objects; at++) {
        MemObject object = tracker->objects.data[slot.first_object + at];
        if (pool_of(object) != slot.pool)
            continue;
        bool added;
        MapValue *row = int_map_insert(tracker->arena, &tracker->object_rows, object.id, &added);
        if (added)
            row->number = add_row(tracker, &tracker->by_object);
        bitset_add(tracker->by_object.data + row->number, number);
    }
    uint32_t row = add_row(tracker, &tracker->preceded);
    return tracker->preceded.data + row;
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
    const Slot *slots = tracker->slots.data, *cut = slots;
    for (uint32_t weight = 0;; cut++) {
        weight += cut->pool == pool ? cut->weight : 0;
        if (weight >= WINDOW_CUT)
            break;
    }
    raise_barrier(tracker, cut->node);

    uint32_t count = tracker->slots.len;
    empty_window(tracker);
    for (uint32_t at = 0; at < count; at++)
        if (slots[at].pool != pool || !put_behind_barrier(tracker, slots[at].node))
            add_slot(tracker, slots[at]);
}

/* The slots that are not known to lie in other objects; for a load, only the stores among them. */
static void find_candidates(const MemTracker *tracker, const Slot *self, BitWord *candidates)
{
    size_t count = tracker->slots.len, words = bitset_words(count);
    for (size_t word = 0; word < words; word++)
        candidates[word] = self->num_objects ? tracker->unknown[word]
                                             : low_bits_mask((unsigned)(count - word * 64));
    for (uint32_t at = 0; at < self->num_objects; at++) {
        uint64_t id = tracker->objects.data[self->first_object + at].id;
        const MapValue *row = int_map_find(&tracker->object_rows, id);
        if (row)
            bitset_unite(candidates, tracker->by_object.data + row->number, count);
    }
    if (!self->is_store)
        for (size_t word = 0; word < words; word++)
            candidates[word] &= tracker->stores[word];
}

static void link_memory(DepGraph *graph, uint32_t from, const Slot *to)
{
    const DepEdgeVec *preds = &graph->nodes[to->node].preds;
    if (!preds->len || VEC_LAST(preds).node != from || VEC_LAST(preds).kind != DEP_MEMORY)
        dep_graph_append(graph, from, (DepEdge){to->node, NO_REG, !to->is_store, DEP_MEMORY});
}

/* The first slot whose node is `node` or earlier. */
static uint32_t first_slot_up_to(const MemTracker *tracker, uint32_t node)
{
    uint32_t at = 0;
    for (uint32_t end = tracker->slots.len; at < end;) {
        uint32_t middle = (at + end) / 2;
        if (tracker->slots.data[middle].node > node)
            at = middle + 1;
        else
            end = middle;
    }
    return at;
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
        for (uint32_t at = first_slot_up_to(tracker, node);
             at < tracker->slots.len && tracker->slots.data[at].node == node; at++) {
            const Slot *later = &tracker->slots.data[at];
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
    find_candidates(tracker, self, candidates);
    bool prunes = tracker->detail == ESSENTIAL_EDGES;
    if (prunes)
        link_beside_register_edges(tracker, self, candidates);
    /* Only an edge from a store can stand in for another edge into a load. */
    bool is_real_store = tracker->graph->nodes[self->node].instr->desc->flags & DESC_MAY_STORE;

    for (size_t word = bitset_words(tracker->slots.len); word--;) {
        for (BitWord rest = candidates[word] & ~preceded[word]; rest;) {
            unsigned bit = highest_bit(rest);
            size_t number = word * 64 + bit;
            const Slot *later = &tracker->slots.data[number];
            rest ^= (BitWord)1 << bit;
            if (!accesses_may_conflict(&tracker->reader, &self->access, &later->access))
                continue;
            link_memory(tracker->graph, self->node, later);
            if (!prunes)
                continue;
            bitset_unite(preceded, tracker->preceded.data + number * tracker->row_words, number);
            if (is_real_store || !later->is_load)
                bitset_add(preceded, number);
            rest &= ~preceded[word];
        }
    }
}

static void find_objects(MemTracker *tracker, Slot *slot)
{
    MemOperands mems = slot->access.mems;
    slot->first_object = tracker->objects.len;
    for (uint32_t at = 0; at < mems.len; at++) {
        if (!mem_objects(tracker->reader.aliases, &mems.data[at], &tracker->objects)) {
            tracker->objects.len = slot->first_object;
            return;
        }
    }
    slot->num_objects = tracker->objects.len - slot->first_object;
}

static void visit_access(MemTracker *tracker, uint32_t node, const Instr *instr)
{
    Slot self = {.access = access_of(&tracker->reader, instr),
                 .node = node,
                 .is_store = instr_may_store(instr),
                 .is_load = instr_may_load(instr)};
    find_objects(tracker, &self);
    size_t num_later = tracker->slots.len;
    SlotSet preceded;
    bitset_clear(preceded, num_later);
    link_conflicts(tracker, &self, preceded);

    uint32_t weights[NUM_POOLS] = {[POOL_SHARED] = !self.num_objects};
    for (uint32_t at = 0; at < self.num_objects; at++)
        weights[pool_of(tracker->objects.data[self.first_object + at])]++;
    for (self.pool = 0; self.pool < NUM_POOLS; self.pool++) {
        self.weight = weights[self.pool];
        if (self.weight)
            bitset_unite(add_slot(tracker, self), preceded, num_later);
    }
    for (Pool pool = 0; pool < NUM_POOLS; pool++)
        if (tracker->weights[pool] >= WINDOW_LIMIT)
            cut_pool(tracker, pool);
}

static bool orders_all_memory(const DepGraphHooks *hooks, const Instr *instr)
{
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
        VEC_FOR_EACH(slot, &tracker->slots)
            put_behind_barrier(tracker, slot->node);
        empty_window(tracker);
        retire_trapping(tracker);
        return;
    }
    if (instr_may_raise_fp_exception(instr)) {
        link_barrier(graph, node, tracker->barrier);
        VEC_PUSH(tracker->arena, &tracker->trapping, node);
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
