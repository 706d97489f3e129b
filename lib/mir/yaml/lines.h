/* YAML's structure at the level of lines: document markers, comments and literal blocks. The text
 * is a Source's, so every line ends in "\n" and zero bytes follow the last. */
#pragma once

#include "lib/support/str.h"

static inline bool yaml_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline const char *yaml_skip_blanks(const char *at)
{
    while (yaml_is_blank(*at))
        at++;
    return at;
}

static inline const char *yaml_next_line(const char *at)
{
    return (const char *)rawmemchr(at, '\n') + 1;
}

/* The start of the first line from `line` on that holds more than blanks and a comment. */
static inline const char *yaml_skip_empty_lines(const char *line)
{
    for (;;) {
        const char *first = yaml_skip_blanks(line);
        if (LIKELY(*first != '\n' && *first != '#'))
            return line;
        line = yaml_next_line(first);
    }
}

/* Skips the markers, directives and comments in front of a document. */
const char *yaml_find_document(const char *line);
/* Takes the next document that is not empty off the front of `*stream`, without its markers or the
 * comments before it. False if there is none. */
bool yaml_take_document(Str *stream, Str *document);

typedef struct {
    Str lines;       /* whole lines, still indented */
    uint32_t indent; /* of the least indented */
    /* If the block is malformed: */
    const char *problem, *problem_at;
} YamlLiteral;

/* Finds the extent of the block whose "|" is at `bar`, and whose key is indented by `key_indent`.
 */
YamlLiteral yaml_scan_literal(const char *bar, uint32_t key_indent);
