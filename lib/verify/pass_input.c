/* The operands that passes take for granted but llc's verifier leaves unchecked. llc prints such
 * code back, so it loads; its passes read one kind of operand as another. */
#include "lib/verify/verifier.h"
#include "lib/verify/verify.h"

/* A letter for each operand: `r` a register, `s` a subregister index, `.` anything. */
static const char *const shapes[OP_G_ASSERT_SEXT] = {
    [OP_COPY] = "rr",
    [OP_COPY_LANEMASK] = "rr",
    [OP_EXTRACT_SUBREG] = "rrs",
    [OP_INSERT_SUBREG] = "rrrs",
    [OP_SUBREG_TO_REG] = "r.rs",
};

static bool fits(const Subtarget *st, const Operand *op, char letter)
{
    return letter == 'r' ? operand_is_reg(op) : letter != 's' || operand_is_subreg_index(st, op);
}

const Operand *find_misshapen_operand(const Instr *instr)
{
    const char *shape = instr->opcode < COUNT_OF(shapes) ? shapes[instr->opcode] : nullptr;
    for (const Operand *op = instr->ops; shape && *shape; shape++, op++)
        if (!fits(instr_subtarget(instr), op, *shape))
            return op;
    return nullptr;
}

uint32_t verify_pass_input(Func *fn)
{
    if (fn->suits_passes || func_has(fn, PROPERTY_FAILED_ISEL))
        return 0;
    Verifier v = {.fn = fn, .st = fn->st};
    FOR_EACH_BLOCK(block, fn) {
        FOR_EACH_INSTR(instr, block) {
            const Operand *op = find_misshapen_operand(instr);
            if (op) {
                report_operand(&v, op,
                               shapes[instr->opcode][op->position] == 'r'
                                   ? "Expected a register operand."
                                   : "Expected a subregister index.");
            }
        }
    }
    report_finish(&v);
    return v.num_findings;
}
