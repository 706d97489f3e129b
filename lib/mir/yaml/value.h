/* The members that a YamlType describes, for the readers and the writer. */
#pragma once

#include "lib/mir/yaml.h"

/* Any VEC, with its item type erased. */
typedef VEC(char) YamlList;

static inline YamlList yaml_load_list(const void *value)
{
    YamlList list;
    memcpy(&list, value, sizeof list);
    return list;
}

/* Adds an item to the VEC at `value` and returns it, with its defaults if it is a record. */
void *yaml_append(Arena *arena, const YamlType *list_type, void *value);

/* Of any type that holds one number. Signed ones are extended. */
uint64_t yaml_load_number(const YamlType *type, const void *value);

static inline bool yaml_is_scalar(const YamlType *type)
{
    return type->kind < YAML_KIND_RECORD;
}

/* Converts and stores a scalar. Returns llc's complaint, or nullptr. */
const char *yaml_store_scalar(const YamlType *type, void *value, YamlString scalar);

static inline bool yaml_field_applies(const YamlField *field, const void *record)
{
    return !field->applies || field->applies(record);
}

static inline void yaml_mark_present(const YamlField *field, void *record, bool is_present)
{
    if (field->presence)
        ((bool *)record)[field->presence - 1] = is_present;
}

static inline bool yaml_is_absent(const YamlField *field, const void *record)
{
    return field->presence && !((const bool *)record)[field->presence - 1];
}

void yaml_reset_field(const YamlField *field, void *record);
bool yaml_field_is_default(const YamlField *field, const void *record);

static inline bool yaml_is_null(Str text)
{
    return str_is(text, "null") || str_is(text, "Null") || str_is(text, "NULL") ||
           str_is(text, "~");
}
