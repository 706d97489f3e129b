/* The stack frame: its objects and what MIR's frameInfo says about it. */
#pragma once

#include "lib/ir/operand.h"
#include "lib/support/vec.h"

typedef enum {
    STACK_DEFAULT,
    STACK_SGPR_SPILL,
    STACK_SCALABLE_VECTOR,
    STACK_SCALABLE_PREDICATE_VECTOR,
    STACK_WASM_LOCAL,
    STACK_NO_ALLOC,
} StackId;

typedef struct {
    int64_t offset;
    uint64_t size;
    const struct IrValue *alloca; /* or nullptr */
    Str name;                     /* the alloca's, or empty */
    uint8_t align_log2;
    uint8_t stack_id; /* a StackId */
    bool is_spill_slot, is_variable_sized, is_immutable, is_aliased;
} FrameObject;

typedef struct {
    PhysReg reg;
    int32_t frame_index;
    bool is_restored;
} CalleeSavedSlot;

#define CALL_FRAME_SIZE_UNKNOWN UINT32_MAX

typedef struct {
    VEC(FrameObject) objects;       /* frame index 0, 1, ... */
    VEC(FrameObject) fixed_objects; /* frame index -1, -2, ... */
    VEC(CalleeSavedSlot) callee_saved;
    uint64_t stack_size;
    uint32_t max_call_frame_size; /* or CALL_FRAME_SIZE_UNKNOWN */
    int32_t stack_protector;      /* a frame index, if has_stack_protector */
    uint8_t max_align_log2;
    bool callee_saved_is_valid;
    bool is_frame_address_taken, is_return_address_taken, has_stack_map, has_patch_point;
    bool adjusts_stack, has_calls, has_tail_call, has_opaque_sp_adjustment;
    bool has_variable_sized_objects, has_stack_protector, has_va_start, has_must_tail_in_var_arg;
} Frame;

static inline FrameObject *frame_object(const Frame *frame, int32_t index)
{
    return index < 0 ? &frame->fixed_objects.data[-1 - index] : &frame->objects.data[index];
}

/* The N of %stack.N or %fixed-stack.N in the output. Fixed objects count up from the lowest index.
 */
static inline uint32_t frame_object_number(const Frame *frame, int32_t index)
{
    return (uint32_t)index + (index < 0 ? frame->fixed_objects.len : 0);
}
