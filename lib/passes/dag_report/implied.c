#include "lib/passes/dag_report/implied.h"

enum {
    /* How many nodes ahead paths are followed, which keeps a huge region from taking quadratic
     * time. A longer edge is simply drawn. */
    HORIZON = 2048,
    UNREACHED = -1,
};

/* `distance` is that of the slowest path of two or more edges, to each node from `from` on. */
static void measure_detours(ImpliedEdges *implied, const DepGraph *graph, uint32_t from)
{
    const DepEdgeVec *direct = &graph->nodes[from].succs;
    uint32_t span = 0;
    VEC_FOR_EACH(edge, direct)
        if (edge->kind != DEP_DATA && edge->node - from < HORIZON)
            span = edge->node - from + 1;
    VEC_RESERVE(graph->fn->arena, &implied->distance, span);
    implied->distance.len = span;
    int64_t *distance = implied->distance.data;
    for (uint32_t ahead = 0; ahead < span; ahead++)
        distance[ahead] = UNREACHED;

    for (uint32_t ahead = 1, next = 0; ahead < span; ahead++) {
        int64_t longest = distance[ahead];
        for (; next < direct->len && direct->data[next].node == from + ahead; next++)
            longest = MAX(longest, (int64_t)direct->data[next].latency);
        if (longest == UNREACHED)
            continue;
        ImpliedNode node = implied->nodes.data[from + ahead];
        for (uint32_t step = node.first_step; step < node.end_step; step++) {
            const DepEdge *edge = &implied->steps.data[step];
            if (edge->node - from >= span)
                break;
            distance[edge->node - from] = MAX(distance[edge->node - from], longest + edge->latency);
        }
    }
}

/* Of two edges between the same nodes the slower is kept, and then the more telling kind. */
static bool outranks(const DepEdge *a, const DepEdge *b)
{
    static const uint8_t rank[] = {
        [DEP_DATA] = 4, [DEP_MEMORY] = 3, [DEP_BARRIER] = 2, [DEP_ANTI] = 1, [DEP_CLUSTER] = 0};
    if (a->latency != b->latency)
        return a->latency > b->latency;
    return rank[a->kind] != rank[b->kind] ? rank[a->kind] > rank[b->kind] : a < b;
}

static bool has_better_twin(const DepEdgeVec *edges, const DepEdge *edge)
{
    const DepEdge *other = edge;
    while (other != edges->data && other[-1].node == edge->node)
        other--;
    for (; other != edges->data + edges->len && other->node == edge->node; other++)
        if (outranks(other, edge))
            return true;
    return false;
}

/* From the bottom up, so that paths need follow only the edges that were not themselves implied. */
void implied_edges_find(ImpliedEdges *implied, const DepGraph *graph)
{
    Arena *arena = graph->fn->arena;
    VEC_RESERVE(arena, &implied->nodes, graph->num_nodes + 1);
    implied->is_implied.len = implied->steps.len = 0;
    for (uint32_t from = graph->num_nodes + 1; from--;) {
        ImpliedNode *node = &implied->nodes.data[from];
        *node = (ImpliedNode){implied->is_implied.len, implied->steps.len, 0};
        measure_detours(implied, graph, from);
        const DepEdgeVec *edges = &graph->nodes[from].succs;
        VEC_FOR_EACH(edge, edges) {
            uint32_t ahead = edge->node - from;
            bool is_spare = (ahead < implied->distance.len &&
                             implied->distance.data[ahead] >= (int64_t)edge->latency) ||
                            has_better_twin(edges, edge);
            VEC_PUSH(arena, &implied->is_implied, is_spare && edge->kind != DEP_DATA);
            if (!is_spare)
                VEC_PUSH(arena, &implied->steps, *edge);
        }
        node->end_step = implied->steps.len;
    }
}
