/* machineMetadataNodes: the tuples, mostly alias scopes, that only machine code refers to. */
#include "lib/module/internal.h"

static bool read_id(Cursor *c, uint32_t *number)
{
    return cursor_number32(c, number) || cursor_fail(c, "expected metadata id after '!'");
}

/* llc prints constants here, in !tbaa nodes, though it cannot read them back. */
static bool check_element(IrBody *body, Cursor *c)
{
    Str string;
    uint32_t number;
    if (cursor_eat(c, '!'))
        return cursor_string(c, nullptr, &string) || read_id(c, &number);
    if (cursor_at_type(c))
        return ir_read_typed_constant(body, c);
    return cursor_eat_word(c, "null") || cursor_fail(c, "expected '!' here");
}

bool md_define_local(IrBody *body, Str text, IrError *error)
{
    Cursor c = cursor_over(text, error);
    Metadata node = {.kind = MD_TUPLE};
    if (!cursor_expect(&c, '!', "expected a metadata node") || !read_id(&c, &node.number) ||
        !cursor_expect(&c, '=', "expected '='"))
        return false;
    node.is_distinct = cursor_eat_word(&c, "distinct");
    if (!cursor_expect(&c, '!', "expected a metadata node"))
        return false;
    const char *start = c.at - 1;
    if (!cursor_expect(&c, '{', "expected '{' here"))
        return false;
    for (bool more = cursor_peek(&c) != '}'; more; more = cursor_eat(&c, ','))
        if (!check_element(body, &c))
            return false;
    if (!cursor_expect(&c, '}', "expected end of metadata node"))
        return false;
    node.text = str_between(start, c.at);
    bool added;
    int_map_insert(body->arena, &body->local_positions, node.number, &added)->number =
        body->local_nodes.len;
    VEC_PUSH(body->arena, &body->local_nodes, node);
    return added || cursor_fail(&c, "Metadata id is already used");
}

bool md_finish_locals(IrBody *body, IrError *error)
{
    if (!body->local_nodes.len)
        return true;
    const SharedIndex *index = md_index(body->module);
    VEC_FOR_EACH(node, &body->local_nodes) {
        Cursor c = cursor_over(node->text, error);
        uint32_t number;
        for (const char *at; md_next_reference(&c, &number, &at);)
            if (!md_lookup(body, number))
                return cursor_fail_at(
                    &c, at + 1,
                    str_format(body->arena, "use of undefined metadata '!%u'", number).ptr);
    }
    md_merge_equal(body, body->local_nodes.data, body->local_nodes.len, &index->nodes);
    return true;
}

static bool add_to_list(IrBody *body, const Metadata *node)
{
    if (!node || node->kind != MD_TUPLE || md_is_used(body, node))
        return false;
    bool added;
    MapValue *position =
        int_map_insert(body->arena, &body->listed_positions, (uintptr_t)node, &added);
    if (added) {
        position->number = body->listed.len;
        VEC_PUSH(body->arena, &body->listed, node);
    }
    return added;
}

void md_list_if_local(IrBody *body, const Metadata *node)
{
    if (!add_to_list(body, node))
        return;
    /* Depth first, which is how llc numbers them. */
    VEC(Cursor) path = {};
    VEC_PUSH(body->arena, &path, cursor_over(node->text, nullptr));
    while (path.len) {
        uint32_t number;
        const char *at;
        if (!md_next_reference(&VEC_LAST(&path), &number, &at))
            path.len--;
        else if (add_to_list(body, node = md_lookup(body, number)))
            VEC_PUSH(body->arena, &path, cursor_over(node->text, nullptr));
    }
}

uint32_t md_num_listed(const IrBody *body)
{
    return body->listed.len;
}

void md_print_listed(Buf *out, IrBody *body, uint32_t index)
{
    const Metadata *node = body->listed.data[index];
    md_print(out, body, node);
    buf_str(out, node->is_distinct || md_refers_to_itself(node) ? STR(" = distinct ") : STR(" = "));
    md_print_content(out, body, node, md_print);
}
