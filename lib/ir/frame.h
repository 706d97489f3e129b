/* The stack frame: its objects and what MIR's frameInfo says about it. */
#pragma once

#include "lib/ir/operand.h"
#include "lib/support/vec.h"

typedef struct {
    int64_t offset;
    uint64_t size;
    const struct IrValue *alloca; /* or NULL */
    uint8_t align_log2;
    uint8_t stack_id;
    bool is_spill_slot, is_variable_sized, is_immutable, is_aliased;
} FrameObject;

typedef struct {
    PhysReg reg;
    int32_t frame_index;
    bool is_restored;
} CalleeSavedSlot;

typedef struct {
    VEC(FrameObject) objects;       /* frame index 0, 1, ... */
    VEC(FrameObject) fixed_objects; /* frame index -1, -2, ... */
    VEC(CalleeSavedSlot) callee_saved;
    uint64_t stack_size;
    uint8_t max_align_log2;
    bool callee_saved_is_valid;
    bool is_frame_address_taken, is_return_address_taken, has_stack_map, has_patch_point;
    bool adjusts_stack, has_calls, has_tail_call, has_opaque_sp_adjustment;
    bool has_variable_sized_objects;
} Frame;

static inline FrameObject *frame_object(const Frame *frame, int32_t index)
{
    return index < 0 ? &frame->fixed_objects.data[-1 - index] : &frame->objects.data[index];
}
