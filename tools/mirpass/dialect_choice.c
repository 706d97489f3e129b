/* A file is tried as an older release's only once LLVM 22's reading has failed, so what llc 22
 * accepts keeps its meaning and pays nothing. */
#include "tools/mirpass/dialect_choice.h"

typedef struct {
    bool loads;
    AgeEvidence evidence;
} Trial;

Dialect dialect_of_command(const Options *options, const PassList *passes)
{
    Dialect dialect = {.release = options->from_release, .upgrades = options->upgrade};
    if (!dialect.release && (options->upgrade || passes->uses_old_name))
        dialect.release = RELEASE_22;
    if (dialect.release == RELEASE_22 && options->from_release && !passes->uses_old_name)
        return (Dialect){0};
    return dialect;
}

/* Loads function `failed` as `release` spells it and, if that works and `tries_all`, the others. */
static Trial try_release(const Pipeline *pipeline, Release release, uint32_t failed, bool tries_all)
{
    Arena arena = {0};
    Pipeline older = *pipeline;
    older.file.arena = &arena;
    mir_file_set_dialect(&older.file, (Dialect){.release = release, .upgrades = true});
    Worker worker = {.diag.source = pipeline->file.source};
    Func *fn;
    bool loads = !pipeline_load(&older, &worker, failed, &fn);
    for (uint32_t index = 0; loads && tries_all && index < older.file.functions.len; index++)
        loads = index == failed || !pipeline_load(&older, &worker, index, &fn);
    Trial trial = {loads, worker.cache.evidence};
    arena_free(&worker.scratch);
    mir_cache_free(&worker.cache);
    diag_free(&worker.diag);
    arena_free(&arena);
    return trial;
}

bool find_older_release(const Pipeline *pipeline, uint32_t failed, Dialect *dialect)
{
    if (pipeline->options->from_release)
        return false;
    Release printer = release_of_printed(pipeline->file.functions.data[failed].document);
    if (printer == RELEASE_22)
        return false;
    /* Tests are often cut from an llc's output and then kept up by hand, so the keys of the
     * releases that cannot be run any more are no proof. */
    if (printer >= RELEASE_14) {
        Trial trial = try_release(pipeline, printer, failed, false);
        if (trial.loads && trial.evidence == EVIDENCE_NAME) {
            dialect->release = printer;
            return true;
        }
    }
    /* Without -upgrade, something left out is a fault to report and no sign of age. */
    AgeEvidence enough = dialect->upgrades ? EVIDENCE_NONE : EVIDENCE_SURPLUS;
    Release to_blame = RELEASE_NONE;
    for (Release release = RELEASE_19; release != RELEASE_NONE; release--) {
        Trial trial = try_release(pipeline, release, failed, true);
        if (trial.loads && trial.evidence >= enough) {
            dialect->release = release;
            return true;
        }
        if (trial.evidence == EVIDENCE_NAME && (!to_blame || release == printer))
            to_blame = release;
    }
    if (to_blame)
        dialect->release = to_blame;
    return to_blame != RELEASE_NONE;
}

void note_older_release(Buf *messages, const Source *source, Dialect dialect)
{
    buf_printf(messages, "mirpass: note: %s is read as MIR of LLVM %u%s\n", source->name,
               release_number(dialect.release),
               dialect.upgrades ? "" : "; -upgrade prints it for LLVM 22");
}
