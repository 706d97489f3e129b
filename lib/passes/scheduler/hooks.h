/* What a target decides about scheduling after register allocation. */
#pragma once

#include "lib/analysis/dep_graph/graph.h"
#include "lib/passes/pass.h"

/* What a pipeline says about issuing a node now. The scheduler keeps ready nodes by opcode, so an
 * answer that holds for a whole opcode spares it from asking about thousands of them. */
typedef enum {
    ISSUE_NOW,
    ISSUE_AS_LAST_RESORT, /* and no node of this opcode would fare better */
    WAIT,
    WAIT_WITH_OPCODE, /* as must every node of this opcode */
    WAIT_FOR_NOOP,    /* time alone will not do: an empty cycle has to hold a no-op */
} Verdict;

/* The state of a processor while a region is issued. A target's own record starts with this one. */
typedef struct Pipeline Pipeline;
struct Pipeline {
    void (*start_region)(Pipeline *pipeline);
    Verdict (*judge)(Pipeline *pipeline, const DepNode *node);
    /* True if that filled the cycle, and the pipeline has moved on to the next. */
    bool (*issue)(Pipeline *pipeline, const DepNode *node);
    /* Ends the current cycle and `cycles - 1` empty ones. */
    void (*advance)(Pipeline *pipeline, uint32_t cycles);
    /* Only for a pipeline that answers WAIT_FOR_NOOP. Spends a cycle on the opcode it returns. */
    Opcode (*issue_noop)(Pipeline *pipeline);
};

typedef struct SchedulerHooks {
    bool runs_on_every_cpu; /* otherwise the CPU's model decides */
    AntiDepMode anti_deps;

    /* The others are optional. Without a pipeline, any number of nodes issue in a cycle. */
    Pipeline *(*create_pipeline)(const DepGraph *graph);
    /* Whether the processor makes one operation of `instr` and the branch that ends its region. */
    bool (*fuses)(const Instr *instr, const Instr *branch);
    /* Registers too scarce to spend on an anti-dependence that is off the critical path. */
    const RegClass *(*scarce_class)(const Subtarget *st);
} SchedulerHooks;
