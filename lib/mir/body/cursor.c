#include "lib/mir/body/cursor.h"

enum {
    IN_NAMES = CHAR_REG | CHAR_NAME,
    LETTER = IN_NAMES | CHAR_WORD_START,
};

const uint8_t body_char_classes[256] = {
    ['0' ... '9'] = IN_NAMES | CHAR_DIGIT | CHAR_HEX,
    ['a' ... 'f'] = LETTER | CHAR_HEX,
    ['A' ... 'F'] = LETTER | CHAR_HEX,
    ['g' ... 'z'] = LETTER,
    ['G' ... 'Z'] = LETTER,
    ['_'] = LETTER,
    ['-'] = IN_NAMES,
    ['$'] = IN_NAMES,
    ['.'] = CHAR_NAME,
    [' '] = CHAR_GAP,
    ['\t'] = CHAR_GAP,
    [';'] = CHAR_GAP,
    ['/'] = CHAR_GAP,
};

const char *line_end(const Parser *p, const char *at)
{
    return memchr(at, '\n', (size_t)(p->end - at));
}

const char *skip_gap(const Parser *p, const char *at)
{
    for (;;) {
        while (*at == ' ' || *at == '\t')
            at++;
        if (*at == ';')
            return line_end(p, at);
        if (!has_prefix(at, "/*"))
            return at;
        const char *close = str_find(str_between(at + 1, p->end), STR("*/"));
        if (!close)
            return at;
        at = close + 2;
    }
}

void record_failure(Parser *p, const char *at, const char *format, ...)
{
    Buf message = {};
    va_list args;
    va_start(args, format);
    buf_vprintf(&message, format, args);
    va_end(args);
    p->error_at = at;
    p->error = str_copy(p->fn->arena, buf_view(&message));
    buf_free(&message);
}

bool report_failure(const Parser *p)
{
    return diag_error(p->fn->diag, parser_loc(p, p->error_at), "%.*s", STR_ARG(p->error));
}

void warn_of_loss(Parser *p, const char *what)
{
    if (!p->scope->warned_of_loss)
        diag_warning(p->fn->diag, parser_loc(p, p->at), "llc did not print %s, which is lost",
                     what);
    p->scope->warned_of_loss = true;
}

bool is_plain_word(Str word)
{
    static const char reserved[] =
        "_ addrspace adjust_cfa_offset afn align arcp basealign bb_id bbsections bfloat "
        "blockaddress call-entry call-frame-size cfi-type constant-pool contract custom "
        "dbg-instr-ref deactivation-symbol dead debug-instr-number debug-location debug-use def "
        "def_cfa def_cfa_offset def_cfa_register dereferenceable disjoint distinct double "
        "early-clobber ehfunclet-entry ehscope-entry escape exact float floatpred fp128 "
        "frame-destroy frame-setup got half heap-alloc-marker implicit implicit-def inbounds "
        "inlineasm-br-indirect-target internal intpred intrinsic invariant ir-block-address-taken "
        "jump-table killed landing-pad lanemask liveins liveout llvm_def_aspace_cfa "
        "machine-block-address-taken negate_ra_sign_state negate_ra_sign_state_with_pc ninf nnan "
        "nneg noconvergent nofpexcept non-temporal nsw nsz nusw nuw offset pcsections "
        "post-instr-symbol ppc_fp128 pre-instr-symbol reassoc register rel_offset remember_state "
        "renamable restore restore_state same_value samesign shufflemask stack successors "
        "target-flags target-index tied-def undef undefined unknown-address unknown-size "
        "unpredictable volatile window_save x86_fp80";
    for (Str rest = str_of(reserved); rest.len;)
        if (str_equal(str_split(&rest, ' '), word))
            return false;
    return word.len != 0;
}

int find_word(Str word, const Str *words, size_t count)
{
    for (size_t i = 0; i < count && word.len; i++)
        if (str_equal(words[i], word))
            return (int)i;
    return -1;
}

Number scan_long_digits(const char *at)
{
    Number number = {.end = skip_class(at, CHAR_DIGIT)};
    number.is_too_large = !str_to_u64(str_between(at, number.end), &number.magnitude);
    return number;
}

static bool has_hex_prefix(const char *at)
{
    return at[0] == '0' && (at[1] == 'x' || at[1] == 'X');
}

const char *hex_or_float_end(const char *at)
{
    if (has_hex_prefix(at)) {
        /* A capital that is no hexadecimal digit names a floating-point format. */
        const char *digits = at + 2 + (at[2] && strchr("HKLMR", at[2]));
        return char_is(*digits, CHAR_HEX) ? skip_class(digits, CHAR_HEX) : nullptr;
    }
    const char *digits = at + (*at == '-');
    const char *dot = skip_class(digits, CHAR_DIGIT);
    if (dot == digits || *dot != '.')
        return nullptr;
    const char *end = skip_class(dot + 1, CHAR_DIGIT);
    if (*end != 'e' && *end != 'E')
        return end;
    const char *exponent = end + 1 + (end[1] == '-' || end[1] == '+');
    return char_is(*exponent, CHAR_DIGIT) ? skip_class(exponent, CHAR_DIGIT) : end;
}

static unsigned hex_digit_value(char c)
{
    return ((unsigned)c & 15) + (c > '9' ? 9 : 0);
}

bool peek_hex(const Parser *p, Number *number)
{
    if (!has_hex_prefix(p->at) || !char_is(p->at[2], CHAR_HEX))
        return false;
    *number = (Number){};
    for (number->end = p->at + 2; char_is(*number->end, CHAR_HEX); number->end++) {
        number->is_too_large |= number->magnitude >> 60 != 0;
        number->magnitude = number->magnitude << 4 | hex_digit_value(*number->end);
    }
    return true;
}

bool check_u64(Parser *p, Number number)
{
    return number_fits_word(number) || fail(p, "expected 64-bit integer (too large)");
}

bool parse_u32(Parser *p, uint32_t *value, const char *complaint)
{
    Number number;
    if (!peek_unsigned(p, &number))
        return fail(p, "%s", complaint);
    if (!check_u32(p, number))
        return false;
    *value = (uint32_t)number.magnitude;
    advance(p, number.end);
    return true;
}

/* Resolves \\ and \XX; any other backslash stands for itself. */
static Str unescape(Arena *arena, Str text)
{
    char *copy = arena_alloc(arena, text.len), *out = copy;
    for (const char *at = text.ptr; at < str_end(text); at++) {
        if (at[0] == '\\' && char_is(at[1], CHAR_HEX) && char_is(at[2], CHAR_HEX)) {
            *out++ = (char)(hex_digit_value(at[1]) << 4 | hex_digit_value(at[2]));
            at += 2;
        } else {
            *out++ = *at;
            at += at[0] == '\\' && at[1] == '\\';
        }
    }
    return str_between(copy, out);
}

/* Up to the next copy of the character at `at`. */
static bool scan_delimited(Parser *p, const char *at, Name *name)
{
    const char *close = at + 1;
    while (*close != *at && *close != '\n')
        close++;
    *name = (Name){str_between(at + 1, close), close + 1};
    return *close == *at ||
           fail_at(p, close, "end of machine instruction reached before the closing '%c'", *at);
}

bool scan_quoted(Parser *p, const char *at, Name *name)
{
    if (!scan_delimited(p, at, name))
        return false;
    if (memchr(name->text.ptr, '\\', name->text.len))
        name->text = unescape(p->fn->arena, name->text);
    return true;
}

bool scan_backquoted(Parser *p, const char *at, Name *name)
{
    return scan_delimited(p, at, name);
}

/* llc prints a symbol bare whatever it holds, as in .f[PR] or a name with angle brackets. The
 * closing bracket is then the first one that is followed by the end of the operand. */
static const char *odd_symbol_end(const char *at)
{
    for (; *at != '\n'; at++)
        if (*at == '>' && (at[1] == ',' || at[1] == ' ' || at[1] == '\n'))
            return at;
    return nullptr;
}

bool scan_mc_symbol(Parser *p, const char *at, Name *name)
{
    at += strlen("<mcsymbol ");
    if (!scan_name(p, at, name))
        return fail_at(p, at, "unable to parse quoted string from opening quote");
    if (*name->end != '>') {
        const char *close = *at == '"' || *name->end == ',' ? nullptr : odd_symbol_end(name->end);
        if (!close)
            return fail_at(p, name->end, "expected the '<mcsymbol ...' to be closed by a '>'");
        *name = (Name){str_between(at, close), close};
    }
    name->end++;
    return true;
}

static inline bool match_prefix(Ref *ref, const char *prefix, RefKind kind, bool needs_digit)
{
    const char *key = ref->key + strlen(prefix);
    if (!has_prefix(ref->key, prefix) || (needs_digit && !char_is(*key, CHAR_DIGIT)))
        return false;
    *ref = (Ref){kind, key};
    return true;
}

Ref classify_prefixed_ref(const char *at)
{
    Ref ref = {.key = at + 1};
    if (!match_prefix(&ref, "bb.", REF_BLOCK, false) &&
        !match_prefix(&ref, "ir.", REF_IR_VALUE, false) &&
        !match_prefix(&ref, "stack.", REF_STACK, true) &&
        !match_prefix(&ref, "subreg.", REF_SUBREG, false) &&
        !match_prefix(&ref, "ir-block.", REF_IR_BLOCK, false) &&
        !match_prefix(&ref, "fixed-stack.", REF_FIXED_STACK, true) &&
        !match_prefix(&ref, "const.", REF_CONSTANT, true) &&
        !match_prefix(&ref, "jump-table.", REF_JUMP_TABLE, true))
        ref.kind = char_is(at[1], CHAR_REG) ? REF_NAMED_VREG : REF_NONE;
    return ref;
}
