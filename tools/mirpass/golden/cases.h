/* The inputs of a golden run, and what became of each. */
#pragma once

#include "tools/mirpass/options.h"

typedef enum {
    CASE_MATCHES,
    CASE_DIFFERS,
    CASE_LACKS_GOLDEN,
    CASE_ERROR,
    CASE_UPDATED,
    NUM_VERDICTS,
} Verdict;

typedef struct {
    Str input, golden; /* paths */
    Verdict verdict;
    Buf messages; /* what a run on this input alone would print on standard error */
    Buf diff;     /* without colour */
    Buf output;   /* kept only while it waits to be written */
    double seconds;
} GoldenCase;

typedef VEC(GoldenCase) GoldenCases;

/* Lists the named files and the .mir files under the named folders, each once and in order of name.
 * An input's golden file is at the input's path relative to the golden folder's parent, so it does
 * not depend on the current folder, on how the input was named, or on where the checkout lies. */
Outcome find_cases(const Options *options, Arena *arena, GoldenCases *cases, Buf *messages);
/* Creates the missing folders above `path`; false with errno set. */
bool create_folders_for(Arena *arena, Str path);

const char *verdict_name(Verdict verdict);
void print_junit(Buf *out, const GoldenCases *cases);
