#include "test/fuzz/properties.h"

#include "tools/mirpass/job.h"
#include "tools/mirpass/run_line.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Arena arena;
    Str input;
    Options options;
} Trial;

typedef struct {
    Outcome outcome;
    Str output, messages;
} Result;

/* Keeps only the flags that choose a target or a mode: others could name files or run programs. */
static Trial start_trial(Str input)
{
    Trial trial = {.input = input};
    Options given = DEFAULT_OPTIONS;
    RunLine line;
    Buf ignored = {};
    if (next_run_line(&trial.arena, &input, &line))
        options_parse(&given, &trial.arena, line.words, &ignored);
    buf_free(&ignored);
    trial.options = (Options){
        .triple = given.triple,
        .arch = given.arch,
        .cpu = given.cpu,
        .features = given.features,
        .opt_level = given.opt_level,
        .llc_compat = given.llc_compat,
        .upgrade = given.upgrade,
        .from_release = given.from_release,
        .uses_call_sites = true,
        .pass = given.pass,
        .jobs = 1,
    };
    trial.options.pass.post_ra_scheduler = CHOICE_ON;
    trial.options.pass.dag_format = (DagFormat)(trial.input.len % DAG_SVG);
    return trial;
}

static Result run(Trial *trial, Options options, Str pass, Str text)
{
    options.pass_names = (StrVec){&pass, 1, 1};
    Source source;
    source_from_text(&source, "input.mir", text);
    Job job = {};
    Result result = {.outcome = job_prepare(&job, &options)};
    if (!result.outcome)
        result.outcome = job_run(&job, &source);
    Buf output = {};
    if (!result.outcome)
        buf_join(&output, job.output);
    result.output = str_copy(&trial->arena, buf_view(&output));
    result.messages = str_copy(&trial->arena, buf_view(&job.messages));
    buf_free(&output);
    job_free(&job);
    source_free(&source);
    return result;
}

static void require(const Trial *trial, bool holds, const char *property, Str detail)
{
    if (holds)
        return;
    fprintf(stderr, "%.*s\n=== broken property: %s\n%.*s\n", STR_ARG(trial->input), property,
            STR_ARG(detail));
    abort();
}

/* The flags of a later reading: -upgrade has done its work, and a guess needs the RUN line. */
static Result read_again(Trial *trial, Options options, Str printed)
{
    if (options.upgrade)
        options.from_release = RELEASE_NONE;
    options.upgrade = false;
    Str rest = trial->input;
    Str first_line = str_split(&rest, '\n');
    Buf text = {};
    if (str_starts_with(first_line, STR("#"))) {
        buf_str(&text, first_line);
        buf_char(&text, '\n');
    }
    buf_str(&text, printed);
    Result result = run(trial, options, STR("none"), buf_view(&text));
    buf_free(&text);
    return result;
}

static Result reload(Trial *trial, Options options, Str printed)
{
    Result again = read_again(trial, options, printed);
    require(trial, !again.outcome, "the output loads", again.messages);
    return again;
}

/* As in llc, each reading adds -mattr to the module's attributes again. */
static Str functions_of(Str mir)
{
    const char *module_end = str_starts_with(mir, STR("--- |")) ? str_find(mir, STR("\n...\n")) : 0;
    return module_end ? str_between(module_end + strlen("\n...\n"), str_end(mir)) : mir;
}

static void require_same(Trial *trial, const char *property, Str first, Str second)
{
    Str one, other;
    do {
        one = str_split(&first, '\n');
        other = str_split(&second, '\n');
    } while (str_equal(one, other) && (first.len || second.len));
    require(trial, str_equal(one, other), property,
            str_format(&trial->arena, "-%.*s\n+%.*s", STR_ARG(one), STR_ARG(other)));
}

bool check_printing(Str input)
{
    Trial trial = start_trial(input);
    Options options = trial.options;
    options.simplify = input.len % 3 == 1;
    options.minimal = input.len % 3 == 2;
    Result first = run(&trial, options, STR("none"), input);
    require(&trial, !first.outcome || first.messages.len, "a refusal has a message", STR(""));
    /* -llc-compat prints what llc prints, even where llc cannot read that back. */
    bool may_differ = options.llc_compat;
    /* The IR is not verified, and respelling what was never IR may give it another meaning. */
    may_differ |= options.upgrade && !first.outcome && str_find(input, STR("--- |"));
    if (!first.outcome && !may_differ) {
        Result second = reload(&trial, options, first.output);
        /* A minimal document is numbered afresh on loading, as llc numbers it. */
        if (!options.minimal)
            require_same(&trial, "printing is a fixed point", functions_of(first.output),
                         functions_of(second.output));
    }
    arena_free(&trial.arena);
    return !first.outcome;
}

/* Some rules apply only once SSA form has ended, and the input may break those already. */
static bool verifies_outside_ssa(Trial *trial, Str printed)
{
    const Str claim = STR("\nisSSA:           true"), denial = STR("\nisSSA:           false");
    Buf text = {};
    for (const char *at; (at = str_find(printed, claim));) {
        buf_str(&text, str_between(printed.ptr, at));
        buf_str(&text, denial);
        printed = str_between(at + claim.len, str_end(printed));
    }
    buf_str(&text, printed);
    bool verifies = !read_again(trial, trial->options, buf_view(&text)).outcome;
    buf_free(&text);
    return verifies;
}

static void check_pass(Trial *trial, Str pass, Str unchanged)
{
    bool coalesces = str_is(pass, "register-coalescer");
    if (coalesces && !verifies_outside_ssa(trial, unchanged))
        return;
    Options options = trial->options;
    options.verify = true;
    /* Intervals show the verifier more faults of the input. Such input need only give code that
     * loads. */
    if (coalesces || str_is(pass, "liveintervals"))
        options.verify = !run(trial, options, STR("liveintervals"), trial->input).outcome;
    if (trial->input.len % 4 == 0) {
        options.explain = STR("");
        options.print_after_all = true;
    }
    Result result = run(trial, options, pass, trial->input);
    if (result.outcome == OUTCOME_BAD_CODE) {
        /* A pass may refuse code that loads, but it then does so without the verifier's help. */
        Outcome unverified = run(trial, trial->options, pass, trial->input).outcome;
        require(trial, unverified != OUTCOME_OK,
                str_format(&trial->arena, "%.*s leaves code that verifies", STR_ARG(pass)).ptr,
                result.messages);
    }
    if (!result.outcome && result.output.len && !options.llc_compat && !options.upgrade &&
        !str_equal(result.output, unchanged))
        reload(trial, trial->options, result.output);
}

bool check_passes(Str input, Str passes)
{
    Trial trial = start_trial(input);
    Result loaded = run(&trial, trial.options, STR("none"), input);
    while (!loaded.outcome && passes.len)
        check_pass(&trial, str_split(&passes, ','), loaded.output);
    arena_free(&trial.arena);
    return !loaded.outcome;
}

bool check_workers(Str input)
{
    Trial trial = start_trial(input);
    Options options = trial.options;
    options.explain = STR("");
    options.stats = true;
    Result alone = run(&trial, options, STR("register-coalescer"), input);
    options.jobs = 3;
    Result together = run(&trial, options, STR("register-coalescer"), input);
    require_same(&trial, "-j changes no message", alone.messages, together.messages);
    require_same(&trial, "-j changes no output", alone.output, together.output);
    require(&trial, alone.outcome == together.outcome, "-j changes no outcome", STR(""));
    arena_free(&trial.arena);
    return !alone.outcome;
}
