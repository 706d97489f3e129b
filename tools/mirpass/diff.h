/* Comparing two texts through the system's diff. */
#pragma once

#include "tools/mirpass/outcome.h"

/* Both append to `out`, and return false, with a message there, if diff cannot be run. */
bool diff_unified(Buf *out, Str old, Str new, const char *old_label, const char *new_label);
/* Every line, marked with "-", "+" or a space, as llc's -print-changed shows them. */
bool diff_in_full(Buf *out, Str old, Str new, bool colour);

/* Appends a unified diff with a terminal's colours. */
void diff_colour(Buf *out, Str diff);
