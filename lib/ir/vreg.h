/* Virtual registers and their classes. */
#pragma once

#include "lib/ir/func.h"

/* Lasts until the next vreg_create. */
static inline VirtualReg *vreg_info(const Func *fn, Reg reg)
{
    assert(reg_is_virtual(reg));
    return &fn->vregs.data[vreg_index(reg)];
}

/* nullptr for a generic register. */
static inline const RegClass *vreg_class(const Func *fn, Reg reg)
{
    return vreg_info(fn, reg)->rc;
}

/* No type for a physical register. */
static inline Type reg_type(const Func *fn, Reg reg)
{
    return reg_is_virtual(reg) ? vreg_info(fn, reg)->type : (Type){};
}

/* `rc` may be nullptr. */
Reg vreg_create(Func *fn, const RegClass *rc);
/* A new register with the class or bank, type and target flags of `like`. */
Reg vreg_clone(Func *fn, Reg like);
void vreg_set_class(Func *fn, Reg reg, const RegClass *rc);
/* Narrows the class of `reg` to lie within `rc` and returns it; or changes nothing and returns
 * nullptr. */
const RegClass *vreg_constrain(Func *fn, Reg reg, const RegClass *rc);

/* The class that the instruction asks of this operand, by its opcode or its inline assembly
 * constraint; or nullptr. */
const RegClass *operand_required_class(const Operand *op);
/* The largest subclass of `rc` that `op`, with its subregister index, would accept; or nullptr. */
const RegClass *operand_narrow_class(const Operand *op, const RegClass *rc);

typedef enum {
    CLASS_FITS,
    CLASS_LACKS_SUBREG,      /* no register of the class has the subregister */
    CLASS_PARTLY_HAS_SUBREG, /* only some have it */
    CLASS_HAS_NO_LEGAL_SUPER,
    CLASS_HAS_NO_MATCHING_SUPER,
    CLASS_IS_ILLEGAL,
} ClassFit;

/* Whether a register of class `rc`, read or written at `subreg`, may stand where `wanted` (nullptr:
 * anything) is asked for. The verifier and the passes share this one rule. `needed`, if not
 * nullptr, gets the class that `rc` had to lie within. */
ClassFit class_fit(const Func *fn, const RegClass *rc, SubRegIndex subreg, const RegClass *wanted,
                   const RegClass **needed);
