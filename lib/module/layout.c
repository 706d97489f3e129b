/* Sizes and alignments. The layout always comes from the target, so it is not checked. */
#include "lib/module/layout.h"

#include "lib/module/internal.h"
#include "lib/support/bits.h"

static uint8_t align_for_bytes(uint64_t bytes)
{
    return bytes > 1 ? (uint8_t)MIN(highest_bit(bytes - 1) + 1, 32) : 0;
}

static uint32_t next_number(Str *spec, uint32_t otherwise)
{
    uint64_t number;
    return str_to_u64(str_split(spec, ':'), &number) ? (uint32_t)number : otherwise;
}

static LayoutRule *find_rule(const IrLayout *layout, char kind, uint64_t key)
{
    VEC_FOR_EACH(rule, &layout->rules)
        if (rule->kind == kind && rule->key == key)
            return rule;
    return nullptr;
}

static void add_rule(Arena *arena, IrLayout *layout, char kind, Str spec)
{
    LayoutRule rule = {.kind = kind, .key = next_number(&spec, 0)};
    if (kind == 'p')
        rule.pointer_bits = next_number(&spec, 64);
    uint32_t align = next_number(&spec, 8);
    rule.align_log2 = align_for_bytes(align / 8);
    rule.preferred_align_log2 = align_for_bytes(next_number(&spec, align) / 8);
    rule.index_bits = next_number(&spec, rule.pointer_bits);
    LayoutRule *old = find_rule(layout, kind, rule.key);
    if (old)
        *old = rule;
    else
        VEC_PUSH(arena, &layout->rules, rule);
}

static void add_rules(Arena *arena, IrLayout *layout, Str text)
{
    while (text.len) {
        Str spec = str_split(&text, '-');
        if (!spec.len)
            continue;
        char kind = *spec.ptr;
        spec = str_drop(spec, 1);
        if (strchr("ifvap", kind))
            add_rule(arena, layout, kind, spec);
        else if (kind == 'A')
            layout->alloca_space = next_number(&spec, 0);
        else if (kind == 'G')
            layout->global_space = next_number(&spec, 0);
        else if (kind == 'E')
            layout->is_big_endian = true;
    }
}

IrLayout ir_parse_layout(Arena *arena, Str text)
{
    IrLayout layout = {};
    /* LLVM's other defaults are the natural alignments. */
    add_rules(arena, &layout, STR("p:64:64-i8:8-i16:16-i32:32-i64:32:64-a:0:64"));
    add_rules(arena, &layout, text);
    return layout;
}

static const LayoutRule *pointer_rule(const IrLayout *layout, uint32_t address_space)
{
    const LayoutRule *rule = find_rule(layout, 'p', address_space);
    return rule ? rule : &layout->rules.data[0];
}

uint32_t ir_pointer_bits(const IrModule *module, uint32_t address_space)
{
    return pointer_rule(&module->layout, address_space)->pointer_bits;
}

uint32_t ir_index_bits(const IrModule *module, uint32_t address_space)
{
    return pointer_rule(&module->layout, address_space)->index_bits;
}

/* That of the narrowest listed integer which is wide enough, or else of the widest. */
static const LayoutRule *integer_rule(const IrLayout *layout, uint64_t bits)
{
    const LayoutRule *best = nullptr;
    VEC_FOR_EACH(rule, &layout->rules) {
        if (rule->kind != 'i')
            continue;
        if (!best ||
            (best->key < bits ? rule->key > best->key : rule->key >= bits && rule->key < best->key))
            best = rule;
    }
    return best;
}

static void align_by(IrType *type, const LayoutRule *rule)
{
    uint8_t natural = align_for_bytes(ir_type_store_size(type));
    type->align_log2 = rule ? rule->align_log2 : natural;
    type->preferred_align_log2 = rule ? rule->preferred_align_log2 : natural;
}

static void measure_struct(const IrLayout *layout, IrType *type, IrField *fields)
{
    uint64_t size = 0;
    uint8_t strictest = 0;
    for (uint64_t i = 0; i < type->count; i++) {
        const IrType *field = fields[i].type;
        uint8_t align = type->is_packed ? 0 : field->align_log2;
        fields[i].offset = round_up(size, UINT64_C(1) << align);
        size = fields[i].offset + field->size;
        strictest = MAX(strictest, align);
        type->is_sized &= field->is_sized;
    }
    const LayoutRule *rule = find_rule(layout, 'a', 0);
    type->bits = round_up(size, UINT64_C(1) << strictest) * 8;
    type->align_log2 = type->is_packed ? 0 : MAX(strictest, rule->align_log2);
    type->preferred_align_log2 = MAX(strictest, rule->preferred_align_log2);
}

void ir_measure_type(const IrLayout *layout, IrType *type, IrField *fields)
{
    type->is_sized = true;
    if (type->kind == IR_TYPE_INTEGER) {
        align_by(type, integer_rule(layout, type->bits));
    } else if (ir_type_is_float(type)) {
        align_by(type, find_rule(layout, 'f', type->bits));
    } else if (type->kind == IR_TYPE_POINTER) {
        const LayoutRule *rule = pointer_rule(layout, type->address_space);
        type->bits = rule->pointer_bits;
        align_by(type, rule);
    } else if (type->kind == IR_TYPE_VECTOR) {
        type->bits = type->count * type->element->bits;
        align_by(type, find_rule(layout, 'v', type->bits));
    } else if (type->kind == IR_TYPE_ARRAY) {
        type->bits = type->count * type->element->size * 8;
        type->align_log2 = type->element->align_log2;
        type->preferred_align_log2 = type->element->preferred_align_log2;
        type->is_sized = type->element->is_sized;
    } else if (type->kind == IR_TYPE_STRUCT) {
        measure_struct(layout, type, fields);
    } else {
        type->is_sized = false;
    }
    type->size = round_up(ir_type_store_size(type), UINT64_C(1) << type->align_log2);
}
