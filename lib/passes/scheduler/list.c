/* The list scheduler steps through cycles. A node is released when its predecessors have issued,
 * and is ready once their latencies have passed. Of the ready nodes that the pipeline accepts it
 * takes the one furthest from the region's end; then the one that alone holds back the most edges;
 * then the earliest. Ready nodes wait in one heap for each opcode, so a choice costs a logarithm of
 * their number even while the pipeline turns most of them away. */
#include "lib/passes/scheduler/list.h"

#include "lib/ir/remark.h"
#include "lib/passes/scheduler/node_heap.h"

#define NO_NODE UINT32_MAX

typedef enum : uint8_t {
    NODE_WAITING,
    NODE_READY,
    NODE_ISSUED,
} NodeStage;

typedef struct {
    uint32_t preds_left; /* nodes, however many edges each has to this one */
    uint32_t last_pred;  /* the last one counted, plus one: tells a second edge from a first */
    uint32_t ready_cycle;
    uint32_t held_edges; /* to nodes that wait for no other */
    uint16_t queue;
    NodeStage stage;
} Progress;

typedef struct {
    NodeHeap heap;
    Opcode opcode;
} Queue;

struct ListScheduler {
    Arena *arena;
    DepGraph *graph;
    Pipeline *pipeline;
    VEC(Progress) progress;
    U32Vec positions;
    NodeHeap released; /* soonest first */
    VEC(Queue) queues;
    U32Vec busy_queues; /* those that are not empty */
    U32Vec open_queues, set_aside;
    uint32_t cycle;
};

ListScheduler *list_scheduler_create(DepGraph *graph, Pipeline *pipeline)
{
    ListScheduler *s = ARENA_NEW(graph->fn->arena, ListScheduler);
    s->arena = graph->fn->arena;
    s->graph = graph;
    s->pipeline = pipeline;
    return s;
}

static HeapEntry priority_of(const ListScheduler *s, uint32_t node)
{
    uint64_t height = s->graph->nodes[node].height;
    return (HeapEntry){height << 32 | s->progress.data[node].held_edges, node};
}

static NodeHeap *heap_of(const ListScheduler *s, uint32_t node)
{
    return &s->queues.data[s->progress.data[node].queue].heap;
}

/* A queue serves an opcode only while it holds one of its nodes. */
static uint32_t queue_for(ListScheduler *s, Opcode opcode)
{
    VEC_FOR_EACH(busy, &s->busy_queues)
        if (s->queues.data[*busy].opcode == opcode)
            return *busy;
    uint32_t idle = 0;
    while (idle < s->queues.len && s->queues.data[idle].heap.len)
        idle++;
    if (idle == s->queues.len)
        VEC_PUSH(s->arena, &s->queues, (Queue){});
    s->queues.data[idle].opcode = opcode;
    VEC_PUSH(s->arena, &s->busy_queues, idle);
    return idle;
}

static void enqueue(ListScheduler *s, uint32_t node)
{
    heap_push(s->arena, heap_of(s, node), s->positions.data, priority_of(s, node));
}

static void make_ready(ListScheduler *s, uint32_t node)
{
    Opcode opcode = s->pipeline ? s->graph->nodes[node].instr->opcode : 0;
    s->progress.data[node].queue = (uint16_t)queue_for(s, opcode);
    s->progress.data[node].stage = NODE_READY;
    enqueue(s, node);
}

static void take_ready(ListScheduler *s, uint32_t node)
{
    heap_remove(heap_of(s, node), s->positions.data, s->positions.data[node]);
    s->progress.data[node].stage = NODE_ISSUED;
    if (heap_of(s, node)->len)
        return;
    uint32_t *busy = s->busy_queues.data;
    while (*busy != s->progress.data[node].queue)
        busy++;
    *busy = VEC_POP(&s->busy_queues);
}

/* Only one predecessor of `node` is left, which gains in priority. */
static void credit_last_pred(ListScheduler *s, uint32_t node)
{
    VEC_FOR_EACH(edge, &s->graph->nodes[node].preds) {
        Progress *pred = &s->progress.data[edge->node];
        if (pred->stage == NODE_ISSUED)
            continue;
        pred->held_edges++;
        if (pred->stage == NODE_READY)
            heap_raise(heap_of(s, edge->node), s->positions.data, s->positions.data[edge->node],
                       priority_of(s, edge->node));
    }
}

static void start_region(ListScheduler *s)
{
    const DepGraph *graph = s->graph;
    uint32_t count = graph->num_nodes + 1;
    VEC_RESERVE(s->arena, &s->progress, count);
    VEC_RESERVE(s->arena, &s->positions, count);
    Progress *progress = memset(s->progress.data, 0, count * sizeof(Progress));
    for (uint32_t node = 0; node < graph->num_nodes; node++) {
        VEC_FOR_EACH(edge, &graph->nodes[node].succs) {
            progress[edge->node].preds_left += progress[edge->node].last_pred != node + 1;
            progress[edge->node].last_pred = node + 1;
        }
    }
    for (uint32_t node = 0; node < count; node++) {
        if (progress[node].preds_left == 1)
            credit_last_pred(s, node);
        progress[node].last_pred = 0;
    }
    for (uint32_t node = 0; node < graph->num_nodes; node++)
        if (!progress[node].preds_left)
            make_ready(s, node);
    s->cycle = 0;
    if (s->pipeline)
        s->pipeline->start_region(s->pipeline);
}

static void release_successors(ListScheduler *s, uint32_t node)
{
    const DepEdgeVec *succs = &s->graph->nodes[node].succs;
    Progress *progress = s->progress.data;
    VEC_FOR_EACH(edge, succs)
        progress[edge->node].ready_cycle =
            MAX(progress[edge->node].ready_cycle, s->cycle + edge->latency);
    VEC_FOR_EACH(edge, succs) {
        Progress *succ = &progress[edge->node];
        if (succ->last_pred == node + 1)
            continue;
        succ->last_pred = node + 1;
        if (--succ->preds_left == 1)
            credit_last_pred(s, edge->node);
        else if (!succ->preds_left && edge->node != s->graph->num_nodes)
            heap_push(s->arena, &s->released, s->positions.data,
                      (HeapEntry){UINT32_MAX - succ->ready_cycle, edge->node});
    }
}

static uint32_t next_ready_cycle(const ListScheduler *s)
{
    return UINT32_MAX - (uint32_t)s->released.data[0].key;
}

static void promote_released(ListScheduler *s)
{
    while (s->released.len && next_ready_cycle(s) <= s->cycle) {
        uint32_t node = s->released.data[0].node;
        heap_remove(&s->released, s->positions.data, 0);
        make_ready(s, node);
    }
}

static uint32_t *best_open_queue(const ListScheduler *s)
{
    uint32_t *best = s->open_queues.data;
    VEC_FOR_EACH(open, &s->open_queues)
        if (heap_entry_precedes(s->queues.data[*open].heap.data[0],
                                s->queues.data[*best].heap.data[0]))
            best = open;
    return best;
}

typedef struct {
    uint32_t node;       /* or NO_NODE */
    uint32_t wants_noop; /* a node that waits for one, or NO_NODE */
} Pick;

static Pick pick_node(ListScheduler *s)
{
    Pick pick = {NO_NODE, NO_NODE};
    s->open_queues.len = 0;
    VEC_FOR_EACH(busy, &s->busy_queues)
        VEC_PUSH(s->arena, &s->open_queues, *busy);
    while (s->open_queues.len) {
        uint32_t *open = best_open_queue(s);
        NodeHeap *heap = &s->queues.data[*open].heap;
        uint32_t node = heap->data[0].node;
        Verdict verdict =
            s->pipeline ? s->pipeline->judge(s->pipeline, &s->graph->nodes[node]) : ISSUE_NOW;
        if (verdict == ISSUE_NOW || (verdict == ISSUE_AS_LAST_RESORT && pick.node == NO_NODE))
            pick.node = node;
        if (verdict == ISSUE_NOW)
            break;
        if (verdict == WAIT_FOR_NOOP)
            pick.wants_noop = MIN(pick.wants_noop, node);
        if (heap->len > 1 && (verdict == WAIT || verdict == WAIT_FOR_NOOP)) {
            heap_remove(heap, s->positions.data, 0);
            VEC_PUSH(s->arena, &s->set_aside, node);
        } else {
            *open = VEC_POP(&s->open_queues);
        }
    }
    while (s->set_aside.len)
        enqueue(s, VEC_POP(&s->set_aside));
    return pick;
}

static void place_last(const Region *region, Instr *instr)
{
    instr_move(region->block, region->end, instr);
}

static void advance(ListScheduler *s, uint32_t cycles)
{
    if (s->pipeline)
        s->pipeline->advance(s->pipeline, cycles);
    s->cycle += cycles;
}

static void insert_noop(ListScheduler *s, const Instr *waiting)
{
    const Region *region = &s->graph->region;
    Instr *noop =
        instr_build(region->block, region->end, s->pipeline->issue_noop(s->pipeline), nullptr);
    noop->loc = waiting->loc;
    REMARK(waiting, "inserted-noop",
           "inserted %.*s to keep this out of the dispatch group of an instruction it depends on",
           STR_ARG(noop->desc->name));
    s->cycle++;
}

static void issue_all(ListScheduler *s)
{
    bool cycle_is_empty = true;
    while (s->busy_queues.len || s->released.len) {
        promote_released(s);
        Pick pick = pick_node(s);
        if (pick.node == NO_NODE) {
            if (cycle_is_empty && pick.wants_noop != NO_NODE)
                insert_noop(s, s->graph->nodes[pick.wants_noop].instr);
            else
                advance(s, s->busy_queues.len ? 1 : next_ready_cycle(s) - s->cycle);
            cycle_is_empty = true;
            continue;
        }
        const DepNode *node = &s->graph->nodes[pick.node];
        take_ready(s, pick.node);
        release_successors(s, pick.node);
        place_last(&s->graph->region, node->instr);
        cycle_is_empty = s->pipeline && s->pipeline->issue(s->pipeline, node);
        s->cycle += cycle_is_empty;
    }
}

/* Each node moves to the end of the region as it issues. What has neither a node nor an anchor,
 * such as a debug label or a pseudo probe, is thereby left at the top. */
void list_schedule(ListScheduler *s)
{
    const DepGraph *graph = s->graph;
    uint32_t anchored = graph->debug_values.len;
    if (anchored && !VEC_LAST(&graph->debug_values).after)
        place_last(&graph->region, graph->debug_values.data[--anchored].debug);
    start_region(s);
    issue_all(s);
    while (anchored--) {
        const DebugAnchor *anchor = &graph->debug_values.data[anchored];
        if (bundle_next(anchor->after) != anchor->debug)
            instr_move(graph->region.block, bundle_next(anchor->after), anchor->debug);
    }
}
