/* The attributes that hold for a call: its own, and those of the function that it names. */
#include "lib/module/internal.h"

static const IrSignature *callee_signature(IrBody *body, const IrCall *call)
{
    return call->callee ? ir_body_signature(ir_body_of(body, call->callee)) : nullptr;
}

const IrAttribute *ir_call_attribute(const IrCall *call, const char *name)
{
    const IrAttribute *own = ir_find_attribute(call->attributes, str_of(name));
    return own || !call->callee ? own : ir_find_attribute(call->callee->attributes, str_of(name));
}

const IrAttribute *ir_result_attribute(IrBody *body, const IrCall *call, const char *name)
{
    const IrAttribute *own = ir_find_attribute(call->result_attributes, str_of(name));
    const IrSignature *declared = own ? nullptr : callee_signature(body, call);
    return declared ? ir_find_attribute(declared->result_attributes, str_of(name)) : own;
}

const IrAttribute *ir_argument_attribute(IrBody *body, const IrCall *call, uint32_t position,
                                         const char *name)
{
    if (position >= call->num_arguments)
        return nullptr;
    const IrAttribute *own = ir_find_attribute(call->argument_attributes[position], str_of(name));
    const IrSignature *declared = own ? nullptr : callee_signature(body, call);
    if (!declared || position >= declared->num_arguments)
        return own;
    return ir_find_attribute(declared->arguments[position].attributes, str_of(name));
}

bool ir_calls_intrinsic(const IrCall *call, const char *name)
{
    Str rest = call->callee ? call->callee->value.name : (Str){};
    return str_consume(&rest, str_of(name)) && (!rest.len || *rest.ptr == '.');
}
