/* From the names on the command line to passes. */
#pragma once

#include "tools/mirpass/options.h"

typedef struct {
    VEC(const Pass *) passes;
    const Target *target;  /* the one that a pass belongs to, if any does */
    const Pass *target_of; /* that pass */
    bool uses_old_name;
} PassList;

/* The pass that goes by `name` today or once did; nullptr if none. */
const Pass *pass_by_name(Str name);
Outcome resolve_passes(const Options *options, Arena *arena, PassList *list, Buf *messages);
Outcome check_passes_fit(const PassList *list, const Target *target, Buf *messages);
void print_pass_list(Buf *out);
