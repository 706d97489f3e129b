/* Tells the kinds of operand apart by their first characters, and reads the simple ones. */
#include "lib/mir/body/grammar.h"
#include "lib/mir/dialect/older.h"

bool parse_offset(Parser *p, int64_t *offset)
{
    char sign = *p->at;
    if (sign != '+' && (sign != '-' || char_is(p->at[1], CHAR_DIGIT)))
        return true;
    advance(p, p->at + 1);
    Number number;
    if (!peek_integer(p, &number))
        return fail(p, "expected an integer literal after '%c'", sign);
    if (!check_u64(p, number))
        return false;
    number.is_negative ^= sign == '-';
    *offset = number_value(number);
    advance(p, number.end);
    return true;
}

bool parse_alignment(Parser *p, uint8_t *log2)
{
    Number number;
    if (!peek_unsigned(p, &number))
        return fail(p, "expected an integer literal after 'align'");
    if (!check_u64(p, number))
        return false;
    advance(p, number.end);
    if (!is_power_of_two(number.magnitude))
        return fail(p, "expected a power-of-2 literal after 'align'");
    *log2 = (uint8_t)lowest_bit(number.magnitude);
    return true;
}

static bool no_operand(Parser *p)
{
    return fail(p, "expected a machine operand");
}

static inline bool parse_immediate(Parser *p, Operand *op)
{
    Number number;
    if (!peek_integer(p, &number))
        return no_operand(p);
    if (!number_fits_word(number))
        return fail(p, "integer literal is too large to be an immediate operand");
    op->kind = OPERAND_IMM;
    op->imm = number_value(number);
    advance(p, number.end);
    return true;
}

static bool parse_mnemonic(Parser *p, Operand *op)
{
    if (!p->format->parse_mnemonic || p->desc->opcode != p->format->mnemonic_opcode)
        return no_operand(p);
    const char *end = skip_class(p->at, CHAR_NAME);
    Str rest = str_between(p->at, end);
    const char *complaint = p->format->parse_mnemonic(&rest, &op->imm);
    if (complaint)
        return fail_at(p, end - rest.len, "%s", complaint);
    op->kind = OPERAND_IMM;
    advance(p, end);
    return true;
}

/* llc prints an index that has no name as a number, so that is accepted too. */
static bool parse_subreg_immediate(Parser *p, Ref ref, Operand *op)
{
    Name name;
    if (!scan_name(p, ref.key, &name))
        return false;
    const SubRegDesc *desc = name_index_find(p->tables->subreg_names, name.text);
    uint64_t index = desc ? (uint64_t)(desc - p->tables->subregs) : 0;
    if (!index && !str_to_u64(name.text, &index))
        return fail(p, "unknown subregister index '%.*s'", STR_ARG(name.text));
    op->kind = OPERAND_IMM;
    op->imm = (int64_t)index;
    advance(p, name.end);
    return true;
}

static bool parse_prefixed_operand(Parser *p, Operand *op)
{
    Ref ref = classify_prefixed_ref(p->at);
    switch (ref.kind) {
    case REF_NAMED_VREG:
        return parse_reg_operand(p, op, false);
    case REF_BLOCK:
        op->kind = OPERAND_BLOCK;
        return parse_block(p, ref, &op->block);
    case REF_STACK:
    case REF_FIXED_STACK:
        op->kind = OPERAND_FRAME_INDEX;
        return parse_frame_index(p, ref, &op->index);
    case REF_CONSTANT:
        op->kind = OPERAND_CONSTANT_POOL;
        return parse_table_index(p, ref, &op->index) && parse_offset(p, &op->offset);
    case REF_JUMP_TABLE:
        op->kind = OPERAND_JUMP_TABLE;
        return parse_table_index(p, ref, &op->index);
    case REF_SUBREG:
        return parse_subreg_immediate(p, ref, op);
    default:
        return no_operand(p);
    }
}

static bool parse_block_address(Parser *p, Operand *op)
{
    BlockAddress *address = ARENA_NEW(p->fn->arena, BlockAddress);
    if (!expect_char(p, '('))
        return false;
    const char *function_at = p->at;
    if (!parse_global(p, &address->function))
        return false;
    if (address->function->kind != IR_GLOBAL_FUNCTION)
        return fail_at(p, function_at, "expected an IR function reference");
    if (!expect_char(p, ','))
        return false;
    Ref ref = classify_ref(p->at);
    if (ref.kind != REF_IR_BLOCK)
        return fail(p, "expected an IR block reference");
    if (!parse_ir_block(p, ref, ir_body_of(p->fn->ir_body, address->function), &address->block))
        return false;
    op->kind = OPERAND_BLOCK_ADDRESS;
    op->block_address =
        scope_intern(p->scope, PAYLOAD_BLOCK_ADDRESS,
                     (Str){(const char *)address, sizeof(*address)}, address, sizeof(*address));
    return expect_char(p, ')') && parse_offset(p, &op->offset);
}

static bool parse_target_index(Parser *p, Operand *op)
{
    if (!expect_char(p, '('))
        return false;
    Str name = peek_word(p);
    const NamedValue *index = find_named_value(p->tables->target_indices, name);
    if (!index && is_plain_word(name))
        return fail(p, "use of undefined target index '%.*s'", STR_ARG(name));
    if (!index)
        return fail(p, "expected the name of the target index");
    op->kind = OPERAND_TARGET_INDEX;
    op->index = (int32_t)index->value;
    advance(p, str_end(name));
    return expect_char(p, ')') && parse_offset(p, &op->offset);
}

static bool parse_lane_mask(Parser *p, Operand *op)
{
    Number lanes;
    if (!expect_char(p, '('))
        return false;
    if (!peek_hex(p, &lanes) && !peek_integer(p, &lanes))
        return fail(p, "expected a valid lane mask value");
    if (!check_u64(p, lanes))
        return false;
    op->kind = OPERAND_LANE_MASK;
    op->imm = number_value(lanes);
    advance(p, lanes.end);
    return expect_char(p, ')');
}

static bool expect_in_instr_ref(Parser *p, char c)
{
    return eat_char(p, c) || fail(p, "expected syntax dbg-instr-ref(<unsigned>, <unsigned>)");
}

static bool parse_debug_instr_ref(Parser *p, Operand *op)
{
    uint32_t instr, operand;
    if (!expect_in_instr_ref(p, '(') ||
        !parse_u32(p, &instr, "expected unsigned integer for instruction index") ||
        !expect_in_instr_ref(p, ',') ||
        !parse_u32(p, &operand, "expected unsigned integer for operand index"))
        return false;
    op->kind = OPERAND_DEBUG_INSTR_REF;
    op->index = (int32_t)instr;
    op->imm = operand;
    return expect_in_instr_ref(p, ')');
}

/* Only the first may be a direct flag. */
static bool parse_target_flag(Parser *p, bool is_first, uint32_t *flags)
{
    Str name = peek_word(p);
    const NamedValue *flag = is_first ? find_named_value(p->tables->direct_flags, name) : nullptr;
    if (!flag && !(flag = find_named_value(p->tables->bit_flags, name))) {
        if (has_prefix(p->at, "<unknown"))
            return fail(
                p, "expected the name of the target flag; llc printed none, so its value is lost");
        if (!is_plain_word(name))
            return fail(p, "expected the name of the target flag");
        return fail(p, "use of undefined target flag '%.*s'", STR_ARG(name));
    }
    *flags |= flag->value;
    advance(p, str_end(name));
    return true;
}

static bool parse_target_flags(Parser *p, uint32_t *flags)
{
    if (UNLIKELY(p->older)) {
        Str all = {p->at, strcspn(p->at, ")\n")};
        if (older_find_target_flags(p, all, flags)) {
            advance(p, str_end(all));
            return true;
        }
    }
    if (!parse_target_flag(p, true, flags))
        return false;
    while (eat_char(p, ','))
        if (!parse_target_flag(p, false, flags))
            return false;
    return true;
}

static bool parse_flagged_operand(Parser *p, Operand *op)
{
    uint32_t flags = 0;
    if (!expect_char(p, '(') || !parse_target_flags(p, &flags) || !expect_char(p, ')'))
        return false;
    const char *start = p->at;
    if (is_word(start, "target-flags"))
        return no_operand(p);
    if (!parse_operand(p, op))
        return false;
    op->target_flags = (uint16_t)flags;
    return !operand_is_reg(op) || fail_at(p, start, "register operands can't have target flags");
}

static bool parse_custom_mask(Parser *p, Operand *op)
{
    return parse_reg_set(p, op, OPERAND_REG_MASK);
}

static bool parse_live_out(Parser *p, Operand *op)
{
    return parse_reg_set(p, op, OPERAND_LIVE_OUT);
}

static const struct {
    Str word;
    bool (*parse_rest)(Parser *, Operand *);
} keyword_operands[] = {
    {STR_INIT("target-flags"), parse_flagged_operand},
    {STR_INIT("dbg-instr-ref"), parse_debug_instr_ref},
    {STR_INIT("intpred"), parse_int_predicate},
    {STR_INIT("floatpred"), parse_float_predicate},
    {STR_INIT("intrinsic"), parse_intrinsic},
    {STR_INIT("shufflemask"), parse_shuffle_mask},
    {STR_INIT("blockaddress"), parse_block_address},
    {STR_INIT("target-index"), parse_target_index},
    {STR_INIT("lanemask"), parse_lane_mask},
    {STR_INIT("liveout"), parse_live_out},
    {STR_INIT("CustomRegMask"), parse_custom_mask},
};

static bool parse_word_operand(Parser *p, Operand *op)
{
    static const Str float_types[] = {
        STR_INIT("float"),    STR_INIT("double"), STR_INIT("half"),      STR_INIT("bfloat"),
        STR_INIT("x86_fp80"), STR_INIT("fp128"),  STR_INIT("ppc_fp128"),
    };
    Str word = peek_word(p);
    if (!word.len)
        return no_operand(p);
    for (size_t i = 0; i < COUNT_OF(keyword_operands); i++) {
        if (str_equal(keyword_operands[i].word, word)) {
            advance(p, str_end(word));
            return keyword_operands[i].parse_rest(p, op);
        }
    }
    if ((op->mask = name_index_find(p->tables->mask_names, word)) ||
        (UNLIKELY(p->older) && (op->mask = older_find_mask(p->older, p->tables, word)))) {
        op->kind = OPERAND_REG_MASK;
        advance(p, str_end(word));
        return true;
    }
    if (at_cfi(p))
        return parse_cfi(p, op);
    if (find_word(word, float_types, COUNT_OF(float_types)) >= 0)
        return parse_float_constant(p, op);
    return parse_int_constant(p, op);
}

/* `!...` and `<...>`. */
static bool parse_bracketed_operand(Parser *p, Operand *op)
{
    if (at_metadata_ref(p) || is_word(p->at, "!DIExpression") ||
        (is_word(p->at, "!DILocation") && !p->fn->llc_compat)) {
        op->kind = OPERAND_METADATA;
        return parse_metadata(p, &op->metadata);
    }
    if (has_prefix(p->at, "<mcsymbol ")) {
        op->kind = OPERAND_MC_SYMBOL;
        return parse_mc_symbol(p, &op->symbol) && parse_offset(p, &op->offset);
    }
    return at_cfi(p) ? parse_cfi(p, op) : no_operand(p);
}

bool parse_operand(Parser *p, Operand *op)
{
    switch (*p->at) {
    case '%':
        if (!char_is(p->at[1], CHAR_DIGIT))
            return parse_prefixed_operand(p, op);
        return parse_reg_operand(p, op, false);
    case '$':
        return parse_reg_operand(p, op, false);
    case '-':
    case '0' ... '9':
        return parse_immediate(p, op);
    case '@':
        op->kind = OPERAND_GLOBAL;
        return parse_global(p, &op->global) && parse_offset(p, &op->offset);
    case '&':
        op->kind = OPERAND_EXTERNAL_SYMBOL;
        return parse_external_symbol(p, &op->symbol) && parse_offset(p, &op->offset);
    case '!':
    case '<':
        return parse_bracketed_operand(p, op);
    case '.':
        return parse_mnemonic(p, op);
    default:
        return at_reg_operand(p) ? parse_reg_operand(p, op, false) : parse_word_operand(p, op);
    }
}
