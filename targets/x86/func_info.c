#include "targets/x86/func_info.h"

#include "lib/mir/func_info.h"
#include "lib/module/module.h"
#include "targets/x86/subtarget.h"
#include "targets/x86/target.h"

typedef struct {
    uint8_t amx_model;
} X86FuncInfo;

static const Str amx_model_names[] = {STR_INIT("None"), STR_INIT("DirectReg"),
                                      STR_INIT("ManagedRA")};
static const YamlType amx_model_type = YAML_ENUM(amx_model_names);
static const YamlField fields[] = {
    YAML_FIELD(X86FuncInfo, amx_model, "amxProgModel", amx_model_type, .show = YAML_SHOW_ALWAYS),
};
static const YamlType format = YAML_RECORD(X86FuncInfo, fields);

static void init(Func *fn)
{
    fn->info = ARENA_NEW(fn->arena, X86FuncInfo);
}

static bool load(Func *fn, FieldReader *, const void *record)
{
    *(X86FuncInfo *)fn->info = *(const X86FuncInfo *)record;
    return true;
}

static void store(const Func *fn, void *record)
{
    *(X86FuncInfo *)record = *(const X86FuncInfo *)fn->info;
}

uint32_t x86_stack_alignment(const Func *fn)
{
    int64_t chosen = 0;
    if (ir_module_flag(fn->module, "override-stack-alignment", &chosen) && chosen > 0)
        return (uint32_t)chosen;
    const Triple *triple = &fn->st->spec.triple;
    bool keeps_16 = x86_is_64bit(fn->st) || str_is(triple->os, "linux") ||
                    str_is(triple->os, "kfreebsd") || str_is(triple->os, "hurd") ||
                    triple_is_darwin(triple);
    return keeps_16 ? 16 : 4;
}

static uint32_t function_alignment(const Func *, bool is_for_size)
{
    return is_for_size ? 1 : 16;
}

const FuncInfoHooks x86_func_info_hooks = {
    .format = &format,
    .init = init,
    .load = load,
    .store = store,
    .stack_ids = 1 << STACK_NO_ALLOC,
    .stack_alignment = x86_stack_alignment,
    .function_alignment = function_alignment,
};
