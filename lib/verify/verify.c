/* The verifier's course: the function's outline, then one sweep over the instructions, then the
 * rules that need what the sweep has gathered. The order is llc's, so that both tools make the same
 * first complaint. */
#include "lib/verify/verify.h"

#include "lib/module/metadata.h"
#include "lib/verify/intervals.h"
#include "lib/verify/liveness.h"

typedef struct {
    const Instr *first_terminator;
    bool is_past_phis;
} BlockProgress;

static void verify_bundle_links(Verifier *v, const Instr *instr)
{
    bool is_expected = instr->prev && instr->prev->bundled_with_next;
    if (LIKELY(is_expected == instr->bundled_with_prev))
        return;
    report_instr(v, instr,
                 is_expected ? "Missing BundledPred flag, BundledSucc was set on predecessor"
                             : "BundledPred flag is set, but BundledSucc not set on predecessor");
}

static void verify_terminators_come_last(Verifier *v, const Instr *head, BlockProgress *progress)
{
    const Instr *first = progress->first_terminator;
    if (!first) {
        if (instr_is_terminator(head))
            progress->first_terminator = head;
    } else if (!instr_is_terminator(head) && first->opcode != OP_G_INVOKE_REGION_START) {
        report_instr(v, head, "Non-terminator instruction after the first terminator");
        report_detail(v, "First terminator was:\t%s", describe_instr(v, first));
    }
}

static void verify_phis_come_first(Verifier *v, const Instr *instr, BlockProgress *progress)
{
    if (!instr_is_phi(instr)) {
        progress->is_past_phis = true;
        return;
    }
    if (func_has(v->fn, PROPERTY_NO_PHIS))
        report_instr(v, instr, "Found PHI instruction with NoPHIs property set");
    if (progress->is_past_phis)
        report_instr(v, instr, "Found PHI instruction after non-PHI");
    else
        liveness_note_phi(v, instr);
}

static void verify_annotations(Verifier *v, const Instr *instr)
{
    const InstrExtra *extra = instr->extra;
    /* Tests often abbreviate debug values, so only complete ones need a location. */
    if (instr_is_debug_value(instr) && instr->num_ops == 4 && !extra->debug_loc)
        report_instr(v, instr, "Missing DebugLoc for debug instruction");
    if (extra->debug_number) {
        v->has_debug_numbers = true;
        if (instr->desc->flags & DESC_META)
            report_instr(v, instr, "Metadata instruction should not have a value tracking number");
    }
    for (uint32_t i = 0; i < extra->mems.len; i++) {
        if (extra->mems.data[i].is_load && !instr_may_load(instr))
            report_instr(v, instr, "Missing mayLoad flag");
        if (extra->mems.data[i].is_store && !instr_may_store(instr))
            report_instr(v, instr, "Missing mayStore flag");
    }
}

static void verify_opcode_rules(Verifier *v, const Instr *instr)
{
    bool is_generic = opcode_is_generic(instr->opcode);
    if (is_generic)
        verify_generic_types(v, instr);
    if (instr->num_ops < instr->desc->num_operands)
        return;

    const char *complaint = v->hooks->check_instr ? v->hooks->check_instr(instr) : nullptr;
    if (complaint)
        report_instr(v, instr, complaint);
    if (is_generic) {
        verify_generic_rules(v, instr);
    } else if (instr->opcode < OP_G_ASSERT_SEXT) {
        verify_pseudo(v, instr);
        v->fn->suits_passes &= !find_misshapen_operand(instr);
    }
}

static void verify_instr(Verifier *v, const Instr *instr, BlockProgress *progress)
{
    const InstrDesc *desc = instr->desc;
    if (instr->num_ops < desc->num_operands) {
        report_instr(v, instr, "Too few operands");
        report_detail(v, "%u operands expected, but %u given.", desc->num_operands, instr->num_ops);
    }
    if (instr->flags & INSTR_NO_CONVERGENT && !(desc->flags & DESC_CONVERGENT))
        report_instr(v, instr, "NoConvergent flag expected only on convergent instructions.");
    verify_phis_come_first(v, instr, progress);
    if (instr_is_inline_asm(instr))
        verify_inline_asm(v, instr);
    verify_annotations(v, instr);
    if (v->fn->analyses.live_intervals)
        verify_slot(v, instr);
    verify_opcode_rules(v, instr);
    verify_operands(v, instr);
    v->has_tokens |= instr_makes_token(instr);
}

static void sweep_block(Verifier *v, const Block *block)
{
    BlockProgress progress = {};
    CallFrameInstrs *frames = &v->call_frames;
    verify_block(v, block);
    liveness_enter_block(v, block);
    FOR_EACH_INSTR(instr, block) {
        verify_bundle_links(v, instr);
        if (!instr->bundled_with_prev) {
            verify_terminators_come_last(v, instr, &progress);
            if (instr->opcode == frames->opcodes.open || instr->opcode == frames->opcodes.close)
                VEC_PUSH(v->fn->arena, &frames->instrs, instr);
        }
        verify_instr(v, instr, &progress);
        if (!instr->next || !instr->next->bundled_with_prev)
            liveness_finish_bundle(v);
    }
    if (block->last && block->last->bundled_with_next)
        report_instr(v, block->last, "BundledSucc flag set on last instruction in block");
    liveness_leave_block(v, block);
    frames->block_starts[block->number + 1] = frames->instrs.len;
}

/* Without debug info nothing refers to the numbers, and they may repeat. */
static void verify_debug_numbers(Verifier *v)
{
    if (!md_function_attachment(v->fn->ir_body, "dbg"))
        return;
    IntMap numbers = {};
    FOR_EACH_BLOCK(block, v->fn) {
        FOR_EACH_BUNDLE(instr, block) {
            bool is_new = true;
            if (instr->extra->debug_number)
                int_map_insert(v->fn->arena, &numbers, instr->extra->debug_number, &is_new);
            if (!is_new)
                report_instr(v, instr, "Instruction has a duplicated value tracking number");
        }
    }
}

static void verify_across_blocks(Verifier *v)
{
    if (v->has_tokens)
        verify_convergence(v);
    trace_vregs(v);
    FOR_EACH_BLOCK(block, v->fn)
        if (block->first && instr_is_phi(block->first))
            verify_phis(v, block);
    verify_vreg_traces(v);
    if (v->fn->analyses.live_intervals)
        verify_intervals(v);
    if (func_has(v->fn, PROPERTY_TRACKS_LIVENESS))
        verify_status_live_ins(v);
    if (v->has_debug_numbers)
        verify_debug_numbers(v);
}

static Verifier verifier_create(Func *fn, const char *banner)
{
    const VerifyHooks *hooks = fn->st->target->verify;
    return (Verifier){
        .fn = fn,
        .st = fn->st,
        .hooks = hooks,
        .walk = block_walk(fn, FIRST_SUCCESSOR_FIRST),
        .liveness = liveness_create(fn),
        .call_frames = {.opcodes = hooks->call_frame_opcodes(fn->st),
                        .block_starts = ARENA_ARRAY(fn->arena, uint32_t, fn->blocks.len + 1)},
        .marks = ARENA_ARRAY(fn->arena, NeighbourMarks, fn->blocks.len),
        .banner = banner,
    };
}

/* Without `call_frames` from an earlier run, their rules wait until the sweep has found them. */
static void verify_all(Verifier *v, const CallFrameInstrs *call_frames)
{
    const Func *fn = v->fn;
    if (func_has(fn, PROPERTY_NO_VREGS) && fn->vregs.len)
        report_func(v, fn->loc, "Function has NoVRegs property but there are VReg operands");
    if (!fn->blocks.len)
        return;
    verify_edge_lists(v);
    if (call_frames)
        verify_call_frames(v, call_frames);
    verify_stack_protector(v);
    FOR_EACH_BLOCK(block, fn)
        sweep_block(v, block);
    if (!call_frames)
        verify_call_frames(v, &v->call_frames);
    verify_across_blocks(v);
}

uint32_t verify_function(Func *fn, const char *banner)
{
    if (func_has(fn, PROPERTY_FAILED_ISEL))
        return 0;
    size_t report_start = fn->diag->text.len;
    fn->suits_passes = true;
    Verifier quick = verifier_create(fn, banner);
    verify_all(&quick, nullptr);
    if (!quick.num_findings)
        return 0;

    /* llc reports on call frames first. Good code is spared a walk of its own for them, and bad
     * code is checked again to get the order right. */
    fn->diag->text.len = report_start;
    Verifier ordered = verifier_create(fn, banner);
    verify_all(&ordered, &quick.call_frames);
    report_finish(&ordered);
    return ordered.num_findings;
}
