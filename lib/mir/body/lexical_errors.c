/* Finds malformed tokens and unbalanced braces. It runs only once parsing has failed, to say what
 * llc would have said first. */
#include "lib/mir/body/grammar.h"

/* Each of these returns the end of the token at `at`, or nullptr after recording a failure. */
static const char *name_end(Parser *p, const char *at)
{
    Name name;
    return scan_name(p, at, &name) ? name.end : nullptr;
}

static const char *block_token_end(Parser *p, const char *number)
{
    if (char_is(*number, CHAR_DIGIT))
        return skip_class(number, CHAR_NAME);
    record_failure(p, number, "expected a number after '%%bb.'");
    return nullptr;
}

static const char *ref_end(Parser *p, Ref ref)
{
    switch (ref.kind) {
    case REF_BLOCK:
        return block_token_end(p, ref.key);
    case REF_STACK:
        return stack_ref_end(p, ref);
    default:
        return name_end(p, ref.key);
    }
}

static const char *metadata_keyword_end(Parser *p, const char *at)
{
    static const Str known[] = {
        STR_INIT("!tbaa"),       STR_INIT("!alias.scope"),       STR_INIT("!noalias"),
        STR_INIT("!range"),      STR_INIT("!noalias.addrspace"), STR_INIT("!DIExpression"),
        STR_INIT("!DILocation"),
    };
    Str word = str_between(at, skip_class(at + 1, CHAR_NAME));
    if (word.len == 1 || char_is(at[1], CHAR_DIGIT) || find_word(word, known, COUNT_OF(known)) >= 0)
        return str_end(word);
    record_failure(p, at, "use of unknown metadata keyword '%.*s'", STR_ARG(word));
    return nullptr;
}

static const char *token_end(Parser *p, const char *at)
{
    Name name;
    Ref ref = classify_ref(at);
    if (ref.kind != REF_NONE)
        return ref_end(p, ref);
    if (has_prefix(at, "bb."))
        return block_token_end(p, at + 3);
    if (has_prefix(at, "<mcsymbol "))
        return scan_mc_symbol(p, at, &name) ? name.end : nullptr;
    if (*at == '`')
        return scan_backquoted(p, at, &name) ? name.end : nullptr;
    if (*at == '!')
        return metadata_keyword_end(p, at);
    if (*at == '@' || *at == '&')
        return name_end(p, at + 1);
    if (*at == '"' || char_is(*at, CHAR_REG))
        return name_end(p, at);
    if (*at && strchr(",.=:(){}+<>\n", *at))
        return at + 1;

    if (has_prefix(at, "/*"))
        record_failure(p, at, "expected '*/' at the end of the comment");
    else if (*at > ' ' && *at <= '~')
        record_failure(p, at, "unexpected character '%c'", *at);
    else
        record_failure(p, at, "unexpected character '\\%02X'", (uint8_t)*at);
    return nullptr;
}

bool check_tokens(Parser *p, Str text)
{
    for (const char *at = text.ptr; at < str_end(text);)
        if (!(at = token_end(p, skip_gap(p, at))))
            return false;
    return true;
}

bool check_block_text(Parser *p, Str text)
{
    const char *at = text.ptr, *end = str_end(text);
    size_t depth = 0;
    while (at < end && (at = skip_gap(p, at)) < end) {
        const char *next = token_end(p, at);
        if (!next)
            return false;
        if (has_prefix(at, "bb."))
            return fail_at(p, at,
                           "basic block definition should be located at the start of the line");
        if (*at == '}' && !depth--)
            return fail_at(p, at, "extraneous closing brace ('}')");
        depth += *at == '{';
        at = next;
    }
    return !depth || fail_at(p, end, "expected '}'");
}
