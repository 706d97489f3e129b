/* A joined register must satisfy the classes of both. That can leave it with no register to take,
 * or in a small class only for the sake of a copy that has since gone. */
#include "lib/ir/phys_regs.h"
#include "lib/ir/uses.h"
#include "lib/passes/coalescer/coalescer.h"

static uint32_t class_room(Coalescer *co, const RegClass *rc)
{
    uint16_t *room = &co->class_room[rc->id];
    if (!*room) {
        PhysRegList order = class_allocation_order(co->fn, rc);
        *room = 1;
        for (uint32_t at = 0; at < order.len; at++)
            *room += !reg_is_reserved(co->fn, order.data[at]);
    }
    return *room - 1U;
}

bool class_has_room(Coalescer *co, const RegClass *rc)
{
    PhysRegList order = class_allocation_order(co->fn, rc);
    for (uint32_t at = 0; at < order.len; at++)
        if (!reg_is_reserved(co->fn, order.data[at]))
            return true;
    return false;
}

bool class_is_narrow(Coalescer *co, const RegClass *rc)
{
    const RegClass *super = class_largest_legal_super(co->fn, rc);
    return super && super != rc && class_room(co, super) > class_room(co, rc);
}

static void widen_class(Coalescer *co, LiveInterval *interval)
{
    const RegClass *old = vreg_class(co->fn, interval->reg);
    const RegClass *rc = class_largest_legal_super(co->fn, old);
    for (const Operand *op = reg_first_ref(co->fn, interval->reg); op && rc && rc != old;
         op = op->next_ref)
        /* llc overlooks a debug value's subregister, which the verifier does not. */
        if (!op->is_debug || (op->subreg && !co->fn->llc_compat))
            rc = operand_narrow_class(op, rc);
    if (!rc || rc == old)
        return;
    vreg_set_class(co->fn, interval->reg, rc);
    if (!class_tracks_lanes(co->fn, rc))
        interval->subranges = nullptr;
}

void widen_narrowed_classes(Coalescer *co)
{
    for (uint32_t index = 0; index < co->regs.len; index++) {
        Reg vreg = vreg_from_index(index);
        if (co->regs.data[index].is_narrowed && reg_has_real_refs(co->fn, vreg))
            widen_class(co, interval_of(co->live, vreg));
    }
}
