/* What a target's tables say about registers, subregister indices, classes, masks and banks.
 * The numbers are LLVM's, and gen/TARGET/registers.h names them as LLVM does: X86_EAX,
 * AMDGPU_sub0, AMDGPU_CLASS_VGPR_32 (a class's id). `name` fields hold the MIR spelling. */
#pragma once

#include "lib/support/bitset.h"
#include "lib/target/instr_desc.h"

/* A physical register, a virtual one, or NO_REG. */
typedef uint32_t Reg;
#define NO_REG ((Reg)0)
#define VIRTUAL_REG_BIT ((Reg)1 << 31)

typedef uint16_t SubRegIndex; /* 0 is the whole register */
typedef uint16_t RegUnit;     /* two registers overlap if they share a unit */
typedef uint64_t LaneMask;
#define ALL_LANES UINT64_MAX

static inline bool reg_is_virtual(Reg reg)
{
    return reg & VIRTUAL_REG_BIT;
}

static inline bool reg_is_physical(Reg reg)
{
    return (int32_t)reg > 0;
}

static inline Reg vreg_from_index(uint32_t index)
{
    return index | VIRTUAL_REG_BIT;
}

static inline uint32_t vreg_index(Reg reg)
{
    return reg & ~VIRTUAL_REG_BIT;
}

typedef struct RegClass RegClass;

/* Lists are relative to the register or its first unit, so that a whole register file shares them.
 * Read them through lib/target/regs.h. */
typedef struct {
    Str name;
    const uint16_t *subreg_deltas, *superreg_deltas, *unit_offsets;
    const SubRegIndex *subreg_indices; /* parallel to subreg_deltas */
    const LaneMask *unit_lanes;        /* parallel to unit_offsets */
    const RegClass *minimal_class;     /* the smallest class that holds it, or nullptr */
    const RegClass *base_class;        /* the class that the target files it under, or nullptr */
    uint16_t num_subregs, num_superregs, num_units;
    RegUnit first_unit;
    uint16_t encoding;
    bool is_constant, is_artificial, in_allocatable_class;
} RegDesc;

typedef struct {
    PhysReg root, second_root; /* the second is usually NO_REG */
} RegUnitDesc;

/* Moves the lanes in `mask` by rotating them left. */
typedef struct {
    LaneMask mask;
    uint8_t rotation;
} LaneMove;

typedef struct {
    Str name;
    LaneMask lanes;
    const BitWord *classes; /* those whose every register has this subregister */
    const SubRegIndex *composed, *reverse_composed;
    const LaneMove *moves, *reverse_moves;
    uint8_t num_moves, num_reverse_moves;
    uint16_t offset, size; /* in bits; UINT16_MAX if not contiguous */
} SubRegDesc;

typedef struct {
    const BitWord *classes;
} ClassSet;

/* Classes are numbered so that a class comes before its subclasses. */
struct RegClass {
    Str name;
    Str llvm_name;       /* in LLVM's capitals, as messages and inline assembly comments show it */
    const PhysReg *regs; /* in default allocation order */
    const BitWord *members;
    const BitWord *subclasses; /* including itself */
    /* Sorted by index: the class of each subregister... */
    const SubRegIndex *sub_indices;
    const uint16_t *sub_classes;
    /* ...the ClassSet whose subregisters at that index all lie in this class... */
    const SubRegIndex *super_indices;
    const uint16_t *super_sets;
    /* ...and, where only some of its registers have the subregister, the subclass of those. */
    const SubRegIndex *partial_indices;
    const uint16_t *partial_classes;
    LaneMask lanes;
    uint32_t members_end; /* no member is this high */
    uint16_t id, num_regs, num_sub_indices, num_super_indices, num_partial_indices;
    uint16_t size; /* in bits */
    int16_t copy_cost;
    uint8_t target_flags;
    bool is_allocatable, has_disjoint_subregs, is_covered_by_subregs;
};

/* The registers that a call preserves. A mask spelt out in MIR has no name. */
typedef struct {
    Str name;
    const BitWord *preserved;
} RegMask;

typedef struct {
    Str name;
    Str llvm_name;
    const BitWord *classes;
    uint16_t id;
    uint16_t max_size; /* in bits */
} RegBank;

/* What an operand's class-by-mode number means in one hardware mode; -1 is no class. */
typedef struct {
    const int16_t *classes;
} ModeClasses;

static inline bool class_contains(const RegClass *rc, Reg reg)
{
    return reg < rc->members_end && bitset_has(rc->members, reg);
}

/* Whether `sub` is `rc` or one of its subclasses. */
static inline bool class_includes(const RegClass *rc, const RegClass *sub)
{
    return bitset_has(rc->subclasses, sub->id);
}

static inline bool mask_clobbers(const RegMask *mask, Reg reg)
{
    return !bitset_has(mask->preserved, reg);
}
