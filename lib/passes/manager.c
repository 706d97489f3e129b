#include "lib/passes/manager.h"

#include "lib/analysis/dominators.h"
#include "lib/analysis/live_intervals.h"
#include "lib/analysis/loops.h"
#include "lib/module/module.h"

static const struct {
    FuncProperty property;
    const char *wording;
} requirements[] = {
    {PROPERTY_SSA, "SSA form (isSSA)"},
    {PROPERTY_NO_PHIS, "code without PHIs (noPhis)"},
    {PROPERTY_NO_VREGS, "code without virtual registers (noVRegs)"},
    {PROPERTY_TRACKS_LIVENESS, "tracked liveness (tracksRegLiveness)"},
};

static bool check_properties(const Pass *pass, const Func *fn)
{
    uint32_t lacking = pass->needs_properties & ~fn->properties;
    for (size_t i = 0; i < COUNT_OF(requirements); i++)
        if (lacking & requirements[i].property)
            return diag_error(fn->diag, fn->loc, "%s needs %s, which function '%.*s' lacks",
                              pass->name, requirements[i].wording, STR_ARG(fn->name));
    assert(!lacking);
    return true;
}

static void compute_analyses(Func *fn, uint32_t kinds)
{
    if (kinds & ANALYSIS_DOMINATORS)
        dominators_of(fn);
    if (kinds & ANALYSIS_LOOPS)
        loops_of(fn);
    if (kinds & ANALYSIS_SLOT_INDEXES)
        slot_indexes_of(fn);
    if (kinds & ANALYSIS_LIVE_INTERVALS)
        live_intervals_of(fn);
}

static void keep_analyses(Analyses *analyses, uint32_t kinds)
{
    *analyses = (Analyses){
        .dominators = kinds & ANALYSIS_DOMINATORS ? analyses->dominators : nullptr,
        .loops = kinds & ANALYSIS_LOOPS ? analyses->loops : nullptr,
        .slot_indexes = kinds & ANALYSIS_SLOT_INDEXES ? analyses->slot_indexes : nullptr,
        .live_intervals = kinds & ANALYSIS_LIVE_INTERVALS ? analyses->live_intervals : nullptr,
    };
}

PassResult pass_run(const Pass *pass, const PassRun *run)
{
    Func *fn = run->fn;
    if (!check_properties(pass, fn))
        return PASS_FAILED;
    uint32_t errors_before = fn->diag->errors;
    PassResult result = PASS_UNCHANGED;
    if (!pass->skips_optnone || !ir_has_attribute(fn->ir_function->attributes, "optnone")) {
        compute_analyses(fn, pass->needs_analyses);
        result = fn->diag->errors == errors_before ? pass->run(run) : PASS_FAILED;
    }
    fn->properties = (fn->properties & ~pass->clears_properties) | pass->sets_properties;
    keep_analyses(&fn->analyses, pass->keeps_analyses);
    return result;
}

PassResult pass_refuse_code(const Func *fn, uint32_t findings)
{
    buf_printf(&fn->diag->text, "%s: Found %u machine code errors.\n",
               fn->llc_compat ? "LLVM ERROR" : "mirpass: error", findings);
    return PASS_BAD_CODE;
}
