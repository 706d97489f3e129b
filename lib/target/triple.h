/* Target triples, parsed as far as the back ends look at them. */
#pragma once

#include "lib/support/str.h"

/* The parts of a triple, as LLVM names them and without version numbers: `arch` is "i386" for
 * "i686", and `os` "macosx" for "macos10.15". A part that is absent or not recognised is "unknown",
 * except that an architecture keeps its spelling. */
typedef struct {
    Str text; /* as `target triple` shows it */
    Str arch, vendor, os, environment, object_format;
    uint32_t os_version; /* the major number, or 0 */
} Triple;

/* For -mtriple: moves each part to its place first, so "x86_64-linux" names an operating system. */
Triple triple_parse(Arena *arena, Str text);
/* For a module's `target triple`, whose parts count only where they stand. */
Triple triple_as_written(Str text);
/* The triple with its architecture replaced, as -march does. `arch` may be an -march name. */
Triple triple_with_arch(Arena *arena, const Triple *triple, Str arch);
/* The Triple.arch for an -march name such as "x86-64"; empty if it is none of ours. */
Str triple_arch_of_march(Str name);

bool triple_is_darwin(const Triple *triple);
/* The "-m:" part of a data layout. */
const char *triple_mangling(const Triple *triple);
