#include "tools/mirpass/pipeline.h"

#include "lib/mir/dump.h"
#include "lib/passes/manager.h"
#include "lib/passes/registry.h"
#include "lib/support/clock.h"
#include "lib/verify/verify.h"
#include "tools/mirpass/diff.h"

static void start_phase(Worker *worker)
{
    if (worker->phase_nanoseconds)
        worker->clock = nanoseconds_now();
}

static void end_phase(Worker *worker, uint32_t phase)
{
    if (worker->phase_nanoseconds)
        worker->phase_nanoseconds[phase] += nanoseconds_now() - worker->clock;
}

static Outcome verdict(const Func *fn, uint32_t findings)
{
    if (!findings)
        return OUTCOME_OK;
    pass_refuse_code(fn, findings);
    return OUTCOME_BAD_CODE;
}

static Outcome verify(Worker *worker, Func *fn, const char *banner)
{
    start_phase(worker);
    uint32_t findings = verify_function(fn, banner);
    end_phase(worker, PHASE_VERIFY);
    return verdict(fn, findings);
}

Outcome pipeline_load(const Pipeline *pipeline, Worker *worker, uint32_t index, Func **fn)
{
    arena_reset(&worker->scratch);
    start_phase(worker);
    *fn =
        mir_read_function(&pipeline->file, index, &worker->cache, &worker->scratch, &worker->diag);
    end_phase(worker, PHASE_READ);
    if (!*fn)
        return OUTCOME_ERROR;
    if (pipeline->options->stats || pipeline->options->explain.ptr)
        (*fn)->remarks = &worker->remarks;
    return pipeline->file.functions.data[index].document.len ? verify(worker, *fn, nullptr)
                                                             : OUTCOME_OK;
}

static void dump_if_asked(Func *fn, const Pass *pass, const char *when, bool all,
                          const StrVec *names)
{
    bool asked = all;
    VEC_FOR_EACH(name, names)
        asked |= pass_by_name(*name) == pass;
    if (!asked)
        return;
    buf_printf(&fn->diag->text, "# *** IR Dump %s %s (%s) ***:\n", when, pass->title, pass->name);
    dump_func(&fn->diag->text, fn, nullptr);
}

static Str snapshot(const Func *fn)
{
    Buf text = {};
    dump_func(&text, fn, nullptr);
    Str kept = str_copy(fn->arena, buf_view(&text));
    buf_free(&text);
    return kept;
}

static bool show_changes(const Func *fn, const Pass *pass, ChangeView view, Str before)
{
    Str after = snapshot(fn);
    bool is_same = str_equal(before, after);
    bool is_quiet = view == CHANGES_WHOLE_QUIET || view == CHANGES_DIFF_QUIET ||
                    view == CHANGES_COLOUR_DIFF_QUIET;
    Buf *out = &fn->diag->text;
    if (!is_same || !is_quiet)
        buf_printf(out, "*** IR Dump After %s (%s) on %.*s%s ***\n", pass->title, pass->name,
                   STR_ARG(fn->name), is_same ? " omitted because no change" : "");
    if (is_same)
        return true;
    if (view >= CHANGES_DIFF)
        return diff_in_full(out, before, after, view >= CHANGES_COLOUR_DIFF);
    buf_str(out, after);
    return true;
}

static Outcome run_one_pass(const Pipeline *pipeline, Worker *worker, Func *fn, uint32_t position)
{
    const Options *options = pipeline->options;
    const Pass *pass = pipeline->passes.passes.data[position];
    dump_if_asked(fn, pass, "Before", options->print_before_all, &options->print_before);
    Str before = options->print_changed ? snapshot(fn) : (Str){};

    worker->remarks.pass = pass->name;
    start_phase(worker);
    PassResult result = pass_run(pass, &(PassRun){fn, &pipeline->pass_options, &worker->report});
    end_phase(worker, PHASE_FIRST_PASS + position);
    if (result == PASS_FAILED || result == PASS_BAD_CODE)
        return result == PASS_FAILED ? OUTCOME_ERROR : OUTCOME_BAD_CODE;

    if (options->print_changed && !show_changes(fn, pass, options->print_changed, before))
        return OUTCOME_ERROR;
    dump_if_asked(fn, pass, "After", options->print_after_all, &options->print_after);
    bool is_last = position + 1 == pipeline->passes.passes.len;
    bool has_news = result == PASS_CHANGED || fn->analyses.slot_indexes || pass->sets_properties;
    bool verifies = (options->verify && has_news) || (options->uses_passes_flag && is_last);
    if (!verifies || func_has(fn, PROPERTY_FAILS_VERIFICATION))
        return OUTCOME_OK;
    return verify(worker, fn, str_format(fn->arena, "After %s", pass->title).ptr);
}

Outcome pipeline_run(const Pipeline *pipeline, Worker *worker, Func *fn)
{
    bool looks_into_code = false;
    VEC_FOR_EACH(pass, &pipeline->passes.passes)
        looks_into_code |= *pass != &machine_verifier_pass;
    if (looks_into_code && verdict(fn, verify_pass_input(fn)))
        return OUTCOME_BAD_CODE;
    for (uint32_t position = 0; position < pipeline->passes.passes.len; position++) {
        Outcome outcome = run_one_pass(pipeline, worker, fn, position);
        if (outcome)
            return outcome;
    }
    start_phase(worker);
    if (pipeline->prints_mir)
        mir_print_function(&worker->output, fn, &pipeline->print_options);
    end_phase(worker, PHASE_PRINT);
    return OUTCOME_OK;
}
