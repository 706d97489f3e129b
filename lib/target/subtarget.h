/* A target narrowed to one triple, CPU and feature set. Every query about registers and opcodes
 * starts here. A Subtarget is read-only once made. */
#pragma once

#include "lib/target/target.h"

enum {
    MAX_FEATURES = 384,
};

typedef enum {
    OPT_NONE,
    OPT_LESS,
    OPT_DEFAULT,
    OPT_AGGRESSIVE,
} OptLevel;

/* From the command line, or from a function's "target-cpu", "tune-cpu" and "target-features". */
typedef struct {
    Triple triple;
    Str cpu, tune_cpu;
    Str features; /* "+a,-b" */
    OptLevel opt_level;
    bool soft_float; /* "use-soft-float"="true" */
} SubtargetSpec;

struct Subtarget {
    const Target *target;
    TargetTables tables; /* a copy, which saves a load on every query */
    SubtargetSpec spec;
    const CpuDesc *cpu, *tune_cpu; /* after defaults; nullptr if the name is unknown */
    BitWord features[MAX_FEATURES / 64];
    const ModeClasses *mode_classes; /* the row of the tables for this hardware mode */
    /* Set when one subregister index may be used only where another exists too. */
    SubRegIndex restricted_subreg, restricted_subreg_needs;
    /* Optional: narrows the class that an opcode's table gives for an operand. */
    const RegClass *(*narrow_operand_class)(const Subtarget *st, const InstrDesc *desc,
                                            const RegClass *rc);
    const RegClass *pointer_class; /* of a memory operand of inline assembly */
    bool tracks_subreg_liveness;
    /* Why no code can be made for this combination, in llc's words; or nullptr. */
    const char *refusal;
    const void *info; /* the target's own record of derived facts */
};

typedef struct SubtargetHooks {
    /* Whether this target serves a Triple.arch. */
    bool (*handles_arch)(Str arch);
    const char *default_triple; /* for a guess from the pass alone */
    Str (*data_layout)(Arena *arena, const Triple *triple);
    /* Fills in everything after `spec`. */
    void (*init)(Subtarget *st, Arena *arena);
} SubtargetHooks;

const Subtarget *subtarget_create(Arena *arena, const Target *target, const SubtargetSpec *spec);

/* For SubtargetHooks.init. A feature brings those that it implies, and takes with it those that
 * imply it. Names that the tables lack are skipped, as llc skips them. */
void subtarget_select_cpu(Subtarget *st, Str cpu, Str tune_cpu);
void subtarget_set_feature(Subtarget *st, FeatureId feature, bool on);
void subtarget_apply_features(Subtarget *st, Str features);

static inline bool subtarget_has(const Subtarget *st, FeatureId feature)
{
    return bitset_has(st->features, feature);
}

static inline const InstrDesc *opcode_desc(const Subtarget *st, Opcode opcode)
{
    return &st->tables.instrs[opcode];
}
