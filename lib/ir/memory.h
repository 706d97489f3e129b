/* Memory operands: what an instruction is known to load or store. They are immutable once an
 * instruction holds them, so instructions may share them. */
#pragma once

#include "lib/ir/operand.h"
#include "lib/ir/type.h"

typedef enum : uint8_t {
    MEM_BASE_UNKNOWN,
    MEM_BASE_VALUE, /* value: a pointer in the IR module */
    MEM_BASE_STACK,
    MEM_BASE_GOT,
    MEM_BASE_JUMP_TABLE,
    MEM_BASE_CONSTANT_POOL,
    MEM_BASE_FRAME_OBJECT,      /* frame_index */
    MEM_BASE_GLOBAL_CALL_ENTRY, /* global */
    MEM_BASE_SYMBOL_CALL_ENTRY, /* symbol */
    MEM_BASE_CUSTOM,            /* symbol: the target's name for it */
} MemBaseKind;

typedef enum {
    ORDER_NOT_ATOMIC,
    ORDER_UNORDERED,
    ORDER_MONOTONIC,
    ORDER_ACQUIRE,
    ORDER_RELEASE,
    ORDER_ACQUIRE_RELEASE,
    ORDER_SEQUENTIAL,
} AtomicOrder;

typedef struct MemOperand {
    MemBaseKind base_kind;
    AtomicOrder order : 4, failure_order : 4;
    bool is_load : 1, is_store : 1, is_volatile : 1, is_non_temporal : 1, is_dereferenceable : 1;
    bool is_invariant : 1;
    bool states_space_zero : 1; /* `addrspace 0`, where the base implies another */
    uint8_t base_align_log2;
    Type type;             /* none if the size is unknown */
    uint32_t target_flags; /* values of TargetTables.memory_flags */
    uint32_t address_space;
    union {
        const struct IrValue *value;
        const struct IrGlobal *global;
        const struct Symbol *symbol;
        int32_t frame_index;
    };
    int64_t offset;
    const struct Symbol *sync_scope; /* nullptr for the whole system */
    const struct Metadata *tbaa, *alias_scope, *noalias, *noalias_address_space, *range;
} MemOperand;

typedef struct {
    const MemOperand *data;
    uint32_t len;
} MemOperands;

/* Neither volatile nor ordered by atomicity. */
static inline bool mem_is_unordered(const MemOperand *mem)
{
    return !mem->is_volatile && mem->order <= ORDER_UNORDERED;
}

/* The alignment of the access itself: that of its base, lowered by the offset. */
static inline unsigned mem_align_log2(const MemOperand *mem)
{
    return lowest_bit((UINT64_C(1) << mem->base_align_log2) | (uint64_t)mem->offset);
}
