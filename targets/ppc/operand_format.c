#include "lib/mir/operand_format.h"

#include "gen/ppc/dwarf.h"
#include "gen/ppc/registers.h"
#include "targets/ppc/subtarget.h"

static DwarfRegs dwarf_regs(const Subtarget *st)
{
    return ppc_is_64bit(st) ? (DwarfRegs){ppc_dwarf_64, PPC_DWARF_64_COUNT}
                            : (DwarfRegs){ppc_dwarf_32, PPC_DWARF_32_COUNT};
}

/* A conditional return is made by changing the opcode of a BLR8, and keeps its $lr8. */
static Reg implicit_stand_in(const Subtarget *st, const InstrDesc *desc, Reg declared)
{
    bool is_conditional_return = (desc->flags & DESC_RETURN) && !(desc->flags & DESC_BARRIER);
    return declared == PPC_LR && is_conditional_return && ppc_is_64bit(st) ? PPC_LR8 : NO_REG;
}

const OperandFormat ppc_operand_format = {
    .dwarf_regs = dwarf_regs,
    .implicit_stand_in = implicit_stand_in,
};
