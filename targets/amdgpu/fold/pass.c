/* The walk over the function. Blocks are taken depth first, so that a value has been forwarded to
 * an instruction before that instruction is looked at in its turn. */
#include "lib/passes/pass.h"
#include "lib/ir/instr_regs.h"
#include "targets/amdgpu/fold/folder.h"

/* Erases a move to M0 of the value that it already holds. Returns the move that M0 now reflects, or
 * nullptr if its value is unknown. */
static const Instr *visit_m0_move(Folder *folder, Instr *move, const Instr *previous)
{
    const Operand *value = gcn_move_source(move);
    if (!previous || !operands_identical(gcn_move_source(previous), value))
        return operand_is_phys_reg(value) ? nullptr : move;
    FOLD_NOTE(folder, move, "erased", "$m0 already holds this value");
    instr_remove(move);
    return previous;
}

static void visit_computation(Folder *folder, Instr *instr)
{
    switch (instr->opcode) {
    case OP_PHI:
        fold_phi_to_agprs(folder, instr);
        break;
    case OP_REG_SEQUENCE:
        fold_sequence_to_agprs(folder, instr);
        break;
    case AMDGPU_V_AND_B32_e32:
    case AMDGPU_V_AND_B32_e64:
        fold_pointless_mask(folder, instr);
        break;
    default:
        if (instr_may_load(instr))
            fold_load_to_agprs(folder, instr);
        else if (gcn_is(instr, GCN_VOP3))
            fold_output_modifier(folder, instr);
    }
}

static void visit_block(Folder *folder, Block *block)
{
    const Instr *m0_move = nullptr;
    FOR_EACH_BUNDLE(instr, block) {
        /* Only code that reads a register ahead of its def can lose an instruction not yet seen. */
        if (!instr->is_placed)
            break;
        bool may_go = !instr_has_extra_result(instr);
        if (may_go)
            fold_pointless_select(folder, instr);
        bool is_move = gcn_move_source(instr) && instr->ops[0].is_def;
        if (is_move && may_go && instr->ops[0].reg == AMDGPU_M0) {
            m0_move = visit_m0_move(folder, instr, m0_move);
            continue;
        }
        if (m0_move && instr_modifies_reg(instr, AMDGPU_M0))
            m0_move = nullptr;
        if (is_move)
            fold_forward_move(folder, instr);
        else if (may_go)
            visit_computation(folder, instr);
    }
    fold_share_phi_inputs(folder, block);
}

static PassResult run(const PassRun *run)
{
    Func *fn = run->fn;
    Folder folder = {.fn = fn,
                     .st = fn->st,
                     .may_narrow_for_subreg = !run->options->older_dialect,
                     .divergence = {.fn = fn}};
    BitWord *visited = bitset_create(fn->arena, fn->blocks.len);
    BlockVec pending = {};
    if (fn->blocks.len)
        VEC_PUSH(fn->arena, &pending, fn->blocks.data[0]);
    while (pending.len) {
        Block *block = VEC_POP(&pending);
        if (bitset_has(visited, block->number))
            continue;
        bitset_add(visited, block->number);
        visit_block(&folder, block);
        for (uint32_t i = block->succs.len; i-- > 0;)
            VEC_PUSH(fn->arena, &pending, block->succs.data[i]);
    }
    return folder.changed ? PASS_CHANGED : PASS_UNCHANGED;
}

const Pass si_fold_operands_pass = {
    .name = "si-fold-operands",
    .title = "SI Fold Operands",
    .summary = "Folds constants and copies into the instructions that read them",
    .needs_properties = PROPERTY_SSA,
    .keeps_analyses = ANALYSES_OF_CFG,
    .skips_optnone = true,
    .run = run,
};
