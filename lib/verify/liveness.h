/* Checks that every register is live where it is read, going by live-in lists and by kill and dead
 * flags. liveness.c follows each block from top to bottom. A physical register is settled there and
 * then; for a virtual one it leaves notes, which vreg_traces.c joins up across blocks. */
#pragma once

#include "lib/ir/phys_regs.h"
#include "lib/verify/verifier.h"

/* What one block does with one virtual register. */
typedef struct {
    uint32_t block : 28;
    bool is_live : 1;    /* defined here and not ended since; after the sweep, at the block's end */
    bool was_killed : 1; /* even if it was defined again */
    bool is_read_on_entry : 1;
    bool is_read_on_exit : 1; /* by a PHI in a successor */
    uint32_t older;           /* the register's previous note, or 0 */
    SourceLoc loc;            /* of a kill if there is one, and otherwise of a read */
} VRegNote;

/* One word of a set of physical registers. */
typedef struct {
    BitWord bits;
    uint32_t index;
} RegWord;

typedef VEC(const Operand *) OperandList;

typedef struct {
    uint32_t block;
    Reg reg;
    SourceLoc loc;
} TraceFault;

typedef VEC(TraceFault) TraceFaults;

typedef struct Liveness {
    uint32_t block;
    bool has_intervals;
    /* A bundle reads all its registers before any of them ends or starts. */
    OperandList ending, starting;

    BitWord *live;
    BitWord *touched; /* a bit for each word of `live`; only these need clearing or masking */
    uint32_t num_words;
    RegVec pristine;
    VEC(RegWord) exit_words; /* what is live at each block's end, in layout order */
    uint32_t *first_exit_word;

    VEC(VRegNote) notes;
    uint32_t *newest_note; /* by virtual register */
    BitWord *crosses_edge; /* the virtual registers that need tracing */
    VEC(const Instr *) phis;

    TraceFaults killed_early, undefined;
    IntMap missing_phi_inputs; /* by phi_input_key */
} Liveness;

Liveness *liveness_create(const Func *fn);
void liveness_enter_block(Verifier *v, const Block *block);
void liveness_visit_reg_slow(Verifier *v, const Instr *instr, const Operand *op);
void liveness_visit_mask(Verifier *v, const Operand *op);
void liveness_note_phi(Verifier *v, const Instr *phi);
void liveness_finish_bundle(Verifier *v);
void liveness_leave_block(Verifier *v, const Block *block);

/* Most operands only read a register that is plainly live, and leave it so. */
static inline void liveness_visit_reg(Verifier *v, const Instr *instr, const Operand *op)
{
    const Liveness *liveness = v->liveness;
    if (!op->is_def && !op->is_kill && !liveness->has_intervals) {
        if (reg_is_virtual(op->reg)) {
            const VRegNote *note =
                &liveness->notes.data[liveness->newest_note[vreg_index(op->reg)]];
            if (note->block == liveness->block && note->is_live)
                return;
        } else if (bitset_has(liveness->live, op->reg) || reg_is_reserved(v->fn, op->reg)) {
            return;
        }
    }
    liveness_visit_reg_slow(v, instr, op);
}

/* The rest is for after the sweep. */

VRegNote *liveness_add_note(Verifier *v, Reg vreg, uint32_t block);

static inline const VRegNote *note_at(const Liveness *liveness, uint32_t index)
{
    return index ? &liveness->notes.data[index] : nullptr;
}

static inline const VRegNote *newest_note(const Liveness *liveness, Reg vreg)
{
    return note_at(liveness, liveness->newest_note[vreg_index(vreg)]);
}

bool phys_reg_is_live_out(const Verifier *v, const Block *block, Reg reg);
/* Only for a register that a PHI reads from `block`, and after trace_vregs. */
bool phi_input_is_live_out(const Verifier *v, const Block *block, Reg reg);

/* Takes registers out of `crosses_edge` that dominance shows to be sound without a trace. */
void dismiss_plain_vregs(Verifier *v);
/* Finds the faults that verify_vreg_traces reports. */
void trace_vregs(Verifier *v);
void verify_vreg_traces(Verifier *v);
void verify_status_live_ins(Verifier *v);
