/* Rules about the operand list of inline assembly; lib/ir/inline_asm.h describes its layout. */
#include "lib/verify/verifier.h"

static void verify_header(Verifier *v, const Instr *instr)
{
    const Operand *properties = &instr->ops[ASM_PROPERTIES_OPERAND];
    if (instr->ops[ASM_TEXT_OPERAND].kind != OPERAND_EXTERNAL_SYMBOL)
        report_instr(v, instr, "Asm string must be an external symbol");
    if (!operand_is_imm(properties))
        report_instr(v, instr, "Asm flags must be an immediate");
    if (!operand_is_imm(properties) || (uint64_t)properties->imm >= (uint64_t)ASM_MAY_UNWIND * 2)
        report_operand(v, properties, "Unknown asm flags");
}

static void verify_groups(Verifier *v, const Instr *instr)
{
    uint32_t at = ASM_FIRST_GROUP_OPERAND;
    while (at < instr->num_ops && operand_is_imm(&instr->ops[at]))
        at += 1 + asm_group_decode(instr->ops[at].imm).num_operands;
    if (at > instr->num_ops)
        report_instr(v, instr, "Missing operands in last group");
    /* The source location of the asm statement. */
    if (at < instr->num_ops && instr->ops[at].kind == OPERAND_METADATA)
        at++;
    for (; at < instr->num_ops; at++)
        if (!instr->ops[at].is_implicit)
            report_operand(v, &instr->ops[at], "Expected implicit register after groups");
}

static void verify_jump_targets(Verifier *v, const Instr *instr)
{
    FOR_EACH_OPERAND(op, instr) {
        if (op->position < ASM_FIRST_GROUP_OPERAND || op->kind != OPERAND_BLOCK ||
            is_marked_succ(v, op->block))
            continue;
        report_operand(v, op, "INLINEASM_BR indirect target missing from successor list");
        report_operand(v, op, "INLINEASM_BR indirect target predecessor list missing parent");
    }
}

void verify_inline_asm(Verifier *v, const Instr *instr)
{
    if (instr->num_ops < ASM_FIRST_GROUP_OPERAND) {
        report_instr(v, instr, "Too few operands on inline asm");
        return;
    }
    verify_header(v, instr);
    verify_groups(v, instr);
    if (instr->opcode == OP_INLINEASM_BR)
        verify_jump_targets(v, instr);
}
