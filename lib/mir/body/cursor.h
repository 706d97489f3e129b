/* The reading position in a body, and the words, numbers and strings found there. There is no token
 * stream: the grammar looks at the characters, which spares it from classifying every word. `at`
 * always rests on the first character of a token or on a newline, and only the loop over a block's
 * lines passes a newline, so nothing else needs a bounds check. */
#pragma once

#include "lib/mir/body/scope.h"

/* A use written with `(tied-def N)`. */
typedef struct {
    uint32_t use, def;
    const char *at;
} WrittenTie;

typedef struct {
    const char *at, *end;
    BodyScope *scope;
    Func *fn;
    const TargetTables *tables;
    const struct OperandFormat *format;
    struct Older *older; /* nullptr unless the file is read in a Dialect */

    const char *base; /* the character at `base_loc`, or nullptr to place everything there */
    SourceLoc base_loc;
    /* The last failure. It is reported only at the end, as a caller may know a better message. */
    const char *error_at;
    Str error;

    /* The instruction being read. */
    const InstrDesc *desc;
    VEC(Operand) operands;
    VEC(WrittenTie) ties;
    VEC(MemOperand) mems;
    const char *known_line_end; /* the last one that was searched for */
    uint32_t *successor_marks;  /* for infer_successors */
} Parser;

enum {
    CHAR_DIGIT = 1 << 0,
    CHAR_HEX = 1 << 1,
    CHAR_WORD_START = 1 << 2,
    CHAR_REG = 1 << 3,  /* continues a register's name */
    CHAR_NAME = 1 << 4, /* continues any other name: the same, and the dot */
    CHAR_GAP = 1 << 5,  /* a blank, or the start of a comment */
};

extern const uint8_t body_char_classes[256];

static inline bool char_is(char c, unsigned classes)
{
    return body_char_classes[(uint8_t)c] & classes;
}

static inline const char *skip_class(const char *at, unsigned classes)
{
    while (char_is(*at, classes))
        at++;
    return at;
}

/* Passes blanks and comments. It stops at a comment that is never closed. */
const char *skip_gap(const Parser *p, const char *at);
const char *line_end(const Parser *p, const char *at);

/* Moves to the first token at or after `to`. */
static inline void advance(Parser *p, const char *to)
{
    to += *to == ' ';
    p->at = UNLIKELY(char_is(*to, CHAR_GAP)) ? skip_gap(p, to) : to;
}

static inline SourceLoc parser_loc(const Parser *p, const char *at)
{
    return p->base ? p->base_loc + (SourceLoc)(at - p->base) : p->base_loc;
}

void record_failure(Parser *p, const char *at, const char *format, ...) PRINTF_LIKE(3, 4) COLD;
/* Both are false, for `return fail(...)`. */
#define fail_at(p, at, ...) (record_failure(p, at, __VA_ARGS__), false)
#define fail(p, ...) fail_at(p, (p)->at, __VA_ARGS__)
/* Sends the last failure to the function's Diag, and returns false. */
bool report_failure(const Parser *p);
/* Says, once for each function, that llc printed `what` in a form that does not hold it. */
void warn_of_loss(Parser *p, const char *what) COLD;

static inline bool at_line_end(const Parser *p)
{
    return *p->at == '\n';
}

/* These take a literal, so that the comparison becomes a few word loads. */
static inline bool has_prefix(const char *at, const char *text)
{
    return !memcmp(at, text, strlen(text));
}

static inline bool is_word(const char *at, const char *word)
{
    return has_prefix(at, word) && !char_is(at[strlen(word)], CHAR_NAME);
}

static inline bool eat_word(Parser *p, const char *word)
{
    if (!is_word(p->at, word))
        return false;
    advance(p, p->at + strlen(word));
    return true;
}

static inline bool eat_char(Parser *p, char c)
{
    if (*p->at != c || (c == ':' && p->at[1] == ':'))
        return false;
    advance(p, p->at + 1);
    return true;
}

static inline bool expect_char(Parser *p, char c)
{
    return eat_char(p, c) || fail(p, "expected '%c'", c);
}

/* The word at the cursor, which stays where it is; empty if something else is there. */
static inline Str peek_word(const Parser *p)
{
    return str_between(p->at,
                       char_is(*p->at, CHAR_WORD_START) ? skip_class(p->at + 1, CHAR_NAME) : p->at);
}

/* A word that the syntax does not reserve. Only the choice of a message depends on this. */
bool is_plain_word(Str word) COLD;
/* The position of `word` among `words`, or -1. */
int find_word(Str word, const Str *words, size_t count);

typedef struct {
    uint64_t magnitude;
    const char *end;
    bool is_negative, is_too_large;
} Number;

Number scan_long_digits(const char *at) COLD;

/* The decimal digits at `at`; there must be one. */
static inline Number scan_digits(const char *at)
{
    const char *end = at + 1;
    uint64_t value = (uint8_t)(*at - '0');
    for (uint8_t digit; (digit = (uint8_t)(*end - '0')) < 10; end++)
        value = value * 10 + digit;
    return UNLIKELY(end - at > 19) ? scan_long_digits(at)
                                   : (Number){.magnitude = value, .end = end};
}

/* The end of the hexadecimal or floating-point literal at `at`, or nullptr if there is neither. */
const char *hex_or_float_end(const char *at);

/* Each of these leaves the cursor alone, and is false if something else is there. */
static inline bool peek_integer(const Parser *p, Number *number)
{
    bool is_negative = *p->at == '-';
    if (!char_is(p->at[is_negative], CHAR_DIGIT))
        return false;
    *number = scan_digits(p->at + is_negative);
    number->is_negative = is_negative;
    return LIKELY(!char_is(*number->end, CHAR_NAME)) || !hex_or_float_end(p->at);
}

static inline bool peek_unsigned(const Parser *p, Number *number)
{
    return *p->at != '-' && peek_integer(p, number);
}

bool peek_hex(const Parser *p, Number *number);

static inline int64_t number_value(Number number)
{
    return (int64_t)(number.is_negative ? -number.magnitude : number.magnitude);
}

/* Whether it can be read as either a signed or an unsigned 64-bit number. */
static inline bool number_fits_word(Number number)
{
    return !number.is_too_large && (!number.is_negative || number.magnitude <= UINT64_C(1) << 63);
}

/* Fails at the cursor unless the number fits. */
static inline bool check_u32(Parser *p, Number number)
{
    return LIKELY(!number.is_too_large && (uint64_t)number_value(number) <= UINT32_MAX) ||
           fail(p, "expected 32-bit integer (too large)");
}

bool check_u64(Parser *p, Number number);
/* Reads a decimal number, or fails with `complaint` if something else is there. */
bool parse_u32(Parser *p, uint32_t *value, const char *complaint);

typedef struct {
    Str text; /* without quotes or escapes */
    const char *end;
} Name;

bool scan_quoted(Parser *p, const char *at, Name *name);
/* The text between backquotes. */
bool scan_backquoted(Parser *p, const char *at, Name *name);
/* The symbol in <mcsymbol ...>. */
bool scan_mc_symbol(Parser *p, const char *at, Name *name);

/* A bare name, possibly empty, or a quoted one. */
static inline bool scan_name(Parser *p, const char *at, Name *name)
{
    if (UNLIKELY(*at == '"'))
        return scan_quoted(p, at, name);
    name->end = skip_class(at, CHAR_NAME);
    name->text = str_between(at, name->end);
    return true;
}

/* What a token that starts with a percent sign refers to. */
typedef enum {
    REF_NONE,
    REF_VREG,
    REF_NAMED_VREG,
    REF_BLOCK,
    REF_STACK,
    REF_FIXED_STACK,
    REF_CONSTANT,
    REF_JUMP_TABLE,
    REF_SUBREG,
    REF_IR_BLOCK,
    REF_IR_VALUE,
} RefKind;

typedef struct {
    RefKind kind;
    const char *key; /* the number or name, after the prefix */
} Ref;

Ref classify_prefixed_ref(const char *at);

static inline Ref classify_ref(const char *at)
{
    if (*at != '%')
        return (Ref){REF_NONE, at};
    return char_is(at[1], CHAR_DIGIT) ? (Ref){REF_VREG, at + 1} : classify_prefixed_ref(at);
}
