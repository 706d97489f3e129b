/* !DILocation(...), which machine code may spell out where the module has no such node. */
#include "lib/module/internal.h"

static bool read_unsigned(Cursor *c, uint64_t *number)
{
    return cursor_number(c, number) || cursor_fail(c, "expected unsigned integer");
}

static bool read_scope(IrBody *body, Cursor *c, const Metadata **scope)
{
    if (!(*scope = md_read_node(body, c)))
        return cursor_fail(c, "expected metadata node");
    MetadataKind kind = (*scope)->kind;
    return (kind >= MD_SUBPROGRAM && kind <= MD_OTHER_SCOPE) || kind == MD_LOST ||
           cursor_fail(c, "expected DIScope node");
}

static bool read_caller(IrBody *body, Cursor *c, const Metadata **caller)
{
    if (cursor_eat_word(c, "null"))
        return true;
    if (!(*caller = md_read_node(body, c)))
        return false;
    return (*caller)->kind == MD_LOCATION || (*caller)->kind == MD_LOST ||
           cursor_fail(c, "expected DILocation node");
}

static bool read_truth(Cursor *c, bool *truth)
{
    *truth = cursor_eat_word(c, "true");
    return *truth || cursor_eat_word(c, "false") || cursor_fail(c, "expected true/false");
}

typedef enum {
    FIELD_LINE,
    FIELD_COLUMN,
    FIELD_SCOPE,
    FIELD_INLINED_AT,
    FIELD_IMPLICIT,
    FIELD_ATOM_GROUP,
    FIELD_ATOM_RANK,
} Field;

static const Str field_names[] = {
    STR_INIT("line"),           STR_INIT("column"),    STR_INIT("scope"),    STR_INIT("inlinedAt"),
    STR_INIT("isImplicitCode"), STR_INIT("atomGroup"), STR_INIT("atomRank"),
};

static bool read_field(IrBody *body, Cursor *c, MdLocation *location)
{
    Str name = cursor_word(c);
    int field = FIND_WORD(name, field_names);
    if (field < 0)
        return cursor_fail_at(
            c, name.ptr,
            str_format(body->arena, "invalid DILocation argument '%.*s'", STR_ARG(name)).ptr);
    if (!cursor_expect(c, ':', "expected ':'"))
        return false;
    switch ((Field)field) {
    case FIELD_LINE:
        location->has_line = true;
        return read_unsigned(c, &location->line);
    case FIELD_COLUMN:
        return read_unsigned(c, &location->column);
    case FIELD_SCOPE:
        return read_scope(body, c, &location->scope);
    case FIELD_INLINED_AT:
        return read_caller(body, c, &location->inlined_at);
    case FIELD_IMPLICIT:
        return read_truth(c, &location->is_implicit_code);
    case FIELD_ATOM_GROUP:
        return read_unsigned(c, &location->atom_group);
    case FIELD_ATOM_RANK:
        break;
    }
    return read_unsigned(c, &location->atom_rank);
}

bool md_read_location_fields(IrBody *body, Cursor *c, MdLocation *location)
{
    *location = (MdLocation){};
    if (c->depth == CURSOR_MAX_DEPTH)
        return cursor_fail(c, "DILocation is nested too deeply");
    if (!cursor_expect(c, '(', "expected '('"))
        return false;
    c->depth++;
    for (bool more = cursor_peek(c) != ')'; more; more = cursor_eat(c, ','))
        if (!read_field(body, c, location))
            return false;
    c->depth--;
    /* LLVM has 32 bits for a line, and forgets a column that needs more than 16. */
    location->line &= UINT32_MAX;
    if (location->column > UINT16_MAX)
        location->column = 0;
    return cursor_expect(c, ')', "expected ')'");
}

static void print_count(Buf *out, const char *label, uint64_t count)
{
    if (count) {
        buf_text(out, label);
        buf_u64(out, count);
    }
}

void md_print_location(Buf *out, IrBody *body, const MdLocation *location,
                       MdReferencePrinter *print)
{
    buf_text(out, "!DILocation(line: ");
    buf_u64(out, location->line);
    print_count(out, ", column: ", location->column);
    if (location->scope) {
        buf_text(out, ", scope: ");
        print(out, body, location->scope);
    }
    if (location->inlined_at) {
        buf_text(out, ", inlinedAt: ");
        print(out, body, location->inlined_at);
    }
    if (location->is_implicit_code)
        buf_text(out, ", isImplicitCode: true");
    print_count(out, ", atomGroup: ", location->atom_group);
    print_count(out, ", atomRank: ", location->atom_rank);
    buf_char(out, ')');
}

const Metadata *md_read_location(IrBody *body, Cursor *c)
{
    MdLocation location;
    if (!md_read_location_fields(body, c, &location))
        return nullptr;
    /* Only the IR may leave the line out, and its text is read with no interest in errors. */
    if (!location.scope || (!location.has_line && c->error)) {
        cursor_fail(c, location.has_line ? "DILocation requires a scope"
                                         : "DILocation requires line number");
        return nullptr;
    }
    Buf text = {};
    md_print_location(&text, body, &location, md_print_number);
    const Metadata *node = md_find_text(&body->module->index->nodes, buf_view(&text));
    if (!node)
        node = md_intern(body, buf_view(&text));
    buf_free(&text);
    return node;
}
