/* A pass is one constant record that says what it needs, what it keeps, and how to run. It works on
 * one function, on any thread, so it holds no state outside the function's arena. */
#pragma once

#include "lib/ir/func.h"

typedef enum {
    ANALYSIS_DOMINATORS = 1 << 0,
    ANALYSIS_LOOPS = 1 << 1,
    ANALYSIS_SLOT_INDEXES = 1 << 2,
    ANALYSIS_LIVE_INTERVALS = 1 << 3,
    ANALYSES_OF_CFG = ANALYSIS_DOMINATORS | ANALYSIS_LOOPS,
    ANALYSES_ALL = ANALYSES_OF_CFG | ANALYSIS_SLOT_INDEXES | ANALYSIS_LIVE_INTERVALS,
} AnalysisKind;

typedef enum {
    CHOICE_DEFAULT,
    CHOICE_OFF,
    CHOICE_ON,
} Choice;

typedef enum {
    ANTI_DEPS_DEFAULT,
    ANTI_DEPS_NONE,
    ANTI_DEPS_CRITICAL,
    ANTI_DEPS_ALL,
} AntiDepMode;

typedef enum {
    DAG_TEXT,
    DAG_EDGES,
    DAG_JSON,
    DAG_DOT,
    DAG_SVG,
} DagFormat;

/* The command line's flags for single passes. */
typedef struct {
    bool verify_coalescing;
    Choice post_ra_scheduler;
    AntiDepMode break_anti_dependencies;
    DagFormat dag_format;
    bool dag_all_edges; /* also draw the ordering edges that others imply */
    /* The command is one that only an older LLVM accepts, and is answered in its terms. */
    bool older_dialect;
} PassOptions;

typedef struct {
    Func *fn;
    const PassOptions *options;
    Buf *report; /* for a pass with `finish_report`: this function's part */
} PassRun;

typedef enum {
    PASS_UNCHANGED,
    PASS_CHANGED,
    PASS_FAILED,   /* it has put an error in fn->diag */
    PASS_BAD_CODE, /* the verifier has put its findings there */
} PassResult;

typedef struct Pass {
    const char *name;
    const char *title;   /* llc's name for it in banners: "SI Fold Operands" */
    const char *summary; /* one line for -list-passes */
    uint32_t needs_properties, sets_properties, clears_properties; /* FuncProperty bits */
    uint32_t needs_analyses, keeps_analyses;                       /* AnalysisKind bits */
    bool skips_optnone; /* an optimisation, which leaves `optnone` functions alone */
    /* Optional: false refuses the pass on that target. */
    bool (*supports)(const Target *target);
    PassResult (*run)(const PassRun *run);
    /* Optional, for a pass that writes a report beside the MIR: turns `pieces`, the functions'
     * parts in file order, into those of the finished file. False after an error in `diag`. */
    bool (*finish_report)(const PassOptions *options, Arena *arena, StrVec *pieces, Diag *diag);
} Pass;
