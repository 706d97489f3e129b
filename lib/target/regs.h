/* Queries on physical registers, subregister indices and lanes. */
#pragma once

#include "lib/target/subtarget.h"

static inline const RegDesc *reg_desc(const Subtarget *st, Reg reg)
{
    assert(reg < st->tables.num_regs);
    return &st->tables.regs[reg];
}

/* The `i`th entry of each of a register's lists, in LLVM's order. Units ascend. */
static inline RegUnit reg_unit_at(const Subtarget *st, Reg reg, unsigned i)
{
    return (RegUnit)(reg_desc(st, reg)->first_unit + reg_desc(st, reg)->unit_offsets[i]);
}

static inline Reg reg_subreg_at(const Subtarget *st, Reg reg, unsigned i)
{
    return (PhysReg)(reg + reg_desc(st, reg)->subreg_deltas[i]);
}

static inline Reg reg_superreg_at(const Subtarget *st, Reg reg, unsigned i)
{
    return (PhysReg)(reg + reg_desc(st, reg)->superreg_deltas[i]);
}

/* These loops declare `item`, and `item_at` for its position. They leave out `reg` itself. */
#define FOR_EACH_IN_REG_LIST(item, st, reg, count, get)                                            \
    for (uint32_t item, item##_at = 0, item##_count = reg_desc(st, reg)->count;                    \
         item##_at < item##_count && (item = get(st, reg, item##_at), true); item##_at++)
#define FOR_EACH_UNIT(unit, st, reg) FOR_EACH_IN_REG_LIST(unit, st, reg, num_units, reg_unit_at)
#define FOR_EACH_SUBREG(sub, st, reg) FOR_EACH_IN_REG_LIST(sub, st, reg, num_subregs, reg_subreg_at)
#define FOR_EACH_SUPERREG(super, st, reg)                                                          \
    FOR_EACH_IN_REG_LIST(super, st, reg, num_superregs, reg_superreg_at)

typedef struct {
    const Subtarget *st;
    Reg of, current;
    uint32_t unit_at, root_at, super_at;
} AliasWalk;

bool alias_walk_next(AliasWalk *walk);

/* Sets `walk.current` once to each register that overlaps `reg`, itself included. A wide AMDGPU
 * register has thousands: on hot paths work with units. */
#define FOR_EACH_ALIAS(walk, subtarget, reg)                                                       \
    for (AliasWalk walk = {.st = (subtarget), .of = (reg)}; alias_walk_next(&walk);)

bool phys_regs_overlap(const Subtarget *st, Reg a, Reg b);

/* For any two registers; a virtual one overlaps only itself. */
static inline bool regs_overlap(const Subtarget *st, Reg a, Reg b)
{
    return a == b || (reg_is_physical(a) && reg_is_physical(b) && phys_regs_overlap(st, a, b));
}

/* Whether physical `sub` is `reg` or one of its subregisters. */
bool reg_covers(const Subtarget *st, Reg reg, Reg sub);
/* The subregister of `reg` at `index`, or NO_REG. */
Reg reg_subreg(const Subtarget *st, Reg reg, SubRegIndex index);
/* The index at which `reg` holds `sub`, or 0. */
SubRegIndex reg_subreg_index(const Subtarget *st, Reg reg, Reg sub);
/* The register of `rc` that holds `reg` at `index`, or NO_REG. */
Reg reg_matching_super(const Subtarget *st, Reg reg, SubRegIndex index, const RegClass *rc);

static inline const SubRegDesc *subreg_desc(const Subtarget *st, SubRegIndex index)
{
    return &st->tables.subregs[index];
}

/* ALL_LANES for index 0. */
static inline LaneMask subreg_lanes(const Subtarget *st, SubRegIndex index)
{
    return subreg_desc(st, index)->lanes;
}

/* The index of `reg.outer.inner` within `reg`. */
static inline SubRegIndex subreg_compose(const Subtarget *st, SubRegIndex outer, SubRegIndex inner)
{
    return outer && inner ? subreg_desc(st, outer)->composed[inner] : outer | inner;
}

/* The `inner` for which subreg_compose(outer, inner) is `whole`, or 0. */
static inline SubRegIndex subreg_uncompose(const Subtarget *st, SubRegIndex outer,
                                           SubRegIndex whole)
{
    return outer && whole ? subreg_desc(st, outer)->reverse_composed[whole] : outer | whole;
}

/* Turns lanes of the subregister at `index` into lanes of the whole register, and back. */
LaneMask lanes_compose(const Subtarget *st, SubRegIndex index, LaneMask lanes);
LaneMask lanes_uncompose(const Subtarget *st, SubRegIndex index, LaneMask lanes);
