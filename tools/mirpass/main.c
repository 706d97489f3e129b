/* mirpass: reads LLVM Machine IR, runs back-end passes on it, and prints it. */
#include "lib/support/file_io.h"
#include "tools/mirpass/fallback.h"
#include "tools/mirpass/golden/golden.h"
#include "tools/mirpass/job.h"
#include "tools/mirpass/target_choice.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static void flush_messages(Buf *messages)
{
    write_all(STDERR_FILENO, (Str[]){buf_view(messages)}, 1);
    messages->len = 0;
}

static Outcome print_information(const Options *options, Buf *messages)
{
    Buf text = {};
    if (options->help)
        options_print_help(&text);
    else if (options->version)
        buf_text(&text, "mirpass " MIRPASS_VERSION ", matching llc of LLVM version 22.1.8\n"
                        "  Default target: " DEFAULT_TRIPLE_TEXT "\n"
                        "  Targets: X86, PowerPC, AMDGPU (amdgcn)\n");
    else
        print_pass_list(&text);
    Outcome outcome = write_output(STR("-"), (Str[]){buf_view(&text)}, 1, messages);
    buf_free(&text);
    return outcome;
}

static Outcome check_language(const Options *options, Str input, Buf *messages)
{
    if (options->language.len ? str_is(options->language, "mir")
                              : str_ends_with(input, STR(".mir")))
        return OUTCOME_OK;
    if (options->language.len || str_ends_with(input, STR(".ll")) ||
        str_ends_with(input, STR(".bc")))
        return refuse(
            messages, OUTCOME_UNSUPPORTED,
            "run-pass is for .mir file only; llc -stop-before=PASS makes MIR from LLVM IR");
    if (options->llc_compat)
        return refuse(messages, OUTCOME_UNSUPPORTED,
                      "run-pass is for .mir file only; add -x mir if '%s' is MIR", input.ptr);
    return OUTCOME_OK;
}

static Outcome load_input(Source *source, Str input, Buf *messages)
{
    bool is_stdin = str_is(input, "-");
    if (is_stdin && isatty(STDIN_FILENO)) {
        buf_text(messages, "mirpass: note: reading MIR from the terminal; Ctrl-D ends it\n");
        flush_messages(messages);
    }
    if ((!is_stdin || fallback_keep_stdin()) && source_load(source, input.ptr))
        return OUTCOME_OK;
    return refuse(messages, OUTCOME_ERROR, "%s: Could not open input file: %s", input.ptr,
                  errno == EFBIG ? "it is over the limit of 1 GiB" : strerror(errno));
}

/* llc writes in.mir's result to in.s. */
static Str output_path(const Options *options, Str input, Arena *arena)
{
    if (options->output.len || !options->llc_compat || str_is(input, "-") ||
        str_is(options->filetype, "null"))
        return options->output;
    if (str_ends_with(input, STR(".mir")))
        input.len -= strlen(".mir");
    return str_format(arena, "%.*s.s", STR_ARG(input));
}

static Outcome run_single(Job *job, const Options *options)
{
    Buf *messages = &job->messages;
    if (options->inputs.len > 1)
        return refuse(messages, OUTCOME_ERROR,
                      "there are several inputs ('%s', '%s'); only -golden takes more than one",
                      options->inputs.data[0].ptr, options->inputs.data[1].ptr);
    if (options->update_golden || options->golden_ignore.ptr || options->junit.ptr)
        return refuse(messages, OUTCOME_ERROR,
                      "-update-golden, -golden-ignore and -junit need -golden=DIR");
    Str input = options->inputs.len ? options->inputs.data[0] : STR("-");
    Source *source = ARENA_NEW(&job->arena, Source);
    Outcome outcome = job_prepare(job, options);
    if (!outcome)
        outcome = check_language(options, input, messages);
    if (!outcome)
        outcome = load_input(source, input, messages);
    if (!outcome)
        outcome = job_run(job, source);
    if (outcome)
        return outcome;

    flush_messages(messages);
    if (job->has_report)
        outcome = write_output(options->dag_output, job->report.data, job->report.len, messages);
    if (!outcome && job->pipeline.prints_mir)
        outcome = write_output(output_path(options, input, &job->arena), job->output.data,
                               job->output.len, messages);
    return outcome;
}

static bool is_called_llc(const char *path)
{
    Str name = str_of(basename(path));
    return str_is(name, "llc") || str_starts_with(name, STR("llc-"));
}

int main(int argc, char **argv)
{
    /* Never freed: the system takes the memory back faster than we could. */
    static Job job;
    static Options options;
    options = DEFAULT_OPTIONS;
    options.llc_compat = argc && is_called_llc(argv[0]);
    StrVec words = {};
    for (int at = 1; at < argc; at++)
        VEC_PUSH(&job.arena, &words, str_of(argv[at]));

    Outcome outcome = options_parse(&options, &job.arena, words, &job.messages);
    if (!outcome && (options.help || options.version || options.list_passes))
        outcome = print_information(&options, &job.messages);
    else if (!outcome)
        outcome =
            options.golden.ptr ? run_golden(&options, &job.messages) : run_single(&job, &options);

    if (outcome == OUTCOME_UNSUPPORTED && !options.golden.ptr)
        fallback_exec(argv, &job.messages);
    flush_messages(&job.messages);
    if (outcome == OUTCOME_BAD_CODE && options.llc_compat) {
        /* `not --crash llc` expects the signal, but nobody wants a core file from it. */
        setrlimit(RLIMIT_CORE, &(struct rlimit){});
        abort();
    }
    return outcome ? EXIT_FAILURE : EXIT_SUCCESS;
}
