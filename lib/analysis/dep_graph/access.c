#include "lib/analysis/dep_graph/access.h"

enum {
    MAX_OPERAND_PAIRS = 16, /* with more, two instructions are assumed to conflict */
};

/* Numbers from 1, equal for equal keys. */
static uint32_t intern(AccessReader *reader, uint64_t key)
{
    bool added;
    MapValue *number = int_map_insert(reader->fn->arena, &reader->base_numbers, key, &added);
    if (added)
        number->number = reader->base_numbers.len;
    return (uint32_t)number->number;
}

/* Numbers a list of operands by pairing the number of its front with that of its last operand. */
static uint32_t base_number(AccessReader *reader, const AccessShape *shape)
{
    const uint64_t pair_tag = UINT64_C(1) << 63, space_tag = UINT64_C(1) << 62;
    uint32_t number = intern(reader, space_tag | shape->space);
    for (uint32_t at = 0; at < shape->num_base; at++) {
        const Operand *op = shape->base[at];
        if (op->kind != OPERAND_REG && op->kind != OPERAND_FRAME_INDEX)
            return 0;
        uint32_t last =
            intern(reader, (uint64_t)op->kind << 48 | (uint64_t)op->subreg << 32 | op->reg);
        number = intern(reader, pair_tag | (uint64_t)number << 32 | last);
    }
    return number;
}

Access access_of(AccessReader *reader, const Instr *instr)
{
    Access access = {.mems = instr->extra->mems};
    if (!reader->hooks->describe_access)
        return access;
    AccessShape shape = {0};
    reader->hooks->describe_access(instr, &shape);
    access.sort = shape.sort;
    access.apart_from = shape.apart_from;
    if (shape.has_range && access.mems.len == 1) {
        Type type = access.mems.data->type;
        uint64_t bytes = type_is_valid(type) ? divide_up(type_bits(type), 8) : INT32_MAX;
        access.base = base_number(reader, &shape);
        access.offset = shape.offset;
        access.width = (int32_t)MIN(bytes, INT32_MAX);
    }
    return access;
}

bool mem_operands_may_conflict(AliasAnalysis *aliases, MemOperands a, MemOperands b)
{
    if (!a.len || !b.len || (uint64_t)a.len * b.len > MAX_OPERAND_PAIRS)
        return true;
    for (const MemOperand *one = a.data; one != a.data + a.len; one++)
        for (const MemOperand *other = b.data; other != b.data + b.len; other++)
            if ((one->is_store || other->is_store) && mem_may_alias(aliases, one, other))
                return true;
    return false;
}
