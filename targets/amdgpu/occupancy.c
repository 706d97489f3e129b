#include "targets/amdgpu/occupancy.h"

#include "targets/amdgpu/calling_conv.h"
#include "targets/amdgpu/subtarget.h"

#include <stdlib.h>

enum {
    MAX_WORK_GROUP_SIZE = 1024,
    TRAP_HANDLER_SGPRS = 16,
    INIT_BUG_SGPRS = 96,
    NUM_AGPRS = 256,
};

/* Decimal, hexadecimal or octal, as in C. */
static void parse_number(Str text, uint32_t *value)
{
    char digits[24] = {}, *end = nullptr;
    text = str_trim(text);
    if (!text.len || text.len >= sizeof digits)
        return;
    memcpy(digits, text.ptr, text.len);
    unsigned long long parsed = strtoull(digits, &end, 0);
    if (!*end && parsed <= UINT32_MAX)
        *value = (uint32_t)parsed;
}

Bounds amdgpu_attribute_bounds(const Func *fn, const char *name, Bounds fallback)
{
    Str text = ir_attribute_value(fn->ir_function->attributes, name);
    if (text.len) {
        parse_number(str_split(&text, ','), &fallback.low);
        parse_number(text, &fallback.high);
    }
    return fallback;
}

static uint32_t round_down(uint32_t value, uint32_t multiple)
{
    return value - value % multiple;
}

/* The hardware that one work group is confined to. */
typedef struct {
    uint32_t execution_units, waves_per_unit, wave_size, barriers, lds_size;
} ComputeUnit;

static ComputeUnit compute_unit(const Subtarget *st)
{
    ComputeUnit cu = {4, 10, amdgpu_subtarget(st)->wave_size, 16, 32768};
    if (AMDGPU_HAS(st, addressablelocalmemorysize65536))
        cu.lds_size = 65536;
    else if (AMDGPU_HAS(st, addressablelocalmemorysize163840))
        cu.lds_size = 163840;
    else if (AMDGPU_HAS(st, addressablelocalmemorysize327680))
        cu.lds_size = 327680;
    if (AMDGPU_HAS(st, gfx90a_insts))
        cu.waves_per_unit = 8;
    if (amdgpu_generation(st) < GEN_GFX10)
        return cu;
    cu.waves_per_unit = AMDGPU_HAS(st, gfx10_3_insts) ? 16 : 20;
    /* From GFX10 a work group spreads over two compute units, unless told not to. */
    if (!AMDGPU_HAS(st, cumode)) {
        cu.barriers *= 2;
        cu.lds_size *= 2;
    } else if (!AMDGPU_HAS(st, gfx1250_insts)) {
        cu.execution_units = 2;
    }
    return cu;
}

static Bounds waves_per_group(const Func *fn, const ComputeUnit *cu)
{
    bool is_one_wave = conv_is_pipeline_stage(fn->ir_function->calling_conv);
    Bounds usual = {1, is_one_wave ? cu->wave_size : MAX_WORK_GROUP_SIZE};
    Bounds items = amdgpu_attribute_bounds(fn, "amdgpu-flat-work-group-size", usual);
    if (!items.low || items.low > items.high || items.high > MAX_WORK_GROUP_SIZE)
        items = usual;
    return (Bounds){divide_up(items.low, cu->wave_size), divide_up(items.high, cu->wave_size)};
}

static uint32_t resident_groups(const ComputeUnit *cu, uint32_t waves, uint32_t lds_size)
{
    uint32_t groups = cu->execution_units * cu->waves_per_unit / waves;
    if (waves > 1)
        groups = MIN(groups, cu->barriers);
    return MIN(groups, cu->lds_size / MAX(lds_size, 1));
}

static uint32_t best_occupancy(const ComputeUnit *cu, Bounds waves, uint32_t lds_size)
{
    uint32_t small_groups = resident_groups(cu, waves.low, lds_size);
    if (!small_groups)
        return 1;
    uint32_t resident = resident_groups(cu, waves.high, lds_size) * waves.high;
    if (resident < small_groups * waves.low) {
        /* Small groups win, and may each grow into the slots that they leave idle. */
        uint32_t room = cu->execution_units * cu->waves_per_unit / small_groups;
        resident = small_groups * MIN(room, waves.high);
    }
    return MIN(divide_up(resident, cu->execution_units), cu->waves_per_unit);
}

uint32_t amdgpu_occupancy(const Func *fn, uint32_t lds_size)
{
    ComputeUnit cu = compute_unit(fn->st);
    return best_occupancy(&cu, waves_per_group(fn, &cu), lds_size);
}

/* The range of occupancies to compile for: "amdgpu-waves-per-eu", if the work group allows it. */
static Bounds wanted_occupancy(const Func *fn, const ComputeUnit *cu)
{
    Bounds waves = waves_per_group(fn, cu);
    uint32_t most = best_occupancy(cu, waves, amdgpu_attribute_number(fn, "amdgpu-lds-size", 0));
    uint32_t least = MIN(divide_up(waves.high, cu->execution_units), most);
    Bounds asked =
        amdgpu_attribute_bounds(fn, "amdgpu-waves-per-eu", (Bounds){1, cu->waves_per_unit});
    if (asked.low < least || asked.low > MIN(most, asked.high) || asked.high > cu->waves_per_unit)
        return (Bounds){least, most};
    return (Bounds){asked.low, MIN(asked.high, most)};
}

static uint32_t addressable_sgprs(const Subtarget *st)
{
    if (AMDGPU_HAS(st, sgpr_init_bug))
        return INIT_BUG_SGPRS;
    if (amdgpu_generation(st) >= GEN_GFX10)
        return 106;
    return amdgpu_generation(st) >= GEN_VOLCANIC_ISLANDS ? 102 : 104;
}

/* Each wave's part of the scalar file before GFX10, from which on every wave has its own. */
static uint32_t sgpr_share(const Subtarget *st, uint32_t waves)
{
    bool is_large = amdgpu_generation(st) >= GEN_VOLCANIC_ISLANDS;
    uint32_t share = (is_large ? 800 : 512) / waves;
    if (AMDGPU_HAS(st, trap_handler))
        share -= MIN(share, TRAP_HANDLER_SGPRS);
    return round_down(share, is_large ? 16 : 8);
}

static bool initializes_flat_scratch(const Func *fn)
{
    const AmdgpuSubtarget *gpu = amdgpu_subtarget(fn->st);
    IrCallingConv conv = fn->ir_function->calling_conv;
    if (!AMDGPU_HAS(fn->st, flat_address_space) || !conv_is_entry(conv))
        return false;
    return gpu->uses_flat_scratch ||
           (conv_is_kernel(conv) && (gpu->is_hsa || gpu->is_mesa) &&
            !ir_has_attribute(fn->ir_function->attributes, "amdgpu-no-flat-scratch-init"));
}

/* VCC, and before GFX10 also XNACK_MASK and FLAT_SCRATCH, sit at the top of a wave's SGPRs. */
static uint32_t special_sgprs(const Func *fn)
{
    AmdgpuGeneration generation = amdgpu_generation(fn->st);
    if (generation >= GEN_GFX10)
        return 2;
    if (generation >= GEN_SEA_ISLANDS &&
        (AMDGPU_HAS(fn->st, architected_flat_scratch) || initializes_flat_scratch(fn)))
        return generation == GEN_SEA_ISLANDS ? 4 : 6;
    return amdgpu_subtarget(fn->st)->may_use_xnack ? 4 : 2;
}

static uint32_t sgpr_budget(const Func *fn, const ComputeUnit *cu, Bounds occupancy)
{
    const Subtarget *st = fn->st;
    uint32_t addressable = addressable_sgprs(st), special = special_sgprs(fn);
    Bounds allowed = {0, 108};
    if (amdgpu_generation(st) < GEN_GFX10) {
        uint32_t share = sgpr_share(st, occupancy.low);
        if (occupancy.high < cu->waves_per_unit)
            allowed.low = MIN(sgpr_share(st, occupancy.high + 1) + 1, addressable);
        allowed.high =
            MIN(share, amdgpu_generation(st) >= GEN_VOLCANIC_ISLANDS ? 112 : addressable);
        addressable = MIN(addressable, share);
    }
    uint32_t total = allowed.high, asked = amdgpu_attribute_number(fn, "amdgpu-num-sgpr", 0);
    if (asked > special) {
        asked = MAX(asked, amdgpu_func_info(fn)->num_preloaded_sgprs);
        if (asked >= allowed.low && asked <= allowed.high)
            total = asked;
    }
    if (AMDGPU_HAS(st, sgpr_init_bug))
        total = INIT_BUG_SGPRS;
    return MIN(total - special, addressable);
}

/* An execution unit's vector registers, handed to waves `granule` at a time. */
typedef struct {
    uint32_t size, granule, addressable;
} VectorFile;

static VectorFile vector_file(const Subtarget *st, uint32_t dynamic_block_size)
{
    if (AMDGPU_HAS(st, gfx90a_insts))
        return (VectorFile){512, 8, 512};
    VectorFile file = {amdgpu_generation(st) >= GEN_GFX10 ? 512 : 256, 4, 256};
    if (AMDGPU_HAS(st, allocate1_5xvgprs))
        file = (VectorFile){768, 12, 256};
    else if (AMDGPU_HAS(st, gfx10_3_insts))
        file.granule = 8;
    uint32_t scale = amdgpu_is_wave32(st) ? 2 : 1;
    file.granule *= scale;
    if (amdgpu_generation(st) >= GEN_GFX10)
        file.size *= scale;
    if (AMDGPU_HAS(st, 1024_addressable_vgprs))
        file.addressable = 512 * scale;
    if (dynamic_block_size)
        file = (VectorFile){file.size, dynamic_block_size, 8 * dynamic_block_size};
    return file;
}

static uint32_t vgpr_share(const VectorFile *file, uint32_t waves)
{
    return round_down(file->size / waves, file->granule);
}

/* The fewest registers that keep more than `waves` waves from fitting; 0 if nothing does. */
static uint32_t vgprs_to_hold_down(const VectorFile *file, const ComputeUnit *cu, uint32_t waves)
{
    waves = MAX(waves, file->size / (uint32_t)round_up(file->addressable, file->granule));
    if (waves >= cu->waves_per_unit ||
        vgpr_share(file, waves) == vgpr_share(file, cu->waves_per_unit))
        return 0;
    uint32_t fitting = MIN(vgpr_share(file, waves) - file->granule, vgpr_share(file, waves + 1));
    return MIN(fitting + 1, file->addressable);
}

static uint32_t vector_budget(const Func *fn, const ComputeUnit *cu, Bounds occupancy)
{
    VectorFile file = vector_file(fn->st, amdgpu_func_info(fn)->dynamic_vgpr_block_size);
    uint32_t most = MIN(vgpr_share(&file, occupancy.low), file.addressable);
    uint32_t asked = amdgpu_attribute_number(fn, "amdgpu-num-vgpr", most);
    if (asked != most && AMDGPU_HAS(fn->st, gfx90a_insts))
        asked *= 2;
    return MIN(MAX(asked, vgprs_to_hold_down(&file, cu, occupancy.high)), most);
}

/* From gfx90a, VGPRs and AGPRs come out of one pool: half each, unless an attribute says more. */
static void share_with_agprs(const Func *fn, RegBudget *budget)
{
    uint32_t pool = budget->vgprs;
    Bounds agprs =
        amdgpu_attribute_bounds(fn, "amdgpu-agpr-alloc", (Bounds){UINT32_MAX, UINT32_MAX});
    if (agprs.low == UINT32_MAX)
        agprs = (Bounds){pool / 2, pool / 2};
    else
        agprs.low = (uint32_t)MIN(round_up(agprs.low, 4), NUM_AGPRS);
    budget->vgprs = MIN(pool - MIN(agprs.low, pool), 256);
    budget->agprs = MIN(pool - budget->vgprs, MAX(agprs.low, agprs.high));
}

RegBudget amdgpu_reg_budget(const Func *fn)
{
    ComputeUnit cu = compute_unit(fn->st);
    Bounds occupancy = wanted_occupancy(fn, &cu);
    RegBudget budget = {sgpr_budget(fn, &cu, occupancy), vector_budget(fn, &cu, occupancy), 0};
    if (AMDGPU_HAS(fn->st, gfx90a_insts))
        share_with_agprs(fn, &budget);
    else if (AMDGPU_HAS(fn->st, mai_insts))
        budget.agprs = budget.vgprs;
    return budget;
}
