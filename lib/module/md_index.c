/* Finds numbered nodes, and those among them that are equal, since LLVM keeps one of each. */

#include "lib/module/internal.h"
#include "lib/support/bits.h"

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
    Cursor c = cursor_over(str_drop(text, 1), nullptr);
    Str name = cursor_word(&c);
    int found = FIND_WORD(name, kinds);
    return found >= 0 ? kinds[found].kind : name.len ? MD_OTHER : MD_TUPLE;
}

const Metadata *md_written(const IrModule *module, uint32_t number)
{
    if (LIKELY(number < module->nodes.len && module->nodes.data[number].number == number))
        return &module->nodes.data[number];
    const MapValue *position = int_map_find(&module->misplaced, number);
    return position ? &module->nodes.data[position->number] : nullptr;
}

const Metadata *md_lookup(const IrBody *body, uint32_t number)
{
    const Metadata *node = md_written(body->module, number);
    if (!node) {
        const MapValue *position = int_map_find(&body->local_positions, number);
        node = position ? &body->local_nodes.data[position->number] : nullptr;
    }
    while (node && node->same_as)
        node = node->same_as;
    return node;
}

bool md_next_reference(Cursor *c, uint32_t *number, const char **at)
{
    while (c->at < c->end) {
        c->at = MIN(c->at + strcspn(c->at, "!\";\n"), c->end);
        if (c->at == c->end)
            break;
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
    Cursor c = cursor_over(node->text, nullptr);
    uint32_t number;
    for (const char *at; md_next_reference(&c, &number, &at);)
        if (number == node->number)
            return true;
    return false;
}

/* The slot that holds a node with this text, or else the empty one where it belongs. */
static NodeSlot *find_slot(const NodeTable *table, Str text, uint32_t hash)
{
    for (uint32_t at = hash;; at++) {
        NodeSlot *slot = &table->slots[at & table->mask];
        if (!slot->position ||
            (slot->hash == hash && str_equal(table->nodes[slot->position - 1].text, text)))
            return slot;
    }
}

const Metadata *md_find_text(const NodeTable *table, Str text)
{
    uint32_t position = table->slots ? find_slot(table, text, str_hash(text))->position : 0;
    return position ? &table->nodes[position - 1] : nullptr;
}

static bool merge_node(NodeTable *table, const NodeTable *known, Metadata *node)
{
    const Metadata *twin = known ? md_find_text(known, node->text) : nullptr;
    if (!twin) {
        uint32_t hash = str_hash(node->text);
        NodeSlot *slot = find_slot(table, node->text, hash);
        if (!slot->position || md_refers_to_itself(&table->nodes[slot->position - 1])) {
            *slot = (NodeSlot){hash, (uint32_t)(node - table->nodes) + 1};
            return false;
        }
        twin = &table->nodes[slot->position - 1];
    }
    if (md_refers_to_itself(node) || md_refers_to_itself(twin))
        return false;
    node->same_as = twin;
    return true;
}

NodeTable md_merge_equal(IrBody *body, Metadata *nodes, uint32_t count, const NodeTable *known)
{
    size_t size = (size_t)2 << highest_bit(count + count / 2);
    NodeTable table = {nodes, arena_alloc(body->arena, size * sizeof(NodeSlot)),
                       (uint32_t)size - 1};
    /* Text that LLVM printed is compared as it stands, until two nodes turn out equal. */
    bool as_written = !known && body->module->is_printed, merged = true;
    Buf text = {};
    for (unsigned round = 0; merged && round < MAX_MERGE_ROUNDS; round++, as_written = false) {
        merged = false;
        memset(table.slots, 0, size * sizeof(NodeSlot));
        for (Metadata *node = nodes; node != nodes + count; node++) {
            if (node->is_distinct || node->same_as)
                continue;
            char last = node->text.ptr[node->text.len - 1];
            if (!as_written || (last != ')' && last != '}')) {
                text.len = 0;
                md_print_content(&text, body, node, md_print_number);
                if (!str_equal(node->text, buf_view(&text)))
                    node->text = str_copy(body->arena, buf_view(&text));
            }
            merged |= merge_node(&table, known, node);
        }
    }
    buf_free(&text);
    return table;
}

static void index_nodes(const IrModule *module, SharedIndex *index)
{
    if (!module->nodes.len)
        return;
    VEC_FOR_EACH(node, &module->nodes)
        node->kind = md_kind_of_text(node->text);
    index->nodes = md_merge_equal(ir_body_open(&index->arena, module, nullptr), module->nodes.data,
                                  module->nodes.len, nullptr);
}

const SharedIndex *md_index(const IrModule *module)
{
    return ir_shared_index(module, INDEX_NODES, index_nodes);
}
