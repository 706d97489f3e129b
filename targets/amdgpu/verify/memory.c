/* Rules for instructions that reach memory: their addresses, and the registers that hold data. */
#include "lib/ir/effects.h"
#include "lib/support/bits.h"
#include "targets/amdgpu/verify/rules.h"

static bool touches_memory(const Instr *instr)
{
    return instr_has(instr, DESC_MAY_LOAD | DESC_MAY_STORE);
}

const char *gcn_verify_image_memory(const Instr *instr)
{
    if (!instr->extra->mems.len && touches_memory(instr))
        return "missing memory operand from image instruction.";
    return nullptr;
}

const char *gcn_verify_image_result(const Instr *instr)
{
    const Operand *result = gcn_operand(instr, GCN_NAME_vdata);
    if (instr_may_store(instr) || !gcn_has_operand(instr->opcode, GCN_NAME_dmask) || !result ||
        !operand_is_reg(result))
        return nullptr;
    unsigned dwords =
        gcn_is(instr, GCN_GATHER4) ? 4 : count_ones((uint64_t)gcn_imm(instr, GCN_NAME_dmask));
    if (gcn_imm(instr, GCN_NAME_d16) && !AMDGPU_HAS(instr_subtarget(instr), unpacked_d16_vmem))
        dwords = (unsigned)divide_up(dwords, 2);
    if (gcn_imm(instr, GCN_NAME_tfe) || gcn_imm(instr, GCN_NAME_lwe))
        dwords++; /* the status word */
    const RegClass *rc = gcn_operand_class(result);
    if (rc && dwords > rc->size / 32U)
        return "Image instruction returns too many registers for dst register class";
    return nullptr;
}

/* 16-bit coordinates go two to a dword, and so do 16-bit gradients within each direction. */
static unsigned address_dwords_needed(const Instr *instr, const GcnImageDim *dim)
{
    const Subtarget *st = instr_subtarget(instr);
    const GcnImageInfo *image = gcn_image_info(instr->opcode);
    bool is_a16 = AMDGPU_HAS(st, r128_a16) ? gcn_imm(instr, GCN_NAME_r128) != 0
                                           : AMDGPU_HAS(st, a16) && gcn_imm(instr, GCN_NAME_a16);
    unsigned coordinates = (image->has_coordinates ? dim->coordinates : 0U) + image->has_lod;
    unsigned gradients = image->has_gradients ? dim->gradients : 0;
    if (image->has_g16_gradients || (is_a16 && !AMDGPU_HAS(st, g16)))
        gradients = (unsigned)round_up(gradients / 2, 2);
    return image->extra_args + gradients +
           (is_a16 ? (unsigned)divide_up(coordinates, 2) : coordinates);
}

const char *gcn_verify_image_address(const Instr *instr)
{
    const Subtarget *st = instr_subtarget(instr);
    const Operand *first = gcn_operand(instr, GCN_NAME_vaddr0);
    if (!gcn_has_operand(instr->opcode, GCN_NAME_dim) || !first)
        return nullptr;
    uint8_t dim = (uint8_t)gcn_imm(instr, GCN_NAME_dim);
    if (dim >= AMDGPU_IMAGE_DIMS_COUNT)
        return "dim is out of range";

    unsigned needed = address_dwords_needed(instr, &amdgpu_image_dims[dim]);
    const Operand *end =
        gcn_operand(instr, gcn_is(instr, GCN_MIMG) ? GCN_NAME_srsrc : GCN_NAME_rsrc);
    unsigned given = (unsigned)(end - first);
    if (given == 1) {
        given = gcn_operand_bits(first) / 32;
        needed = needed > 12 ? 16 : needed;
    } else if (AMDGPU_HAS(st, partial_nsa_encoding) &&
               needed > gcn_max_nsa_operands(st, gcn_is(instr, GCN_VSAMPLE))) {
        given += gcn_operand_bits(end - 1) / 32 - 1;
    }
    return given == needed ? nullptr : "bad vaddr size";
}

const char *gcn_verify_addressing(const Instr *instr)
{
    const Subtarget *st = instr_subtarget(instr);
    if (gcn_is(instr, GCN_SMRD) && instr_may_store(instr) &&
        amdgpu_generation(st) == GEN_VOLCANIC_ISLANDS) {
        const Operand *offset = gcn_operand(instr, GCN_NAME_soffset);
        if (offset && !(operand_is_reg(offset) && offset->reg == AMDGPU_M0))
            return "scalar stores must use m0 as offset register";
    }
    if (gcn_is(instr, GCN_FLAT) && !AMDGPU_HAS(st, flat_inst_offsets) &&
        gcn_imm(instr, GCN_NAME_offset))
        return "subtarget does not support offsets in flat instructions";
    if (gcn_is(instr, GCN_DS) && !AMDGPU_HAS(st, gds) && gcn_imm(instr, GCN_NAME_gds))
        return "GDS is not supported on this subtarget";
    return nullptr;
}

const char *gcn_verify_memory_data(const Instr *instr)
{
    if (!touches_memory(instr) || (gcn_is(instr, GCN_SPILL) && gcn_is(instr, GCN_VALU)))
        return nullptr;
    const Func *fn = instr_func(instr);
    const Operand *dst = gcn_operand(instr, GCN_NAME_vdst);
    const Operand *data =
        gcn_operand(instr, gcn_is(instr, GCN_DS) ? GCN_NAME_data0 : GCN_NAME_vdata);
    const Operand *data1 = gcn_operand(instr, GCN_NAME_data1);
    bool dst_is_agpr = gcn_operand_in(fn, dst, GCN_AGPR);
    bool data_is_agpr = gcn_operand_in(fn, data, GCN_AGPR);
    bool data1_is_agpr = gcn_operand_in(fn, data1, GCN_AGPR);
    if (!AMDGPU_HAS(fn->st, gfx90a_insts)) {
        if (dst_is_agpr || data_is_agpr || data1_is_agpr)
            return "Invalid register class: agpr loads and stores not supported on this GPU";
        return nullptr;
    }
    if (!data || !operand_is_reg(data))
        return nullptr;
    if (dst && !dst->tied && !data->tied && dst_is_agpr != data_is_agpr)
        return "Invalid register class: vdata and vdst should be both VGPR or AGPR";
    if (data1 && data_is_agpr != data1_is_agpr)
        return "Invalid register class: both data operands should be VGPR or AGPR";
    return nullptr;
}

/* Before allocation, only the even half of an aligned tuple is sure to get an even number. */
static bool is_odd(const Func *fn, const Operand *op)
{
    if (!op || !operand_is_reg(op))
        return false;
    if (!reg_is_virtual(op->reg))
        return gcn_reg_number(fn->st, op->reg) % 2;
    const RegClass *rc = vreg_class(fn, op->reg);
    return rc && (rc->size <= 32 || !gcn_class_is_aligned(fn->st, rc) ||
                  gcn_first_channel(fn->st, op->subreg) % 2);
}

const char *gcn_verify_even_operand(const Instr *instr)
{
    const Func *fn = instr_func(instr);
    if (!AMDGPU_HAS(fn->st, vgpr_align2))
        return nullptr;
    if (gcn_is(instr, GCN_MIMG) && is_odd(fn, gcn_operand(instr, GCN_NAME_vaddr)))
        return "Subtarget requires even aligned vector registers for vaddr operand of image "
               "instructions";
    bool is_gws = instr->opcode == AMDGPU_DS_GWS_INIT || instr->opcode == AMDGPU_DS_GWS_SEMA_BR ||
                  instr->opcode == AMDGPU_DS_GWS_BARRIER;
    if (is_gws && is_odd(fn, gcn_operand(instr, GCN_NAME_data0)))
        return "Subtarget requires even aligned vector registers for DS_GWS instructions";
    return nullptr;
}

const char *gcn_verify_scale_offset(const Instr *instr)
{
    if (!(gcn_imm(instr, GCN_NAME_cpol) & GCN_CPOL_SCALE_OFFSET))
        return nullptr;
    if (!AMDGPU_HAS(instr_subtarget(instr), gfx1250_insts))
        return "Subtarget does not support offset scaling";
    return gcn_supports_scale_offset(instr->desc) ? nullptr
                                                  : "Instruction does not support offset scaling";
}
