/* Steps through IR text without making tokens. Every call first passes over blanks and comments, so
 * the indentation of the YAML block needs no removal. Private to lib/module. */
#pragma once

#include "lib/module/value.h"

typedef struct {
    const char *at, *end;
    IrError *error; /* nullptr if only success matters */
    uint32_t depth; /* of nested types, constants and nodes */
} Cursor;

/* What follows a sigil: `foo`, `"a b"` or `12`. */
typedef struct {
    Str text;
    uint32_t number;
    bool is_number;
} IrName;

enum {
    CURSOR_MAX_DEPTH = 400,
};

/* 1 for the characters of an unquoted name, else 0. */
extern const uint8_t ir_name_chars[256];

static inline bool ir_is_digit(char c)
{
    return (unsigned)(c - '0') < 10;
}

/* -1 if `c` is no hexadecimal digit. */
int ir_hex_digit(char c);

static inline Cursor cursor_over(Str text, IrError *error)
{
    return (Cursor){text.ptr, str_end(text), error, 0};
}

void cursor_skip_line(Cursor *c);

/* The next character, or 0 at the end. */
static inline char cursor_peek(Cursor *c)
{
    while (c->at < c->end) {
        if (*c->at == ';')
            cursor_skip_line(c);
        else if ((uint8_t)*c->at > ' ')
            return *c->at;
        else
            c->at++;
    }
    return 0;
}

static inline bool cursor_eat(Cursor *c, char wanted)
{
    if (cursor_peek(c) != wanted)
        return false;
    c->at++;
    return true;
}

/* A keyword, number or bare name; empty if something else is next. */
static inline Str cursor_peek_word(Cursor *c)
{
    cursor_peek(c);
    const char *end = c->at;
    while (end < c->end && ir_name_chars[(uint8_t)*end])
        end++;
    return str_between(c->at, end);
}

static inline Str cursor_word(Cursor *c)
{
    Str word = cursor_peek_word(c);
    c->at += word.len;
    return word;
}

static inline bool cursor_eat_word(Cursor *c, const char *wanted)
{
    if (cursor_peek(c) != *wanted || !str_is(cursor_peek_word(c), wanted))
        return false;
    c->at += strlen(wanted);
    return true;
}

/* Both return false, for `return cursor_fail(...)`. */
bool cursor_fail(Cursor *c, const char *message) COLD;
bool cursor_fail_at(Cursor *c, const char *at, const char *message) COLD;

static inline bool cursor_expect(Cursor *c, char wanted, const char *message)
{
    return cursor_eat(c, wanted) || cursor_fail(c, message);
}

/* The calls that return bool do not move when they fail. */
bool cursor_number(Cursor *c, uint64_t *number);
bool cursor_number32(Cursor *c, uint32_t *number);
/* What stands between quotes. Without an arena, escapes stay as written. */
bool cursor_string(Cursor *c, Arena *arena, Str *text);
bool cursor_name(Cursor *c, Arena *arena, IrName *name);
/* `addrspace(N)`, if that is next. */
bool cursor_address_space(Cursor *c, const IrModule *module, uint32_t *address_space);

/* Passes an opening bracket and all up to its partner, and returns what lay between them. */
Str cursor_group(Cursor *c);
/* Passes one word, name with its sigil, string, bracketed group or other character. */
void cursor_skip_item(Cursor *c);
/* Passes the next comma outside brackets. False if a closing bracket or the end comes first. */
bool cursor_next_in_list(Cursor *c);
/* Whether a sigil and a name are next, followed by `=`. */
bool cursor_at_definition(Cursor c);
bool cursor_at_type(Cursor *c);
/* Passes flags, calling conventions and attributes. */
void cursor_skip_to_type(Cursor *c);
void cursor_skip_type(Cursor *c);

/* The position of `word` in a table whose entries begin with a Str, or -1. */
int ir_find_word(Str word, const void *table, size_t count, size_t entry_size);
#define FIND_WORD(word, table) ir_find_word(word, table, COUNT_OF(table), sizeof((table)[0]))
