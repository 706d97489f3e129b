/* Which register file, scalar (SGPR), vector (VGPR) or accumulator (AGPR), a class or register
 * belongs to, and how to get from a class of one file to its equal in another. */
#pragma once

#include "gen/amdgpu/registers.h"
#include "lib/ir/vreg.h"
#include "lib/target/classes.h"
#include "lib/target/regs.h"

/* A set of register files, with the bits of RegClass.target_flags. */
typedef enum {
    GCN_NO_FILE = 0,
    GCN_VGPR = 1 << 2,
    GCN_AGPR = 1 << 3,
    GCN_SGPR = 1 << 4,
    GCN_VGPR_OR_AGPR = GCN_VGPR | GCN_AGPR,
    GCN_VGPR_OR_SGPR = GCN_VGPR | GCN_SGPR,
    GCN_ANY_FILE = GCN_VGPR | GCN_AGPR | GCN_SGPR,
} GcnFiles;

#define GCN_CLASS(name) (&amdgpu_classes[AMDGPU_CLASS_##name])

/* `rc` may be nullptr. */
static inline GcnFiles gcn_class_files(const RegClass *rc)
{
    return rc ? (GcnFiles)(rc->target_flags & GCN_ANY_FILE) : GCN_NO_FILE;
}

/* A virtual register's class or a physical one's base class; nullptr if it has none. */
static inline const RegClass *gcn_reg_class(const Func *fn, Reg reg)
{
    return reg_is_virtual(reg) ? vreg_class(fn, reg) : reg_desc(fn->st, reg)->base_class;
}

static inline GcnFiles gcn_reg_files(const Func *fn, Reg reg)
{
    return gcn_class_files(gcn_reg_class(fn, reg));
}

/* Each is false for a class that mixes files. */
static inline bool gcn_is_sgpr(const Func *fn, Reg reg)
{
    return gcn_reg_files(fn, reg) == GCN_SGPR;
}

static inline bool gcn_is_vgpr(const Func *fn, Reg reg)
{
    return gcn_reg_files(fn, reg) == GCN_VGPR;
}

static inline bool gcn_is_agpr(const Func *fn, Reg reg)
{
    return gcn_reg_files(fn, reg) == GCN_AGPR;
}

static inline bool gcn_is_vgpr_or_agpr(const Func *fn, Reg reg)
{
    return gcn_is_vgpr(fn, reg) || gcn_is_agpr(fn, reg);
}

/* Whether `op`, which may be nullptr or any kind, is a register of exactly `files`. */
static inline bool gcn_operand_in(const Func *fn, const Operand *op, GcnFiles files)
{
    return op && operand_is_reg(op) && gcn_reg_files(fn, op->reg) == files;
}

/* A physical register's number within its file; for a tuple, its first member's. */
static inline unsigned gcn_reg_number(const Subtarget *st, Reg reg)
{
    return reg_desc(st, reg)->encoding & 0x3ff;
}

/* The general class of `bits` in GCN_VGPR, GCN_AGPR or GCN_VGPR_OR_AGPR, even-aligned where the
 * subtarget asks for that; or nullptr. */
const RegClass *gcn_vector_class(const Subtarget *st, GcnFiles files, unsigned bits);
/* Whether the subtarget's alignment rule for vector tuples holds throughout `rc`. */
bool gcn_class_is_aligned(const Subtarget *st, const RegClass *rc);

/* A channel is one 32-bit element of a tuple. */
static inline unsigned gcn_first_channel(const Subtarget *st, SubRegIndex index)
{
    return index ? (subreg_desc(st, index)->offset + 31U) / 32 : 0;
}

/* sub0, sub1 and so on; 0 if there is no such channel. */
SubRegIndex gcn_channel_subreg(const Subtarget *st, unsigned channel);

/* The class that the opcode asks of `op`, or else its register's; nullptr if there is neither. */
const RegClass *gcn_operand_class(const Operand *op);
/* The width of its subregister if it has one, or else of that class; 0 if unknown. */
unsigned gcn_operand_bits(const Operand *op);
