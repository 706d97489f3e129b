/* A .tbl file in memory, with its references to other rows resolved. docs/tables.md has the format.
 */
#pragma once

#include "lib/support/buf.h"
#include "lib/support/vec.h"

typedef enum {
    COLUMN_KEY,
    COLUMN_LOWER_KEY,
    COLUMN_AT,
    COLUMN_VALUE,
    COLUMN_FLAGS,
    COLUMN_STR,
    COLUMN_REF,
    COLUMN_LIST,
    COLUMN_SET,
} ColumnKind;

/* FIELD/COUNT_FIELD:KIND(ARGUMENT,ARGUMENT) */
typedef struct {
    Str field, count_field;
    ColumnKind kind;
    Str arguments[2];
} Column;

typedef struct {
    Str name, type;
    Str enum_prefix;  /* empty: no enumerators */
    Str number_field; /* the field that gets the row's own number, if any */
    Str size;         /* of a sparse table */
    bool is_indexed;
    VEC(Column) columns;
    VEC(Str *) rows; /* one cell per column */
} Table;

typedef struct {
    StrVec includes;
    VEC(Table) tables;
} TableFile;

/* A malformed file is fatal. */
TableFile read_table_file(Arena *arena, const char *path, Str text);
void emit_header(Buf *out, const TableFile *file);
void emit_source(Buf *out, Arena *arena, const TableFile *file, const char *header_name);
