/* Writing a record as a document, byte for byte in llc's layout. */
#pragma once

#include "lib/mir/yaml.h"

typedef enum {
    YAML_LAYOUT_FULL,
    YAML_LAYOUT_SIMPLIFIED, /* without the defaults that llc's -simplify-mir leaves out */
    YAML_LAYOUT_MINIMAL,    /* without any default, alignment or wrapping */
} YamlLayout;

/* Starts as {.out, .layout, .context}. */
struct YamlWriter {
    Buf *out;
    YamlLayout layout;
    const void *context; /* for YamlField.write */
    size_t line_start;
    /* The columns of the latest opening brace and bracket, under which long lines continue. */
    uint32_t brace_column, bracket_column;
    uint32_t padding; /* spaces owed to a value that stays on its key's line */
    bool is_after_block_list;
};

void yaml_write_document(YamlWriter *writer, const YamlType *type, const void *record);

/* For the YamlField.write of a document's own fields: the key, and then one of the others. */
void yaml_write_key(YamlWriter *writer, const YamlField *field);
void yaml_write_empty_list(YamlWriter *writer);
void yaml_write_list_item(YamlWriter *writer, const YamlType *type, const void *item);
/* The caller appends the lines, and then calls yaml_end_literal. */
void yaml_begin_literal(YamlWriter *writer);
void yaml_end_literal(YamlWriter *writer);
