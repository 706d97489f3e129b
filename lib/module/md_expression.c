/* !DIExpression(...): a DWARF expression as a list of numbers. */
#include "lib/module/internal.h"

enum {
    OP_SWAP = 0x16,
    OP_LIT0 = 0x30,
    OP_REG0 = 0x50,
    OP_BREG0 = 0x70,
    OP_FAMILY_SIZE = 32,
    OP_STACK_VALUE = 0x9f,
    OP_FRAGMENT = 0x1000,
    OP_CONVERT = 0x1001,
    OP_ENTRY_VALUE = 0x1003,
    OP_ARG = 0x1005,
    NOT_ALLOWED = -1,
};

typedef struct {
    Str name; /* after DW_OP_ */
    uint16_t code;
    int8_t num_arguments; /* or NOT_ALLOWED in LLVM's expressions */
} DwarfOp;

#define OP(name, code, num_arguments) {STR_INIT(#name), code, num_arguments}
#define BANNED(name, code) OP(name, code, NOT_ALLOWED)
static const DwarfOp ops[] = {
    OP(LLVM_fragment, OP_FRAGMENT, 2),
    OP(stack_value, OP_STACK_VALUE, 0),
    OP(plus_uconst, 0x23, 1),
    OP(LLVM_arg, OP_ARG, 1),
    OP(constu, 0x10, 1),
    OP(consts, 0x11, 1),
    OP(deref, 0x06, 0),
    OP(LLVM_convert, OP_CONVERT, 2),
    OP(LLVM_entry_value, OP_ENTRY_VALUE, 1),
    OP(plus, 0x22, 0),
    OP(minus, 0x1c, 0),
    OP(mul, 0x1e, 0),
    OP(div, 0x1b, 0),
    OP(mod, 0x1d, 0),
    OP(and, 0x1a, 0),
    OP(or, 0x21, 0),
    OP(xor, 0x27, 0),
    OP(not, 0x20, 0),
    OP(neg, 0x1f, 0),
    OP(abs, 0x19, 0),
    OP(shl, 0x24, 0),
    OP(shr, 0x25, 0),
    OP(shra, 0x26, 0),
    OP(eq, 0x29, 0),
    OP(ge, 0x2a, 0),
    OP(gt, 0x2b, 0),
    OP(le, 0x2c, 0),
    OP(lt, 0x2d, 0),
    OP(ne, 0x2e, 0),
    OP(dup, 0x12, 0),
    OP(over, 0x14, 0),
    OP(swap, OP_SWAP, 0),
    OP(rot, 0x17, 0),
    OP(xderef, 0x18, 0),
    OP(deref_size, 0x94, 1),
    OP(regx, 0x90, 1),
    OP(bregx, 0x92, 2),
    OP(push_object_address, 0x97, 0),
    OP(LLVM_tag_offset, 0x1002, 1),
    OP(LLVM_implicit_pointer, 0x1004, 0),
    OP(LLVM_extract_bits_sext, 0x1006, 2),
    OP(LLVM_extract_bits_zext, 0x1007, 2),
    BANNED(addr, 0x03),
    BANNED(const1u, 0x08),
    BANNED(const1s, 0x09),
    BANNED(const2u, 0x0a),
    BANNED(const2s, 0x0b),
    BANNED(const4u, 0x0c),
    BANNED(const4s, 0x0d),
    BANNED(const8u, 0x0e),
    BANNED(const8s, 0x0f),
    BANNED(drop, 0x13),
    BANNED(pick, 0x15),
    BANNED(bra, 0x28),
    BANNED(skip, 0x2f),
    BANNED(fbreg, 0x91),
    BANNED(piece, 0x93),
    BANNED(xderef_size, 0x95),
    BANNED(nop, 0x96),
    BANNED(call2, 0x98),
    BANNED(call4, 0x99),
    BANNED(call_ref, 0x9a),
    BANNED(form_tls_address, 0x9b),
    BANNED(call_frame_cfa, 0x9c),
    BANNED(bit_piece, 0x9d),
    BANNED(implicit_value, 0x9e),
    BANNED(implicit_pointer, 0xa0),
    BANNED(addrx, 0xa1),
    BANNED(constx, 0xa2),
    BANNED(entry_value, 0xa3),
    BANNED(const_type, 0xa4),
    BANNED(regval_type, 0xa5),
    BANNED(deref_type, 0xa6),
    BANNED(xderef_type, 0xa7),
    BANNED(convert, 0xa8),
    BANNED(reinterpret, 0xa9),
    BANNED(GNU_push_tls_address, 0xe0),
    BANNED(LLVM_user, 0xe9),
    BANNED(GNU_implicit_pointer, 0xf2),
    BANNED(GNU_entry_value, 0xf3),
    BANNED(GNU_addr_index, 0xfb),
    BANNED(GNU_const_index, 0xfc),
};

/* Each of these is followed by a number below OP_FAMILY_SIZE. */
static const DwarfOp families[] = {OP(lit, OP_LIT0, 0), OP(reg, OP_REG0, 0), OP(breg, OP_BREG0, 1)};

/* After DW_ATE_, in the order of their codes from 1. */
static const Str encodings[] = {
    STR_INIT("address"),
    STR_INIT("boolean"),
    STR_INIT("complex_float"),
    STR_INIT("float"),
    STR_INIT("signed"),
    STR_INIT("signed_char"),
    STR_INIT("unsigned"),
    STR_INIT("unsigned_char"),
    STR_INIT("imaginary_float"),
    STR_INIT("packed_decimal"),
    STR_INIT("numeric_string"),
    STR_INIT("edited"),
    STR_INIT("signed_fixed"),
    STR_INIT("unsigned_fixed"),
    STR_INIT("decimal_float"),
    STR_INIT("UTF"),
    STR_INIT("UCS"),
    STR_INIT("ASCII"),
};

static bool is_in_family(uint64_t code)
{
    return code >= OP_LIT0 && code < OP_BREG0 + OP_FAMILY_SIZE;
}

static const DwarfOp *op_of_code(uint64_t code)
{
    if (is_in_family(code))
        return &families[(code - OP_LIT0) / OP_FAMILY_SIZE];
    for (size_t i = 0; i < COUNT_OF(ops); i++)
        if (ops[i].code == code)
            return &ops[i];
    return nullptr;
}

/* 0 if there is no such operation. */
static uint64_t code_of_op(Str name)
{
    int found = FIND_WORD(name, ops);
    if (found >= 0)
        return ops[found].code;
    uint64_t member;
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        Str rest = name;
        if (str_consume(&rest, families[i].name) && str_to_u64(rest, &member) &&
            member < OP_FAMILY_SIZE)
            return families[i].code + member;
    }
    return 0;
}

static bool read_element(IrBody *body, Cursor *c, uint64_t *element)
{
    Str word = cursor_word(c), name = word;
    const char *what = "op";
    if (str_consume(&name, STR("DW_OP_"))) {
        *element = code_of_op(name);
    } else if (str_consume(&name, STR("DW_ATE_"))) {
        *element = (uint64_t)FIND_WORD(name, encodings) + 1;
        what = "attribute encoding";
    } else {
        return str_to_u64(word, element) ||
               cursor_fail_at(c, word.ptr,
                              word.len && ir_is_digit(*word.ptr)
                                  ? "element too large, limit is 18446744073709551615"
                                  : "expected unsigned integer");
    }
    return *element ||
           cursor_fail_at(
               c, word.ptr,
               str_format(body->arena, "invalid DWARF %s '%.*s'", what, STR_ARG(word)).ptr);
}

static bool read_elements(IrBody *body, Cursor *c, MdExpression *expression)
{
    cursor_skip_item(c);
    if (!cursor_expect(c, '(', "expected '(' here"))
        return false;
    VEC(uint64_t) elements = {};
    for (bool more = cursor_peek(c) != ')'; more; more = cursor_eat(c, ',')) {
        uint64_t element;
        if (!read_element(body, c, &element))
            return false;
        VEC_PUSH(body->arena, &elements, element);
    }
    *expression = (MdExpression){elements.data, elements.len};
    return cursor_expect(c, ')', "expected ')' here");
}

MdExpression md_expression(IrBody *body, const Metadata *expression)
{
    MdExpression elements = {};
    Cursor c = cursor_over(expression->text, nullptr);
    if (expression->kind == MD_EXPRESSION)
        read_elements(body, &c, &elements);
    return elements;
}

/* With its arguments. */
static uint32_t op_length(const DwarfOp *op)
{
    return 1 + (uint32_t)(op ? MAX(op->num_arguments, 0) : 0);
}

bool md_expression_is_valid(MdExpression e)
{
    for (uint32_t at = 0, next; at < e.len; at = next) {
        uint64_t code = e.data[at];
        const DwarfOp *op = op_of_code(code);
        next = at + op_length(op);
        if (!op || op->num_arguments == NOT_ALLOWED || next > e.len ||
            (code > OP_LIT0 && code < OP_REG0))
            return false;
        /* LLVM looks no further than a register, a fragment or an entry value. */
        if (is_in_family(code) && code >= OP_REG0)
            return true;
        if (code == OP_FRAGMENT)
            return next == e.len;
        if (code == OP_ENTRY_VALUE)
            return e.data[at + 1] == 1 && at == (e.data[0] == OP_ARG && !e.data[1] ? 2 : 0);
        if ((code == OP_STACK_VALUE && next < e.len && e.data[next] != OP_FRAGMENT) ||
            (code == OP_SWAP && e.len == 1))
            return false;
    }
    return true;
}

/* An invalid expression is printed as bare numbers. */
static void print_elements(Buf *out, MdExpression e)
{
    bool is_valid = md_expression_is_valid(e);
    uint32_t next_op = 0, encoding_at = UINT32_MAX;
    for (uint32_t at = 0; at < e.len; at++) {
        uint64_t element = e.data[at];
        buf_text(out, at ? ", " : "");
        const DwarfOp *op = is_valid && at == next_op ? op_of_code(element) : nullptr;
        next_op += at == next_op ? op_length(op) : 0;
        if (op) {
            buf_text(out, "DW_OP_");
            buf_str(out, op->name);
            if (is_in_family(element))
                buf_u64(out, element - op->code);
            encoding_at = element == OP_CONVERT ? at + 2 : UINT32_MAX;
        } else if (at == encoding_at && element - 1 < COUNT_OF(encodings)) {
            buf_text(out, "DW_ATE_");
            buf_str(out, encodings[element - 1]);
        } else {
            buf_u64(out, element);
        }
    }
}

const Metadata *md_read_expression(IrBody *body, Cursor *c)
{
    /* Most expressions recur, in the spelling under which they are interned. */
    const char *close = memchr(c->at, ')', (size_t)(c->end - c->at));
    const MapValue *known =
        close ? str_map_find(&body->inline_nodes, str_between(c->at, close + 1)) : nullptr;
    if (known) {
        c->at = close + 1;
        return known->constant;
    }
    MdExpression elements;
    if (!read_elements(body, c, &elements))
        return nullptr;
    Buf text = {};
    buf_text(&text, "!DIExpression(");
    print_elements(&text, elements);
    buf_char(&text, ')');
    const Metadata *node = md_intern(body, buf_view(&text));
    buf_free(&text);
    return node;
}
