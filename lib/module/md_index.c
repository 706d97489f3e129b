/* Two facts about numbered metadata that take the whole module to know: which nodes are equal,
 * since LLVM keeps one of each, and which the IR uses, since llc numbers only those. */
#include "lib/module/internal.h"

enum {
    /* Merging two nodes can make their users equal. A round in file order takes at least one step
     * along every such chain, and real chains have a handful. */
    MAX_MERGE_ROUNDS = 16,
};

static const struct {
    Str name;
    MetadataKind kind;
} kinds[] = {
    {STR_INIT("DILocation"), MD_LOCATION},
    {STR_INIT("DILocalVariable"), MD_LOCAL_VARIABLE},
    {STR_INIT("DILexicalBlock"), MD_LEXICAL_BLOCK},
    {STR_INIT("DIDerivedType"), MD_OTHER_SCOPE},
    {STR_INIT("DISubprogram"), MD_SUBPROGRAM},
    {STR_INIT("DIExpression"), MD_EXPRESSION},
    {STR_INIT("DISubroutineType"), MD_OTHER_SCOPE},
    {STR_INIT("DICompositeType"), MD_OTHER_SCOPE},
    {STR_INIT("DILexicalBlockFile"), MD_LEXICAL_BLOCK},
    {STR_INIT("DILabel"), MD_LABEL},
    {STR_INIT("DIFile"), MD_OTHER_SCOPE},
    {STR_INIT("DICompileUnit"), MD_OTHER_SCOPE},
    {STR_INIT("DINamespace"), MD_OTHER_SCOPE},
    {STR_INIT("DIModule"), MD_OTHER_SCOPE},
    {STR_INIT("DICommonBlock"), MD_OTHER_SCOPE},
    {STR_INIT("DIBasicType"), MD_OTHER_SCOPE},
    {STR_INIT("DIStringType"), MD_OTHER_SCOPE},
    {STR_INIT("DIFixedPointType"), MD_OTHER_SCOPE},
    {STR_INIT("DISubrangeType"), MD_OTHER_SCOPE},
};

MetadataKind md_kind_of_text(Str text)
{
    if (*text.ptr == '<')
        return MD_LOST;
    Cursor c = cursor_over(str_drop(text, 1), NULL);
    Str name = cursor_word(&c);
    int found = FIND_WORD(name, kinds);
    return found >= 0 ? kinds[found].kind : name.len ? MD_OTHER : MD_TUPLE;
}

const Metadata *md_written(const IrModule *module, uint32_t number)
{
    if (LIKELY(number < module->nodes.len && module->nodes.data[number].number == number))
        return &module->nodes.data[number];
    const MapValue *position = int_map_find(&module->misplaced, number);
    return position ? &module->nodes.data[position->number] : NULL;
}

const Metadata *md_lookup(const IrBody *body, uint32_t number)
{
    const Metadata *node = md_written(body->module, number);
    if (!node) {
        const MapValue *position = int_map_find(&body->local_positions, number);
        node = position ? &body->local_nodes.data[position->number] : NULL;
    }
    while (node && node->same_as)
        node = node->same_as;
    return node;
}

bool md_next_reference(Cursor *c, uint32_t *number, const char **at)
{
    while (c->at < c->end) {
        if (*c->at == '"') {
            cursor_skip_item(c);
        } else if (*c->at == ';') {
            cursor_skip_line(c);
        } else {
            *at = c->at++;
            if (**at == '!' && c->at < c->end && ir_is_digit(*c->at) && cursor_number32(c, number))
                return true;
        }
    }
    return false;
}

bool md_refers_to_itself(const Metadata *node)
{
    Cursor c = cursor_over(node->text, NULL);
    uint32_t number;
    for (const char *at; md_next_reference(&c, &number, &at);)
        if (number == node->number)
            return true;
    return false;
}

typedef struct {
    IrBody *body;
    const StrMap *known;
    StrMap *by_text;
} Merger;

static bool merge_node(Merger *m, Metadata *node, Str text)
{
    const MapValue *twin = m->known ? str_map_find(m->known, text) : NULL;
    if (!twin) {
        bool added;
        MapValue *slot = str_map_insert(m->body->arena, m->by_text, text, &added);
        if (added || md_refers_to_itself(slot->constant)) {
            slot->constant = node;
            return false;
        }
        twin = slot;
    }
    if (md_refers_to_itself(node) || md_refers_to_itself(twin->constant))
        return false;
    node->same_as = twin->constant;
    return true;
}

void md_merge_equal(IrBody *body, Metadata *nodes, uint32_t count, const StrMap *known,
                    StrMap *by_text)
{
    Merger merger = {body, known, by_text};
    /* Text that LLVM printed is compared as it stands, until two nodes turn out equal. */
    bool as_written = !known && body->module->is_printed;
    Buf text = {0};
    for (unsigned round = 0; round < MAX_MERGE_ROUNDS; round++, as_written = false) {
        bool merged = false;
        *by_text = (StrMap){0};
        for (Metadata *node = nodes; node != nodes + count; node++) {
            if (node->is_distinct || node->same_as)
                continue;
            Str key = {node->text.ptr, node->text.len - 1};
            char last = key.ptr[key.len - !!key.len];
            if (!as_written || (last != ')' && last != '}')) {
                text.len = 0;
                md_print_content(&text, body, node, md_print_number);
                key = str_copy(body->arena, buf_view(&text));
            }
            merged |= merge_node(&merger, node, key);
        }
        if (!merged)
            break;
    }
    buf_free(&text);
}

typedef VEC(const Metadata *) NodeVec;

static void mark_used_in(IrBody *reader, Str text, NodeVec *pending)
{
    Cursor c = cursor_over(text, NULL);
    uint32_t number;
    for (const char *at; md_next_reference(&c, &number, &at);) {
        Metadata *node = (Metadata *)md_lookup(reader, number);
        if (node && !node->is_used) {
            node->is_used = true;
            VEC_PUSH(reader->arena, pending, node);
        }
    }
}

static void index_nodes(const IrModule *module, SharedIndex *index)
{
    if (!module->nodes.len)
        return;
    IrBody *reader = ir_body_open(&index->arena, module, NULL);
    VEC_FOR_EACH(node, &module->nodes)
        node->kind = md_kind_of_text(node->text);
    md_merge_equal(reader, module->nodes.data, module->nodes.len, NULL, &index->nodes_by_text);
    NodeVec pending = {0};
    VEC_FOR_EACH(text, &module->node_users) {
        mark_used_in(reader, *text, &pending);
        while (pending.len) {
            const Metadata *node = VEC_POP(&pending);
            mark_used_in(reader, node->text, &pending);
        }
    }
}

const SharedIndex *md_index(const IrModule *module)
{
    return ir_shared_index(module, INDEX_NODES, index_nodes);
}
