/* The gaps that scalar, vector and memory instructions need, by the kind of the later one. */
#include "lib/ir/inline_asm.h"
#include "targets/amdgpu/hazards/history.h"
#include "targets/amdgpu/reg_info.h"
#include "targets/amdgpu/subtarget.h"

enum {
    HARDWARE_REG_MASK = 63, /* of the simm16 of S_GETREG and S_SETREG */
    HARDWARE_REG_TRAP_STATUS = 3,
};

#define FOR_EACH_INPUT(op, instr)                                                                  \
    FOR_EACH_REG_BETWEEN(op, instr, instr_num_explicit_defs(instr), (instr)->num_ops)

bool is_vector_alu(const Instr *instr)
{
    return gcn_is(instr, GCN_VALU);
}

static bool is_scalar_alu(const Instr *instr)
{
    return gcn_is(instr, GCN_SALU);
}

static bool is_anything(const Instr *)
{
    return true;
}

int waits_after_write(const History *history, InstrTest *is_writer, Reg reg, int gap)
{
    FOR_EACH_ISSUED(item, history, gap)
        if (is_writer(item->instr) && instr_modifies_reg(item->instr, reg))
            return gap - item->age;
    return 0;
}

bool named_operand_overlaps(const Instr *instr, GcnName name, Reg reg)
{
    const Operand *op = gcn_operand(instr, name);
    return op && operand_is_phys_reg(op) && regs_overlap(instr_subtarget(instr), op->reg, reg);
}

/* Memory */

/* How many of the newest instructions are in the clause that `instr` would join. */
static uint32_t clause_length(const History *history, const Instr *instr)
{
    const Subtarget *st = history->st;
    GcnFlags kind = gcn_is(instr, GCN_SMRD) ? GCN_SMRD : GCN_VMEM;
    if (!amdgpu_subtarget(st)->may_use_xnack || !gcn_is(instr, kind) ||
        (kind == GCN_VMEM && AMDGPU_HAS(st, no_data_dep_hazard)))
        return 0;
    uint32_t len = 0;
    while (len < history->len && history->issued[len].slot == len &&
           gcn_is(history->issued[len].instr, kind))
        len++;
    return len;
}

bool continues_load_clause(const History *history, const Instr *instr)
{
    for (uint32_t at = clause_length(history, instr); at--;)
        FOR_EACH_OPERAND(op, history->issued[at].instr)
            if (op->is_def && op->reg)
                return true;
    return false;
}

static void mark_writes(const History *history, const Instr *instr, bool written)
{
    FOR_EACH_OPERAND(op, instr)
        if (op->is_def && op->reg)
            FOR_EACH_UNIT(unit, history->st, op->reg)
                (written ? bitset_add : bitset_remove)(history->clause_writes, unit);
}

static bool reads_marked(const History *history, const Instr *instr)
{
    FOR_EACH_OPERAND(op, instr)
        if (operand_is_phys_reg(op) && !op->is_def)
            FOR_EACH_UNIT(unit, history->st, op->reg)
                if (bitset_has(history->clause_writes, unit))
                    return true;
    return false;
}

/* After a page fault a whole clause is replayed, so none of it may overwrite what any of it reads,
 * in registers or in memory. */
static int clause_waits(const History *history, const Instr *instr)
{
    if (!continues_load_clause(history, instr))
        return 0;
    if (instr->desc->flags & DESC_MAY_STORE)
        return 1;
    const Instr *members[MAX_HISTORY + 1] = {instr};
    uint32_t count = clause_length(history, instr) + 1;
    for (uint32_t at = 1; at < count; at++)
        members[at] = history->issued[at - 1].instr;
    bool conflicts = false;
    for (uint32_t at = 0; at < count; at++)
        mark_writes(history, members[at], true);
    for (uint32_t at = 0; at < count && !conflicts; at++)
        conflicts = reads_marked(history, members[at]);
    for (uint32_t at = 0; at < count; at++)
        mark_writes(history, members[at], false);
    return conflicts;
}

static int scalar_memory_waits(const History *history, const Instr *instr)
{
    int waits = clause_waits(history, instr);
    if (amdgpu_generation(history->st) != GEN_SOUTHERN_ISLANDS)
        return waits;
    const Operand *base = gcn_operand(instr, GCN_NAME_sbase);
    bool reads_buffer = base && gcn_operand_bits(base) == 128;
    FOR_EACH_INPUT(op, instr) {
        need(&waits, waits_after_write(history, is_vector_alu, op->reg, 4));
        if (reads_buffer)
            need(&waits, waits_after_write(history, is_scalar_alu, op->reg, 4));
    }
    return waits;
}

static int vector_memory_waits(const History *history, const Instr *instr)
{
    if (amdgpu_generation(history->st) < GEN_VOLCANIC_ISLANDS)
        return 0;
    int waits = clause_waits(history, instr);
    if (history->flags & GCN_VALU)
        FOR_EACH_INPUT(op, instr)
            if (!gcn_is_vgpr_or_agpr(history->fn, op->reg))
                need(&waits, waits_after_write(history, is_vector_alu, op->reg, 5));
    return waits;
}

/* On gfx10.1, a buffer access misreads its offset after an image instruction of 16 bytes or more,
 * which is one with at least six separate addresses. */
static int long_image_waits(const History *history, const Instr *instr)
{
    if (!AMDGPU_HAS(history->st, nsa_to_vmem_bug) || !gcn_is(instr, GCN_BUFFER) ||
        !(gcn_imm(instr, GCN_NAME_offset) & 6))
        return 0;
    FOR_EACH_ISSUED(item, history, 1) {
        const GcnImageInfo *image = gcn_image_info(item->instr->opcode);
        if (image && image->vaddr_operands >= 6)
            return 1;
    }
    return 0;
}

/* A store of more than 64 bits reads its data late, unless a scalar offset delays what follows. */
static bool reads_data_late(const Instr *instr, Reg reg)
{
    if (!(instr->desc->flags & DESC_MAY_STORE) || !gcn_is(instr, GCN_BUFFER | GCN_FLAT))
        return false;
    const Operand *offset = gcn_operand(instr, GCN_NAME_soffset);
    return named_operand_overlaps(instr, GCN_NAME_vdata, reg) &&
           gcn_operand_bits(gcn_operand(instr, GCN_NAME_vdata)) > 64 &&
           !(offset && operand_is_reg(offset));
}

static int store_data_waits(const History *history, Reg written)
{
    int gap = AMDGPU_HAS(history->st, gfx940_insts) ? 2 : 1;
    if (amdgpu_generation(history->st) == GEN_SOUTHERN_ISLANDS)
        return 0;
    FOR_EACH_ISSUED(item, history, gap)
        if (reads_data_late(item->instr, written))
            return gap - item->age;
    return 0;
}

/* The vector ALU */

static bool writes_part_of_dword(const Instr *instr)
{
    if (!is_vector_alu(instr))
        return false;
    const Operand *dst_sel =
        gcn_is(instr, GCN_SDWA) ? gcn_operand(instr, GCN_NAME_dst_sel) : nullptr;
    if ((dst_sel && dst_sel->imm != GCN_SDWA_DWORD) ||
        gcn_has_trait(instr->opcode, GCN_TRAIT_FP4_DST_SEL))
        return true;
    return gcn_has_operand(instr->opcode, GCN_NAME_op_sel) &&
           (gcn_imm(instr, GCN_NAME_src0_modifiers) & GCN_MOD_OP_SEL_HI ||
            (gcn_has_trait(instr->opcode, GCN_TRAIT_FP8_DST_SEL) &&
             gcn_imm(instr, GCN_NAME_src2_modifiers) & GCN_MOD_OP_SEL));
}

/* gfx940 cannot forward a result that fills only part of its register; inline assembly may make
 * one. */
static int partial_result_waits(const History *history, const Instr *instr)
{
    FOR_EACH_ISSUED(item, history, 1) {
        bool is_asm = instr_is_inline_asm(item->instr);
        if (!is_asm && !writes_part_of_dword(item->instr))
            continue;
        FOR_EACH_REG_BETWEEN(op, instr, 0, instr->num_ops)
            if (is_asm ? instr_modifies_reg(item->instr, op->reg)
                       : named_operand_overlaps(item->instr, GCN_NAME_vdst, op->reg))
                return 1;
    }
    return 0;
}

static int transcendental_result_waits(const History *history, const Instr *instr)
{
    FOR_EACH_ISSUED(item, history, 1)
        if (gcn_is(item->instr, GCN_TRANS) && !gcn_is(instr, GCN_TRANS))
            FOR_EACH_SOURCE(op, instr)
                if (named_operand_overlaps(item->instr, GCN_NAME_vdst, op->reg))
                    return 1;
    return 0;
}

static int waits_after_named(const History *history, const Instr *instr, GcnName name, int gap)
{
    const Operand *op = gcn_operand(instr, name);
    return op && operand_is_phys_reg(op) ? waits_after_write(history, is_vector_alu, op->reg, gap)
                                         : 0;
}

static int gfx940_vector_waits(const History *history, const Instr *instr)
{
    int waits = partial_result_waits(history, instr);
    need(&waits, transcendental_result_waits(history, instr));
    FOR_EACH_SOURCE(op, instr)
        if (gcn_is_sgpr(history->fn, op->reg))
            need(&waits, waits_after_write(history, is_vector_alu, op->reg, 2));
    if (instr_reads_reg(instr, AMDGPU_VCC))
        need(&waits, waits_after_write(history, is_vector_alu, AMDGPU_VCC, 2));
    bool reads_lane =
        instr->opcode == AMDGPU_V_READLANE_B32 || instr->opcode == AMDGPU_V_READFIRSTLANE_B32;
    if (reads_lane)
        need(&waits, waits_after_named(history, instr, GCN_NAME_src0, 1));
    if (reads_lane || instr->opcode == AMDGPU_V_WRITELANE_B32)
        need(&waits, waits_after_write(history, is_vector_alu, AMDGPU_EXEC, 4));
    return waits;
}

static int vector_alu_waits(const History *history, const Instr *instr)
{
    int waits = AMDGPU_HAS(history->st, gfx940_insts) ? gfx940_vector_waits(history, instr) : 0;
    if (history->flags & GCN_VMEM)
        FOR_EACH_RESULT(op, instr)
            need(&waits, store_data_waits(history, op->reg));
    if (gcn_is(instr, GCN_DPP)) {
        need(&waits, waits_after_write(history, is_vector_alu, AMDGPU_EXEC, 5));
        FOR_EACH_INPUT(op, instr)
            if (gcn_is_vgpr(history->fn, op->reg))
                need(&waits, waits_after_write(history, is_anything, op->reg, 2));
    }
    return waits;
}

static int inline_asm_waits(const History *history, const Instr *instr)
{
    int waits = AMDGPU_HAS(history->st, gfx940_insts) ? partial_result_waits(history, instr) : 0;
    FOR_EACH_OPERAND(op, instr)
        if (op->is_def)
            need(&waits, store_data_waits(history, op->reg));
    return waits;
}

static bool is_vector_compare(const Instr *instr)
{
    return gcn_is(instr, GCN_VOPC) ||
           (instr->desc->flags & DESC_COMPARE && gcn_is(instr, GCN_VOP3 | GCN_SDWA));
}

int permlane_waits(const History *history, const Instr *instr)
{
    if (!AMDGPU_HAS(history->st, gfx950_insts) ||
        !str_starts_with(instr->desc->name, STR("V_PERMLANE")))
        return 0;
    int waits = waits_after_write(history, is_vector_compare, AMDGPU_EXEC, 4);
    FOR_EACH_SOURCE(op, instr)
        if (gcn_is_vgpr(history->fn, op->reg))
            need(&waits, waits_after_write(history, is_vector_alu, op->reg, 2));
    return waits;
}

/* Special registers */

static int64_t hardware_reg(const Instr *instr)
{
    return gcn_imm(instr, GCN_NAME_simm16) & HARDWARE_REG_MASK;
}

static bool sets_hardware_reg(const Instr *instr)
{
    return instr->opcode == AMDGPU_S_SETREG_B32 || instr->opcode == AMDGPU_S_SETREG_B32_mode ||
           instr->opcode == AMDGPU_S_SETREG_IMM32_B32 ||
           instr->opcode == AMDGPU_S_SETREG_IMM32_B32_mode;
}

static int waits_after_setting(const History *history, int64_t reg, int gap)
{
    FOR_EACH_ISSUED(item, history, gap)
        if (sets_hardware_reg(item->instr) && hardware_reg(item->instr) == reg)
            return gap - item->age;
    return 0;
}

bool reads_m0_early(const Subtarget *st, const Instr *instr)
{
    bool is_gfx9 = amdgpu_generation(st) == GEN_GFX9;
    if (!is_gfx9 && amdgpu_generation(st) != GEN_VOLCANIC_ISLANDS)
        return false;
    switch (instr->opcode) {
    case AMDGPU_S_SENDMSG:
    case AMDGPU_S_SENDMSGHALT:
    case AMDGPU_S_TTRACEDATA:
    case AMDGPU_DS_ORDERED_COUNT:
        return true;
    case AMDGPU_S_MOVRELS_B32:
    case AMDGPU_S_MOVRELS_B64:
    case AMDGPU_S_MOVRELD_B32:
    case AMDGPU_S_MOVRELD_B64:
    case AMDGPU_DS_WRITE_ADDTID_B32:
    case AMDGPU_DS_READ_ADDTID_B32:
        return is_gfx9 || gcn_imm(instr, GCN_NAME_gds);
    default:
        if (gcn_is(instr, GCN_DS))
            return gcn_is(instr, GCN_GWS) || gcn_imm(instr, GCN_NAME_gds);
        return is_gfx9 && (gcn_is(instr, GCN_VINTRP) || gcn_is_lds_dma(instr) ||
                           instr_reads_reg(instr, AMDGPU_LDS_DIRECT));
    }
}

static int opcode_waits(const History *history, const Instr *instr)
{
    bool is_early = amdgpu_generation(history->st) <= GEN_SEA_ISLANDS;
    switch (instr->opcode) {
    case AMDGPU_V_DIV_FMAS_F32_e64:
    case AMDGPU_V_DIV_FMAS_F64_e64:
        return waits_after_write(history, is_vector_alu, AMDGPU_VCC, 4);
    case AMDGPU_V_READLANE_B32:
    case AMDGPU_V_WRITELANE_B32:
        return waits_after_named(history, instr, GCN_NAME_src1, 4);
    case AMDGPU_S_GETREG_B32:
    case AMDGPU_S_GETREG_B32_const:
        return waits_after_setting(history, hardware_reg(instr), 2);
    case AMDGPU_S_RFE_B64:
        return is_early ? 0 : waits_after_setting(history, HARDWARE_REG_TRAP_STATUS, 1);
    case OP_INLINEASM:
    case OP_INLINEASM_BR:
        return inline_asm_waits(history, instr);
    default:
        return sets_hardware_reg(instr)
                   ? waits_after_setting(history, hardware_reg(instr), is_early ? 1 : 2)
                   : 0;
    }
}

int ordinary_waits(const History *history, const Instr *instr)
{
    if (gcn_is(instr, GCN_SMRD))
        return scalar_memory_waits(history, instr);
    int waits = long_image_waits(history, instr);
    if (AMDGPU_HAS(history->st, no_data_dep_hazard))
        return waits;
    need(&waits, opcode_waits(history, instr));
    if (gcn_is(instr, GCN_VMEM))
        need(&waits, vector_memory_waits(history, instr));
    if (is_vector_alu(instr))
        need(&waits, vector_alu_waits(history, instr));
    if (history->flags & GCN_SALU && reads_m0_early(history->st, instr))
        need(&waits, waits_after_write(history, is_scalar_alu, AMDGPU_M0, 1));
    return waits;
}
