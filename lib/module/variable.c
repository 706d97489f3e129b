/* The parts of a global's definition that are read on demand. */
#include "lib/module/internal.h"

const IrType *ir_global_type(IrBody *body, const IrGlobal *global)
{
    if (global->kind == IR_GLOBAL_FUNCTION)
        return nullptr;
    Cursor c = module_cursor(body->module, global->type_at);
    return ir_read_type(body, &c);
}

uint64_t ir_global_align(IrBody *body, const IrGlobal *global)
{
    if (global->kind != IR_GLOBAL_VARIABLE)
        return 0;
    Cursor c = module_cursor(body->module, global->type_at);
    uint64_t align;
    for (cursor_skip_type(&c); !ir_at_top_level(c); cursor_skip_item(&c))
        if (str_is(cursor_peek_word(&c), "align"))
            return cursor_eat_word(&c, "align") && cursor_number(&c, &align) ? align : 0;
    return 0;
}

bool ir_is_interposable(const IrModule *module, const IrGlobal *global)
{
    if (global->linkage == IR_LINKAGE_WEAK || global->linkage == IR_LINKAGE_LINKONCE ||
        global->linkage == IR_LINKAGE_COMMON || global->linkage == IR_LINKAGE_EXTERN_WEAK)
        return true;
    int64_t is_allowed;
    return !global->is_dso_local && ir_module_flag(module, "SemanticInterposition", &is_allowed) &&
           is_allowed;
}

const IrValue *ir_aliasee(IrBody *body, const IrGlobal *global)
{
    if (global->kind != IR_GLOBAL_ALIAS)
        return nullptr;
    Cursor c = module_cursor(body->module, global->type_at);
    cursor_next_in_list(&c);
    /* Before an expression the type is left out. */
    if (!cursor_at_type(&c))
        return ir_read_constant(body, &c, ir_value_type(body, &global->value));
    return ir_read_typed_constant(body, &c);
}
