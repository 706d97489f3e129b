/* The RUN lines of a lit test, as a source of flags. */
#pragma once

#include "tools/mirpass/options.h"

typedef struct {
    StrVec words;         /* the arguments of llc or mirpass, up to a pipe or redirection */
    bool expects_failure; /* it starts with `not` */
} RunLine;

/* Finds the next RUN line in `*rest` that starts by calling llc or mirpass. */
bool next_run_line(Arena *arena, Str *rest, RunLine *line);
