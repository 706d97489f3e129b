/* `depth` counts the collections around a value. A line's newline is written when the next line
 * starts, since llc sometimes closes a brace at the end of a list's last line. */
#include "lib/mir/yaml/write.h"

#include "lib/mir/yaml/quote.h"
#include "lib/mir/yaml/value.h"

enum {
    VALUE_COLUMN = 17, /* counted from the key */
    WRAP_COLUMN = 70,
};

/* What comes just before a value. */
typedef enum {
    AFTER_KEY,
    AFTER_DASH,
    IN_FLOW,
} Position;

static void write_value(YamlWriter *writer, const YamlType *type, const void *value, uint32_t depth,
                        Position position);

static uint32_t column(const YamlWriter *writer)
{
    return (uint32_t)(writer->out->len - writer->line_start);
}

static inline void write_spaces(Buf *out, size_t count)
{
    enum {
        AT_ONCE = 16
    };
    if (UNLIKELY(count > AT_ONCE)) {
        buf_repeat(out, ' ', count);
        return;
    }
    memset(buf_reserve(out, AT_ONCE), ' ', AT_ONCE);
    out->len += count;
}

static inline void start_line(YamlWriter *writer, uint32_t indent)
{
    buf_char(writer->out, '\n');
    writer->line_start = writer->out->len;
    writer->padding = 0;
    writer->is_after_block_list = false;
    write_spaces(writer->out, indent);
}

static inline void write_padding(YamlWriter *writer)
{
    write_spaces(writer->out, writer->padding);
    writer->padding = 0;
}

static inline void separate_in_flow(YamlWriter *writer, bool is_first, uint32_t opener_column)
{
    if (!is_first)
        buf_text(writer->out, ", ");
    if (column(writer) > WRAP_COLUMN && writer->layout != YAML_LAYOUT_MINIMAL) {
        bool is_after_block_list = writer->is_after_block_list;
        start_line(writer, opener_column + 2);
        writer->is_after_block_list = is_after_block_list;
    }
}

static inline bool is_shown(const YamlWriter *writer, const YamlField *field, const void *record)
{
    if (yaml_is_absent(field, record) || !yaml_field_applies(field, record))
        return false;
    if (field->is_required || field->write)
        return true;
    bool shows_default =
        writer->layout == YAML_LAYOUT_FULL
            ? field->show != YAML_SHOW_UNLESS_EMPTY
            : field->show == YAML_SHOW_ALWAYS && writer->layout == YAML_LAYOUT_SIMPLIFIED;
    return shows_default || !yaml_field_is_default(field, record);
}

static inline void write_block_key(YamlWriter *writer, Str key)
{
    buf_str(writer->out, key);
    buf_char(writer->out, ':');
    bool is_aligned = key.len < VALUE_COLUMN - 1 && writer->layout != YAML_LAYOUT_MINIMAL;
    writer->padding = is_aligned ? VALUE_COLUMN - 1 - (uint32_t)key.len : 1;
}

static void write_block_record(YamlWriter *writer, const YamlType *type, const void *record,
                               uint32_t depth, Position position)
{
    bool is_first = true;
    for (const YamlField *field = type->fields; field != type->fields + type->count; field++) {
        if (!is_shown(writer, field, record))
            continue;
        if (field->write) {
            field->write(writer, field, record);
            continue;
        }
        if (!is_first || position != AFTER_DASH)
            start_line(writer, 2 * depth);
        is_first = false;
        write_block_key(writer, field->key);
        write_value(writer, field->type, (const char *)record + field->offset, depth + 1,
                    AFTER_KEY);
    }
    if (is_first) {
        write_padding(writer);
        buf_text(writer->out, "{}");
    }
}

static void write_flow_record(YamlWriter *writer, const YamlType *type, const void *record,
                              uint32_t depth)
{
    write_padding(writer);
    writer->brace_column = column(writer);
    buf_text(writer->out, "{ ");
    bool is_first = true;
    for (const YamlField *field = type->fields; field != type->fields + type->count; field++) {
        if (!is_shown(writer, field, record))
            continue;
        separate_in_flow(writer, is_first, writer->brace_column);
        is_first = false;
        buf_str(writer->out, field->key);
        buf_text(writer->out, ": ");
        write_value(writer, field->type, (const char *)record + field->offset, depth + 1, IN_FLOW);
    }
    buf_text(writer->out, " }");
}

static void write_flow_list(YamlWriter *writer, const YamlType *item, YamlList list, uint32_t depth)
{
    if (writer->is_after_block_list)
        start_line(writer, 2 * depth);
    write_padding(writer);
    writer->bracket_column = column(writer);
    buf_text(writer->out, "[ ");
    for (size_t at = 0; at < list.len; at++) {
        separate_in_flow(writer, !at, writer->bracket_column);
        write_value(writer, item, list.data + at * item->size, depth + 1, IN_FLOW);
    }
    buf_text(writer->out, " ]");
}

void yaml_write_empty_list(YamlWriter *writer)
{
    write_padding(writer);
    buf_text(writer->out, "[]");
}

static void write_item(YamlWriter *writer, const YamlType *type, const void *item, uint32_t depth)
{
    start_line(writer, 2 * depth);
    buf_text(writer->out, "- ");
    write_value(writer, type, item, depth + 1, AFTER_DASH);
}

static void write_block_list(YamlWriter *writer, const YamlType *item, YamlList list,
                             uint32_t depth)
{
    if (!list.len)
        yaml_write_empty_list(writer);
    for (size_t at = 0; at < list.len; at++)
        write_item(writer, item, list.data + at * item->size, depth);
    writer->is_after_block_list = true;
}

static void write_scalar(YamlWriter *writer, const YamlType *type, const void *value, bool in_flow)
{
    Buf *out = writer->out;
    write_padding(writer);
    if (type->kind == YAML_KIND_STRING) {
        yaml_print_string(out, ((const YamlString *)value)->text, in_flow);
        return;
    }
    uint64_t number = yaml_load_number(type, value);
    if (type->kind == YAML_KIND_BOOL && number)
        buf_text(out, "true");
    else if (type->kind == YAML_KIND_BOOL)
        buf_text(out, "false");
    else if (type->kind == YAML_KIND_ENUM)
        buf_str(out, type->names[number]);
    else if (type->kind == YAML_KIND_SIGNED)
        buf_i64(out, (int64_t)number);
    else
        buf_u64(out, number);
}

static void write_value(YamlWriter *writer, const YamlType *type, const void *value, uint32_t depth,
                        Position position)
{
    bool is_flow = type->is_flow || (position == IN_FLOW && writer->layout == YAML_LAYOUT_MINIMAL);
    if (yaml_is_scalar(type))
        write_scalar(writer, type, value, position == IN_FLOW);
    else if (type->kind == YAML_KIND_LIST)
        (is_flow ? write_flow_list : write_block_list)(writer, type->item, yaml_load_list(value),
                                                       depth);
    else if (is_flow)
        write_flow_record(writer, type, value, depth);
    else
        write_block_record(writer, type, value, depth, position);
}

void yaml_write_document(YamlWriter *writer, const YamlType *type, const void *record)
{
    buf_text(writer->out, "---");
    write_block_record(writer, type, record, 0, AFTER_KEY);
    buf_text(writer->out, "\n...\n");
}

void yaml_write_key(YamlWriter *writer, const YamlField *field)
{
    start_line(writer, 0);
    write_block_key(writer, field->key);
}

void yaml_write_list_item(YamlWriter *writer, const YamlType *type, const void *item)
{
    write_item(writer, type, item, 1);
}

void yaml_begin_literal(YamlWriter *writer)
{
    if (writer->layout != YAML_LAYOUT_MINIMAL)
        write_padding(writer);
    buf_text(writer->out, " |\n");
}

void yaml_end_literal(YamlWriter *writer)
{
    writer->out->len--;
}
