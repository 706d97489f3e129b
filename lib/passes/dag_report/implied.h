/* Finds the ordering edges that a picture can do without. */
#pragma once

#include "lib/analysis/dep_graph/graph.h"

typedef struct {
    uint32_t first_flag;           /* in is_implied */
    uint32_t first_step, end_step; /* in steps */
} ImpliedNode;

/* Starts as {}, and serves every region of one function. */
typedef struct {
    VEC(ImpliedNode) nodes;
    VEC(bool) is_implied;
    DepEdgeVec steps; /* the edges that no longer path stands in for */
    VEC(int64_t) distance;
} ImpliedEdges;

/* Each node's successors must be sorted. */
void implied_edges_find(ImpliedEdges *implied, const DepGraph *graph);

/* Whether that successor edge carries no data, and another edge or path is at least as slow. */
static inline bool edge_is_implied(const ImpliedEdges *implied, uint32_t from, uint32_t position)
{
    return implied->is_implied.data[implied->nodes.data[from].first_flag + position];
}
