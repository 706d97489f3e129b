/* Whether two loads or stores of one region may touch the same bytes. */
#pragma once

#include "lib/analysis/alias.h"
#include "lib/analysis/dep_graph/hooks.h"
#include "lib/support/map.h"

/* An AccessShape reduced to numbers, since a large region compares millions of pairs. */
typedef struct {
    MemOperands mems;
    uint32_t base; /* equal for comparable ranges; 0 if it has no range */
    int32_t offset, width;
    uint8_t sort, apart_from;
} Access;

typedef struct {
    const Func *fn;
    const DepGraphHooks *hooks;
    AliasAnalysis *aliases;
    IntMap base_numbers;
} AccessReader;

Access access_of(AccessReader *reader, const Instr *instr);
bool mem_operands_may_conflict(AliasAnalysis *aliases, MemOperands a, MemOperands b);

static inline bool accesses_may_conflict(const AccessReader *reader, const Access *earlier,
                                         const Access *later)
{
    if (earlier->apart_from & later->sort)
        return false;
    if (earlier->base && earlier->base == later->base) {
        int64_t gap = (int64_t)later->offset - earlier->offset;
        if (gap >= earlier->width || -gap >= MAX(later->width, 1))
            return false;
    }
    return mem_operands_may_conflict(reader->aliases, earlier->mems, later->mems);
}
