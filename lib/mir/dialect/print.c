/* Prints an instruction in an older release's terms, by way of a stand-in that has its operands. */
#include "lib/mir/dialect/older.h"

/* The stand-in, and for each of its operands the text to print instead, or nothing. */
typedef struct {
    Instr *instr;
    Str *spellings;
} StandIn;

static void push(StandIn *old, Operand op, Str spelling)
{
    op.position = old->instr->num_ops++ & MAX_OPERANDS;
    old->instr->ops[op.position] = op;
    old->spellings[op.position] = spelling;
}

static bool is_unchanged(const Operand *op, const Operand *read)
{
    return op->position == read->position && operands_identical(op, read) &&
           op->is_dead == read->is_dead && op->is_kill == read->is_kill &&
           op->is_undef == read->is_undef;
}

static void push_copy(StandIn *old, const WrittenInstr *written, const Operand *op)
{
    Operand copy = *op;
    const InstrDesc *desc = old->instr->desc;
    /* Such a tie is never printed, and would look undeclared at another position. */
    if (operand_is_use(op) && op->tied - 1 == desc_tied_to(desc, op->position) &&
        op->position != old->instr->num_ops)
        copy.tied = 0;
    Str spelling = {};
    VEC_FOR_EACH(spelt, &written->spelt)
        if (is_unchanged(op, &spelt->value))
            spelling = spelt->text;
    push(old, copy, spelling);
}

/* Whether the layout can say all that `instr` does; a pass may have used a newer operand. */
static bool fits(const Layout *layout, const Instr *instr)
{
    if (layout->refusal || instr->num_ops < instr->desc->num_operands)
        return false;
    for (uint32_t at = 0; at < instr->desc->num_operands; at++) {
        const Operand *op = &instr->ops[at];
        if (strchr(layout->operands, 'a' + (int)at) || (operand_is_use(op) && op->is_undef))
            continue;
        if (!operand_is_imm(op) || (op->imm && (!layout->packed || at != layout->packed)))
            return false;
    }
    return true;
}

static void push_explicit(StandIn *old, const WrittenInstr *written, const Layout *layout,
                          const Instr *instr)
{
    for (const char *slot = layout->operands; *slot; slot++) {
        if (*slot >= 'a')
            push_copy(old, written, &instr->ops[*slot - 'a']);
        else if (char_is(*slot, CHAR_DIGIT))
            push(old, imm_operand(instr->ops[layout->packed].imm >> (*slot - '0') & 1), (Str){});
        else
            push(old, imm_operand(0), (Str){});
    }
}

static bool is_gained(const Older *older, const Instr *instr, const Operand *op)
{
    if (!op->is_implicit || older->wrote_gained_operand)
        return false;
    for (uint32_t at = 0; at < older->hooks->gained_operands.len; at++) {
        const GainedOperand *row = &older->hooks->gained_operands.data[at];
        if (row->reg == op->reg && older_has_gained(older, row, instr->desc) &&
            row->is_def == op->is_def)
            return true;
    }
    return false;
}

static bool has_gained(const Older *older, const Instr *instr)
{
    FOR_EACH_OPERAND(op, instr)
        if (is_gained(older, instr, op))
            return true;
    return false;
}

void older_write_instr(const Printer *w, const Instr *instr)
{
    Older *older = w->older;
    Arena *arena = w->fn->arena;
    WrittenInstr written = {};
    if (instr->id < older->instrs.len && older->instrs.data[instr->id].opcode == instr->opcode)
        written = older->instrs.data[instr->id];
    InstrDesc desc = *instr->desc;
    desc.name = written.name.len ? written.name : older_opcode_name(older, instr->desc);

    Layout layout = {};
    bool is_rearranged = !written.has_newest_layout && older_layout(older, instr->desc, &layout) &&
                         fits(&layout, instr);
    if (!is_rearranged && !written.all_operands.len && !written.spelt.len &&
        str_equal(desc.name, instr->desc->name) && !has_gained(older, instr)) {
        write_instr(w, instr);
        return;
    }
    uint32_t capacity = instr->num_ops + (uint32_t)strlen(layout.operands) + 1, next = 0;
    StandIn old = {instr_create(instr->block, instr->opcode, capacity),
                   ARENA_ARRAY(arena, Str, capacity)};
    old.instr->flags = instr->flags;
    old.instr->extra = instr->extra;
    old.instr->desc = &desc;
    if (written.all_operands.len) {
        push(&old, imm_operand(0), written.all_operands);
        next = instr->num_ops;
    } else if (is_rearranged) {
        push_explicit(&old, &written, &layout, instr);
        next = desc.num_operands;
    }
    for (; next < instr->num_ops; next++)
        if (!is_gained(older, instr, &instr->ops[next]))
            push_copy(&old, &written, &instr->ops[next]);

    Printer printer = *w;
    printer.spellings = old.spellings;
    write_instr(&printer, old.instr);
}
