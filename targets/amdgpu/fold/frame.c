/* Frame indices. One may stand wherever frame lowering knows how to replace it, even though the
 * encoding takes only a register there. */
#include "lib/analysis/live_units.h"
#include "targets/amdgpu/fold/folder.h"
#include "targets/amdgpu/func_info.h"

/* The sum of a stack address and a constant is just another stack address. */
static bool adds_constant_to(const Folder *folder, const Operand *use)
{
    const Instr *user = operand_instr(use);
    uint32_t other;
    switch (user->opcode) {
    case AMDGPU_S_ADD_I32:
    case AMDGPU_S_ADD_U32:
    case AMDGPU_V_ADD_U32_e32:
    case AMDGPU_V_ADD_CO_U32_e32:
        other = use->position == 1 ? 2 : 1;
        break;
    case AMDGPU_V_ADD_CO_U32_e64:
    case AMDGPU_V_ADD_U32_e64:
        /* V_ADD_U32_e64 has no carry, so for it this means src1 or else the clamp bit: as in llc,
         * its src1 is open to a stack address whatever src0 is. */
        other = use->position == 2 ? 3 : 2;
        break;
    default:
        return false;
    }
    return operand_is_imm(&user->ops[other]) && reg_only_real_use(folder->fn, use->reg);
}

static bool is_stack_address(const Operand *use)
{
    const Instr *user = operand_instr(use);
    if (gcn_is(user, GCN_FLAT_SCRATCH) && gcn_has_operand(user->opcode, GCN_NAME_saddr))
        return use == gcn_operand(user, GCN_NAME_saddr);
    return gcn_is(user, GCN_MUBUF | GCN_FLAT_SCRATCH) && use == gcn_operand(user, GCN_NAME_vaddr);
}

static bool is_plain_stack_buffer_access(const Folder *folder, const Instr *user)
{
    const Operand *buffer = gcn_operand(user, GCN_NAME_srsrc);
    const Operand *wave_offset = gcn_operand(user, GCN_NAME_soffset);
    return operand_is_reg(buffer) &&
           buffer->reg == amdgpu_func_info(folder->fn)->scratch_rsrc_reg &&
           operand_is_imm(wave_offset) && wave_offset->imm == 0;
}

/* A stack address is the same in every lane, so it belongs in the scalar address operand. */
static bool switch_to_scalar_address(Instr *user)
{
    Opcode scalar = gcn_form(user->opcode, GCN_FORM_SCALAR_ADDR);
    if (!scalar || (gcn_imm(user, GCN_NAME_cpol) & GCN_CPOL_SCALE_OFFSET))
        return false;
    instr_set_opcode(user, scalar);
    return true;
}

bool fold_into_address(Folder *folder, const Offer *offer, Operand *use)
{
    Instr *user = operand_instr(use);
    if (offer->is_partial || !(is_stack_address(use) || adds_constant_to(folder, use)))
        return false;
    if (gcn_is(user, GCN_MUBUF) && !is_plain_stack_buffer_access(folder, user)) {
        fold_refuse(user, &offer->value, REFUSED_BUFFER);
    } else if (gcn_is(user, GCN_FLAT_SCRATCH) && use == gcn_operand(user, GCN_NAME_vaddr) &&
               !switch_to_scalar_address(user)) {
        fold_refuse(user, &offer->value, REFUSED_SCRATCH_FORM);
    } else {
        operand_replace(use, offer->value);
        fold_done(folder, user, &offer->value);
    }
    return true;
}

static Opcode vector_opcode(const Subtarget *st, Opcode scalar, bool has_literal)
{
    Opcode vop3;
    switch (scalar) {
    case AMDGPU_S_ADD_I32:
        vop3 = AMDGPU_HAS(st, add_no_carry_insts) ? AMDGPU_V_ADD_U32_e64 : AMDGPU_V_ADD_CO_U32_e64;
        break;
    case AMDGPU_S_AND_B32:
        vop3 = AMDGPU_V_AND_B32_e64;
        break;
    case AMDGPU_S_OR_B32:
        vop3 = AMDGPU_V_OR_B32_e64;
        break;
    case AMDGPU_S_MUL_I32: /* has no 32-bit form */
        return has_literal && !AMDGPU_HAS(st, vop3_literal) ? NO_OPCODE : AMDGPU_V_MUL_LO_U32_e64;
    default:
        return NO_OPCODE;
    }
    return has_literal ? gcn_form(vop3, GCN_FORM_E32) : vop3;
}

static Operand unread_carry(Func *fn)
{
    bool is_wave32 = amdgpu_is_wave32(fn->st);
    Operand carry =
        def_operand(vreg_create(fn, is_wave32 ? GCN_CLASS(SReg_32) : GCN_CLASS(SReg_64)), 0);
    carry.is_dead = true;
    vreg_info(fn, carry.reg)->hint = is_wave32 ? AMDGPU_VCC_LO : AMDGPU_VCC;
    return carry;
}

/* The vector instruction takes the scalar one's place, and fills only the lanes that run there. */
static bool may_compute_early(Folder *folder, const Instr *scalar, const Operand *other,
                              const Instr *move)
{
    if (scalar->block == move->block)
        return !gcn_exec_is_written_between(&folder->divergence, scalar, move) ||
               fold_refuse(move, &scalar->ops[0], REFUSED_EXEC);
    return !operand_is_reg(other) ||
           !gcn_sgpr_may_run_ahead(&folder->divergence, other->reg, scalar, move) ||
           fold_refuse(move, other, REFUSED_DIVERGENT_EXIT);
}

/* Scalar arithmetic on a stack address, wanted only in a VGPR, may as well be done there. */
void fold_frame_arithmetic_to_vector(Folder *folder, Instr *move)
{
    Func *fn = folder->fn;
    const Operand *source = gcn_move_source(move);
    Instr *scalar = fold_def_of(folder, source);
    if (!scalar || scalar->num_ops != 4 || !scalar->ops[3].is_dead ||
        !gcn_is_vgpr(fn, move->ops[0].reg) || !gcn_is_sgpr(fn, source->reg))
        return;
    const Operand *other = &scalar->ops[1], *address = &scalar->ops[2];
    if (other->kind == OPERAND_FRAME_INDEX)
        SWAP(other, address);
    if (address->kind != OPERAND_FRAME_INDEX || !reg_only_real_use(fn, source->reg))
        return;
    Opcode opcode = vector_opcode(folder->st, scalar->opcode,
                                  operand_is_imm(other) && !gcn_operand_is_inline(other));
    if (!opcode || !may_compute_early(folder, scalar, other, move))
        return;
    bool clobbers_vcc = opcode == AMDGPU_V_ADD_CO_U32_e32;
    if (clobbers_vcc && reg_liveness_near(scalar->block, bundle_head(scalar), AMDGPU_VCC,
                                          VCC_LIVENESS_REACH) != LIVENESS_DEAD) {
        fold_refuse(move, address, REFUSED_VCC);
        return;
    }

    Instr *vector = instr_build(scalar->block, scalar, opcode, scalar);
    vector->flags = scalar->flags;
    instr_add_operand(vector, def_operand(move->ops[0].reg, 0));
    if (vector->desc->num_defs == 2)
        instr_add_operand(vector, unread_carry(fn));
    instr_add_operand(vector, *other);
    instr_add_operand(vector, *address);
    if (gcn_has_operand(opcode, GCN_NAME_clamp))
        instr_add_operand(vector, imm_operand(0));
    if (clobbers_vcc)
        vector->ops[vector->desc->num_operands].is_dead = true;
    FOLD_NOTE(folder, vector, "moved-to-vgpr", "%.*s and its copy become %.*s",
              STR_ARG(scalar->desc->name), STR_ARG(vector->desc->name));
    instr_remove(scalar);
    instr_remove(move);
}
