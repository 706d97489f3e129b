#include "tools/mirpass/options.h"

#include "lib/support/nearest.h"

#include <ctype.h>

typedef enum {
    FLAG_SWITCH,        /* bool; takes =true or =false */
    FLAG_CHOICE,        /* Choice; likewise */
    FLAG_TEXT,          /* Str */
    FLAG_OPTIONAL_TEXT, /* Str; only after "=" */
    FLAG_LIST,          /* StrVec; comma-separated, repeatable */
    FLAG_PIPELINE,      /* likewise, in the syntax of -passes */
    FLAG_WORD,          /* an enum, which gets the word's position in `value`, plus `first` */
    FLAG_OPTIONAL_WORD, /* likewise; without "=", the first word */
    FLAG_COUNT,         /* uint32_t, at least 1 */
} FlagKind;

typedef struct {
    const char *name;
    FlagKind kind;
    size_t field;
    const char *value; /* for -help; for a word, the choices */
    const char *help;  /* nullptr hides it */
    unsigned first;
} Flag;

enum {
    MOST_JOBS = 1024,
    HELP_COLUMN = 30,
};

#define AT(field) offsetof(Options, field)

/* A row without a name is a heading. */
static const Flag flags[] = {
    {.help = "Passes"},
    {"run-pass", FLAG_LIST, AT(pass_names), "PASS,...", "Run these passes in order; repeatable", 0},
    {"passes", FLAG_PIPELINE, AT(pass_names), "PASS,...", "The same, then verify", 0},
    {"list-passes", FLAG_SWITCH, AT(list_passes), nullptr, "List the passes", 0},
    {"verify-machineinstrs", FLAG_SWITCH, AT(verify), nullptr, "Verify after each pass", 0},
    {"verify-coalescing", FLAG_SWITCH, AT(pass.verify_coalescing), nullptr,
     "Verify before and after register-coalescer", 0},
    {"post-RA-scheduler", FLAG_CHOICE, AT(pass.post_ra_scheduler), nullptr,
     "Run post-RA-sched whatever the CPU prefers", 0},
    {"break-anti-dependencies", FLAG_WORD, AT(pass.break_anti_dependencies), "none|critical|all",
     "Which registers post-RA-sched may rename", ANTI_DEPS_NONE},
    {"dag-format", FLAG_WORD, AT(pass.dag_format), "text|edges|json|dot|svg",
     "How post-ra-dag shows the graphs", DAG_TEXT},
    {"dag-output", FLAG_TEXT, AT(dag_output), "FILE", "Where it writes them", 0},
    {"dag-all-edges", FLAG_SWITCH, AT(pass.dag_all_edges), nullptr,
     "Also draw ordering edges that others imply", 0},

    {.help = "Target"},
    {"mtriple", FLAG_TEXT, AT(triple), "TRIPLE", "Such as amdgcn-amd-amdhsa", 0},
    {"march", FLAG_TEXT, AT(arch), "ARCH", "x86, x86-64, ppc32, ppc32le, ppc64, ppc64le or amdgcn",
     0},
    {"mcpu", FLAG_TEXT, AT(cpu), "CPU", "For functions that name no CPU", 0},
    {"mattr", FLAG_LIST, AT(features), "+A,-B", "Turn features on or off", 0},
    {"O", FLAG_WORD, AT(opt_level), "0|1|2|3", "Optimisation level, as -O2 (the default)",
     OPT_NONE},

    {.help = "Input and output"},
    {"o", FLAG_TEXT, AT(output), "FILE", "Write here instead of to standard output", 0},
    {"x", FLAG_TEXT, AT(language), "mir", "The input is MIR, whatever its name", 0},
    {"filetype", FLAG_TEXT, AT(filetype), "null", "Print no MIR", 0},
    {"simplify-mir", FLAG_SWITCH, AT(simplify), nullptr,
     "Leave out fields that have their defaults", 0},
    {"minimal", FLAG_SWITCH, AT(minimal), nullptr, "Print the least MIR that loads back the same",
     0},
    {"upgrade", FLAG_SWITCH, AT(upgrade), nullptr, "Print an older release's MIR as LLVM 22's", 0},
    {"from-llvm", FLAG_WORD, AT(from_release), RELEASE_NUMBERS,
     "The release that the input is written for", RELEASE_8},
    {"mir-debug-loc", FLAG_CHOICE, AT(debug_locs), nullptr,
     "With =false, leave out debug locations", 0},
    {"only-functions", FLAG_TEXT, AT(only_functions), "REGEX",
     "Run and print only functions whose names match", 0},
    {"call-graph-section", FLAG_SWITCH, AT(uses_call_sites), nullptr,
     "As in llc: allow callSites under -llc-compat", 0},
    {"emit-call-site-info", FLAG_SWITCH, AT(uses_call_sites), nullptr, "Likewise", 0},
    {"experimental-debug-variable-locations", FLAG_SWITCH, AT(ignored), nullptr,
     "As in llc: no effect, since MIR says debugInstrRef", 0},

    {.help = "Seeing what a pass did (on standard error)"},
    {"explain", FLAG_OPTIONAL_TEXT, AT(explain), "REGEX",
     "Say what was changed or refused, and why", 0},
    {"stats", FLAG_SWITCH, AT(stats), nullptr, "Count those events", 0},
    {"print-changed", FLAG_OPTIONAL_WORD, AT(print_changed),
     "verbose|quiet|diff|diff-quiet|cdiff|cdiff-quiet", "Show each function that a pass changed",
     CHANGES_WHOLE},
    {"print-before", FLAG_LIST, AT(print_before), "PASS,...",
     "Dump each function before these passes", 0},
    {"print-after", FLAG_LIST, AT(print_after), "PASS,...", "Or after them", 0},
    {"print-before-all", FLAG_SWITCH, AT(print_before_all), nullptr,
     "Dump each function before every pass", 0},
    {"print-after-all", FLAG_SWITCH, AT(print_after_all), nullptr, "Or after every pass", 0},
    {"time-passes", FLAG_SWITCH, AT(time_passes), nullptr, "Time reading, each pass and printing",
     0},

    {.help = "Golden files"},
    {"golden", FLAG_TEXT, AT(golden), "DIR", "Compare each input's output with its file in DIR", 0},
    {"update-golden", FLAG_SWITCH, AT(update_golden), nullptr, "Rewrite those files instead", 0},
    {"golden-ignore", FLAG_TEXT, AT(golden_ignore), "REGEX", "Mask matching text on both sides", 0},
    {"junit", FLAG_TEXT, AT(junit), "FILE", "Also write a JUnit XML report", 0},

    {.help = "General"},
    {"llc-compat", FLAG_SWITCH, AT(llc_compat), nullptr, "Follow llc where the defaults differ", 0},
    {"j", FLAG_COUNT, AT(jobs), "N", "Use N threads (default: one for each processor)", 0},
    {"help", FLAG_SWITCH, AT(help), nullptr, "Show this list", 0},
    {"h", FLAG_SWITCH, AT(help), nullptr, nullptr, 0},
    {"version", FLAG_SWITCH, AT(version), nullptr, "Show the version", 0},
};

static const Flag *find_flag(Str name)
{
    for (const Flag *flag = flags; flag != flags + COUNT_OF(flags); flag++)
        if (flag->name && name.len && flag->name[0] == name.ptr[0] && str_is(name, flag->name))
            return flag;
    return nullptr;
}

static Outcome refuse_unknown_flag(Str name, Buf *messages)
{
    Nearest nearest = {.wanted = name};
    for (const Flag *flag = flags; flag != flags + COUNT_OF(flags); flag++)
        if (flag->name)
            nearest_offer(&nearest, str_of(flag->name));
    return refuse(messages, OUTCOME_UNSUPPORTED,
                  nearest_is_close(&nearest)
                      ? "unknown option '-%.*s'; did you mean '-%.*s'?"
                      : "unknown option '-%.*s'; the nearest is '-%.*s', and -help lists them all",
                  STR_ARG(name), STR_ARG(nearest.best));
}

/* The position of `word` among "a|b|c", or -1. */
static int find_word(const char *choices, Str word)
{
    Str rest = str_of(choices);
    for (int position = 0; rest.len; position++)
        if (str_equal(str_split(&rest, '|'), word))
            return position;
    return -1;
}

/* Adaptors such as machine-function(...) change nothing here, where every pass is a machine one. */
static Str without_adaptors(Str item)
{
    while (str_consume(&item, STR("module(")) || str_consume(&item, STR("function(")) ||
           str_consume(&item, STR("machine-function(")))
        continue;
    while (str_ends_with(item, STR(")")))
        item.len--;
    return item;
}

static void add_items(Arena *arena, StrVec *list, const Flag *flag, Str text)
{
    while (text.len) {
        Str item = str_split(&text, ',');
        if (item.len)
            VEC_PUSH(arena, list, flag->kind == FLAG_PIPELINE ? without_adaptors(item) : item);
    }
}

/* `value.ptr` is nullptr if the flag came without one. Returns false if the value is wrong. */
static bool store(Options *options, Arena *arena, const Flag *flag, Str value)
{
    void *field = (char *)options + flag->field;
    switch (flag->kind) {
    case FLAG_SWITCH:
    case FLAG_CHOICE: {
        int position = value.ptr ? find_word("0|1|false|true|False|True|FALSE|TRUE", value) : 1;
        if (flag->kind == FLAG_SWITCH)
            *(bool *)field = position % 2;
        else
            *(Choice *)field = position % 2 ? CHOICE_ON : CHOICE_OFF;
        return position >= 0;
    }
    case FLAG_TEXT:
    case FLAG_OPTIONAL_TEXT:
        *(Str *)field = value.ptr ? value : STR("");
        return true;
    case FLAG_LIST:
    case FLAG_PIPELINE:
        options->uses_passes_flag |= flag->kind == FLAG_PIPELINE;
        add_items(arena, field, flag, value);
        return true;
    case FLAG_WORD:
    case FLAG_OPTIONAL_WORD: {
        int position = value.ptr ? find_word(flag->value, value) : 0;
        *(unsigned *)field = flag->first + (unsigned)MAX(position, 0);
        return position >= 0;
    }
    case FLAG_COUNT: {
        uint64_t count = 0;
        str_to_u64(value, &count);
        *(uint32_t *)field = (uint32_t)MIN(count, MOST_JOBS);
        return count != 0;
    }
    }
    return false;
}

static bool needs_value(const Flag *flag)
{
    return flag->value && flag->kind != FLAG_OPTIONAL_TEXT && flag->kind != FLAG_OPTIONAL_WORD;
}

static Outcome refuse_value(const Flag *flag, Str value, Buf *messages)
{
    const char *expected = flag->kind == FLAG_COUNT ? "a positive number"
                           : flag->value            ? flag->value
                                                    : "true|false";
    /* llc knows more words than we do, such as -print-changed=dot-cfg. */
    return refuse(messages, flag->kind == FLAG_OPTIONAL_WORD ? OUTCOME_UNSUPPORTED : OUTCOME_ERROR,
                  "-%s takes %s, not '%.*s'", flag->name, expected, STR_ARG(value));
}

/* Splits "name=value", "O2" or "j4". */
static Str split_flag(Str word, Str *value)
{
    bool is_joined = word.len > 1 && strchr("Oj", word.ptr[0]) && isdigit((uint8_t)word.ptr[1]);
    const char *equals = memchr(word.ptr, '=', word.len);
    *value = is_joined ? str_drop(word, 1)
             : equals  ? str_between(equals + 1, str_end(word))
                       : (Str){};
    return is_joined ? (Str){word.ptr, 1} : str_split(&word, '=');
}

Outcome options_parse(Options *options, Arena *arena, StrVec words, Buf *messages)
{
    options->words = words;
    bool flags_ended = false;
    for (uint32_t at = 0; at < words.len; at++) {
        Str word = words.data[at];
        if (flags_ended || word.len < 2 || !str_consume(&word, STR("-"))) {
            VEC_PUSH(arena, &options->inputs, word);
            continue;
        }
        str_consume(&word, STR("-"));
        flags_ended = !word.len;
        if (flags_ended)
            continue;
        Str value, name = split_flag(word, &value);
        const Flag *flag = find_flag(name);
        if (!flag)
            return refuse_unknown_flag(name, messages);
        if (!value.ptr && needs_value(flag)) {
            if (++at == words.len)
                return refuse(messages, OUTCOME_ERROR, "-%s needs a value: %s", flag->name,
                              flag->value);
            value = words.data[at];
        }
        if (!store(options, arena, flag, value))
            return refuse_value(flag, value, messages);
    }
    return OUTCOME_OK;
}

static void print_flag(Buf *out, const Flag *flag)
{
    size_t start = out->len;
    buf_printf(out, "  -%s", flag->name);
    if (flag->value)
        buf_printf(out, !needs_value(flag) ? "[=%s]" : flag->name[1] ? "=%s" : " %s", flag->value);
    if (out->len - start >= HELP_COLUMN) {
        buf_char(out, '\n');
        start = out->len;
    }
    buf_repeat(out, ' ', HELP_COLUMN - (out->len - start));
    buf_printf(out, "%s\n", flag->help);
}

void options_print_help(Buf *out)
{
    buf_text(out, "Runs back-end passes on LLVM Machine IR for X86, PowerPC and AMDGPU.\n\n"
                  "Usage: mirpass -run-pass=PASS,... [OPTIONS] [FILE]\n"
                  "       mirpass -golden=DIR [OPTIONS] FILES-OR-FOLDERS\n\n"
                  "Options take one dash or two, and \"=\" or a space before a value.\n"
                  "With no FILE, or with \"-\", the input is standard input.\n");
    for (const Flag *flag = flags; flag != flags + COUNT_OF(flags); flag++) {
        if (!flag->name)
            buf_printf(out, "\n%s:\n", flag->help);
        else if (flag->help)
            print_flag(out, flag);
    }
    buf_text(out,
             "\nEnvironment:\n"
             "  MIRPASS_FALLBACK            A real llc, for commands that mirpass cannot serve\n");
}
