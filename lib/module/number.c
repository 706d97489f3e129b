/* Reads and prints the literals of integers of any width, and of every floating-point format. */
#include "lib/module/number.h"

#include "lib/support/bits.h"

#include <stdlib.h>

typedef unsigned __int128 Wide;

enum {
    MAX_LITERAL_LENGTH = 1 << 15, /* decimal conversion is quadratic */
    FRACTION_BITS = 52,
    EXPONENT_BIAS = 1023,
    SPECIAL_EXPONENT = 0x7ff,
    SHOWN_DIGITS = 6,
};

/* An unsigned number that grows within the room it was given; what overflows is lost. */
typedef struct {
    uint64_t *words;
    size_t len, cap;
} BigNumber;

static void multiply_add(BigNumber *n, uint64_t factor, uint64_t carry)
{
    for (size_t i = 0; i < n->len; i++) {
        Wide product = (Wide)n->words[i] * factor + carry;
        n->words[i] = (uint64_t)product;
        carry = (uint64_t)(product >> 64);
    }
    if (carry && n->len < n->cap)
        n->words[n->len++] = carry;
}

static void trim(BigNumber *n)
{
    while (n->len && !n->words[n->len - 1])
        n->len--;
}

/* Returns the remainder. */
static uint64_t divide(BigNumber *n, uint64_t divisor)
{
    uint64_t rest = 0;
    for (size_t i = n->len; i--;) {
        Wide part = (Wide)rest << 64 | n->words[i];
        n->words[i] = (uint64_t)(part / divisor);
        rest = (uint64_t)(part % divisor);
    }
    trim(n);
    return rest;
}

static void clear_unused(uint64_t *words, const IrType *type)
{
    words[number_words(type) - 1] &= low_bits_mask((unsigned)((type->bits - 1) % 64) + 1);
}

static void negate(uint64_t *words, const IrType *type)
{
    bool carry = true;
    for (size_t i = 0; i < number_words(type); i++) {
        words[i] = ~words[i] + carry;
        carry = carry && !words[i];
    }
    clear_unused(words, type);
}

static bool read_digits(Str digits, unsigned base, BigNumber *n)
{
    for (size_t i = 0; i < digits.len; i++) {
        int digit = ir_hex_digit(digits.ptr[i]);
        if (digit < 0 || (unsigned)digit >= base)
            return false;
        multiply_add(n, base, (uint64_t)digit);
    }
    return digits.len;
}

static bool read_integer(Str text, const IrType *type, uint64_t *words)
{
    BigNumber n = {words, 0, number_words(type)};
    bool is_negative = str_consume(&text, STR("-"));
    bool is_signed_hex = !is_negative && str_consume(&text, STR("s0x"));
    bool is_hex = is_signed_hex || (!is_negative && str_consume(&text, STR("u0x")));
    if (!read_digits(text, is_hex ? 16 : 10, &n))
        return false;
    /* The highest set bit of such a literal is its sign. */
    for (size_t i = n.len - 1; is_signed_hex && n.len && i < n.cap; i++)
        words[i] |= i < n.len && words[i] ? UINT64_MAX << highest_bit(words[i]) : UINT64_MAX;
    if (is_negative)
        negate(words, type);
    clear_unused(words, type);
    return true;
}

static void print_integer(Buf *out, const IrType *type, const uint64_t *words)
{
    if (type->bits == 1) {
        buf_text(out, words[0] ? "true" : "false");
        return;
    }
    if (type->bits <= 64) {
        buf_i64(out, sign_extend(words[0], (unsigned)type->bits));
        return;
    }
    size_t count = number_words(type);
    BigNumber n = {memcpy(checked_realloc(nullptr, count * 8), words, count * 8), count, count};
    if (words[count - 1] >> (type->bits - 1) % 64) {
        buf_char(out, '-');
        negate(n.words, type);
    }
    size_t first = out->len;
    do
        buf_char(out, (char)('0' + divide(&n, 10)));
    while (n.len);
    for (size_t last = out->len - 1; first < last; first++, last--)
        SWAP(out->data[first], out->data[last]);
    free(n.words);
}

/* `letter` follows the 0x of a literal that gives the format's own bits. */
static const struct {
    char letter;
    uint8_t fraction_bits; /* if a double's literal may stand for it */
    uint8_t digits[2];     /* of the two words, in the order of `first_word` */
    uint8_t first_word;
} formats[] = {
    [IR_TYPE_HALF] = {'H', 10, {4, 0}, 0},       [IR_TYPE_BFLOAT] = {'R', 7, {4, 0}, 0},
    [IR_TYPE_FLOAT] = {0, 23, {0, 0}, 0},        [IR_TYPE_DOUBLE] = {0, 52, {0, 0}, 0},
    [IR_TYPE_X86_FP80] = {'K', 0, {4, 16}, 1},   [IR_TYPE_FP128] = {'L', 0, {16, 16}, 0},
    [IR_TYPE_PPC_FP128] = {'M', 0, {16, 16}, 0},
};

/* Puts a double into a narrower format; false if that would lose bits. */
static bool narrow(uint64_t bits, const IrType *type, uint64_t *result)
{
    unsigned fraction_bits = formats[type->kind].fraction_bits;
    int special = (int)low_bits_mask((unsigned)type->bits - 1 - fraction_bits);
    int exponent = (int)(bits >> FRACTION_BITS & SPECIAL_EXPONENT);
    uint64_t fraction = bits & low_bits_mask(FRACTION_BITS);
    int shift = FRACTION_BITS - (int)fraction_bits;
    if (exponent == SPECIAL_EXPONENT) {
        exponent = special;
    } else if (exponent || fraction) {
        exponent += special / 2 - EXPONENT_BIAS;
        if (exponent >= special)
            return false;
        if (exponent < 1) {
            fraction |= UINT64_C(1) << FRACTION_BITS;
            shift += 1 - exponent;
            exponent = 0;
        }
    }
    if (shift > FRACTION_BITS || fraction & low_bits_mask((unsigned)shift))
        return false;
    *result =
        bits >> 63 << (type->bits - 1) | (uint64_t)exponent << fraction_bits | fraction >> shift;
    return true;
}

/* The hardware's conversion would make a signalling NaN quiet. */
static uint64_t widen_float(uint32_t bits)
{
    if ((bits >> 23 & 0xff) == 0xff)
        return (uint64_t)(bits >> 31) << 63 | (uint64_t)SPECIAL_EXPONENT << FRACTION_BITS |
               (uint64_t)(bits & 0x7fffff) << 29;
    union {
        uint32_t bits;
        float value;
    } single = {bits};
    union {
        double value;
        uint64_t bits;
    } wide = {single.value};
    return wide.bits;
}

/* `text` is NUL-terminated. */
static bool decimal_to_double(Str text, uint64_t *bits)
{
    char *end;
    double value = strtod(text.ptr, &end);
    memcpy(bits, &value, sizeof value);
    return end == str_end(text);
}

static bool read_hex_word(Str digits, uint64_t *word)
{
    BigNumber n = {word, 0, 1};
    return digits.len <= 16 && read_digits(digits, 16, &n);
}

/* Returns what is wrong with the literal, or nullptr. */
static const char *read_float(Arena *arena, Str text, const IrType *type, uint64_t *words)
{
    bool is_hex = str_consume(&text, STR("0x"));
    bool has_letter = is_hex && text.len && ir_hex_digit(*text.ptr) < 0;
    if (has_letter ? *text.ptr != formats[type->kind].letter : !formats[type->kind].fraction_bits)
        return str_format(arena, "floating point constant does not have type '%.*s'",
                          STR_ARG(type->text))
            .ptr;
    if (has_letter) {
        text = str_drop(text, 1);
        unsigned first = formats[type->kind].first_word;
        Str head = {text.ptr, MIN(text.len, formats[type->kind].digits[0])};
        bool is_valid =
            read_hex_word(head, &words[first]) &&
            (head.len == text.len ||
             (type->bits > 64 && read_hex_word(str_drop(text, head.len), &words[!first])));
        return is_valid ? nullptr : "expected value token";
    }
    if (!(is_hex ? read_hex_word(text, words) : decimal_to_double(str_copy(arena, text), words)))
        return "expected value token";
    if (type->kind != IR_TYPE_DOUBLE && !narrow(words[0], type, words))
        return "floating point constant invalid for type";
    return nullptr;
}

/* The leading digits of a finite, non-zero double as LLVM finds them: it first cuts the exact
 * decimal expansion down by an estimate from its width in bits, and rounds only what is left. So
 * 0.7 comes out as 6.99999e-01. */
static uint64_t leading_digits(uint64_t bits, int *power_of_ten)
{
    int exponent = (int)(bits >> FRACTION_BITS & SPECIAL_EXPONENT);
    uint64_t words[41] = {(bits & low_bits_mask(FRACTION_BITS)) | (uint64_t)(exponent != 0)
                                                                      << FRACTION_BITS};
    exponent = MAX(exponent, 1) - EXPONENT_BIAS - FRACTION_BITS + (int)lowest_bit(words[0]);
    words[0] >>= lowest_bit(words[0]);
    BigNumber n = {words, 1, COUNT_OF(words)};
    for (int i = 0; i < abs(exponent); i++)
        multiply_add(&n, exponent < 0 ? 5 : 2, 0);
    *power_of_ten = MIN(exponent, 0);

    int width = (int)(n.len - 1) * 64 + (int)highest_bit(words[n.len - 1]) + 1;
    for (int surplus = (width - 20) * 59 / 196; surplus > 0; surplus--, ++*power_of_ten)
        divide(&n, 10);
    uint64_t digits = words[0], dropped = 0;
    for (; digits >= 1000000; digits /= 10, ++*power_of_ten)
        dropped = digits % 10;
    return digits + (dropped >= 5);
}

/* In decimal if six digits give the same double back, else in hexadecimal. */
static void print_double(Buf *out, uint64_t bits)
{
    size_t start = out->len;
    if ((bits >> FRACTION_BITS & SPECIAL_EXPONENT) != SPECIAL_EXPONENT) {
        int power = -SHOWN_DIGITS;
        uint64_t digits = bits << 1 ? leading_digits(bits, &power) : 0;
        for (; digits && digits < 1000000; digits *= 10)
            power--;
        buf_printf(out, "%s%u.%06ue%+03d", bits >> 63 ? "-" : "", (unsigned)(digits / 1000000),
                   (unsigned)(digits % 1000000), power + SHOWN_DIGITS);
        *buf_reserve(out, 1) = 0;
        uint64_t reread;
        if (decimal_to_double(str_drop(buf_view(out), start), &reread) && reread == bits)
            return;
    }
    out->len = start;
    buf_text(out, "0x");
    buf_hex(out, bits, 1, true);
}

void number_print(Buf *out, const IrType *type, const uint64_t *words)
{
    if (type->kind == IR_TYPE_INTEGER) {
        print_integer(out, type, words);
    } else if (!formats[type->kind].letter) {
        print_double(out, type->bits == 32 ? widen_float((uint32_t)words[0]) : words[0]);
    } else {
        buf_text(out, "0x");
        buf_char(out, formats[type->kind].letter);
        for (unsigned i = 0; i < number_words(type); i++)
            buf_hex(out, words[i ^ formats[type->kind].first_word], formats[type->kind].digits[i],
                    true);
    }
}

bool cursor_at_number(Cursor *c)
{
    char next = cursor_peek(c);
    Str rest = str_between(c->at, c->end);
    return ir_is_digit(next) || next == '-' || next == '+' || str_starts_with(rest, STR("u0x")) ||
           str_starts_with(rest, STR("s0x"));
}

const uint64_t *number_read(Arena *arena, Cursor *c, const IrType *type)
{
    const char *start = c->at;
    while (c->at < c->end && (ir_name_chars[(uint8_t)*c->at] || *c->at == '+'))
        c->at++;
    Str text = str_between(start, c->at);
    bool is_float = str_starts_with(text, STR("0x")) || memchr(text.ptr, '.', text.len);
    const char *problem = nullptr;
    uint64_t *words = nullptr;
    if (is_float ? !ir_type_is_float(type) : type->kind != IR_TYPE_INTEGER) {
        problem = is_float ? "floating point constant invalid for type"
                           : "integer constant must have integer type";
    } else if (text.len > MAX_LITERAL_LENGTH) {
        problem = "this literal is longer than the 32768 characters that can be read";
    } else {
        words = ARENA_ARRAY(arena, uint64_t, number_words(type));
        if (is_float)
            problem = read_float(arena, text, type, words);
        else if (!read_integer(text, type, words))
            problem = "expected value token";
    }
    if (!problem)
        return words;
    cursor_fail_at(c, start, problem);
    return nullptr;
}
