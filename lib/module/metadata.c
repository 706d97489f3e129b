/* Looks nodes up, prints references to them, and reads their fields. */
#include "lib/module/internal.h"

enum {
    DEBUG_INFO_VERSION = 3,
};

MetadataKind md_kind(const Metadata *node)
{
    return node->kind;
}

const Metadata *md_find(IrBody *body, uint32_t number)
{
    md_index(body->module);
    return md_resolve(body, number);
}

const Metadata *md_parse(IrBody *body, Str *text, IrError *error)
{
    md_index(body->module);
    Cursor c = cursor_over(*text, error);
    /* Unlike the IR, machine code ends a node with the line. */
    bool is_numbered = text->len > 1 && ir_is_digit(text->ptr[1]);
    if (!is_numbered && text->len) {
        const char *newline = memchr(text->ptr, '\n', text->len);
        c.end = newline ? newline : c.end;
    }
    const Metadata *node = md_read_node(body, &c);
    if (node && node->number == MD_NO_NUMBER && node->kind != MD_LOCATION &&
        node->kind != MD_EXPRESSION && node->kind != MD_LOST) {
        cursor_fail_at(&c, text->ptr + 1, "expected metadata id after '!'");
        return nullptr;
    }
    *text = str_between(c.at, str_end(*text));
    return node;
}

void md_print(Buf *out, IrBody *body, const Metadata *node)
{
    if (node->kind == MD_LOCATION && !md_is_used(body, node) &&
        body->print_depth < CURSOR_MAX_DEPTH) {
        body->print_depth++;
        bool is_printed = md_print_if_location(out, body, node, md_print);
        body->print_depth--;
        if (is_printed)
            return;
    }
    const MapValue *listed =
        body->listed.len ? int_map_find(&body->listed_positions, (uintptr_t)node) : nullptr;
    if (listed) {
        buf_char(out, '!');
        buf_u64(out, body->module->next_node + listed->number);
    } else {
        md_print_number(out, body, node);
    }
}

Str md_lost_address(const Metadata *node)
{
    const char *start = node->number == MD_NO_NUMBER ? str_find(node->text, STR("<0x")) : nullptr;
    if (!start)
        return (Str){};
    Cursor c = {.at = start, .end = str_end(node->text)};
    cursor_group(&c);
    return str_between(start, c.at);
}

/* A cursor inside the node's brackets. */
static Cursor open_node(const Metadata *node)
{
    Cursor c = cursor_over(node->text, nullptr);
    cursor_skip_item(&c);
    c.at += cursor_peek(&c) != 0;
    return c;
}

static bool find_field(const Metadata *node, const char *field, Cursor *value)
{
    *value = open_node(node);
    do {
        if (cursor_eat_word(value, field) && cursor_eat(value, ':'))
            return true;
    } while (cursor_next_in_list(value));
    return false;
}

const Metadata *md_field_node(IrBody *body, const Metadata *node, const char *field)
{
    Cursor value;
    return find_field(node, field, &value) ? md_read_node(body, &value) : nullptr;
}

uint64_t md_field_number(IrBody *, const Metadata *node, const char *field)
{
    Cursor value;
    uint64_t number;
    return find_field(node, field, &value) && cursor_number(&value, &number) ? number : 0;
}

Str md_field_string(IrBody *body, const Metadata *node, const char *field)
{
    Cursor value;
    Str text = {};
    if (find_field(node, field, &value))
        cursor_string(&value, body->arena, &text);
    return text;
}

const Metadata *md_subprogram(IrBody *body, const Metadata *node)
{
    /* The bound ends a circle of scopes. */
    for (uint32_t steps = 0; node && steps <= body->module->nodes.len + CURSOR_MAX_DEPTH; steps++) {
        if (node->kind == MD_SUBPROGRAM)
            return node;
        MapValue *scope = int_map_find(&body->scopes, (uintptr_t)node);
        if (!scope) {
            const Metadata *outer = md_field_node(body, node, "scope");
            scope = int_map_insert(body->arena, &body->scopes, (uintptr_t)node, nullptr);
            scope->constant = outer;
        }
        node = scope->constant;
    }
    return nullptr;
}

static MdElement read_element(IrBody *body, Cursor c)
{
    MdElement element = {};
    Cursor string = c;
    if (cursor_eat(&string, '!') && cursor_string(&string, body->arena, &element.string))
        return element;
    if (cursor_at_type(&c))
        element.constant = ir_read_typed_constant(body, &c);
    else
        element.node = md_read_node(body, &c);
    return element;
}

MdElements md_elements(IrBody *body, const Metadata *node)
{
    VEC(MdElement) elements = {};
    Cursor c = open_node(node);
    for (bool more = node->kind == MD_TUPLE && cursor_peek(&c) != '}'; more;
         more = cursor_next_in_list(&c))
        VEC_PUSH(body->arena, &elements, read_element(body, c));
    return (MdElements){elements.data, elements.len};
}

const Metadata *md_attachment(IrBody *body, Str text, const char *name)
{
    Cursor c = cursor_over(text, nullptr);
    for (char next; (next = cursor_peek(&c));) {
        Cursor named = c;
        if (next == '!' && cursor_eat(&named, '!') && cursor_eat_word(&named, name)) {
            md_index(body->module);
            return md_read_node(body, &named);
        }
        cursor_skip_item(&c);
    }
    return nullptr;
}

const Metadata *md_function_attachment(IrBody *body, const char *name)
{
    int64_t version;
    if (!strcmp(name, "dbg") && !(ir_module_flag(body->module, "Debug Info Version", &version) &&
                                  version == DEBUG_INFO_VERSION))
        return nullptr;
    return md_attachment(body, body->function->header_tail, name);
}
