/* The operands that generic (GlobalISel) code adds: typed constants, intrinsics, comparison
 * predicates and shuffle masks. */
#include "lib/mir/body/grammar.h"
#include "lib/mir/body/spellings.h"
#include "lib/module/constant.h"
#include "lib/target/intrinsics.h"

/* The text from `start` to `end` is a type and a literal, which the IR module evaluates. */
static bool finish_constant(Parser *p, Operand *op, OperandKind kind, const char *start,
                            const char *end)
{
    const IrValue *value;
    if (!parse_ir_constant(p, str_between(start, end), &value))
        return false;
    op->kind = kind;
    op->payload = ir_as_constant(value);
    advance(p, end);
    return true;
}

bool parse_int_constant(Parser *p, Operand *op)
{
    Str type = peek_word(p);
    bool has_letter = *type.ptr == 'i' || *type.ptr == 's' || *type.ptr == 'p';
    if (!has_letter || type.len == 1 || skip_class(type.ptr + 1, CHAR_DIGIT) != str_end(type)) {
        if (!is_plain_word(type))
            return fail(p, "expected a machine operand");
        return fail(p, has_letter
                           ? "expected integers after 'i'/'s'/'p' type character"
                           : "a typed immediate operand should start with one of 'i', 's', or 'p'");
    }
    advance(p, str_end(type));
    Number number;
    if (is_word(p->at, "true") || is_word(p->at, "false"))
        number.end = str_end(peek_word(p));
    else if (!peek_integer(p, &number))
        return fail(p, "expected an integer literal");
    return finish_constant(p, op, OPERAND_INT_CONSTANT, type.ptr, number.end);
}

bool parse_float_constant(Parser *p, Operand *op)
{
    Str type = peek_word(p);
    advance(p, str_end(type));
    const char *end = hex_or_float_end(p->at);
    if (!end)
        return fail(p, "expected a floating point literal");
    return finish_constant(p, op, OPERAND_FP_CONSTANT, type.ptr, end);
}

bool parse_intrinsic(Parser *p, Operand *op)
{
    Name name;
    if (!eat_char(p, '(') || *p->at != '@' || char_is(p->at[1], CHAR_DIGIT))
        return fail(p, "expected syntax intrinsic(@llvm.whatever)");
    if (!scan_name(p, p->at + 1, &name))
        return false;
    advance(p, name.end);
    if (!eat_char(p, ')'))
        return fail(p, "expected ')' to terminate intrinsic name");
    const IntrinsicDesc *intrinsic = intrinsic_find(name.text);
    if (!intrinsic)
        return fail(p, "unknown intrinsic name");
    op->kind = OPERAND_INTRINSIC;
    op->index = intrinsic->id;
    return true;
}

static bool parse_predicate(Parser *p, Operand *op, int first, int last, const char *sort)
{
    if (!eat_char(p, '('))
        return fail(p, "expected syntax intpred(whatever) or floatpred(whatever");
    Str word = peek_word(p);
    int found = find_word(word, predicate_words + first, (size_t)last - (size_t)first + 1);
    if (found < 0)
        return fail(p, "invalid %s predicate", sort);
    op->kind = OPERAND_PREDICATE;
    op->index = first + found;
    advance(p, str_end(word));
    return eat_char(p, ')') || fail(p, "predicate should be terminated by ')'.");
}

bool parse_int_predicate(Parser *p, Operand *op)
{
    return parse_predicate(p, op, PREDICATE_FIRST_INT, PREDICATE_LAST_INT, "integer");
}

bool parse_float_predicate(Parser *p, Operand *op)
{
    return parse_predicate(p, op, PREDICATE_FIRST_FLOAT, PREDICATE_LAST_FLOAT, "floating-point");
}

static bool parse_shuffle_element(Parser *p, int32_t *element)
{
    Number number;
    *element = -1;
    if (eat_word(p, "undef"))
        return true;
    if (!peek_integer(p, &number))
        return fail(p, "expected integer constant");
    if (number.is_too_large || number.magnitude > INT32_MAX)
        return fail(p, "expected 32-bit integer (too large)");
    *element = (int32_t)number_value(number);
    advance(p, number.end);
    return true;
}

bool parse_shuffle_mask(Parser *p, Operand *op)
{
    VEC(int32_t) elements = {};
    if (!eat_char(p, '('))
        return fail(p, "expected syntax shufflemask(<integer or undef>, ...)");
    do {
        int32_t element;
        if (!parse_shuffle_element(p, &element))
            return false;
        VEC_PUSH(p->fn->arena, &elements, element);
    } while (eat_char(p, ','));
    if (!eat_char(p, ')'))
        return fail(p, "shufflemask should be terminated by ')'.");
    if (elements.len < 2)
        return fail(p, "shufflemask should have > 1 element");
    Str content = {(const char *)elements.data, elements.len * sizeof(int32_t)};
    op->kind = OPERAND_SHUFFLE_MASK;
    op->shuffle = scope_intern(p->scope, PAYLOAD_SHUFFLE, content,
                               &(ShuffleMask){elements.data, elements.len}, sizeof(ShuffleMask));
    return true;
}
