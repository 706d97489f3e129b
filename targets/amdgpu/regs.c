/* AMDGPU's reserved and callee-saved registers. A tuple is reserved if any of its members is. */
#include "gen/amdgpu/abi.h"
#include "lib/ir/frame_needs.h"
#include "lib/ir/reg_hooks.h"
#include "lib/module/module.h"
#include "targets/amdgpu/func_info.h"
#include "targets/amdgpu/reg_info.h"
#include "targets/amdgpu/subtarget.h"
#include "targets/amdgpu/target.h"

enum {
    STACK_ALIGNMENT = 16,
    BASE_POINTER = AMDGPU_SGPR34,
};

/* One of the numbered SGPRs, VGPRs or AGPRs, a half of one or a tuple of them. */
static bool is_general(const RegDesc *desc)
{
    return desc->name.len > 4 && !memcmp(desc->name.ptr + 1, "gpr", 3) && desc->name.ptr[4] != '_';
}

static bool is_hardware_owned(const Subtarget *st, Reg reg)
{
    static const PhysReg owned[] = {
        AMDGPU_EXEC,
        AMDGPU_MODE,
        AMDGPU_M0,
        AMDGPU_FLAT_SCR,
        AMDGPU_SGPR_NULL64,
        AMDGPU_SRC_VCCZ,
        AMDGPU_SRC_EXECZ,
        AMDGPU_SRC_SCC,
        AMDGPU_SRC_SHARED_BASE,
        AMDGPU_SRC_SHARED_LIMIT,
        AMDGPU_SRC_PRIVATE_BASE,
        AMDGPU_SRC_PRIVATE_LIMIT,
        AMDGPU_SRC_FLAT_SCRATCH_BASE_LO,
        AMDGPU_SRC_FLAT_SCRATCH_BASE_HI,
        AMDGPU_SRC_POPS_EXITING_WAVE_ID,
        AMDGPU_ASYNCcnt,
        AMDGPU_TENSORcnt,
        AMDGPU_XNACK_MASK,
        AMDGPU_LDS_DIRECT,
        AMDGPU_TBA,
        AMDGPU_TMA,
        AMDGPU_TTMP0_TTMP1_TTMP2_TTMP3_TTMP4_TTMP5_TTMP6_TTMP7,
        AMDGPU_TTMP8_TTMP9_TTMP10_TTMP11_TTMP12_TTMP13_TTMP14_TTMP15,
    };
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        if (regs_overlap(st, reg, owned[i]))
            return true;
    return false;
}

static bool exceeds_budget(const Func *fn, Reg reg)
{
    const RegClass *rc = reg_desc(fn->st, reg)->base_class;
    if (!rc)
        return false;
    const RegBudget *budget = &amdgpu_func_info(fn)->budget;
    uint64_t end = gcn_reg_number(fn->st, reg) + divide_up(rc->size, 32);
    switch (gcn_class_files(rc)) {
    case GCN_SGPR: /* special registers are numbered above the general ones */
        return end > budget->sgprs && gcn_reg_number(fn->st, reg) < GCN_CLASS(SGPR_32)->num_regs;
    case GCN_VGPR:
        return end > budget->vgprs;
    case GCN_AGPR:
        return end > budget->agprs;
    default:
        return false;
    }
}

static bool has_role_in_function(const Func *fn, Reg reg)
{
    const Subtarget *st = fn->st;
    const AmdgpuFuncInfo *info = amdgpu_func_info(fn);
    bool copies_agprs_indirectly = AMDGPU_HAS(st, mai_insts) && !AMDGPU_HAS(st, gfx90a_insts);
    const Reg roles[] = {
        info->scratch_rsrc_reg, info->stack_ptr_reg,
        info->frame_offset_reg, info->long_branch_reg,
        info->exec_copy_sgpr,   copies_agprs_indirectly ? info->agpr_copy_vgpr : NO_REG,
    };
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (regs_overlap(st, reg, roles[i]))
            return true;
    VEC_FOR_EACH(wwm_reg, &info->wwm_reserved_regs)
        if (regs_overlap(st, reg, *wwm_reg))
            return true;
    return !info->is_entry_function && !info->is_chain_function &&
           regs_overlap(st, reg, BASE_POINTER) &&
           (frame_is_overaligned(&fn->frame, STACK_ALIGNMENT) ||
            func_realigns_stack(fn, STACK_ALIGNMENT));
}

static bool is_reserved(const Func *fn, PhysReg reg)
{
    return exceeds_budget(fn, reg) || has_role_in_function(fn, reg) ||
           (!is_general(reg_desc(fn->st, reg)) && is_hardware_owned(fn->st, reg));
}

static PhysRegList callee_saved(const Func *fn)
{
    return amdgpu_saved_lists[convention_saved_list(
        amdgpu_conventions, fn->ir_function->calling_conv, AMDGPU_HAS(fn->st, gfx90a_insts))];
}

#define WIDENS(vgprs, agprs, either)                                                               \
    {AMDGPU_CLASS_##vgprs, AMDGPU_CLASS_##agprs, AMDGPU_CLASS_##either}
#define TUPLES_WIDEN(bits)                                                                         \
    WIDENS(VReg_##bits, AReg_##bits, AV_##bits),                                                   \
        WIDENS(VReg_##bits##_Align2, AReg_##bits##_Align2, AV_##bits##_Align2)

/* Where there are AGPRs, a value of the common widths may live in either vector file. */
static const RegClass *largest_legal_superclass(const Func *fn, const RegClass *rc)
{
    static const struct {
        uint16_t vgprs, agprs, either;
    } widenings[] = {
        WIDENS(VGPR_32, AGPR_32, AV_32),
        TUPLES_WIDEN(64),
        TUPLES_WIDEN(96),
        TUPLES_WIDEN(128),
        TUPLES_WIDEN(160),
        TUPLES_WIDEN(192),
        TUPLES_WIDEN(256),
        TUPLES_WIDEN(512),
        TUPLES_WIDEN(1024),
    };
    for (size_t i = 0; i < COUNT_OF(widenings) && AMDGPU_HAS(fn->st, mai_insts); i++)
        if (rc->id == widenings[i].vgprs || rc->id == widenings[i].agprs)
            return class_by_id(fn->st, widenings[i].either);
    return rc;
}

const RegHooks amdgpu_reg_hooks = {
    .is_reserved = is_reserved,
    .callee_saved = callee_saved,
    .largest_legal_superclass = largest_legal_superclass,
};
