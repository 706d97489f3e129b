/* What a function's attributes and frame ask of every target's prologue. The answers decide whether
 * a frame or base pointer is reserved. */
#pragma once

#include "lib/ir/func.h"

/* Whether the "frame-pointer" attribute asks for a frame pointer to be set up. */
bool func_keeps_frame_pointer(const Func *fn);
/* Whether it withholds that register from allocation, set up or not. */
bool func_reserves_frame_pointer(const Func *fn);

static inline bool frame_is_overaligned(const Frame *frame, uint64_t stack_align)
{
    return UINT64_C(1) << frame->max_align_log2 > stack_align;
}

bool func_may_realign_stack(const Func *fn);
/* Whether the prologue realigns a stack that arrives aligned to `stack_align` bytes. */
bool func_realigns_stack(const Func *fn, uint64_t stack_align);
