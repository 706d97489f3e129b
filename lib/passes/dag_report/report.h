/* The formats of -run-pass=post-ra-dag, and what they share. */
#pragma once

#include "lib/passes/dag_report/implied.h"
#include "lib/passes/pass.h"

/* One region's graph, ready to be written. */
typedef struct {
    Buf *out;
    const PassOptions *options;
    DepGraph *graph;
    uint32_t number; /* among the function's regions that are not empty, from 0 */
    Buf text;        /* for view_instr_text and its like; each use replaces the last */
    ImpliedEdges implied;

    /* Set by view_analyse. */
    U32Vec path; /* the critical path's nodes, first to last */
    uint32_t path_cycles;
    VEC(const DepEdge *) path_edges; /* by node: the edge by which the path enters it, or nullptr */
} RegionView;

/* A report is `prologue`, the functions, and `epilogue`. */
typedef struct {
    const char *prologue, *epilogue;
    const char *separator;                   /* before every function; the first one's is dropped */
    void (*open_function)(RegionView *view); /* optional */
    void (*region)(RegionView *view);
    const char *function_end;
} ReportFormat;

extern const ReportFormat dag_text_format, dag_edges_format, dag_json_format, dag_dot_format;

/* By the other end, then the kind's name, then the register's. */
void view_sort_preds(RegionView *view);
/* Sorts all edges, measures the graph and finds its critical path. */
void view_analyse(RegionView *view);
bool view_is_on_path(const RegionView *view, uint32_t node);
Str dep_kind_name(DepKind kind);
/* "3" or "exit" */
void view_print_node(const RegionView *view, uint32_t node);
/* " data $eax latency 1", and a newline */
void view_print_edge(const RegionView *view, const DepEdge *edge);
/* The instruction in full; for a bundle, a line for each member. */
Str view_instr_text(RegionView *view, const Instr *head);
/* "bb.2: 18 instructions, critical path 9 cycles" */
void view_print_summary(const RegionView *view);

static inline void view_print_number(const RegionView *view, const char *before, uint64_t number)
{
    buf_text(view->out, before);
    buf_u64(view->out, number);
}
