/* The command line, in llc's spellings. */
#pragma once

#include "lib/mir/file.h"
#include "lib/passes/pass.h"
#include "lib/support/regex.h"
#include "tools/mirpass/outcome.h"

typedef enum {
    CHANGES_HIDDEN,
    CHANGES_WHOLE,
    CHANGES_WHOLE_QUIET,
    CHANGES_DIFF,
    CHANGES_DIFF_QUIET,
    CHANGES_COLOUR_DIFF,
    CHANGES_COLOUR_DIFF_QUIET,
} ChangeView;

/* Text values are NUL-terminated, and have a nullptr `ptr` if the flag was not given. */
typedef struct {
    StrVec words; /* the last that options_parse was given */
    StrVec inputs;
    const char *module_name; /* stands in the output for the input's path, if set */
    Str output, language, filetype;
    Str triple, arch, cpu;
    StrVec features;
    OptLevel opt_level;
    StrVec pass_names;
    bool uses_passes_flag; /* -passes, whose pipeline always ends in the verifier */
    PassOptions pass;
    Str dag_output;

    bool llc_compat, verify, simplify, minimal;
    bool upgrade;
    Release from_release;
    bool uses_call_sites;
    bool ignored;
    Choice debug_locs;
    Str only_functions, explain;
    bool stats, time_passes;
    StrVec print_before, print_after;
    bool print_before_all, print_after_all;
    ChangeView print_changed;
    uint32_t jobs; /* 0: one for each processor */

    Str golden, golden_ignore, junit;
    bool update_golden;
    bool help, version, list_passes;
} Options;

#define DEFAULT_OPTIONS ((Options){.opt_level = OPT_DEFAULT})

/* Applies `words`, which must be NUL-terminated, on top of `options`. */
Outcome options_parse(Options *options, Arena *arena, StrVec words, Buf *messages);
void options_print_help(Buf *out);
