/* One input file, taken through the pipeline on as many threads as pay. Nothing is written here,
 * and the results are the same whatever the number of threads. */
#pragma once

#include "tools/mirpass/pipeline.h"

typedef struct {
    Buf messages;  /* for standard error, in file order */
    StrVec output; /* the MIR, in pieces */
    StrVec report; /* what post-ra-dag wrote, in pieces */
    bool has_report;

    Arena arena;
    const Source *source;
    Pipeline pipeline;
    Regex *only_functions, *explain;
    Buf module_text;
    Worker *workers;
    uint32_t num_workers;
    uint64_t *queue; /* the low half of each is a function's index */
    struct FunctionResult *results;
    _Atomic uint32_t first_unloadable;
} Job;

/* Checks what can be checked without the input. `job` starts as {}; `options` must outlive it. */
Outcome job_prepare(Job *job, const Options *options);
/* The output lasts until job_free, and no longer than `source`. */
Outcome job_run(Job *job, const Source *source);
void job_free(Job *job);
