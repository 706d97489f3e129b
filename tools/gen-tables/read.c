/* Parses a .tbl file. */
#include "tools/gen-tables/table.h"

#include "lib/support/map.h"

typedef struct {
    Arena *arena;
    const char *path;
    Str rest;
    unsigned line;
} Reader;

[[noreturn]] static void malformed(const Reader *reader, const char *what, Str text)
{
    fatal("%s:%u: %s '%.*s'", reader->path, reader->line, what, STR_ARG(text));
}

static Str next_line(Reader *reader)
{
    reader->line++;
    return str_split(&reader->rest, '\n');
}

static Column read_column(const Reader *reader, Str text)
{
    static const char *const kinds[] = {
        [COLUMN_KEY] = "key",     [COLUMN_LOWER_KEY] = "lower-key", [COLUMN_AT] = "at",
        [COLUMN_VALUE] = "value", [COLUMN_FLAGS] = "flags",         [COLUMN_STR] = "str",
        [COLUMN_REF] = "ref",     [COLUMN_LIST] = "list",           [COLUMN_SET] = "set",
    };
    Column column = {.count_field = str_split(&text, ':')};
    column.field = str_split(&column.count_field, '/');
    Str kind = str_split(&text, '(');
    column.arguments[1] = str_split(&text, ')');
    column.arguments[0] = str_split(&column.arguments[1], ',');
    for (; column.kind < COUNT_OF(kinds); column.kind++)
        if (str_is(kind, kinds[column.kind]))
            return column;
    malformed(reader, "unknown column kind", kind);
}

/* The row that "=KEY" or "=#NUMBER" names. */
static const Str *referenced_row(const Reader *reader, const Table *table, const StrMap *keys,
                                 Str reference)
{
    Str name = str_drop(reference, 1);
    uint64_t number = UINT64_MAX;
    if (str_consume(&name, STR("#")))
        str_to_u64(name, &number);
    else if (str_map_find(keys, name))
        number = str_map_find(keys, name)->number;
    if (number >= table->rows.len)
        malformed(reader, "no earlier row is", reference);
    return table->rows.data[number];
}

static void read_row(const Reader *reader, Table *table, StrMap *keys, Str line)
{
    Str *cells = ARENA_ARRAY(reader->arena, Str, table->columns.len);
    const Str *model =
        nullptr; /* a reference that ends the line stands for the remaining cells too */
    for (uint32_t i = 0; i < table->columns.len; i++) {
        if (line.len) {
            cells[i] = str_split(&line, '\t');
            if (str_is(cells[i], "^") && table->rows.len)
                model = VEC_LAST(&table->rows);
            else if (str_starts_with(cells[i], STR("=")))
                model = referenced_row(reader, table, keys, cells[i]);
            else
                model = nullptr;
        } else if (!model) {
            malformed(reader, "too few cells in row", cells[0]);
        }
        if (model)
            cells[i] = model[i];
    }
    if (line.len)
        malformed(reader, "too many cells in row", cells[0]);
    bool is_first;
    MapValue *key = str_map_insert(reader->arena, keys, cells[0], &is_first);
    if (is_first)
        key->number = table->rows.len;
    VEC_PUSH(reader->arena, &table->rows, cells);
}

static Table read_table(Reader *reader, Str heading)
{
    Table table = {.name = str_split(&heading, ' ')};
    table.type = str_split(&heading, ' ');
    while (heading.len) {
        Str option = str_split(&heading, ' ');
        if (str_consume(&option, STR("enum=")))
            table.enum_prefix = option;
        else if (str_consume(&option, STR("number=")))
            table.number_field = option;
        else if (str_consume(&option, STR("size=")))
            table.size = option;
        else if (str_is(option, "index"))
            table.is_indexed = true;
        else
            malformed(reader, "unknown table option", option);
    }
    for (Str columns = next_line(reader); columns.len;)
        VEC_PUSH(reader->arena, &table.columns, read_column(reader, str_split(&columns, '\t')));
    StrMap keys = {};
    for (Str line; (line = next_line(reader)).len;)
        read_row(reader, &table, &keys, line);
    return table;
}

TableFile read_table_file(Arena *arena, const char *path, Str text)
{
    Reader reader = {arena, path, text, 0};
    TableFile file = {};
    while (reader.rest.len) {
        Str line = next_line(&reader);
        if (str_consume(&line, STR("include ")))
            VEC_PUSH(arena, &file.includes, line);
        else if (str_consume(&line, STR("table ")))
            VEC_PUSH(arena, &file.tables, read_table(&reader, line));
        else if (line.len && line.ptr[0] != '#')
            malformed(&reader, "expected 'include' or 'table', not", line);
    }
    return file;
}
