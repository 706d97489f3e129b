/* X86's reserved and callee-saved registers, and the classes that a subtarget can use. */
#include "lib/target/regs.h"
#include "gen/x86/abi.h"
#include "lib/ir/frame_needs.h"
#include "lib/ir/reg_hooks.h"
#include "lib/module/body.h"
#include "lib/target/classes.h"
#include "targets/x86/func_info.h"
#include "targets/x86/subtarget.h"
#include "targets/x86/target.h"

enum {
    CC_GRAAL = 107,
};

static bool realigns_stack(const Func *fn)
{
    bool is_32bit_handler =
        !x86_is_64bit(fn->st) && fn->ir_function->calling_conv == IR_CC_X86_INTR;
    return is_32bit_handler ? func_may_realign_stack(fn)
                            : func_realigns_stack(fn, x86_stack_alignment(fn));
}

static bool stack_pointer_wanders(const Frame *frame)
{
    return frame->has_variable_sized_objects || frame->has_opaque_sp_adjustment;
}

static bool needs_frame_pointer(const Func *fn)
{
    const Frame *frame = &fn->frame;
    return stack_pointer_wanders(frame) || frame->is_frame_address_taken || frame->has_stack_map ||
           frame->has_patch_point || fn->calls_unwind_init || fn->calls_eh_return ||
           fn->has_eh_funclets || func_reserves_frame_pointer(fn) || realigns_stack(fn);
}

/* The widest register that contains `reg`: $rax for $al, $zmm1 for $xmm1. */
static Reg family_of(const Subtarget *st, Reg reg)
{
    Reg widest = reg;
    FOR_EACH_SUPERREG(super, st, reg)
        if (!reg_desc(st, super)->num_superregs)
            widest = super;
    return widest;
}

static bool in_range(Reg reg, Reg first, Reg last)
{
    return reg >= first && reg <= last;
}

/* Whether the execution mode or the CPU has no encoding for it. */
static bool is_out_of_reach(const Subtarget *st, Reg reg, Reg family)
{
    bool is_64bit = x86_is_64bit(st);
    if (in_range(family, X86_R16, X86_R31))
        return !X86_HAS(st, egpr);
    if (in_range(family, X86_ZMM16, X86_ZMM31))
        return !is_64bit || !X86_HAS(st, avx512f);
    if (is_64bit)
        return false;
    return in_range(family, X86_R8, X86_R15) || in_range(family, X86_ZMM8, X86_ZMM15) ||
           reg == X86_SIL || reg == X86_SIH || reg == X86_DIL || reg == X86_DIH || reg == X86_BPL ||
           reg == X86_BPH;
}

static bool is_reserved(const Func *fn, PhysReg reg)
{
    Reg family = family_of(fn->st, reg);
    if (is_out_of_reach(fn->st, reg, family) || in_range(reg, X86_ST0, X86_ST7))
        return true;
    switch (family) {
    case X86_RSP:
    case X86_RIP:
    case X86_SSP:
    case X86_FPCW:
    case X86_FPSW:
    case X86_MXCSR:
    case X86_CS:
    case X86_DS:
    case X86_ES:
    case X86_FS:
    case X86_GS:
    case X86_SS:
        return true;
    case X86_RBP:
        return needs_frame_pointer(fn);
    case X86_RBX:
    case X86_RSI:
        /* With neither of the other two at a known distance from the locals, a third pointer. */
        return family == (x86_is_64bit(fn->st) ? X86_RBX : X86_RSI) &&
               stack_pointer_wanders(&fn->frame) && realigns_stack(fn);
    case X86_R14:
    case X86_R15:
        return (int)fn->ir_function->calling_conv == CC_GRAAL;
    default:
        return false;
    }
}

static uint32_t platform_of(const Subtarget *st)
{
    const X86Subtarget *x86 = x86_subtarget(st);
    return x86->is_uefi64 ? 3 : (uint32_t)x86->is_64bit + x86->is_win64;
}

static bool passes_swift_error(const Func *fn)
{
    const IrSignature *signature = ir_body_signature(fn->ir_body);
    for (uint32_t i = 0; i < signature->num_arguments; i++)
        if (ir_has_attribute(signature->arguments[i].attributes, "swifterror"))
            return true;
    return false;
}

static PhysRegList callee_saved(const Func *fn)
{
    const Subtarget *st = fn->st;
    IrAttributes attributes = fn->ir_function->attributes;
    if (ir_has_attribute(attributes, "no_callee_saved_registers"))
        return (PhysRegList){};
    bool saves_all = ir_has_attribute(attributes, "no_caller_saved_registers");
    uint32_t vectors = (uint32_t)X86_HAS(st, sse) + X86_HAS(st, avx) + X86_HAS(st, avx512f);
    uint32_t variant =
        platform_of(st) * 16 + vectors * 4 + fn->calls_eh_return * 2U + passes_swift_error(fn);
    return x86_saved_lists[convention_saved_list(
        x86_conventions, saves_all ? IR_CC_X86_INTR : fn->ir_function->calling_conv, variant)];
}

/* Whether a class is as wide as its register file is on this subtarget. */
static bool is_whole_file(const Subtarget *st, uint32_t id)
{
    switch (id) {
    case X86_CLASS_FR32:
    case X86_CLASS_FR64:
        return !X86_HAS(st, avx512f);
    case X86_CLASS_FR32X:
    case X86_CLASS_FR64X:
        return X86_HAS(st, avx512f);
    case X86_CLASS_VR128:
    case X86_CLASS_VR256:
        return !X86_HAS(st, avx512vl);
    case X86_CLASS_VR128X:
    case X86_CLASS_VR256X:
        return X86_HAS(st, avx512vl);
    default:
        return false;
    }
}

static bool class_is_among(const RegClass *rc, const uint16_t *ids, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (ids[i] == rc->id)
            return true;
    return false;
}

static const RegClass *largest_legal_superclass(const Func *fn, const RegClass *rc)
{
    /* These were chosen to keep a prefix away, which a wider class would bring back. */
    static const uint16_t pinned[] = {
        X86_CLASS_GR8_NOREX,        X86_CLASS_GR8_NOREX2,
        X86_CLASS_GR16_NOREX2,      X86_CLASS_GR32_NOREX2,
        X86_CLASS_GR64_NOREX2,      X86_CLASS_GR32_NOREX2_NOSP,
        X86_CLASS_GR64_NOREX2_NOSP, X86_CLASS_GR64_with_sub_16bit_in_GR16_NOREX2,
    };
    static const uint16_t always_legal[] = {
        X86_CLASS_GR8,        X86_CLASS_GR16,        X86_CLASS_GR32,        X86_CLASS_GR64,
        X86_CLASS_GR8_NOREX2, X86_CLASS_GR16_NOREX2, X86_CLASS_GR32_NOREX2, X86_CLASS_GR64_NOREX2,
        X86_CLASS_RFP32,      X86_CLASS_RFP64,       X86_CLASS_RFP80,       X86_CLASS_VR512_0_15,
        X86_CLASS_VR512,
    };
    const Subtarget *st = fn->st;
    if (class_is_among(rc, pinned, COUNT_OF(pinned)) || is_whole_file(st, rc->id) ||
        class_is_among(rc, always_legal, COUNT_OF(always_legal)))
        return rc;
    for (uint32_t id = 0; id < rc->id; id++) {
        const RegClass *super = class_by_id(st, id);
        if (super->size == rc->size && class_includes(super, rc) &&
            (is_whole_file(st, id) || class_is_among(super, always_legal, COUNT_OF(always_legal))))
            return super;
    }
    return rc;
}

static PhysRegList allocation_order(const Func *fn, const RegClass *rc)
{
    return platform_order(x86_orders, X86_ORDERS_COUNT, platform_of(fn->st), rc);
}

/* The exception comes in $rax and its selector in $rdx. Windows' funclets get no selector, and
 * .NET's get the exception in its place. */
static bool is_set_by_unwinder(const Func *fn, PhysReg reg)
{
    if (!fn->ir_function->has_personality)
        return false;
    Str personality = fn->ir_function->personality;
    bool is_lp64 = x86_subtarget(fn->st)->is_lp64;
    if (reg == (is_lp64 ? X86_RAX : X86_EAX))
        return !str_is(personality, "ProcessCLRException");
    return reg == (is_lp64 ? X86_RDX : X86_EDX) && !str_is(personality, "__CxxFrameHandler3") &&
           !str_is(personality, "__C_specific_handler") &&
           !str_starts_with(personality, STR("_except_handler"));
}

const RegHooks x86_reg_hooks = {
    .is_reserved = is_reserved,
    .callee_saved = callee_saved,
    .largest_legal_superclass = largest_legal_superclass,
    .allocation_order = allocation_order,
    .is_set_by_unwinder = is_set_by_unwinder,
};
