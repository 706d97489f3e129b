#include "lib/mir/operand_format.h"

#include "gen/x86/dwarf.h"
#include "targets/x86/subtarget.h"

static DwarfRegs dwarf_regs(const Subtarget *st)
{
    return x86_is_64bit(st) ? (DwarfRegs){x86_dwarf_64, X86_DWARF_64_COUNT}
                            : (DwarfRegs){x86_dwarf_32, X86_DWARF_32_COUNT};
}

/* Locals start below the return address. */
static int32_t local_area_offset(const Subtarget *st)
{
    return x86_is_64bit(st) ? -8 : -4;
}

const OperandFormat x86_operand_format = {
    .dwarf_regs = dwarf_regs,
    .local_area_offset = local_area_offset,
};
