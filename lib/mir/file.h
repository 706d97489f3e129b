/* A whole MIR file, for the driver:
 *
 *     mir_file_open            finds the documents and the IR module, whose triple picks the target
 *     mir_file_list_functions  pairs the documents with the IR functions
 *     mir_read_function        on any thread, for each of `functions`; then verify, passes and
 *     mir_print_function
 *
 * The output is mir_print_module's text, then that of each function in `output_order`. */
#pragma once

#include "lib/ir/func.h"
#include "lib/mir/dialect/dialect.h"
#include "lib/support/map.h"

typedef struct {
    const Target *target;
    /* From the command line. A function's attributes override the CPU and precede the features. */
    SubtargetSpec spec;
    Str module_triple; /* written into the module unless empty: llc does so only for -mtriple */
    /* -emit-call-site-info or -call-graph-section. Under llc_compat, `callSites` is an error
     * without one; otherwise it is always kept. */
    bool uses_call_sites;
    bool llc_compat;
} MirReadOptions;

typedef enum {
    MIR_STYLE_FULL,
    MIR_STYLE_SIMPLIFIED, /* -simplify-mir */
    MIR_STYLE_MINIMAL,    /* -minimal: the least that loads back as the same function */
} MirStyle;

typedef struct {
    MirStyle style;
    bool hides_debug_locs; /* -mir-debug-loc=false */
} MirPrintOptions;

typedef struct {
    Str name;     /* empty if the document is too broken to say */
    Str document; /* empty for an IR function that has none: it is not verified on loading */
    const struct IrGlobal *ir_function;
    bool is_redefinition;
    /* False if the IR only declares it: it is then loaded and verified, but not run or printed. */
    bool is_output;
} MirFunction;

/* Read-only after mir_file_list_functions. */
typedef struct {
    const Source *source;
    Arena *arena;
    struct IrModule *module; /* made up if the file has none */
    bool has_module;
    MirReadOptions options;
    Dialect dialect;
    /* Of a function's document: in the dialect, and in LLVM 22's. */
    const struct YamlType *format, *newest_format;
    /* Documents in file order, which is the order of errors; then the other IR definitions. */
    VEC(MirFunction) functions;
    U32Vec output_order; /* positions in `functions`, in the module's order */
} MirFile;

/* What one worker keeps from function to function. Starts as {}. */
typedef struct {
    Arena arena;
    StrMap subtargets;
    struct OlderCache *older;
    AgeEvidence evidence; /* the best so far that the file is in its older dialect */
} MirCache;

/* Returns false after an error. `arena` must outlive every function. */
bool mir_file_open(MirFile *file, Arena *arena, const Source *source, Diag *diag);
/* Faults in the documents are left for mir_read_function to report. */
void mir_file_list_functions(MirFile *file, const MirReadOptions *options);
/* May be called again, while no function is being read, to try another dialect. */
void mir_file_set_dialect(MirFile *file, Dialect dialect);

/* Loads `file->functions.data[index]` into `arena`; nullptr after an error. The function lasts no
 * longer than `cache`. It is not verified yet. */
Func *mir_read_function(const MirFile *file, uint32_t index, MirCache *cache, Arena *arena,
                        Diag *diag);
/* Before the cache serves the file in another dialect. */
void mir_cache_forget_dialect(MirCache *cache);
void mir_cache_free(MirCache *cache);

/* Each appends one document, with its markers. */
void mir_print_module(Buf *out, const MirFile *file, const MirPrintOptions *options);
/* Under -upgrade, brings what mir_print_module printed into LLVM 22's syntax. False after an error.
 */
bool mir_upgrade_module(const MirFile *file, Str *printed, Diag *diag);
void mir_print_function(Buf *out, const Func *fn, const MirPrintOptions *options);
