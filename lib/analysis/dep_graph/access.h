/* Whether two loads or stores of one region may touch the same bytes. */
#pragma once

#include "lib/analysis/alias.h"
#include "lib/analysis/dep_graph/hooks.h"
#include "lib/support/map.h"

/* Bytes from some address. Ranges with the same `base` compare; 0 is no range. */
typedef struct {
    uint64_t base;
    int32_t offset, width;
} ByteRange;

typedef enum {
    RANGE_BY_OPERANDS,
    RANGE_BY_POINTER, /* from its memory operand */
    NUM_RANGES,
} RangeKind;

/* An instruction reduced to numbers, since a large region compares many pairs. */
typedef struct {
    MemOperands mems;
    ByteRange ranges[NUM_RANGES];
    uint8_t sort, apart_from; /* as in AccessShape */
} Access;

typedef struct {
    const Func *fn;
    const DepGraphHooks *hooks;
    AliasAnalysis *aliases;
    IntMap base_numbers;
} AccessReader;

Access access_of(AccessReader *reader, const Instr *instr);
bool accesses_may_conflict(const AccessReader *reader, const Access *earlier, const Access *later);
