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

static void verify_shape(Verifier *v, const Instr *instr, const char *shape)
{
    for (const Operand *op = instr->ops; *shape; shape++, op++) {
        if (*shape == 'r' && !operand_is_reg(op))
            report_operand(v, op, "Expected a register operand.");
        if (*shape == 's' && !operand_is_subreg_index(v->st, op))
            report_operand(v, op, "Expected a subregister index.");
    }
}

uint32_t verify_pass_input(Func *fn)
{
    if (func_has(fn, PROPERTY_FAILED_ISEL))
        return 0;
    Verifier v = {.fn = fn, .st = fn->st};
    FOR_EACH_BLOCK(block, fn) {
        FOR_EACH_INSTR(instr, block)
            if (instr->opcode < COUNT_OF(shapes) && shapes[instr->opcode])
                verify_shape(&v, instr, shapes[instr->opcode]);
    }
    report_finish(&v);
    return v.num_findings;
}
