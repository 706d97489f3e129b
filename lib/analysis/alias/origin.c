/* Follows a pointer back to the object that it points into, and says what kind of object that is.
 */
#include "lib/analysis/alias/state.h"

enum {
    /* Reached only in unreachable code, where a cast may be of itself. */
    MAX_COPY_STEPS = 1 << 12,
};

static bool marks_invariant_group(const IrCall *call)
{
    return ir_calls_intrinsic(call, "llvm.launder.invariant.group") ||
           ir_calls_intrinsic(call, "llvm.strip.invariant.group");
}

bool call_forwards_pointer(const IrCall *call)
{
    return call->num_arguments &&
           (marks_invariant_group(call) || ir_calls_intrinsic(call, "llvm.threadlocal.address") ||
            ir_calls_intrinsic(call, "llvm.amdgcn.make.buffer.rsrc"));
}

static bool has_zero_indices(const IrOperation *gep)
{
    int64_t index;
    for (uint32_t i = 1; i < gep->num_operands; i++)
        if (!integer_constant(gep->operands[i], &index) || index)
            return false;
    return true;
}

/* The operand that has the same address as the result, or nullptr. */
static const IrValue *copied_operand(AliasAnalysis *aa, const IrOperation *op)
{
    if (op->call) {
        for (uint32_t i = 0; i < op->call->num_arguments; i++)
            if (ir_argument_attribute(aa->body, op->call, i, "returned"))
                return op->operands[i];
        return op->num_operands && marks_invariant_group(op->call) ? op->operands[0] : nullptr;
    }
    bool is_copy = op->opcode == IR_OP_BITCAST || op->opcode == IR_OP_ADDRSPACE_CAST ||
                   (op->opcode == IR_OP_PHI && op->num_operands == 1) ||
                   (op->opcode == IR_OP_GEP && has_zero_indices(op));
    return is_copy && ir_is_pointer(aa->body, op->operands[0]) ? op->operands[0] : nullptr;
}

const IrValue *pointer_source(AliasAnalysis *aa, const IrValue *value)
{
    const IrGlobal *global = ir_as_global(value);
    if (global)
        return global->kind != IR_GLOBAL_ALIAS || ir_is_interposable(aa->fn->module, global)
                   ? nullptr
                   : ir_aliasee(aa->body, global);
    const IrOperation *op = ir_operation(aa->body, value);
    if (!op)
        return nullptr;
    if (op->opcode == IR_OP_GEP ||
        (op->call && op->num_operands &&
         (call_forwards_pointer(op->call) || ir_calls_intrinsic(op->call, "llvm.ptrmask"))))
        return ir_is_pointer(aa->body, op->operands[0]) ? op->operands[0] : nullptr;
    return copied_operand(aa, op);
}

const IrValue *pointer_root(AliasAnalysis *aa, const IrValue *value)
{
    for (unsigned steps = 0; steps < MAX_POINTER_STEPS; steps++) {
        const IrValue *source = pointer_source(aa, value);
        if (!source)
            break;
        value = source;
    }
    return value;
}

static const IrValue *without_copies(AliasAnalysis *aa, const IrValue *value)
{
    for (unsigned steps = 0; steps < MAX_COPY_STEPS; steps++) {
        const IrOperation *op = ir_operation(aa->body, value);
        const IrValue *original = op ? copied_operand(aa, op) : nullptr;
        if (!original)
            break;
        value = original;
    }
    return value;
}

static bool is_local_object(AliasAnalysis *aa, const IrValue *value)
{
    if (value->kind == IR_VALUE_ARGUMENT) {
        IrAttributes attributes = ((const IrArgument *)value)->attributes;
        return ir_has_attribute(attributes, "noalias") || ir_has_attribute(attributes, "byval");
    }
    const IrOperation *op = ir_operation(aa->body, value);
    return op && (op->opcode == IR_OP_ALLOCA ||
                  (op->call && ir_result_attribute(aa->body, op->call, "noalias")));
}

bool is_identified_object(AliasAnalysis *aa, const IrValue *value)
{
    const IrGlobal *global = ir_as_global(value);
    return global ? global->kind != IR_GLOBAL_ALIAS : is_local_object(aa, value);
}

static bool is_foreign(AliasAnalysis *aa, const IrOperation *op)
{
    if (op->call)
        return !call_forwards_pointer(op->call) && !call_may_hand_back(aa, op);
    return op->opcode == IR_OP_LOAD || op->opcode == IR_OP_INT_TO_PTR ||
           op->opcode == IR_OP_EXTRACT_VALUE || op->opcode == IR_OP_EXTRACT_ELEMENT;
}

/* The record of exactly this value. Its `object` may be unset. */
static Pointer *record_of(AliasAnalysis *aa, const IrValue *value)
{
    MapValue *slot = int_map_insert(aa->arena, &aa->pointers, (uintptr_t)value, nullptr);
    if (slot->pointer)
        return slot->pointer;
    Pointer *pointer = slot->pointer = ARENA_NEW(aa->arena, Pointer);
    const IrOperation *op = ir_operation(aa->body, value);
    const IrConstant *constant = ir_as_constant(value);
    IrConstantKind kind = constant ? constant->kind : IR_CONSTANT_OTHER;
    *pointer = (Pointer){
        .value = value,
        .op = op,
        .is_undefined = kind == IR_CONSTANT_UNDEF || kind == IR_CONSTANT_POISON,
        .is_identified = is_identified_object(aa, value),
        .is_argument = (op && op->opcode == IR_OP_EXTRACT_VALUE ? op->operands[0] : value)->kind ==
                       IR_VALUE_ARGUMENT,
        .is_foreign = op && is_foreign(aa, op),
        .is_invalid_null =
            kind == IR_CONSTANT_ZERO && !constant->type->address_space && !aa->null_is_valid,
    };
    pointer->is_local = pointer->is_identified && value->kind != IR_VALUE_GLOBAL;
    measure_pointer(aa, pointer);
    return pointer;
}

Pointer *pointer_of(AliasAnalysis *aa, const IrValue *value)
{
    Pointer *given = record_of(aa, value);
    if (!given->original) {
        Pointer *original = record_of(aa, without_copies(aa, value));
        original->object = record_of(aa, pointer_root(aa, original->value));
        given->original = original;
    }
    return given->original;
}
