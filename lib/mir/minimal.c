#include "lib/mir/minimal.h"

#include "lib/ir/uses.h"
#include "lib/mir/read_fields.h"
#include "lib/mir/yaml/value.h"
#include "lib/mir/yaml/write.h"
#include "lib/module/module.h"

/* What the rest of the document says about a virtual register. */
typedef struct {
    uint32_t rank; /* 1 for the first to be mentioned; 0 if it never is */
    bool shows_class;
} Mention;

typedef struct {
    Mention *of;
    uint32_t count;
} Mentions;

static Mention *mention(Mentions *mentions, Reg reg)
{
    Mention *it = &mentions->of[vreg_index(reg)];
    if (!it->rank)
        it->rank = ++mentions->count;
    return it;
}

/* The body spells out a class left of the "=", and wherever a register has no def at all. */
static void mention_operands(Mentions *mentions, const Instr *instr)
{
    bool is_left = true;
    FOR_EACH_OPERAND(op, instr) {
        is_left &= op->is_def && !op->is_implicit;
        if (operand_is_vreg(op))
            mention(mentions, op->reg)->shows_class |=
                is_left || !reg_def_instr(instr_func(instr), op->reg);
    }
}

/* A preferred-register that looks past the next row would be numbered too early, unless the rows
 * reach as far and the document asks to keep its numbers. */
static uint32_t rows_for_hints(const Func *fn)
{
    uint32_t rows = 0;
    for (uint32_t index = 0; index < fn->vregs.len; index++) {
        Reg hint = fn->vregs.data[index].hint;
        if (reg_is_virtual(hint) && vreg_index(hint) > index + 1)
            rows = MAX(rows, vreg_index(hint) + 1);
    }
    return rows;
}

/* Registers without a row are numbered as they are first mentioned, after those that have one. So
 * only a tail of the list can go: the part that is mentioned in order. */
uint32_t minimal_register_rows(const Func *fn)
{
    Mentions mentions = {.of = ARENA_ARRAY(fn->arena, Mention, fn->vregs.len)};
    VEC_FOR_EACH(live_in, &fn->live_ins)
        if (live_in->vreg)
            mention(&mentions, live_in->vreg);
    FOR_EACH_BLOCK(block, fn)
        FOR_EACH_INSTR(instr, block)
            mention_operands(&mentions, instr);
    uint32_t rows = fn->vregs.len, needed = rows_for_hints(fn);
    for (uint32_t next_rank = UINT32_MAX; rows > needed; rows--) {
        const VirtualReg *vreg = &fn->vregs.data[rows - 1];
        Mention it = mentions.of[rows - 1];
        if (!it.shows_class || it.rank > next_rank || vreg->hint || vreg->target_flags)
            break;
        next_rank = it.rank;
    }
    return rows;
}

static void trim_objects(const Func *fn, DocObjects *rows, uint64_t *implied_alignment)
{
    if (rows->len)
        rows->data = arena_copy(fn->arena, rows->data, rows->len * sizeof *rows->data);
    VEC_FOR_EACH(row, rows) {
        if (row->stack_id == STACK_DEFAULT)
            *implied_alignment = MAX(*implied_alignment, row->alignment);
        if (row->alignment == 1)
            row->alignment = 0;
    }
}

static void trim_frame(const Func *fn, Document *doc)
{
    uint64_t implied_alignment = 1;
    trim_objects(fn, &doc->fixed_stack, &implied_alignment);
    trim_objects(fn, &doc->stack, &implied_alignment);
    if (doc->frame.max_alignment <= implied_alignment)
        doc->frame.max_alignment = 0;
    if (fn->frame.callee_saved.len)
        doc->frame.callee_saved_is_valid = false;
    if (fn->llc_compat) /* so that loading turns them the right way round again */
        reverse_objects(&doc->fixed_stack);
}

/* A target derives its defaults from the subtarget and the IR, in ways that are its own. So each
 * field is tried at its default, and stays so if the record then loads to the same effect. */
typedef struct {
    Func fn; /* a shallow copy, whose `info` is made anew for each trial */
    Diag ignored;
    FieldReader reader;
    const FuncInfoHooks *hooks;
    void *record, *reloaded;
    Buf wanted, got;
} Trial;

static bool reload(Trial *trial, Buf *text)
{
    const FuncInfoHooks *hooks = trial->hooks;
    hooks->init(&trial->fn);
    if (!hooks->load(&trial->fn, &trial->reader, trial->record))
        return false;
    yaml_set_defaults(hooks->format, trial->reloaded);
    hooks->store(&trial->fn, trial->reloaded);
    text->len = 0;
    yaml_write_document(&(YamlWriter){.out = text, .layout = YAML_LAYOUT_MINIMAL}, hooks->format,
                        trial->reloaded);
    return true;
}

static void trim_record(Trial *trial, const YamlType *type, void *record)
{
    void *saved = arena_alloc(trial->fn.arena, type->size);
    for (const YamlField *field = type->fields; field != type->fields + type->count; field++) {
        if (field->is_required || yaml_field_is_default(field, record))
            continue;
        memcpy(saved, record, type->size);
        yaml_reset_field(field, record);
        if ((!type->check || !type->check(record)) && reload(trial, &trial->got) &&
            str_equal(buf_view(&trial->got), buf_view(&trial->wanted)))
            continue;
        memcpy(record, saved, type->size);
        if (field->type->kind == YAML_KIND_RECORD)
            trim_record(trial, field->type, (char *)record + field->offset);
    }
}

/* Copies what would be written of a record. Its other members must not reach a trial. */
static void copy_written(const YamlType *type, char *to, const char *from)
{
    for (const YamlField *field = type->fields; field != type->fields + type->count; field++) {
        if (yaml_is_absent(field, from))
            continue;
        yaml_mark_present(field, to, true);
        if (field->type->kind == YAML_KIND_RECORD)
            copy_written(field->type, to + field->offset, from + field->offset);
        else
            memcpy(to + field->offset, from + field->offset, field->type->size);
    }
}

static void trim_info(const Func *fn, Document *doc)
{
    Trial trial = {.fn = *fn,
                   .ignored = {.source = fn->diag->source},
                   .hooks = fn->st->target->func_info,
                   .record = doc->info};
    trial.fn.diag = &trial.ignored;
    trial.reader = (FieldReader){.fn = &trial.fn, .doc = doc, .scope = {.fn = &trial.fn}};
    const YamlType *format = trial.hooks->format;
    trial.reloaded = arena_copy(fn->arena, doc->info, format->size);
    yaml_set_defaults(format, trial.record);
    copy_written(format, trial.record, trial.reloaded);
    if (reload(&trial, &trial.wanted))
        trim_record(&trial, format, trial.record);
    buf_free(&trial.wanted);
    buf_free(&trial.got);
    diag_free(&trial.ignored);
}

void minimal_trim_document(const Func *fn, Document *doc)
{
    if (doc->alignment == 1)
        doc->alignment = 0;
    VEC_FOR_EACH(row, &doc->constants)
        if (row->alignment ==
            constant_usual_alignment(fn, fn->fields->constants.data[row->id.value].value))
            row->alignment = 0;
    doc->has_fake_uses.is_stated |= !fn->llc_compat && rows_for_hints(fn);
    trim_frame(fn, doc);
    trim_info(fn, doc);
}

static bool is_needless(Str line)
{
    line = str_trim(line);
    return !line.len || line.ptr[0] == ';' || str_starts_with(line, STR("source_filename ")) ||
           str_starts_with(line, STR("target datalayout "));
}

void minimal_trim_module(Buf *out, size_t start)
{
    Str rest = str_drop(buf_view(out), start);
    out->len = start;
    for (bool in_string = false; rest.len;) {
        Str line = str_split(&rest, '\n');
        if (!in_string && is_needless(line))
            continue;
        in_string = ir_line_ends_in_string(line, in_string);
        memmove(out->data + out->len, line.ptr, line.len + 1);
        out->len += line.len + 1;
    }
}
