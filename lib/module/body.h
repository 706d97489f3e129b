/* One worker's view of the module while it handles one function. Opening it costs nothing; the
 * function's text, types, constants and metadata are read when first asked for, into the worker's
 * arena. */
#pragma once

#include "lib/module/module.h"
#include "lib/module/type.h"

typedef struct {
    IrValue value;
    const IrType *type;
    IrAttributes attributes;
} IrArgument;

typedef struct {
    const IrType *result;
    IrAttributes result_attributes;
    const IrArgument *arguments;
    uint32_t num_arguments;
} IrSignature;

IrBody *ir_body_open(Arena *arena, const IrModule *module, const IrGlobal *function);

/* Of the open function. */
const IrSignature *ir_body_signature(IrBody *body);
/* Whether it holds a call, invoke or callbr, to an intrinsic or to anything else. */
bool ir_body_has_calls(IrBody *body);
bool ir_body_has_allocas(IrBody *body);

/* The argument, block or instruction %name or %N; nullptr if there is none. Slots count the unnamed
 * values in order, whatever numbers the text gave them. */
const IrValue *ir_find_local(IrBody *body, Str name);
const IrValue *ir_find_slot(IrBody *body, uint32_t slot);
/* The view of another function, for blockaddress(@other, ...). It lasts as long as `body`. */
IrBody *ir_body_of(IrBody *body, const IrGlobal *function);

/* Whether a `blockaddress` anywhere in the module names this block of the open function. */
bool ir_block_has_address_taken(IrBody *body, const IrValue *block);
bool ir_is_alloca(const IrValue *value);
/* The type of a value of the open function, a global or a constant. */
const IrType *ir_value_type(IrBody *body, const IrValue *value);
/* The address space of a pointer; 0 for other values. */
uint32_t ir_value_address_space(IrBody *body, const IrValue *value);
/* Whether a memory operand may refer to it. */
bool ir_is_pointer(IrBody *body, const IrValue *value);
/* The type of what a global variable holds. */
const IrType *ir_global_type(IrBody *body, const IrGlobal *global);
/* A variable's `align`, or 0. */
uint64_t ir_global_align(IrBody *body, const IrGlobal *global);
/* Whether the linker may put another definition in its place. */
bool ir_is_interposable(const IrModule *module, const IrGlobal *global);
/* What an alias stands for; nullptr for other globals. */
const IrValue *ir_aliasee(IrBody *body, const IrGlobal *global);
