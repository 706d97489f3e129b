#include "lib/support/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    MESSAGE_SIZE = 160,
};

Regex *regex_compile(const char *flag, Str pattern)
{
    int error;
    PCRE2_SIZE offset;
    Regex *regex = pcre2_compile((PCRE2_SPTR)pattern.ptr, pattern.len, PCRE2_MULTILINE, &error,
                                 &offset, nullptr);
    if (!regex) {
        PCRE2_UCHAR message[MESSAGE_SIZE];
        pcre2_get_error_message(error, message, sizeof(message));
        fatal("bad regular expression for -%s: %s at character %zu of '%.*s'", flag, message,
              offset + 1, STR_ARG(pattern));
    }
    return regex;
}

void regex_free(Regex *regex)
{
    pcre2_code_free(regex);
}

[[noreturn]] static void give_up(int error)
{
    PCRE2_UCHAR message[MESSAGE_SIZE];
    pcre2_get_error_message(error, message, sizeof(message));
    fatal("the regular expression is too costly to match: %s", message);
}

bool regex_matches(const Regex *regex, Str text)
{
    pcre2_match_data *match = pcre2_match_data_create(1, nullptr);
    if (!match)
        fatal("out of memory");
    int result = pcre2_match(regex, (PCRE2_SPTR)text.ptr, text.len, 0, 0, match, nullptr);
    pcre2_match_data_free(match);
    if (result < 0 && result != PCRE2_ERROR_NOMATCH)
        give_up(result);
    return result >= 0;
}

void regex_replace_all(const Regex *regex, Str text, Str replacement, Buf *out)
{
    const uint32_t options =
        PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_LITERAL | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH;
    /* A first try that lacks room reports how much the second needs. */
    PCRE2_SIZE size = text.len + 1;
    for (int tries = 0;; tries++) {
        PCRE2_UCHAR *room = (PCRE2_UCHAR *)buf_reserve(out, size);
        int result =
            pcre2_substitute(regex, (PCRE2_SPTR)text.ptr, text.len, 0, options, nullptr, nullptr,
                             (PCRE2_SPTR)replacement.ptr, replacement.len, room, &size);
        if (result >= 0)
            break;
        if (result != PCRE2_ERROR_NOMEMORY || tries)
            give_up(result);
    }
    out->len += size;
}
