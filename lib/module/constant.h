/* IR constants as MIR holds them: constant pool entries, `i32 1` and `float 1.0` operands, and the
 * backquoted addresses of memory operands. */
#pragma once

#include "lib/module/type.h"

typedef enum {
    IR_CONSTANT_INTEGER,
    IR_CONSTANT_FLOAT,
    IR_CONSTANT_ZERO, /* null, none, zeroinitializer */
    IR_CONSTANT_UNDEF,
    IR_CONSTANT_POISON,
    IR_CONSTANT_AGGREGATE,
    IR_CONSTANT_EXPRESSION,
    IR_CONSTANT_OTHER, /* blockaddress, dso_local_equivalent, no_cfi */
} IrConstantKind;

typedef struct IrConstant {
    IrValue value;
    IrConstantKind kind;
    const IrType *type;
    Str text;                            /* as llc prints it, type first: "double 1.000000e+00" */
    const uint64_t *words;               /* an integer's or float's bits, low word first */
    const IrValue *const *elements;      /* of an aggregate: type->count constants or globals */
    const struct IrOperation *operation; /* of an expression */
} IrConstant;

/* All of `text` as a type and a value. The result is a constant or a global, or nullptr on error.
 */
const IrValue *ir_parse_constant(IrBody *body, Str text, IrError *error);
/* Type and value: "i32 1", "ptr @global". */
void ir_print_constant(Buf *out, const IrValue *constant);
/* Whether a constant pool that holds `held` gives `wanted` the same entry: they are equal, or are
 * scalars or vectors with the same bits. */
bool ir_constant_can_stand_for(IrBody *body, const IrValue *held, const IrValue *wanted);
/* Equal for two constants if one can stand for the other; never UINT64_MAX. */
uint64_t ir_constant_pool_hash(IrBody *body, const IrValue *value);

static inline const IrConstant *ir_as_constant(const IrValue *value)
{
    return value->kind == IR_VALUE_CONSTANT ? (const IrConstant *)value : nullptr;
}
