/* Registers, register operands and sets of registers:
 *
 *     flags %0.subreg:class(tied-def N)(type)
 */
#include "lib/mir/body/grammar.h"
#include "lib/mir/body/spellings.h"
#include "lib/mir/dialect/older.h"

enum {
    FLAG_DEF = 1 << 0,
    FLAG_IMPLICIT = 1 << 1,
    FLAG_KILL = 1 << 2,
    FLAG_DEAD = 1 << 3,
    FLAG_UNDEF = 1 << 4,
    FLAG_INTERNAL = 1 << 5,
    FLAG_EARLY_CLOBBER = 1 << 6,
    FLAG_DEBUG = 1 << 7,
    FLAG_RENAMABLE = 1 << 8,
};

typedef struct {
    unsigned bits; /* 0 if the word is no flag */
    unsigned len;
} FlagWord;

static inline bool match_flag(const char *at, const char *word, unsigned bits, FlagWord *flag)
{
    if (!is_word(at, word))
        return false;
    *flag = (FlagWord){bits, (unsigned)strlen(word)};
    return true;
}

static inline FlagWord flag_at(const char *at)
{
    FlagWord flag = {};
    (void)(*at >= 'd' &&
           (match_flag(at, "implicit", FLAG_IMPLICIT, &flag) ||
            match_flag(at, "renamable", FLAG_RENAMABLE, &flag) ||
            match_flag(at, "killed", FLAG_KILL, &flag) ||
            match_flag(at, "implicit-def", FLAG_IMPLICIT | FLAG_DEF, &flag) ||
            match_flag(at, "dead", FLAG_DEAD, &flag) ||
            match_flag(at, "undef", FLAG_UNDEF, &flag) || match_flag(at, "def", FLAG_DEF, &flag) ||
            match_flag(at, "early-clobber", FLAG_EARLY_CLOBBER, &flag) ||
            match_flag(at, "internal", FLAG_INTERNAL, &flag) ||
            match_flag(at, "debug-use", FLAG_DEBUG, &flag)));
    return flag;
}

static inline bool at_vreg(const char *at)
{
    RefKind kind = classify_ref(at).kind;
    return kind == REF_VREG || kind == REF_NAMED_VREG;
}

bool at_reg_operand(const Parser *p)
{
    return *p->at == '$' || at_vreg(p->at) || flag_at(p->at).bits || is_word(p->at, "_");
}

COLD static bool unknown_reg(Parser *p, Str name)
{
    return fail(p, "unknown register name '%.*s'", STR_ARG(name));
}

static inline bool read_phys_reg(Parser *p, Reg *reg)
{
    if (has_prefix(p->at, "$noreg") && !char_is(p->at[6], CHAR_REG)) {
        *reg = NO_REG;
        advance(p, p->at + 6);
        return true;
    }
    Str name = str_between(p->at + 1, skip_class(p->at + 1, CHAR_REG));
    const RegDesc *desc = name_index_find(p->tables->reg_names, name);
    if (UNLIKELY(!desc) && !(p->older && (desc = older_find_reg(p->older, p->tables, name))))
        return unknown_reg(p, name);
    *reg = (Reg)(desc - p->tables->regs);
    advance(p, name.ptr + name.len);
    return true;
}

bool parse_phys_reg(Parser *p, Reg *reg)
{
    return *p->at == '$' ? read_phys_reg(p, reg) : fail(p, "expected a named register");
}

static inline bool read_vreg(Parser *p, Reg *reg)
{
    const char *key = p->at + 1, *end;
    if (LIKELY(char_is(*key, CHAR_DIGIT))) {
        Number number = scan_digits(key);
        if (!check_u32(p, number))
            return false;
        *reg = scope_vreg(p->scope, (uint32_t)number.magnitude, parser_loc(p, p->at));
        end = number.end;
    } else {
        end = skip_class(key, CHAR_REG);
        *reg = scope_named_vreg(p->scope, str_between(key, end), parser_loc(p, p->at));
    }
    advance(p, end);
    return true;
}

bool parse_vreg(Parser *p, Reg *reg)
{
    return at_vreg(p->at) ? read_vreg(p, reg) : fail(p, "expected a virtual register");
}

COLD static bool unknown_subreg(Parser *p, Str name)
{
    if (!is_plain_word(name))
        return fail(p, "expected a subregister index after '.'");
    return fail(p, "use of unknown subregister index '%.*s'", STR_ARG(name));
}

static bool parse_subreg(Parser *p, Operand *op)
{
    Str name = peek_word(p);
    const SubRegDesc *desc = name_index_find(p->tables->subreg_names, name);
    if (!desc || desc == p->tables->subregs)
        return unknown_subreg(p, name);
    op->subreg = (SubRegIndex)(desc - p->tables->subregs);
    advance(p, str_end(name));
    return reg_is_virtual(op->reg) || fail(p, "subregister index expects a virtual register");
}

/* A register that has a class or bank may only repeat it. */
static bool check_redeclaration(Parser *p, const VirtualReg *info, Str name)
{
    ClassOrBank written;
    if (!find_class_or_bank(p->fn, name, &written))
        return fail(p, "expected '_', register class, or register bank name");
    if (written.rc && !info->rc)
        return fail(p, "register class specification on generic register");
    if (!written.rc && info->rc)
        return fail(p, "register bank specification on normal register");
    if (written.rc != info->rc)
        return fail(p, "conflicting register classes, previously: %.*s",
                    STR_ARG(info->rc->llvm_name));
    return written.bank == info->bank || fail(p, "conflicting generic register banks");
}

/* At the colon. */
static bool parse_class_or_bank(Parser *p, Reg reg)
{
    if (!reg_is_virtual(reg))
        return fail(p, "register class specification expects a virtual register");
    advance(p, p->at + 1);
    const VirtualReg *info = vreg_info(p->fn, reg);
    Str name = peek_word(p);
    if (!scope_vreg_is_declared(p->scope, reg)) {
        if (!scope_declare_vreg(p->scope, reg, name))
            return fail(p, "expected '_', register class, or register bank name");
    } else if (!(info->rc && str_equal(info->rc->name, name)) &&
               !check_redeclaration(p, info, name)) {
        return false;
    }
    advance(p, str_end(name));
    return true;
}

/* After the opening parenthesis. */
static bool parse_reg_type(Parser *p, const Operand *op)
{
    if (op->is_def && !reg_is_virtual(op->reg))
        return fail(p, "unexpected type on physical register");
    Type type;
    if (!parse_type(p, &type, MAX_REG_SCALAR_BITS))
        return op->is_def ? false : fail(p, "expected tied-def or low-level type after '('");
    if (!reg_is_virtual(op->reg)) /* llc reads past the type of such a use */
        return p->fn->llc_compat ? expect_char(p, ')')
                                 : fail(p, "unexpected type on physical register");
    if (!expect_char(p, ')'))
        return false;
    VirtualReg *info = vreg_info(p->fn, op->reg);
    if (type_is_valid(info->type) && !type_equal(info->type, type))
        return fail(p, "inconsistent type for generic virtual register");
    info->type = type;
    return true;
}

/* After the opening parenthesis. A tie may be followed by a type, as llc prints but cannot read. */
static bool parse_tie_or_type(Parser *p, const Operand *op, const char *start)
{
    if (op->is_def || !eat_word(p, "tied-def"))
        return parse_reg_type(p, op);
    WrittenTie tie = {.use = p->operands.len - 1, .at = start};
    if (!parse_u32(p, &tie.def, "") || !eat_char(p, ')'))
        return fail(p, "expected tied-def or low-level type after '('");
    VEC_PUSH(p->fn->arena, &p->ties, tie);
    return !eat_char(p, '(') || parse_reg_type(p, op);
}

static inline bool parse_flags(Parser *p, Operand *op, unsigned flags)
{
    for (FlagWord flag; (flag = flag_at(p->at)).bits; advance(p, p->at + flag.len)) {
        if ((flags | flag.bits) == flags)
            return fail(p, "duplicate '%.*s' register flag", (int)flag.len, p->at);
        flags |= flag.bits;
    }
    op->is_def = flags & FLAG_DEF;
    op->is_implicit = flags & FLAG_IMPLICIT;
    op->is_kill = flags & FLAG_KILL;
    op->is_dead = flags & FLAG_DEAD;
    op->is_undef = flags & FLAG_UNDEF;
    op->is_internal = flags & FLAG_INTERNAL;
    op->is_early_clobber = flags & FLAG_EARLY_CLOBBER;
    op->is_debug = flags & FLAG_DEBUG;
    op->is_renamable = flags & FLAG_RENAMABLE;
    return true;
}

static inline bool read_any_reg(Parser *p, Reg *reg)
{
    if (*p->at == '$')
        return read_phys_reg(p, reg);
    if (at_vreg(p->at))
        return read_vreg(p, reg);
    return eat_word(p, "_") || fail(p, "expected a register after register flags");
}

/* Where an opcode gives its two results one type, llc prints it only on the first, and then demands
 * it on both. The cursor is at the equals sign. */
COLD static bool share_first_type(Parser *p, const Operand *op)
{
    Parser ahead = *p;
    if (p->operands.len != 2 || !operand_is_vreg(&p->operands.data[0]) || !eat_char(&ahead, '='))
        return false;
    while (find_word(peek_word(&ahead), instr_flag_words, NUM_INSTR_FLAG_WORDS) >= 0)
        advance(&ahead, str_end(peek_word(&ahead)));
    const InstrDesc *desc = name_index_find(p->tables->instr_names, peek_word(&ahead));
    Type first = reg_type(p->fn, p->operands.data[0].reg), *own = &vreg_info(p->fn, op->reg)->type;
    if (!desc || desc->num_defs != 2 || !(desc->flags & DESC_GENERIC) || !type_is_valid(first) ||
        desc->operands[0].type != desc->operands[1].type ||
        (type_is_valid(*own) && !type_equal(*own, first)))
        return false;
    *own = first;
    return true;
}

bool parse_reg_operand(Parser *p, Operand *op, bool is_def)
{
    const char *start = p->at;
    if (*start < 'a')
        op->is_def = is_def;
    else if (!parse_flags(p, op, is_def ? FLAG_DEF : 0))
        return false;
    if (!read_any_reg(p, &op->reg))
        return false;
    if (eat_char(p, '.') && !parse_subreg(p, op))
        return false;
    if (p->at[0] == ':' && p->at[1] != ':' && !parse_class_or_bank(p, op->reg))
        return false;
    if (eat_char(p, '(')) {
        if (!parse_tie_or_type(p, op, start))
            return false;
    } else if (op->is_def && reg_is_virtual(op->reg) && !vreg_class(p->fn, op->reg) &&
               scope_vreg_is_declared(p->scope, op->reg) && !share_first_type(p, op)) {
        return fail(p, "generic virtual registers must have a type");
    }
    if (op->is_def && op->is_kill)
        return fail(p, "cannot have a killed def operand");
    return op->is_def || !op->is_dead || fail(p, "cannot have a dead use operand");
}

bool parse_reg_set(Parser *p, Operand *op, OperandKind kind)
{
    BitWord *members = bitset_create(p->fn->arena, p->tables->num_regs);
    if (!expect_char(p, '('))
        return false;
    /* llc refuses an empty liveout(), but prints one. */
    while (*p->at != ')') {
        Reg reg = NO_REG;
        if (!parse_phys_reg(p, &reg))
            return false;
        bitset_add(members, reg);
        if (!eat_char(p, ','))
            break;
    }
    Str content = {(const char *)members, bitset_words(p->tables->num_regs) * sizeof(BitWord)};
    op->kind = kind;
    op->mask = scope_intern(p->scope, PAYLOAD_MASK, content, &(RegMask){.preserved = members},
                            sizeof(RegMask));
    return expect_char(p, ')');
}
