/* IR types, measured by the module's data layout. Within one IrBody, equal types have equal
 * addresses. */
#pragma once

#include "lib/module/value.h"

typedef enum {
    IR_TYPE_VOID,
    IR_TYPE_INTEGER,
    IR_TYPE_HALF,
    IR_TYPE_BFLOAT,
    IR_TYPE_FLOAT,
    IR_TYPE_DOUBLE,
    IR_TYPE_X86_FP80,
    IR_TYPE_FP128,
    IR_TYPE_PPC_FP128,
    IR_TYPE_POINTER,
    IR_TYPE_VECTOR,
    IR_TYPE_ARRAY,
    IR_TYPE_STRUCT,
    IR_TYPE_FUNCTION,
    IR_TYPE_OTHER, /* label, token, metadata, x86_amx, target(...) */
} IrTypeKind;

typedef struct {
    const IrType *type;
    uint64_t offset;
} IrField;

struct IrType {
    IrTypeKind kind;
    bool is_sized, is_packed, is_scalable;
    uint8_t align_log2, preferred_align_log2;
    uint32_t address_space; /* of a pointer */
    uint64_t bits;          /* without padding: 1 for i1, 80 for x86_fp80 */
    uint64_t size;          /* in bytes, from one array element to the next */
    uint64_t count;         /* of elements or fields */
    const IrType *element;  /* of a vector or array; a function's result */
    const IrField *fields;  /* of a struct */
    Str text;               /* as llc prints it */
};

/* The bytes that a store writes. */
static inline uint64_t ir_type_store_size(const IrType *type)
{
    return (type->bits + 7) / 8;
}

static inline bool ir_type_is_float(const IrType *type)
{
    return type->kind >= IR_TYPE_HALF && type->kind <= IR_TYPE_PPC_FP128;
}

/* All of `text` as a type, such as the value of a `byref` attribute; nullptr if it is none. */
const IrType *ir_parse_type(IrBody *body, Str text, IrError *error);

uint32_t ir_pointer_bits(const IrModule *module, uint32_t address_space);
/* The width in which offsets from such a pointer are computed. */
uint32_t ir_index_bits(const IrModule *module, uint32_t address_space);
