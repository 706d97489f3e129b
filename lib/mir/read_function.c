/* Loading one function. The order of the steps can be seen from outside: it decides how virtual
 * registers are numbered, and which of several errors is reported. */
#include "lib/mir/dialect/older.h"
#include "lib/mir/file.h"
#include "lib/mir/properties.h"
#include "lib/mir/read_fields.h"
#include "lib/mir/yaml/read.h"
#include "lib/module/body.h"
#include "lib/module/metadata.h"

static bool read_register_flags(FieldReader *reader, const DocRegister *row, Reg reg)
{
    NamedValues known = reader->fn->st->target->func_info->vreg_flags;
    VEC_FOR_EACH(flag, &row->flags) {
        uint32_t at = 0;
        while (at < known.len && !str_equal(known.data[at].name, flag->text))
            at++;
        if (at == known.len)
            return diag_error(reader->fn->diag, flag->loc, "use of undefined register flag '%.*s'",
                              STR_ARG(flag->text));
        vreg_info(reader->fn, reg)->target_flags |= (uint8_t)known.data[at].value;
    }
    return true;
}

static bool read_register(FieldReader *reader, const DocRegister *row)
{
    Func *fn = reader->fn;
    Reg reg = scope_vreg(&reader->scope, row->id.value, row->id.loc);
    if (scope_vreg_is_declared(&reader->scope, reg))
        return diag_error(fn->diag, row->id.loc, "redefinition of virtual register '%%%u'",
                          row->id.value);
    if (!scope_declare_vreg(&reader->scope, reg, row->class_or_bank.text))
        return diag_error(fn->diag, row->class_or_bank.loc,
                          "use of undefined register class or register bank '%.*s'",
                          STR_ARG(row->class_or_bank.text));
    if (row->preferred.text.len) {
        Reg hint;
        if (!vreg_class(fn, reg))
            return diag_error(fn->diag, row->class_or_bank.loc,
                              "preferred register can only be set for normal vregs");
        if (!parse_reg_ref(&reader->scope, field_snippet(reader, row->preferred), &hint))
            return false;
        vreg_info(fn, reg)->hint = hint;
    }
    return !row->flags.len || read_register_flags(reader, row, reg);
}

static bool read_live_in(FieldReader *reader, const DocLiveIn *row)
{
    Reg reg, vreg = NO_REG;
    if (!field_read_phys_reg(reader, row->reg, &reg) ||
        (row->vreg.text.len &&
         !parse_vreg_ref(&reader->scope, field_snippet(reader, row->vreg), &vreg)))
        return false;
    VEC_PUSH(reader->fn->arena, &reader->fn->live_ins, (FuncLiveIn){(PhysReg)reg, vreg});
    return true;
}

/* A $noreg ends the list. */
static bool read_callee_saved(FieldReader *reader)
{
    Func *fn = reader->fn;
    bool has_ended = false;
    fn->has_own_callee_saved = reader->doc->has_callee_saved;
    VEC_FOR_EACH(name, &reader->doc->callee_saved) {
        Reg reg;
        if (!field_respell_phys_reg(reader, name, &reg))
            return false;
        has_ended |= !reg;
        if (!has_ended)
            VEC_PUSH(fn->arena, &fn->callee_saved, (PhysReg)reg);
    }
    reader->doc->callee_saved.len = fn->callee_saved.len;
    return true;
}

/* llc numbers registers as it meets them, even in its own output, where a preferred-register may
 * look ahead and named registers leave gaps. So that printing twice changes nothing, a printed
 * document keeps its numbers. Only such a one states hasFakeUses, or an older release's savePoint,
 * as a matter of course. */
static void keep_printed_numbers(FieldReader *reader)
{
    Func *fn = reader->fn;
    const Document *doc = reader->doc;
    bool is_printed = doc->has_fake_uses.is_stated || doc->frame.only_save_point.text.ptr;
    if (fn->llc_compat || !is_printed)
        return;
    size_t limit = doc->registers.len + doc->body.text.len;
    VEC_FOR_EACH(row, &doc->registers) {
        if (row->id.value < fn->vregs.len || row->id.value > limit)
            return;
        while (fn->vregs.len < row->id.value) {
            /* No register in the body can have this name, and a named one gets no row. */
            Str name = str_format(fn->arena, "gap %u", fn->vregs.len);
            Reg gap = scope_named_vreg(&reader->scope, name, row->id.loc);
            (void)scope_declare_vreg(&reader->scope, gap, row->class_or_bank.text);
        }
        scope_vreg(&reader->scope, row->id.value, row->id.loc);
    }
}

static bool read_registers(FieldReader *reader)
{
    Func *fn = reader->fn;
    const Document *doc = reader->doc;
    VEC_RESERVE(fn->arena, &fn->vregs, doc->registers.len);
    keep_printed_numbers(reader);
    VEC_FOR_EACH(row, &doc->registers)
        if (!read_register(reader, row))
            return false;
    VEC_FOR_EACH(row, &doc->live_ins)
        if (!read_live_in(reader, row))
            return false;
    return read_callee_saved(reader);
}

static bool read_metadata(FieldReader *reader)
{
    const YamlStrings *entries = &reader->doc->metadata;
    if (!entries->len)
        return true;
    Snippet *snippets = ARENA_ARRAY(reader->fn->arena, Snippet, entries->len);
    for (uint32_t at = 0; at < entries->len; at++)
        snippets[at] = field_snippet(reader, entries->data[at]);
    return parse_machine_metadata(&reader->scope, snippets, entries->len);
}

static void read_substitutions(Func *fn, const Document *doc)
{
    VEC_FOR_EACH(row, &doc->substitutions)
        VEC_PUSH(fn->arena, &fn->debug_substitutions,
                 (DebugSubstitution){row->from_instr, row->from_operand, row->to_instr,
                                     row->to_operand, (SubRegIndex)row->subreg});
}

static bool read_fields(Func *fn, Document *doc, const MirReadOptions *options)
{
    const FuncInfoHooks *hooks = options->target->func_info;
    FieldReader reader = {.fn = fn, .doc = doc, .scope = {.fn = fn}};
    properties_read_flags(fn, doc);
    read_substitutions(fn, doc);
    bool ok = read_registers(&reader) && read_constants(&reader) && read_metadata(&reader) &&
              body_parse_blocks(&reader.scope, doc->body.text) && read_frame(&reader) &&
              read_jump_tables(&reader) && body_parse_instrs(&reader.scope, doc->body.text) &&
              scope_check_vregs(&reader.scope) && hooks->load(fn, &reader, doc->info) &&
              properties_read_claims(fn, doc) &&
              read_calls(&reader, options->uses_call_sites || !options->llc_compat);
    buf_free(&reader.spelling);
    if (ok && hooks->finish)
        hooks->finish(fn);
    if (ok && fn->fields->older)
        older_complete_function(fn, doc);
    return ok;
}

/* What llc prints for an IR function that has no document. */
static void make_empty(Func *fn, Document *doc)
{
    const FuncInfoHooks *hooks = fn->st->target->func_info;
    IrAttributes attributes = fn->ir_function->attributes;
    bool is_for_size =
        ir_has_attribute(attributes, "optsize") || ir_has_attribute(attributes, "minsize");
    doc->name = yaml_text(fn->name);
    doc->alignment = hooks->function_alignment ? hooks->function_alignment(fn, is_for_size) : 1;
    /* Both put a word in front of the function. */
    if (md_function_attachment(fn->ir_body, "func_sanitize") ||
        md_function_attachment(fn->ir_body, "kcfi_type"))
        doc->alignment = MAX(doc->alignment, 4);
    fn->properties = EMPTY_FUNC_PROPERTIES;
}

static Str attribute_or(const IrGlobal *function, const char *name, Str fallback)
{
    const IrAttribute *attribute = ir_find_attribute(function->attributes, str_of(name));
    return attribute ? attribute->value : fallback;
}

static const Subtarget *subtarget_for(const MirFile *file, const IrGlobal *function,
                                      MirCache *cache, Arena *scratch)
{
    SubtargetSpec spec = file->options.spec;
    spec.cpu = attribute_or(function, "target-cpu", spec.cpu);
    spec.tune_cpu = attribute_or(function, "tune-cpu", spec.tune_cpu);
    spec.features = attribute_or(function, "target-features", spec.features);

    spec.soft_float = str_is(ir_attribute_value(function->attributes, "use-soft-float"), "true");

    const Str parts[] = {spec.cpu, spec.tune_cpu, spec.features,
                         str_of(spec.soft_float ? "soft" : "")};
    VEC(char) key = {};
    for (size_t at = 0; at < COUNT_OF(parts); at++) {
        VEC_RESERVE(scratch, &key, key.len + parts[at].len + 1);
        if (parts[at].len)
            memcpy(key.data + key.len, parts[at].ptr, parts[at].len);
        key.len += (uint32_t)parts[at].len;
        key.data[key.len++] = '\n';
    }
    const MapValue *known = str_map_find(&cache->subtargets, (Str){key.data, key.len});
    if (known)
        return known->constant;
    const Subtarget *st = subtarget_create(&cache->arena, file->options.target, &spec);
    Str kept_key = str_copy(&cache->arena, (Str){key.data, key.len});
    str_map_insert(&cache->arena, &cache->subtargets, kept_key, nullptr)->constant = st;
    return st;
}

static bool check_name(const MirFile *file, const MirFunction *entry, YamlString name, Diag *diag)
{
    SourceLoc loc = loc_unless_compat(file->options.llc_compat, name.loc);
    if (!entry->ir_function)
        return diag_error(diag, loc, "function '%.*s' isn't defined in the provided LLVM IR",
                          STR_ARG(name.text));
    if (entry->is_redefinition)
        return diag_error(diag, loc, "redefinition of machine function '%.*s'", STR_ARG(name.text));
    return true;
}

static bool read_document(const MirFile *file, Str text, Document *doc, Arena *arena, Diag *diag)
{
    /* llc names the file "YAML" in these messages, and tests match on that. */
    const Source *source = diag->source;
    Source renamed = *source;
    if (file->options.llc_compat)
        renamed.name = "YAML";
    diag->source = &renamed;
    bool ok = yaml_read_document(arena, diag, text, file->format, doc);
    diag->source = source;
    return ok;
}

static bool open_dialect(Func *fn, const MirFile *file, MirCache *cache, Str document)
{
    Older *older = fn->fields->older = ARENA_NEW(fn->arena, Older);
    *older = (Older){.dialect = file->dialect, .hooks = fn->st->target->dialect, .cache = cache};
    return older_read_keys(fn, older, document, fn->fields->document);
}

Func *mir_read_function(const MirFile *file, uint32_t index, MirCache *cache, Arena *arena,
                        Diag *diag)
{
    const MirFunction *entry = &file->functions.data[index];
    Document *doc = arena_alloc(arena, file->format->size);
    if (!entry->document.len)
        yaml_set_defaults(file->format, doc);
    else if (!read_document(file, entry->document, doc, arena, diag) ||
             !check_name(file, entry, doc->name, diag))
        return nullptr;

    const Subtarget *st = subtarget_for(file, entry->ir_function, cache, arena);
    if (st->refusal) {
        diag_error(diag, doc->name.loc, "%s", st->refusal);
        return nullptr;
    }
    Func *fn = func_create(arena, st, diag);
    fn->name = entry->name;
    fn->loc = doc->name.loc;
    fn->llc_compat = file->options.llc_compat;
    fn->module = file->module;
    fn->ir_function = entry->ir_function;
    fn->ir_body = ir_body_open(arena, file->module, entry->ir_function);
    fn->fields = ARENA_NEW(arena, FuncFields);
    fn->fields->format = file->dialect.upgrades ? file->newest_format : file->format;
    fn->fields->document = doc;
    if (file->dialect.release && !open_dialect(fn, file, cache, entry->document))
        return nullptr;
    frame_init(fn);
    file->options.target->func_info->init(fn);
    if (entry->document.len)
        return read_fields(fn, doc, &file->options) ? fn : nullptr;
    make_empty(fn, doc);
    return fn;
}

void mir_cache_free(MirCache *cache)
{
    older_cache_free(cache);
    arena_free(&cache->arena);
    *cache = (MirCache){};
}
