/* Brings the operands of the instruction being read into LLVM 22's layout. */
#include "lib/mir/dialect/older.h"
#include "lib/module/metadata.h"

bool older_layout(const Older *older, const InstrDesc *desc, Layout *layout)
{
    const DialectHooks *hooks = older->hooks;
    if (!older_until(older, RELEASE_19))
        return false;
    for (uint32_t at = 0; at < hooks->layouts.len; at++) {
        const OlderLayout *row = &hooks->layouts.data[at];
        if (row->opcode == desc->opcode && older_until(older, row->until)) {
            *layout = row->layout;
            return true;
        }
    }
    return hooks->family_layout && hooks->family_layout(desc, older->dialect.release, layout);
}

bool older_has_gained(const Older *older, const GainedOperand *row, const InstrDesc *desc)
{
    return older_until(older, row->until) &&
           (row->opcode == ANY_OPCODE || row->opcode == desc->opcode) &&
           (row->is_def ? desc_implicitly_defines : desc_implicitly_uses)(desc, row->reg);
}

Str older_operand_text(const Parser *p, uint32_t position)
{
    const Older *older = p->older;
    return older->operand_texts.data[position - (p->operands.len - older->operand_texts.len)];
}

void older_keep_spelling(Parser *p, uint32_t position)
{
    SpeltOperand spelt = {p->operands.data[position], older_operand_text(p, position)};
    spelt.value.position = position & MAX_OPERANDS;
    VEC_PUSH(p->fn->arena, &p->older->current.spelt, spelt);
}

/* Drops a comment that runs to the end of the line. */
static Str without_remark(const char *start, const char *end)
{
    const char *at = start;
    for (bool in_quotes = false; at != end && (in_quotes || *at != ';'); at++)
        in_quotes ^= *at == '"';
    return str_trim(str_between(start, at));
}

void older_end_operand(Parser *p, const char *start)
{
    Older *older = p->older;
    VEC_PUSH(p->fn->arena, &older->operand_texts, without_remark(start, p->at));
    older->wrote_debug_use |= VEC_LAST(&p->operands).is_debug;
    if (older->operand_is_translated)
        older_keep_spelling(p, p->operands.len - 1);
    older->operand_is_translated = false;
}

static bool fill_from_slot(Parser *p, const Layout *layout, uint32_t from, Operand *ops,
                           const char *start)
{
    char slot = layout->operands[from];
    const Operand *old = &p->operands.data[from];
    if (slot >= 'a') {
        ops[slot - 'a'] = *old;
        return true;
    }
    if (slot == '?')
        return true;
    if (!operand_is_imm(old) || (uint64_t)old->imm > (slot != '-'))
        return fail_at(p, start,
                       slot == '-' ? "operand %u of %.*s is gone in LLVM 22, and only 0 can be "
                                     "translated"
                                   : "operand %u of %.*s must be 0 or 1",
                       from, STR_ARG(p->older->current.name));
    if (slot != '-')
        ops[layout->packed].imm |= old->imm << (slot - '0');
    return true;
}

static uint32_t moved_position(const Layout *layout, uint32_t count, const InstrDesc *desc,
                               uint32_t from)
{
    if (from >= count)
        return from - count + desc->num_operands;
    return layout->operands[from] >= 'a' ? (uint32_t)(layout->operands[from] - 'a') : from;
}

static bool rearrange(Parser *p, const Layout *layout, uint32_t count, const char *start)
{
    const InstrDesc *desc = p->desc;
    uint32_t num_implicit = p->operands.len - count, total = desc->num_operands + num_implicit;
    Operand *ops = ARENA_ARRAY(p->fn->arena, Operand, total);
    for (uint32_t at = 0; at < desc->num_operands; at++)
        ops[at] = imm_operand(at == layout->packed ? layout->implied_bits : 0);
    for (uint32_t from = 0; from < count; from++)
        if (!fill_from_slot(p, layout, from, ops, start))
            return false;
    for (uint32_t at = 0; at < desc->num_operands; at++) {
        int def = desc_tied_to(desc, at);
        if (def >= 0 && !strchr(layout->operands, 'a' + (int)at) && operand_is_reg(&ops[def])) {
            ops[at] = use_operand(ops[def].reg, ops[def].subreg);
            ops[at].is_undef = true;
            ops[at].is_renamable = ops[def].is_renamable;
        }
    }
    for (uint32_t at = 0; at < num_implicit; at++)
        ops[desc->num_operands + at] = p->operands.data[count + at];
    VEC_FOR_EACH(tie, &p->ties) {
        tie->use = moved_position(layout, count, desc, tie->use);
        tie->def = moved_position(layout, count, desc, tie->def);
    }
    VEC_FOR_EACH(spelt, &p->older->current.spelt)
        spelt->value.position =
            moved_position(layout, count, desc, spelt->value.position) & MAX_OPERANDS;
    VEC_RESERVE(p->fn->arena, &p->operands, total);
    memcpy(p->operands.data, ops, total * sizeof *ops);
    p->operands.len = total;
    return true;
}

/* Where operands have been added since, today's layout is taken too. Where they have been lost it
 * is not, or one operand too many would make any file an old one. */
static bool translate_layout(Parser *p, const char *start)
{
    Layout layout = {};
    if (!older_layout(p->older, p->desc, &layout))
        return true;
    uint32_t count = 0, expected = (uint32_t)strlen(layout.operands);
    while (count < p->operands.len && !p->operands.data[count].is_implicit)
        count++;
    if (layout.refusal && count != p->desc->num_operands)
        return fail_at(p, start, "%.*s cannot be translated: %s", STR_ARG(p->older->current.name),
                       layout.refusal);
    p->older->current.has_newest_layout = count != expected;
    if (layout.refusal || (count != expected && expected <= p->desc->num_operands))
        return true;
    if (count != expected)
        return fail_at(p, start, "in LLVM %u %.*s has %u explicit operands, not %u",
                       release_number(p->older->dialect.release), STR_ARG(p->older->current.name),
                       expected, count);
    if (expected > p->desc->num_operands)
        older_note(p->older, EVIDENCE_SURPLUS);
    return rearrange(p, &layout, count, start);
}

static bool has_operand(const Parser *p, Reg reg, bool is_def)
{
    VEC_FOR_EACH(op, &p->operands)
        if (operand_is_reg(op) && op->reg == reg && op->is_def == is_def)
            return true;
    return false;
}

/* In front of the other implicit operands, which is where the opcodes declare all of these. */
static void add_implicit(Parser *p, Reg reg, bool is_def)
{
    uint32_t at = 0;
    while (at < p->operands.len &&
           (!p->operands.data[at].is_implicit || (!is_def && p->operands.data[at].is_def)))
        at++;
    VEC_INSERT(p->fn->arena, &p->operands, at,
               is_def ? implicit_def_operand(reg) : implicit_use_operand(reg));
    VEC_FOR_EACH(tie, &p->ties) {
        tie->use += tie->use >= at;
        tie->def += tie->def >= at;
    }
}

static void add_gained_operands(Parser *p)
{
    Older *older = p->older;
    for (uint32_t at = 0; at < older->hooks->gained_operands.len; at++) {
        const GainedOperand *row = &older->hooks->gained_operands.data[at];
        if (!older_has_gained(older, row, p->desc))
            continue;
        if (has_operand(p, row->reg, row->is_def))
            older->wrote_gained_operand = true;
        else
            add_implicit(p, row->reg, row->is_def);
    }
}

/* `1, 0, !var, !expr` has become `!var, !expr, dbg-instr-ref(1, 0)`, in which the expression must
 * name its argument. */
static bool translate_instr_ref(Parser *p, const char *start)
{
    Operand *ops = p->operands.data;
    if (p->operands.len != 4 || p->older->operand_texts.len != 4 || !operand_is_imm(&ops[0]) ||
        !operand_is_imm(&ops[1]) || ops[3].kind != OPERAND_METADATA ||
        md_kind(ops[3].metadata) != MD_EXPRESSION)
        return true;
    older_note(p->older, EVIDENCE_SURPLUS);
    p->older->current.all_operands =
        str_between(older_operand_text(p, 0).ptr, str_end(older_operand_text(p, 3)));
    Buf old = {};
    md_print(&old, p->fn->ir_body, ops[3].metadata);
    Str rest = str_drop(buf_view(&old), strlen("!DIExpression("));
    Str text = str_format(p->fn->arena, "!DIExpression(DW_OP_LLVM_arg, 0%s%.*s",
                          rest.len > 1 ? ", " : "", STR_ARG(rest));
    buf_free(&old);
    IrError error = {};
    Operand ref = {
        .kind = OPERAND_DEBUG_INSTR_REF, .index = (int32_t)ops[0].imm, .imm = ops[1].imm};
    ops[0] = ops[2];
    ops[1] = ops[3];
    ops[1].metadata = md_parse(p->fn->ir_body, &text, &error);
    ops[2] = ref;
    p->operands.len = 3;
    return ops[1].metadata || fail_at(p, start, "%s", error.message);
}

bool older_translate_operands(Parser *p, const char *start)
{
    Opcode opcode = p->desc->opcode;
    if (opcode == OP_INLINEASM || opcode == OP_INLINEASM_BR)
        return older_translate_asm(p);
    if (opcode == OP_DBG_INSTR_REF)
        return !older_until(p->older, RELEASE_14) || translate_instr_ref(p, start);
    if (!translate_layout(p, start))
        return false;
    add_gained_operands(p);
    return true;
}

void older_keep_pointer(Parser *p, const char *start)
{
    Older *older = p->older;
    while (older->mem_pointer_texts.len < p->mems.len)
        VEC_PUSH(p->fn->arena, &older->mem_pointer_texts, (Str){});
    VEC_LAST(&older->mem_pointer_texts) = str_trim(str_between(start, p->at));
}

void older_end_instr(Parser *p, const Instr *instr)
{
    Older *older = p->older;
    Arena *arena = p->fn->arena;
    older->current.opcode = instr->opcode;
    if (!older->dialect.upgrades) {
        assert(instr->id == older->instrs.len);
        VEC_PUSH(arena, &older->instrs, older->current);
        bool is_first;
        MapValue *first =
            int_map_insert(arena, &older->first_with_opcode, instr->opcode, &is_first);
        if (is_first)
            first->number = instr->id;
    }
    for (uint32_t at = 0; at < older->mem_pointer_texts.len; at++)
        if (older->mem_pointer_texts.data[at].len)
            int_map_insert(arena, &older->pointer_texts, (uintptr_t)&instr->extra->mems.data[at],
                           nullptr)
                ->constant = arena_copy(arena, &older->mem_pointer_texts.data[at], sizeof(Str));
    older->mem_pointer_texts.len = 0;
    older->current = (WrittenInstr){};
    older->operand_texts.len = 0;
}
