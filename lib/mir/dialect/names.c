/* Opcodes, registers, classes and target flags that have been renamed. */
#include "lib/mir/dialect/older.h"
#include "lib/support/regex.h"

#include <strings.h>

/* What a worker has found out about opcode names, so that each meets the rules only once. */
typedef struct OlderCache {
    StrMap opcodes; /* from a written name to its InstrDesc */
    IntMap regexes; /* from a rule's address */
    VEC(Regex *) compiled;
} OlderCache;

static OlderCache *open_cache(MirCache *cache)
{
    if (!cache->older)
        cache->older = ARENA_NEW(&cache->arena, OlderCache);
    return cache->older;
}

void mir_cache_forget_dialect(MirCache *cache)
{
    cache->evidence = EVIDENCE_NONE;
    if (cache->older)
        cache->older->opcodes = (StrMap){};
}

void older_cache_free(MirCache *cache)
{
    if (cache->older)
        VEC_FOR_EACH(regex, &cache->older->compiled)
            regex_free(*regex);
}

static const Regex *regex_of(MirCache *cache, const RenameRule *rule)
{
    OlderCache *known = open_cache(cache);
    MapValue *entry = int_map_insert(&cache->arena, &known->regexes, (uintptr_t)rule, nullptr);
    if (!entry->pointer) {
        entry->pointer = regex_compile("upgrade", str_of(rule->pattern));
        VEC_PUSH(&cache->arena, &known->compiled, (Regex *)entry->pointer);
    }
    return entry->pointer;
}

static Str apply_rules(const Older *older, RenameRules rules, Str name, bool only_reused)
{
    Buf text = {};
    for (const RenameRule *rule = rules.data; rule != rules.data + rules.len; rule++) {
        if (!older_until(older, rule->until) || (only_reused && !rule->is_reused))
            continue;
        text.len = 0;
        regex_replace_all(regex_of(older->cache, rule), name, str_of(rule->replacement), &text);
        if (!str_equal(buf_view(&text), name))
            name = str_copy(&older->cache->arena, buf_view(&text));
    }
    buf_free(&text);
    return name;
}

const InstrDesc *older_find_opcode(Older *older, const TargetTables *tables, Str name)
{
    older->current.name = name;
    older->operand_is_translated = false; /* only those after the opcode keep their spelling */
    if (!name.len)
        return nullptr;
    StrMap *known = &open_cache(older->cache)->opcodes;
    MapValue *entry = str_map_find(known, name);
    if (entry)
        return entry->constant;
    Arena *arena = &older->cache->arena;
    entry = str_map_insert(arena, known, str_copy(arena, name), nullptr);
    const InstrDesc *namesake = name_index_find(tables->instr_names, name);
    const InstrDesc *desc = name_index_find(
        tables->instr_names, apply_rules(older, older->hooks->opcode_rules, name, namesake));
    if (desc && !namesake)
        older_note(older, EVIDENCE_NAME);
    entry->constant = desc ? desc : namesake;
    return entry->constant;
}

Str older_opcode_name(Older *older, const InstrDesc *desc)
{
    const MapValue *seen = int_map_find(&older->first_with_opcode, desc->opcode);
    return seen ? older->instrs.data[seen->number].name
                : apply_rules(older, older->hooks->opcode_rules_back, desc->name, false);
}

static Str new_name(const Older *older, RenamedRows rows, Str old_text)
{
    for (const Renamed *row = rows.data; row != rows.data + rows.len; row++) {
        if (older_until(older, row->until) && str_is(old_text, row->old_text)) {
            older_note(older, EVIDENCE_NAME);
            return str_of(row->new_name);
        }
    }
    return (Str){};
}

const RegDesc *older_find_reg(Older *older, const TargetTables *tables, Str name)
{
    name = new_name(older, older->hooks->regs, name);
    older->operand_is_translated = true;
    return name.len ? name_index_find(tables->reg_names, name) : nullptr;
}

const RegMask *older_find_mask(Older *older, const TargetTables *tables, Str name)
{
    name = new_name(older, older->hooks->masks, name);
    older->operand_is_translated |= name.len != 0;
    return name.len ? name_index_find(tables->mask_names, name) : nullptr;
}

bool older_has_custom_memory(const Older *older, Str name)
{
    return new_name(older, older->hooks->custom_memory, name).ptr;
}

const RegClass *older_find_class(const Older *older, const TargetTables *tables, Str name)
{
    Str renamed = new_name(older, older->hooks->classes, name);
    if (renamed.len)
        return name_index_find(tables->class_names, renamed);
    if (!older_until(older, RELEASE_19))
        return nullptr;
    OlderClasses classes =
        older_until(older, RELEASE_14) ? older->hooks->classes_14 : older->hooks->classes_19;
    for (const OlderClass *row = classes.data; row != classes.data + classes.len; row++) {
        if (row->successor && row->name.len == name.len &&
            !strncasecmp(row->name.ptr, name.ptr, name.len) &&
            !name_index_find(tables->class_names, name)) {
            older_note(older, EVIDENCE_NAME);
            return &tables->classes[row->successor - 1];
        }
    }
    return nullptr;
}

bool older_find_target_flags(Parser *p, Str written, uint32_t *flags)
{
    Str name = new_name(p->older, p->older->hooks->target_flags, written);
    if (!name.len)
        return false;
    *flags = find_named_value(p->tables->direct_flags, name)->value;
    int_map_insert(p->fn->arena, &p->older->flag_texts, *flags, nullptr)->constant =
        arena_copy(p->fn->arena, &written, sizeof written);
    return true;
}
