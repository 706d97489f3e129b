/* A node is kept as its text. This file finds the nodes that such text mentions, and prints it back
 * with LLVM's spacing. */
#include "lib/module/internal.h"

const Metadata *md_intern(IrBody *body, Str text)
{
    const MapValue *known = str_map_find(&body->inline_nodes, text);
    if (known)
        return known->constant;
    Metadata *node = ARENA_NEW(body->arena, Metadata);
    *node = (Metadata){
        .text = str_copy(body->arena, text), .number = MD_NO_NUMBER, .kind = md_kind_of_text(text)};
    str_map_insert(body->arena, &body->inline_nodes, node->text, nullptr)->constant = node;
    return node;
}

static const Metadata *no_node(Cursor *c, const char *at, const char *message)
{
    cursor_fail_at(c, at, message);
    return nullptr;
}

static const Metadata *read_address(IrBody *body, Cursor *c)
{
    const char *start = c->at++;
    if (!str_starts_with(cursor_word(c), STR("0x")) || c->at == c->end || *c->at != '>')
        return no_node(c, start, "expected metadata node");
    return md_intern(body, str_between(start, ++c->at));
}

const Metadata *md_resolve(IrBody *body, uint32_t number)
{
    const Metadata *node = md_lookup(body, number);
    if (!node || node->kind != MD_EXPRESSION)
        return node;
    /* An expression is always spelled out, so it is one node with its inline twins. */
    Cursor definition = cursor_over(node->text, nullptr);
    const Metadata *expression = md_read_expression(body, &definition);
    return expression ? expression : node;
}

static const Metadata *read_numbered(IrBody *body, Cursor *c, const char *start)
{
    uint32_t number;
    if (!cursor_number32(c, &number))
        return no_node(c, c->at, "expected 32-bit integer (too large)");
    const Metadata *node = md_resolve(body, number);
    if (node)
        return node;
    return no_node(c, start,
                   str_format(body->arena, "use of undefined metadata '!%u'", number).ptr);
}

const Metadata *md_read_node(IrBody *body, Cursor *c)
{
    cursor_eat_word(c, "distinct");
    char next = cursor_peek(c);
    const char *start = c->at;
    if (next == '<')
        return read_address(body, c);
    if (next != '!')
        return no_node(c, start, "expected metadata node");
    c->at++;
    if (ir_is_digit(cursor_peek(c)))
        return read_numbered(body, c, start);
    if (cursor_eat_word(c, "DILocation"))
        return md_read_location(body, c);
    if (str_is(cursor_word(c), "DIExpression")) {
        c->at = start;
        return md_read_expression(body, c);
    }
    if (cursor_peek(c) != '(' && cursor_peek(c) != '{')
        return no_node(c, start + 1, "expected metadata id after '!'");
    cursor_group(c);
    return md_intern(body, str_between(start, c->at));
}

void md_print_number(Buf *out, IrBody *, const Metadata *node)
{
    if (node->number == MD_NO_NUMBER) {
        buf_str(out, node->text);
        return;
    }
    buf_char(out, '!');
    buf_u64(out, node->number);
}

bool md_print_if_location(Buf *out, IrBody *body, const Metadata *node, MdReferencePrinter *print)
{
    if (node->kind != MD_LOCATION)
        return false;
    Cursor c = cursor_over(str_drop(node->text, 1), nullptr);
    cursor_word(&c);
    MdLocation location;
    if (!md_read_location_fields(body, &c, &location))
        return false;
    md_print_location(out, body, &location, print);
    return true;
}

void md_print_content(Buf *out, IrBody *body, const Metadata *node, MdReferencePrinter *print)
{
    if (md_print_if_location(out, body, node, print))
        return;
    Cursor c = cursor_over(node->text, nullptr);
    bool after_word = false;
    for (char next; (next = cursor_peek(&c));) {
        const char *start = c.at;
        bool is_word = ir_name_chars[(uint8_t)next];
        if (after_word && (is_word || next == '!' || next == '@'))
            buf_char(out, ' ');
        after_word = is_word;
        uint32_t number;
        const Metadata *mentioned = nullptr;
        if (is_word || next == '"')
            cursor_skip_item(&c);
        else if (*c.at++ == '!' && cursor_number32(&c, &number))
            mentioned = md_lookup(body, number);
        if (mentioned)
            print(out, body, mentioned);
        else
            buf_str(out, str_trim(str_between(start, c.at)));
        if (next == ',' || next == ':')
            buf_char(out, ' ');
    }
}
