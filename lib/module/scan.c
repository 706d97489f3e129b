/* The one serial pass over a module. It notes where each top-level definition lies and moves on at
 * the speed of memchr: a definition runs up to the next line that starts another. */
#include "lib/module/internal.h"

enum {
    TYPICAL_NODE_LENGTH = 48,
};

static const Str top_level_words[] = {
    STR_INIT("define"),       STR_INIT("declare"),         STR_INIT("attributes"),
    STR_INIT("target"),       STR_INIT("source_filename"), STR_INIT("module"),
    STR_INIT("uselistorder"), STR_INIT("uselistorder_bb"),
};

bool ir_at_top_level(Cursor c)
{
    char next = cursor_peek(&c);
    if (next == '!' || next == '@' || next == '%' || next == '$' || next == '^') {
        c.at += next == '$' || next == '^';
        return cursor_at_definition(c);
    }
    return !next || (FIND_WORD(cursor_word(&c), top_level_words) >= 0 && cursor_peek(&c) != '(');
}

/* Returns the end of the definition's last line. */
static const char *skip_definition(Cursor *c)
{
    const char *end;
    do {
        cursor_skip_line(c);
        end = c->at;
    } while (cursor_peek(c) && !ir_at_top_level(*c));
    return end;
}

/* Leaves `text` out of the printed module, with its line if nothing else is on it. */
static void drop(IrModule *module, Str text)
{
    const char *begin = text.ptr, *end = str_end(text), *limit = str_end(module->text);
    while (begin > module->text.ptr && (begin[-1] == ' ' || begin[-1] == '\t'))
        begin--;
    while (end < limit && (*end == ' ' || *end == '\t'))
        end++;
    if ((begin == module->text.ptr || begin[-1] == '\n') && end < limit && *end == '\n')
        text = str_between(begin, end + 1);
    VEC_PUSH(module->arena, &module->dropped, (TextEdit){.old_text = text});
}

static bool scan_setting(IrModule *module, Cursor *c, const char *start, Str *value)
{
    if (!cursor_expect(c, '=', "expected '=' here"))
        return false;
    if (!cursor_string(c, value == &module->source_name ? nullptr : module->arena, value))
        return cursor_fail(c, "expected string constant");
    drop(module, str_between(start, c->at));
    return true;
}

static bool scan_group(IrModule *module, Cursor *c)
{
    uint32_t number;
    if (!cursor_eat(c, '#') || !cursor_number32(c, &number))
        return cursor_fail(c, "expected attribute group id");
    if (!cursor_expect(c, '=', "expected '=' here"))
        return false;
    if (cursor_peek(c) != '{')
        return cursor_fail(c, "expected '{' here");
    const char *brace = c->at;
    Str members = cursor_group(c);
    if (str_end(members) == c->at)
        return cursor_fail_at(c, brace, "unterminated attribute group");
    Str *group = int_map_insert(module->arena, &module->groups, number, nullptr)->pointer;
    /* A group that is defined twice has the members of both. */
    if (group) {
        Buf both = {};
        buf_join(&both, (StrVec){(Str[]){*group, STR("\n"), members}, 3, 3});
        members = ir_keep_text(module->arena, &both);
    }
    int_map_find(&module->groups, number)->pointer =
        arena_copy(module->arena, &members, sizeof members);
    module->next_group = MAX(module->next_group, number + 1);
    return true;
}

static bool scan_keyword(IrModule *module, Cursor *c)
{
    Str word = cursor_word(c);
    if (str_is(word, "define") || str_is(word, "declare"))
        return ir_scan_function(module, c, str_is(word, "define"));
    if (str_is(word, "attributes"))
        return scan_group(module, c);
    if (str_is(word, "source_filename"))
        return scan_setting(module, c, word.ptr, &module->source_name);
    if (str_is(word, "target")) {
        if (cursor_eat_word(c, "triple"))
            return scan_setting(module, c, word.ptr, &module->triple);
        if (cursor_eat_word(c, "datalayout"))
            return scan_setting(module, c, word.ptr, &module->data_layout);
        return cursor_fail(c, "unknown target property");
    }
    c->at = word.ptr;
    if (!ir_at_top_level(*c))
        return cursor_fail(c, "expected top-level entity");
    skip_definition(c);
    return true;
}

/* After the sigil. */
static bool scan_named(IrModule *module, Cursor *c, char sigil)
{
    const char *start = c->at - 1;
    IrName name;
    if (!cursor_name(c, module->arena, &name))
        return cursor_fail_at(c, start, "expected top-level entity");
    if (!cursor_expect(c, '=', "expected '=' here"))
        return false;
    if (sigil == '%') {
        if (!cursor_eat_word(c, "type"))
            return cursor_fail(c, "expected 'type' after name");
        str_map_insert(module->arena, &module->types, name.text, nullptr)->constant = c->at;
    } else if (sigil == '@') {
        IrGlobal *global = ir_new_global(module, name);
        if (!global) {
            Str message =
                str_format(module->arena, "redefinition of global '@%.*s'", STR_ARG(name.text));
            return cursor_fail_at(c, start, message.ptr);
        }
        if (!ir_scan_variable(module, c, global))
            return false;
    } else if (str_is(name.text, "llvm.module.flags") && cursor_eat(c, '!')) {
        VEC_PUSH(module->arena, &module->flag_lists, cursor_group(c));
        return true;
    }
    skip_definition(c);
    return true;
}

/* After the `!` of `!N = ...`. */
static bool scan_node(IrModule *module, Cursor *c)
{
    const char *start = c->at - 1;
    Metadata node = {};
    if (!cursor_number32(c, &node.number) || node.number == MD_NO_NUMBER)
        return cursor_fail(c, "expected 32-bit integer (too large)");
    if (!cursor_expect(c, '=', "expected '=' here"))
        return false;
    node.is_distinct = cursor_eat_word(c, "distinct");
    if (cursor_peek(c) != '!')
        return cursor_fail(c, "Expected '!' here");
    const char *text = c->at;
    const char *end = skip_definition(c);
    node.text = str_between(text, end - (end[-1] == '\n'));
    /* Room that is never touched costs nothing, whereas growing would copy megabytes. */
    if (!module->nodes.len)
        VEC_RESERVE(module->arena, &module->nodes, (size_t)(c->end - text) / TYPICAL_NODE_LENGTH);
    if (node.number < module->next_node && md_written(module, node.number))
        return cursor_fail_at(c, start, "Metadata id is already used");
    if (node.number != module->nodes.len)
        int_map_insert(module->arena, &module->misplaced, node.number, nullptr)->number =
            module->nodes.len;
    module->next_node = MAX(module->next_node, (uint64_t)node.number + 1);
    VEC_PUSH(module->arena, &module->nodes, node);
    return true;
}

static bool scan_definitions(IrModule *module, Cursor *c)
{
    for (char next; (next = cursor_peek(c));) {
        const char *start = c->at;
        bool has_sigil = next == '!' || next == '@' || next == '%';
        c->at += has_sigil;
        if (next == '!' && ir_is_digit(*c->at)) {
            if (!scan_node(module, c))
                return false;
            continue;
        }
        if (!(has_sigil ? scan_named(module, c, next) : scan_keyword(module, c)))
            return false;
        if (next != '%')
            VEC_PUSH(module->arena, &module->node_users, str_between(start, c->at));
    }
    return true;
}

/* Each flag is a node `!{i32 1, !"name", value}`. */
static void index_flags(IrModule *module, Str list)
{
    Cursor references = cursor_over(list, nullptr);
    uint32_t number;
    for (const char *at; md_next_reference(&references, &number, &at);) {
        const Metadata *flag = md_written(module, number);
        Cursor c = cursor_over(flag ? flag->text : (Str){}, nullptr);
        Str name;
        if (cursor_eat(&c, '!') && cursor_eat(&c, '{') && cursor_next_in_list(&c) &&
            cursor_eat(&c, '!') && cursor_string(&c, module->arena, &name) && cursor_eat(&c, ',')) {
            Str value = str_between(c.at, c.end);
            str_map_insert(module->arena, &module->flags, name, nullptr)->constant =
                arena_copy(module->arena, &value, sizeof value);
        }
    }
}

IrModule *ir_module_scan(Arena *arena, Str text, uint32_t indent, IrError *error)
{
    IrModule *module = ir_module_new(arena);
    module->text = text;
    module->indent = indent;
    Str rest = str_trim(text);
    Str first_line = str_split(&rest, '\n');
    module->is_printed = str_starts_with(first_line, STR("; ModuleID = "));
    if (module->is_printed)
        drop(module, first_line);
    Cursor c = cursor_over(text, error);
    if (!scan_definitions(module, &c))
        return nullptr;
    VEC_FOR_EACH(list, &module->flag_lists)
        index_flags(module, *list);
    return module;
}
