/* The serial part of reading: finding the documents, and which IR function each belongs to. */
#include "lib/mir/file.h"

#include "lib/mir/dialect/older.h"
#include "lib/mir/minimal.h"
#include "lib/mir/yaml/lines.h"
#include "lib/mir/yaml/read.h"
#include "lib/mir/yaml/scan.h"
#include "lib/module/upgrade.h"

/* Takes the module off the front of `*stream`, if the first document is a literal block. */
static bool open_module(MirFile *file, Str *stream, Diag *diag)
{
    const char *first = yaml_skip_blanks(yaml_find_document(stream->ptr));
    if (*first == '>')
        return diag_error(diag, source_loc(file->source, first),
                          "the IR module must be a literal block: write '--- |'");
    file->has_module = *first == '|';
    if (!file->has_module) {
        file->module = ir_module_create(file->arena);
        return true;
    }
    YamlLiteral literal = yaml_scan_literal(first, 0);
    IrError error = {literal.problem_at, literal.problem};
    if (!literal.problem)
        file->module = ir_module_scan(file->arena, literal.lines, literal.indent, &error);
    if (!file->module)
        return diag_error(diag, source_loc(file->source, error.at), "%s", error.message);
    *stream = str_between(str_end(literal.lines), str_end(*stream));
    return true;
}

static bool is_utf16(Str text)
{
    return str_starts_with(text, STR("\xff\xfe")) || str_starts_with(text, STR("\xfe\xff"));
}

bool mir_file_open(MirFile *file, Arena *arena, const Source *source, Diag *diag)
{
    *file = (MirFile){.source = source, .arena = arena};
    Str stream = source->text, document;
    if (is_utf16(stream))
        return diag_error(diag, NO_LOC, "the file is UTF-16; save it as UTF-8");
    if (!open_module(file, &stream, diag))
        return false;
    while (yaml_take_document(&stream, &document))
        VEC_PUSH(arena, &file->functions, (MirFunction){.document = document});
    return true;
}

/* The name nearly always stands alone on the first line. False if the document is at fault. */
static bool find_name(const MirFile *file, MirFunction *entry)
{
    Document first_line;
    YamlScanner scanner = {.arena = file->arena, .source = file->source, .at = entry->document.ptr};
    YamlProgress progress = {.type = &document_name_format, .record = &first_line};
    if (yaml_scan_entry(&scanner, &progress, 0)) {
        entry->name = first_line.name.text;
        return true;
    }
    Arena scratch = {};
    Diag ignored = {.source = file->source};
    Document *doc = arena_alloc(&scratch, file->format->size);
    bool ok = yaml_read_document(&scratch, &ignored, entry->document, file->format, doc);
    for (Release release = RELEASE_19; !ok && release != RELEASE_NONE; release--) {
        MirFile older = *file;
        older.arena = &scratch;
        mir_file_set_dialect(&older, (Dialect){.release = release});
        ok = yaml_read_document(&scratch, &ignored, entry->document, older.format, doc);
    }
    if (ok)
        entry->name = str_copy(file->arena, doc->name.text);
    diag_free(&ignored);
    arena_free(&scratch);
    return ok;
}

static bool gets_code(const IrGlobal *global)
{
    return global->kind == IR_GLOBAL_FUNCTION && global->is_definition &&
           global->linkage != IR_LINKAGE_AVAILABLE_EXTERNALLY;
}

/* llc prints `name: ''` for each unnamed function, in the module's order, and cannot read that. */
static const IrGlobal *next_unnamed_function(const MirFile *file, uint32_t *position)
{
    while (*position < ir_num_globals(file->module)) {
        const IrGlobal *global = ir_global_at(file->module, (*position)++);
        if (gets_code(global) && !global->value.name.len)
            return global;
    }
    return nullptr;
}

static const IrGlobal *find_ir_function(const MirFile *file, Str name, uint32_t *unnamed_position)
{
    if (!file->has_module)
        return ir_module_add_function(file->module, name);
    if (!name.len && !file->options.llc_compat)
        return next_unnamed_function(file, unnamed_position);
    const IrGlobal *global = ir_find_global(file->module, name);
    return global && global->kind == IR_GLOBAL_FUNCTION ? global : nullptr;
}

static void order_output(MirFile *file)
{
    uint32_t num_globals = ir_num_globals(file->module);
    /* For each global, the position of its entry plus one. */
    uint32_t *entries = ARENA_ARRAY(file->arena, uint32_t, num_globals);
    for (uint32_t at = 0; at < file->functions.len; at++) {
        MirFunction *entry = &file->functions.data[at];
        if (entry->ir_function && entries[entry->ir_function->index])
            entry->is_redefinition = true;
        else if (entry->ir_function)
            entries[entry->ir_function->index] = at + 1;
    }
    for (uint32_t at = 0; at < num_globals; at++) {
        const IrGlobal *global = ir_global_at(file->module, at);
        if (!gets_code(global))
            continue;
        if (!entries[at]) {
            VEC_PUSH(file->arena, &file->functions,
                     (MirFunction){.name = global->value.name, .ir_function = global});
            entries[at] = file->functions.len;
        }
        file->functions.data[entries[at] - 1].is_output = true;
        VEC_PUSH(file->arena, &file->output_order, entries[at] - 1);
    }
}

void mir_file_list_functions(MirFile *file, const MirReadOptions *options)
{
    file->options = *options;
    file->format = file->newest_format = document_format(file->arena, options->target->func_info);
    uint32_t unnamed_position = 0;
    VEC_FOR_EACH(entry, &file->functions)
        if (find_name(file, entry))
            entry->ir_function = find_ir_function(file, entry->name, &unnamed_position);
    order_output(file);
    const SubtargetSpec *spec = &options->spec;
    IrTarget target = {
        .file_name = str_of(file->source->name),
        .triple = options->module_triple,
        .data_layout = options->target->subtarget->data_layout(file->arena, &spec->triple),
        .cpu = spec->cpu,
        .features = spec->features,
        .llc_compat = options->llc_compat,
    };
    ir_module_set_target(file->module, &target);
}

void mir_file_set_dialect(MirFile *file, Dialect dialect)
{
    file->dialect = dialect;
    bool is_older = dialect.release && dialect.release != RELEASE_22;
    file->format = is_older ? older_format(file) : file->newest_format;
}

void mir_print_module(Buf *out, const MirFile *file, const MirPrintOptions *options)
{
    bool is_minimal = options->style == MIR_STYLE_MINIMAL;
    if (is_minimal && !file->has_module)
        return;
    size_t start = out->len;
    ir_module_print(out, file->module);
    if (is_minimal)
        minimal_trim_module(out, start);
}

bool mir_upgrade_module(const MirFile *file, Str *printed, Diag *diag)
{
    if (!file->has_module || !printed->len)
        return true;
    Str text = str_copy(file->arena, *printed);
    Buf out = {};
    IrError error;
    bool ok = ir_upgrade_printed(&out, file->module, text, &error);
    *printed = str_copy(file->arena, buf_view(&out));
    buf_free(&out);
    if (ok)
        return true;
    const char *culprit = str_find(file->source->text, (Str){error.at, strcspn(error.at, "#\n")});
    return diag_error(diag, culprit ? source_loc(file->source, culprit) : NO_LOC, "%s",
                      error.message);
}
