/* X86's answers to the register coalescer. */
#include "gen/x86/opcodes.h"
#include "lib/analysis/live_units.h"
#include "lib/passes/coalescer/hooks.h"
#include "targets/x86/load_fold.h"
#include "targets/x86/target.h"

/* MOV32r0 becomes an XOR, so it will not do where the flags may be wanted. */
static Instr *substitute_def(const Instr *def, const Instr *copy)
{
    enum {
        SEARCH_REACH = 10
    };
    if (def->opcode != X86_MOV32r0 || reg_liveness_near(copy->block, bundle_next(copy), X86_EFLAGS,
                                                        SEARCH_REACH) == LIVENESS_DEAD)
        return nullptr;
    Instr *move = instr_create(copy->block, X86_MOV32ri, 2);
    instr_add_operand(move, def->ops[0]);
    instr_add_operand(move, imm_operand(0));
    return move;
}

static bool is_move(const Instr *instr)
{
    return instr->desc->flags & DESC_MOVE_REG && !(instr->ops[0].is_undef && instr->ops[0].subreg);
}

const CoalesceHooks x86_coalesce_hooks = {
    .substitute_def = substitute_def,
    .is_move = is_move,
    .fold_load = x86_fold_load,
};
