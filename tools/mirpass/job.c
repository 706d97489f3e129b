#include "tools/mirpass/job.h"

#include "lib/module/module.h"
#include "lib/support/parallel.h"
#include "lib/support/sort.h"
#include "tools/mirpass/dialect_choice.h"
#include "tools/mirpass/statistics.h"
#include "tools/mirpass/target_choice.h"

#include <stdatomic.h>

enum {
    /* Starting a thread costs about as much as handling this much text. */
    BYTES_PER_WORKER = 64 << 10,
    /* Functions whose sizes differ by less are taken in file order. */
    SIZE_STEP = 32 << 10,
};

/* A part of a buffer that may still grow, and so move. */
typedef struct {
    const Buf *buf;
    size_t start, end;
} Span;

typedef struct FunctionResult {
    Outcome load_outcome, run_outcome;
    Str load_messages, run_messages;
    Span output, report;
    bool is_chosen;
} FunctionResult;

/* Whether the MIR has somewhere to go: a report takes its place on standard output. */
static bool prints_mir(const Job *job, const Options *options)
{
    if (!options->llc_compat && str_is(options->filetype, "null"))
        return false;
    bool report_is_on_stdout = !options->dag_output.len || str_is(options->dag_output, "-");
    if (job->has_report && report_is_on_stdout && !options->output.len)
        return false;
    return !str_is(options->output, "/dev/null");
}

Outcome job_prepare(Job *job, const Options *options)
{
    Pipeline *pipeline = &job->pipeline;
    pipeline->options = options;
    if (!options->pass_names.len && !options->minimal && !options->upgrade)
        return refuse(&job->messages, OUTCOME_UNSUPPORTED,
                      "no pass is given; use -run-pass=PASS (-list-passes lists them, and 'none' "
                      "just reads, verifies and prints)");
    if (options->filetype.ptr && !str_is(options->filetype, "null") &&
        !str_is(options->filetype, "asm"))
        return refuse(&job->messages, OUTCOME_UNSUPPORTED,
                      "-filetype=%s is not supported; mirpass prints only MIR",
                      options->filetype.ptr);
    Outcome outcome = resolve_passes(options, &job->arena, &pipeline->passes, &job->messages);
    if (outcome)
        return outcome;
    VEC_FOR_EACH(pass, &pipeline->passes.passes)
        job->has_report |= (*pass)->finish_report != nullptr;
    if (options->dag_output.ptr && !job->has_report)
        return refuse(&job->messages, OUTCOME_ERROR, "-dag-output needs -run-pass=post-ra-dag");

    pipeline->prints_mir = prints_mir(job, options);
    pipeline->pass_options = options->pass;
    pipeline->print_options = (MirPrintOptions){
        .style = options->minimal    ? MIR_STYLE_MINIMAL
                 : options->simplify ? MIR_STYLE_SIMPLIFIED
                                     : MIR_STYLE_FULL,
        .hides_debug_locs = options->debug_locs == CHOICE_OFF,
    };
    if (options->only_functions.ptr)
        job->only_functions = regex_compile("only-functions", options->only_functions);
    if (options->explain.len)
        job->explain = regex_compile("explain", options->explain);
    return OUTCOME_OK;
}

static Str span_text(Span span)
{
    return span.end == span.start ? STR("")
                                  : (Str){span.buf->data + span.start, span.end - span.start};
}

/* Empties `buf`. */
static Str keep(Arena *arena, Buf *buf)
{
    Str kept = {buf->len ? arena_copy(arena, buf->data, buf->len) : nullptr, buf->len};
    buf->len = 0;
    return kept;
}

static void note_unloadable(Job *job, uint32_t index)
{
    uint32_t known = atomic_load(&job->first_unloadable);
    while (index < known && !atomic_compare_exchange_weak(&job->first_unloadable, &known, index))
        continue;
}

static void handle_function(void *context, uint32_t worker_number, uint32_t index)
{
    Job *job = context;
    Worker *worker = &job->workers[worker_number];
    FunctionResult *result = &job->results[index];
    if (!result->is_chosen || index > atomic_load(&job->first_unloadable))
        return;
    Func *fn;
    result->load_outcome = pipeline_load(&job->pipeline, worker, index, &fn);
    result->load_messages = keep(&worker->kept, &worker->diag.text);
    if (result->load_outcome) {
        note_unloadable(job, index);
    } else if (job->pipeline.file.functions.data[index].is_output) {
        size_t output_start = worker->output.len, report_start = worker->report.len;
        result->run_outcome = pipeline_run(&job->pipeline, worker, fn);
        result->run_messages = keep(&worker->kept, &worker->diag.text);
        result->output = (Span){&worker->output, output_start, worker->output.len};
        result->report = (Span){&worker->report, report_start, worker->report.len};
    }
}

static Outcome choose_functions(Job *job)
{
    const MirFile *file = &job->pipeline.file;
    job->results = ARENA_ARRAY(&job->arena, FunctionResult, file->functions.len);
    bool any_matches = !job->only_functions;
    for (uint32_t index = 0; index < file->functions.len; index++) {
        /* One without a name is broken, and must get to say so. */
        Str name = file->functions.data[index].name;
        job->results[index].is_chosen =
            !job->only_functions || !name.len || regex_matches(job->only_functions, name);
        any_matches |= job->results[index].is_chosen;
    }
    if (!any_matches)
        return refuse(&job->messages, OUTCOME_ERROR, "no function in %s matches -only-functions=%s",
                      job->source->name, job->pipeline.options->only_functions.ptr);
    return OUTCOME_OK;
}

static void create_workers(Job *job)
{
    const Options *options = job->pipeline.options;
    const MirFile *file = &job->pipeline.file;
    size_t worthwhile = MIN(file->functions.len, file->source->text.len / BYTES_PER_WORKER);
    job->num_workers = options->jobs    ? MIN(options->jobs, MAX(file->functions.len, 1))
                       : worthwhile > 1 ? (uint32_t)MIN(worthwhile, available_processors())
                                        : 1;
    job->workers = ARENA_ARRAY(&job->arena, Worker, job->num_workers);
    for (Worker *worker = job->workers; worker != job->workers + job->num_workers; worker++) {
        worker->diag.source = job->source;
        worker->remarks = (Remarks){
            .prints = options->explain.ptr, .filter = job->explain, .arena = &worker->kept};
        if (options->time_passes)
            worker->phase_nanoseconds = ARENA_ARRAY(
                &worker->kept, uint64_t, PHASE_FIRST_PASS + job->pipeline.passes.passes.len);
    }
}

/* llc loads every function before it runs a pass on any, so those errors come first. */
static Outcome collect_messages(Job *job)
{
    const MirFile *file = &job->pipeline.file;
    for (uint32_t index = 0; index < file->functions.len; index++) {
        buf_str(&job->messages, job->results[index].load_messages);
        if (job->results[index].load_outcome)
            return job->results[index].load_outcome;
    }
    StrMap notes = {};
    VEC_FOR_EACH(index, &file->output_order) {
        /* A note about the CPU or the command would otherwise come once for each function. */
        Str messages = job->results[*index].run_messages;
        bool is_new = true;
        if (str_starts_with(messages, STR("note: ")))
            str_map_insert(&job->arena, &notes, messages, &is_new);
        if (is_new)
            buf_str(&job->messages, messages);
        if (job->results[*index].run_outcome)
            return job->results[*index].run_outcome;
    }
    return OUTCOME_OK;
}

static Outcome finish_report(Job *job, Diag *diag)
{
    VEC_FOR_EACH(index, &job->pipeline.file.output_order)
        VEC_PUSH(&job->arena, &job->report, span_text(job->results[*index].report));
    const Pass *const *pass = job->pipeline.passes.passes.data;
    while (!(*pass)->finish_report)
        pass++;
    bool finished =
        (*pass)->finish_report(&job->pipeline.pass_options, &job->arena, &job->report, diag);
    return finished ? OUTCOME_OK : OUTCOME_ERROR;
}

/* Item 0 prints the module, which can be megabytes, while the other workers start on functions. */
static void handle_item(void *context, uint32_t worker_number, uint32_t item)
{
    Job *job = context;
    if (item)
        handle_function(job, worker_number, (uint32_t)job->queue[item - 1]);
    else if (job->pipeline.prints_mir)
        mir_print_module(&job->module_text, &job->pipeline.file, &job->pipeline.print_options);
}

static void set_dialect(Pipeline *pipeline, Dialect dialect)
{
    mir_file_set_dialect(&pipeline->file, dialect);
    pipeline->pass_options.older_dialect = dialect.release && !dialect.upgrades;
}

static Outcome open_file(Job *job, const Source *source, Diag *diag)
{
    Pipeline *pipeline = &job->pipeline;
    const Options *options = pipeline->options;
    Source *renamed = arena_copy(&job->arena, source, sizeof(Source));
    if (options->module_name)
        renamed->name = options->module_name;
    if (!mir_file_open(&pipeline->file, &job->arena, renamed, diag))
        return OUTCOME_ERROR;
    MirReadOptions read = {.uses_call_sites = options->uses_call_sites,
                           .llc_compat = options->llc_compat};
    Outcome outcome =
        choose_target(options, &pipeline->passes, &pipeline->file, &read, &job->messages);
    if (!outcome)
        outcome = check_passes_fit(&pipeline->passes, read.target, &job->messages);
    if (outcome)
        return outcome;
    mir_file_list_functions(&pipeline->file, &read);
    set_dialect(pipeline, dialect_of_command(options, &pipeline->passes));
    return choose_functions(job);
}

static void free_workers(Job *job)
{
    for (uint32_t number = 0; number < job->num_workers; number++) {
        Worker *worker = &job->workers[number];
        arena_free(&worker->scratch);
        arena_free(&worker->kept);
        mir_cache_free(&worker->cache);
        diag_free(&worker->diag);
        buf_free(&worker->output);
        buf_free(&worker->report);
    }
}

/* The largest functions go first, so that the workers finish together. */
static void order_queue(Job *job)
{
    const MirFile *file = &job->pipeline.file;
    job->queue = ARENA_ARRAY(&job->arena, uint64_t, file->functions.len);
    for (uint32_t index = 0; index < file->functions.len; index++) {
        uint64_t size = job->num_workers > 1 ? file->functions.data[index].document.len : 0;
        job->queue[index] = ~(size / SIZE_STEP) << 32 | index;
    }
    sort_u64(job->queue, file->functions.len);
}

static void handle_items(Job *job)
{
    create_workers(job);
    order_queue(job);
    job->module_text.len = 0;
    atomic_store(&job->first_unloadable, UINT32_MAX);
    parallel_for(job->pipeline.file.functions.len + 1, job->num_workers, handle_item, job);
}

static void retry_in_older_dialect(Job *job)
{
    Dialect dialect = job->pipeline.file.dialect;
    if (!find_older_release(&job->pipeline, job->first_unloadable, &dialect))
        return;
    note_older_release(&job->messages, job->source, dialect);
    set_dialect(&job->pipeline, dialect);
    free_workers(job);
    for (uint32_t index = 0; index < job->pipeline.file.functions.len; index++)
        job->results[index] = (FunctionResult){.is_chosen = job->results[index].is_chosen};
    handle_items(job);
}

static Outcome run_functions(Job *job)
{
    const MirFile *file = &job->pipeline.file;
    handle_items(job);
    if (job->first_unloadable != UINT32_MAX)
        retry_in_older_dialect(job);
    VEC_PUSH(&job->arena, &job->output, buf_view(&job->module_text));
    VEC_FOR_EACH(index, &file->output_order)
        VEC_PUSH(&job->arena, &job->output, span_text(job->results[*index].output));
    return collect_messages(job);
}

Outcome job_run(Job *job, const Source *source)
{
    job->source = source;
    Diag diag = {.source = source};
    Outcome outcome = open_file(job, source, &diag);
    if (!outcome)
        outcome = run_functions(job);
    if (!outcome && job->pipeline.options->upgrade &&
        !mir_upgrade_module(&job->pipeline.file, &job->output.data[0], &diag))
        outcome = OUTCOME_ERROR;
    if (!outcome && job->has_report)
        outcome = finish_report(job, &diag);
    buf_str(&job->messages, buf_view(&diag.text));
    diag_free(&diag);
    if (!outcome && job->pipeline.options->stats)
        print_event_counts(&job->messages, job->workers, job->num_workers);
    if (!outcome && job->pipeline.options->time_passes)
        print_phase_times(&job->messages, &job->pipeline, job->workers, job->num_workers);
    return outcome;
}

void job_free(Job *job)
{
    free_workers(job);
    if (job->pipeline.file.module)
        ir_module_free(job->pipeline.file.module);
    regex_free(job->only_functions);
    regex_free(job->explain);
    buf_free(&job->messages);
    buf_free(&job->module_text);
    arena_free(&job->arena);
}
