/* Documents and literal blocks both end at a line with too little indentation. Nearly all of a
 * file lies between such lines, so they are searched for sixteen bytes at a time. */
#include "lib/mir/yaml/lines.h"

typedef char Bytes __attribute__((vector_size(16)));

static Bytes load_bytes(const char *at)
{
    Bytes bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* The first line after `at` that may have fewer than `indent` leading spaces: the answer is exact
 * for the usual depths, 1 and 2. The end of the text counts as such a line. */
static const char *next_shallow_line(const char *at, uint32_t indent)
{
    if (indent > 2)
        return yaml_next_line(at);
    for (;; at += sizeof(Bytes)) {
        Bytes hits = (load_bytes(at) == '\n') &
                     ((load_bytes(at + 1) != ' ') | (load_bytes(at + indent) != ' '));
        uint64_t halves[2];
        memcpy(halves, &hits, sizeof halves);
        if (UNLIKELY(halves[0] | halves[1])) {
            size_t first = 0;
            while (!hits[first])
                first++;
            return at + first + 1;
        }
    }
}

static bool is_marker(const char *line)
{
    return (!memcmp(line, "---", 3) || !memcmp(line, "...", 3)) &&
           (line[3] == '\n' || yaml_is_blank(line[3]));
}

const char *yaml_find_document(const char *line)
{
    for (;;) {
        line = yaml_skip_empty_lines(line);
        if (*line != '%' && !is_marker(line))
            return line;
        line = *line == '%' ? yaml_next_line(line) : line + 3;
    }
}

bool yaml_take_document(Str *stream, Str *document)
{
    const char *start = yaml_find_document(stream->ptr), *end = str_end(*stream);
    if (start >= end)
        return false;
    const char *line = start;
    do
        line = next_shallow_line(line, 1);
    while (line < end && !is_marker(line));
    *document = str_between(start, line);
    *stream = str_between(line, end);
    return true;
}

static uint32_t count_spaces(const char *line)
{
    const char *at = line;
    while (*at == ' ')
        at++;
    return (uint32_t)(at - line);
}

/* Returns the end of what follows the "|". How final newlines are kept matters to no reader. */
static const char *scan_literal_header(const char *bar, uint32_t *indent)
{
    const char *at = bar + 1;
    at += *at == '+' || *at == '-';
    if (*at >= '1' && *at <= '9')
        *indent = (uint32_t)(*at++ - '0');
    at += *at == '+' || *at == '-';
    at = yaml_skip_blanks(at);
    return *at == '#' ? yaml_next_line(at) - 1 : at;
}

static uint32_t first_indent(const char *line)
{
    for (;; line = yaml_next_line(line))
        if (*yaml_skip_blanks(line) != '\n')
            return count_spaces(line);
}

YamlLiteral yaml_scan_literal(const char *bar, uint32_t key_indent)
{
    uint32_t indent = 0;
    const char *header_end = scan_literal_header(bar, &indent);
    if (*header_end != '\n')
        return (YamlLiteral){.problem = "Expected a line break after block scalar header",
                             .problem_at = header_end};
    const char *start = header_end + 1;
    indent = indent ? indent : first_indent(start);
    indent = MAX(indent, key_indent + 1);
    for (const char *line = header_end;;) {
        line = next_shallow_line(line, indent);
        uint32_t spaces = count_spaces(line);
        if (spaces >= indent || *yaml_skip_blanks(line) == '\n')
            continue;
        if (line[spaces] == '\t' && *yaml_skip_blanks(line) != '#')
            return (YamlLiteral){.problem = "Found invalid tab character in indentation",
                                 .problem_at = line + spaces};
        if (spaces > key_indent && line[spaces] != '#')
            return (YamlLiteral){.problem = "A text line is less indented than the block scalar",
                                 .problem_at = line + spaces};
        return (YamlLiteral){.lines = str_between(start, line), .indent = indent};
    }
}
