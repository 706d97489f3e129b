/* One instruction:
 *
 *     defs = flags OPCODE operands, trailers :: memory operands
 *
 * Operands collect in the parser, so that the instruction is allocated once, at its true size. */
#include "lib/ir/effects.h"
#include "lib/mir/body/grammar.h"
#include "lib/mir/body/spellings.h"
#include "lib/mir/dialect/older.h"
#include "lib/module/metadata.h"
#include "lib/target/regs.h"

static inline Operand *new_operand(Parser *p)
{
    VEC_RESERVE(p->fn->arena, &p->operands, p->operands.len + 1);
    return memset(&p->operands.data[p->operands.len++], 0, sizeof(Operand));
}

static bool parse_defs(Parser *p)
{
    while (at_reg_operand(p)) {
        if (!parse_reg_operand(p, new_operand(p), true))
            return false;
        if (!eat_char(p, ','))
            break;
    }
    return !p->operands.len || expect_char(p, '=');
}

COLD static bool unknown_opcode(Parser *p, Str name)
{
    if (!is_plain_word(name))
        return fail(p, "expected a machine instruction");
    return fail(p, "unknown machine instruction name '%.*s'", STR_ARG(name));
}

static inline const InstrDesc *find_opcode(const Parser *p, Str name)
{
    return UNLIKELY(p->older) ? older_find_opcode(p->older, p->tables, name)
                              : name_index_find(p->tables->instr_names, name);
}

static bool parse_flags_and_opcode(Parser *p, uint32_t *flags)
{
    for (;;) {
        Str word = peek_word(p);
        int flag = *p->at >= 'a' ? find_word(word, instr_flag_words, NUM_INSTR_FLAG_WORDS) : -1;
        if (flag < 0 && !(p->desc = find_opcode(p, word)))
            return unknown_opcode(p, word);
        advance(p, str_end(word));
        if (flag < 0)
            return true;
        *flags |= UINT32_C(1) << flag;
    }
}

/* Whether the comma-separated part of the instruction ends here. */
static inline bool at_list_end(const Parser *p)
{
    return at_line_end(p) || *p->at == '{' || has_prefix(p->at, "::");
}

static inline bool at_trailer(const char *at)
{
    switch (*at) {
    case 'd':
        return is_word(at, "debug-location") || is_word(at, "debug-instr-number") ||
               is_word(at, "deactivation-symbol");
    case 'p':
        return is_word(at, "pre-instr-symbol") || is_word(at, "post-instr-symbol") ||
               is_word(at, "pcsections");
    case 'c':
        return is_word(at, "cfi-type");
    case 'h':
        return is_word(at, "heap-alloc-marker");
    case 'm':
        return is_word(at, "mmra");
    default:
        return false;
    }
}

static inline bool end_list_item(Parser *p)
{
    return eat_char(p, ',') || at_list_end(p) ||
           fail(p, "expected ',' before the next machine operand");
}

static bool parse_symbol_trailer(Parser *p, const Symbol **symbol)
{
    if (!has_prefix(p->at, "<mcsymbol "))
        return fail(p, "expected a symbol after 'pre-instr-symbol'");
    return parse_mc_symbol(p, symbol) && end_list_item(p);
}

static bool parse_node_trailer(Parser *p, const Metadata **node)
{
    return parse_metadata(p, node) && end_list_item(p);
}

/* The comma after a number is optional. */
static bool parse_number_trailer(Parser *p, uint32_t *number, const char *complaint)
{
    if (!parse_u32(p, number, complaint))
        return false;
    eat_char(p, ',');
    return true;
}

static bool parse_deactivation_symbol(Parser *p, const IrGlobal **global)
{
    if (!parse_global(p, global))
        return false;
    eat_char(p, ',');
    return true;
}

static bool parse_debug_location(Parser *p, const Metadata **node)
{
    if (!at_metadata_ref(p) && !is_word(p->at, "!DILocation"))
        return fail(p, "expected a metadata node after 'debug-location'");
    return parse_metadata(p, node) &&
           (md_kind(*node) == MD_LOCATION || fail(p, "referenced metadata is not a DILocation"));
}

/* Each trailer is optional, but their order is fixed. */
static bool parse_trailers(Parser *p, InstrExtra *extra)
{
    if (!is_word(p->at, "debug-location") &&
        ((eat_word(p, "pre-instr-symbol") && !parse_symbol_trailer(p, &extra->pre_symbol)) ||
         (eat_word(p, "post-instr-symbol") && !parse_symbol_trailer(p, &extra->post_symbol)) ||
         (eat_word(p, "heap-alloc-marker") && !parse_node_trailer(p, &extra->heap_alloc_marker)) ||
         (eat_word(p, "pcsections") && !parse_node_trailer(p, &extra->pc_sections)) ||
         (eat_word(p, "mmra") && !parse_node_trailer(p, &extra->mmra)) ||
         (eat_word(p, "cfi-type") &&
          !parse_number_trailer(p, &extra->cfi_type,
                                "expected an integer literal after 'cfi-type'")) ||
         (eat_word(p, "deactivation-symbol") &&
          !parse_deactivation_symbol(p, &extra->deactivation_symbol)) ||
         (eat_word(p, "debug-instr-number") &&
          !parse_number_trailer(p, &extra->debug_number,
                                "expected an integer literal after 'debug-instr-number'"))))
        return false;
    if (eat_word(p, "debug-location") && !parse_debug_location(p, &extra->debug_loc))
        return false;
    return at_list_end(p) || fail(p, "expected the end of the machine instruction");
}

static bool parse_mem_operands(Parser *p, InstrExtra *extra)
{
    advance(p, p->at + strlen("::"));
    p->mems.len = 0;
    while (!at_line_end(p)) {
        VEC_RESERVE(p->fn->arena, &p->mems, p->mems.len + 1);
        if (!parse_mem_operand(p, &p->mems.data[p->mems.len++]))
            return false;
        /* llc prints a brace here after any opcode, but reads it only after BUNDLE. */
        if (at_line_end(p) ||
            (*p->at == '{' && (p->desc->opcode == OP_BUNDLE || !p->fn->llc_compat)))
            break;
        if (!eat_char(p, ','))
            return fail(p, "expected ',' before the next machine memory operand");
    }
    if (p->mems.len)
        extra->mems = (MemOperands){
            arena_copy(p->fn->arena, p->mems.data, p->mems.len * sizeof(MemOperand)), p->mems.len};
    return true;
}

static bool names_reg(const Parser *p, Reg reg, bool is_def)
{
    /* From the back, where implicit operands are. */
    for (uint32_t i = p->operands.len; i--;) {
        const Operand *op = &p->operands.data[i];
        if (op->reg == reg && operand_is_reg(op) && op->is_def == is_def)
            return true;
    }
    return false;
}

COLD static bool accept_stand_in(Parser *p, Reg reg, bool is_def, const char *at)
{
    const Subtarget *st = p->fn->st;
    Reg other =
        p->format->implicit_stand_in ? p->format->implicit_stand_in(st, p->desc, reg) : NO_REG;
    return (other && names_reg(p, other, is_def)) ||
           fail_at(p, at, "missing implicit register operand '%s $%.*s'",
                   is_def ? "implicit-def" : "implicit", STR_ARG(reg_desc(st, reg)->name));
}

static bool check_implicit_operands(Parser *p, const char *at)
{
    const InstrDesc *desc = p->desc;
    if (desc->flags & (DESC_VARIADIC | DESC_CALL))
        return true;
    for (unsigned i = 0; i < desc->num_implicit_defs; i++)
        if (!names_reg(p, desc->implicit_defs[i], true) &&
            !accept_stand_in(p, desc->implicit_defs[i], true, at))
            return false;
    for (unsigned i = 0; i < desc->num_implicit_uses; i++)
        if (!names_reg(p, desc->implicit_uses[i], false) &&
            !accept_stand_in(p, desc->implicit_uses[i], false, at))
            return false;
    return true;
}

static void tie(Operand *ops, uint32_t def, uint32_t use)
{
    ops[use].tied = (uint16_t)(def + 1);
    if (operand_is_reg(&ops[def]))
        ops[def].tied = (uint16_t)(use + 1);
}

static bool apply_written_ties(Parser *p)
{
    Operand *ops = p->operands.data;
    VEC_FOR_EACH(written, &p->ties) {
        uint32_t def = written->def;
        if (def >= p->operands.len)
            return fail_at(
                p, written->at,
                "use of invalid tied-def operand index '%u'; instruction has only %u operands", def,
                p->operands.len);
        if (!ops[def].is_def)
            return fail_at(p, written->at,
                           "use of invalid tied-def operand index '%u'; the operand #%u isn't a "
                           "defined register",
                           def, def);
        if (ops[def].tied)
            return fail_at(p, written->at,
                           "the tied-def operand #%u is already tied with another register operand",
                           def);
        if (MAX(def, written->use) > MAX_TIED_POSITION)
            return fail_at(p, written->at, "only the first %d operands can be tied",
                           MAX_TIED_POSITION + 1);
        tie(ops, def, written->use);
    }
    p->ties.len = 0;
    return true;
}

/* Implicit registers go last, wherever they were written. */
COLD static bool move_implicit_operands_last(Parser *p, Instr *instr)
{
    uint32_t next = 0;
    for (int wanted = 0; wanted <= 1; wanted++)
        VEC_FOR_EACH(op, &p->operands)
            if (op->is_implicit == wanted)
                op->position = next++ & MAX_OPERANDS;
    VEC_FOR_EACH(op, &p->operands) {
        instr->ops[op->position] = *op;
        if (!op->tied)
            continue;
        uint32_t partner = p->operands.data[op->tied - 1].position;
        if (partner > MAX_TIED_POSITION)
            return fail(p, "only the first %d operands can be tied", MAX_TIED_POSITION + 1);
        instr->ops[op->position].tied = (uint16_t)(partner + 1);
    }
    return true;
}

/* Sets the flags and ties that the opcode implies and the text therefore leaves out. */
static void apply_opcode_rules(Instr *instr)
{
    const InstrDesc *desc = instr->desc;
    for (uint32_t i = 0, count = MIN(instr->num_ops, desc->num_operands); i < count; i++) {
        const OperandDesc *rule = &desc->operands[i];
        Operand *op = &instr->ops[i];
        if (LIKELY(rule->tied_to < 0 && !rule->is_early_clobber) || !operand_is_reg(op) ||
            op->is_implicit)
            continue;
        op->is_early_clobber |= rule->is_early_clobber;
        if (rule->tied_to >= 0 && !op->is_def && !op->tied &&
            (uint32_t)rule->tied_to < instr->num_ops)
            tie(instr->ops, (uint32_t)rule->tied_to, i);
    }
    if (instr_is_debug(instr))
        FOR_EACH_OPERAND(op, instr)
            op->is_debug |= operand_is_use(op);
}

static bool fill_operands(Parser *p, Instr *instr)
{
    if (UNLIKELY(p->ties.len) && !apply_written_ties(p))
        return false;
    bool after_implicit = false, out_of_order = false;
    instr->num_ops = p->operands.len;
    for (uint32_t i = 0; i < instr->num_ops; i++) {
        const Operand *op = &p->operands.data[i];
        instr->ops[i] = *op;
        instr->ops[i].position = i & MAX_OPERANDS;
        out_of_order |= after_implicit & !op->is_implicit;
        after_implicit = op->is_implicit;
    }
    if (UNLIKELY(out_of_order) && !instr_is_inline_asm(instr) &&
        !move_implicit_operands_last(p, instr))
        return false;
    apply_opcode_rules(instr);
    return true;
}

bool parse_instr(Parser *p, Block *block)
{
    const char *start = p->at;
    uint32_t flags = 0;
    p->operands.len = 0;
    if (!parse_defs(p))
        return false;
    const char *operands_end = p->at;
    if (!parse_flags_and_opcode(p, &flags))
        return false;
    while (!at_list_end(p) && !at_trailer(p->at)) {
        const char *operand_start = p->at;
        if (!parse_operand(p, new_operand(p)))
            return false;
        if (UNLIKELY(p->older))
            older_end_operand(p, operand_start);
        operands_end = p->at;
        if (!end_list_item(p))
            return false;
    }
    if (UNLIKELY(p->older) && !older_translate_operands(p, start))
        return false;
    if (p->operands.len > MAX_OPERANDS)
        return fail_at(p, start, "an instruction can have at most %d operands", MAX_OPERANDS);

    Instr *instr = instr_create(block, p->desc->opcode, p->operands.len);
    instr->flags = flags;
    instr->loc = parser_loc(p, start);
    if (!at_list_end(p) && !parse_trailers(p, instr_edit_extra(instr)))
        return false;
    if (*p->at == ':' && !parse_mem_operands(p, instr_edit_extra(instr)))
        return false;
    if (!check_implicit_operands(p, p->operands.len ? operands_end : p->at) ||
        !fill_operands(p, instr))
        return false;
    instr_insert(block, nullptr, instr);
    if (UNLIKELY(p->older))
        older_end_instr(p, instr);
    return true;
}
