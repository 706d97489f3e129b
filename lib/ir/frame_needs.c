#include "lib/ir/frame_needs.h"

#include "lib/module/module.h"

static Str frame_pointer_policy(const Func *fn)
{
    return ir_attribute_value(fn->ir_function->attributes, "frame-pointer");
}

bool func_keeps_frame_pointer(const Func *fn)
{
    Str policy = frame_pointer_policy(fn);
    return str_is(policy, "all") ||
           (fn->frame.has_calls && str_starts_with(policy, STR("non-leaf")));
}

bool func_reserves_frame_pointer(const Func *fn)
{
    Str policy = frame_pointer_policy(fn);
    return func_keeps_frame_pointer(fn) || str_is(policy, "non-leaf") || str_is(policy, "reserved");
}

bool func_may_realign_stack(const Func *fn)
{
    return !ir_has_attribute(fn->ir_function->attributes, "no-realign-stack");
}

bool func_realigns_stack(const Func *fn, uint64_t stack_align)
{
    IrAttributes attributes = fn->ir_function->attributes;
    bool wanted = frame_is_overaligned(&fn->frame, stack_align) ||
                  ir_has_attribute(attributes, "alignstack") ||
                  ir_has_attribute(attributes, "stackrealign");
    return wanted && func_may_realign_stack(fn);
}
