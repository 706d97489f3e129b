/* What a target's tables say about timing. A CPU describes itself with timings for each scheduling
 * class (InstrDesc.sched_class), with itineraries, or with neither. The questions that need a whole
 * instruction are in lib/analysis/dep_graph/latency.h. */
#pragma once

#include "lib/target/target.h"

/* When the Nth def of an instruction is ready. */
typedef struct {
    uint16_t cycles;
    uint16_t producer; /* what a Bypass may name */
} WriteTiming;

/* The Nth register that an instruction reads is needed this many cycles after it issues. */
typedef struct {
    uint16_t use;
    uint16_t producer; /* 0 for any */
    int16_t cycles;
} Bypass;

typedef struct {
    const WriteTiming *writes;
    const Bypass *bypasses; /* the first that matches counts */
    uint16_t num_writes, num_bypasses;
    uint16_t latency;     /* of the slowest write */
    uint16_t busy_cycles; /* for which it holds its first resource */
    bool is_known;
    bool issues_in_order; /* one of its resources has no buffer */
} Timing;

/* Row numbers in SchedTables.timings with a meaning of their own. */
enum {
    TIMING_UNKNOWN,
    TIMING_VARIES, /* by opcode and operands: see SchedModel.variants */
};

typedef struct {
    Opcode opcode;
    uint16_t condition; /* the target's number for a test of the operands; 0 always holds */
    uint16_t timing;
} TimingVariant;

/* One step through a pipeline, which takes any one of `units`. */
typedef struct {
    uint64_t units;
    uint8_t cycles;
    uint8_t next_after; /* cycles from its start to the next stage's */
    bool only_reserves; /* it conflicts with stages that require the unit, but not with its like */
} Stage;

typedef struct {
    uint8_t cycle;      /* in which the operand is written or read */
    uint8_t forwarding; /* a def and a use on the same path, other than 0, save a cycle */
} OperandCycle;

typedef struct {
    const Stage *stages;
    const OperandCycle *operands;
    uint8_t num_stages, num_operands;
} Itinerary;

typedef struct {
    const uint16_t *class_timings;     /* rows of SchedTables.timings, or nullptr */
    const uint16_t *class_itineraries; /* rows of SchedTables.itineraries, or nullptr */
    const TimingVariant *variants;     /* by opcode; the first that holds counts */
    uint16_t num_variants;
    uint16_t issue_width;
    uint16_t load_latency, slow_latency; /* guesses for instructions without a timing */
    uint16_t pipeline_depth;             /* the cycles that its longest itinerary spans */
    bool is_out_of_order, wants_post_ra_scheduler;
} SchedModel;

typedef struct {
    const SchedModel *models;   /* the first serves unknown CPUs */
    const uint16_t *cpu_models; /* by CpuDesc.id */
    const Timing *timings;
    const Itinerary *itineraries;
    const BitWord *slow_opcodes; /* those for which to guess `slow_latency`, or nullptr */
} SchedTables;

/* `cpu` may be nullptr. */
static inline const SchedModel *sched_model_of_cpu(const SchedTables *tables, const CpuDesc *cpu)
{
    return &tables->models[cpu ? tables->cpu_models[cpu->id] : 0];
}

/* nullptr if the model has no itineraries. */
static inline const Itinerary *sched_itinerary(const SchedTables *tables, const SchedModel *model,
                                               const InstrDesc *desc)
{
    if (!model->class_itineraries)
        return nullptr;
    return &tables->itineraries[model->class_itineraries[desc->sched_class]];
}
