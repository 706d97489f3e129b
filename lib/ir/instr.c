#include "lib/ir/instr.h"

#include "lib/ir/effects.h"
#include "lib/ir/uses.h"

static const InstrExtra no_extra;

/* An operand array follows a pointer to its owner, which is how operand_instr finds it. */
static Operand *operands_at(void *memory, Instr *owner)
{
    Instr **header = memory;
    *header = owner;
    return (Operand *)(void *)(header + 1);
}

static size_t operands_size(uint32_t capacity)
{
    return sizeof(Instr *) + (size_t)capacity * sizeof(Operand);
}

Instr *instr_create(Block *block, Opcode opcode, uint32_t capacity)
{
    Func *fn = block->fn;
    Instr *instr = arena_alloc(fn->arena, sizeof(Instr) + operands_size(capacity));
    *instr = (Instr){.block = block,
                     .desc = opcode_desc(fn->st, opcode),
                     .ops = operands_at(instr + 1, instr),
                     .extra = &no_extra,
                     .cap_ops = capacity,
                     .id = fn->num_instr_ids++,
                     .loc = NO_LOC,
                     .opcode = opcode};
    return instr;
}

Instr *instr_build(Block *block, Instr *before, Opcode opcode, const Instr *origin)
{
    const InstrDesc *desc = opcode_desc(block->fn->st, opcode);
    Instr *instr = instr_create(block, opcode,
                                (uint32_t)desc->num_operands + desc->num_implicit_defs +
                                    desc->num_implicit_uses);
    instr_add_implicit_operands(instr);
    if (origin) {
        instr->loc = origin->loc;
        if (origin->extra->debug_loc)
            instr_edit_extra(instr)->debug_loc = origin->extra->debug_loc;
    }
    instr_insert(block, before, instr);
    return instr;
}

Instr *instr_clone(const Instr *instr)
{
    Instr *copy = instr_create(instr->block, instr->opcode, instr->num_ops);
    memcpy(copy->ops, instr->ops, instr->num_ops * sizeof(Operand));
    copy->num_ops = instr->num_ops;
    copy->flags = instr->flags;
    copy->loc = instr->loc;
    if (instr->extra != &no_extra) {
        *instr_edit_extra(copy) = *instr->extra;
        instr_edit_extra(copy)->debug_number = 0;
    }
    return copy;
}

void instr_set_opcode(Instr *instr, Opcode opcode)
{
    instr->opcode = opcode;
    instr->desc = opcode_desc(instr_subtarget(instr), opcode);
}

InstrExtra *instr_edit_extra(Instr *instr)
{
    if (instr->extra == &no_extra)
        instr->extra = ARENA_NEW(instr_func(instr)->arena, InstrExtra);
    return (InstrExtra *)instr->extra;
}

/* Splices the linked run from `first` to `last` into or out of a block's list. */
static void link_run(Block *block, Instr *before, Instr *first, Instr *last)
{
    first->prev = before ? before->prev : block->last;
    last->next = before;
    *(first->prev ? &first->prev->next : &block->first) = first;
    *(before ? &before->prev : &block->last) = last;
}

static void unlink_run(Instr *first, Instr *last)
{
    Block *block = first->block;
    *(first->prev ? &first->prev->next : &block->first) = last->next;
    *(last->next ? &last->next->prev : &block->last) = first->prev;
}

void instr_insert(Block *block, Instr *before, Instr *instr)
{
    assert(!instr->is_placed);
    link_run(block, before, instr, instr);
    instr->block = block;
    instr->is_placed = true;
    instr->bundled_with_prev = instr->bundled_with_next = before && before->bundled_with_prev;
    FOR_EACH_OPERAND(op, instr) {
        if (operand_is_reg(op))
            use_list_add(block->fn, op);
    }
}

void instr_remove(Instr *instr)
{
    assert(instr->is_placed);
    if (instr->bundled_with_prev && !instr->bundled_with_next)
        instr->prev->bundled_with_next = false;
    if (instr->bundled_with_next && !instr->bundled_with_prev)
        instr->next->bundled_with_prev = false;
    unlink_run(instr, instr);
    instr->prev = instr->next = nullptr;
    instr->is_placed = instr->bundled_with_prev = instr->bundled_with_next = false;
    FOR_EACH_OPERAND(op, instr) {
        if (operand_is_reg(op))
            use_list_remove(instr_func(instr), op);
    }
}

void instr_erase(Instr *instr)
{
    while (instr->bundled_with_next && !instr->bundled_with_prev)
        instr_remove(instr->next);
    instr_remove(instr);
}

void instr_move(Block *block, Instr *before, Instr *instr)
{
    if (before == instr)
        return;
    Instr *last = instr;
    while (last->bundled_with_next)
        last = last->next;
    unlink_run(instr, last);
    link_run(block, before, instr, last);
    FOR_EACH_IN_BUNDLE(member, instr)
        member->block = block;
}

void instr_bundle_with_prev(Instr *instr)
{
    instr->bundled_with_prev = instr->prev->bundled_with_next = true;
}

/* Copies an operand to `to`, at `position`, and points its use list and its tied partner there. */
static void relocate(Instr *instr, Operand *to, const Operand *from, uint32_t position)
{
    *to = *from;
    to->position = position & MAX_OPERANDS;
    if (instr->is_placed && operand_is_reg(to))
        use_list_moved(instr_func(instr), to, from);
    if (to->tied)
        instr->ops[to->tied - 1].tied = (uint16_t)(position + 1);
}

static void grow_operands(Instr *instr)
{
    instr->cap_ops = MAX(instr->cap_ops * 2, 4);
    Operand *grown =
        operands_at(arena_alloc(instr_func(instr)->arena, operands_size(instr->cap_ops)), instr);
    for (uint32_t i = 0; i < instr->num_ops; i++)
        relocate(instr, &grown[i], &instr->ops[i], i);
    instr->ops = grown;
}

Operand *instr_add_operand(Instr *instr, Operand op)
{
    if (instr->num_ops == instr->cap_ops)
        grow_operands(instr);
    uint32_t at = instr->num_ops++;
    if (!op.is_implicit && !instr_is_inline_asm(instr))
        for (; at && instr->ops[at - 1].is_implicit; at--)
            relocate(instr, &instr->ops[at], &instr->ops[at - 1], at);

    Operand *added = &instr->ops[at];
    *added = op;
    added->position = at & MAX_OPERANDS;
    added->tied = 0;
    if (!operand_is_reg(added))
        return added;
    if (instr->is_placed)
        use_list_add(instr_func(instr), added);
    added->is_debug |= !added->is_def && instr_is_debug(instr);
    if (!added->is_implicit && at < instr->desc->num_operands) {
        const OperandDesc *wanted = &instr->desc->operands[at];
        added->is_early_clobber |= wanted->is_early_clobber;
        if (!added->is_def && wanted->tied_to >= 0)
            instr_tie(instr, (uint32_t)wanted->tied_to, at);
    }
    return added;
}

void instr_add_implicit_operands(Instr *instr)
{
    for (unsigned i = 0; i < instr->desc->num_implicit_defs; i++)
        instr_add_operand(instr, implicit_def_operand(instr->desc->implicit_defs[i]));
    for (unsigned i = 0; i < instr->desc->num_implicit_uses; i++)
        instr_add_operand(instr, implicit_use_operand(instr->desc->implicit_uses[i]));
}

void instr_remove_operand(Instr *instr, uint32_t position)
{
    assert(position < instr->num_ops);
    instr_untie(instr, position);
    if (instr->is_placed && operand_is_reg(&instr->ops[position]))
        use_list_remove(instr_func(instr), &instr->ops[position]);
    instr->num_ops--;
    for (uint32_t at = position; at < instr->num_ops; at++)
        relocate(instr, &instr->ops[at], &instr->ops[at + 1], at);
}

void instr_tie(Instr *instr, uint32_t def_position, uint32_t use_position)
{
    assert(MAX(def_position, use_position) <= MAX_TIED_POSITION);
    instr->ops[def_position].tied = (uint16_t)(use_position + 1);
    instr->ops[use_position].tied = (uint16_t)(def_position + 1);
}

void instr_untie(Instr *instr, uint32_t position)
{
    Operand *op = &instr->ops[position];
    if (op->tied)
        instr->ops[op->tied - 1].tied = 0;
    op->tied = 0;
}
