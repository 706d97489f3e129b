/* Target triples, parsed as far as the back ends look at them. */
#pragma once

#include "lib/support/str.h"

/* The parts of a normalised triple, as LLVM names them and without version numbers: `arch` is
 * "i386" for "i686", and `os` "macosx" for "macos10.15". A part that is absent is "unknown". */
typedef struct {
    Str text; /* normalised, as `target triple` shows it */
    Str arch, vendor, os, environment, object_format;
} Triple;

Triple triple_parse(Arena *arena, Str text);
/* The triple with its architecture replaced, as -march does. */
Triple triple_with_arch(Arena *arena, const Triple *triple, Str arch);
