#include "tools/mirpass/golden/golden.h"

#include "lib/support/clock.h"
#include "lib/support/file_io.h"
#include "lib/support/parallel.h"
#include "tools/mirpass/diff.h"
#include "tools/mirpass/golden/cases.h"
#include "tools/mirpass/job.h"
#include "tools/mirpass/run_line.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    const Options *options;
    GoldenCases cases;
    Regex *ignore;
    bool shows_progress;
    atomic_uint finished;
} GoldenRun;

/* The flags of the first RUN line that mirpass can serve, under those of the command line. */
static Outcome options_from_run_line(const Options *given, const Source *source, Arena *arena,
                                     Options *options, Buf *messages)
{
    Buf complaints = {};
    Str rest = source->text;
    bool found = false;
    for (RunLine line; !found && next_run_line(arena, &rest, &line);) {
        Job trial = {};
        *options = DEFAULT_OPTIONS;
        found = !line.expects_failure && !options_parse(options, arena, line.words, &complaints) &&
                options->pass_names.len &&
                !options_parse(options, arena, given->words, &complaints) &&
                !job_prepare(&trial, options);
        buf_str(&complaints, buf_view(&trial.messages));
        job_free(&trial);
    }
    if (!found) {
        buf_str(messages, buf_view(&complaints));
        refuse(messages, OUTCOME_ERROR, "%s has no RUN line that runs a pass; give -run-pass",
               source->name);
    }
    buf_free(&complaints);
    return found ? OUTCOME_OK : OUTCOME_ERROR;
}

/* Fills in the case's output and messages. */
static Outcome produce_output(const Options *given, GoldenCase *test)
{
    Source source;
    if (!source_load(&source, test->input.ptr))
        return refuse(&test->messages, OUTCOME_ERROR, "cannot read %s: %s", test->input.ptr,
                      strerror(errno));
    Job job = {};
    Options options = *given;
    Outcome outcome = OUTCOME_OK;
    if (!given->pass_names.len)
        outcome = options_from_run_line(given, &source, &job.arena, &options, &job.messages);
    options.output = options.filetype = options.dag_output = (Str){};
    options.jobs = 1;
    options.module_name = basename(test->input.ptr);
    if (!outcome)
        outcome = job_prepare(&job, &options);
    if (!outcome)
        outcome = job_run(&job, &source);
    buf_join(&test->output, job.report);
    buf_join(&test->output, job.output);
    SWAP(test->messages, job.messages);
    job_free(&job);
    source_free(&source);
    return outcome;
}

static Str masked(const Regex *ignore, Str text, Buf *storage)
{
    if (!ignore || !text.len)
        return text;
    regex_replace_all(ignore, text, STR("<ignored>"), storage);
    return buf_view(storage);
}

static Verdict compare_with_golden(const GoldenRun *run, GoldenCase *test)
{
    bool updates = run->options->update_golden;
    Source golden;
    if (!source_load(&golden, test->golden.ptr)) {
        if (errno != ENOENT) {
            refuse(&test->messages, OUTCOME_ERROR, "cannot read %s: %s", test->golden.ptr,
                   strerror(errno));
            return CASE_ERROR;
        }
        if (!updates)
            buf_printf(&test->messages, "there is no %s; -update-golden writes it\n",
                       test->golden.ptr);
        return updates ? CASE_UPDATED : CASE_LACKS_GOLDEN;
    }
    Buf storage[2] = {};
    Str want = masked(run->ignore, golden.text, &storage[0]);
    Str got = masked(run->ignore, buf_view(&test->output), &storage[1]);
    Verdict verdict = str_equal(want, got) ? CASE_MATCHES : updates ? CASE_UPDATED : CASE_DIFFERS;
    if (verdict == CASE_DIFFERS)
        diff_unified(&test->diff, want, got, test->golden.ptr, test->input.ptr);
    buf_free(&storage[0]);
    buf_free(&storage[1]);
    source_free(&golden);
    return verdict;
}

static void handle_case(void *context, uint32_t worker, uint32_t index)
{
    GoldenRun *run = context;
    GoldenCase *test = &run->cases.data[index];
    uint64_t start = nanoseconds_now();
    test->verdict =
        produce_output(run->options, test) ? CASE_ERROR : compare_with_golden(run, test);
    if (test->verdict != CASE_UPDATED)
        buf_free(&test->output);
    test->seconds = (double)(nanoseconds_now() - start) / 1e9;
    uint32_t finished = atomic_fetch_add(&run->finished, 1) + 1;
    if (run->shows_progress && worker == 0)
        fprintf(stderr, "\r%u of %u", finished, run->cases.len);
}

/* Runs after the workers have ended, so that an interrupt cannot leave half a file. */
static void write_golden(Arena *arena, GoldenCase *test)
{
    if (create_folders_for(arena, test->golden) &&
        replace_file(test->golden.ptr, (Str[]){buf_view(&test->output)}, 1))
        return;
    refuse(&test->messages, OUTCOME_ERROR, "cannot write %s: %s", test->golden.ptr,
           strerror(errno));
    test->verdict = CASE_ERROR;
}

static bool asks_for_messages(const Options *options)
{
    return options->explain.ptr || options->stats || options->time_passes ||
           options->print_changed || options->print_before.len || options->print_after.len ||
           options->print_before_all || options->print_after_all;
}

/* Returns whether all went well. */
static bool print_results(const GoldenRun *run, Buf *out)
{
    bool colour = isatty(STDOUT_FILENO), verbose = asks_for_messages(run->options);
    uint32_t counts[NUM_VERDICTS] = {};
    VEC_FOR_EACH(test, &run->cases) {
        counts[test->verdict]++;
        if (test->verdict != CASE_MATCHES || verbose)
            buf_printf(out, "%s: %s\n", verdict_name(test->verdict), test->input.ptr);
        if ((test->verdict != CASE_MATCHES && test->verdict != CASE_UPDATED) || verbose)
            buf_str(out, buf_view(&test->messages));
        if (colour)
            diff_colour(out, buf_view(&test->diff));
        else
            buf_str(out, buf_view(&test->diff));
    }
    if (run->options->update_golden)
        buf_printf(out, "%u updated, %u unchanged", counts[CASE_UPDATED], counts[CASE_MATCHES]);
    else
        buf_printf(out, "%u passed, %u differed, %u missing", counts[CASE_MATCHES],
                   counts[CASE_DIFFERS], counts[CASE_LACKS_GOLDEN]);
    buf_printf(out, ", %u error%s\n", counts[CASE_ERROR], counts[CASE_ERROR] == 1 ? "" : "s");
    return counts[CASE_MATCHES] + counts[CASE_UPDATED] == run->cases.len;
}

static Outcome report(const GoldenRun *run, Buf *messages)
{
    Buf text = {};
    Outcome outcome = print_results(run, &text) ? OUTCOME_OK : OUTCOME_ERROR;
    if (write_output(STR("-"), (Str[]){buf_view(&text)}, 1, messages))
        outcome = OUTCOME_ERROR;
    if (run->options->junit.ptr) {
        text.len = 0;
        print_junit(&text, &run->cases);
        if (write_output(run->options->junit, (Str[]){buf_view(&text)}, 1, messages))
            outcome = OUTCOME_ERROR;
    }
    buf_free(&text);
    return outcome;
}

/* Says once what would be wrong with every input. */
static Outcome check_command(const Options *options, Buf *messages)
{
    if (!options->golden.len)
        return refuse(messages, OUTCOME_ERROR, "-golden needs a folder");
    if (options->output.ptr || options->dag_output.ptr || options->filetype.ptr)
        return refuse(messages, OUTCOME_ERROR,
                      "-golden decides where output goes; leave out -o, -dag-output and -filetype");
    Job trial = {};
    Outcome outcome = options->pass_names.len ? job_prepare(&trial, options) : OUTCOME_OK;
    buf_str(messages, buf_view(&trial.messages));
    job_free(&trial);
    return outcome;
}

Outcome run_golden(const Options *options, Buf *messages)
{
    Arena arena = {};
    GoldenRun run = {.options = options, .shows_progress = isatty(STDERR_FILENO)};
    Outcome outcome = check_command(options, messages);
    if (!outcome)
        outcome = find_cases(options, &arena, &run.cases, messages);
    if (!outcome) {
        if (options->golden_ignore.len)
            run.ignore = regex_compile("golden-ignore", options->golden_ignore);
        parallel_for(run.cases.len, options->jobs ? options->jobs : available_processors(),
                     handle_case, &run);
        if (run.shows_progress)
            fputs("\r\033[K", stderr);
        VEC_FOR_EACH(test, &run.cases) {
            if (test->verdict == CASE_UPDATED)
                write_golden(&arena, test);
        }
        outcome = report(&run, messages);
    }
    VEC_FOR_EACH(test, &run.cases) {
        buf_free(&test->messages);
        buf_free(&test->diff);
        buf_free(&test->output);
    }
    regex_free(run.ignore);
    arena_free(&arena);
    return outcome;
}
