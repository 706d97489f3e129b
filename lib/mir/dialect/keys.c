/* The YAML keys of older releases, as changes to the tables that describe LLVM 22's. */
#include "lib/mir/dialect/older.h"
#include "lib/mir/yaml/value.h"

enum {
    MAX_ALIGN_LOG2 = 32,
};

static const GainedKey gained_keys[] = {
    {RELEASE_19, "noPhis", false},
    {RELEASE_19, "isSSA", false},
    {RELEASE_19, "noVRegs", false},
    {RELEASE_19, "hasFakeUses", false},
    {RELEASE_19, "flags", false},
    {RELEASE_14, "callsEHReturn", false},
    {RELEASE_14, "callsUnwindInit", false},
    {RELEASE_14, "hasEHCatchret", false},
    {RELEASE_14, "hasEHScopes", false},
    {RELEASE_14, "hasEHFunclets", false},
    {RELEASE_14, "isOutlined", false},
    {RELEASE_14, "debugInstrRef", false},
    {RELEASE_14, "functionContext", false},
    {RELEASE_14, "isCalleeSavedInfoValid", true},
    {RELEASE_14, "entry_values", false},
    {RELEASE_12, "failsVerification", false},
    {RELEASE_12, "tracksDebugUserValues", false},
    {RELEASE_12, "hasTailCall", false},
    {RELEASE_11, "debugValueSubstitutions", false},
    {RELEASE_8, "callSites", false},
};

static const Str stack_id_numbers[] = {[STACK_DEFAULT] = STR_INIT("0"),
                                       [STACK_SGPR_SPILL] = STR_INIT("1")};
static const YamlType stack_id_number = YAML_ENUM(stack_id_numbers);

/* Keys that had another name or type. */
static const struct {
    Release until;
    const char *key;
    YamlField older;
} changed_keys[] = {
    {RELEASE_19, "hasEHContTarget",
     YAML_FIELD(Document, has_eh_cont_target, "hasEHCatchret", yaml_bool, )},
    {RELEASE_19, "savePoint", YAML_FIELD(DocFrame, only_save_point, "savePoint", yaml_string, )},
    {RELEASE_19, "restorePoint",
     YAML_FIELD(DocFrame, only_restore_point, "restorePoint", yaml_string, )},
    {RELEASE_8, "stack-id", YAML_FIELD(DocObject, stack_id, "stack-id", stack_id_number, )},
};

/* Up to LLVM 9 a function's alignment is a logarithm. */
static const YamlField log_alignment = YAML_FIELD(Document, alignment, "alignment", yaml_u64, );

static bool never(const void *)
{
    return false;
}

static void hide_if_gained(const MirFile *file, GainedKeys keys, YamlField *field)
{
    for (const GainedKey *row = keys.data; row != keys.data + keys.len; row++) {
        if (file->dialect.release > row->until || !str_is(field->key, row->key))
            continue;
        field->show = YAML_SHOW_UNLESS_EMPTY;
        if (row->is_derived && !file->dialect.upgrades && !str_find(file->source->text, field->key))
            field->applies = never;
    }
}

static const YamlType *older_type(const MirFile *file, const YamlType *newest)
{
    if (yaml_is_scalar(newest))
        return newest;
    YamlType *type = arena_copy(file->arena, newest, sizeof *newest);
    if (type->kind == YAML_KIND_LIST) {
        type->item = older_type(file, type->item);
        return type;
    }
    const Target *target = file->options.target;
    YamlField *fields = ARENA_ARRAY(file->arena, YamlField, type->count + 1);
    for (uint32_t at = 0; at < type->count; at++) {
        YamlField *field = &fields[at];
        *field = newest->fields[at];
        for (size_t row = 0; row < COUNT_OF(changed_keys); row++)
            if (file->dialect.release <= changed_keys[row].until &&
                str_is(field->key, changed_keys[row].key))
                *field = changed_keys[row].older;
        if (file->dialect.release <= RELEASE_9 && newest == file->newest_format &&
            str_equal(field->key, log_alignment.key))
            *field = log_alignment;
        hide_if_gained(file, (GainedKeys)ROWS(gained_keys), field);
        hide_if_gained(file, target->dialect->gained_keys, field);
        field->type = older_type(file, field->type);
    }
    if (file->dialect.release <= RELEASE_9 && newest == target->func_info->format &&
        target->dialect->dropped_key)
        fields[type->count++] = *target->dialect->dropped_key;
    type->fields = fields;
    return type;
}

const YamlType *older_format(const MirFile *file)
{
    return older_type(file, file->newest_format);
}

static void read_point(const Older *older, Arena *arena, YamlString block, DocSavePoints *points)
{
    if (block.loc != NO_LOC)
        older_note(older, EVIDENCE_NAME);
    if (block.text.len)
        VEC_PUSH(arena, points, (DocSavePoint){.block = block});
}

static YamlString *dropped_value(const Older *older, const Document *doc)
{
    const YamlField *field = older->hooks->dropped_key;
    return field && older_until(older, RELEASE_9)
               ? (YamlString *)(void *)((char *)doc->info + field->offset)
               : nullptr;
}

bool older_read_keys(Func *fn, const Older *older, Str text, Document *doc)
{
    if (!older_until(older, RELEASE_19))
        return true;
    read_point(older, fn->arena, doc->frame.only_save_point, &doc->frame.save_points);
    read_point(older, fn->arena, doc->frame.only_restore_point, &doc->frame.restore_points);
    const YamlString *dropped = dropped_value(older, doc);
    if ((dropped && dropped->loc != NO_LOC) ||
        (older->cache->evidence != EVIDENCE_NAME && str_find(text, STR("hasEHCatchret:"))))
        older_note(older, EVIDENCE_NAME);
    if (!older_until(older, RELEASE_9))
        return true;
    if (doc->alignment > MAX_ALIGN_LOG2)
        return diag_error(fn->diag, fn->loc, "LLVM %u gives an alignment as its logarithm",
                          release_number(older->dialect.release));
    doc->alignment = UINT64_C(1) << doc->alignment;
    return true;
}

static YamlString only_point(const DocSavePoints *points)
{
    return points->len ? points->data[0].block : yaml_text(STR(""));
}

void older_write_keys(const Older *older, const Document *loaded, Document *doc)
{
    doc->frame.only_save_point = only_point(&doc->frame.save_points);
    doc->frame.only_restore_point = only_point(&doc->frame.restore_points);
    /* LLVM 22 spells splats and pointers in ways that the release cannot read. */
    for (uint32_t at = 0; doc->constants.len == loaded->constants.len && at < doc->constants.len;
         at++)
        doc->constants.data[at].value = loaded->constants.data[at].value;
    if (older_until(older, RELEASE_9))
        doc->alignment = doc->alignment ? highest_bit(doc->alignment) : 0;
    YamlString *dropped = dropped_value(older, doc);
    if (dropped)
        *dropped = *dropped_value(older, loaded);
}
