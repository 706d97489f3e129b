/* Writes a table file's constant data. Lists and sets go into one pool per element type, where
 * equal ones are stored once. */
#include "tools/gen-tables/table.h"

#include "lib/support/bitset.h"
#include "lib/support/map.h"

#include <ctype.h>

typedef struct {
    Str type;
    Buf items;
    uint32_t len;
    StrMap placed; /* a cell's text, to its Span */
} Pool;

typedef struct {
    uint32_t start, len;
} Span;

typedef struct {
    Arena *arena;
    VEC(Pool) pools;
    Buf tables;
} Emitter;

/* Pools are told apart by their arguments too, since the same cell means something else under
 * another prefix or set size. */
static Pool *pool_for(Emitter *emitter, const Column *column)
{
    Str type =
        column->kind == COLUMN_SET
            ? str_format(emitter->arena, "uint64_t /* %.*s */", STR_ARG(column->arguments[0]))
            : str_format(emitter->arena, "%.*s /* %.*s */", STR_ARG(column->arguments[0]),
                         STR_ARG(column->arguments[1]));
    VEC_FOR_EACH(pool, &emitter->pools) {
        if (str_equal(pool->type, type))
            return pool;
    }
    VEC_PUSH(emitter->arena, &emitter->pools, (Pool){.type = type});
    return &VEC_LAST(&emitter->pools);
}

/* Reads "A..B", or a lone number as a range of one. */
static bool read_range(Str item, int64_t *first, int64_t *last)
{
    const char *dots = str_find(item, STR(".."));
    return str_to_i64(dots ? str_between(item.ptr, dots) : item, first) &&
           str_to_i64(dots ? str_between(dots + 2, str_end(item)) : item, last);
}

static void add_list_item(Pool *pool, Str prefix, Str item)
{
    int64_t first, last;
    if (read_range(item, &first, &last)) {
        for (int64_t value = first; value <= last; value++, pool->len++) {
            buf_i64(&pool->items, value);
            buf_char(&pool->items, ',');
        }
        return;
    }
    buf_str(&pool->items, prefix);
    for (size_t at = 0; at < item.len; at++)
        buf_char(&pool->items, item.ptr[at] == ';' ? (char)',' : item.ptr[at]);
    buf_char(&pool->items, ',');
    pool->len++;
}

static void add_list(Pool *pool, Str prefix, Str cell)
{
    while (cell.len) {
        Str repeats = str_split(&cell, ',');
        Str item = str_split(&repeats, '*');
        uint64_t count = 1;
        str_to_u64(repeats, &count);
        while (count--)
            add_list_item(pool, prefix, item);
    }
}

static void add_set(Arena *arena, Pool *pool, Str least_bits, Str cell)
{
    uint64_t bits = 1;
    str_to_u64(least_bits, &bits);
    U32Vec members = {};
    while (cell.len) {
        Str item = str_split(&cell, ',');
        int64_t first, last;
        if (!read_range(item, &first, &last) || first < 0)
            fatal("'%.*s' is not a member of a set", STR_ARG(item));
        for (int64_t member = first; member <= last; member++)
            VEC_PUSH(arena, &members, (uint32_t)member);
        bits = MAX(bits, (uint64_t)last + 1);
    }
    BitWord *set = bitset_create(arena, bits);
    VEC_FOR_EACH(member, &members)
        bitset_add(set, *member);
    for (size_t word = 0; word < bitset_words(bits); word++, pool->len++) {
        buf_u64(&pool->items, set[word]);
        buf_text(&pool->items, "u,");
    }
}

static void emit_field_name(Buf *out, Str field)
{
    if (!field.len)
        return;
    buf_char(out, '.');
    buf_str(out, field);
    buf_char(out, '=');
}

static void emit_pooled(Emitter *emitter, const Column *column, uint32_t pool_number, Str cell)
{
    Pool *pool = &emitter->pools.data[pool_number];
    bool is_new;
    MapValue *placed = str_map_insert(emitter->arena, &pool->placed, cell, &is_new);
    if (is_new) {
        Span span = {pool->len, 0};
        Str items = str_is(cell, "-") ? STR("") : cell;
        if (column->kind == COLUMN_SET)
            add_set(emitter->arena, pool, column->arguments[0], items);
        else
            add_list(pool, column->arguments[1], items);
        buf_char(&pool->items, '\n');
        span.len = pool->len - span.start;
        placed->pointer = arena_copy(emitter->arena, &span, sizeof(span));
    }
    const Span *span = placed->pointer;
    buf_printf(&emitter->tables, "&pool%u[%u]", pool_number, span->start);
    if (column->count_field.len)
        buf_printf(&emitter->tables, ",.%.*s=%u", STR_ARG(column->count_field), span->len);
}

static Str stored_key(Arena *arena, const Column *column, Str key)
{
    if (column->kind != COLUMN_LOWER_KEY)
        return key;
    char *lower = arena_copy(arena, key.ptr, key.len);
    for (size_t at = 0; at < key.len; at++)
        lower[at] = (char)tolower((uint8_t)lower[at]);
    return (Str){lower, key.len};
}

static void emit_cell(Emitter *emitter, const Column *column, uint32_t pool_number, Str cell)
{
    Buf *out = &emitter->tables;
    bool is_key = column->kind == COLUMN_KEY || column->kind == COLUMN_LOWER_KEY;
    bool is_empty = str_is(cell, "-") && column->kind != COLUMN_SET;
    if (column->kind == COLUMN_AT || (is_key && !column->field.len) || is_empty)
        return;
    emit_field_name(out, column->field);
    if (is_key || column->kind == COLUMN_STR) {
        cell = stored_key(emitter->arena, column, cell);
        buf_printf(out, "{\"%.*s\",%zu}", STR_ARG(cell), cell.len);
    } else if (column->kind == COLUMN_REF) {
        buf_printf(out, "&%.*s[%.*s%.*s]", STR_ARG(column->arguments[0]),
                   STR_ARG(column->arguments[1]), STR_ARG(cell));
    } else if (column->kind == COLUMN_VALUE) {
        buf_str(out, column->arguments[0]);
        buf_str(out, cell);
    } else if (column->kind == COLUMN_FLAGS) {
        while (cell.len) {
            buf_str(out, column->arguments[0]);
            buf_str(out, str_split(&cell, ','));
            buf_text(out, cell.len ? "|" : "");
        }
    } else {
        emit_pooled(emitter, column, pool_number, cell);
    }
    buf_char(out, ',');
}

static void emit_row(Emitter *emitter, const Table *table, const uint32_t *pools, uint32_t number)
{
    Buf *out = &emitter->tables;
    const Str *cells = table->rows.data[number];
    const Column *columns = table->columns.data;
    if (columns[0].kind == COLUMN_AT)
        buf_printf(out, "[%.*s%.*s]=", STR_ARG(columns[0].arguments[0]), STR_ARG(cells[0]));
    buf_char(out, '{');
    size_t start = out->len;
    for (uint32_t i = 0; i < table->columns.len; i++)
        emit_cell(emitter, &columns[i], pools[i], cells[i]);
    if (table->number_field.len)
        buf_printf(out, ".%.*s=%u", STR_ARG(table->number_field), number);
    buf_text(out, out->len == start ? "0},\n" : "},\n");
}

/* The layout that name_index_find reads. */
static void emit_index(Emitter *emitter, const Table *table)
{
    if (table->rows.len >= UINT16_MAX)
        fatal("table %.*s has too many rows for an index", STR_ARG(table->name));
    uint32_t size = 2;
    while (size < table->rows.len + table->rows.len / 3 + 1)
        size *= 2;
    uint32_t *slots = ARENA_ARRAY(emitter->arena, uint32_t, size);
    for (uint32_t row = 0; row < table->rows.len; row++) {
        uint32_t hash =
            str_hash(stored_key(emitter->arena, table->columns.data, table->rows.data[row][0]));
        uint32_t at = hash;
        while (slots[at & (size - 1)])
            at++;
        slots[at & (size - 1)] = (hash & 0xffff0000) | (row + 1);
    }
    Buf *out = &emitter->tables;
    buf_printf(out, "const NameIndex %.*s_index = {(const uint32_t[]){", STR_ARG(table->name));
    for (uint32_t at = 0; at < size; at++) {
        buf_u64(out, slots[at]);
        buf_text(out, at % 16 == 15 ? "u,\n" : "u,");
    }
    buf_printf(out, "},%u,sizeof(%.*s),%.*s};\n", size - 1, STR_ARG(table->type),
               STR_ARG(table->name));
}

static void emit_table(Emitter *emitter, const Table *table)
{
    uint32_t *pools = ARENA_ARRAY(emitter->arena, uint32_t, table->columns.len);
    for (uint32_t i = 0; i < table->columns.len; i++) {
        const Column *column = &table->columns.data[i];
        if (column->kind == COLUMN_LIST || column->kind == COLUMN_SET) {
            const Pool *pool = pool_for(emitter, column);
            pools[i] = (uint32_t)(pool - emitter->pools.data);
        }
    }
    buf_printf(&emitter->tables, "const %.*s %.*s[%.*s] = {\n", STR_ARG(table->type),
               STR_ARG(table->name), STR_ARG(table->size));
    for (uint32_t number = 0; number < table->rows.len; number++)
        emit_row(emitter, table, pools, number);
    buf_text(&emitter->tables, table->rows.len ? "};\n" : "{}};\n");
    if (table->is_indexed)
        emit_index(emitter, table);
}

void emit_source(Buf *out, Arena *arena, const TableFile *file, const char *header_name)
{
    Emitter emitter = {.arena = arena};
    VEC_FOR_EACH(table, &file->tables) {
        if (!str_is(table->type, "-"))
            emit_table(&emitter, table);
    }
    buf_printf(out, "/* Generated by gen-tables. */\n#include \"%s\"\n", header_name);
    for (uint32_t number = 0; number < emitter.pools.len; number++) {
        Pool *pool = &emitter.pools.data[number];
        if (pool->len)
            buf_printf(out, "static const %.*s pool%u[] = {\n%.*s};\n", STR_ARG(pool->type), number,
                       STR_ARG(buf_view(&pool->items)));
        buf_free(&pool->items);
    }
    buf_str(out, buf_view(&emitter.tables));
    buf_free(&emitter.tables);
}
