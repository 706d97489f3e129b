#include "lib/target/instr_desc.h"

static bool list_holds(const PhysReg *regs, unsigned count, PhysReg reg)
{
    for (unsigned i = 0; i < count; i++)
        if (regs[i] == reg)
            return true;
    return false;
}

bool desc_implicitly_uses(const InstrDesc *desc, PhysReg reg)
{
    return list_holds(desc->implicit_uses, desc->num_implicit_uses, reg);
}

bool desc_implicitly_defines(const InstrDesc *desc, PhysReg reg)
{
    return list_holds(desc->implicit_defs, desc->num_implicit_defs, reg);
}
