/* AMDGPU's answers to the register coalescer. */
#include "lib/ir/effects.h"
#include "lib/ir/instr_regs.h"
#include "lib/passes/coalescer/hooks.h"
#include "targets/amdgpu/instr_info.h"
#include "targets/amdgpu/legality.h"
#include "targets/amdgpu/target.h"

/* An ALU instruction may read $exec and $mode, but it must have no implicit operand of its own. */
static bool may_repeat(const Instr *def)
{
    if (!gcn_is(def, GCN_VOP1 | GCN_VOP2 | GCN_VOP3 | GCN_SDWA | GCN_SALU))
        return false;
    FOR_EACH_OPERAND(op, def)
        if (op->is_implicit && op->is_def)
            return false;
    return def->num_ops - instr_num_explicit_operands(def) == def->desc->num_implicit_uses;
}

/* A vector move gives each active lane the same result whichever others are active. */
static bool is_ignorable_read(const Operand *use)
{
    return use->reg == AMDGPU_EXEC && use->is_implicit && gcn_is(operand_instr(use), GCN_VALU);
}

static bool cannot_read(const Instr *user, Reg reg)
{
    return reg == AMDGPU_SRC_FLAT_SCRATCH_BASE_HI && gcn_misreads_scratch_base_hi(user);
}

static bool is_move(const Instr *instr)
{
    return instr->opcode == AMDGPU_WWM_COPY;
}

const CoalesceHooks amdgpu_coalesce_hooks = {
    .may_repeat = may_repeat,
    .is_ignorable_read = is_ignorable_read,
    .cannot_read = cannot_read,
    .is_move = is_move,
};
