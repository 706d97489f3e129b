/* A file is tried as an older release's only once LLVM 22's reading has failed, so what llc 22
 * accepts keeps its meaning and pays nothing. */
#include "tools/mirpass/dialect_choice.h"

enum {
    LARGEST_TEST = 256 << 10,
};

typedef struct {
    bool loads;
    AgeEvidence evidence;
} Trial;

Dialect dialect_of_command(const Options *options, const PassList *passes)
{
    Dialect dialect = {.release = options->from_release,
                       .is_stated = options->from_release != RELEASE_NONE,
                       .upgrades = options->upgrade};
    if (!dialect.release || dialect.release == RELEASE_22)
        dialect.release = options->upgrade || passes->uses_old_name ? RELEASE_22 : RELEASE_NONE;
    return dialect;
}

/* Most failures are plain faults, so the trials share their memory and what they have cached. */
typedef struct {
    Pipeline pipeline;
    Arena formats;
    Worker worker;
    uint32_t failed;
} Search;

/* Loads the failed function as `release` spells it and, if that works, the others.
 */
static Trial try_release(Search *search, Release release)
{
    Pipeline *pipeline = &search->pipeline;
    Worker *worker = &search->worker;
    arena_reset(&search->formats);
    mir_file_set_dialect(&pipeline->file, (Dialect){.release = release, .upgrades = true});
    mir_cache_forget_dialect(&worker->cache);
    Func *fn;
    bool loads = !pipeline_load(pipeline, worker, search->failed, &fn);
    for (uint32_t index = 0; loads && index < pipeline->file.functions.len; index++)
        loads = index == search->failed || !pipeline_load(pipeline, worker, index, &fn);
    worker->diag.text.len = 0;
    return (Trial){loads, worker->cache.evidence};
}

/* `printer` is the release that the keys point to. */
static Release search_releases(Search *search, Release printer, AgeEvidence enough)
{
    if (printer >= RELEASE_14) {
        Trial trial = try_release(search, printer);
        if (trial.loads && trial.evidence == EVIDENCE_NAME)
            return printer;
    }
    Release to_blame = RELEASE_NONE;
    for (Release release = RELEASE_19; release != RELEASE_NONE; release--) {
        Trial trial = try_release(search, release);
        if (trial.loads && trial.evidence >= enough)
            return release;
        if (trial.evidence == EVIDENCE_NAME && (!to_blame || release == printer))
            to_blame = release;
    }
    return to_blame;
}

bool find_older_release(const Pipeline *pipeline, uint32_t failed, Dialect *dialect)
{
    Str document = pipeline->file.functions.data[failed].document;
    Release printer = release_of_printed(document);
    if (dialect->is_stated || printer == RELEASE_22)
        return false;
    /* Tests are often cut from an llc's output and then kept up by hand, so their keys are only a
     * hint. A large file is as llc printed it, and is not worth loading twice. */
    if (printer >= RELEASE_14 && pipeline->file.source->text.len > LARGEST_TEST &&
        str_find(document, STR("\n  savePoint:       '"))) {
        dialect->release = printer;
        return true;
    }
    Search search = {.pipeline = *pipeline, .failed = failed};
    search.pipeline.file.arena = &search.formats;
    search.worker.diag.source = pipeline->file.source;
    /* Without -upgrade, something left out is a fault to report and no sign of age. */
    Release found =
        search_releases(&search, printer, dialect->upgrades ? EVIDENCE_NONE : EVIDENCE_SURPLUS);
    arena_free(&search.worker.scratch);
    mir_cache_free(&search.worker.cache);
    diag_free(&search.worker.diag);
    arena_free(&search.formats);
    if (found)
        dialect->release = found;
    return found != RELEASE_NONE;
}

void note_older_release(Buf *messages, const Source *source, Dialect dialect)
{
    buf_printf(messages, "mirpass: note: %s is read as MIR of LLVM %u%s\n", source->name,
               release_number(dialect.release),
               dialect.upgrades ? "" : "; -upgrade prints it for LLVM 22");
}
