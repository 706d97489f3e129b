/* How long instructions take on the CPU that a function is tuned for. */
#pragma once

#include "lib/ir/func.h"
#include "lib/target/sched_model.h"

/* A subtarget's model with what it takes to read it. Cheap to make and to copy. */
typedef struct {
    const SchedTables *tables;
    const SchedModel *model;
    const struct DepGraphHooks *hooks;
} CpuTiming;

CpuTiming cpu_timing_of(const Subtarget *st);

/* Never nullptr, and never the row TIMING_VARIES. */
const Timing *instr_timing(const CpuTiming *cpu, const Instr *instr);
/* Cycles until all its results are ready. */
uint32_t instr_latency(const CpuTiming *cpu, const Instr *instr);
/* The least distance from `def` to a reader. `use` is nullptr if the reader is not known. */
uint32_t data_latency(const CpuTiming *cpu, const Operand *def, const Operand *use);
/* The same by itineraries alone; negative if they do not say. */
int itinerary_latency(const CpuTiming *cpu, const Operand *def, const Operand *use);
/* The least distance from `instr` to a later write of one of its results. */
uint32_t output_latency(const CpuTiming *cpu, const Instr *instr);
