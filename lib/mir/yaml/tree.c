/* Turns libyaml's events into nodes, and its complaints into llc's. */
#include "lib/mir/yaml/tree.h"

#include "lib/mir/yaml/lines.h"

#include <yaml.h>

typedef struct {
    Arena *arena;
    Diag *diag;
    Str text;
    yaml_parser_t parser;
    yaml_event_t event;
    /* libyaml counts characters; this is the byte that the last count led to. */
    size_t chars, bytes;
} TreeBuilder;

static const char *mark_at(TreeBuilder *builder, yaml_mark_t mark)
{
    if (mark.index < builder->chars)
        builder->chars = builder->bytes = 0;
    for (; builder->chars < mark.index && builder->bytes < builder->text.len; builder->chars++)
        do
            builder->bytes++;
        while ((builder->text.ptr[builder->bytes] & 0xc0) == 0x80);
    return builder->text.ptr + builder->bytes;
}

static SourceLoc loc_of(const TreeBuilder *builder, const char *at)
{
    return source_loc(builder->diag->source, at);
}

static bool report_syntax(TreeBuilder *builder)
{
    static const struct {
        const char *libyaml, *llc;
    } wordings[] = {
        {"found character that cannot start any token", "Unrecognized character while tokenizing."},
        {"did not find expected key", "Unexpected token. Expected Key or Block End"},
        {"did not find expected '-' indicator",
         "Unexpected token. Expected Block Entry or Block End."},
        {"did not find expected ',' or '}'",
         "Unexpected token. Expected Key, Flow Entry, or Flow Mapping End."},
        {"did not find expected ',' or ']'", "Expected , between entries!"},
        {"could not find expected ':'", "Could not find expected : for simple key"},
        {"found unexpected end of stream", "Expected quote at end of scalar"},
        {"found unknown escape character", "Unrecognized escape code"},
    };
    const yaml_parser_t *parser = &builder->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        fatal("out of memory");
    const char *message = parser->problem;
    const char *at = parser->error == YAML_READER_ERROR ? builder->text.ptr + parser->problem_offset
                                                        : mark_at(builder, parser->problem_mark);
    /* An unfinished key or quotation is noticed late, so its start is the better place. */
    if (parser->error == YAML_SCANNER_ERROR && parser->context && *at != '\t' && *at != '\\')
        at = mark_at(builder, parser->context_mark);
    for (size_t row = 0; row < COUNT_OF(wordings); row++)
        if (!strcmp(parser->problem, wordings[row].libyaml))
            message = wordings[row].llc;
    if (*at == '\t')
        message = "Found invalid tab character in indentation";
    return diag_error(builder->diag, loc_of(builder, at), "%s", message);
}

static bool advance(TreeBuilder *builder)
{
    yaml_event_delete(&builder->event);
    return yaml_parser_parse(&builder->parser, &builder->event) || report_syntax(builder);
}

const YamlNode *yaml_find_child(const YamlNode *mapping, Str key)
{
    VEC_FOR_EACH(child, &mapping->children)
        if (str_equal(child->key.text, key))
            return child;
    return nullptr;
}

bool yaml_add_child(Arena *arena, Diag *diag, YamlNode *mapping, const YamlNode *child)
{
    if (yaml_find_child(mapping, child->key.text))
        return diag_error(diag, child->key.loc, "duplicated mapping key '%.*s'",
                          STR_ARG(child->key.text));
    if (mapping->children.len == YAML_MAX_KEYS)
        return diag_error(diag, child->key.loc, "a YAML mapping may have at most %d keys",
                          YAML_MAX_KEYS);
    VEC_PUSH(arena, &mapping->children, *child);
    return true;
}

/* Each of these starts at the node's first event and stops at the event after its last. */
static bool build_node(TreeBuilder *builder, YamlNode *node, unsigned depth);

static bool build_entry(TreeBuilder *builder, YamlNode *mapping, unsigned depth)
{
    YamlNode key, value;
    if (!build_node(builder, &key, depth))
        return false;
    if (key.kind != YAML_NODE_SCALAR)
        return diag_error(builder->diag, key.loc, "Map key must be a scalar");
    if (!build_node(builder, &value, depth))
        return false;
    value.key = (YamlString){key.text, key.loc};
    return yaml_add_child(builder->arena, builder->diag, mapping, &value);
}

static bool build_item(TreeBuilder *builder, YamlNode *list, unsigned depth)
{
    YamlNode item;
    if (!build_node(builder, &item, depth))
        return false;
    VEC_PUSH(builder->arena, &list->children, item);
    return true;
}

static bool build_collection(TreeBuilder *builder, YamlNode *node, unsigned depth)
{
    const yaml_event_t *event = &builder->event;
    bool is_mapping = event->type == YAML_MAPPING_START_EVENT;
    bool is_flow = is_mapping ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                              : event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    if (depth == YAML_MAX_DEPTH)
        return diag_error(builder->diag, node->loc, "YAML may be nested at most %d deep",
                          YAML_MAX_DEPTH);
    node->kind = is_mapping ? YAML_NODE_MAPPING : YAML_NODE_LIST;
    if (!advance(builder))
        return false;
    if (is_flow) /* llc points past the bracket */
        node->loc = loc_of(builder, mark_at(builder, event->start_mark));
    while (event->type != YAML_MAPPING_END_EVENT && event->type != YAML_SEQUENCE_END_EVENT) {
        if (!depth && is_mapping && !is_flow && node->children.len)
            return true;
        if (!(is_mapping ? build_entry : build_item)(builder, node, depth + 1))
            return false;
    }
    return advance(builder);
}

static bool build_node(TreeBuilder *builder, YamlNode *node, unsigned depth)
{
    const yaml_event_t *event = &builder->event;
    *node = (YamlNode){.loc = loc_of(builder, mark_at(builder, event->start_mark))};
    if (event->type == YAML_MAPPING_START_EVENT || event->type == YAML_SEQUENCE_START_EVENT)
        return build_collection(builder, node, depth);
    if (event->type == YAML_ALIAS_EVENT)
        return diag_error(builder->diag, node->loc,
                          "unknown node kind: MIR cannot use YAML aliases");
    if (event->type != YAML_SCALAR_EVENT)
        return true;
    Str text = {(const char *)event->data.scalar.value, event->data.scalar.length};
    if (text.len || event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE) {
        node->kind = YAML_NODE_SCALAR;
        node->text = str_copy(builder->arena, text);
    }
    return advance(builder);
}

/* Where the caller goes on: at the line of the next key, or else at the end. */
static bool find_rest(TreeBuilder *builder, Str *rest)
{
    const char *end = str_end(builder->text);
    *rest = str_between(end, end);
    bool has_ended = builder->event.type == YAML_DOCUMENT_END_EVENT;
    if (has_ended && !advance(builder))
        return false;
    if (builder->event.type == YAML_STREAM_END_EVENT)
        return true;
    const char *at = mark_at(builder, builder->event.start_mark);
    const char *newline = memrchr(builder->text.ptr, '\n', (size_t)(at - builder->text.ptr));
    if (!newline || has_ended)
        return diag_error(builder->diag, loc_of(builder, at), "Unexpected token");
    *rest = str_between(newline + 1, end);
    return true;
}

bool yaml_parse_start(Arena *arena, Diag *diag, Str *text, YamlNode *node)
{
    TreeBuilder builder = {.arena = arena, .diag = diag, .text = *text};
    if (!yaml_parser_initialize(&builder.parser))
        fatal("out of memory");
    yaml_parser_set_input_string(&builder.parser, (const unsigned char *)text->ptr, text->len);
    yaml_parser_set_encoding(&builder.parser, YAML_UTF8_ENCODING);
    bool ok;
    do
        ok = advance(&builder);
    while (ok && (builder.event.type == YAML_STREAM_START_EVENT ||
                  builder.event.type == YAML_DOCUMENT_START_EVENT));
    ok = ok && build_node(&builder, node, 0) && find_rest(&builder, text);
    yaml_event_delete(&builder.event);
    yaml_parser_delete(&builder.parser);
    return ok;
}
