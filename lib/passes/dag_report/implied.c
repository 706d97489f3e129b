#include "lib/passes/dag_report/implied.h"

enum {
    /* How many nodes ahead paths are followed, which keeps a huge region from taking quadratic
     * time. A longer edge is simply drawn. */
    HORIZON = 2048,
    UNREACHED = -1,
};

/* `distance` is that of the slowest path of two or more edges, to each node from `from` on. */
void implied_edges_from(ImpliedEdges *implied, const DepGraph *graph, uint32_t from)
{
    const DepEdgeVec *direct = &graph->nodes[from].succs;
    uint32_t span = direct->len ? MIN(VEC_LAST(direct).node - from + 1, HORIZON) : 0;
    implied->distance.len = 0;
    while (implied->distance.len < span)
        VEC_PUSH(graph->fn->arena, &implied->distance, UNREACHED);

    int64_t *distance = implied->distance.data;
    for (uint32_t ahead = 1, next = 0; ahead < span; ahead++) {
        int64_t longest = distance[ahead];
        for (; next < direct->len && direct->data[next].node == from + ahead; next++)
            longest = MAX(longest, (int64_t)direct->data[next].latency);
        if (longest == UNREACHED)
            continue;
        VEC_FOR_EACH(edge, &graph->nodes[from + ahead].succs) {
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

bool edge_is_implied(const ImpliedEdges *implied, const DepGraph *graph, uint32_t from,
                     const DepEdge *edge)
{
    if (edge->kind == DEP_DATA)
        return false;
    uint32_t ahead = edge->node - from;
    if (ahead < implied->distance.len && implied->distance.data[ahead] >= (int64_t)edge->latency)
        return true;
    const DepEdgeVec *edges = &graph->nodes[from].succs;
    const DepEdge *other = edge;
    while (other != edges->data && other[-1].node == edge->node)
        other--;
    for (; other != edges->data + edges->len && other->node == edge->node; other++)
        if (outranks(other, edge))
            return true;
    return false;
}
