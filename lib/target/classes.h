/* The algebra of register classes. A result is the largest class that fits, or nullptr. */
#pragma once

#include "lib/target/subtarget.h"

static inline const RegClass *class_by_id(const Subtarget *st, uint32_t id)
{
    return &st->tables.classes[id];
}

/* The class that `desc` asks of operand `index`, or nullptr if it asks none. */
static inline const RegClass *desc_operand_class(const Subtarget *st, const InstrDesc *desc,
                                                 uint32_t index)
{
    if (index >= desc->num_operands)
        return nullptr;
    const OperandDesc *operand = &desc->operands[index];
    int id =
        operand->class_by_mode ? st->mode_classes->classes[operand->reg_class] : operand->reg_class;
    if (id < 0)
        return nullptr;
    const RegClass *rc = class_by_id(st, (uint32_t)id);
    return st->narrow_operand_class ? st->narrow_operand_class(st, desc, rc) : rc;
}

/* A subclass of both; nullptr if either is. */
const RegClass *class_common_subclass(const Subtarget *st, const RegClass *a, const RegClass *b);
/* A subclass of `rc` whose registers all have a subregister at `index`. */
const RegClass *class_with_subreg(const Subtarget *st, const RegClass *rc, SubRegIndex index);
/* A subclass of `rc` whose subregisters at `index` all lie in `part`. */
const RegClass *class_matching_super(const Subtarget *st, const RegClass *rc, const RegClass *part,
                                     SubRegIndex index);
/* The class of the subregisters of `rc` at `index`. */
const RegClass *class_of_subreg(const Subtarget *st, const RegClass *rc, SubRegIndex index);
/* `rc` if it is allocatable, or else such a subclass. */
const RegClass *class_allocatable(const Subtarget *st, const RegClass *rc);

/* The smallest class with an `a` at `a_index` and a `b` at `b_index`, placed so that a.a_sub and
 * b.b_sub are the same subregister. `rc` is nullptr if there is none. */
typedef struct {
    const RegClass *rc;
    SubRegIndex a_index, b_index;
} CommonSuperClass;

CommonSuperClass class_common_super(const Subtarget *st, const RegClass *a, SubRegIndex a_sub,
                                    const RegClass *b, SubRegIndex b_sub);
