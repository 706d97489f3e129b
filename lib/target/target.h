/* A target is one constant record: generated tables for facts, hooks for decisions. Each group of
 * hooks is declared by the layer that calls it. lib/ reaches a target only through this record. */
#pragma once

#include "lib/target/name_index.h"
#include "lib/target/reg_desc.h"
#include "lib/target/triple.h"

typedef uint16_t FeatureId; /* gen/TARGET/cpus.h: AMDGPU_FEATURE_gfx90a_insts, X86_FEATURE_sse4_1 */

typedef struct {
    Str name;
    const FeatureId *implies;
    uint16_t num_implies;
} FeatureDesc;

typedef struct {
    Str name;
    const FeatureId *features, *tuning;
    uint16_t num_features, num_tuning;
    uint16_t id;
} CpuDesc;

/* The MIR spelling of a target-specific number. */
typedef struct {
    Str name;
    uint32_t value;
} NamedValue;

typedef struct {
    const NamedValue *data;
    uint32_t len;
} NamedValues;

typedef struct {
    const InstrDesc *instrs;
    const RegDesc *regs;
    const RegUnitDesc *units;
    const SubRegDesc *subregs;
    const RegClass *classes;
    const ClassSet *class_sets;
    const ModeClasses *mode_classes;
    const RegMask *masks;
    const RegBank *banks;
    const FeatureDesc *features;
    const CpuDesc *cpus;
    uint32_t num_instrs, num_regs, num_units, num_subregs, num_classes, num_masks, num_banks;
    uint32_t num_features, num_cpus;
    const NameIndex *instr_names, *reg_names, *subreg_names, *class_names, *mask_names;
    const NameIndex *bank_names, *feature_names, *cpu_names;
    /* target-flags(...) holds one direct flag and any number of bit flags. */
    NamedValues direct_flags, bit_flags, memory_flags, target_indices;
} TargetTables;

typedef struct Subtarget Subtarget;

typedef struct Target {
    const char *name; /* as the docs and -list-passes spell it */
    const TargetTables *tables;
    const struct SubtargetHooks *subtarget;     /* lib/target/subtarget.h */
    const struct RegHooks *regs;                /* lib/ir/reg_hooks.h */
    const struct CommuteHooks *commute;         /* lib/ir/commute.h */
    const struct BranchHooks *branch;           /* lib/analysis/branch.h */
    const struct OperandFormat *operand_format; /* lib/mir/operand_format.h */
    const struct FuncInfoHooks *func_info;      /* lib/mir/func_info.h */
    const struct DialectHooks *dialect;         /* lib/mir/dialect/hooks.h */
    const struct VerifyHooks *verify;           /* lib/verify/hooks.h */
    const struct CoalesceHooks *coalesce;       /* lib/passes/coalescer/hooks.h */
    const struct PeepholeHooks *peephole;       /* lib/passes/peephole/hooks.h; optional */
    const struct DepGraphHooks *dep_graph;      /* lib/analysis/dep_graph/hooks.h */
    const struct SchedulerHooks *scheduler;     /* lib/passes/scheduler/hooks.h */
    const struct Pass *const *passes;           /* the target's own, ending in nullptr; optional */
} Target;
