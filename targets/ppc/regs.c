/* PowerPC's reserved and callee-saved registers, and the classes that a subtarget can use. */
#include "lib/target/regs.h"
#include "gen/ppc/abi.h"
#include "lib/ir/frame_needs.h"
#include "lib/ir/phys_regs.h"
#include "lib/module/module.h"
#include "lib/target/classes.h"
#include "targets/ppc/func_info.h"
#include "targets/ppc/subtarget.h"
#include "targets/ppc/target.h"

enum {
    STACK_ALIGNMENT = 16,
};

static bool needs_frame_pointer(const Func *fn)
{
    const Frame *frame = &fn->frame;
    return (frame->has_variable_sized_objects || frame->has_stack_map || frame->has_patch_point ||
            fn->exposes_returns_twice || func_keeps_frame_pointer(fn)) &&
           !ir_has_attribute(fn->ir_function->attributes, "naked");
}

/* AIX's default vector ABI leaves $v20 to $v31 alone, their floating-point halves included. */
static bool is_withheld_vector(const Subtarget *st, Reg reg)
{
    if (!PPC_HAS(st, altivec))
        return reg >= PPC_V0 && reg <= PPC_V31;
    return ppc_subtarget(st)->is_aix && reg >= PPC_VF20 && reg <= PPC_VF31;
}

/* Whether `reg` is reserved for its own sake, not for a subregister's. */
static bool has_fixed_role(const Func *fn, Reg reg)
{
    const PpcSubtarget *ppc = ppc_subtarget(fn->st);
    switch (reg) {
    case PPC_ZERO:
    case PPC_FP:
    case PPC_BP:
    case PPC_CTR:
    case PPC_CTR8:
    case PPC_LR:
    case PPC_LR8:
    case PPC_RM:
    case PPC_VRSAVE:
    case PPC_R1:
        return true;
    case PPC_R2:
        return !ppc->is_64bit || ppc_func_info(fn)->needs_toc_reserved;
    case PPC_R13:
        return ppc->is_64bit || !ppc->is_aix;
    case PPC_R29:
        return ppc_func_info(fn)->needs_pic_base_reserved &&
               func_realigns_stack(fn, STACK_ALIGNMENT);
    case PPC_R30:
        return ppc_func_info(fn)->needs_pic_base_reserved ||
               func_realigns_stack(fn, STACK_ALIGNMENT);
    case PPC_R31:
        return needs_frame_pointer(fn);
    default:
        return is_withheld_vector(fn->st, reg);
    }
}

static bool is_reserved(const Func *fn, PhysReg reg)
{
    FOR_EACH_SUBREG(sub, fn->st, reg)
        if (has_fixed_role(fn, sub))
            return true;
    bool is_high_half = reg >= PPC_VFH20 && reg <= PPC_VFH31;
    return has_fixed_role(fn, is_high_half ? reg - PPC_VFH0 + PPC_VF0 : reg);
}

static uint32_t platform_of(const Subtarget *st)
{
    return ppc_subtarget(st)->is_aix * 2U + ppc_is_64bit(st);
}

static uint32_t vector_level(const Subtarget *st)
{
    if (PPC_HAS(st, paired_vector_memops))
        return 4;
    if (PPC_HAS(st, altivec))
        return PPC_HAS(st, vsx) ? 3 : 2;
    return PPC_HAS(st, spe);
}

static PhysRegList callee_saved(const Func *fn)
{
    const Subtarget *st = fn->st;
    bool spares_x2 = ppc_subtarget(st)->uses_pc_relative_calls || reg_is_reserved(fn, PPC_X2);
    uint32_t variant = platform_of(st) * 10 + vector_level(st) * 2 + spares_x2;
    return ppc_saved_lists[convention_saved_list(ppc_conventions, fn->ir_function->calling_conv,
                                                 variant)];
}

/* VSX joins the floating-point and vector files into one. */
static const RegClass *largest_legal_superclass(const Func *fn, const RegClass *rc)
{
    static const struct {
        uint16_t id;
        FeatureId needs;
    } joined[] = {
        {PPC_CLASS_VSSRC, PPC_FEATURE_power8_vector},
        {PPC_CLASS_VSFRC, PPC_FEATURE_vsx},
        {PPC_CLASS_VSRC, PPC_FEATURE_vsx},
        {PPC_CLASS_VSRpRC, PPC_FEATURE_paired_vector_memops},
        {PPC_CLASS_ACCRC, PPC_FEATURE_mma},
        {PPC_CLASS_UACCRC, PPC_FEATURE_mma},
    };
    for (size_t i = 0; i < COUNT_OF(joined) && PPC_HAS(fn->st, vsx); i++) {
        const RegClass *super = class_by_id(fn->st, joined[i].id);
        if (super != rc && super->size == rc->size && class_includes(super, rc))
            return subtarget_has(fn->st, joined[i].needs) ? super : rc;
    }
    return rc;
}

static PhysRegList allocation_order(const Func *fn, const RegClass *rc)
{
    return platform_order(ppc_orders, PPC_ORDERS_COUNT, platform_of(fn->st), rc);
}

static bool is_caller_preserved(const Func *fn, PhysReg reg)
{
    const PpcSubtarget *ppc = ppc_subtarget(fn->st);
    if (!ppc->is_64bit && !ppc->is_aix)
        return false;
    if (reg == (ppc->is_64bit ? PPC_X2 : PPC_R2))
        return fn->has_inline_asm || reg_is_reserved(fn, reg);
    return reg == (ppc->is_64bit ? PPC_X1 : PPC_R1) && !fn->frame.has_variable_sized_objects &&
           !fn->frame.has_opaque_sp_adjustment;
}

static bool is_set_by_unwinder(const Func *fn, PhysReg reg)
{
    bool is_64bit = ppc_is_64bit(fn->st);
    return fn->ir_function->has_personality &&
           (reg == (is_64bit ? PPC_X3 : PPC_R3) || reg == (is_64bit ? PPC_X4 : PPC_R4));
}

const RegHooks ppc_reg_hooks = {
    .is_reserved = is_reserved,
    .callee_saved = callee_saved,
    .largest_legal_superclass = largest_legal_superclass,
    .allocation_order = allocation_order,
    .is_caller_preserved = is_caller_preserved,
    .is_set_by_unwinder = is_set_by_unwinder,
};
