/* AMDGPU's part in the dependence graph: what ends a region, latencies into and out of bundles, and
 * which sorts of memory instruction can reach the same storage. */
#include "gen/amdgpu/sched.h"
#include "lib/analysis/dep_graph/bundles.h"
#include "lib/analysis/dep_graph/hooks.h"
#include "lib/ir/effects.h"
#include "lib/ir/instr_regs.h"
#include "targets/amdgpu/instr_info.h"
#include "targets/amdgpu/reg_info.h"
#include "targets/amdgpu/target.h"

enum {
    WIDE_COPY_BITS = 256,
    LAST_8_BIT_FORMAT = 1, /* of a matrix operand: fp8 is 0 and bf8 is 1 */
};

/* Target-independent instructions do not say that they read EXEC or the mode registers, so nothing
 * may cross a change of those. */
static bool is_boundary(const Instr *instr)
{
    switch (instr->opcode) {
    case AMDGPU_S_SETREG_IMM32_B32:
    case AMDGPU_S_SETREG_B32:
    case AMDGPU_S_SETPRIO:
    case AMDGPU_S_SETPRIO_INC_WG:
    case AMDGPU_S_SET_GPR_IDX_ON:
    case AMDGPU_S_SET_GPR_IDX_MODE:
    case AMDGPU_S_SET_GPR_IDX_OFF:
        return true;
    case AMDGPU_SCHED_BARRIER: /* its mask names the sorts of instruction that may cross */
        return instr->num_ops && operand_is_imm(instr->ops) && !instr->ops->imm;
    default:
        return instr_modifies_reg(instr, AMDGPU_EXEC);
    }
}

static bool is_scheduling_hint(const Instr *instr)
{
    return instr->opcode == AMDGPU_SCHED_BARRIER || instr->opcode == AMDGPU_SCHED_GROUP_BARRIER ||
           instr->opcode == AMDGPU_IGLP_OPT;
}

static bool writes_vector(const Instr *copy)
{
    return copy->num_ops && operand_is_reg(copy->ops) &&
           !gcn_is_sgpr(instr_func(copy), copy->ops->reg);
}

static bool reads_vgpr(const Instr *instr)
{
    uint32_t end = instr_num_explicit_operands(instr);
    for (uint32_t at = instr_num_explicit_defs(instr); at < end; at++)
        if (gcn_operand_in(instr_func(instr), &instr->ops[at], GCN_VGPR))
            return true;
    return false;
}

static bool has_8_bit_matrix(const Instr *instr)
{
    bool is_mfma = gcn_is(instr, GCN_MAI);
    return gcn_imm(instr, is_mfma ? GCN_NAME_cbsz : GCN_NAME_matrix_a_fmt) <= LAST_8_BIT_FORMAT ||
           gcn_imm(instr, is_mfma ? GCN_NAME_blgp : GCN_NAME_matrix_b_fmt) <= LAST_8_BIT_FORMAT;
}

static bool variant_holds(const Instr *instr, uint16_t condition)
{
    switch (condition) {
    case AMDGPU_WHEN_WIDE_VECTOR_COPY:
        return writes_vector(instr) && gcn_operand_bits(instr->ops) > WIDE_COPY_BITS;
    case AMDGPU_WHEN_NARROW_VECTOR_COPY:
        return writes_vector(instr) && gcn_operand_bits(instr->ops) <= WIDE_COPY_BITS;
    case AMDGPU_WHEN_READS_VGPR:
        return reads_vgpr(instr);
    default:
        assert(condition == AMDGPU_WHEN_8_BIT_MATRIX);
        return has_8_bit_matrix(instr);
    }
}

/* A nested header, which only hand-written input has, counts as an ordinary member. */
static uint32_t member_latency(const CpuTiming *cpu, const Instr *member)
{
    return member->opcode == OP_BUNDLE ? 1 : instr_latency(cpu, member);
}

/* The members issue one a cycle, and the slowest might be the last. */
static uint32_t bundle_latency(const CpuTiming *cpu, const Instr *head)
{
    uint32_t slowest = 0, count = 0;
    FOR_EACH_MEMBER(member, head)
    {
        uint32_t latency = member_latency(cpu, member);
        slowest = MAX(slowest, latency);
        count++;
    }
    return count ? slowest + count - 1 : 0;
}

/* What is left of the last write's latency when the bundle has issued. */
static uint32_t latency_out_of_bundle(const CpuTiming *cpu, const Instr *head, Reg reg)
{
    uint32_t left = 0;
    FOR_EACH_MEMBER(member, head)
    {
        if (instr_modifies_reg(member, reg))
            left = member_latency(cpu, member);
        else if (left)
            left--;
    }
    return left;
}

/* The members before the first reader hide a cycle each. */
static uint32_t latency_into_bundle(const Instr *head, Reg reg, uint32_t latency)
{
    FOR_EACH_MEMBER(member, head)
    {
        if (!latency || instr_reads_reg(member, reg))
            break;
        latency--;
    }
    return latency;
}

static uint32_t adjust_data_latency(const CpuTiming *cpu, const Operand *def, const Operand *use,
                                    uint32_t latency)
{
    const Instr *writer = operand_instr(def), *reader = operand_instr(use);
    if (writer->opcode == OP_BUNDLE)
        return latency_out_of_bundle(cpu, writer, use->reg);
    if (reader->opcode == OP_BUNDLE)
        return latency_into_bundle(reader, use->reg, instr_latency(cpu, writer));
    /* Opcodes declare $vcc, so wave32's $vcc_lo was mistaken for mere bookkeeping. */
    return !latency && use->reg == AMDGPU_VCC_LO ? data_latency(cpu, def, use) : latency;
}

typedef enum {
    SORT_LDS = 1 << 0,
    SORT_BUFFER = 1 << 1,
    SORT_SCALAR = 1 << 2,
    SORT_FLAT = 1 << 3, /* with a generic address */
    SORT_GLOBAL = 1 << 4,
    SORT_SCRATCH = 1 << 5,
    SORT_OTHER = 1 << 6,
} AccessSort;

static void add_base(AccessShape *shape, const Operand *op)
{
    if (op)
        shape->base[shape->num_base++] = op;
}

static bool has_register_data(const Instr *instr)
{
    return gcn_has_operand(instr->opcode, GCN_NAME_vdst) ||
           gcn_has_operand(instr->opcode, GCN_NAME_vdata);
}

/* The offsets of a paired access count elements, or 64 of them in the strided forms. */
static int32_t pair_stride(const Instr *instr)
{
    const Operand *data = instr_may_load(instr) ? instr->ops : gcn_operand(instr, GCN_NAME_data0);
    int32_t bytes = data ? (int32_t)gcn_operand_bits(data) / (instr_may_load(instr) ? 16 : 8) : 0;
    bool is_strided =
        instr->opcode == AMDGPU_DS_READ2ST64_B32 || instr->opcode == AMDGPU_DS_READ2ST64_B64 ||
        instr->opcode == AMDGPU_DS_WRITE2ST64_B32 || instr->opcode == AMDGPU_DS_WRITE2ST64_B64;
    return is_strided ? bytes * 64 : bytes;
}

static void describe_lds(const Instr *instr, AccessShape *shape)
{
    shape->sort = shape->space = SORT_LDS;
    shape->apart_from = (uint8_t)~(SORT_LDS | SORT_FLAT);
    add_base(shape, gcn_operand(instr, GCN_NAME_addr));
    shape->has_range = shape->num_base;
    if (gcn_has_operand(instr->opcode, GCN_NAME_offset))
        return;
    uint8_t first = (uint8_t)gcn_imm(instr, GCN_NAME_offset0);
    shape->has_range &= first + 1 == (uint8_t)gcn_imm(instr, GCN_NAME_offset1);
    shape->offset = first * pair_stride(instr);
}

static void describe_buffer(const Instr *instr, AccessShape *shape)
{
    shape->sort = shape->space = SORT_BUFFER;
    shape->apart_from = SORT_LDS | SORT_SCRATCH | SORT_OTHER;
    add_base(shape, gcn_operand(instr, GCN_NAME_srsrc));
    shape->has_range = shape->num_base && has_register_data(instr);
    const Operand *vaddr = gcn_operand(instr, GCN_NAME_vaddr);
    if (vaddr && vaddr->kind != OPERAND_FRAME_INDEX)
        add_base(shape, vaddr);
    const Operand *soffset = gcn_operand(instr, GCN_NAME_soffset);
    if (soffset && operand_is_reg(soffset))
        add_base(shape, soffset);
    shape->offset = (int32_t)((uint32_t)shape->offset + (uint32_t)gcn_imm(instr, GCN_NAME_soffset));
}

static void describe_scalar(const Instr *instr, AccessShape *shape)
{
    shape->sort = shape->space = SORT_SCALAR;
    shape->apart_from = SORT_LDS | SORT_SCRATCH | SORT_OTHER;
    add_base(shape, gcn_operand(instr, GCN_NAME_sbase));
    shape->has_range = shape->num_base && gcn_has_operand(instr->opcode, GCN_NAME_sdst);
}

static void describe_flat(const Instr *instr, AccessShape *shape)
{
    shape->sort = shape->space = SORT_FLAT;
    if (gcn_is(instr, GCN_FLAT_GLOBAL)) {
        shape->sort = SORT_GLOBAL;
        shape->apart_from = SORT_SCRATCH;
    } else if (gcn_is(instr, GCN_FLAT_SCRATCH)) {
        shape->sort = SORT_SCRATCH;
        shape->apart_from = SORT_GLOBAL;
    }
    add_base(shape, gcn_operand(instr, GCN_NAME_vaddr));
    add_base(shape, gcn_operand(instr, GCN_NAME_saddr));
    shape->has_range = has_register_data(instr);
}

static void describe_access(const Instr *instr, AccessShape *shape)
{
    if (gcn_is_lds_dma(instr) || instr->opcode == OP_BUNDLE)
        return;
    shape->offset = (int32_t)gcn_imm(instr, GCN_NAME_offset);
    if (gcn_is(instr, GCN_DS))
        describe_lds(instr, shape);
    else if (gcn_is(instr, GCN_BUFFER))
        describe_buffer(instr, shape);
    else if (gcn_is(instr, GCN_SMRD))
        describe_scalar(instr, shape);
    else if (gcn_is(instr, GCN_FLAT))
        describe_flat(instr, shape);
    else
        shape->sort = SORT_OTHER;
}

const DepGraphHooks amdgpu_dep_graph_hooks = {
    .tables = amdgpu_sched_tables,
    .uses_ir_aliasing = true,
    .is_boundary = is_boundary,
    .variant_holds = variant_holds,
    .bundle_latency = bundle_latency,
    .adjust_data_latency = adjust_data_latency,
    .is_scheduling_hint = is_scheduling_hint,
    .describe_access = describe_access,
};
