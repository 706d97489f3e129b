/* The machineFunctionInfo that an IR function implies. A document replaces most of it, even by
 * leaving fields out, so that part is worked out only for a function that has no document. */
#include "gen/amdgpu/registers.h"
#include "lib/module/body.h"
#include "targets/amdgpu/calling_conv.h"
#include "targets/amdgpu/occupancy.h"
#include "targets/amdgpu/subtarget.h"

static Preload in_reg(Reg reg)
{
    return (Preload){.is_present = true, .reg = reg, .mask = UINT32_MAX};
}

/* Where a compute function's caller leaves each value. */
static void place_caller_values(AmdgpuFuncInfo *info)
{
    static const PhysReg scalars[PRELOAD_WORK_ITEM_ID_X] = {
        [PRELOAD_PRIVATE_SEGMENT_BUFFER] = AMDGPU_SGPR0_SGPR1_SGPR2_SGPR3,
        [PRELOAD_DISPATCH_PTR] = AMDGPU_SGPR4_SGPR5,
        [PRELOAD_QUEUE_PTR] = AMDGPU_SGPR6_SGPR7,
        [PRELOAD_IMPLICIT_ARG_PTR] = AMDGPU_SGPR8_SGPR9,
        [PRELOAD_DISPATCH_ID] = AMDGPU_SGPR10_SGPR11,
        [PRELOAD_WORK_GROUP_ID_X] = AMDGPU_SGPR12,
        [PRELOAD_WORK_GROUP_ID_Y] = AMDGPU_SGPR13,
        [PRELOAD_WORK_GROUP_ID_Z] = AMDGPU_SGPR14,
        [PRELOAD_LDS_KERNEL_ID] = AMDGPU_SGPR15,
    };
    for (size_t kind = 0; kind < COUNT_OF(scalars); kind++)
        if (scalars[kind])
            info->preloads[kind] = in_reg(scalars[kind]);
    for (unsigned axis = 0; axis < 3; axis++) {
        info->preloads[PRELOAD_WORK_ITEM_ID_X + axis] = in_reg(AMDGPU_VGPR31);
        info->preloads[PRELOAD_WORK_ITEM_ID_X + axis].mask = 0x3ffU << 10 * axis;
    }
}

static void place_stack_regs(const Subtarget *st, IrCallingConv conv, AmdgpuFuncInfo *info)
{
    info->scratch_rsrc_reg = AMDGPU_PRIVATE_RSRC_REG;
    info->frame_offset_reg = AMDGPU_FP_REG;
    info->stack_ptr_reg = AMDGPU_SP_REG;
    if (conv_is_entry(conv)) {
        bool is_merged_stage = conv == IR_CC_AMDGPU_HS || conv == IR_CC_AMDGPU_GS;
        if (is_merged_stage && amdgpu_generation(st) >= GEN_GFX9 &&
            !AMDGPU_HAS(st, architected_flat_scratch))
            info->preloads[PRELOAD_WAVE_BYTE_OFFSET] = in_reg(AMDGPU_SGPR5);
        return;
    }
    info->stack_ptr_reg = AMDGPU_SGPR32;
    if (conv_is_chain(conv)) {
        info->scratch_rsrc_reg = AMDGPU_SGPR48_SGPR49_SGPR50_SGPR51;
    } else {
        info->frame_offset_reg = AMDGPU_SGPR33;
        if (!conv_is_gfx(conv))
            place_caller_values(info);
        if (amdgpu_subtarget(st)->uses_flat_scratch)
            return;
        info->scratch_rsrc_reg = AMDGPU_SGPR0_SGPR1_SGPR2_SGPR3;
    }
    info->preloads[PRELOAD_PRIVATE_SEGMENT_BUFFER] = in_reg(info->scratch_rsrc_reg);
}

void amdgpu_infer_func_info(Func *fn)
{
    AmdgpuFuncInfo *info = fn->info = ARENA_NEW(fn->arena, AmdgpuFuncInfo);
    IrCallingConv conv = fn->ir_function->calling_conv;
    info->is_entry_function = conv_is_entry(conv);
    info->is_chain_function = conv_is_chain(conv);
    info->is_whole_wave_function = conv == IR_CC_AMDGPU_GFX_WHOLE_WAVE;
    info->mode.ieee = !conv_is_shader(conv);
    info->mode.dx10_clamp = true;
    place_stack_regs(fn->st, conv, info);

    uint32_t block_size = amdgpu_attribute_number(fn, "amdgpu-dynamic-vgpr-block-size", 0);
    info->dynamic_vgpr_block_size = block_size == 16 || block_size == 32 ? block_size : 0;
    info->budget = amdgpu_reg_budget(fn);
    /* gfx908 cannot copy one AGPR to another directly, and keeps its last VGPR for that. */
    if (AMDGPU_HAS(fn->st, mai_insts) && !AMDGPU_HAS(fn->st, gfx90a_insts))
        info->agpr_copy_vgpr = AMDGPU_VGPR0 + MAX(info->budget.vgprs, 1) - 1;
}

static void measure_kernel_arguments(const Func *fn, AmdgpuFuncInfo *info)
{
    const IrSignature *signature = ir_body_signature(fn->ir_body);
    for (uint32_t i = 0; i < signature->num_arguments; i++) {
        const IrArgument *argument = &signature->arguments[i];
        if (ir_has_attribute(argument->attributes, "amdgpu-hidden-argument"))
            continue;
        IrError error;
        Str by_ref = ir_attribute_value(argument->attributes, "byref");
        const IrType *type =
            by_ref.len ? ir_parse_type(fn->ir_body, by_ref, &error) : argument->type;
        if (!type)
            continue;
        uint64_t align = UINT64_C(1) << type->align_log2, stated = 0;
        if (by_ref.len && str_to_u64(ir_attribute_value(argument->attributes, "align"), &stated))
            align = MAX(stated, 1);
        info->explicit_kernarg_size = round_up(info->explicit_kernarg_size, align) + type->size;
        info->max_kernarg_align = MAX(info->max_kernarg_align, align);
    }
}

/* `mode` is "OUTPUT,INPUT", or one word for both. */
static void read_denormal_mode(Str mode, bool *keeps_input, bool *keeps_output)
{
    Str output = str_split(&mode, ',');
    *keeps_output = !str_is(output, "preserve-sign");
    *keeps_input = !str_is(mode.len ? mode : output, "preserve-sign");
}

static bool flag_attribute(IrAttributes attributes, const char *name, bool fallback)
{
    Str value = ir_attribute_value(attributes, name);
    return value.len ? str_is(value, "true") : fallback;
}

static void infer_mode(const Func *fn, AmdgpuMode *mode)
{
    IrAttributes attributes = fn->ir_function->attributes;
    if (amdgpu_generation(fn->st) < GEN_GFX12) {
        mode->ieee = flag_attribute(attributes, "amdgpu-ieee", mode->ieee);
        mode->dx10_clamp = flag_attribute(attributes, "amdgpu-dx10-clamp", true);
    }
    Str all = ir_attribute_value(attributes, "denormal-fp-math");
    Str fp32 = ir_attribute_value(attributes, "denormal-fp-math-f32");
    read_denormal_mode(fp32.len ? fp32 : all, &mode->fp32_input_denormals,
                       &mode->fp32_output_denormals);
    read_denormal_mode(all, &mode->fp64_fp16_input_denormals, &mode->fp64_fp16_output_denormals);
}

void amdgpu_infer_undescribed(const Func *fn, AmdgpuFuncInfo *info)
{
    IrAttributes attributes = fn->ir_function->attributes;
    IrCallingConv conv = fn->ir_function->calling_conv;
    info->max_kernarg_align = info->dyn_lds_align = 1;
    if (conv_is_entry(conv))
        info->max_kernarg_align = amdgpu_subtarget(fn->st)->is_hsa ? 8 : 4;
    if (conv_is_kernel(conv))
        measure_kernel_arguments(fn, info);
    if (conv == IR_CC_AMDGPU_PS)
        info->ps_input_addr = amdgpu_attribute_number(fn, "InitialPSInputAddr", 0);
    info->lds_size = amdgpu_attribute_number(fn, "amdgpu-lds-size", 0);
    info->gds_size = amdgpu_attribute_number(fn, "amdgpu-gds-size", 0);
    info->high_address_bits = amdgpu_attribute_number(fn, "amdgpu-32bit-address-high-bits", 0);
    info->max_memory_cluster_dwords =
        amdgpu_attribute_number(fn, "amdgpu-max-memory-cluster-dwords", USUAL_CLUSTER_DWORDS);
    info->occupancy = amdgpu_occupancy(fn, info->lds_size);
    info->no_signed_zeros = flag_attribute(attributes, "no-signed-zeros-fp-math", false);
    info->is_memory_bound = flag_attribute(attributes, "amdgpu-memory-bound", false);
    info->needs_wave_limiter = flag_attribute(attributes, "amdgpu-wave-limiter", false);
    info->returns_void = true;
    infer_mode(fn, &info->mode);
}
