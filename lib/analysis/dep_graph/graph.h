/* The dependence graph of a scheduling region: a node for each instruction or bundle, and an edge
 * wherever two of them must keep their order. One DepGraph serves all the regions of a function in
 * turn, and reuses its memory. */
#pragma once

#include "lib/analysis/dep_graph/latency.h"

typedef enum : uint8_t {
    DEP_DATA,       /* a write, then a read */
    DEP_ANTI,       /* a read, then a write */
    DEP_OUTPUT,     /* two writes */
    DEP_MEMORY,     /* accesses that may overlap */
    DEP_BARRIER,    /* one end is ordered against all of memory */
    DEP_ARTIFICIAL, /* a result that is needed after the region, or a scheduler's own edge */
    DEP_CLUSTER,    /* a scheduler's wish to keep two nodes together; it does not hold one back */
} DepKind;

typedef struct {
    uint32_t node; /* at the other end */
    Reg reg;       /* as the later instruction names it; NO_REG unless data, anti or output */
    uint32_t latency : 24;
    DepKind kind;
} DepEdge;

typedef VEC(DepEdge) DepEdgeVec;

typedef struct {
    Instr *instr;            /* for the exit: what ends the region, or nullptr */
    DepEdgeVec preds, succs; /* `preds` is in LLVM's order, on which critical paths depend */
    uint32_t latency;
    uint32_t depth, height; /* the longest paths to and from it, as of dep_graph_measure */
} DepNode;

/* The bundles from `first` up to `end`, which is a boundary, or nullptr at the end of the block. */
typedef struct {
    Block *block;
    Instr *first, *end;
} Region;

/* Debug values have no nodes; a scheduler puts each back after the instruction that it followed. */
typedef struct {
    Instr *debug;
    Instr *after; /* nullptr if it opens the region */
} DebugAnchor;

typedef struct {
    Func *fn;
    CpuTiming cpu;
    Region region;
    DepNode *nodes;     /* in program order, and then the exit */
    uint32_t num_nodes; /* without the exit, whose number this is */
    /* Of DBG_VALUE, DBG_VALUE_LIST and DBG_PHI, last first. */
    VEC(DebugAnchor) debug_values;
    struct DepScratch *scratch;
} DepGraph;

typedef enum {
    ALL_EDGES,
    /* Leaves out a memory edge if a chain of memory edges, at least as slow, joins the same nodes
     * and no anti or output edge does. That keeps the graph of a huge region linear, and changes
     * neither depths, heights, critical paths, nor the latest store on which a load depends. */
    ESSENTIAL_EDGES,
} EdgeDetail;

/* A call, or anything else that no instruction may cross. */
bool instr_ends_region(const Instr *instr);

DepGraph *dep_graph_create(Func *fn);
/* Replaces the graph with that of `region`, and so invalidates pointers to nodes. */
void dep_graph_build(DepGraph *graph, Region region, EdgeDetail detail);
/* Sets every depth and height. Call it after building and after editing. */
void dep_graph_measure(DepGraph *graph);

/* Adds `edge`, whose `node` is the later end. If one of that kind and register is there already,
 * it keeps the greater latency and returns false. Cycles are the caller's to avoid. */
bool dep_graph_link(DepGraph *graph, uint32_t from, DepEdge edge);
/* Whether any edge leads straight from `from` to `to`. */
bool dep_graph_has_edge(const DepGraph *graph, uint32_t from, uint32_t to);
/* Of every edge from `from` to `to`. */
void dep_graph_set_latency(DepGraph *graph, uint32_t from, uint32_t to, uint32_t latency);
/* The set of nodes to which a path leads from `from`. It lasts until the next call. */
const BitWord *dep_graph_descendants(DepGraph *graph, uint32_t from);

static inline DepNode *dep_graph_exit(const DepGraph *graph)
{
    return &graph->nodes[graph->num_nodes];
}
