/* Rules about a PHI's operands: a plain virtual def, then a live register for each predecessor. */
#include "lib/verify/liveness.h"

static void verify_plain(Verifier *v, const Operand *op)
{
    if (op->tied || op->is_implicit || op->is_internal || op->is_early_clobber || op->is_debug)
        report_operand(v, op, "Unexpected flag on PHI operand");
}

/* Returns the predecessor that the pair starting at `input` names, or nullptr if it is malformed.
 */
static const Block *verify_pair(Verifier *v, const Instr *phi, const Operand *input)
{
    static const char not_a_block[] = "Expected PHI operand to be a basic block";
    if (!operand_is_reg(input)) {
        report_operand(v, input, "Expected PHI operand to be a register");
        return nullptr;
    }
    verify_plain(v, input);
    const Operand *from = input + 1;
    if (from == phi->ops + phi->num_ops)
        report_instr(v, phi, not_a_block);
    else if (from->kind != OPERAND_BLOCK)
        report_operand(v, from, not_a_block);
    else if (!is_marked_pred(v, from->block))
        report_operand(v, from, "PHI input is not a predecessor block");
    else
        return from->block;
    return nullptr;
}

static void verify_inputs(Verifier *v, const Instr *phi)
{
    /* Liveness means nothing in code that is never reached. */
    bool is_reached = walk_reached(&v->walk, phi->block);
    for (uint32_t at = 1; at < phi->num_ops; at += 2) {
        const Operand *input = &phi->ops[at];
        const Block *pred = verify_pair(v, phi, input);
        if (!pred || !is_reached)
            continue;
        v->marks[pred->number].named_by = phi;
        if (!input->is_undef && walk_reached(&v->walk, pred) &&
            !phi_input_is_live_out(v, pred, input->reg))
            report_operand(v, input, "PHI operand is not live-out from predecessor");
    }
    VEC_FOR_EACH(pred, &phi->block->preds) {
        if (is_reached && v->marks[(*pred)->number].named_by != phi) {
            report_instr(v, phi, "Missing PHI operand");
            report_detail(v, "%%bb.%u is a predecessor according to the CFG.", (*pred)->number);
        }
    }
}

void verify_phis(Verifier *v, const Block *block)
{
    mark_neighbours(v, block);
    for (const Instr *phi = block->first; phi && instr_is_phi(phi); phi = bundle_next(phi)) {
        if (!phi->num_ops)
            continue;
        const Operand *result = &phi->ops[0];
        if (!result->is_def) {
            report_operand(v, result, "Expected first PHI operand to be a register def");
            continue;
        }
        verify_plain(v, result);
        if (!reg_is_virtual(result->reg))
            report_operand(v, result, "Expected first PHI operand to be a virtual register");
        verify_inputs(v, phi);
    }
}
