/* llc upgrades a two-argument llvm.lifetime.start or .end as it loads a module, and leaves a stray
 * declaration behind. Whoever reads our output does the same, so the text can usually stay as it
 * is. But -mcpu and -mattr reach that stray, so under -llc-compat it must then be spelt out. */
#include "lib/module/internal.h"

static bool is_old_marker(IrBody *body, const IrGlobal *global)
{
    return global->kind == IR_GLOBAL_FUNCTION &&
           (str_starts_with(global->value.name, STR("llvm.lifetime.start")) ||
            str_starts_with(global->value.name, STR("llvm.lifetime.end"))) &&
           ir_read_signature(body, global)->num_arguments == 2;
}

static bool is_called(const IrModule *module, Str name)
{
    const char *first = str_find(module->text, name);
    return first && str_find(str_between(first + name.len, str_end(module->text)), name);
}

/* Makes way for the new declaration, by the name that the old one had with typed pointers. */
static void add_pointee_to_name(Buf *out, size_t start, Str name)
{
    Buf old = {};
    buf_str(&old, str_drop(buf_view(out), start));
    out->len = start;
    Str rest = buf_view(&old);
    for (const char *found; (found = str_find(rest, name));) {
        const char *end = found + name.len;
        buf_str(out, str_between(rest.ptr, end));
        buf_text(out, ir_name_chars[(uint8_t)*end] ? "" : "i8");
        rest = str_between(end, str_end(rest));
    }
    buf_str(out, rest);
    buf_free(&old);
}

void ir_print_stray_markers(Buf *out, size_t start, const IrModule *module)
{
    Arena arena = {};
    IrBody *body = ir_body_open(&arena, module, nullptr);
    VEC_FOR_EACH(global, &module->globals) {
        if (!is_old_marker(body, *global))
            continue;
        Str name = (*global)->value.name;
        const char *kind = str_starts_with(name, STR("llvm.lifetime.end")) ? "end" : "start";
        const IrType *pointer = ir_read_signature(body, *global)->arguments[1].type;
        Str stray = str_format(&arena, "@llvm.lifetime.%s.i64(", kind);
        Str real = str_format(&arena, "@llvm.lifetime.%s.p%u", kind, pointer->address_space);
        if (!str_find(str_drop(buf_view(out), start), stray))
            buf_printf(out, "  \n  declare void %si64)%.*s\n", stray.ptr,
                       STR_ARG(module->stray_attributes));
        const IrGlobal *namesake = ir_find_global(module, str_drop(real, 1));
        if (!is_called(module, name) || (namesake && namesake != *global))
            continue;
        if (namesake)
            add_pointee_to_name(out, start, real);
        buf_printf(out, "  \n  declare void %s(%.*s)\n", real.ptr, STR_ARG(pointer->text));
    }
    arena_free(&arena);
}
