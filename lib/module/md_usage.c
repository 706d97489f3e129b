/* Whether the IR uses a node, directly or through others. llc numbers only those nodes, and spells
 * the rest out.
 *
 * Following every reference in a module with debug info takes as long as reading its machine code.
 * Nearly every node that a machine function mentions is used by its own IR function, so that is
 * searched first. Workers share what they find; a flag only ever turns true, so the answer does not
 * depend on who came first. */
#include "lib/module/internal.h"
#include "lib/support/bitset.h"

static bool is_marked(const Metadata *node)
{
    return atomic_load_explicit(&node->is_used, memory_order_relaxed);
}

static void mark(const Metadata *node)
{
    atomic_store_explicit(&((Metadata *)node)->is_used, true, memory_order_relaxed);
}

/* Marks what `text` mentions, and queues the nodes to look into. With `visited`, which is indexed
 * like the module's nodes, that is all of them; without, the search stays out of scopes and types.
 */
static void mark_mentioned(IrBody *body, Str text, NodeVec *pending, BitWord *visited)
{
    Cursor c = cursor_over(text, nullptr);
    uint32_t number;
    for (const char *at; md_next_reference(&c, &number, &at);) {
        const Metadata *node = md_written(body->module, number) ? md_lookup(body, number) : nullptr;
        if (!node)
            continue;
        size_t position = (size_t)(node - body->module->nodes.data);
        if (visited ? bitset_has(visited, position) : is_marked(node))
            continue;
        mark(node);
        if (visited)
            bitset_add(visited, position);
        if (visited || node->kind == MD_LOCATION || node->kind == MD_TUPLE)
            VEC_PUSH(body->arena, pending, node);
    }
}

static void drain(IrBody *body, NodeVec *pending, BitWord *visited)
{
    while (pending->len) {
        const Metadata *node = VEC_POP(pending);
        mark_mentioned(body, node->text, pending, visited);
    }
}

static void mark_module(const IrModule *module, SharedIndex *index)
{
    IrBody *reader = ir_body_open(&index->arena, module, nullptr);
    BitWord *visited = bitset_create(&index->arena, module->nodes.len);
    NodeVec pending = {};
    VEC_FOR_EACH(text, &module->node_users) {
        mark_mentioned(reader, *text, &pending, visited);
        drain(reader, &pending, visited);
    }
}

bool md_is_used(IrBody *body, const Metadata *node)
{
    if (LIKELY(is_marked(node)))
        return true;
    if (md_written(body->module, node->number) != node)
        return false;
    if (!body->has_marked_nodes)
        mark_mentioned(body, body->function->body, &body->unsearched, nullptr);
    body->has_marked_nodes = true;
    if (!is_marked(node))
        drain(body, &body->unsearched, nullptr);
    if (!is_marked(node))
        ir_shared_index(body->module, INDEX_USAGE, mark_module);
    return is_marked(node);
}
