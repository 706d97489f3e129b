/* Call frame directives. Each is checked against its shape and kept as the text that llc prints. */
#include "lib/mir/body/grammar.h"
#include "lib/target/regs.h"

#include <stdlib.h>

typedef struct {
    Str word;
    const char *shape; /* r: register, o: offset, a: address space, b: any number of bytes */
} Directive;

static const Directive directives[] = {
    {STR_INIT("def_cfa_offset"), "o"},
    {STR_INIT("offset"), "ro"},
    {STR_INIT("def_cfa"), "ro"},
    {STR_INIT("def_cfa_register"), "r"},
    {STR_INIT("adjust_cfa_offset"), "o"},
    {STR_INIT("rel_offset"), "ro"},
    {STR_INIT("llvm_def_aspace_cfa"), "roa"},
    {STR_INIT("register"), "rr"},
    {STR_INIT("restore"), "r"},
    {STR_INIT("same_value"), "r"},
    {STR_INIT("undefined"), "r"},
    {STR_INIT("escape"), "b"},
    {STR_INIT("remember_state"), ""},
    {STR_INIT("restore_state"), ""},
    {STR_INIT("window_save"), ""},
    {STR_INIT("negate_ra_sign_state"), ""},
    {STR_INIT("negate_ra_sign_state_with_pc"), ""},
};

/* What llc prints for the directives that MIR has no syntax for. */
#define LOST_DIRECTIVE "<unserializable cfi directive>"

/* llc reads 32 bits, but prints the offsets of frames larger than that. */
#define MAX_OFFSET (UINT64_C(1) << 40)

static const Directive *find_directive(Str word)
{
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        if (str_equal(directives[i].word, word))
            return &directives[i];
    return nullptr;
}

bool at_cfi(const Parser *p)
{
    return find_directive(peek_word(p)) || has_prefix(p->at, LOST_DIRECTIVE);
}

static int compare_dwarf_reg(const void *key, const void *entry)
{
    return (int)*(const Reg *)key - (int)((const DwarfReg *)entry)->reg;
}

/* llc keeps only the DWARF number, so a register may come back under another name. */
static bool copy_register(Parser *p, Buf *text)
{
    const char *start = p->at;
    Reg reg;
    if (*start != '$')
        return fail(p, "expected a cfi register");
    if (!parse_phys_reg(p, &reg))
        return false;
    DwarfRegs regs = p->format->dwarf_regs(p->fn->st);
    const DwarfReg *found = bsearch(&reg, regs.data, regs.len, sizeof(DwarfReg), compare_dwarf_reg);
    if (!found)
        return fail_at(p, start, "invalid DWARF register");
    buf_char(text, '$');
    buf_str(text, reg_desc(p->fn->st, found->canonical)->name);
    return true;
}

static bool copy_offset(Parser *p, Buf *text)
{
    Number number;
    if (!peek_integer(p, &number))
        return fail(p, "expected a cfi offset");
    if (number.is_too_large || number.magnitude > MAX_OFFSET)
        return fail(p, "expected a 32 bit integer (the cfi offset is too large)");
    buf_i64(text, number_value(number));
    advance(p, number.end);
    return true;
}

static bool copy_address_space(Parser *p, Buf *text)
{
    uint32_t space;
    if (!parse_u32(p, &space,
                   *p->at == '-' ? "expected an unsigned integer (cfi address space)"
                                 : "expected a cfi address space literal"))
        return false;
    buf_u64(text, space);
    return true;
}

static bool copy_bytes(Parser *p, Buf *text)
{
    for (;;) {
        Number byte;
        if (!peek_hex(p, &byte))
            return fail(p, "expected a hexadecimal literal");
        if (!check_u32(p, byte))
            return false;
        if (byte.magnitude > UINT8_MAX)
            return fail(p, "expected a 8-bit integer (too large)");
        buf_text(text, "0x");
        buf_hex(text, byte.magnitude, 2, false);
        advance(p, byte.end);
        /* llc prints a debug location after the bytes, and then takes it for one of them. */
        if (has_prefix(p->at, ", debug-") || !eat_char(p, ','))
            return true;
        buf_text(text, ", ");
    }
}

static bool copy_argument(Parser *p, char shape, Buf *text)
{
    switch (shape) {
    case 'r':
        return copy_register(p, text);
    case 'o':
        return copy_offset(p, text);
    case 'a':
        return copy_address_space(p, text);
    default:
        return copy_bytes(p, text);
    }
}

static bool copy_directive(Parser *p, Buf *text)
{
    const Directive *directive = find_directive(peek_word(p));
    if (!directive) {
        warn_of_loss(p, "this call frame directive");
        buf_text(text, LOST_DIRECTIVE);
        advance(p, p->at + text->len);
        return true;
    }
    buf_str(text, directive->word);
    buf_char(text, ' '); /* also when nothing follows, as llc does */
    advance(p, p->at + directive->word.len);
    for (const char *shape = directive->shape; *shape; shape++) {
        if (shape != directive->shape) {
            if (!expect_char(p, ','))
                return false;
            buf_text(text, ", ");
        }
        if (!copy_argument(p, *shape, text))
            return false;
    }
    return true;
}

bool parse_cfi(Parser *p, Operand *op)
{
    Buf text = {};
    bool ok = copy_directive(p, &text);
    if (ok) {
        Cfi cfi = {str_copy(p->fn->arena, buf_view(&text))};
        op->kind = OPERAND_CFI;
        op->cfi = scope_intern(p->scope, PAYLOAD_CFI, cfi.text, &cfi, sizeof(cfi));
    }
    buf_free(&text);
    return ok;
}
