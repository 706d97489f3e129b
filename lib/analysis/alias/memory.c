/* Alias queries as machine code asks them: about memory operands, whose base is an IR pointer or
 * one of the back end's own areas. */
#include "lib/analysis/alias/state.h"

AliasAnalysis *alias_analysis_create(const Func *fn, bool reads_ir)
{
    AliasAnalysis *aa = ARENA_NEW(fn->arena, AliasAnalysis);
    aa->fn = fn;
    aa->arena = fn->arena;
    aa->body = fn->ir_body;
    aa->reads_ir = reads_ir;
    aa->null_is_valid = ir_has_attribute(fn->ir_function->attributes, "null_pointer_is_valid");
    return aa;
}

/* Equal exactly for operands with the same known base. Addresses are aligned and leave the top bits
 * clear, so the kind has room below them. */
static uint64_t base_id(const MemOperand *mem)
{
    uint64_t which = 0;
    if (mem->base_kind == MEM_BASE_FRAME_OBJECT)
        which = (uint32_t)mem->frame_index;
    else if (mem->base_kind == MEM_BASE_VALUE || mem->base_kind > MEM_BASE_FRAME_OBJECT)
        which = (uintptr_t)mem->value;
    return which << 4 | mem->base_kind;
}

static bool ir_can_reach(const AliasAnalysis *aa, const MemOperand *mem)
{
    if (mem->base_kind == MEM_BASE_FRAME_OBJECT)
        return !frame_object(&aa->fn->frame, mem->frame_index)->is_spill_slot;
    return mem->base_kind <= MEM_BASE_STACK;
}

/* The bytes from `from`, an offset no greater than the operand's, to its end. */
static uint64_t reach_from(const MemOperand *mem, int64_t from)
{
    if (!type_is_valid(mem->type) || mem->type.is_scalable)
        return UNKNOWN_SIZE;
    return (uint64_t)mem->offset - (uint64_t)from + type_bytes(mem->type);
}

bool mem_may_alias(AliasAnalysis *aa, const MemOperand *a, const MemOperand *b)
{
    if (a->base_kind == MEM_BASE_UNKNOWN || b->base_kind == MEM_BASE_UNKNOWN)
        return true;
    if (a->base_kind != b->base_kind)
        return a->base_kind == MEM_BASE_VALUE   ? ir_can_reach(aa, b)
               : b->base_kind == MEM_BASE_VALUE ? ir_can_reach(aa, a)
                                                : true;
    int64_t start = MIN(a->offset, b->offset);
    uint64_t a_reach = reach_from(a, start), b_reach = reach_from(b, start);
    if (base_id(a) == base_id(b)) {
        uint64_t later = (uint64_t)MAX(a->offset, b->offset) - (uint64_t)start;
        return a_reach == UNKNOWN_SIZE || b_reach == UNKNOWN_SIZE ||
               (a->offset == start ? a_reach : b_reach) > later;
    }
    if (a->base_kind != MEM_BASE_VALUE || !aa->reads_ir)
        return true;
    return accesses_may_overlap(aa, (Access){pointer_of(aa, a->value), a_reach},
                                (Access){pointer_of(aa, b->value), b_reach});
}

/* For inttoptr (ptrtoint p + ...), gives p. Only what looks like an offset is passed over. */
static const IrValue *pointer_behind_integer(AliasAnalysis *aa, const IrValue *value)
{
    /* The bound matters only in unreachable code, where a sum may contain itself. */
    for (unsigned steps = 0; steps < UINT16_MAX; steps++) {
        const IrOperation *op = ir_operation(aa->body, value);
        if (!op || op->opcode != IR_OP_ADD)
            return op && op->opcode == IR_OP_PTR_TO_INT ? op->operands[0] : nullptr;
        int64_t number;
        const IrValue *addend = op->operands[1];
        if (!integer_constant(addend, &number) && !operation_if(aa, addend, IR_OP_MUL) &&
            !operation_if(aa, addend, IR_OP_PHI))
            break;
        value = op->operands[0];
    }
    return nullptr;
}

/* Empty if not all are identified. */
static MemObjectVec find_objects(AliasAnalysis *aa, const IrValue *start)
{
    MemObjectVec found = {};
    IntMap seen = {};
    VEC(const IrValue *) pending = {};
    for (const IrValue *value = start; value; value = pending.len ? VEC_POP(&pending) : nullptr) {
        value = pointer_root(aa, value);
        bool is_new;
        int_map_insert(aa->arena, &seen, (uintptr_t)value, &is_new);
        if (!is_new)
            continue;
        const IrOperation *op = ir_operation(aa->body, value);
        IrOpcode opcode = op ? op->opcode : IR_OP_OTHER;
        const IrValue *behind =
            opcode == IR_OP_INT_TO_PTR ? pointer_behind_integer(aa, op->operands[0]) : nullptr;
        if (behind) {
            VEC_PUSH(aa->arena, &pending, behind);
        } else if (opcode == IR_OP_PHI || opcode == IR_OP_SELECT) {
            for (uint32_t i = opcode == IR_OP_SELECT; i < op->num_operands; i++)
                VEC_PUSH(aa->arena, &pending, op->operands[i]);
        } else if (is_identified_object(aa, value)) {
            MemOperand whole = {.base_kind = MEM_BASE_VALUE, .value = value};
            VEC_PUSH(aa->arena, &found, (MemObject){base_id(&whole), true});
        } else {
            return (MemObjectVec){};
        }
    }
    return found;
}

static bool add_ir_objects(AliasAnalysis *aa, const IrValue *value, MemObjectVec *objects)
{
    MapValue *known = int_map_insert(aa->arena, &aa->object_lists, (uintptr_t)value, nullptr);
    if (!known->constant) {
        MemObjectVec found = find_objects(aa, value);
        known->constant = arena_copy(aa->arena, &found, sizeof found);
    }
    const MemObjectVec *found = known->constant;
    VEC_FOR_EACH(object, found)
        VEC_PUSH(aa->arena, objects, *object);
    return found->len;
}

bool mem_objects(AliasAnalysis *aa, const MemOperand *mem, MemObjectVec *objects)
{
    if (mem->is_volatile || mem->order != ORDER_NOT_ATOMIC || mem->base_kind == MEM_BASE_UNKNOWN)
        return false;
    if (mem->base_kind == MEM_BASE_VALUE)
        return add_ir_objects(aa, mem->value, objects);
    /* A tail call writes its arguments over the slots of the incoming ones. */
    const Frame *frame = &aa->fn->frame;
    if (frame->has_tail_call || (mem->base_kind == MEM_BASE_FRAME_OBJECT &&
                                 frame_object(frame, mem->frame_index)->is_aliased))
        return false;
    VEC_PUSH(aa->arena, objects, (MemObject){base_id(mem), ir_can_reach(aa, mem)});
    return true;
}
