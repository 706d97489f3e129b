/* The lexical level of LLVM IR. */
#include "lib/module/cursor.h"

#include "lib/module/internal.h"

#include <stdckdint.h>

const uint8_t ir_name_chars[256] = {
    ['a' ... 'z'] = 1, ['A' ... 'Z'] = 1, ['0' ... '9'] = 1, ['_'] = 1,
    ['.'] = 1,         ['-'] = 1,         ['$'] = 1,
};

int ir_hex_digit(char c)
{
    if (ir_is_digit(c))
        return c - '0';
    int letter = (c | 0x20) - 'a';
    return letter >= 0 && letter < 6 ? letter + 10 : -1;
}

void cursor_skip_line(Cursor *c)
{
    const char *newline = memchr(c->at, '\n', (size_t)(c->end - c->at));
    c->at = newline ? newline + 1 : c->end;
}

bool cursor_fail_at(Cursor *c, const char *at, const char *message)
{
    if (c->error)
        *c->error = (IrError){at, message};
    return false;
}

bool cursor_fail(Cursor *c, const char *message)
{
    cursor_peek(c);
    return cursor_fail_at(c, c->at, message);
}

bool cursor_number(Cursor *c, uint64_t *number)
{
    if (!ir_is_digit(cursor_peek(c)))
        return false;
    uint64_t value = 0;
    const char *at = c->at;
    for (; at < c->end && ir_is_digit(*at); at++)
        if (ckd_mul(&value, value, 10) || ckd_add(&value, value, *at - '0'))
            return false;
    c->at = at;
    *number = value;
    return true;
}

bool cursor_number32(Cursor *c, uint32_t *number)
{
    Cursor after = *c;
    uint64_t value;
    if (!cursor_number(&after, &value) || value > UINT32_MAX)
        return false;
    c->at = after.at;
    *number = (uint32_t)value;
    return true;
}

static Str unescape(Arena *arena, Str text)
{
    char *plain = arena_alloc(arena, text.len);
    size_t len = 0;
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (c == '\\' && i + 1 < text.len && text.ptr[i + 1] == '\\') {
            i++;
        } else if (c == '\\' && i + 2 < text.len && ir_hex_digit(text.ptr[i + 1]) >= 0 &&
                   ir_hex_digit(text.ptr[i + 2]) >= 0) {
            c = (char)(ir_hex_digit(text.ptr[i + 1]) * 16 + ir_hex_digit(text.ptr[i + 2]));
            i += 2;
        }
        plain[len++] = c;
    }
    return (Str){plain, len};
}

bool cursor_string(Cursor *c, Arena *arena, Str *text)
{
    if (cursor_peek(c) != '"')
        return false;
    const char *close = memchr(c->at + 1, '"', (size_t)(c->end - c->at - 1));
    if (!close)
        return false;
    *text = str_between(c->at + 1, close);
    if (arena && memchr(text->ptr, '\\', text->len))
        *text = unescape(arena, *text);
    c->at = close + 1;
    return true;
}

bool cursor_name(Cursor *c, Arena *arena, IrName *name)
{
    *name = (IrName){};
    if (cursor_peek(c) == '"')
        return cursor_string(c, arena, &name->text);
    name->text = cursor_word(c);
    if (name->text.len && ir_is_digit(*name->text.ptr)) {
        Cursor digits = cursor_over(name->text, nullptr);
        name->is_number = cursor_number32(&digits, &name->number) && digits.at == digits.end;
    }
    return name->text.len;
}

bool cursor_address_space(Cursor *c, const IrModule *module, uint32_t *address_space)
{
    if (!cursor_eat_word(c, "addrspace"))
        return false;
    Cursor inside = cursor_over(cursor_group(c), nullptr);
    Str symbol;
    if (!cursor_number32(&inside, address_space) && cursor_string(&inside, nullptr, &symbol))
        *address_space = str_is(symbol, "A")   ? module->layout.alloca_space
                         : str_is(symbol, "G") ? module->layout.global_space
                                               : 0;
    return true;
}

static bool opens_group(char c)
{
    return c == '(' || c == '[' || c == '{' || c == '<';
}

static bool closes_group(char c)
{
    return c == ')' || c == ']' || c == '}' || c == '>';
}

static void skip_string(Cursor *c)
{
    Str ignored;
    if (!cursor_string(c, nullptr, &ignored))
        c->at = c->end;
}

Str cursor_group(Cursor *c)
{
    if (!opens_group(cursor_peek(c)))
        return (Str){c->at, 0};
    const char *inside = ++c->at;
    size_t open = 1;
    while (c->at < c->end) {
        char next = *c->at;
        if (next == '"') {
            skip_string(c);
        } else if (next == ';') {
            cursor_skip_line(c);
        } else {
            c->at++;
            open += opens_group(next);
            if (closes_group(next) && --open == 0)
                return str_between(inside, c->at - 1);
        }
    }
    return str_between(inside, c->end);
}

void cursor_skip_item(Cursor *c)
{
    char next = cursor_peek(c);
    if (next == '%' || next == '@' || next == '!' || next == '#') {
        c->at++;
        if (c->at == c->end || (*c->at != '"' && !ir_name_chars[(uint8_t)*c->at]))
            return;
        next = *c->at;
    }
    if (next == '"')
        skip_string(c);
    else if (opens_group(next))
        cursor_group(c);
    else if (!cursor_word(c).len && next)
        c->at++;
}

bool cursor_next_in_list(Cursor *c)
{
    for (char next; (next = cursor_peek(c)) && !closes_group(next); cursor_skip_item(c))
        if (cursor_eat(c, ','))
            return true;
    return false;
}

bool cursor_at_definition(Cursor c)
{
    cursor_skip_item(&c);
    return cursor_peek(&c) == '=';
}

int ir_find_word(Str word, const void *table, size_t count, size_t entry_size)
{
    for (size_t i = 0; word.len && i < count; i++) {
        const Str *entry = (const Str *)(const void *)((const char *)table + i * entry_size);
        if (entry->len == word.len && *entry->ptr == *word.ptr && str_equal(*entry, word))
            return (int)i;
    }
    return -1;
}

bool cursor_at_type(Cursor *c)
{
    char next = cursor_peek(c);
    if (next == '%' || (opens_group(next) && next != '('))
        return true;
    return ir_is_type_word(cursor_peek_word(c));
}

void cursor_skip_to_type(Cursor *c)
{
    while (cursor_peek(c) && !cursor_at_type(c))
        cursor_skip_item(c);
}

void cursor_skip_type(Cursor *c)
{
    cursor_skip_item(c);
    while (cursor_peek(c) == '*' || cursor_peek(c) == '(' || cursor_eat_word(c, "addrspace"))
        cursor_skip_item(c);
}
