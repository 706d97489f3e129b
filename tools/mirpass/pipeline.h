/* One function's way from text to text: read, verify, each pass, print. */
#pragma once

#include "lib/ir/remark.h"
#include "tools/mirpass/pass_names.h"

/* Read-only, and shared by the workers. */
typedef struct {
    const Options *options;
    PassOptions pass_options;
    MirPrintOptions print_options;
    PassList passes;
    MirFile file;
    bool prints_mir;
} Pipeline;

/* What -time-passes tells apart; each pass is a phase too, from PHASE_FIRST_PASS on. */
typedef enum {
    PHASE_READ,
    PHASE_VERIFY,
    PHASE_PRINT,
    PHASE_FIRST_PASS,
} Phase;

/* What one thread keeps from function to function. */
typedef struct {
    Arena scratch; /* the current function */
    Arena kept;    /* what outlives it */
    MirCache cache;
    Remarks remarks;
    Diag diag;
    Buf output, report;
    uint64_t *phase_nanoseconds; /* nullptr unless -time-passes */
    uint64_t clock;
    char gap[128]; /* keeps the next worker off the cache lines that this one writes */
} Worker;

/* The first step reads and verifies, and the second does the rest. Both append to the worker's
 * `diag`, and the second to its `output` and `report`. */
Outcome pipeline_load(const Pipeline *pipeline, Worker *worker, uint32_t index, Func **fn);
Outcome pipeline_run(const Pipeline *pipeline, Worker *worker, Func *fn);
