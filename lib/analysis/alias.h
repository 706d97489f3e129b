/* Whether two memory operands may touch the same bytes. The answers are those of llc under
 * -run-pass, where only basic alias analysis is in effect: !tbaa, !alias.scope and address spaces
 * decide nothing. */
#pragma once

#include "lib/ir/func.h"
#include "lib/ir/memory.h"

typedef struct AliasAnalysis AliasAnalysis;

/* Lives in the function's arena and remembers its answers. Without `reads_ir`, different IR
 * pointers are always taken to overlap, as on targets that schedule without alias analysis. */
AliasAnalysis *alias_analysis_create(const Func *fn, bool reads_ir);

/* Whether either operand is a store is for the caller to test. */
bool mem_may_alias(AliasAnalysis *aa, const MemOperand *a, const MemOperand *b);

/* Storage that no other MemObject overlaps: a global, an alloca, a stack slot, the GOT... */
typedef struct {
    uint64_t id;    /* equal for the same object; never 0 or UINT64_MAX */
    bool may_alias; /* whether an access through an unknown IR pointer might reach it */
} MemObject;

typedef VEC(MemObject) MemObjectVec;

/* Appends, in the function's arena, the objects that `mem` may lie in.
 * False if some are unknown, as they are for every volatile or atomic access. */
bool mem_objects(AliasAnalysis *aa, const MemOperand *mem, MemObjectVec *objects);
