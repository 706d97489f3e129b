/* What the report formats share: the order of edges, the critical path, and names. */
#include "lib/mir/dump.h"
#include "lib/passes/dag_report/report.h"
#include "lib/target/regs.h"

Str dep_kind_name(DepKind kind)
{
    static const Str names[] = {
        [DEP_DATA] = STR_INIT("data"),       [DEP_ANTI] = STR_INIT("anti"),
        [DEP_OUTPUT] = STR_INIT("output"),   [DEP_MEMORY] = STR_INIT("memory"),
        [DEP_BARRIER] = STR_INIT("barrier"), [DEP_ARTIFICIAL] = STR_INIT("artificial"),
        [DEP_CLUSTER] = STR_INIT("cluster"),
    };
    return names[kind];
}

static bool edge_precedes(const Subtarget *st, const DepEdge *a, const DepEdge *b)
{
    if (a->node != b->node)
        return a->node < b->node;
    if (a->kind != b->kind)
        return str_compare(dep_kind_name(a->kind), dep_kind_name(b->kind)) < 0;
    if (!reg_is_physical(a->reg) || !reg_is_physical(b->reg))
        return a->reg < b->reg;
    return str_compare(reg_desc(st, a->reg)->name, reg_desc(st, b->reg)->name) < 0;
}

/* The builder works upwards, so once reversed the predecessors are all but sorted. */
static void sort_preds(const Subtarget *st, const DepEdgeVec *preds)
{
    DepEdge *edges = preds->data;
    for (uint32_t at = 0; at < preds->len / 2; at++)
        SWAP(edges[at], edges[preds->len - 1 - at]);
    for (uint32_t next = 1; next < preds->len; next++)
        for (uint32_t at = next; at && edge_precedes(st, &edges[at], &edges[at - 1]); at--)
            SWAP(edges[at], edges[at - 1]);
}

void view_sort_preds(RegionView *view)
{
    const DepGraph *graph = view->graph;
    for (uint32_t node = 0; node <= graph->num_nodes; node++)
        sort_preds(graph->fn->st, &graph->nodes[node].preds);
}

/* Refilling the successors from the sorted predecessors sorts them too. */
static void sort_succs(const DepGraph *graph)
{
    for (uint32_t node = 0; node <= graph->num_nodes; node++) {
        graph->nodes[node].succs.len = 0;
        VEC_FOR_EACH(edge, &graph->nodes[node].preds) {
            DepEdgeVec *succs = &graph->nodes[edge->node].succs;
            succs->data[succs->len] = *edge;
            succs->data[succs->len++].node = node;
        }
    }
}

/* The edge that accounts for the node's depth: the nearest, and data if possible. At depth 0 only
 * data counts, since mere ordering costs nothing there. */
static const DepEdge *limiting_edge(const DepGraph *graph, const DepNode *node)
{
    const DepEdge *best = nullptr;
    VEC_FOR_EACH(edge, &node->preds) {
        if (graph->nodes[edge->node].depth + edge->latency != node->depth)
            continue;
        if (edge->kind == DEP_DATA || (node->depth && (!best || best->kind != DEP_DATA)))
            best = edge;
    }
    return best;
}

static void find_critical_path(RegionView *view)
{
    const DepGraph *graph = view->graph;
    uint32_t last = 0;
    view->path_cycles = view->path.len = view->path_edges.len = 0;
    for (uint32_t number = 0; number <= graph->num_nodes; number++) {
        const DepNode *node = &graph->nodes[number];
        VEC_PUSH(graph->fn->arena, &view->path_edges, nullptr);
        if (node->depth + node->latency >= MAX(view->path_cycles, 1)) {
            view->path_cycles = node->depth + node->latency;
            last = number;
        }
    }
    for (uint32_t number = last;; number = view->path_edges.data[number]->node) {
        VEC_PUSH(graph->fn->arena, &view->path, number);
        view->path_edges.data[number] = limiting_edge(graph, &graph->nodes[number]);
        if (!view->path_edges.data[number])
            break;
    }
    for (uint32_t at = 0; at < view->path.len / 2; at++)
        SWAP(view->path.data[at], view->path.data[view->path.len - 1 - at]);
}

void view_analyse(RegionView *view)
{
    view_sort_preds(view);
    sort_succs(view->graph);
    dep_graph_measure(view->graph);
    find_critical_path(view);
}

bool view_is_on_path(const RegionView *view, uint32_t node)
{
    return view->path_edges.data[node] || node == view->path.data[0];
}

void view_print_node(const RegionView *view, uint32_t node)
{
    if (node == view->graph->num_nodes)
        buf_text(view->out, "exit");
    else
        buf_u64(view->out, node);
}

void view_print_edge(const RegionView *view, const DepEdge *edge)
{
    buf_char(view->out, ' ');
    buf_str(view->out, dep_kind_name(edge->kind));
    if (edge->reg) {
        buf_char(view->out, ' ');
        print_reg(view->out, view->graph->fn, edge->reg);
    }
    view_print_number(view, " latency ", edge->latency);
    buf_char(view->out, '\n');
}

Str view_instr_text(RegionView *view, const Instr *head)
{
    view->text.len = 0;
    FOR_EACH_IN_BUNDLE(instr, head) {
        if (instr != head)
            buf_char(&view->text, '\n');
        dump_instr_brief(&view->text, instr);
    }
    return buf_view(&view->text);
}

void view_print_summary(const RegionView *view)
{
    const DepGraph *graph = view->graph;
    view_print_number(view, "bb.", graph->region.block->number);
    view_print_number(view, ": ", graph->num_nodes);
    buf_text(view->out, graph->num_nodes == 1 ? " instruction" : " instructions");
    view_print_number(view, ", critical path ", view->path_cycles);
    buf_text(view->out, view->path_cycles == 1 ? " cycle" : " cycles");
}
