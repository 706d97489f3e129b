#include "tools/mirpass/target_choice.h"

#include "lib/module/module.h"
#include "lib/support/nearest.h"
#include "targets/targets.h"
#include "tools/mirpass/run_line.h"

#include <ctype.h>

#define DEFAULT_TRIPLE STR(DEFAULT_TRIPLE_TEXT)

typedef struct {
    Str triple, arch, cpu;
    StrVec features;
    bool is_modules_triple; /* which llc does not normalise */
} Request;

static Request request_of(const Options *options)
{
    return (Request){options->triple, options->arch, options->cpu, options->features, false};
}

static bool names_target(const Request *request)
{
    return request->triple.len || request->arch.len;
}

static Triple requested_triple(Arena *arena, const Request *request)
{
    Triple triple = !request->triple.len         ? triple_parse(arena, DEFAULT_TRIPLE)
                    : request->is_modules_triple ? triple_as_written(request->triple)
                                                 : triple_parse(arena, request->triple);
    return request->arch.len ? triple_with_arch(arena, &triple, request->arch) : triple;
}

static const Target *target_for(const Triple *triple)
{
    const Target *const *target = all_targets;
    while (*target && !(*target)->subtarget->handles_arch(triple->arch))
        target++;
    return *target;
}

static const Target *requested_target(Arena *arena, const Request *request)
{
    Triple triple = requested_triple(arena, request);
    return target_for(&triple);
}

/* The target flags of the first RUN line, whatever else it holds. */
static Request run_line_request(Arena *arena, Str text)
{
    Options found = DEFAULT_OPTIONS;
    RunLine line = {};
    next_run_line(arena, &text, &line);
    Buf ignored = {};
    for (uint32_t at = 0; at < line.words.len; at++) {
        Str word = line.words.data[at];
        uint32_t count = memchr(word.ptr, '=', word.len) ? 1 : MIN(2, line.words.len - at);
        if (str_starts_with(word, STR("-m")) || str_starts_with(word, STR("--m")))
            options_parse(&found, arena, (StrVec){line.words.data + at, count, 0}, &ignored);
    }
    buf_free(&ignored);
    return request_of(&found);
}

static void note_guess(Buf *messages, const Request *guess, const char *reason, const char *detail)
{
    buf_text(messages, "mirpass: note: assuming");
    if (guess->triple.len)
        buf_printf(messages, " -mtriple=%.*s", STR_ARG(guess->triple));
    if (guess->arch.len)
        buf_printf(messages, " -march=%.*s", STR_ARG(guess->arch));
    if (guess->cpu.len)
        buf_printf(messages, " -mcpu=%.*s", STR_ARG(guess->cpu));
    VEC_FOR_EACH(feature, &guess->features)
        buf_printf(messages, "%s%.*s", feature == guess->features.data ? " -mattr=" : ",",
                   STR_ARG(*feature));
    buf_printf(messages, ", %s%s\n", reason, detail);
}

static const Target *only_target_with_cpu(Str cpu)
{
    const Target *only = nullptr;
    for (const Target *const *target = all_targets; *target && cpu.len; target++) {
        if (!name_index_find((*target)->tables->cpu_names, cpu))
            continue;
        if (only)
            return nullptr;
        only = *target;
    }
    return only;
}

/* What to add to `request`, which holds the flags and the module's triple. */
static Request guess(const Request *request, const PassList *passes, const MirFile *file,
                     Buf *messages)
{
    Request from_line = run_line_request(file->arena, file->source->text);
    if (request->cpu.len || request->features.len)
        from_line = (Request){.triple = from_line.triple, .arch = from_line.arch};
    bool line_names_cpu = from_line.cpu.len || from_line.features.len;
    if (names_target(request)) {
        /* A triple does not say which CPU a test is written for, and it may not load on another. */
        if (!line_names_cpu ||
            (names_target(&from_line) &&
             requested_target(file->arena, &from_line) != requested_target(file->arena, request)))
            return (Request){};
        from_line.triple = from_line.arch = (Str){};
    }
    if (names_target(request) || names_target(&from_line)) {
        note_guess(messages, &from_line, "from the first RUN line", "");
        return from_line;
    }
    const Target *of_cpu = only_target_with_cpu(request->cpu.len ? request->cpu : from_line.cpu);
    const Target *target = passes->target ? passes->target : of_cpu;
    from_line.triple = target ? str_of(target->subtarget->default_triple) : DEFAULT_TRIPLE;
    if (passes->target)
        note_guess(messages, &from_line, "for ", passes->target_of->name);
    else
        note_guess(messages, &from_line, of_cpu ? "for that CPU" : "since nothing names a target",
                   "");
    return from_line;
}

/* llc warns of an unknown name and goes on without it, so that a slip silently tests something
 * else. */
static Outcome check_name(const NameIndex *names, uint32_t count, Str name, const char *what,
                          bool llc_compat, Buf *messages)
{
    if (name_index_find(names, name))
        return OUTCOME_OK;
    Nearest nearest = {.wanted = name};
    for (uint32_t row = 0; row < count; row++)
        nearest_offer(&nearest, *name_index_row(names, row));
    if (!llc_compat)
        return refuse(messages, OUTCOME_ERROR,
                      "'%.*s' is not a recognized %s for this target; did you mean '%.*s'?",
                      STR_ARG(name), what, STR_ARG(nearest.best));
    buf_printf(
        messages,
        "'%.*s' is not a recognized %s for this target (ignoring %s); did you mean '%.*s'?\n",
        STR_ARG(name), what, what, STR_ARG(nearest.best));
    return OUTCOME_OK;
}

/* Checks the features, and joins them as "+a,-b". */
static Outcome join_features(Arena *arena, StrVec features, MirReadOptions *chosen, Buf *messages)
{
    const TargetTables *tables = chosen->target->tables;
    Str joined = STR("");
    VEC_FOR_EACH(feature, &features) {
        Str name = *feature;
        bool is_off = str_consume(&name, STR("-"));
        if (!is_off)
            str_consume(&name, STR("+"));
        char *lower = arena_copy(arena, name.ptr, name.len);
        for (size_t at = 0; at < name.len; at++)
            lower[at] = (char)tolower((uint8_t)lower[at]);
        name.ptr = lower;
        if (check_name(tables->feature_names, tables->num_features, name, "feature",
                       chosen->llc_compat, messages))
            return OUTCOME_ERROR;
        joined = str_format(arena, "%s%s%c%.*s", joined.ptr, joined.len ? "," : "",
                            is_off ? '-' : '+', STR_ARG(name));
    }
    chosen->spec.features = joined;
    return OUTCOME_OK;
}

Outcome choose_target(const Options *options, const PassList *passes, const MirFile *file,
                      MirReadOptions *chosen, Buf *messages)
{
    Request request = request_of(options);
    bool flags_name_target = names_target(&request);
    bool sets_module_triple = request.triple.len;
    if (!request.triple.len) {
        request.triple = ir_module_triple(file->module);
        request.is_modules_triple = request.triple.len;
    }
    if (!flags_name_target && !options->llc_compat) {
        Request extra = guess(&request, passes, file, messages);
        sets_module_triple = extra.triple.len && !str_equal(extra.triple, DEFAULT_TRIPLE);
        if (names_target(&extra)) {
            request.triple = extra.triple;
            request.arch = extra.arch;
        }
        if (extra.cpu.len || extra.features.len) {
            request.cpu = extra.cpu;
            request.features = extra.features;
        }
    }

    if (sets_module_triple)
        chosen->module_triple = triple_parse(file->arena, request.triple).text;
    chosen->spec = (SubtargetSpec){.triple = requested_triple(file->arena, &request),
                                   .cpu = request.cpu,
                                   .opt_level = options->opt_level};
    chosen->target = target_for(&chosen->spec.triple);
    if (!chosen->target || (request.arch.len && !triple_arch_of_march(request.arch).len))
        return refuse(messages, OUTCOME_UNSUPPORTED,
                      "the target '%.*s' is not supported; mirpass handles X86, PowerPC and "
                      "AMDGPU (amdgcn)",
                      STR_ARG(request.arch.len ? request.arch : request.triple));
    if (str_is(request.cpu, "native") || str_is(request.cpu, "help"))
        return refuse(messages, OUTCOME_UNSUPPORTED, "-mcpu=%.*s is not supported; name a CPU",
                      STR_ARG(request.cpu));
    const TargetTables *tables = chosen->target->tables;
    if (request.cpu.len && check_name(tables->cpu_names, tables->num_cpus, request.cpu, "processor",
                                      options->llc_compat, messages))
        return OUTCOME_ERROR;
    return join_features(file->arena, request.features, chosen, messages);
}
