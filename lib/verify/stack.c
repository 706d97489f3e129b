/* Rules about the stack: call sequences open and close in pairs along every path, and the stack
 * protector lies between the locals and the return address. */
#include "lib/verify/verifier.h"

/* Sizes wrap at 32 bits, as llc's do. */
typedef struct {
    uint32_t bytes; /* that call sequences have claimed and not given back */
    bool is_open;
} CallFrame;

typedef struct {
    CallFrame on_entry, on_exit;
} BlockFrames;

static bool frames_equal(CallFrame a, CallFrame b)
{
    return a.bytes == b.bytes && a.is_open == b.is_open;
}

/* As messages show it: the stack pointer's displacement. */
static const char *describe_frame(const Verifier *v, CallFrame frame)
{
    return str_format(v->fn->arena, "(%d, %d)", (int32_t)-frame.bytes, frame.is_open).ptr;
}

static uint32_t size_operand(Verifier *v, const Instr *instr, uint32_t position)
{
    if (position >= instr->num_ops)
        return 0;
    const Operand *op = &instr->ops[position];
    if (operand_is_imm(op))
        return (uint32_t)op->imm;
    /* llc takes an address for the size, and goes on to find the sequence uneven. */
    if (v->fn->llc_compat)
        return INT32_MAX - instr->id;
    report_operand(v, op, "Call frame size must be an immediate");
    return 0;
}

static void verify_adjusts_stack(Verifier *v, const Instr *instr)
{
    if (!func_has(v->fn, PROPERTY_SSA) && !v->fn->frame.adjusts_stack)
        report_instr(v, instr, "AdjustsStack not set in presence of a frame pseudo instruction.");
}

static CallFrame open_frame(Verifier *v, const Instr *instr, CallFrame frame)
{
    if (frame.is_open)
        report_instr(v, instr, "FrameSetup is after another FrameSetup");
    verify_adjusts_stack(v, instr);
    frame.bytes += size_operand(v, instr, 0);
    /* The second operand is what was pushed before the sequence began. */
    frame.bytes += size_operand(v, instr, 1);
    return (CallFrame){frame.bytes, true};
}

static CallFrame close_frame(Verifier *v, const Instr *instr, CallFrame frame)
{
    uint32_t released = size_operand(v, instr, 0);
    uint32_t claimed = (int32_t)frame.bytes < 0 ? -frame.bytes : frame.bytes;
    if (!frame.is_open) {
        report_instr(v, instr, "FrameDestroy is not after a FrameSetup");
    } else if (released != claimed) {
        report_instr(v, instr, "FrameDestroy <n> is after FrameSetup <m>");
        report_detail(v, "FrameDestroy <%d> is after FrameSetup <%d>.", (int32_t)released,
                      (int32_t)claimed);
    }
    verify_adjusts_stack(v, instr);
    return (CallFrame){frame.bytes - released, false};
}

static CallFrame follow_block(Verifier *v, const Block *block, CallFrame frame,
                              const CallFrameInstrs *found)
{
    if (block->call_frame_size != frame.bytes) {
        report_block(v, block,
                     "Call frame size on entry does not match value computed from predecessor");
        report_detail(v,
                      "Call frame size on entry %u does not match value computed from "
                      "predecessor %d",
                      block->call_frame_size, (int32_t)frame.bytes);
    }
    const uint32_t *bounds = &found->block_starts[block->number];
    for (uint32_t at = bounds[0]; at < bounds[1]; at++) {
        const Instr *instr = found->instrs.data[at];
        if (instr->opcode == found->opcodes.open)
            frame = open_frame(v, instr, frame);
        else
            frame = close_frame(v, instr, frame);
    }
    return frame;
}

/* Each edge is checked from the end that the walk reaches last. */
static void verify_edge(Verifier *v, const Block *block, const Block *other, bool is_pred,
                        const BlockFrames *frames)
{
    uint32_t here = block->number, there = other->number;
    CallFrame own = is_pred ? frames[here].on_entry : frames[here].on_exit;
    CallFrame theirs = is_pred ? frames[there].on_exit : frames[there].on_entry;
    if (v->walk.steps[there].entered > v->walk.steps[here].entered || frames_equal(own, theirs))
        return;
    report_block(v, block,
                 is_pred ? "The exit stack state of a predecessor is inconsistent."
                         : "The entry stack state of a successor is inconsistent.");
    report_detail(v,
                  is_pred
                      ? "Predecessor %%bb.%u has exit state %s, while %%bb.%u has entry state %s."
                      : "Successor %%bb.%u has entry state %s, while %%bb.%u has exit state %s.",
                  there, describe_frame(v, theirs), here, describe_frame(v, own));
}

static void verify_closed_at_return(Verifier *v, const Block *block, CallFrame frame)
{
    if (frames_equal(frame, (CallFrame){}) || !block->last ||
        !instr_has(block_last_bundle(block), DESC_RETURN))
        return;
    if (frame.is_open)
        report_block(v, block, "A return block ends with a FrameSetup.");
    if (frame.bytes)
        report_block(v, block, "A return block ends with a nonzero stack adjustment.");
}

void verify_call_frames(Verifier *v, const CallFrameInstrs *found)
{
    BlockFrames *frames = ARENA_ARRAY(v->fn->arena, BlockFrames, v->fn->blocks.len);
    for (uint32_t i = 0; i < v->walk.num_reached; i++) {
        const Block *block = v->walk.preorder[i], *parent = v->walk.steps[block->number].parent;
        BlockFrames *own = &frames[block->number];
        if (parent)
            own->on_entry = frames[parent->number].on_exit;
        own->on_exit = follow_block(v, block, own->on_entry, found);
        VEC_FOR_EACH(pred, &block->preds)
            verify_edge(v, block, *pred, true, frames);
        VEC_FOR_EACH(succ, &block->succs)
            verify_edge(v, block, *succ, false, frames);
        verify_closed_at_return(v, block, own->on_exit);
    }
}

static int64_t object_end(const FrameObject *object)
{
    return (int64_t)((uint64_t)object->offset + object->size);
}

void verify_stack_protector(Verifier *v)
{
    const Frame *frame = &v->fn->frame;
    /* Offsets mean nothing until the frame has been laid out. To llc, index -1 is "none". */
    if (!frame->has_stack_protector || frame->stack_protector == -1 || !frame->stack_size)
        return;
    const FrameObject *guard = frame_object(frame, frame->stack_protector);
    VEC_FOR_EACH(object, &frame->objects) {
        if (object == guard || object->stack_id != STACK_DEFAULT || object->is_variable_sized ||
            object->is_spill_slot || !object->size || object->size == UINT64_MAX)
            continue;
        if (guard->offset < object_end(object) && object->offset < object_end(guard)) {
            report_func(v, v->fn->loc, "Stack protector overlaps with another stack object");
            return;
        }
        if (v->hooks->stack_grows_up ? guard->offset >= object->offset
                                     : guard->offset <= object->offset) {
            report_func(v, v->fn->loc, "Stack protector is not the top-most object on the stack");
            return;
        }
    }
}
