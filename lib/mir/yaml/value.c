/* Scalars as llc reads them, and the defaults of fields. */
#include "lib/mir/yaml/value.h"

#include "lib/support/bits.h"

#include <stdckdint.h>

const YamlType yaml_bool = {.kind = YAML_KIND_BOOL, .size = 1};
const YamlType yaml_u16 = {.kind = YAML_KIND_UNSIGNED, .size = 2};
const YamlType yaml_u32 = {.kind = YAML_KIND_UNSIGNED, .size = 4};
const YamlType yaml_u64 = {.kind = YAML_KIND_UNSIGNED, .size = 8};
const YamlType yaml_i32 = {.kind = YAML_KIND_SIGNED, .size = 4};
const YamlType yaml_i64 = {.kind = YAML_KIND_SIGNED, .size = 8};
const YamlType yaml_align = {.kind = YAML_KIND_ALIGN, .size = 8};
const YamlType yaml_maybe_align = {.kind = YAML_KIND_MAYBE_ALIGN, .size = 8};
const YamlType yaml_id = {.kind = YAML_KIND_ID, .size = sizeof(YamlId)};
const YamlType yaml_string = {.kind = YAML_KIND_STRING, .size = sizeof(YamlString)};
const YamlType yaml_literal = {.kind = YAML_KIND_LITERAL, .size = sizeof(YamlString)};
const YamlType yaml_strings = YAML_LIST(yaml_string, );
const YamlType yaml_flow_strings = YAML_LIST(yaml_string, .is_flow = true);

static uint32_t number_size(const YamlType *type)
{
    return type->kind == YAML_KIND_ID ? sizeof(uint32_t) : type->size;
}

uint64_t yaml_load_number(const YamlType *type, const void *value)
{
    switch (number_size(type)) {
    case 1:
        return *(const uint8_t *)value;
    case 2:
        return *(const uint16_t *)value;
    case 4:
        return type->kind == YAML_KIND_SIGNED ? (uint64_t)*(const int32_t *)value
                                              : *(const uint32_t *)value;
    default:
        return *(const uint64_t *)value;
    }
}

static void store_number(const YamlType *type, void *value, uint64_t number)
{
    switch (number_size(type)) {
    case 1:
        *(uint8_t *)value = (uint8_t)number;
        break;
    case 2:
        *(uint16_t *)value = (uint16_t)number;
        break;
    case 4:
        *(uint32_t *)value = (uint32_t)number;
        break;
    default:
        *(uint64_t *)value = number;
    }
}

/* Drops a prefix such as 0x from `*text` and returns the base that it stands for. */
static unsigned take_base(Str *text)
{
    if (LIKELY(text->len < 2 || text->ptr[0] != '0'))
        return 10;
    char letter = text->ptr[1];
    unsigned base = (letter | ' ') == 'x' ? 16 : (letter | ' ') == 'b' ? 2 : 8;
    *text = str_drop(*text, base != 8 || letter == 'o' ? 2 : 1);
    return base;
}

static bool parse_unsigned(Str text, uint64_t *number)
{
    unsigned base = take_base(&text);
    uint64_t sum = 0;
    for (size_t at = 0; at < text.len; at++) {
        unsigned c = (uint8_t)text.ptr[at];
        unsigned digit = c <= '9' ? c - '0' : c >= 'A' ? (c | ' ') - 'a' + 10 : base;
        if (digit >= base || ckd_mul(&sum, sum, base) || ckd_add(&sum, sum, digit))
            return false;
    }
    *number = sum;
    return text.len;
}

static const char *parse_integer(const YamlType *type, Str text, uint64_t *number)
{
    bool is_signed = type->kind == YAML_KIND_SIGNED;
    bool is_negative = is_signed && str_consume(&text, STR("-"));
    if (!parse_unsigned(text, number) || (is_signed && *number > (uint64_t)INT64_MAX + is_negative))
        return "invalid number";
    if (is_negative)
        *number = -*number;
    unsigned bits = number_size(type) * 8;
    bool fits = is_signed ? fits_signed((int64_t)*number, bits) : fits_unsigned(*number, bits);
    return fits ? nullptr : "out of range number";
}

static const char *parse_alignment(const YamlType *type, Str text, uint64_t *number)
{
    if (!str_to_u64(text, number))
        return "invalid number";
    if (type->kind == YAML_KIND_ALIGN)
        return is_power_of_two(*number) ? nullptr : "must be a power of two";
    return !*number || is_power_of_two(*number) ? nullptr : "must be 0 or a power of two";
}

static bool find_name(const Str *names, uint32_t count, Str text, uint64_t *position)
{
    for (*position = 0; *position < count; ++*position)
        if (str_equal(names[*position], text))
            return true;
    return false;
}

static const char *parse_bool(Str text, uint64_t *number)
{
#define PAIR(no, yes) STR_INIT(no), STR_INIT(yes)
    static const Str spellings[] = {
        PAIR("false", "true"), PAIR("False", "True"), PAIR("FALSE", "TRUE"), PAIR("no", "yes"),
        PAIR("No", "Yes"),     PAIR("NO", "YES"),     PAIR("off", "on"),     PAIR("Off", "On"),
        PAIR("OFF", "ON"),     PAIR("n", "y"),        PAIR("N", "Y"),
    };
#undef PAIR
    *number = 0;
    if (str_is(text, "false")) /* most of a document's lines */
        return nullptr;
    if (!find_name(spellings, COUNT_OF(spellings), text, number))
        return "invalid boolean";
    *number %= 2;
    return nullptr;
}

static const char *parse_number(const YamlType *type, Str text, uint64_t *number)
{
    switch (type->kind) {
    case YAML_KIND_BOOL:
        return parse_bool(text, number);
    case YAML_KIND_ALIGN:
    case YAML_KIND_MAYBE_ALIGN:
        return parse_alignment(type, text, number);
    case YAML_KIND_ENUM:
        return find_name(type->names, type->count, text, number) ? nullptr
                                                                 : "unknown enumerated scalar";
    default:
        return parse_integer(type, text, number);
    }
}

const char *yaml_store_scalar(const YamlType *type, void *value, YamlString scalar)
{
    if (type->kind == YAML_KIND_STRING || type->kind == YAML_KIND_LITERAL) {
        *(YamlString *)value = scalar;
        return type->check ? type->check(value) : nullptr;
    }
    uint64_t number;
    const char *complaint = parse_number(type, scalar.text, &number);
    if (complaint)
        return complaint;
    store_number(type, value, number);
    if (type->kind == YAML_KIND_ID)
        ((YamlId *)value)->loc = scalar.loc;
    return nullptr;
}

void yaml_reset_field(const YamlField *field, void *record)
{
    void *value = (char *)record + field->offset;
    yaml_mark_present(field, record, false);
    switch (field->type->kind) {
    case YAML_KIND_STRING:
    case YAML_KIND_LITERAL:
        *(YamlString *)value = yaml_text(field->text);
        break;
    case YAML_KIND_RECORD:
        yaml_set_defaults(field->type, value);
        break;
    case YAML_KIND_LIST:
        memset(value, 0, sizeof(YamlList));
        break;
    default:
        store_number(field->type, value, (uint64_t)field->number);
    }
}

void yaml_set_defaults(const YamlType *type, void *record)
{
    memset(record, 0, type->size);
    for (const YamlField *field = type->fields; field != type->fields + type->count; field++)
        if (field->number || field->type->kind >= YAML_KIND_STRING)
            yaml_reset_field(field, record);
}

bool yaml_field_is_default(const YamlField *field, const void *record)
{
    if (field->presence)
        return yaml_is_absent(field, record);
    const void *value = (const char *)record + field->offset;
    const YamlType *type = field->type;
    switch (type->kind) {
    case YAML_KIND_STRING:
    case YAML_KIND_LITERAL:
        return str_equal(((const YamlString *)value)->text, field->text);
    case YAML_KIND_RECORD:
        for (uint32_t at = 0; at < type->count; at++)
            if (!yaml_field_is_default(&type->fields[at], value))
                return false;
        return true;
    case YAML_KIND_LIST:
        return !yaml_load_list(value).len;
    default:
        return yaml_load_number(type, value) == (uint64_t)field->number;
    }
}

void *yaml_append(Arena *arena, const YamlType *list_type, void *value)
{
    const YamlType *type = list_type->item;
    YamlList list = yaml_load_list(value);
    if (list.len == list.cap)
        list.data = vec_grow(arena, list.data, list.len, &list.cap, list.len + 1, type->size);
    void *item = list.data + (size_t)list.len++ * type->size;
    memcpy(value, &list, sizeof list);
    if (type->kind == YAML_KIND_RECORD)
        yaml_set_defaults(type, item);
    else if (type->kind == YAML_KIND_LIST)
        memset(item, 0, type->size);
    return item;
}
