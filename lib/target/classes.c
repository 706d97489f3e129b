#include "lib/target/classes.h"

#include "lib/target/regs.h"

/* Classes are numbered largest first, so the first in both sets is the answer to most questions. */
static const RegClass *first_in_both(const Subtarget *st, const BitWord *a, const BitWord *b)
{
    for (uint32_t word = 0; word < bitset_words(st->tables.num_classes); word++)
        if (a[word] & b[word])
            return class_by_id(st, word * 64 + lowest_bit(a[word] & b[word]));
    return nullptr;
}

/* The position of `index` in a sorted list, or -1. */
static int find_index(const SubRegIndex *indices, int count, SubRegIndex index)
{
    int low = 0;
    for (int high = count; low < high;) {
        int middle = (low + high) / 2;
        if (indices[middle] < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && indices[low] == index ? low : -1;
}

const RegClass *class_common_subclass(const Subtarget *st, const RegClass *a, const RegClass *b)
{
    if (a == b)
        return a;
    return a && b ? first_in_both(st, a->subclasses, b->subclasses) : nullptr;
}

const RegClass *class_with_subreg(const Subtarget *st, const RegClass *rc, SubRegIndex index)
{
    if (!index)
        return rc;
    if (index == st->restricted_subreg)
        index = st->restricted_subreg_needs;
    if (bitset_has(subreg_desc(st, index)->classes, rc->id))
        return rc;
    int at = find_index(rc->partial_indices, rc->num_partial_indices, index);
    return at < 0 ? nullptr : class_by_id(st, rc->partial_classes[at]);
}

const RegClass *class_matching_super(const Subtarget *st, const RegClass *rc, const RegClass *part,
                                     SubRegIndex index)
{
    if (index == st->restricted_subreg)
        rc = class_with_subreg(st, rc, index);
    int at = find_index(part->super_indices, part->num_super_indices, index);
    if (!rc || at < 0)
        return nullptr;
    return first_in_both(st, rc->subclasses, st->tables.class_sets[part->super_sets[at]].classes);
}

const RegClass *class_of_subreg(const Subtarget *st, const RegClass *rc, SubRegIndex index)
{
    if (!index)
        return rc;
    int at = find_index(rc->sub_indices, rc->num_sub_indices, index);
    return at < 0 ? nullptr : class_by_id(st, rc->sub_classes[at]);
}

const RegClass *class_allocatable(const Subtarget *st, const RegClass *rc)
{
    if (!rc || rc->is_allocatable)
        return rc;
    FOR_EACH_BIT(id, rc->subclasses, st->tables.num_classes) {
        if (st->tables.classes[id].is_allocatable)
            return &st->tables.classes[id];
    }
    return nullptr;
}

/* One way for a class to sit in larger registers: at `index` within any of `hosts`. */
typedef struct {
    SubRegIndex index;
    const BitWord *hosts;
} Placement;

/* Placement 0 is the whole register. */
static Placement placement_at(const Subtarget *st, const RegClass *rc, unsigned at)
{
    if (at == 0)
        return (Placement){0, rc->subclasses};
    return (Placement){rc->super_indices[at - 1],
                       st->tables.class_sets[rc->super_sets[at - 1]].classes};
}

CommonSuperClass class_common_super(const Subtarget *st, const RegClass *a, SubRegIndex a_sub,
                                    const RegClass *b, SubRegIndex b_sub)
{
    /* With the wider class outermost, its first placement usually ends the search. */
    if (a->size < b->size) {
        CommonSuperClass swapped = class_common_super(st, b, b_sub, a, a_sub);
        return (CommonSuperClass){swapped.rc, swapped.b_index, swapped.a_index};
    }
    CommonSuperClass best = {};
    for (unsigned i = 0; i <= a->num_super_indices; i++) {
        Placement of_a = placement_at(st, a, i);
        SubRegIndex shared = subreg_compose(st, of_a.index, a_sub);
        for (unsigned j = 0; j <= b->num_super_indices; j++) {
            Placement of_b = placement_at(st, b, j);
            if (subreg_compose(st, of_b.index, b_sub) != shared)
                continue;
            const RegClass *host = first_in_both(st, of_a.hosts, of_b.hosts);
            if (!host || host->size < a->size || (best.rc && host->size >= best.rc->size))
                continue;
            best = (CommonSuperClass){host, of_a.index, of_b.index};
            if (host->size == a->size)
                return best;
        }
    }
    return best;
}
