#include "lib/analysis/dep_graph/access.h"

enum {
    MAX_OPERAND_PAIRS = 16, /* with more, two instructions are assumed to conflict */
};

/* The low bits of ByteRange.base, which in the address of an IR value are zero. */
enum {
    BASE_TAG_BITS = 2,
    BASE_OF_OPERANDS = 1,
    BASE_OF_FRAME_OBJECT = 2,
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
static uint64_t operands_base(AccessReader *reader, const AccessShape *shape)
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
    return (uint64_t)number << BASE_TAG_BITS | BASE_OF_OPERANDS;
}

static uint64_t pointer_base(const MemOperand *mem)
{
    if (mem->offset != (int32_t)mem->offset || !type_is_valid(mem->type) || mem->type.is_scalable)
        return 0;
    if (mem->base_kind == MEM_BASE_FRAME_OBJECT)
        return (uint64_t)(uint32_t)mem->frame_index << BASE_TAG_BITS | BASE_OF_FRAME_OBJECT;
    return mem->base_kind == MEM_BASE_VALUE ? (uintptr_t)mem->value : 0;
}

Access access_of(AccessReader *reader, const Instr *instr)
{
    AccessShape shape = {};
    if (reader->hooks->describe_access)
        reader->hooks->describe_access(instr, &shape);
    Access access = {
        .mems = instr->extra->mems, .sort = shape.sort, .apart_from = shape.apart_from};
    if (access.mems.len != 1)
        return access;
    const MemOperand *mem = access.mems.data;
    uint64_t bytes = type_is_valid(mem->type) ? divide_up(type_bits(mem->type), 8) : INT32_MAX;
    int32_t width = (int32_t)MIN(bytes, INT32_MAX);
    if (shape.has_range)
        access.ranges[RANGE_BY_OPERANDS] =
            (ByteRange){operands_base(reader, &shape), shape.offset, width};
    if (bytes < INT32_MAX)
        access.ranges[RANGE_BY_POINTER] =
            (ByteRange){pointer_base(mem), (int32_t)mem->offset, width};
    return access;
}

static bool ranges_are_apart(ByteRange earlier, ByteRange later)
{
    int64_t gap = (int64_t)later.offset - earlier.offset;
    return earlier.base && earlier.base == later.base &&
           (gap >= 0 ? gap >= earlier.width : -gap >= later.width);
}

bool accesses_may_conflict(const AccessReader *reader, const Access *earlier, const Access *later)
{
    if ((earlier->apart_from & later->sort) ||
        ranges_are_apart(earlier->ranges[RANGE_BY_OPERANDS], later->ranges[RANGE_BY_OPERANDS]))
        return false;
    MemOperands a = earlier->mems, b = later->mems;
    if (!a.len || !b.len || (uint64_t)a.len * b.len > MAX_OPERAND_PAIRS)
        return true;
    for (const MemOperand *one = a.data; one != a.data + a.len; one++)
        for (const MemOperand *other = b.data; other != b.data + b.len; other++)
            if ((one->is_store || other->is_store) && mem_may_alias(reader->aliases, one, other))
                return true;
    return false;
}
