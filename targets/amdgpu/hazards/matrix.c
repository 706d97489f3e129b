/* The gaps around matrix instructions. An MFMA computes D = A * B + C over a number of passes,
 * which is its latency, and most gaps follow from the passes of the earlier instruction. Only the
 * newest instruction that matches a rule counts. */
#include "lib/ir/inline_asm.h"
#include "targets/amdgpu/hazards/history.h"
#include "targets/amdgpu/reg_info.h"
#include "targets/amdgpu/subtarget.h"

static int passes_of(const History *history, const Instr *instr)
{
    return (int)instr_latency(history->cpu, instr);
}

static bool is_double(const Instr *instr)
{
    return gcn_is(instr, GCN_MAI) && gcn_has_trait(instr->opcode, GCN_TRAIT_DGEMM);
}

/* Whether an MFMA runs on the matrix core, not on the vector ALU's multipliers. */
static bool is_xdl(const Instr *mfma)
{
    return !is_double(mfma) && (!AMDGPU_HAS(instr_subtarget(mfma), gfx940_insts) ||
                                gcn_has_trait(mfma->opcode, GCN_TRAIT_GFX940_XDL));
}

static bool is_dot(const Instr *instr)
{
    return gcn_is(instr, GCN_DOT);
}

static bool is_addend(const Instr *instr, const Operand *op)
{
    return op == gcn_operand(instr, GCN_NAME_src2);
}

static bool result_overlaps(const Instr *instr, Reg reg)
{
    return instr->num_ops && operand_is_reg(instr->ops) &&
           regs_overlap(instr_subtarget(instr), instr->ops[0].reg, reg);
}

static const Issued *last_result_in(const History *history, InstrTest *is_writer, Reg reg)
{
    FOR_EACH_ISSUED(item, history, MAX_HISTORY)
        if (is_writer(item->instr) && result_overlaps(item->instr, reg))
            return item;
    return nullptr;
}

/* gfx908 */

static bool is_agpr_write(const Instr *instr)
{
    return instr->opcode == AMDGPU_V_ACCVGPR_WRITE_B32_e64;
}

static bool is_agpr_read(const Instr *instr)
{
    return instr->opcode == AMDGPU_V_ACCVGPR_READ_B32_e64;
}

static bool may_use_vector_alu(const Instr *instr)
{
    return is_vector_alu(instr) || instr_is_inline_asm(instr);
}

static bool is_plain_vector_alu(const Instr *instr)
{
    return is_vector_alu(instr) && !gcn_is(instr, GCN_MAI);
}

/* MFMAs issue in order, so the gap goes by the slowest one since the conflict. An MFMA whose result
 * is exactly `op` forwards it. */
static int gfx908_result_waits(const History *history, const Instr *instr, const Operand *op)
{
    int passes = 0;
    FOR_EACH_ISSUED(item, history, 18) {
        if (!gcn_is_mfma(item->instr) || item->instr->ops[0].reg == op->reg)
            continue;
        passes = MAX(passes, passes_of(history, item->instr));
        if (!result_overlaps(item->instr, op->reg))
            continue;
        if (gcn_is_mfma(instr))
            return (is_addend(instr, op) ? 2 : 4) - item->age;
        return passes + (is_agpr_read(instr) ? 2 : -1) - item->age;
    }
    return 0;
}

static int gfx908_addend_waits(const History *history, Reg written)
{
    int passes = 0;
    FOR_EACH_ISSUED(item, history, 13) {
        if (!gcn_is_mfma(item->instr))
            continue;
        passes = MAX(passes, passes_of(history, item->instr));
        if (named_operand_overlaps(item->instr, GCN_NAME_src2, written))
            return passes - 3 - item->age;
    }
    return 0;
}

static int gfx908_matrix_waits(const History *history, const Instr *instr)
{
    int waits = 0;
    if (!is_agpr_read(instr))
        waits = waits_after_write(history, may_use_vector_alu, AMDGPU_EXEC, 4);
    FOR_EACH_REG_BETWEEN(op, instr, 0, instr_num_explicit_operands(instr)) {
        if (op->is_def && !is_agpr_write(instr))
            continue;
        if (gcn_is_vgpr(history->fn, op->reg))
            need(&waits, waits_after_write(history, may_use_vector_alu, op->reg, 2));
        if (!gcn_is_agpr(history->fn, op->reg))
            continue;
        need(&waits, gfx908_result_waits(history, instr, op));
        const Issued *move = last_result_in(history, is_agpr_write, op->reg);
        if (move)
            need(&waits, (is_addend(instr, op) ? 1 : 3) - move->age);
        if (op->is_def)
            need(&waits, gfx908_addend_waits(history, op->reg));
    }
    return waits;
}

static int gfx908_memory_waits(const History *history, const Instr *instr)
{
    bool follows_move = false;
    FOR_EACH_ISSUED(item, history, 1)
        follows_move |= is_agpr_read(item->instr) || is_agpr_write(item->instr);
    int waits = 0;
    FOR_EACH_SOURCE(op, instr) {
        if (!gcn_is_vgpr(history->fn, op->reg))
            continue;
        need(&waits, waits_after_write(history, is_agpr_read, op->reg, 2));
        if (follows_move && waits_after_write(history, is_plain_vector_alu, op->reg, 2))
            need(&waits, 1);
    }
    return waits;
}

/* gfx90a and later, where MFMAs use VGPRs and AGPRs alike */

static bool is_small_double(const Instr *instr)
{
    return instr->opcode == AMDGPU_V_MFMA_F64_4X4X4F64_e64 ||
           instr->opcode == AMDGPU_V_MFMA_F64_4X4X4F64_vgprcd_e64;
}

/* Until all of an MFMA's result is in its registers. */
static int completion_gap(const History *history, const Instr *mfma)
{
    bool is_gfx950 = AMDGPU_HAS(history->st, gfx950_insts);
    if (is_double(mfma))
        return is_small_double(mfma) ? 6 : is_gfx950 ? 19 : 11;
    int passes = passes_of(history, mfma);
    return is_xdl(mfma) ? passes + 3 + (is_gfx950 && passes != 2) : passes + 2;
}

/* Until a later MFMA may add to the result. Feeding back the very same registers is mostly free. */
static int accumulation_gap(const History *history, const Instr *earlier, const Instr *later,
                            Reg addend)
{
    bool is_gfx940 = AMDGPU_HAS(history->st, gfx940_insts);
    bool is_gfx950 = AMDGPU_HAS(history->st, gfx950_insts);
    int passes = passes_of(history, earlier);
    if (earlier->ops[0].reg == addend) {
        if (is_small_double(earlier) && is_small_double(later))
            return 4;
        return is_gfx940 && passes == 2 ? 2 : 0;
    }
    if (is_xdl(later) && !is_xdl(earlier))
        return 0;
    if (is_double(earlier))
        return is_small_double(earlier) ? 4 : is_gfx950 ? 17 : 9;
    if (!is_gfx940)
        return passes + is_double(later);
    return is_xdl(earlier) ? passes + 1 + (is_gfx950 && (passes != 2 || is_xdl(later))) : passes;
}

static bool is_vector_alu_but_mfma(const Instr *instr)
{
    return is_vector_alu(instr) && !gcn_is_mfma(instr);
}

static bool is_simple_vector_alu(const Instr *instr)
{
    return is_vector_alu_but_mfma(instr) && !is_dot(instr);
}

static int mfma_waits(const History *history, const Instr *instr)
{
    int waits = waits_after_write(history, is_vector_alu_but_mfma, AMDGPU_EXEC, 4);
    FOR_EACH_SOURCE(op, instr) {
        need(&waits, waits_after_write(history, is_simple_vector_alu, op->reg, 2));
        const Issued *mfma = last_result_in(history, gcn_is_mfma, op->reg);
        if (!mfma)
            continue;
        int gap = is_addend(instr, op) ? accumulation_gap(history, mfma->instr, instr, op->reg)
                                       : completion_gap(history, mfma->instr);
        need(&waits, gap - mfma->age);
    }
    return waits;
}

/* On gfx90a, a double-precision MFMA between a vector write and a memory access hides the write. */
static int hidden_write_waits(const History *history, Reg reg)
{
    bool is_hidden = false;
    FOR_EACH_ISSUED(item, history, 2) {
        is_hidden |= is_double(item->instr);
        if (is_hidden && is_vector_alu(item->instr) && instr_modifies_reg(item->instr, reg))
            return 2 - item->age;
    }
    return 0;
}

static int dot_result_waits(const History *history, const Instr *instr, const Operand *op)
{
    const Issued *dot = last_result_in(history, is_dot, op->reg);
    if (!dot || (dot->instr->opcode == instr->opcode && (op->is_def || is_addend(instr, op))))
        return 0;
    return 3 - dot->age;
}

static int source_waits(const History *history, const Instr *instr, const Operand *op)
{
    int waits = dot_result_waits(history, instr, op);
    if (gcn_is(instr, GCN_VMEM | GCN_DS) && !AMDGPU_HAS(history->st, gfx940_insts) &&
        gcn_is_vgpr_or_agpr(history->fn, op->reg))
        need(&waits, hidden_write_waits(history, op->reg));
    const Issued *mfma = last_result_in(history, gcn_is_mfma, op->reg);
    if (!mfma)
        return waits;
    int gap = completion_gap(history, mfma->instr);
    if (is_double(mfma->instr) && gcn_is(instr, GCN_VMEM | GCN_DS | GCN_EXP))
        gap = is_small_double(mfma->instr) ? 9 : 18;
    return MAX(waits, gap - mfma->age);
}

static int result_waits(const History *history, const Instr *instr, const Operand *op)
{
    int waits = dot_result_waits(history, instr, op);
    const Issued *mfma = last_result_in(history, gcn_is_mfma, op->reg);
    if (mfma) {
        int gap = completion_gap(history, mfma->instr);
        need(&waits, (is_double(mfma->instr) ? MIN(gap, 11) : gap) - mfma->age);
    }
    /* The matrix core goes on reading its addend until the last pass. */
    FOR_EACH_ISSUED(item, history, 15)
        if (gcn_is_mfma(item->instr) && is_xdl(item->instr) &&
            named_operand_overlaps(item->instr, GCN_NAME_src2, op->reg))
            return MAX(waits, passes_of(history, item->instr) - 1 - item->age);
    return waits;
}

static bool is_double_fma(const Instr *instr)
{
    return instr->opcode == AMDGPU_V_FMA_F64_e64 || instr->opcode == AMDGPU_V_FMAC_F64_e32 ||
           instr->opcode == AMDGPU_V_FMAC_F64_e64 || instr->opcode == AMDGPU_V_FMAC_F64_dpp;
}

static int after_matrix_waits(const History *history, const Instr *instr)
{
    int waits = 0;
    FOR_EACH_SOURCE(op, instr)
        need(&waits, source_waits(history, instr, op));
    FOR_EACH_RESULT(op, instr)
        need(&waits, result_waits(history, instr, op));
    FOR_EACH_ISSUED(item, history, 2)
        if (is_double_fma(instr) && is_double(item->instr))
            need(&waits, 2 - item->age);
    return waits;
}

int matrix_waits(const History *history, const Instr *instr)
{
    const Subtarget *st = history->st;
    bool is_involved = gcn_is(instr, GCN_MAI) || history->flags & (GCN_MAI | GCN_DOT);
    if (!is_involved || AMDGPU_HAS(st, no_data_dep_hazard))
        return 0;
    if (AMDGPU_HAS(st, gfx90a_insts)) {
        if (gcn_is_mfma(instr))
            return mfma_waits(history, instr);
        return gcn_is(instr, GCN_VALU | GCN_VMEM | GCN_DS | GCN_EXP)
                   ? after_matrix_waits(history, instr)
                   : 0;
    }
    if (gcn_is(instr, GCN_MAI))
        return gfx908_matrix_waits(history, instr);
    return AMDGPU_HAS(st, mai_insts) && gcn_is(instr, GCN_VMEM | GCN_DS)
               ? gfx908_memory_waits(history, instr)
               : 0;
}

/* gfx1250 */

static bool is_xdl_wmma(const Instr *instr)
{
    return gcn_is(instr, GCN_WMMA | GCN_SWMMAC) && gcn_has_trait(instr->opcode, GCN_TRAIT_WMMA_XDL);
}

/* A, B, or a sparse product's index. */
static bool multiplies_by(const Instr *wmma, Reg reg)
{
    return named_operand_overlaps(wmma, GCN_NAME_src0, reg) ||
           named_operand_overlaps(wmma, GCN_NAME_src1, reg) ||
           (gcn_is(wmma, GCN_SWMMAC) && named_operand_overlaps(wmma, GCN_NAME_src2, reg));
}

static bool conflicts_with_wmma(const Instr *instr, const Instr *wmma)
{
    if (is_xdl_wmma(instr))
        return multiplies_by(instr, wmma->ops[0].reg);
    FOR_EACH_SOURCE(op, instr)
        if (result_overlaps(wmma, op->reg))
            return true;
    const Operand *result = gcn_operand(instr, GCN_NAME_vdst);
    return result && operand_is_phys_reg(result) &&
           (result_overlaps(wmma, result->reg) || multiplies_by(wmma, result->reg));
}

int wmma_waits(const History *history, const Instr *instr)
{
    if (!(history->flags & (GCN_WMMA | GCN_SWMMAC)) || !AMDGPU_HAS(history->st, gfx1250_insts))
        return 0;
    bool is_wmma = is_xdl_wmma(instr);
    if (!is_wmma && (!is_vector_alu(instr) || gcn_is(instr, GCN_TRANS | GCN_WMMA | GCN_SWMMAC)))
        return 0;
    int waits = 0;
    FOR_EACH_ISSUED(item, history, INT32_MAX) {
        int latency = is_xdl_wmma(item->instr) ? passes_of(history, item->instr) : 0;
        if ((latency != 8 && latency != 16) || !conflicts_with_wmma(instr, item->instr))
            continue;
        int gap = latency / (gcn_is(item->instr, GCN_SWMMAC) ? 4 : 2) + is_wmma;
        need(&waits, gap - item->vector_age);
    }
    return waits;
}
