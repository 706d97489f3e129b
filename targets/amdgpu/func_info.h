/* AMDGPU's machineFunctionInfo: what the IR function implies, overridden by what the file says. */
#pragma once

#include "lib/ir/func.h"

/* VirtualReg.target_flags */
enum {
    AMDGPU_VREG_WWM = 1 << 0,
};

enum {
    USUAL_CLUSTER_DWORDS = 8,
};

/* The hardware's floating-point mode on entry. A false denormal flag flushes to signed zero. */
typedef struct {
    bool ieee, dx10_clamp;
    bool fp32_input_denormals, fp32_output_denormals;
    bool fp64_fp16_input_denormals, fp64_fp16_output_denormals;
} AmdgpuMode;

/* The values that the hardware or the caller preloads, in the order they are printed. */
typedef enum {
    PRELOAD_PRIVATE_SEGMENT_BUFFER,
    PRELOAD_DISPATCH_PTR,
    PRELOAD_QUEUE_PTR,
    PRELOAD_KERNARG_SEGMENT_PTR,
    PRELOAD_DISPATCH_ID,
    PRELOAD_FLAT_SCRATCH_INIT,
    PRELOAD_PRIVATE_SEGMENT_SIZE,
    PRELOAD_FIRST_KERNARG,
    PRELOAD_WORK_GROUP_ID_X,
    PRELOAD_WORK_GROUP_ID_Y,
    PRELOAD_WORK_GROUP_ID_Z,
    PRELOAD_WORK_GROUP_INFO,
    PRELOAD_LDS_KERNEL_ID,
    PRELOAD_WAVE_BYTE_OFFSET,
    PRELOAD_IMPLICIT_ARG_PTR,
    PRELOAD_IMPLICIT_BUFFER_PTR,
    PRELOAD_WORK_ITEM_ID_X,
    PRELOAD_WORK_ITEM_ID_Y,
    PRELOAD_WORK_ITEM_ID_Z,
    NUM_PRELOADS,
} PreloadKind;

typedef struct {
    bool is_present;
    Reg reg; /* NO_REG if it is on the stack */
    uint32_t stack_offset;
    uint32_t mask; /* UINT32_MAX for the whole value */
} Preload;

/* How many registers of each file the function may allocate. */
typedef struct {
    uint32_t sgprs, vgprs, agprs;
} RegBudget;

typedef struct {
    uint64_t explicit_kernarg_size, max_kernarg_align, dyn_lds_align;
    uint32_t lds_size, gds_size;
    uint32_t num_wave_dispatch_sgprs, num_wave_dispatch_vgprs;
    uint32_t stack_arg_bytes, ps_input_addr, ps_input_enable, max_memory_cluster_dwords;
    uint32_t high_address_bits, occupancy;
    uint32_t dynamic_vgpr_block_size, dynamic_vgpr_scratch;
    uint32_t num_kernarg_preload_sgprs;
    uint32_t num_preloaded_sgprs; /* counted from the file's argumentInfo alone */
    Reg scratch_rsrc_reg, frame_offset_reg, stack_ptr_reg;
    Reg agpr_copy_vgpr, exec_copy_sgpr, long_branch_reg; /* each may be NO_REG */
    RegVec spill_vgprs, wwm_reserved_regs;
    Preload preloads[NUM_PRELOADS];
    AmdgpuMode mode;
    RegBudget budget;
    int32_t scavenge_index; /* a frame index, if has_scavenge_index */
    bool has_scavenge_index;
    bool is_described; /* the function has a document */
    bool is_entry_function, is_chain_function, is_whole_wave_function;
    bool no_signed_zeros, is_memory_bound, needs_wave_limiter;
    bool has_spilled_sgprs, has_spilled_vgprs, returns_void, has_init_whole_wave;
} AmdgpuFuncInfo;

static inline const AmdgpuFuncInfo *amdgpu_func_info(const Func *fn)
{
    return fn->info;
}

/* Makes `fn->info`, with the parts that a document may leave as they are. */
void amdgpu_infer_func_info(Func *fn);
/* Adds the parts that any document would replace, for a function that has none. */
void amdgpu_infer_undescribed(const Func *fn, AmdgpuFuncInfo *info);

/* A key that older releases have besides. */
extern const struct YamlField amdgpu_scratch_wave_offset_field;
