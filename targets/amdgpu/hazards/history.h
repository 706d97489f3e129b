/* The instructions that a wave has just issued. The hardware does not interlock everywhere: some
 * pairs must be a number of wait states apart, each wait state being one other instruction. The
 * scheduler fills such gaps with useful work; a later pass pads those that remain. */
#pragma once

#include "lib/analysis/dep_graph/latency.h"
#include "lib/ir/instr_regs.h"
#include "targets/amdgpu/instr_info.h"

enum {
    MAX_HISTORY = 19,
};

typedef struct {
    const Instr *instr;
    int age;        /* wait states since it issued; 0 for the newest */
    int vector_age; /* counting only vector ALU instructions and stalls */
    uint32_t slot;  /* its place in the history, which stalls share with instructions */
} Issued;

typedef struct {
    const Func *fn;
    const Subtarget *st;
    const CpuTiming *cpu;
    Issued issued[MAX_HISTORY]; /* newest first */
    uint32_t len, num_slots;    /* what is pushed past `num_slots` is forgotten */
    GcnFlags flags;             /* of all of them together */
    BitWord *clause_writes;     /* scratch: register units, empty between uses */
} History;

/* Visits the instructions that are younger than `limit`, newest first. */
#define FOR_EACH_ISSUED(item, history, limit)                                                      \
    for (const Issued *item = (history)->issued;                                                   \
         item < (history)->issued + (history)->len && item->age < (limit); item++)

#define FOR_EACH_REG_BETWEEN(op, instr, from, to)                                                  \
    for (const Operand *op = (instr)->ops + (from), *op##_end = (instr)->ops + (to);               \
         op < op##_end; op++)                                                                      \
        if (operand_is_phys_reg(op))
#define FOR_EACH_RESULT(op, instr)                                                                 \
    FOR_EACH_REG_BETWEEN(op, instr, 0, instr_num_explicit_defs(instr))
#define FOR_EACH_SOURCE(op, instr)                                                                 \
    FOR_EACH_REG_BETWEEN(op, instr, instr_num_explicit_defs(instr),                                \
                         instr_num_explicit_operands(instr))

typedef bool InstrTest(const Instr *instr);

/* Every count below is of wait states that are still missing, and is 0 or less if none are. */

static inline void need(int *waits, int more)
{
    *waits = MAX(*waits, more);
}

/* After the last instruction that passes `is_writer` and writes part of `reg`. */
int waits_after_write(const History *history, InstrTest *is_writer, Reg reg, int gap);
/* Whether the operand called `name` is a register that overlaps `reg`. */
bool named_operand_overlaps(const Instr *instr, GcnName name, Reg reg);
bool is_vector_alu(const Instr *instr);

/* Whether the newest instructions are loads that `instr` would join in one clause. */
bool continues_load_clause(const History *history, const Instr *instr);
int ordinary_waits(const History *history, const Instr *instr);
/* These two hold no node back; they only space out a bundle's members. */
int permlane_waits(const History *history, const Instr *instr);
bool reads_m0_early(const Subtarget *st, const Instr *instr);

/* Where `instr` or an earlier one is an MFMA, a dot product or an AGPR move. */
int matrix_waits(const History *history, const Instr *instr);
/* For gfx1250's WMMAs, which run beside the vector ALU. */
int wmma_waits(const History *history, const Instr *instr);
