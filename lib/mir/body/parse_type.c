/* Low-level types: s32, p1, <4 x s16>, <vscale x 2 x p0>. */
#include "lib/mir/body/grammar.h"

enum {
    MAX_ADDRESS_SPACE = (1 << 24) - 1,
    MAX_ELEMENTS = UINT16_MAX,
};

static bool at_element(const Parser *p)
{
    return *p->at == 's' || *p->at == 'p';
}

/* sN or pN. Outside a vector, s0 is the type of a token. */
static bool parse_element(Parser *p, Type *type, uint32_t max_bits, bool in_vector)
{
    Number n;
    if (!char_is(p->at[1], CHAR_DIGIT) || char_is(*(n = scan_digits(p->at + 1)).end, CHAR_NAME))
        return fail(p, "expected integers after 's'/'p' type character");
    uint32_t value = (uint32_t)n.magnitude;
    if (*p->at == 'p') {
        if (n.is_too_large || n.magnitude > MAX_ADDRESS_SPACE)
            return fail(p, "invalid address space number");
        *type = (Type){.kind = TYPE_POINTER,
                       .bits = ir_pointer_bits(p->fn->module, value),
                       .address_space = value & MAX_ADDRESS_SPACE};
    } else {
        if (n.is_too_large || n.magnitude > max_bits || (in_vector && !value))
            return fail(p, "invalid size for scalar %s", in_vector ? "element in vector" : "type");
        *type = (Type){.kind = value ? TYPE_SCALAR : TYPE_TOKEN, .bits = value};
    }
    advance(p, n.end);
    return true;
}

static bool malformed_vector(Parser *p, const char *start, bool is_scalable)
{
    return fail_at(p, start, "expected %s for vector type",
                   is_scalable ? "<vscale x M x sN> or <vscale M x pA>" : "<M x sN> or <M x pA>");
}

static bool parse_vector(Parser *p, Type *type)
{
    const char *start = p->at;
    if (!eat_char(p, '<'))
        return fail(p, "expected sN, pA, <M x sN>, <M x pA>, <vscale x M x sN>, or <vscale x M x "
                       "pA> for GlobalISel type");
    bool is_scalable = eat_word(p, "vscale");
    if (is_scalable && !eat_word(p, "x"))
        return fail(p, "expected <vscale x M x sN> or <vscale x M x pA>");
    Number count;
    if (!peek_unsigned(p, &count))
        return malformed_vector(p, start, is_scalable);
    if (count.is_too_large || !count.magnitude || count.magnitude > MAX_ELEMENTS)
        return fail(p, "invalid number of vector elements");
    advance(p, count.end);
    if (!eat_word(p, "x") || !at_element(p))
        return malformed_vector(p, start, is_scalable);
    if (!parse_element(p, type, MAX_REG_SCALAR_BITS, true))
        return false;
    type->elements = (uint32_t)count.magnitude;
    type->is_scalable = is_scalable;
    return eat_char(p, '>') || malformed_vector(p, start, is_scalable);
}

bool parse_type(Parser *p, Type *type, uint32_t max_scalar_bits)
{
    return at_element(p) ? parse_element(p, type, max_scalar_bits, false) : parse_vector(p, type);
}
