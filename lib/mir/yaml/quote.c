#include "lib/mir/yaml/quote.h"

#include "lib/mir/yaml/lines.h"
#include "lib/mir/yaml/value.h"
#include "lib/support/escape.h"

typedef enum {
    QUOTE_NONE,
    QUOTE_SINGLE,
    QUOTE_DOUBLE,
} Quote;

static bool is_digit(unsigned c)
{
    return c - '0' < 10;
}

static Quote quote_for_char(uint8_t c, bool in_flow)
{
    if ((c | ' ') - (unsigned)'a' < 26 || is_digit(c) || c == '_')
        return QUOTE_NONE;
    /* llc leaves a comma bare even between braces, and then cannot read the string back. */
    if (c == ',')
        return in_flow ? QUOTE_SINGLE : QUOTE_NONE;
    if (c == '-' || c == '^' || c == '.' || yaml_is_blank((char)c))
        return QUOTE_NONE;
    return c < ' ' || c > '~' ? QUOTE_DOUBLE : QUOTE_SINGLE;
}

static size_t take_any_of(Str *text, const char *chars)
{
    size_t count = 0;
    while (count < text->len && strchr(chars, text->ptr[count]))
        count++;
    *text = str_drop(*text, count);
    return count;
}

/* Signs are of no concern: "+" is always quoted, and so is a leading "-". */
static bool looks_like_number(Str text)
{
    const char *digits = "0123456789";
    if (str_consume(&text, STR("0x")))
        return take_any_of(&text, "0123456789abcdefABCDEF") && !text.len;
    if (str_consume(&text, STR("0o")))
        return take_any_of(&text, "01234567") && !text.len;
    size_t count = take_any_of(&text, digits);
    if (str_consume(&text, STR(".")))
        count += take_any_of(&text, digits);
    if (str_consume(&text, STR("e")) || str_consume(&text, STR("E"))) {
        str_consume(&text, STR("-"));
        if (!take_any_of(&text, digits))
            return false;
    }
    return count && !text.len;
}

static bool looks_like_other_type(Str text)
{
    static const Str words[] = {
        STR_INIT("true"),  STR_INIT("True"),  STR_INIT("TRUE"), STR_INIT("false"),
        STR_INIT("False"), STR_INIT("FALSE"), STR_INIT(".nan"), STR_INIT(".NaN"),
        STR_INIT(".NAN"),  STR_INIT(".inf"),  STR_INIT(".Inf"), STR_INIT(".INF"),
    };
    char first = text.ptr[0], letter = (char)(first | ' ');
    if ((is_digit((uint8_t)first) || first == '.') && looks_like_number(text))
        return true;
    if (first == '.' || letter == 't' || letter == 'f')
        for (size_t at = 0; at < COUNT_OF(words); at++)
            if (str_equal(words[at], text))
                return true;
    return yaml_is_null(text);
}

static Quote quote_for(Str text, bool in_flow)
{
    Quote quote = QUOTE_NONE;
    for (size_t at = 0; at < text.len; at++) {
        Quote needed = quote_for_char((uint8_t)text.ptr[at], in_flow);
        quote = MAX(quote, needed);
    }
    if (quote != QUOTE_NONE)
        return quote;
    bool is_odd = !text.len || text.ptr[0] == '-' || text.ptr[0] == ',' ||
                  yaml_is_blank(text.ptr[0]) || yaml_is_blank(text.ptr[text.len - 1]);
    return is_odd || looks_like_other_type(text) ? QUOTE_SINGLE : QUOTE_NONE;
}

/* Controls, formatting characters and those for private use. */
static bool is_invisible(uint32_t code)
{
    static const uint32_t ranges[][2] = {
        {0, 0x1f},        {0x80, 0x9f},       {0x200b, 0x200f},    {0x202a, 0x202e},
        {0x2060, 0x206f}, {0xd800, 0xf8ff},   {0xfeff, 0xfeff},    {0xfff0, 0xfffb},
        {0xfffe, 0xffff}, {0xe0000, 0xe00ff}, {0xe01f0, 0x10ffff},
    };
    for (size_t at = 0; at < COUNT_OF(ranges); at++)
        if (code >= ranges[at][0] && code <= ranges[at][1])
            return true;
    return false;
}

/* Returns false if `code` needs no escape. */
static bool print_escape(Buf *out, uint32_t code)
{
    static const struct {
        uint16_t code;
        char letter;
    } named[] = {
        {'\\', '\\'}, {'"', '"'},  {0, '0'},    {'\a', 'a'},   {'\b', 'b'},
        {'\t', 't'},  {'\n', 'n'}, {'\v', 'v'}, {'\f', 'f'},   {'\r', 'r'},
        {0x1b, 'e'},  {0x85, 'N'}, {0xa0, '_'}, {0x2028, 'L'}, {0x2029, 'P'},
    };
    for (size_t at = 0; at < COUNT_OF(named); at++) {
        if (named[at].code == code) {
            buf_char(out, '\\');
            buf_char(out, named[at].letter);
            return true;
        }
    }
    if (!is_invisible(code))
        return false;
    buf_text(out, code <= 0xff ? "\\x" : code <= 0xffff ? "\\u" : "\\U");
    buf_hex(out, code, code <= 0xff ? 2 : code <= 0xffff ? 4 : 8, true);
    return true;
}

static void print_double_quoted(Buf *out, Str text)
{
    buf_char(out, '"');
    while (text.len) {
        uint32_t code;
        size_t length = utf8_decode(text, &code);
        if (!length || !print_escape(out, code))
            buf_str(out, (Str){text.ptr, MAX(length, 1)});
        text = str_drop(text, MAX(length, 1));
    }
    buf_char(out, '"');
}

void yaml_print_string(Buf *out, Str text, bool in_flow)
{
    switch (quote_for(text, in_flow)) {
    case QUOTE_NONE:
        buf_str(out, text);
        break;
    case QUOTE_SINGLE:
        buf_char(out, '\'');
        for (size_t at = 0; at < text.len; at++) {
            if (text.ptr[at] == '\'')
                buf_char(out, '\'');
            buf_char(out, text.ptr[at]);
        }
        buf_char(out, '\'');
        break;
    case QUOTE_DOUBLE:
        print_double_quoted(out, text);
    }
}
