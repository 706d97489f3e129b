/* The graph builder's parts. It visits a region from the last instruction to the first, so each
 * node is joined to later ones, about which the two trackers keep what still matters. */
#pragma once

#include "lib/analysis/dep_graph/graph.h"

typedef struct RegTracker RegTracker;
typedef struct MemTracker MemTracker;

typedef struct DepScratch {
    VEC(DepNode) nodes; /* as many as the largest region had; their edge vectors are reused */
    U32Vec order, waiting;
    VEC(BitWord) reached;
    RegTracker *regs;
    MemTracker *memory;
} DepScratch;

/* For an edge that is known to be new. */
static inline void dep_graph_append(DepGraph *graph, uint32_t from, DepEdge edge)
{
    Arena *arena = graph->fn->arena;
    DepEdgeVec *preds = &graph->nodes[edge.node].preds;
    VEC_PUSH(arena, &graph->nodes[from].succs, edge);
    edge.node = from;
    VEC_PUSH(arena, preds, edge);
}

RegTracker *reg_tracker_create(DepGraph *graph);
/* Forgets the last region, and notes what is read after the new one. */
void reg_tracker_start(RegTracker *tracker);
void reg_tracker_visit(RegTracker *tracker, uint32_t node);

MemTracker *mem_tracker_create(DepGraph *graph);
void mem_tracker_start(MemTracker *tracker, EdgeDetail detail);
/* After the node's register edges are in place. */
void mem_tracker_visit(MemTracker *tracker, uint32_t node);
