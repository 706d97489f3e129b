/* What a function's document says that no pass looks at. */
#pragma once

#include "lib/mir/document.h"

typedef struct {
    const struct IrValue *value;
    uint64_t alignment;
    uint32_t same_hash; /* the position plus one of the entry before with this hash, or 0 */
} PoolConstant;

typedef struct FuncFields {
    const YamlType *format; /* to print it in */
    struct Older *older;    /* nullptr unless the file is read in a Dialect */
    /* As read, with the names in it respelt as they print. The printer copies it, and replaces
     * whatever the Func holds in its own form. */
    Document *document;
    VEC(PoolConstant) constants;
    /* The instruction of each row of callSites, and of calledGlobals. */
    InstrVec call_sites, global_calls;
} FuncFields;

/* What an entry of the pool gets when it states no alignment. */
uint64_t constant_usual_alignment(const Func *fn, const struct IrValue *value);
/* For a pass that replaces a call: gives `to` what callSites and calledGlobals say of `from`. */
void fields_move_call(Func *fn, const Instr *from, Instr *to);
