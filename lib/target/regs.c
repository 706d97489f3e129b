#include "lib/target/regs.h"

/* The lowest unit in both registers, or -1. */
static int first_shared_unit(const Subtarget *st, Reg a, Reg b)
{
    unsigned a_count = reg_desc(st, a)->num_units, b_count = reg_desc(st, b)->num_units;
    for (unsigned i = 0, j = 0; i < a_count && j < b_count;) {
        RegUnit a_unit = reg_unit_at(st, a, i), b_unit = reg_unit_at(st, b, j);
        if (a_unit == b_unit)
            return a_unit;
        if (a_unit < b_unit)
            i++;
        else
            j++;
    }
    return -1;
}

bool phys_regs_overlap(const Subtarget *st, Reg a, Reg b)
{
    return first_shared_unit(st, a, b) >= 0;
}

/* The registers that hold a unit are its roots and their super-registers. Each is reported only at
 * the first unit that it shares, and under the first root that it contains. */
bool alias_walk_next(AliasWalk *walk)
{
    const Subtarget *st = walk->st;
    while (walk->unit_at < reg_desc(st, walk->of)->num_units) {
        RegUnit unit = reg_unit_at(st, walk->of, walk->unit_at);
        const RegUnitDesc *roots = &st->tables.units[unit];
        Reg root = walk->root_at ? roots->second_root : roots->root;
        if (!root || walk->super_at > reg_desc(st, root)->num_superregs) {
            walk->unit_at += walk->root_at;
            walk->root_at ^= 1;
            walk->super_at = 0;
            continue;
        }
        walk->current = walk->super_at ? reg_superreg_at(st, root, walk->super_at - 1) : root;
        walk->super_at++;
        bool seen = (walk->unit_at && first_shared_unit(st, walk->of, walk->current) != unit) ||
                    (walk->root_at && reg_covers(st, walk->current, roots->root));
        if (!seen)
            return true;
    }
    return false;
}

SubRegIndex reg_subreg_index(const Subtarget *st, Reg reg, Reg sub)
{
    FOR_EACH_SUBREG(candidate, st, reg) {
        if (candidate == sub)
            return reg_desc(st, reg)->subreg_indices[candidate_at];
    }
    return 0;
}

bool reg_covers(const Subtarget *st, Reg reg, Reg sub)
{
    return reg == sub || reg_subreg_index(st, reg, sub);
}

Reg reg_subreg(const Subtarget *st, Reg reg, SubRegIndex index)
{
    const RegDesc *desc = reg_desc(st, reg);
    for (unsigned i = 0; i < desc->num_subregs; i++)
        if (desc->subreg_indices[i] == index)
            return reg_subreg_at(st, reg, i);
    return NO_REG;
}

Reg reg_matching_super(const Subtarget *st, Reg reg, SubRegIndex index, const RegClass *rc)
{
    FOR_EACH_SUPERREG(super, st, reg) {
        if (class_contains(rc, super) && reg_subreg(st, super, index) == reg)
            return super;
    }
    return NO_REG;
}

static LaneMask move_lanes(const LaneMove *moves, unsigned count, LaneMask lanes)
{
    LaneMask result = 0;
    for (unsigned i = 0; i < count; i++) {
        LaneMask moved = lanes & moves[i].mask;
        result |= moved << moves[i].rotation | moved >> (-moves[i].rotation & 63);
    }
    return result;
}

LaneMask lanes_compose(const Subtarget *st, SubRegIndex index, LaneMask lanes)
{
    const SubRegDesc *desc = subreg_desc(st, index);
    return index ? move_lanes(desc->moves, desc->num_moves, lanes) : lanes;
}

LaneMask lanes_uncompose(const Subtarget *st, SubRegIndex index, LaneMask lanes)
{
    const SubRegDesc *desc = subreg_desc(st, index);
    return index ? move_lanes(desc->reverse_moves, desc->num_reverse_moves, lanes) : lanes;
}
