/* Which blocks the module's `blockaddress` constants name. */
#include "lib/module/internal.h"

const IrGlobal *ir_read_global(IrBody *body, Cursor *c)
{
    cursor_peek(c);
    const char *at = c->at;
    IrName name;
    if (!cursor_eat(c, '@') || !cursor_name(c, body->arena, &name)) {
        cursor_fail_at(c, at, "expected value token");
        return nullptr;
    }
    const IrGlobal *global = name.is_number ? ir_find_numbered_global(body->module, name.number)
                                            : ir_find_global(body->module, name.text);
    if (!global)
        cursor_fail_at(
            c, at,
            str_format(body->arena, "use of undefined value '@%.*s'", STR_ARG(name.text)).ptr);
    return global;
}

bool ir_read_block_address(IrBody *body, Cursor *c, const IrGlobal **function, IrName *block)
{
    if (!cursor_expect(c, '(', "expected '(' in block address expression") ||
        !(*function = ir_read_global(body, c)) ||
        !cursor_expect(c, ',', "expected comma in block address expression"))
        return false;
    if (!cursor_eat(c, '%') || !cursor_name(c, body->arena, block))
        return cursor_fail(c, "expected basic block name in blockaddress");
    return cursor_expect(c, ')', "expected ')' in block address expression");
}

/* Searching the whole module for every function that asks would be quadratic. */
static void index_block_addresses(const IrModule *module, SharedIndex *index)
{
    IrBody *reader = ir_body_open(&index->arena, module, nullptr);
    const Str keyword = STR("blockaddress");
    Cursor c = cursor_over(module->text, nullptr);
    for (const char *found; (found = str_find(str_between(c.at, c.end), keyword));) {
        c.at = found + keyword.len;
        const IrGlobal *function;
        IrName name;
        if (!ir_read_block_address(reader, &c, &function, &name) ||
            function->kind != IR_GLOBAL_FUNCTION)
            continue;
        const IrValue *block = ir_find_written(ir_body_of(reader, function), name);
        if (block && block->kind == IR_VALUE_BLOCK)
            int_map_insert(&index->arena, &index->taken_blocks,
                           (uint64_t)function->index << 32 | ((const IrBlock *)block)->index,
                           nullptr);
    }
}

bool ir_block_has_address_taken(IrBody *body, const IrValue *block)
{
    const SharedIndex *index = ir_shared_index(body->module, INDEX_BLOCKS, index_block_addresses);
    uint64_t key = (uint64_t)body->function->index << 32 | ((const IrBlock *)block)->index;
    return int_map_find(&index->taken_blocks, key);
}
