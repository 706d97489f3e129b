/* Reading and writing AMDGPU's machineFunctionInfo. */
#include "targets/amdgpu/func_info.h"

#include "lib/ir/block.h"
#include "lib/ir/uses.h"
#include "lib/mir/func_info.h"
#include "targets/amdgpu/occupancy.h"
#include "targets/amdgpu/reg_info.h"
#include "targets/amdgpu/rewrite.h"
#include "targets/amdgpu/subtarget.h"
#include "targets/amdgpu/target.h"

typedef struct {
    YamlString reg;
    uint32_t offset, mask;
    bool is_present, has_reg, has_offset, has_mask;
} WrittenPreload;

typedef struct {
    WrittenPreload of[NUM_PRELOADS];
} WrittenPreloads;

/* Numbers and flags are read straight into `info`; names wait beside it to be resolved. */
typedef struct {
    AmdgpuFuncInfo info;
    uint16_t num_wave_dispatch_sgprs, num_wave_dispatch_vgprs;
    YamlString scratch_rsrc_reg, frame_offset_reg, stack_ptr_reg;
    YamlString agpr_copy_vgpr, exec_copy_sgpr, long_branch_reg, scavenge_slot;
    YamlString scratch_wave_offset_reg; /* only older releases have it */
    YamlStrings spill_vgprs, wwm_reserved_regs;
    WrittenPreloads preloads;
    bool has_preloads;
} Record;

static bool lacks_reg(const void *preload)
{
    return !((const WrittenPreload *)preload)->has_reg;
}

static const char *check_preload(const void *value)
{
    const WrittenPreload *preload = value;
    return preload->has_reg || preload->has_offset ? nullptr
                                                   : "missing required key 'reg' or 'offset'";
}

static const YamlField preload_fields[] = {
    YAML_FIELD(WrittenPreload, reg, "reg", yaml_string, YAML_PRESENCE(WrittenPreload, has_reg)),
    YAML_FIELD(WrittenPreload, offset, "offset", yaml_u32,
               YAML_PRESENCE(WrittenPreload, has_offset), .applies = lacks_reg),
    YAML_FIELD(WrittenPreload, mask, "mask", yaml_u32, YAML_PRESENCE(WrittenPreload, has_mask)),
};
static const YamlType preload_type =
    YAML_FLOW_RECORD(WrittenPreload, preload_fields, .check = check_preload);

/* Each preloaded value: its key, its class, and the SGPRs that it adds to the function's needs. */
#define PRELOADS(X)                                                                                \
    X(PRIVATE_SEGMENT_BUFFER, "privateSegmentBuffer", SGPR_128, 4)                                 \
    X(DISPATCH_PTR, "dispatchPtr", SReg_64, 2)                                                     \
    X(QUEUE_PTR, "queuePtr", SReg_64, 2)                                                           \
    X(KERNARG_SEGMENT_PTR, "kernargSegmentPtr", SReg_64, 2)                                        \
    X(DISPATCH_ID, "dispatchID", SReg_64, 2)                                                       \
    X(FLAT_SCRATCH_INIT, "flatScratchInit", SReg_64, 2)                                            \
    X(PRIVATE_SEGMENT_SIZE, "privateSegmentSize", SGPR_32, 0)                                      \
    X(FIRST_KERNARG, "firstKernArgPreloadReg", SGPR_32, 0)                                         \
    X(WORK_GROUP_ID_X, "workGroupIDX", SGPR_32, 1)                                                 \
    X(WORK_GROUP_ID_Y, "workGroupIDY", SGPR_32, 1)                                                 \
    X(WORK_GROUP_ID_Z, "workGroupIDZ", SGPR_32, 1)                                                 \
    X(WORK_GROUP_INFO, "workGroupInfo", SGPR_32, 1)                                                \
    X(LDS_KERNEL_ID, "LDSKernelId", SGPR_32, 1)                                                    \
    X(WAVE_BYTE_OFFSET, "privateSegmentWaveByteOffset", SGPR_32, 1)                                \
    X(IMPLICIT_ARG_PTR, "implicitArgPtr", SReg_64, 0)                                              \
    X(IMPLICIT_BUFFER_PTR, "implicitBufferPtr", SReg_64, 2)                                        \
    X(WORK_ITEM_ID_X, "workItemIDX", VGPR_32, 0)                                                   \
    X(WORK_ITEM_ID_Y, "workItemIDY", VGPR_32, 0)                                                   \
    X(WORK_ITEM_ID_Z, "workItemIDZ", VGPR_32, 0)

#define PRELOAD_FIELD(kind, key, rc, sgprs)                                                        \
    YAML_FIELD(WrittenPreloads, of[PRELOAD_##kind], key, preload_type,                             \
               YAML_PRESENCE(WrittenPreloads, of[PRELOAD_##kind].is_present)),
static const YamlField preloads_fields[] = {PRELOADS(PRELOAD_FIELD)};
static const YamlType preloads_type = YAML_RECORD(WrittenPreloads, preloads_fields);

#define PRELOAD_RULE(kind, key, rc, sgprs) [PRELOAD_##kind] = {GCN_CLASS(rc), sgprs},
static const struct {
    const RegClass *rc;
    uint32_t sgprs;
} preload_rules[] = {PRELOADS(PRELOAD_RULE)};

#define MODE_FIELD(member, key) YAML_FIELD(AmdgpuMode, member, key, yaml_bool, .number = true)
static const YamlField mode_fields[] = {
    MODE_FIELD(ieee, "ieee"),
    MODE_FIELD(dx10_clamp, "dx10-clamp"),
    MODE_FIELD(fp32_input_denormals, "fp32-input-denormals"),
    MODE_FIELD(fp32_output_denormals, "fp32-output-denormals"),
    MODE_FIELD(fp64_fp16_input_denormals, "fp64-fp16-input-denormals"),
    MODE_FIELD(fp64_fp16_output_denormals, "fp64-fp16-output-denormals"),
};
static const YamlType mode_type = YAML_RECORD(AmdgpuMode, mode_fields);

typedef struct {
    bool is_fixed;
    uint32_t number;
} SlotName;

static const char *parse_slot_name(Str text, SlotName *name)
{
    name->is_fixed = str_consume(&text, STR("%fixed-stack."));
    if (!name->is_fixed && !str_consume(&text, STR("%stack.")))
        return "Invalid frame index, needs to start with %stack. or %fixed-stack.";
    size_t digits = 0;
    while (digits < text.len && text.ptr[digits] >= '0' && text.ptr[digits] <= '9')
        digits++;
    uint64_t number = 0;
    if (!str_to_u64((Str){text.ptr, digits}, &number) || number > INT32_MAX)
        return "Invalid frame index, not a valid number";
    name->number = (uint32_t)number;
    return nullptr;
}

static const char *check_slot_name(const void *value)
{
    SlotName name;
    return parse_slot_name(((const YamlString *)value)->text, &name);
}

static const YamlType slot_type = {
    .kind = YAML_KIND_STRING, .size = sizeof(YamlString), .check = check_slot_name};

#define FIELD(...) YAML_FIELD(Record, __VA_ARGS__)
static const YamlField fields[] = {
    FIELD(info.explicit_kernarg_size, "explicitKernArgSize", yaml_u64),
    FIELD(info.max_kernarg_align, "maxKernArgAlign", yaml_align, .number = 1,
          .show = YAML_SHOW_ALWAYS),
    FIELD(info.lds_size, "ldsSize", yaml_u32),
    FIELD(info.gds_size, "gdsSize", yaml_u32),
    FIELD(info.dyn_lds_align, "dynLDSAlign", yaml_align, .number = 1),
    FIELD(info.is_entry_function, "isEntryFunction", yaml_bool),
    FIELD(info.is_chain_function, "isChainFunction", yaml_bool),
    FIELD(info.no_signed_zeros, "noSignedZerosFPMath", yaml_bool),
    FIELD(info.is_memory_bound, "memoryBound", yaml_bool),
    FIELD(info.needs_wave_limiter, "waveLimiter", yaml_bool),
    FIELD(info.has_spilled_sgprs, "hasSpilledSGPRs", yaml_bool),
    FIELD(info.has_spilled_vgprs, "hasSpilledVGPRs", yaml_bool),
    FIELD(num_wave_dispatch_sgprs, "numWaveDispatchSGPRs", yaml_u16),
    FIELD(num_wave_dispatch_vgprs, "numWaveDispatchVGPRs", yaml_u16),
    FIELD(scratch_rsrc_reg, "scratchRSrcReg", yaml_string, .text = STR_INIT("$private_rsrc_reg")),
    FIELD(frame_offset_reg, "frameOffsetReg", yaml_string, .text = STR_INIT("$fp_reg")),
    FIELD(stack_ptr_reg, "stackPtrOffsetReg", yaml_string, .text = STR_INIT("$sp_reg")),
    FIELD(info.stack_arg_bytes, "bytesInStackArgArea", yaml_u32),
    FIELD(info.returns_void, "returnsVoid", yaml_bool, .number = true),
    FIELD(preloads, "argumentInfo", preloads_type, YAML_PRESENCE(Record, has_preloads)),
    FIELD(info.ps_input_addr, "psInputAddr", yaml_u32),
    FIELD(info.ps_input_enable, "psInputEnable", yaml_u32),
    FIELD(info.max_memory_cluster_dwords, "maxMemoryClusterDWords", yaml_u32,
          .number = USUAL_CLUSTER_DWORDS),
    FIELD(info.mode, "mode", mode_type),
    FIELD(info.high_address_bits, "highBitsOf32BitAddress", yaml_u32),
    FIELD(info.occupancy, "occupancy", yaml_u32),
    FIELD(spill_vgprs, "spillPhysVGPRs", yaml_strings, .show = YAML_SHOW_UNLESS_EMPTY),
    FIELD(wwm_reserved_regs, "wwmReservedRegs", yaml_strings, .show = YAML_SHOW_UNLESS_EMPTY),
    FIELD(scavenge_slot, "scavengeFI", slot_type, YAML_PRESENCE(Record, info.has_scavenge_index)),
    FIELD(agpr_copy_vgpr, "vgprForAGPRCopy", yaml_string),
    FIELD(exec_copy_sgpr, "sgprForEXECCopy", yaml_string),
    FIELD(long_branch_reg, "longBranchReservedReg", yaml_string),
    FIELD(info.has_init_whole_wave, "hasInitWholeWave", yaml_bool),
    FIELD(info.dynamic_vgpr_block_size, "dynamicVGPRBlockSize", yaml_u32),
    FIELD(info.dynamic_vgpr_scratch, "scratchReservedForDynamicVGPRs", yaml_u32),
    FIELD(info.num_kernarg_preload_sgprs, "numKernargPreloadSGPRs", yaml_u32),
    FIELD(info.is_whole_wave_function, "isWholeWaveFunction", yaml_bool),
};
static const YamlType format = YAML_RECORD(Record, fields);

const YamlField amdgpu_scratch_wave_offset_field = FIELD(
    scratch_wave_offset_reg, "scratchWaveOffsetReg", yaml_string, .show = YAML_SHOW_UNLESS_EMPTY);

/* llc writes the slot's id, but reads the number back as a position among the objects, which is
 * another slot or none once dead objects have left gaps in the ids. We go by the id, and follow
 * llc to the wrong slot only when asked to. */
static bool load_scavenge_slot(const Func *fn, FieldReader *reader, YamlString field,
                               int32_t *index)
{
    SlotName name = {};
    (void)parse_slot_name(field.text, &name);
    uint32_t count = name.is_fixed ? fn->frame.fixed_objects.len : fn->frame.objects.len;
    if ((!fn->llc_compat || name.number >= count) &&
        field_find_stack_object(reader, name.is_fixed, name.number, index))
        return true;
    if (name.number >= count)
        return field_error(reader, field, 1, "invalid %sframe index %u",
                           name.is_fixed ? "fixed " : "", name.number);
    *index = (int32_t)(name.number - (name.is_fixed ? count : 0));
    return true;
}

static bool load_optional_reg(FieldReader *reader, YamlString field, Reg *reg)
{
    return !field.text.len || field_read_phys_reg(reader, field, reg);
}

static bool check_class(FieldReader *reader, YamlString field, bool fits)
{
    return fits || field_error(reader, field, field.text.len, "incorrect register class for field");
}

static bool load_stack_regs(FieldReader *reader, const Record *record, AmdgpuFuncInfo *info)
{
    return field_read_phys_reg(reader, record->scratch_rsrc_reg, &info->scratch_rsrc_reg) &&
           field_read_phys_reg(reader, record->frame_offset_reg, &info->frame_offset_reg) &&
           field_read_phys_reg(reader, record->stack_ptr_reg, &info->stack_ptr_reg) &&
           check_class(reader, record->scratch_rsrc_reg,
                       info->scratch_rsrc_reg == AMDGPU_PRIVATE_RSRC_REG ||
                           class_contains(GCN_CLASS(SGPR_128), info->scratch_rsrc_reg)) &&
           check_class(reader, record->frame_offset_reg,
                       info->frame_offset_reg == AMDGPU_FP_REG ||
                           class_contains(GCN_CLASS(SGPR_32), info->frame_offset_reg)) &&
           check_class(reader, record->stack_ptr_reg,
                       info->stack_ptr_reg == AMDGPU_SP_REG ||
                           class_contains(GCN_CLASS(SGPR_32), info->stack_ptr_reg));
}

/* With `seen`, a register that is named again is left out. */
static bool load_regs(const Func *fn, FieldReader *reader, const YamlStrings *names, BitWord *seen,
                      RegVec *regs)
{
    VEC_FOR_EACH(name, names) {
        Reg reg = NO_REG;
        if (!field_read_phys_reg(reader, *name, &reg))
            return false;
        if (!seen || !bitset_has(seen, reg))
            VEC_PUSH(fn->arena, regs, reg);
        if (seen)
            bitset_add(seen, reg);
    }
    return true;
}

static bool load_reg_lists(const Func *fn, FieldReader *reader, const Record *record,
                           AmdgpuFuncInfo *info)
{
    BitWord *seen = record->wwm_reserved_regs.len > 1
                        ? bitset_create(fn->arena, fn->st->tables.num_regs)
                        : nullptr;
    return load_regs(fn, reader, &record->wwm_reserved_regs, seen, &info->wwm_reserved_regs) &&
           load_regs(fn, reader, &record->spill_vgprs, nullptr, &info->spill_vgprs);
}

static bool load_preload(FieldReader *reader, const WrittenPreload *written, PreloadKind kind,
                         AmdgpuFuncInfo *info)
{
    Preload *preload = &info->preloads[kind];
    *preload = (Preload){true, NO_REG, written->offset, UINT32_MAX};
    info->num_preloaded_sgprs += preload_rules[kind].sgprs;
    if (kind == PRELOAD_FIRST_KERNARG) {
        info->num_preloaded_sgprs += info->num_kernarg_preload_sgprs;
        if (!written->has_reg)
            return field_error(reader, yaml_text(STR("")), 0,
                               "firstKernArgPreloadReg must be a register, not a stack location");
    } else if (written->has_mask) {
        preload->mask = written->mask;
    }
    return !written->has_reg || (field_read_phys_reg(reader, written->reg, &preload->reg) &&
                                 check_class(reader, written->reg,
                                             class_contains(preload_rules[kind].rc, preload->reg)));
}

/* Starts from the record, and takes back what a document has no say in or only adds to. */
static void merge_plain_fields(const Func *fn, const Record *record, AmdgpuFuncInfo *info)
{
    AmdgpuFuncInfo inferred = *info;
    *info = record->info;
    info->is_described = true;
    info->num_wave_dispatch_sgprs = record->num_wave_dispatch_sgprs;
    info->num_wave_dispatch_vgprs = record->num_wave_dispatch_vgprs;
    info->is_chain_function = inferred.is_chain_function;
    info->dynamic_vgpr_block_size = inferred.dynamic_vgpr_block_size;
    info->agpr_copy_vgpr = inferred.agpr_copy_vgpr;
    info->budget = inferred.budget;
    memcpy(info->preloads, inferred.preloads, sizeof info->preloads);
    if (fn->llc_compat) /* llc writes this size but does not read it */
        info->dynamic_vgpr_scratch = 0;
    if (amdgpu_generation(fn->st) >= GEN_GFX12) {
        info->mode.ieee = inferred.mode.ieee;
        info->mode.dx10_clamp = inferred.mode.dx10_clamp;
    }
    if (!info->occupancy)
        info->occupancy = amdgpu_occupancy(fn, info->lds_size);
}

static bool load(Func *fn, FieldReader *reader, const void *written)
{
    const Record *record = written;
    AmdgpuFuncInfo *info = fn->info;
    merge_plain_fields(fn, record, info);
    if (info->has_scavenge_index &&
        !load_scavenge_slot(fn, reader, record->scavenge_slot, &info->scavenge_index))
        return false;
    if (!load_optional_reg(reader, record->agpr_copy_vgpr, &info->agpr_copy_vgpr) ||
        !load_optional_reg(reader, record->exec_copy_sgpr, &info->exec_copy_sgpr) ||
        !load_optional_reg(reader, record->long_branch_reg, &info->long_branch_reg) ||
        !load_stack_regs(reader, record, info) || !load_reg_lists(fn, reader, record, info))
        return false;
    for (PreloadKind kind = 0; record->has_preloads && kind < NUM_PRELOADS; kind++)
        if (record->preloads.of[kind].is_present &&
            !load_preload(reader, &record->preloads.of[kind], kind, info))
            return false;
    if (info->num_preloaded_sgprs)
        info->budget = amdgpu_reg_budget(fn);
    return true;
}

static void finish(Func *fn)
{
    if (!amdgpu_is_wave32(fn->st) || !reg_first_ref(fn, AMDGPU_VCC))
        return;
    FOR_EACH_BLOCK(block, fn)
        FOR_EACH_BUNDLE(instr, block)
            gcn_narrow_implicit_vcc(instr);
}

static YamlString name_if_any(const Func *fn, Reg reg)
{
    return reg ? field_of_reg(fn, reg) : yaml_text(STR(""));
}

static YamlStrings names_of(const Func *fn, const RegVec *regs)
{
    YamlStrings names = {};
    VEC_FOR_EACH(reg, regs)
        VEC_PUSH(fn->arena, &names, field_of_reg(fn, *reg));
    return names;
}

static void store_preloads(const Func *fn, Record *record)
{
    for (PreloadKind kind = 0; kind < NUM_PRELOADS; kind++) {
        const Preload *preload = &record->info.preloads[kind];
        record->has_preloads |= preload->is_present;
        record->preloads.of[kind] = (WrittenPreload){
            .reg = name_if_any(fn, preload->reg),
            .offset = preload->stack_offset,
            .mask = preload->mask,
            .is_present = preload->is_present,
            .has_reg = preload->reg,
            .has_offset = !preload->reg,
            .has_mask = preload->mask != UINT32_MAX,
        };
    }
}

static void store(const Func *fn, void *written)
{
    Record *record = written;
    AmdgpuFuncInfo *info = &record->info;
    *info = *amdgpu_func_info(fn);
    if (!info->is_described)
        amdgpu_infer_undescribed(fn, info);
    info->is_chain_function = false; /* llc neither reads nor fills in this field */
    record->num_wave_dispatch_sgprs = (uint16_t)info->num_wave_dispatch_sgprs;
    record->num_wave_dispatch_vgprs = (uint16_t)info->num_wave_dispatch_vgprs;
    record->scratch_rsrc_reg = field_of_reg(fn, info->scratch_rsrc_reg);
    record->frame_offset_reg = field_of_reg(fn, info->frame_offset_reg);
    record->stack_ptr_reg = field_of_reg(fn, info->stack_ptr_reg);
    record->agpr_copy_vgpr = name_if_any(fn, info->agpr_copy_vgpr);
    record->exec_copy_sgpr = name_if_any(fn, info->exec_copy_sgpr);
    record->long_branch_reg = name_if_any(fn, info->long_branch_reg);
    record->spill_vgprs = names_of(fn, &info->spill_vgprs);
    record->wwm_reserved_regs = names_of(fn, &info->wwm_reserved_regs);
    if (info->has_scavenge_index)
        record->scavenge_slot = field_of_stack_object(fn, info->scavenge_index);
    store_preloads(fn, record);
}

static const NamedValue vreg_flags[] = {{STR_INIT("WWM_REG"), AMDGPU_VREG_WWM}};

const FuncInfoHooks amdgpu_func_info_hooks = {
    .format = &format,
    .init = amdgpu_infer_func_info,
    .load = load,
    .finish = finish,
    .store = store,
    .vreg_flags = {vreg_flags, COUNT_OF(vreg_flags)},
    .stack_ids = 1 << STACK_SGPR_SPILL | 1 << STACK_NO_ALLOC,
};
