/* Generic instructions that compute addresses or access memory. */
#include "lib/module/metadata.h"
#include "lib/verify/generic/rule.h"

/* Where a condition is about one memory operand, its parameter says which. */
static const MemOperand *mem_of(const Subject *subject)
{
    return &subject->instr->extra->mems.data[subject->parameter];
}

static bool has_mems(const Subject *subject)
{
    return subject->instr->extra->mems.len == subject->parameter;
}

/* An access of unknown size is larger than any value. */
static bool value_holds_mem(const Subject *subject)
{
    Type mem = mem_of(subject)->type, value = subject->a_type;
    return type_is_valid(mem) &&
           !surely_exceeds(type_bytes(mem), mem.is_scalable, type_bytes(value), value.is_scalable);
}

static bool value_extends_mem(const Subject *subject)
{
    Type mem = mem_of(subject)->type, value = subject->a_type;
    return type_is_valid(mem) && !surely_exceeds(type_bits(mem) + 1, mem.is_scalable,
                                                 type_bits(value), value.is_scalable);
}

static bool range_suits(const Subject *subject)
{
    const MemOperand *mem = mem_of(subject);
    if (!mem->range)
        return true;
    MdElements bounds = md_elements(instr_func(subject->instr)->ir_body, mem->range);
    const IrValue *first = bounds.len ? bounds.data[0].constant : nullptr;
    const IrConstant *bound = first ? ir_as_constant(first) : nullptr;
    Type value = subject->a_type;
    bool is_scalar = value.kind == TYPE_SCALAR && !value.elements;
    return bound && mem->type.kind == TYPE_SCALAR && mem->type.bits == bound->type->bits &&
           is_scalar == !mem->type.elements &&
           (!value.elements || value.elements == mem->type.elements);
}

/* The parameter is the half of acquire-release that is ruled out. */
static bool avoids_order(const Subject *subject)
{
    AtomicOrder order = subject->instr->extra->mems.data[0].order;
    return order != subject->parameter && order != ORDER_ACQUIRE_RELEASE;
}

static bool only_stores(const Subject *subject)
{
    return mem_of(subject)->is_store && !mem_of(subject)->is_load;
}

static bool stores_then_loads(const Subject *subject)
{
    const MemOperand *source = mem_of(subject) + 1;
    return only_stores(subject) && source->is_load && !source->is_store;
}

static bool mem_sizes_equal(const Subject *subject)
{
    Type to = mem_of(subject)[0].type, from = mem_of(subject)[1].type;
    return type_is_valid(to) == type_is_valid(from) && type_bytes(to) == type_bytes(from) &&
           to.is_scalable == from.is_scalable;
}

static bool points_into_mem(const Subject *subject)
{
    return subject->a_type.address_space == mem_of(subject)->address_space;
}

static bool is_index_for(const Subject *subject)
{
    uint32_t bits =
        ir_index_bits(instr_func(subject->instr)->module, subject->b_type.address_space);
    return subject->a_type.bits == round_up(bits, 8);
}

static bool is_non_pointer_reg(const Subject *subject)
{
    return operand_is_reg(subject->a) &&
           (subject->a_type.kind != TYPE_POINTER || subject->a_type.elements);
}

#define ACCESS                                                                                     \
    MUST(1, IS_POINTER, GO_ON, "Generic memory instruction must access a pointer"),                \
        RULE_WITH(has_mems, 0, 0, 1, STOP,                                                         \
                  "Generic instruction accessing memory must have one mem operand")
#define NO_RELEASE                                                                                 \
    RULE_WITH(avoids_order, 0, 0, ORDER_RELEASE, GO_ON, "atomic load cannot use release ordering")

#define TRANSFER                                                                                   \
    RULE_WITH(has_mems, 0, 0, 2, STOP, "memcpy/memmove must have 2 memory operands"),              \
        RULE(stores_then_loads, 0, 0, STOP, "wrong memory operand types"),                         \
        RULE(mem_sizes_equal, 0, 0, GO_ON, "inconsistent memory operand sizes"),                   \
        BOTH_MUST(0, 1, IS_POINTER, STOP, "memory instruction operand must be a pointer"),         \
        RULE_WITH(points_into_mem, 0, 0, 0, GO_ON, "inconsistent store address space"),            \
        RULE_WITH(points_into_mem, 1, 1, 1, GO_ON, "inconsistent load address space")

#define FILL(name)                                                                                 \
    RULES(RULE_WITH(has_mems, 0, 0, 1, STOP, name " must have 1 memory operand"),                  \
          RULE(only_stores, 0, 0, STOP, name " memory operand must be a store"),                   \
          MUST(0, IS_POINTER, STOP, name " operand must be a pointer"),                            \
          RULE(points_into_mem, 0, 0, GO_ON, "inconsistent " name " address space"),               \
          RULE_WITH(imm_at_most, LAST_OPERAND, 0, 1, GO_ON,                                        \
                    "'tail' flag (last operand) must be an immediate 0 or 1"))

static const Rule extending_load[] = {
    ACCESS,
    RULE(value_extends_mem, 0, 0, GO_ON, "Generic extload must have a narrower memory type"),
    NO_RELEASE,
    {},
};

static const Rule transfer_by_call[] = {
    TRANSFER,
    RULE_WITH(imm_at_most, 3, 3, 1, GO_ON, "'tail' flag (operand 3) must be an immediate 0 or 1"),
    {},
};

RuleTable memory_rules = {
    [GENERIC(LOAD)] = RULES(
        ACCESS, RULE(value_holds_mem, 0, 0, GO_ON, "load memory size cannot exceed result size"),
        RULE(range_suits, 0, 0, GO_ON, "range is incompatible with the result type"), NO_RELEASE),
    [GENERIC(SEXTLOAD)] = extending_load,
    [GENERIC(ZEXTLOAD)] = extending_load,
    [GENERIC(STORE)] = RULES(
        ACCESS, RULE(value_holds_mem, 0, 0, GO_ON, "store memory size cannot exceed value size"),
        RULE_WITH(avoids_order, 0, 0, ORDER_ACQUIRE, GO_ON,
                  "atomic store cannot use acquire ordering")),

    [GENERIC(MEMCPY)] = transfer_by_call,
    [GENERIC(MEMMOVE)] = transfer_by_call,
    [GENERIC(MEMCPY_INLINE)] = RULES(TRANSFER),
    [GENERIC(MEMSET)] = FILL("memset"),
    [GENERIC(BZERO)] = FILL("bzero"),
    [GENERIC(PREFETCH)] = RULES(
        MUST(0, IS_POINTER, STOP | BLAME_A, "addr operand must be a pointer"),
        RULE_WITH(imm_at_most, 1, 1, 1, STOP | BLAME_A, "rw operand must be an immediate 0-1"),
        RULE_WITH(imm_at_most, 2, 2, 3, STOP | BLAME_A,
                  "locality operand must be an immediate 0-3"),
        RULE_WITH(imm_at_most, 3, 3, 1, STOP | BLAME_A,
                  "cache type operand must be an immediate 0-1")),

    [GENERIC(PTR_ADD)] =
        RULES(ONLY_IF(0, 1, IS_TYPED), ONLY_IF(2, 2, IS_TYPED),
              MUST(1, OF_POINTERS, GO_ON, "gep first operand must be a pointer"),
              MUST_NOT(2, OF_POINTERS, GO_ON, "gep offset operand must not be a pointer"),
              ONLY_IF(1, 1, OF_POINTERS),
              RULE(is_index_for, 2, 1, GO_ON,
                   "gep offset operand must match index size for address space")),
    [GENERIC(PTRMASK)] = RULES(ONLY_IF(0, 1, IS_TYPED), ONLY_IF(2, 2, IS_TYPED),
                               MUST(0, OF_POINTERS, GO_ON, "ptrmask result type must be a pointer"),
                               MUST(2, OF_SCALARS, GO_ON, "ptrmask mask type must be an integer"),
                               SAME_LANES(0, 2, GO_ON)),
    [GENERIC(DYN_STACKALLOC)] =
        RULES(MUST(0, IS_POINTER, STOP, "dst operand 0 must be a pointer type"),
              MUST(1, IS_SCALAR, STOP, "src operand 1 must be a scalar reg type"),
              MUST(2, IS_IMM, STOP, "src operand 2 must be an immediate type")),
    [GENERIC(CONSTANT_POOL)] =
        RULES(MUST(1, IS_POOL_ENTRY, GO_ON, "Src operand 1 must be a constant pool index"),
              MUST(0, IS_POINTER, GO_ON, "Dst operand 0 must be a pointer")),
    [GENERIC(PTRAUTH_GLOBAL_VALUE)] =
        RULES(MUST(1, IS_POINTER, BLAME_A, "addr operand must be a pointer")),
    [GENERIC(JUMP_TABLE)] =
        RULES(MUST(1, IS_JUMP_TABLE, NAME_FIRST, "source operand must be a jump table index"),
              MUST(0, IS_POINTER, NAME_FIRST, "dest operand must have a pointer type")),
    [GENERIC(BRJT)] = RULES(
        MUST(0, IS_POINTER, NAME_FIRST, "src operand 0 must be a pointer type"),
        MUST(1, IS_JUMP_TABLE, NAME_FIRST, "src operand 1 must be a jump table index"),
        RULE(is_non_pointer_reg, 2, 2, NAME_FIRST, "src operand 2 must be a scalar reg type")),
};
