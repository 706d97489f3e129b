/* Rules about a block's edges: they must be the ones that its terminators take. The IR keeps
 * predecessor and successor lists in step, so the two are not compared. */
#include "lib/analysis/branch.h"
#include "lib/ir/payload.h"
#include "lib/ir/phys_regs.h"
#include "lib/module/body.h"
#include "lib/target/regs.h"
#include "lib/verify/verifier.h"

typedef struct {
    bool pred, succ;
} Repeats;

static Repeats mark_and_find_repeats(Verifier *v, const Block *block)
{
    Repeats repeats = {};
    v->mark++;
    VEC_FOR_EACH(pred, &block->preds) {
        repeats.pred |= is_marked_pred(v, *pred);
        v->marks[(*pred)->number].as_pred = v->mark;
    }
    VEC_FOR_EACH(succ, &block->succs) {
        repeats.succ |= is_marked_succ(v, *succ);
        v->marks[(*succ)->number].as_succ = v->mark;
    }
    return repeats;
}

void mark_neighbours(Verifier *v, const Block *block)
{
    mark_and_find_repeats(v, block);
}

void verify_edge_lists(Verifier *v)
{
    FOR_EACH_BLOCK(block, v->fn) {
        Repeats repeats = mark_and_find_repeats(v, block);
        if (repeats.pred)
            report_block(v, block, "MBB has duplicate entries in its predecessor list.");
        if (repeats.succ)
            report_block(v, block, "MBB has duplicate entries in its successor list.");
    }
}

/* Entered by the unwinder or from inline assembly, so that no branch names it. */
static bool has_hidden_entry(const Block *block)
{
    return block->is_landing_pad || block->is_inline_asm_target;
}

/* While PHIs exist, values cross ordinary edges in virtual registers only. */
static void verify_live_ins_allowed(Verifier *v, const Block *block)
{
    const Func *fn = v->fn;
    if (func_has(fn, PROPERTY_NO_PHIS) || !func_has(fn, PROPERTY_TRACKS_LIVENESS) ||
        block->number == 0 || has_hidden_entry(block))
        return;
    VEC_FOR_EACH(live_in, &block->live_ins) {
        Reg reg = live_in->reg;
        if (!reg_desc(v->st, reg)->in_allocatable_class || reg_is_reserved(fn, reg))
            continue;
        report_block(v, block,
                     "MBB has allocatable live-in, but isn't entry, landing-pad, or "
                     "inlineasm-br-indirect-target.");
        report_detail(v, "- p. register: %s", describe_reg(v, reg));
    }
}

static void find_addressed_blocks(Verifier *v, const Block *block)
{
    FOR_EACH_INSTR(instr, block) {
        FOR_EACH_OPERAND(op, instr)
            if (op->kind == OPERAND_BLOCK_ADDRESS)
                int_map_insert(v->fn->arena, &v->addressed_blocks,
                               (uintptr_t)op->block_address->block, nullptr);
    }
}

/* Whether the IR or the machine code has a blockaddress(...) of `ir_block`. */
static bool is_addressed(Verifier *v, const IrValue *ir_block)
{
    if (!v->knows_addressed_blocks) {
        FOR_EACH_BLOCK(block, v->fn)
            find_addressed_blocks(v, block);
    }
    v->knows_addressed_blocks = true;
    return int_map_find(&v->addressed_blocks, (uintptr_t)ir_block) ||
           ir_block_has_address_taken(v->fn->ir_body, ir_block);
}

/* These personalities give each handler a pad of its own. */
static bool unwinds_by_scopes(const Func *fn)
{
    static const char *const personalities[] = {
        "__CxxFrameHandler3", "__C_specific_handler", "_except_handler3",
        "_except_handler4",   "ProcessCLRException",  "__gxx_wasm_personality_v0",
    };
    for (size_t i = 0; i < COUNT_OF(personalities); i++)
        if (str_is(fn->ir_function->personality, personalities[i]))
            return true;
    return false;
}

static bool has_two_landing_pads(const Block *block)
{
    const Block *pad = nullptr;
    VEC_FOR_EACH(succ, &block->succs) {
        if (!(*succ)->is_landing_pad)
            continue;
        if (pad && pad != *succ)
            return true;
        pad = *succ;
    }
    return false;
}

/* What is wrong with the block's last instruction for an exit of this form, or nullptr. */
static const char *judge_ending(const Block *block, BlockExit exit)
{
    const Instr *last = block_last_bundle(block);
    if (!last)
        return nullptr;
    bool is_barrier = instr_has(last, DESC_BARRIER), is_terminator = instr_is_terminator(last);
    if (!exit.taken) {
        return is_barrier ? "MBB exits via unconditional fall-through but ends with a barrier "
                            "instruction!"
                          : nullptr;
    }

    bool may_fall = exit.is_conditional && !exit.otherwise;
    if (is_terminator && is_barrier != may_fall)
        return nullptr;
    const char *form = exit.otherwise ? "conditional branch/branch"
                       : may_fall     ? "conditional branch/fall-through"
                                      : "unconditional branch";
    const char *flaw = is_barrier != may_fall ? "the branch isn't a terminator"
                       : is_barrier           ? "ends with a barrier"
                                              : "doesn't end with a barrier";
    return str_format(block->fn->arena, "MBB exits via %s but %s instruction!", form, flaw).ptr;
}

static void verify_exit_has_edges(Verifier *v, const Block *block, BlockExit exit)
{
    if (exit.taken && !block_has_successor(block, exit.taken)) {
        report_block(v, block,
                     "MBB exits via jump or conditional branch, but its target isn't a CFG "
                     "successor!");
    }
    if (exit.otherwise && !block_has_successor(block, exit.otherwise)) {
        report_block(v, block,
                     "MBB exits via conditional branch, but its target isn't a CFG successor!");
    }
    /* A block with no branch at all may end in a call that never returns, and so have no edge. */
    if (!exit.is_conditional || exit.otherwise)
        return;
    const Block *next = block_next(block);
    if (!next) {
        report_block(v, block, "MBB conditionally falls through out of function!");
    } else if (!is_marked_succ(v, next)) {
        report_block(v, block,
                     "MBB exits via conditional branch/fall-through but the CFG successors don't "
                     "match the actual successors!");
    }
}

static void verify_edges_are_taken(Verifier *v, const Block *block, BlockExit exit)
{
    bool may_fall = !exit.taken || (exit.is_conditional && !exit.otherwise);
    const Block *fallen_into = may_fall ? block_next(block) : nullptr;
    VEC_FOR_EACH(succ, &block->succs) {
        if (*succ == exit.taken || *succ == exit.otherwise || *succ == fallen_into ||
            has_hidden_entry(*succ))
            continue;
        report_block(v, block,
                     "MBB has unexpected successors which are not branch targets, fallthrough, "
                     "EHPads, or inlineasm_br targets.");
    }
}

static void verify_exit(Verifier *v, const Block *block, BlockExit exit)
{
    const char *complaint = !exit.taken && exit.otherwise ? "analyzeBranch returned invalid data!"
                                                          : judge_ending(block, exit);
    if (complaint)
        report_block(v, block, complaint);
    if (!exit.taken && !exit.otherwise && exit.is_conditional)
        report_block(v, block, "MBB exits via unconditional fall-through but has a condition!");
    verify_exit_has_edges(v, block, exit);
    verify_edges_are_taken(v, block, exit);
}

void verify_block(Verifier *v, const Block *block)
{
    mark_neighbours(v, block);
    verify_live_ins_allowed(v, block);
    if (block->ir_address_taken && !is_addressed(v, block->ir_address_taken)) {
        report_block(v, block,
                     "ir-block-address-taken is associated with basic block not used by a "
                     "blockaddress.");
    }
    if (has_two_landing_pads(block) && !unwinds_by_scopes(v->fn))
        report_block(v, block, "MBB has more than one landing pad successor");
    BlockExit exit;
    if (block_find_exit(block, &exit))
        verify_exit(v, block, exit);
}
