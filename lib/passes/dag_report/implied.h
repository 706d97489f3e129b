/* Finds the ordering edges that a picture can do without. */
#pragma once

#include "lib/analysis/dep_graph/graph.h"

/* Starts as {0}, and serves every region of one function. */
typedef struct {
    VEC(int64_t) distance;
} ImpliedEdges;

/* Prepares for questions about the edges that leave `from`, which must be sorted by their ends. */
void implied_edges_from(ImpliedEdges *implied, const DepGraph *graph, uint32_t from);
/* Whether `edge`, one of those, carries no data and another edge or path is at least as slow. */
bool edge_is_implied(const ImpliedEdges *implied, const DepGraph *graph, uint32_t from,
                     const DepEdge *edge);
