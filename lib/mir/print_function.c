/* Printing one function: its Document is brought up to date with what passes may have changed, and
 * then written by the same tables that read it. */
#include "lib/mir/body/print.h"
#include "lib/mir/dialect/older.h"
#include "lib/mir/file.h"
#include "lib/mir/minimal.h"
#include "lib/mir/properties.h"
#include "lib/mir/read_fields.h"
#include "lib/mir/yaml/write.h"
#include "lib/module/constant.h"
#include "lib/support/escape.h"

#include <ctype.h>

typedef struct {
    const Func *fn;
    const MirPrintOptions *options;
} Printing;

/* nullptr if the function prints in LLVM 22's terms. */
static Older *printed_dialect(const Func *fn)
{
    Older *older = fn->fields->older;
    return older && !older->dialect.upgrades ? older : nullptr;
}

static DocRegister register_row(const Func *fn, uint32_t index)
{
    const VirtualReg *vreg = &fn->vregs.data[index];
    DocRegister row = {.id = {.value = index}};
    row.class_or_bank.text = vreg->rc ? vreg->rc->name : vreg->bank ? vreg->bank->name : STR("_");
    if (vreg->hint && !vreg->hint_kind)
        row.preferred = field_of_reg(fn, vreg->hint);
    NamedValues flags = fn->st->target->func_info->vreg_flags;
    for (uint32_t at = 0; vreg->target_flags && at < flags.len; at++)
        if (vreg->target_flags & flags.data[at].value)
            VEC_PUSH(fn->arena, &row.flags, yaml_text(flags.data[at].name));
    return row;
}

/* Where a row stands in the output. The rows are a third of a large file, and most differ from an
 * earlier one only in their id. */
typedef struct {
    const VirtualReg *vreg;
    uint64_t id_limit; /* from here on ids have more digits, which may move a line break */
    size_t start, id_start, id_end, end;
} WrittenRow;

static bool can_repeat(const WrittenRow *row, const VirtualReg *vreg, uint32_t index)
{
    const VirtualReg *model = row->vreg;
    return index < row->id_limit && vreg->rc == model->rc && vreg->bank == model->bank &&
           vreg->hint == model->hint && vreg->hint_kind == model->hint_kind &&
           vreg->target_flags == model->target_flags;
}

static void repeat_row(Buf *out, const WrittenRow *row, uint32_t index)
{
    buf_reserve(out, row->end - row->start + sizeof(uint64_t));
    buf_str(out, (Str){out->data + row->start, row->id_start - row->start});
    buf_u64(out, index);
    buf_str(out, (Str){out->data + row->id_end, row->end - row->id_end});
}

static WrittenRow write_row(YamlWriter *writer, const YamlType *type, const Func *fn,
                            uint32_t index)
{
    const Buf *out = writer->out;
    WrittenRow written = {.vreg = &fn->vregs.data[index], .id_limit = 1, .start = out->len};
    DocRegister row = register_row(fn, index);
    yaml_write_list_item(writer, type, &row);
    written.end = out->len;
    for (written.id_start = written.start; !isdigit(out->data[written.id_start]);)
        written.id_start++;
    for (written.id_end = written.id_start; isdigit(out->data[written.id_end]); written.id_end++)
        written.id_limit *= 10;
    return written;
}

void document_write_registers(YamlWriter *writer, const YamlField *field, const void *)
{
    const Func *fn = ((const Printing *)writer->context)->fn;
    bool is_empty = true;
    WrittenRow latest[16] = {}; /* by class */
    uint32_t count =
        writer->layout == YAML_LAYOUT_MINIMAL ? minimal_register_rows(fn) : fn->vregs.len;
    for (uint32_t index = 0; index < count; index++) {
        const VirtualReg *vreg = &fn->vregs.data[index];
        if (vreg->name.len)
            continue;
        if (is_empty)
            yaml_write_key(writer, field);
        is_empty = false;
        WrittenRow *like = &latest[vreg->rc ? vreg->rc->id % COUNT_OF(latest) : 0];
        if (can_repeat(like, vreg, index))
            repeat_row(writer->out, like, index);
        else
            *like = write_row(writer, field->type->item, fn, index);
    }
    if (is_empty && writer->layout == YAML_LAYOUT_FULL) {
        yaml_write_key(writer, field);
        yaml_write_empty_list(writer);
    }
}

void document_write_body(YamlWriter *writer, const YamlField *field, const void *)
{
    const Printing *printing = writer->context;
    bool is_full = writer->layout == YAML_LAYOUT_FULL;
    if (!printing->fn->blocks.len && !is_full)
        return;
    yaml_write_key(writer, field);
    yaml_begin_literal(writer);
    BodyStyle style = {.simplify = !is_full,
                       .minimal = writer->layout == YAML_LAYOUT_MINIMAL,
                       .hides_debug_locs = printing->options->hides_debug_locs,
                       .older = printed_dialect(printing->fn),
                       .indent = 2};
    style.upgrades = printing->fn->fields->older && !style.older;
    print_body(writer->out, printing->fn, style);
    yaml_end_literal(writer);
}

static void store_live_ins(const Func *fn, Document *doc)
{
    memset(&doc->live_ins, 0, sizeof doc->live_ins);
    VEC_FOR_EACH(live_in, &fn->live_ins) {
        DocLiveIn row = {.reg = field_of_reg(fn, live_in->reg)};
        if (live_in->vreg)
            row.vreg = field_of_reg(fn, live_in->vreg);
        VEC_PUSH(fn->arena, &doc->live_ins, row);
    }
}

static void store_substitutions(const Func *fn, Document *doc)
{
    memset(&doc->substitutions, 0, sizeof doc->substitutions);
    VEC_FOR_EACH(it, &fn->debug_substitutions)
        VEC_PUSH(fn->arena, &doc->substitutions,
                 (DocSubstitution){it->from_instr, it->from_operand, it->to_instr, it->to_operand,
                                   it->subreg});
}

static void store_constants(const Func *fn, Document *doc)
{
    memset(&doc->constants, 0, sizeof doc->constants);
    Buf text = {};
    VEC_FOR_EACH(constant, &fn->fields->constants) {
        ir_print_constant(&text, constant->value);
        VEC_PUSH(fn->arena, &doc->constants,
                 (DocConstant){.id = {.value = doc->constants.len},
                               .value = field_take_text(fn, &text),
                               .alignment = constant->alignment});
    }
    buf_free(&text);
}

static void store_metadata(const Func *fn, Document *doc)
{
    StrVec entries = machine_metadata_entries(fn);
    doc->metadata = (YamlStrings){};
    VEC_FOR_EACH(entry, &entries)
        VEC_PUSH(fn->arena, &doc->metadata, yaml_text(*entry));
}

/* From an instruction's id to the position of its first row. */
static IntMap index_calls(const Func *fn, const InstrVec *calls)
{
    IntMap rows = {};
    for (uint32_t at = calls->len; at--;)
        int_map_insert(fn->arena, &rows, calls->data[at]->id, nullptr)->number = at;
    return rows;
}

/* The rows follow their calls: in layout order, and dropped if the call is gone. */
static void store_calls(const Func *fn, Document *doc)
{
    const Document *loaded = fn->fields->document;
    IntMap sites = index_calls(fn, &fn->fields->call_sites);
    IntMap globals = index_calls(fn, &fn->fields->global_calls);
    memset(&doc->call_sites, 0, sizeof doc->call_sites);
    memset(&doc->called_globals, 0, sizeof doc->called_globals);
    FOR_EACH_BLOCK(block, fn) {
        DocPlace place = {.block = block->number};
        FOR_EACH_INSTR(instr, block) {
            const MapValue *row;
            if ((row = int_map_find(&sites, instr->id))) {
                VEC_PUSH(fn->arena, &doc->call_sites, loaded->call_sites.data[row->number]);
                VEC_LAST(&doc->call_sites).place = place;
            }
            if ((row = int_map_find(&globals, instr->id))) {
                VEC_PUSH(fn->arena, &doc->called_globals, loaded->called_globals.data[row->number]);
                VEC_LAST(&doc->called_globals).place = place;
            }
            place.offset++;
        }
    }
}

static Document *document_of(const Func *fn, const MirPrintOptions *options)
{
    const FuncInfoHooks *hooks = fn->st->target->func_info;
    Document *doc = arena_copy(fn->arena, fn->fields->document, fn->fields->format->size);
    doc->alignment = MAX(doc->alignment, 1);
    doc->frame.max_alignment = (uint32_t)(UINT64_C(1) << fn->frame.max_align_log2);
    doc->frame.callee_saved_is_valid = fn->frame.callee_saved_is_valid;
    doc->has_jump_tables = fn->jump_tables.len;
    const Older *older = printed_dialect(fn);
    bool has_older_keys = older && older_until(older, RELEASE_19);
    properties_store(fn, doc, options->style == MIR_STYLE_MINIMAL || has_older_keys);
    store_live_ins(fn, doc);
    store_substitutions(fn, doc);
    store_constants(fn, doc);
    store_metadata(fn, doc);
    if (doc->call_sites.len || doc->called_globals.len)
        store_calls(fn, doc);
    yaml_set_defaults(hooks->format, doc->info);
    hooks->store(fn, doc->info);
    if (options->style == MIR_STYLE_MINIMAL)
        minimal_trim_document(fn, doc);
    if (has_older_keys)
        older_write_keys(older, fn->fields->document, doc);
    return doc;
}

void mir_print_function(Buf *out, const Func *fn, const MirPrintOptions *options)
{
    static const YamlLayout layouts[] = {
        [MIR_STYLE_FULL] = YAML_LAYOUT_FULL,
        [MIR_STYLE_SIMPLIFIED] = YAML_LAYOUT_SIMPLIFIED,
        [MIR_STYLE_MINIMAL] = YAML_LAYOUT_MINIMAL,
    };
    bool has_document = fn->loc != NO_LOC;
    if (options->style == MIR_STYLE_MINIMAL && !has_document &&
        fn->properties == EMPTY_FUNC_PROPERTIES)
        return;
    /* YAML cannot hold such a name, and the module implies the function anyway. */
    if (!has_document && !fn->llc_compat && !str_is_utf8(fn->name))
        return;
    if (printed_dialect(fn))
        fn = older_written_function(fn);
    Printing printing = {fn, options};
    YamlWriter writer = {.out = out, .layout = layouts[options->style], .context = &printing};
    yaml_write_document(&writer, fn->fields->format, document_of(fn, options));
}
