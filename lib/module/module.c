/* The module as a whole: its globals, its flags, and the one that stands in where a file has none.
 */
#include "lib/module/internal.h"

IrModule *ir_module_new(Arena *arena)
{
    IrModule *module = ARENA_NEW(arena, IrModule);
    module->arena = arena;
    module->index = ARENA_NEW(arena, SharedIndex);
    pthread_mutex_init(&module->index->lock, nullptr);
    return module;
}

void ir_module_free(IrModule *module)
{
    arena_free(&module->index->arena);
    pthread_mutex_destroy(&module->index->lock);
}

const SharedIndex *ir_shared_index(const IrModule *module, IndexPart part,
                                   void (*build)(const IrModule *module, SharedIndex *index))
{
    SharedIndex *index = module->index;
    if (LIKELY(atomic_load_explicit(&index->is_ready[part], memory_order_acquire)))
        return index;
    pthread_mutex_lock(&index->lock);
    if (!atomic_load_explicit(&index->is_ready[part], memory_order_relaxed)) {
        build(module, index);
        atomic_store_explicit(&index->is_ready[part], true, memory_order_release);
    }
    pthread_mutex_unlock(&index->lock);
    return index;
}

IrGlobal *ir_new_global(IrModule *module, IrName name)
{
    Arena *arena = module->arena;
    IrGlobal *global = ARENA_NEW(arena, IrGlobal);
    global->index = module->globals.len;
    bool added;
    if (name.is_number || !name.text.len) {
        global->value.slot = name.is_number ? name.number : module->numbered_globals.len;
        int_map_insert(arena, &module->numbered_globals, global->value.slot, &added)->pointer =
            global;
    } else {
        global->value.name = name.text;
        str_map_insert(arena, &module->named_globals, name.text, &added)->pointer = global;
    }
    VEC_PUSH(arena, &module->globals, global);
    return added ? global : nullptr;
}

IrModule *ir_module_create(Arena *arena)
{
    IrModule *module = ir_module_new(arena);
    module->is_made_up = module->is_printed = true;
    /* Every stand-in function is read from this one text. */
    module->text = STR("void ()\nentry:\nunreachable\n");
    return module;
}

const IrGlobal *ir_module_add_function(IrModule *module, Str name)
{
    const IrGlobal *known = ir_find_global(module, name);
    if (known)
        return known;
    IrGlobal *function = ir_new_global(module, (IrName){.text = str_copy(module->arena, name)});
    function->kind = IR_GLOBAL_FUNCTION;
    function->is_definition = true;
    function->type_at = module->text.ptr;
    function->arguments_at = strchr(module->text.ptr, '(');
    function->body = str_of(strchr(module->text.ptr, '\n'));
    function->attribute_text = function->header_tail = (Str){function->body.ptr, 0};
    return function;
}

bool ir_module_is_made_up(const IrModule *module)
{
    return module->is_made_up;
}

Str ir_module_triple(const IrModule *module)
{
    return module->triple;
}

void ir_module_set_target(IrModule *module, const IrTarget *target)
{
    module->file_name = target->file_name;
    if (target->triple.len)
        module->triple = target->triple;
    module->data_layout = target->data_layout;
    module->layout = ir_parse_layout(module->arena, target->data_layout);
    ir_resolve_function_attributes(module, target);
}

uint32_t ir_num_globals(const IrModule *module)
{
    return module->globals.len;
}

const IrGlobal *ir_global_at(const IrModule *module, uint32_t index)
{
    return module->globals.data[index];
}

const IrGlobal *ir_find_global(const IrModule *module, Str name)
{
    const MapValue *found = str_map_find(&module->named_globals, name);
    return found ? found->constant : nullptr;
}

const IrGlobal *ir_find_numbered_global(const IrModule *module, uint32_t number)
{
    const MapValue *found = int_map_find(&module->numbered_globals, number);
    return found ? found->constant : nullptr;
}

static Cursor flag_value(const IrModule *module, const char *name)
{
    const MapValue *value = str_map_find(&module->flags, str_of(name));
    return cursor_over(value ? *(const Str *)value->constant : STR(""), nullptr);
}

bool ir_module_flag(const IrModule *module, const char *name, int64_t *value)
{
    Cursor c = flag_value(module, name);
    if (!cursor_word(&c).len)
        return false;
    Str word = cursor_word(&c);
    *value = str_is(word, "true");
    return *value || str_is(word, "false") || str_to_i64(word, value);
}

Str ir_module_string_flag(const IrModule *module, const char *name)
{
    Cursor c = flag_value(module, name);
    Str value = {};
    if (cursor_eat(&c, '!'))
        cursor_string(&c, nullptr, &value);
    return value;
}
