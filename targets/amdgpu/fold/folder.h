/* si-fold-operands lets each reader of a move read the move's source instead, and tidies up what
 * that exposes. This header joins the pass's files:
 *
 *   pass.c       visits the instructions
 *   forward.c    offers a move's source to each of its readers
 *   plan.c       finds a legal place for it, changing the reader's opcode or operand order
 *   commit.c     writes it there
 *   the others   each handle one kind of reader, or one kind of tidying
 *
 * All of a move's folds are planned before any is written, because the plans see the readers as
 * they were and llc's choices depend on that. */
#pragma once

#include "lib/analysis/extra_results.h"
#include "lib/ir/effects.h"
#include "lib/ir/remark.h"
#include "lib/ir/uses.h"
#include "lib/support/map.h"
#include "targets/amdgpu/constants.h"
#include "targets/amdgpu/divergence.h"
#include "targets/amdgpu/instr_info.h"
#include "targets/amdgpu/legality.h"
#include "targets/amdgpu/moves.h"
#include "targets/amdgpu/reg_info.h"
#include "targets/amdgpu/subtarget.h"

enum {
    /* How far to look through copies of copies. It keeps the pass linear, and ends the cycles that
     * unreachable code may hold. */
    MAX_COPY_CHAIN = 256,
    MAX_SEQUENCE_PARTS = 64,
    /* How many instructions around a point are asked whether VCC is free there. */
    VCC_LIVENESS_REACH = 16,
};

/* What one reader of a move could read instead. */
typedef struct {
    Operand value; /* loose: a register, immediate, frame index or global */
    Instr *move;
    bool is_partial; /* the reader takes a subregister of something that cannot be cut up */
} Offer;

/* Unlike an Operand pointer, this outlasts edits to the instruction. */
typedef struct {
    Instr *user;
    uint32_t position;
    Reg reg;
} Use;

typedef struct {
    Offer offer;
    Instr *user;
    uint32_t position;
    uint32_t previous; /* the user's plan before this one, plus one; or 0 */
    Opcode shrink_to;  /* or NO_OPCODE */
    bool is_commuted, is_done;
} Plan;

typedef struct {
    Func *fn;
    const Subtarget *st;
    bool may_narrow_for_subreg;
    bool changed;
    bool move_had_effect; /* for the current move, as is all down to `latest_plan` */
    VEC(Use) uses;        /* a stack of snapshots of use lists */
    VEC(Plan) plans;
    U32Vec latest_plan;   /* by instruction id; stale entries are recognised by their user */
    IntMap without_kills; /* much-used registers known to have no kill flag */
    IntMap last_phis;     /* by block number */
    IntMap scratch;
    GcnDivergence divergence;
} Folder;

static inline bool is_constant(const Operand *op)
{
    return operand_is_imm(op) || op->kind == OPERAND_FRAME_INDEX || op->kind == OPERAND_GLOBAL;
}

/* The instruction that defines `op`, if that is a virtual register; or nullptr. */
static inline Instr *fold_def_of(const Folder *folder, const Operand *op)
{
    return operand_is_vreg(op) ? reg_def_instr(folder->fn, op->reg) : nullptr;
}

/* forward.c */
void fold_forward_move(Folder *folder, Instr *move);
/* Pushes the real uses of `reg` on `folder->uses`. */
void fold_push_uses(Folder *folder, Reg reg);

/* plan.c */
void fold_plan(Folder *folder, const Offer *offer, Instr *user, uint32_t position);
/* For a fold that is known to be legal as the user stands. */
void fold_plan_as_is(Folder *folder, const Offer *offer, Instr *user, uint32_t position);

/* commit.c */
void fold_commit_plans(Folder *folder);

/* packed.c */
bool fold_may_repack(const Instr *user, uint32_t position, int64_t value);
bool fold_repacked(Instr *user, uint32_t position, int64_t value);

/* copies.c */
void fold_into_copy(Folder *folder, const Offer *offer, Instr *copy);
void fold_into_lane_read(Folder *folder, const Offer *offer, Instr *read);

/* frame.c: the first returns false if `use` is no address. */
bool fold_into_address(Folder *folder, const Offer *offer, Operand *use);
void fold_frame_arithmetic_to_vector(Folder *folder, Instr *move);

/* sequence.c */
typedef struct {
    Operand *given;  /* the operand of the REG_SEQUENCE */
    Operand *origin; /* the same, or the source of the first of the moves that led to it */
    SubRegIndex index;
} SequencePart;

typedef struct {
    SequencePart parts[MAX_SEQUENCE_PARTS];
    uint32_t len;
    const RegClass *part_class; /* of the first part; nullptr if another has nothing in common */
} Sequence;

typedef struct {
    int64_t value;
    const RegClass *rc; /* of one element; nullptr if the sequence is no splat */
} Splat;

/* False unless `instr`, which may be nullptr, is a well-formed REG_SEQUENCE. */
bool fold_read_sequence(const Folder *folder, Instr *instr, Sequence *sequence);
Splat fold_find_splat(const Folder *folder, Instr *instr);
bool fold_splat_suits(const Folder *folder, Splat splat, const Instr *user, uint32_t position);

/* simplify.c */
bool fold_evaluate(Folder *folder, Instr *instr);
void fold_pointless_select(Folder *folder, Instr *select);
void fold_pointless_mask(Folder *folder, Instr *mask);

/* modifiers.c */
void fold_output_modifier(Folder *folder, Instr *instr);

/* agpr.c and agpr_phi.c */
bool fold_copy_to_agpr_sequence(Folder *folder, Instr *copy);
void fold_sequence_to_agprs(Folder *folder, Instr *instr);
void fold_load_to_agprs(Folder *folder, Instr *load);
void fold_phi_to_agprs(Folder *folder, Instr *phi);
void fold_share_phi_inputs(Folder *folder, Block *block);

/* edit.c */
void fold_clear_kills(Folder *folder, Reg reg);
/* Clears the kill flags of `reg` that might come before its new read at `reader`. */
void fold_keep_alive(Folder *folder, Reg reg, const Instr *reader);
/* Whether every reader of `result` would accept `reg`. */
bool fold_can_replace(const Folder *folder, const Operand *result, Reg reg);
/* Erases `instr`, and lets its readers read `reg`. */
void fold_replace(Folder *folder, Instr *instr, Reg reg);
Instr *fold_build_copy(Block *block, Instr *before, const Instr *origin, Reg dst, Operand src);
/* Refuses, with a remark, to read an SGPR at `user` where `copy` has the only right value. */
bool fold_is_stale(Folder *folder, const Operand *value, const Instr *copy, const Instr *user);

/* remarks.c */
typedef enum {
    REFUSED_CONSTANT_BUS = GCN_ILLEGAL_CONSTANT_BUS,
    REFUSED_LITERAL = GCN_ILLEGAL_LITERAL,
    REFUSED_CLASS = GCN_ILLEGAL_CLASS,
    REFUSED_TIED,
    REFUSED_EXEC,
    REFUSED_DIVERGENT_EXIT,
    REFUSED_SUBREGISTER,
    REFUSED_ENCODING,
    REFUSED_VCC,
    REFUSED_OPERAND,
    REFUSED_PHYSICAL_COPY,
    REFUSED_BUFFER,
    REFUSED_SCRATCH_FORM,
} Refusal;

void fold_remark_refusal(const Instr *user, const Operand *value, Refusal why) COLD;
void fold_remark_success(const Instr *user, const Operand *value) COLD;

/* Returns false, for `return fold_refuse(...)`. */
static inline bool fold_refuse(const Instr *user, const Operand *value, Refusal why)
{
    if (UNLIKELY(instr_func(user)->remarks))
        fold_remark_refusal(user, value, why);
    return false;
}

static inline void fold_done(Folder *folder, const Instr *user, const Operand *value)
{
    folder->changed = true;
    if (UNLIKELY(folder->fn->remarks))
        fold_remark_success(user, value);
}

/* Notes any other change. */
#define FOLD_NOTE(folder, instr, event, ...)                                                       \
    ((folder)->changed = true, REMARK(instr, event, __VA_ARGS__))
