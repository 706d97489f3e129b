/* When constants of different types may share an entry of the constant pool. */
#include "lib/module/internal.h"

enum {
    MAX_SHARED_BITS = 1024,
};

/* A scalar or vector laid out as one integer. */
typedef struct {
    uint64_t words[MAX_SHARED_BITS / 64];
    bool has_undefined_lanes; /* they are zeros here */
} Packed;

/* False if the constant is of another shape, or has bits that only the linker knows. */
static bool pack(const IrBody *body, const IrValue *value, Packed *packed)
{
    *packed = (Packed){};
    const IrConstant *constant = ir_as_constant(value);
    if (!constant || constant->type->kind > IR_TYPE_VECTOR ||
        constant->type->bits > MAX_SHARED_BITS)
        return false;
    bool is_vector = constant->kind == IR_CONSTANT_AGGREGATE;
    uint64_t lanes = is_vector ? constant->type->count : 1;
    for (uint64_t i = 0; i < lanes; i++) {
        const IrConstant *lane = is_vector ? ir_as_constant(constant->elements[i]) : constant;
        if (!lane)
            return false;
        if (is_vector && (lane->kind == IR_CONSTANT_UNDEF || lane->kind == IR_CONSTANT_POISON))
            packed->has_undefined_lanes = true;
        else if (!lane->words && lane->kind != IR_CONSTANT_ZERO)
            return false;
        uint64_t width = lane->type->bits;
        uint64_t first = (body->module->layout.is_big_endian ? lanes - 1 - i : i) * width;
        for (uint64_t bit = 0; lane->words && bit < width; bit++)
            packed->words[(first + bit) / 64] |= (lane->words[bit / 64] >> bit % 64 & 1)
                                                 << (first + bit) % 64;
    }
    return true;
}

bool ir_constant_can_stand_for(IrBody *body, const IrValue *held, const IrValue *wanted)
{
    const IrType *a = ir_value_type(body, held), *b = ir_value_type(body, wanted);
    if (a == b || a->bits != b->bits)
        return held == wanted;
    Packed have, want;
    return pack(body, held, &have) && !have.has_undefined_lanes && pack(body, wanted, &want) &&
           !memcmp(have.words, want.words, sizeof have.words);
}

uint64_t ir_constant_pool_hash(IrBody *body, const IrValue *value)
{
    Packed packed;
    if (!pack(body, value, &packed))
        return (uintptr_t)value;
    return str_hash((Str){(const char *)packed.words, sizeof packed.words});
}
