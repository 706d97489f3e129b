/* Each entry of a document is offered to the in-place scanner, and goes through libyaml if that
 * declines. Only those entries can be at fault, so all messages come from here: in the order of the
 * type's fields, as llc gives them, with unknown keys last. */
#include "lib/mir/yaml/read.h"

#include "lib/mir/yaml/lines.h"
#include "lib/mir/yaml/scan.h"
#include "lib/mir/yaml/tree.h"
#include "lib/mir/yaml/value.h"
#include "lib/support/nearest.h"

typedef struct {
    Arena *arena;
    Diag *diag;
} Decoder;

static bool decode(const Decoder *decoder, const YamlNode *node, const YamlType *type, void *value);

static bool accept_unless(const Decoder *decoder, const YamlNode *node, const char *complaint)
{
    return !complaint || diag_error(decoder->diag, node->loc, "%s", complaint);
}

/* Gives a block that was not written with "|" the ending of one that lies in the source. */
static Str as_padded_lines(Arena *arena, Str text)
{
    char *copy = arena_zalloc(arena, text.len + 1 + SOURCE_PADDING);
    memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\n';
    return (Str){copy, text.len + 1};
}

static bool decode_scalar(const Decoder *decoder, const YamlNode *node, const YamlType *type,
                          void *value)
{
    if (node->kind != YAML_NODE_SCALAR)
        return accept_unless(decoder, node,
                             type->kind == YAML_KIND_ENUM ? "unknown enumerated scalar"
                                                          : "unexpected scalar");
    YamlString scalar = {node->text, node->loc};
    if (type->kind == YAML_KIND_LITERAL)
        scalar.text = as_padded_lines(decoder->arena, node->text);
    return accept_unless(decoder, node, yaml_store_scalar(type, value, scalar));
}

static bool decode_list(const Decoder *decoder, const YamlNode *node, const YamlType *type,
                        void *list)
{
    if (node->kind == YAML_NODE_EMPTY ||
        (node->kind == YAML_NODE_SCALAR && yaml_is_null(node->text)))
        return true;
    if (node->kind != YAML_NODE_LIST)
        return accept_unless(decoder, node, "not a sequence");
    VEC_FOR_EACH(item, &node->children)
        if (!decode(decoder, item, type->item, yaml_append(decoder->arena, type, list)))
            return false;
    return true;
}

static bool check_key(const Decoder *decoder, YamlString key, const YamlProgress *progress)
{
    Nearest nearest = {.wanted = key.text};
    for (uint32_t at = 0; at < progress->type->count; at++) {
        const YamlField *field = &progress->type->fields[at];
        if (!yaml_field_applies(field, progress->record))
            continue;
        if (str_equal(field->key, key.text))
            return true;
        nearest_offer(&nearest, field->key);
    }
    diag_error(decoder->diag, key.loc, "unknown key '%.*s'", STR_ARG(key.text));
    if (nearest_is_close(&nearest))
        diag_note(decoder->diag, NO_LOC, "did you mean '%.*s'?", STR_ARG(nearest.best));
    return false;
}

static bool decode_field(const Decoder *decoder, const YamlNode *mapping, const YamlField *field,
                         void *record)
{
    const YamlNode *child = yaml_find_child(mapping, field->key);
    if (!child && field->is_required && mapping->kind == YAML_NODE_EMPTY)
        return accept_unless(decoder, mapping, "not a mapping");
    if (!child && field->is_required)
        return diag_error(decoder->diag, mapping->loc, "missing required key '%.*s'",
                          STR_ARG(field->key));
    if (!child || (field->presence && str_is(child->text, "<none>")))
        return true;
    yaml_mark_present(field, record, true);
    return decode(decoder, child, field->type, (char *)record + field->offset);
}

/* Fills in the fields that are not `seen` yet. */
static bool decode_record(const Decoder *decoder, const YamlNode *node,
                          const YamlProgress *progress)
{
    if (node->kind != YAML_NODE_MAPPING && node->kind != YAML_NODE_EMPTY)
        return accept_unless(decoder, node, "not a mapping");
    const YamlType *type = progress->type;
    for (uint32_t at = 0; at < type->count; at++) {
        const YamlField *field = &type->fields[at];
        if (!(progress->seen >> at & 1) && yaml_field_applies(field, progress->record) &&
            !decode_field(decoder, node, field, progress->record))
            return false;
    }
    if (type->check && !accept_unless(decoder, node, type->check(progress->record)))
        return false;
    VEC_FOR_EACH(child, &node->children)
        if (!check_key(decoder, child->key, progress))
            return false;
    return true;
}

static bool decode(const Decoder *decoder, const YamlNode *node, const YamlType *type, void *value)
{
    if (type->kind == YAML_KIND_RECORD)
        return decode_record(decoder, node, &(YamlProgress){.type = type, .record = value});
    if (type->kind == YAML_KIND_LIST)
        return decode_list(decoder, node, type, value);
    return decode_scalar(decoder, node, type, value);
}

/* A document being read. */
typedef struct {
    Decoder decoder;
    YamlProgress progress;
    Str rest;
    YamlNode declined; /* a mapping of the entries that libyaml has read */
} DocumentReader;

static bool refuse_repeat(const DocumentReader *reader, YamlString key)
{
    return diag_error(reader->decoder.diag, key.loc, "duplicated mapping key '%.*s'",
                      STR_ARG(key.text));
}

static bool was_scanned(const YamlProgress *progress, Str key)
{
    for (uint32_t at = 0; at < progress->type->count; at++)
        if (progress->seen >> at & 1 && str_equal(progress->type->fields[at].key, key))
            return true;
    return false;
}

static bool parse_entry(DocumentReader *reader)
{
    const Decoder *decoder = &reader->decoder;
    bool is_first = !reader->progress.seen && !reader->declined.children.len;
    YamlNode node;
    if (!yaml_parse_start(decoder->arena, decoder->diag, &reader->rest, &node))
        return false;
    if (node.kind != YAML_NODE_MAPPING)
        return accept_unless(decoder, &node,
                             is_first ? "not a mapping"
                                      : "Unexpected token. Expected Key or Block End");
    VEC_FOR_EACH(child, &node.children) {
        if (was_scanned(&reader->progress, child->key.text))
            return refuse_repeat(reader, child->key);
        if (!yaml_add_child(decoder->arena, decoder->diag, &reader->declined, child))
            return false;
    }
    return true;
}

static bool read_entry(DocumentReader *reader, uint32_t indent)
{
    Diag *diag = reader->decoder.diag;
    const char *line = reader->rest.ptr, *key = yaml_skip_blanks(line);
    if (key != line + indent)
        return diag_error(diag, source_loc(diag->source, key),
                          "Unexpected token. Expected Key or Block End");
    YamlScanner scanner = {.arena = reader->decoder.arena, .source = diag->source, .at = line};
    if (!yaml_scan_entry(&scanner, &reader->progress, indent)) {
        if (scanner.problem)
            return diag_error(diag, source_loc(diag->source, scanner.problem_at), "%s",
                              scanner.problem);
        return parse_entry(reader);
    }
    reader->rest = str_between(scanner.at, str_end(reader->rest));
    Str name = reader->progress.type->fields[reader->progress.expected - 1].key;
    return !yaml_find_child(&reader->declined, name) ||
           refuse_repeat(reader, (YamlString){name, source_loc(diag->source, key)});
}

bool yaml_read_document(Arena *arena, Diag *diag, Str document, const YamlType *type, void *record)
{
    const char *first = yaml_skip_blanks(document.ptr);
    DocumentReader reader = {
        .decoder = {arena, diag},
        .progress = {.type = type, .record = record},
        .rest = document,
        .declined = {.kind = YAML_NODE_MAPPING, .loc = source_loc(diag->source, first)},
    };
    yaml_set_defaults(type, record);
    while (reader.rest.len)
        if (!read_entry(&reader, (uint32_t)(first - document.ptr)))
            return false;
    return decode_record(&reader.decoder, &reader.declined, &reader.progress);
}
