#include "tools/mirpass/pass_names.h"

#include "lib/passes/registry.h"
#include "lib/support/nearest.h"
#include "targets/targets.h"

typedef struct {
    const char *name, *usual_name;
    bool is_old;
} Synonym;

static const Synonym synonyms[] = {
    {"verify", "machineverifier", false},
    {"require<live-intervals>", "liveintervals", false},
    {"no-op-machine-function", "none", false},
    {"simple-register-coalescing", "register-coalescer", true},
    {"peephole-opts", "peephole-opt", true},
};

static const Synonym *find_synonym(Str name)
{
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (str_is(name, synonyms[i].name))
            return &synonyms[i];
    return nullptr;
}

static Str usual_name(Str name)
{
    const Synonym *synonym = find_synonym(name);
    return synonym ? str_of(synonym->usual_name) : name;
}

const Pass *pass_by_name(Str name)
{
    name = usual_name(name);
    const Pass *pass = find_pass(generic_passes, name);
    for (const Target *const *target = all_targets; *target && !pass; target++)
        pass = find_pass((*target)->passes, name);
    return pass;
}

static bool runs_on(const Pass *pass, const Target *target)
{
    if (pass->supports)
        return pass->supports(target);
    Str name = str_of(pass->name);
    return find_pass(generic_passes, name) || find_pass(target->passes, name);
}

/* The target that can run `pass`, if there is just one. */
static const Target *only_target_of(const Pass *pass)
{
    const Target *only = nullptr;
    for (const Target *const *target = all_targets; *target; target++) {
        if (!runs_on(pass, *target))
            continue;
        if (only)
            return nullptr;
        only = *target;
    }
    return only;
}

static void offer_passes(Nearest *nearest, const Pass *const *passes)
{
    for (; passes && *passes; passes++)
        nearest_offer(nearest, str_of((*passes)->name));
}

static Outcome refuse_unknown_pass(Str name, Buf *messages)
{
    Nearest nearest = {.wanted = name};
    nearest_offer(&nearest, STR("none"));
    offer_passes(&nearest, generic_passes);
    for (const Target *const *target = all_targets; *target; target++)
        offer_passes(&nearest, (*target)->passes);
    return refuse(messages, OUTCOME_UNSUPPORTED,
                  nearest_is_close(&nearest)
                      ? "run-pass %.*s is not registered; did you mean '%.*s'?"
                      : "run-pass %.*s is not registered; the nearest is '%.*s', and -list-passes "
                        "lists them all",
                  STR_ARG(name), STR_ARG(nearest.best));
}

Outcome resolve_passes(const Options *options, Arena *arena, PassList *list, Buf *messages)
{
    VEC_FOR_EACH(name, &options->pass_names) {
        if (str_is(usual_name(*name), "none"))
            continue;
        const Pass *pass = pass_by_name(*name);
        if (!pass)
            return refuse_unknown_pass(*name, messages);
        VEC_PUSH(arena, &list->passes, pass);
        const Synonym *synonym = find_synonym(*name);
        if (synonym && synonym->is_old && !list->uses_old_name) {
            list->uses_old_name = true;
            buf_printf(messages, "mirpass: note: LLVM 22 calls %s '%s'\n", synonym->name,
                       pass->name);
        }
        if (!list->target) {
            list->target = only_target_of(pass);
            list->target_of = pass;
        }
    }
    for (int after = 0; after < 2; after++) {
        VEC_FOR_EACH(name, after ? &options->print_after : &options->print_before) {
            if (!pass_by_name(*name))
                return refuse_unknown_pass(*name, messages);
        }
    }
    return OUTCOME_OK;
}

Outcome check_passes_fit(const PassList *list, const Target *target, Buf *messages)
{
    VEC_FOR_EACH(pass, &list->passes) {
        if (runs_on(*pass, target))
            continue;
        const Target *only = only_target_of(*pass);
        return refuse(messages, OUTCOME_UNSUPPORTED, "%s is not supported on %s%s%s", (*pass)->name,
                      target->name, only ? ", only on " : "", only ? only->name : "");
    }
    return OUTCOME_OK;
}

static void print_passes(Buf *out, const Pass *const *passes)
{
    for (; passes && *passes; passes++) {
        const Target *only = only_target_of(*passes);
        buf_printf(out, "%-24s %-7s %s\n", (*passes)->name, only ? only->name : "all",
                   (*passes)->summary);
    }
}

void print_pass_list(Buf *out)
{
    buf_printf(out, "%-24s %-7s %s\n", "none", "all", "Only reads, verifies and prints");
    print_passes(out, generic_passes);
    for (const Target *const *target = all_targets; *target; target++)
        print_passes(out, (*target)->passes);
}
