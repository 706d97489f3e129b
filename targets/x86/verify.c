/* X86's own rules: an address must be one that can be encoded. */
#include "gen/x86/class_types.h"
#include "gen/x86/opcodes.h"
#include "gen/x86/registers.h"
#include "lib/verify/hooks.h"
#include "targets/x86/subtarget.h"
#include "targets/x86/target.h"

enum {
    ADDRESS_BASE,
    ADDRESS_SCALE,
    ADDRESS_INDEX,
    ADDRESS_DISPLACEMENT,
    ADDRESS_SEGMENT,
};

/* The low bits of an opcode's target flags give its encoding form. */
enum {
    FORM_BITS = 127,
    FIRST_MEMORY_FORM = 19,
    LAST_MEMORY_FORM = 39,
};

/* The five operands of a ModRM address, known by the segment that ends them; or nullptr. */
static const Operand *find_address(const Instr *instr)
{
    const InstrDesc *desc = instr->desc;
    uint64_t form = desc->target_flags & FORM_BITS;
    if (form < FIRST_MEMORY_FORM || form > LAST_MEMORY_FORM)
        return nullptr;
    for (uint32_t at = ADDRESS_SEGMENT; at < desc->num_operands; at++) {
        const OperandDesc *operand = &desc->operands[at];
        if (operand->reg_class == X86_CLASS_SEGMENT_REG && !operand->class_by_mode)
            return &instr->ops[at - ADDRESS_SEGMENT];
    }
    return nullptr;
}

static bool is_scale(const Operand *op)
{
    return operand_is_imm(op) && is_power_of_two((uint64_t)op->imm) && (uint64_t)op->imm <= 8;
}

static const char *check_address(const Instr *instr)
{
    const Operand *address = find_address(instr);
    /* With a frame index or a symbol in it, the address is not final. */
    if (!address || !operand_is_reg(&address[ADDRESS_BASE]) ||
        !operand_is_imm(&address[ADDRESS_DISPLACEMENT]))
        return nullptr;
    if (address[ADDRESS_INDEX].reg != NO_REG && !is_scale(&address[ADDRESS_SCALE]))
        return "Scale factor in address must be 1, 2, 4 or 8";
    if (!fits_signed(address[ADDRESS_DISPLACEMENT].imm, 32))
        return "Displacement in address must fit into 32-bit signed integer";
    return nullptr;
}

static CallFrameOpcodes call_frame_opcodes(const Subtarget *st)
{
    return x86_subtarget(st)->is_lp64
               ? (CallFrameOpcodes){X86_ADJCALLSTACKDOWN64, X86_ADJCALLSTACKUP64}
               : (CallFrameOpcodes){X86_ADJCALLSTACKDOWN32, X86_ADJCALLSTACKUP32};
}

const VerifyHooks x86_verify_hooks = {
    .check_instr = check_address,
    .call_frame_opcodes = call_frame_opcodes,
    .class_types = x86_class_types,
    .num_class_types = X86_CLASS_TYPES_COUNT,
};
