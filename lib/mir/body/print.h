/* Prints a function's body, and single references in its syntax, as llc does. Each call appends to
 * `out`; YAML quoting is the caller's. */
#pragma once

#include "lib/ir/func.h"

typedef struct {
    bool simplify; /* -simplify-mir: leave out the successors that the parser would infer */
    bool minimal;  /* leave out blank lines and comments too */
    bool hides_debug_locs;
    /* llc reads no stand-in for an implicit operand that the opcode declares. Under `minimal`,
     * those are put back that loading replaces again; under `upgrades`, all of them. */
    bool upgrades;
    struct Older *older; /* the dialect to print in, or nullptr for LLVM 22's */
    uint32_t indent;     /* of block labels */
} BodyStyle;

/* Whole lines. As in a YAML block scalar from llc, blank lines are indented too. */
void print_body(Buf *out, const Func *fn, BodyStyle style);

/* $noreg, $eax, %5 or %name. */
void print_reg(Buf *out, const Func *fn, Reg reg);
/* A virtual register's class or bank, or "_". */
void print_class_or_bank(Buf *out, const Func *fn, Reg reg);
/* %bb.3 */
void print_block_ref(Buf *out, const Block *block);
/* %stack.0.name or %fixed-stack.0. Fixed objects count up from the lowest frame index. */
void print_frame_index(Buf *out, const Func *fn, int32_t index);
/* !N, or the node itself if it has no number. */
void print_metadata_ref(Buf *out, const Func *fn, const struct Metadata *node);
/* s32, p1, <4 x s16> */
void print_type(Buf *out, Type type);

/* The entries of machineMetadataNodes, in the function's arena. */
StrVec machine_metadata_entries(const Func *fn);
