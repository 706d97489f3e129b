/* What the parts of the verifier share while they check one function. A finding never ends the
 * run, so no part may count on what another has checked. */
#pragma once

#include "lib/analysis/block_walk.h"
#include "lib/ir/effects.h"
#include "lib/support/map.h"
#include "lib/verify/hooks.h"

typedef struct {
    uint32_t as_pred, as_succ;
    const Instr *named_by; /* the last PHI that had an input from it */
} NeighbourMarks;

/* The instructions that open and close call sequences, in layout order. */
typedef struct {
    CallFrameOpcodes opcodes;
    VEC(const Instr *) instrs;
    uint32_t *block_starts; /* by block number, and then the end */
} CallFrameInstrs;

typedef struct {
    Func *fn;
    const Subtarget *st;
    const VerifyHooks *hooks;
    BlockWalk walk;
    struct Liveness *liveness;
    CallFrameInstrs call_frames; /* gathered by the sweep */

    NeighbourMarks *marks; /* by block number; see mark_neighbours */
    uint32_t mark;
    uint32_t last_slot; /* of the previous instruction, if there are live intervals */
    /* Rules about these are skipped in the many functions that have none. */
    bool has_tokens, has_debug_numbers;

    IntMap addressed_blocks; /* the IR blocks that operands take the address of, once sought */
    bool knows_addressed_blocks;

    const char *banner;
    uint32_t num_findings;
    SourceLoc open_finding; /* where the last finding points, until that has been printed */
} Verifier;

/* report.c: each of the first five starts a finding, and `report_detail` adds a line to it. */
void report_func(Verifier *v, SourceLoc loc, const char *message) COLD;
void report_block(Verifier *v, const Block *block, const char *message) COLD;
void report_instr(Verifier *v, const Instr *instr, const char *message) COLD;
void report_operand(Verifier *v, const Operand *op, const char *message) COLD;
void report_typed_operand(Verifier *v, const Operand *op, Type type, const char *message) COLD;
void report_detail(Verifier *v, const char *format, ...) PRINTF_LIKE(2, 3) COLD;
/* Completes the last finding. */
void report_finish(Verifier *v);
/* Text for details, in the function's arena. The first frees `text`. */
const char *keep_text(const Verifier *v, Buf *text);
const char *describe_reg(const Verifier *v, Reg reg);
const char *describe_llvm_reg(const Verifier *v, Reg reg); /* EFLAGS, not $eflags */
const char *describe_type(const Verifier *v, Type type);
const char *describe_instr(const Verifier *v, const Instr *instr);

/* control_flow.c */
void verify_edge_lists(Verifier *v);
void verify_block(Verifier *v, const Block *block);
/* Until the next call, the two queries below answer for `block` in constant time. */
void mark_neighbours(Verifier *v, const Block *block);

static inline bool is_marked_pred(const Verifier *v, const Block *block)
{
    return v->marks[block->number].as_pred == v->mark;
}

static inline bool is_marked_succ(const Verifier *v, const Block *block)
{
    return v->marks[block->number].as_succ == v->mark;
}

/* stack.c */
void verify_call_frames(Verifier *v, const CallFrameInstrs *found);
void verify_stack_protector(Verifier *v);

/* operands.c */
void verify_operands(Verifier *v, const Instr *instr);

/* pseudos.c, inline_asm.c, statepoint.c: the opcodes that all targets share. */
void verify_pseudo(Verifier *v, const Instr *instr);
void verify_inline_asm(Verifier *v, const Instr *instr);
void verify_statepoint(Verifier *v, const Instr *instr);

/* pass_input.c: the first operand that no pass could make sense of, or nullptr. */
const Operand *find_misshapen_operand(const Instr *instr);

/* generic/ */
static inline bool opcode_is_generic(Opcode opcode)
{
    return opcode >= OP_G_ASSERT_SEXT && opcode <= OP_G_UBFX;
}

/* What holds for every generic opcode, and what holds for this one; the second needs all the
 * operands that the opcode declares. */
void verify_generic_types(Verifier *v, const Instr *instr);
void verify_generic_rules(Verifier *v, const Instr *instr);

/* convergence.c */
static inline bool instr_makes_token(const Instr *instr)
{
    return instr->opcode == OP_CONVERGENCECTRL_ENTRY ||
           instr->opcode == OP_CONVERGENCECTRL_ANCHOR || instr->opcode == OP_CONVERGENCECTRL_LOOP;
}

void verify_convergence(Verifier *v);

/* phis.c: after the virtual registers have been traced. */
void verify_phis(Verifier *v, const Block *block);

/* The low-level type of a virtual register; none for any other operand. */
static inline Type operand_type(const Func *fn, const Operand *op)
{
    return operand_is_vreg(op) ? fn->vregs.data[vreg_index(op->reg)].type : (Type){};
}

static inline bool operand_is_subreg_index(const Subtarget *st, const Operand *op)
{
    return operand_is_imm(op) && op->imm > 0 && op->imm < st->tables.num_subregs;
}
