/* The type says what must come next, so there are no tokens and no tree, and the depth of recursion
 * is that of the type. A block value starts after its ":" or "-" and leaves the scanner at the
 * start of a line; a flow value starts at its first character and leaves it after its last. */
#include "lib/mir/yaml/scan.h"

#include "lib/mir/yaml/lines.h"
#include "lib/mir/yaml/value.h"

enum {
    ENDS_PLAIN = 1,   /* or may do so, depending on its neighbours */
    ENDS_IN_FLOW = 2, /* ends a plain scalar between brackets */
    NEVER_FIRST = 4,
};

static const uint8_t char_roles[256] = {
    ['\0'] = ENDS_PLAIN,
    ['\n'] = ENDS_PLAIN,
    [':'] = ENDS_PLAIN,
    ['#'] = ENDS_PLAIN,
    [','] = ENDS_IN_FLOW,
    ['['] = ENDS_IN_FLOW,
    [']'] = ENDS_IN_FLOW,
    ['{'] = ENDS_IN_FLOW,
    ['}'] = ENDS_IN_FLOW,
    ['?'] = NEVER_FIRST,
    ['&'] = NEVER_FIRST,
    ['*'] = NEVER_FIRST,
    ['!'] = NEVER_FIRST,
    ['|'] = NEVER_FIRST,
    ['>'] = NEVER_FIRST,
    ['%'] = NEVER_FIRST,
    ['@'] = NEVER_FIRST,
    ['`'] = NEVER_FIRST,
    ['"'] = NEVER_FIRST,
    ['<'] = NEVER_FIRST,
    /* libyaml checks that these are UTF-8. */
    [0x80 ... 0xff] = ENDS_PLAIN,
};

static bool is_separator(char c)
{
    return c == '\n' || yaml_is_blank(c);
}

static bool at_dash(const char *at)
{
    return at[0] == '-' && is_separator(at[1]);
}

static uint32_t indent_of(const char *line)
{
    return (uint32_t)(yaml_skip_blanks(line) - line);
}

static inline bool scan_scalar(YamlScanner *scanner, const YamlType *type, void *value,
                               uint8_t enders)
{
    const char *start = scanner->at, *at = start;
    YamlString scalar = {.loc = source_loc(scanner->source, start)};
    if (*at == '\'') {
        /* A doubled quote looks like the end here, and what follows is then declined. */
        for (at++; *at != '\''; at++)
            if (*at == '\n' || (uint8_t)*at >= 0x80)
                return false;
        scalar.text = str_between(start + 1, at++);
    } else {
        if (char_roles[(uint8_t)*at] || at_dash(at))
            return false;
        while (!(char_roles[(uint8_t)*at] & enders))
            at++;
        while (yaml_is_blank(at[-1]))
            at--;
        scalar.text = str_between(start, at);
    }
    scanner->at = at;
    return !yaml_store_scalar(type, value, scalar);
}

/* Whether only blanks and a comment are left on the line. If so, moves to the next with text. */
static inline bool finish_line(YamlScanner *scanner)
{
    const char *at = yaml_skip_blanks(scanner->at);
    if (*at != '\n' && (*at != '#' || at == scanner->at))
        return false;
    scanner->at = yaml_skip_empty_lines(*at == '\n' ? at + 1 : yaml_next_line(at));
    return true;
}

/* Returns the next character that matters between brackets. An unindented line is not entered,
 * since it may belong to the next document. */
static inline char skip_flow_space(YamlScanner *scanner)
{
    const char *at = yaml_skip_blanks(scanner->at);
    while (UNLIKELY(*at == '\n') && at[1] == ' ')
        at = yaml_skip_blanks(at + 1);
    scanner->at = at;
    return *at;
}

/* A call to memcmp costs more than comparing a key does; these of fixed size become plain loads. */
static inline bool key_is_at(const char *at, Str key)
{
    if (at[key.len] != ':' || !is_separator(at[key.len + 1]))
        return false;
    if (key.len < 4)
        return at[0] == key.ptr[0] && at[key.len / 2] == key.ptr[key.len / 2] &&
               at[key.len - 1] == key.ptr[key.len - 1];
    size_t last = key.len - 4;
    for (size_t from = 0; from < last; from += 4)
        if (memcmp(at + from, key.ptr + from, 4) != 0)
            return false;
    return memcmp(at + last, key.ptr + last, 4) == 0;
}

/* Takes a key and its colon. nullptr if it is unknown or repeated. */
static inline const YamlField *scan_key(YamlScanner *scanner, YamlProgress *progress)
{
    const YamlType *type = progress->type;
    for (uint32_t left = type->count, at = progress->expected; left; left--, at++) {
        if (at == type->count)
            at = 0;
        const YamlField *field = &type->fields[at];
        if (!key_is_at(scanner->at, field->key))
            continue;
        if (progress->seen >> at & 1)
            return nullptr;
        progress->seen |= UINT64_C(1) << at;
        progress->expected = at + 1;
        yaml_mark_present(field, progress->record, true);
        scanner->at += field->key.len + 1;
        return field;
    }
    return nullptr;
}

static bool record_is_sound(const YamlProgress *progress)
{
    const YamlType *type = progress->type;
    for (uint32_t at = 0; at < type->count; at++) {
        const YamlField *field = &type->fields[at];
        bool is_seen = progress->seen >> at & 1;
        if (yaml_field_applies(field, progress->record) ? field->is_required && !is_seen : is_seen)
            return false;
    }
    return !type->check || !type->check(progress->record);
}

static bool scan_flow_collection(YamlScanner *scanner, const YamlType *type, void *value);

static inline bool scan_flow_value(YamlScanner *scanner, const YamlType *type, void *value)
{
    skip_flow_space(scanner);
    if (yaml_is_scalar(type))
        return type->kind != YAML_KIND_LITERAL &&
               scan_scalar(scanner, type, value, ENDS_PLAIN | ENDS_IN_FLOW);
    return scan_flow_collection(scanner, type, value);
}

static inline bool take_flow_separator(YamlScanner *scanner, char closer)
{
    char next = skip_flow_space(scanner);
    scanner->at += next == ',';
    return next == ',' || next == closer;
}

static bool scan_flow_record(YamlScanner *scanner, const YamlType *type, void *record)
{
    YamlProgress progress = {.type = type, .record = record};
    for (scanner->at++; skip_flow_space(scanner) != '}';) {
        const YamlField *field = scan_key(scanner, &progress);
        if (!field || !scan_flow_value(scanner, field->type, (char *)record + field->offset) ||
            !take_flow_separator(scanner, '}'))
            return false;
    }
    scanner->at++;
    return record_is_sound(&progress);
}

static bool scan_flow_list(YamlScanner *scanner, const YamlType *type, void *list)
{
    for (scanner->at++; skip_flow_space(scanner) != ']';)
        if (!scan_flow_value(scanner, type->item, yaml_append(scanner->arena, type, list)) ||
            !take_flow_separator(scanner, ']'))
            return false;
    scanner->at++;
    return true;
}

/* A dashed list between braces is not YAML, but it is how llc prints fwdArgRegs. */
static bool scan_dashes_in_flow(YamlScanner *scanner, const YamlType *type, void *list)
{
    for (; at_dash(scanner->at); skip_flow_space(scanner)) {
        scanner->at++;
        if (!scan_flow_value(scanner, type->item, yaml_append(scanner->arena, type, list)))
            return false;
    }
    return true;
}

static bool scan_flow_collection(YamlScanner *scanner, const YamlType *type, void *value)
{
    if (type->kind == YAML_KIND_RECORD)
        return *scanner->at == '{' && scan_flow_record(scanner, type, value);
    if (*scanner->at == '[')
        return scan_flow_list(scanner, type, value);
    return at_dash(scanner->at) && scan_dashes_in_flow(scanner, type, value);
}

static bool scan_block_value(YamlScanner *scanner, const YamlType *type, void *value,
                             uint32_t indent);

/* Starts at the first key, which stands in column `indent`. */
static bool scan_block_record(YamlScanner *scanner, const YamlType *type, void *record,
                              uint32_t indent)
{
    YamlProgress progress = {.type = type, .record = record};
    for (;; scanner->at += indent) {
        const YamlField *field = scan_key(scanner, &progress);
        if (!field ||
            !scan_block_value(scanner, field->type, (char *)record + field->offset, indent))
            return false;
        if (indent_of(scanner->at) != indent)
            return record_is_sound(&progress);
    }
}

/* Starts at the beginning of the first item's line. */
static bool scan_block_list(YamlScanner *scanner, const YamlType *type, void *list, uint32_t indent)
{
    while (indent_of(scanner->at) == indent && at_dash(scanner->at + indent)) {
        const char *line = scanner->at, *first = yaml_skip_blanks(line + indent + 1);
        void *item = yaml_append(scanner->arena, type, list);
        bool has_keys = type->item->kind == YAML_KIND_RECORD && *first != '{';
        scanner->at = first;
        if (!(has_keys ? scan_block_record(scanner, type->item, item, (uint32_t)(first - line))
                       : scan_block_value(scanner, type->item, item, indent)))
            return false;
    }
    return true;
}

static bool scan_literal(YamlScanner *scanner, YamlString *value, uint32_t indent)
{
    YamlLiteral literal = yaml_scan_literal(scanner->at, indent);
    scanner->problem = literal.problem;
    scanner->problem_at = literal.problem_at;
    if (literal.problem)
        return false;
    *value = (YamlString){literal.lines, source_loc(scanner->source, literal.lines.ptr)};
    scanner->at = yaml_skip_empty_lines(str_end(literal.lines));
    return true;
}

/* A value that starts on a later line than its key, or is left out. */
static bool scan_value_below(YamlScanner *scanner, const YamlType *type, void *value,
                             uint32_t key_indent)
{
    uint32_t indent = indent_of(scanner->at);
    if (type->kind == YAML_KIND_LIST)
        return indent < key_indent || scan_block_list(scanner, type, value, indent);
    if (type->kind != YAML_KIND_RECORD || indent <= key_indent)
        return false;
    scanner->at += indent;
    return scan_block_record(scanner, type, value, indent);
}

static bool scan_block_value(YamlScanner *scanner, const YamlType *type, void *value,
                             uint32_t indent)
{
    const char *first = yaml_skip_blanks(scanner->at);
    bool is_read;
    if (*first == '\n' || *first == '#') {
        is_read = finish_line(scanner) && scan_value_below(scanner, type, value, indent);
    } else {
        scanner->at = first;
        if (type->kind == YAML_KIND_LITERAL)
            is_read = *first == '|' && scan_literal(scanner, value, indent);
        else if (yaml_is_scalar(type))
            is_read = scan_scalar(scanner, type, value, ENDS_PLAIN) && finish_line(scanner);
        else
            is_read =
                *first != '-' && scan_flow_collection(scanner, type, value) && finish_line(scanner);
    }
    /* A deeper line would continue the value. */
    return is_read && indent_of(scanner->at) <= indent;
}

bool yaml_scan_entry(YamlScanner *scanner, YamlProgress *progress, uint32_t indent)
{
    uint64_t seen_before = progress->seen;
    scanner->at += indent;
    const YamlField *field = scan_key(scanner, progress);
    if (!field)
        return false;
    if (scan_block_value(scanner, field->type, (char *)progress->record + field->offset, indent))
        return true;
    yaml_reset_field(field, progress->record);
    progress->seen = seen_before;
    return false;
}
