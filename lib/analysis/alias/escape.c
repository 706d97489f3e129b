/* Whether code that cannot name a local object could still get a pointer that may access it.
 * Revealing the bare address, as a comparison does, is not enough for that. */
#include "lib/analysis/alias/state.h"

enum {
    MAX_USES = 100,
};

/* The parts of a pointer that `captures(...)` lists. The fuller of each pair includes the other. */
enum {
    PART_IS_NULL = 1,
    PART_ADDRESS = 2 | PART_IS_NULL,
    PART_READ_ACCESS = 4,
    PART_ACCESS = 8 | PART_READ_ACCESS,
    ALL_PARTS = PART_ADDRESS | PART_ACCESS,
};

/* What one use does with a pointer. */
typedef struct {
    uint8_t leaked, in_result;
} Fate;

static Fate parse_captures(Str list)
{
    Fate fate = {};
    bool of_result = false;
    while (list.len) {
        Str word = str_trim(str_split(&list, ','));
        of_result |= str_consume(&word, STR("ret:"));
        word = str_trim(word);
        *(of_result ? &fate.in_result : &fate.leaked) |=
            str_is(word, "address_is_null")   ? PART_IS_NULL
            : str_is(word, "address")         ? PART_ADDRESS
            : str_is(word, "read_provenance") ? PART_READ_ACCESS
            : str_is(word, "provenance")      ? PART_ACCESS
                                              : 0;
    }
    if (!of_result)
        fate.in_result = fate.leaked;
    return fate;
}

static bool is_block_operation(const IrCall *call)
{
    return ir_calls_intrinsic(call, "llvm.memcpy") || ir_calls_intrinsic(call, "llvm.memmove") ||
           ir_calls_intrinsic(call, "llvm.memset");
}

static Fate declared_fate(AliasAnalysis *aa, const IrCall *call, uint32_t position)
{
    /* LLVM knows these, even where a declaration leaves their attributes out. */
    if (is_block_operation(call) || ir_calls_intrinsic(call, "llvm.lifetime") ||
        ir_calls_intrinsic(call, "llvm.prefetch") || ir_calls_intrinsic(call, "llvm.assume") ||
        ir_argument_attribute(aa->body, call, position, "nocapture"))
        return (Fate){};
    const IrAttribute *captures = ir_argument_attribute(aa->body, call, position, "captures");
    return captures ? parse_captures(captures->value) : (Fate){ALL_PARTS, ALL_PARTS};
}

bool call_may_hand_back(AliasAnalysis *aa, const IrOperation *op)
{
    for (uint32_t i = 0; i < op->call->num_arguments; i++) {
        Fate fate = declared_fate(aa, op->call, i);
        if (fate.in_result & ~fate.leaked)
            return true;
    }
    return false;
}

static bool never_writes(const IrCall *call)
{
    const IrAttribute *memory = ir_call_attribute(call, "memory");
    return memory ? !str_find(memory->value, STR("write"))
                  : ir_call_attribute(call, "readonly") || ir_call_attribute(call, "readnone");
}

static Fate fate_in_call(AliasAnalysis *aa, const IrOperation *op, uint32_t position)
{
    const IrCall *call = op->call;
    if (call_forwards_pointer(call))
        return (Fate){.in_result = ALL_PARTS};
    int64_t is_volatile = 0;
    if (is_block_operation(call) && call->num_arguments == 4)
        integer_constant(op->operands[3], &is_volatile);
    if (is_volatile)
        return (Fate){.leaked = ALL_PARTS};
    if (ir_argument_attribute(aa->body, call, position, "byval"))
        return (Fate){};
    Fate fate = declared_fate(aa, call, position);
    if (op->type->kind == IR_TYPE_VOID && never_writes(call))
        fate.leaked &= PART_ADDRESS;
    return fate;
}

static Fate fate_in(AliasAnalysis *aa, const IrUse *use)
{
    const IrOperation *op = ir_operation(aa->body, use->user);
    bool is_address = !(op->flags & IR_FLAG_VOLATILE);
    switch (op->opcode) {
    case IR_OP_CALL:
    case IR_OP_INVOKE:
        return fate_in_call(aa, op, use->position);
    case IR_OP_GEP:
    case IR_OP_BITCAST:
    case IR_OP_ADDRSPACE_CAST:
    case IR_OP_PHI:
    case IR_OP_SELECT:
        return (Fate){.in_result = ALL_PARTS};
    case IR_OP_LOAD:
    case IR_OP_ATOMIC_RMW:
    case IR_OP_CMPXCHG:
    case IR_OP_VA_ARG:
        return (Fate){.leaked = is_address && use->position == 0 ? 0 : ALL_PARTS};
    case IR_OP_STORE:
        return (Fate){.leaked = is_address && use->position == 1 ? 0 : ALL_PARTS};
    case IR_OP_ICMP:
    case IR_OP_PTR_TO_ADDR:
    /* What the caller does with the pointer comes after every access here. */
    case IR_OP_RET:
        return (Fate){.leaked = PART_ADDRESS};
    default:
        return (Fate){.leaked = ALL_PARTS};
    }
}

static bool finds_escape(AliasAnalysis *aa, const IrValue *object)
{
    const IrValue *carriers[MAX_USES + 1] = {object};
    uint32_t num_carriers = 1, num_uses = 0;
    for (uint32_t next = 0; next < num_carriers; next++) {
        for (const IrUse *use = ir_uses(aa->body, carriers[next]); use; use = use->next) {
            Fate fate = fate_in(aa, use);
            if (++num_uses > MAX_USES || fate.leaked & PART_ACCESS)
                return true;
            bool is_new = fate.in_result & ~fate.leaked;
            for (uint32_t i = 0; is_new && i < num_carriers; i++)
                is_new = carriers[i] != use->user;
            if (is_new)
                carriers[num_carriers++] = use->user;
        }
    }
    return false;
}

bool object_may_escape(AliasAnalysis *aa, Pointer *object)
{
    if (object->escape == ESCAPE_NOT_ASKED)
        object->escape =
            !object->is_local || finds_escape(aa, object->value) ? ESCAPE_POSSIBLE : ESCAPE_NEVER;
    return object->escape == ESCAPE_POSSIBLE;
}
