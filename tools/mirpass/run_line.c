#include "tools/mirpass/run_line.h"

#include <ctype.h>

/* The text of the next RUN line, joined with those that continue it. */
static bool next_command(Str *rest, Buf *command)
{
    command->len = 0;
    for (const char *found; (found = str_find(*rest, STR("RUN:")));) {
        *rest = str_between(found + strlen("RUN:"), str_end(*rest));
        Str text = str_trim(str_split(rest, '\n'));
        bool continues = str_ends_with(text, STR("\\"));
        buf_str(command, (Str){text.ptr, text.len - continues});
        buf_char(command, ' ');
        if (!continues)
            break;
    }
    return command->len != 0;
}

/* Splits as a shell would, as far as the first character that ends a simple command's arguments. */
static StrVec split_words(Arena *arena, Str command)
{
    StrVec words = {};
    char *word = arena_alloc(arena, command.len + 1), *end = word;
    char quote = 0;
    for (const char *at = command.ptr; at != str_end(command); at++) {
        if (*at == quote || (!quote && (*at == '"' || *at == '\''))) {
            quote = quote ? (char)0 : *at;
        } else if (!quote && strchr("|>;&", *at)) {
            break;
        } else if (quote || !(isspace((uint8_t)*at) || *at == '<')) {
            *end++ = *at;
        } else if (end != word) {
            VEC_PUSH(arena, &words, str_between(word, end));
            *end++ = '\0';
            word = end;
        }
    }
    /* What touches a ">" is the descriptor of "2>"; before anything else it is an argument. */
    if (end != word && !str_is(str_between(word, end), "2")) {
        VEC_PUSH(arena, &words, str_between(word, end));
        *end = '\0';
    }
    return words;
}

static bool names_this_tool(Str word)
{
    Str program = str_of(basename(word.ptr));
    str_consume(&program, STR("%"));
    return str_is(program, "llc") || str_starts_with(program, STR("llc-")) ||
           str_is(program, "mirpass");
}

bool next_run_line(Arena *arena, Str *rest, RunLine *line)
{
    Buf command = {};
    bool found = false;
    while (!found && next_command(rest, &command)) {
        StrVec words = split_words(arena, buf_view(&command));
        uint32_t at = 0;
        while (at < words.len &&
               (str_is(words.data[at], "not") || str_is(words.data[at], "--crash")))
            at++;
        found = at < words.len && names_this_tool(words.data[at]);
        if (found)
            *line = (RunLine){{words.data + at + 1, words.len - at - 1, 0}, at != 0};
    }
    buf_free(&command);
    return found;
}
