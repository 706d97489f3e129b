/* The YAML side of MIR. A constant table describes a C struct once; the same table then reads the
 * struct, with llc's checks and messages, and writes it in llc's layout.
 *
 *     typedef struct { uint32_t size; YamlString reg; } Slot;
 *     static const YamlField slot_fields[] = {
 *         YAML_FIELD(Slot, size, "size", yaml_u32, .number = 4),
 *         YAML_FIELD(Slot, reg, "reg", yaml_string, .is_required = true),
 *     };
 *     static const YamlType slot_type = YAML_FLOW_RECORD(Slot, slot_fields);
 */
#pragma once

#include "lib/support/diag.h"
#include "lib/support/vec.h"

/* `text` usually points into the source; it is a copy only if it had to be unescaped. */
typedef struct {
    Str text;
    SourceLoc loc; /* of the scalar, or of its opening quote; NO_LOC for a default */
} YamlString;

typedef struct {
    uint32_t value;
    SourceLoc loc;
} YamlId;

typedef VEC(YamlString) YamlStrings;

/* Beside each kind stands the C type of its member. */
typedef enum {
    YAML_KIND_BOOL,        /* bool */
    YAML_KIND_UNSIGNED,    /* uint16_t, uint32_t or uint64_t */
    YAML_KIND_SIGNED,      /* int32_t or int64_t */
    YAML_KIND_ALIGN,       /* uint64_t, in bytes: a power of two */
    YAML_KIND_MAYBE_ALIGN, /* the same, or 0 */
    YAML_KIND_ENUM,        /* uint8_t: a position in `names` */
    YAML_KIND_ID,          /* YamlId */
    YAML_KIND_STRING,      /* YamlString */
    YAML_KIND_LITERAL,     /* YamlString: whole lines, which may still be indented */
    YAML_KIND_RECORD,      /* a struct of at most 64 fields */
    YAML_KIND_LIST,        /* a VEC of `item` */
} YamlKind;

typedef struct YamlField YamlField;
typedef struct YamlWriter YamlWriter;

typedef struct YamlType {
    YamlKind kind;
    bool is_flow; /* written as { a: 1 } or [ 1, 2 ] */
    uint32_t size, count;
    const YamlField *fields;
    const Str *names;
    const struct YamlType *item;
    /* Optional, for strings and records: a complaint about the value just read, or nullptr. */
    const char *(*check)(const void *value);
} YamlType;

typedef enum {
    YAML_SHOW_NORMALLY,    /* left out under -simplify-mir if it has its default value */
    YAML_SHOW_ALWAYS,      /* even then */
    YAML_SHOW_UNLESS_EMPTY /* left out in any style if it has its default value */
} YamlShow;

struct YamlField {
    Str key;
    const YamlType *type;
    uint16_t offset;
    /* YAML_PRESENCE(...) for a field with no default: a bool member says whether it is there. */
    uint16_t presence;
    bool is_required;
    YamlShow show;
    /* The default: `text` for a string, `number` for other scalars. A list's is to be empty, and a
     * record's is that of each field. */
    int64_t number;
    Str text;
    /* Optional: whether the record, given its earlier fields, has this field at all. */
    bool (*applies)(const void *record);
    /* Optional: writes key and value, for what is too bulky to copy into the record first. */
    void (*write)(YamlWriter *writer, const YamlField *field, const void *record);
};

#define YAML_FIELD(Record, member, name, of_type, ...)                                             \
    {.key = STR_INIT(name), .type = &(of_type), .offset = offsetof(Record, member), __VA_ARGS__}
#define YAML_PRESENCE(Record, member) .presence = (offsetof(Record, member) + 1)

#define YAML_RECORD(Record, table, ...)                                                            \
    {.kind = YAML_KIND_RECORD,                                                                     \
     .size = sizeof(Record),                                                                       \
     .fields = (table),                                                                            \
     .count = COUNT_OF(table),                                                                     \
     __VA_ARGS__}
#define YAML_FLOW_RECORD(Record, table, ...)                                                       \
    YAML_RECORD(Record, table, .is_flow = true, __VA_ARGS__)
#define YAML_LIST(of_type, ...)                                                                    \
    {.kind = YAML_KIND_LIST, .size = sizeof(YamlStrings), .item = &(of_type), __VA_ARGS__}
#define YAML_ENUM(table)                                                                           \
    {.kind = YAML_KIND_ENUM, .size = 1, .names = (table), .count = COUNT_OF(table)}

extern const YamlType yaml_bool, yaml_u16, yaml_u32, yaml_u64, yaml_i32, yaml_i64;
extern const YamlType yaml_align, yaml_maybe_align, yaml_id, yaml_string, yaml_literal;
extern const YamlType yaml_strings, yaml_flow_strings; /* YamlStrings */

/* Gives every field of `record` its default. */
void yaml_set_defaults(const YamlType *type, void *record);

/* A string to be written. */
static inline YamlString yaml_text(Str text)
{
    return (YamlString){text, NO_LOC};
}
