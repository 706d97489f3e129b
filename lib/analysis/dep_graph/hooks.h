/* What a target decides about dependences and their latencies. */
#pragma once

#include "lib/analysis/dep_graph/latency.h"

enum {
    MAX_BASE_OPERANDS = 3,
};

/* Where a load or store points, as far as its operands show. It starts as {}: anywhere. */
typedef struct {
    /* A bit for the sort of instruction, and the sorts of later ones that it cannot overlap. */
    uint8_t sort, apart_from;
    /* If `has_range`, its one memory operand starts at `offset` from `base`. Ranges compare
     * only if they are of the same `space` and have identical base operands. */
    bool has_range;
    uint8_t space, num_base;
    const Operand *base[MAX_BASE_OPERANDS];
    int32_t offset;
} AccessShape;

typedef struct DepGraphHooks {
    const SchedTables *tables;
    /* Whether the IR module may be asked if two pointers alias. */
    bool uses_ir_aliasing;
    /* Beyond calls, terminators and labels. */
    bool (*is_boundary)(const Instr *instr);

    /* The others are optional. */
    bool (*variant_holds)(const Instr *instr, uint16_t condition);
    uint32_t (*bundle_latency)(const CpuTiming *cpu, const Instr *head);
    /* Stands in for itinerary_latency when the reader is known, and may call it. */
    int (*itinerary_latency)(const CpuTiming *cpu, const Operand *def, const Operand *use);
    /* Has the last word on a data edge. */
    uint32_t (*adjust_data_latency)(const CpuTiming *cpu, const Operand *def, const Operand *use,
                                    uint32_t latency);
    /* Whether its side effects only direct the scheduler, and so order no memory. */
    bool (*is_scheduling_hint)(const Instr *instr);
    /* Not asked of accesses that are ordered or have side effects. */
    void (*describe_access)(const Instr *instr, AccessShape *shape);
} DepGraphHooks;
