/* AMDGPU's meanings for the target-specific fields of an InstrDesc: its flag bits and the types of
 * its operands. The numbers are LLVM's. */
#pragma once

#include "gen/amdgpu/opcodes.h"
#include "lib/ir/instr.h"

typedef uint64_t GcnFlags; /* InstrDesc.target_flags */
#define GCN_SALU (UINT64_C(1) << 0)
#define GCN_VALU (UINT64_C(1) << 1)
#define GCN_SOP1 (UINT64_C(1) << 2)
#define GCN_SOP2 (UINT64_C(1) << 3)
#define GCN_SOPC (UINT64_C(1) << 4)
#define GCN_SOPK (UINT64_C(1) << 5)
#define GCN_SOPP (UINT64_C(1) << 6)
#define GCN_VOP1 (UINT64_C(1) << 7)
#define GCN_VOP2 (UINT64_C(1) << 8)
#define GCN_VOPC (UINT64_C(1) << 9)
#define GCN_VOP3 (UINT64_C(1) << 10)
#define GCN_VOP3P (UINT64_C(1) << 12)
#define GCN_VINTRP (UINT64_C(1) << 13)
#define GCN_SDWA (UINT64_C(1) << 14)
#define GCN_DPP (UINT64_C(1) << 15)
#define GCN_TRANS (UINT64_C(1) << 16)
#define GCN_MUBUF (UINT64_C(1) << 17)
#define GCN_MTBUF (UINT64_C(1) << 18)
#define GCN_SMRD (UINT64_C(1) << 19)
#define GCN_MIMG (UINT64_C(1) << 20)
#define GCN_VIMAGE (UINT64_C(1) << 21)
#define GCN_VSAMPLE (UINT64_C(1) << 22)
#define GCN_EXP (UINT64_C(1) << 23)
#define GCN_FLAT (UINT64_C(1) << 24)
#define GCN_DS (UINT64_C(1) << 25)
#define GCN_SPILL (UINT64_C(1) << 26)
#define GCN_LDSDIR (UINT64_C(1) << 28)
#define GCN_VINTERP (UINT64_C(1) << 29)
#define GCN_VM_CNT (UINT64_C(1) << 32)
#define GCN_EXP_CNT (UINT64_C(1) << 33)
#define GCN_LGKM_CNT (UINT64_C(1) << 34)
#define GCN_GATHER4 (UINT64_C(1) << 37)
#define GCN_TENSOR_CNT (UINT64_C(1) << 38)
#define GCN_SCALAR_STORE (UINT64_C(1) << 39)
#define GCN_ASYNC_CNT (UINT64_C(1) << 41)
#define GCN_VOP3_OPSEL (UINT64_C(1) << 42)
#define GCN_FP_CLAMP (UINT64_C(1) << 45)
#define GCN_INT_CLAMP (UINT64_C(1) << 46)
#define GCN_CLAMP_LO (UINT64_C(1) << 47)
#define GCN_CLAMP_HI (UINT64_C(1) << 48)
#define GCN_PACKED (UINT64_C(1) << 49)
#define GCN_FLAT_GLOBAL (UINT64_C(1) << 51)
#define GCN_FP_ATOMIC (UINT64_C(1) << 53)
#define GCN_MAI (UINT64_C(1) << 54)
#define GCN_DOT (UINT64_C(1) << 55)
#define GCN_FLAT_SCRATCH (UINT64_C(1) << 56)
#define GCN_ATOMIC_NO_RET (UINT64_C(1) << 57)
#define GCN_ATOMIC_RET (UINT64_C(1) << 58)
#define GCN_WMMA (UINT64_C(1) << 59)
#define GCN_GWS (UINT64_C(1) << 62)
#define GCN_SWMMAC (UINT64_C(1) << 63)

#define GCN_BUFFER (GCN_MUBUF | GCN_MTBUF)
#define GCN_IMAGE (GCN_MIMG | GCN_VIMAGE | GCN_VSAMPLE)
#define GCN_VMEM (GCN_BUFFER | GCN_IMAGE | GCN_FLAT)

/* Whether the opcode has any of `flags`. */
static inline bool gcn_is(const Instr *instr, GcnFlags flags)
{
    return instr->desc->target_flags & flags;
}

/* A matrix multiplication; the AGPR moves share its MAI flag. */
static inline bool gcn_is_mfma(const Instr *instr)
{
    return gcn_is(instr, GCN_MAI) && instr->opcode != AMDGPU_V_ACCVGPR_WRITE_B32_e64 &&
           instr->opcode != AMDGPU_V_ACCVGPR_READ_B32_e64;
}

/* A transfer between memory and LDS that bypasses the registers. */
static inline bool gcn_is_lds_dma(const Instr *instr)
{
    return gcn_is(instr, GCN_TENSOR_CNT) ||
           (gcn_is(instr, GCN_VALU) && gcn_is(instr, GCN_MUBUF | GCN_FLAT));
}

/* OperandDesc.type. A LITERAL source takes a register or any constant, an INLINE one a register or
 * an inline constant, and an ACC one an accumulator or an inline constant. A KIMM is the literal
 * that is part of an encoding such as V_MADAK. */
typedef enum {
    GCN_TYPE_LITERAL_I32 = OPERAND_TYPE_FIRST_TARGET,
    GCN_TYPE_LITERAL_I64,
    GCN_TYPE_LITERAL_I16,
    GCN_TYPE_LITERAL_F32,
    GCN_TYPE_LITERAL_F64,
    GCN_TYPE_LITERAL_BF16,
    GCN_TYPE_LITERAL_F16,
    GCN_TYPE_LITERAL_V2BF16,
    GCN_TYPE_LITERAL_V2F16,
    GCN_TYPE_LITERAL_V2F16_SPLAT,
    GCN_TYPE_LITERAL_V2I16,
    GCN_TYPE_LITERAL_V2F16_NEVER_INLINE,
    GCN_TYPE_LITERAL_V2I32,
    GCN_TYPE_LITERAL_V2F32,
    GCN_TYPE_INLINE_I16,
    GCN_TYPE_INLINE_I32,
    GCN_TYPE_INLINE_I64,
    GCN_TYPE_INLINE_BF16,
    GCN_TYPE_INLINE_F16,
    GCN_TYPE_INLINE_F32,
    GCN_TYPE_INLINE_F64,
    GCN_TYPE_INLINE_V2I16,
    GCN_TYPE_INLINE_V2BF16,
    GCN_TYPE_INLINE_V2F16,
    GCN_TYPE_SPLIT_BARRIER,
    GCN_TYPE_KIMM32,
    GCN_TYPE_KIMM16,
    GCN_TYPE_KIMM64,
    GCN_TYPE_ACC_I32,
    GCN_TYPE_ACC_F32,
    GCN_TYPE_ACC_F64,
    GCN_TYPE_INLINE_PAIR, /* 64 bits, each half an inline constant */
    GCN_TYPE_MODIFIERS,
    GCN_TYPE_SDWA_COMPARE_DST,
} GcnOperandType;

/* OPERAND_TYPE_UNKNOWN past the declared operands. */
static inline unsigned gcn_operand_type(const InstrDesc *desc, uint32_t position)
{
    return position < desc->num_operands ? desc->operands[position].type : OPERAND_TYPE_UNKNOWN;
}

static inline bool gcn_type_is_source(unsigned type)
{
    return type >= GCN_TYPE_LITERAL_I32 && type <= GCN_TYPE_ACC_F64;
}

static inline bool gcn_type_takes_literal(unsigned type)
{
    return type >= GCN_TYPE_LITERAL_I32 && type <= GCN_TYPE_LITERAL_V2F32;
}

/* The bits of a srcN_modifiers operand. */
enum {
    GCN_MOD_NEG = 1 << 0,
    GCN_MOD_ABS = 1 << 1,
    GCN_MOD_OP_SEL = 1 << 2, /* the low result reads the source's high half */
    GCN_MOD_OP_SEL_HI =
        1 << 3, /* the high result does; on src0 of VOP3, the high half is written */
    GCN_MOD_SEXT = 1 << 4,
};

/* Values of the SDWA operands src0_sel, src1_sel, dst_sel and dst_unused. */
enum {
    GCN_SDWA_DWORD = 6,
    GCN_SDWA_UNUSED_PRESERVE = 2,
};

/* A bit of the cpol operand. */
enum {
    GCN_CPOL_SCALE_OFFSET = 1 << 11,
};
