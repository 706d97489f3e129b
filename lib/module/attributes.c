/* Reads attributes, and adds those that -mcpu and -mattr stand for. */
#include "lib/module/internal.h"

const IrAttribute *ir_find_attribute(IrAttributes attributes, Str name)
{
    /* Of two with one name, the later counts. */
    for (uint32_t i = attributes.len; i--;)
        if (str_equal(attributes.data[i].name, name))
            return &attributes.data[i];
    return nullptr;
}

bool ir_parse_attribute(Cursor *c, Arena *arena, IrAttribute *attribute)
{
    *attribute = (IrAttribute){};
    attribute->is_quoted = cursor_string(c, arena, &attribute->name);
    if (!attribute->is_quoted && !(attribute->name = cursor_word(c)).len)
        return false;
    Cursor after = *c;
    if (cursor_eat(&after, '=') ||
        (!attribute->is_quoted && str_is(attribute->name, "align") && cursor_peek(&after) != '(')) {
        if (!cursor_string(&after, arena, &attribute->value))
            attribute->value = cursor_word(&after);
    } else if (!attribute->is_quoted && cursor_peek(&after) == '(') {
        attribute->value = str_trim(cursor_group(&after));
    } else {
        return true;
    }
    c->at = after.at;
    return true;
}

static Str group_text(const IrModule *module, uint32_t number)
{
    const MapValue *group = int_map_find(&module->groups, number);
    return group ? *(const Str *)group->constant : (Str){};
}

static void add_inline(Arena *arena, IrAttributeVec *list, Str text)
{
    Cursor c = cursor_over(text, nullptr);
    while (cursor_peek(&c)) {
        IrAttribute attribute;
        if (ir_parse_attribute(&c, arena, &attribute))
            VEC_PUSH(arena, list, attribute);
        else
            cursor_skip_item(&c);
    }
}

/* Moves on to the next #N and reads it. */
static bool next_group(Cursor *c, uint32_t *number, Str *reference)
{
    for (char next; (next = cursor_peek(c));) {
        const char *at = c->at;
        if (next != '#') {
            cursor_skip_item(c);
        } else if (cursor_eat(c, '#') && cursor_number32(c, number)) {
            *reference = str_between(at, c->at);
            return true;
        }
    }
    return false;
}

/* Groups come last because they override what is written inline. */
static IrAttributeVec collect(Arena *arena, const IrModule *module, Str text)
{
    IrAttributeVec list = {};
    add_inline(arena, &list, text);
    Cursor c = cursor_over(text, nullptr);
    uint32_t number;
    for (Str reference; next_group(&c, &number, &reference);)
        add_inline(arena, &list, group_text(module, number));
    return list;
}

IrAttributes ir_parse_attributes(Arena *arena, const IrModule *module, Str text)
{
    IrAttributeVec list = collect(arena, module, text);
    return (IrAttributes){list.data, list.len};
}

/* What becomes of all the functions whose attributes have one spelling. */
typedef struct {
    IrAttributes attributes;
    size_t offset, len; /* the part of that spelling to replace... */
    Str new_text;       /* ...with this, unless it is empty */
} Resolved;

static Str merged_features(Arena *arena, Str own, const IrTarget *target)
{
    if (!own.len)
        return target->features;
    Str merged = str_format(arena, ",%.*s", STR_ARG(target->features));
    if (!target->llc_compat && (str_equal(own, target->features) || str_ends_with(own, merged)))
        return own;
    return str_format(arena, "%.*s%.*s", STR_ARG(own), STR_ARG(merged));
}

/* Defines a group that holds `members` and then `added`, whose names it has only once. */
static uint32_t define_group(IrModule *module, Str members, IrAttributes added)
{
    Buf text = {};
    buf_text(&text, "attributes #");
    buf_u64(&text, module->next_group);
    buf_text(&text, " = {");
    Cursor c = cursor_over(members, nullptr);
    while (cursor_peek(&c)) {
        const char *begin = c.at;
        IrAttribute member;
        if (!ir_parse_attribute(&c, nullptr, &member))
            break;
        if (!ir_find_attribute(added, member.name)) {
            buf_char(&text, ' ');
            buf_str(&text, str_trim(str_between(begin, c.at)));
        }
    }
    for (uint32_t i = 0; i < added.len; i++) {
        buf_text(&text, " \"");
        buf_str(&text, added.data[i].name);
        buf_text(&text, "\"=\"");
        ir_print_escaped(&text, added.data[i].value);
        buf_char(&text, '"');
    }
    buf_text(&text, " }");
    VEC_PUSH(module->arena, &module->new_groups, ir_keep_text(module->arena, &text));
    return module->next_group++;
}

/* Calls may share a function's group, so the function gets an extended copy of its last one. */
static Resolved resolve(IrModule *module, Str text, const IrTarget *target)
{
    Arena *arena = module->arena;
    IrAttributeVec list = collect(arena, module, text);
    IrAttributes own = {list.data, list.len};
    if (target->cpu.len && !ir_has_attribute(own, "target-cpu"))
        VEC_PUSH(arena, &list, (IrAttribute){STR("target-cpu"), target->cpu, true});
    if (target->features.len) {
        Str before = ir_attribute_value(own, "target-features");
        Str after = merged_features(arena, before, target);
        if (after.len != before.len)
            VEC_PUSH(arena, &list, (IrAttribute){STR("target-features"), after, true});
    }
    Resolved resolved = {.attributes = {list.data, list.len}};
    if (list.len == own.len)
        return resolved;

    Str reference = {text.ptr + text.len, 0}, members = {};
    Cursor c = cursor_over(text, nullptr);
    for (uint32_t number; next_group(&c, &number, &reference);)
        members = group_text(module, number);
    IrAttributes added = {list.data + own.len, list.len - own.len};
    resolved.offset = (size_t)(reference.ptr - text.ptr);
    resolved.len = reference.len;
    resolved.new_text =
        str_format(arena, reference.len ? "#%u" : " #%u", define_group(module, members, added));
    return resolved;
}

void ir_resolve_function_attributes(IrModule *module, const IrTarget *target)
{
    Arena *arena = module->arena;
    StrMap by_spelling = {};
    VEC_FOR_EACH(global, &module->globals) {
        IrGlobal *function = *global;
        if (function->kind != IR_GLOBAL_FUNCTION)
            continue;
        Str text = function->attribute_text;
        MapValue *slot = str_map_insert(arena, &by_spelling, text, nullptr);
        if (!slot->constant) {
            Resolved fresh = resolve(module, text, target);
            slot->constant = arena_copy(arena, &fresh, sizeof fresh);
        }
        const Resolved *resolved = slot->constant;
        function->attributes = resolved->attributes;
        if (target->llc_compat && !module->stray_attributes.len &&
            str_starts_with(function->value.name, STR("llvm.lifetime.")) &&
            !strncmp(function->arguments_at, "(i64", strlen("(i64")))
            module->stray_attributes = resolve(module, STR(""), target).new_text;
        if (resolved->new_text.len)
            VEC_PUSH(arena, &module->edits,
                     (TextEdit){{text.ptr + resolved->offset, resolved->len}, resolved->new_text});
    }
}
