/* Registers, blocks and stack objects as the text of a YAML field. */
#include "lib/mir/body/print.h"
#include "lib/mir/read_fields.h"
#include "lib/target/regs.h"

Snippet field_snippet(const FieldReader *reader, YamlString field)
{
    if (field.loc == NO_LOC)
        return (Snippet){field.text, reader->fn->loc};
    char first = reader->fn->diag->source->text.ptr[field.loc];
    return (Snippet){field.text, field.loc + (first == '\'' || first == '"')};
}

bool field_error(FieldReader *reader, YamlString field, size_t column, const char *format, ...)
{
    Diag *diag = reader->fn->diag;
    SourceLoc loc = field_snippet(reader, field).loc;
    va_list args;
    va_start(args, format);
    diag_report(diag, "error", field.loc == NO_LOC ? loc : loc + (SourceLoc)column, format, args);
    va_end(args);
    diag->errors++;
    return false;
}

bool field_read_phys_reg(FieldReader *reader, YamlString field, Reg *reg)
{
    return parse_phys_reg_ref(&reader->scope, field_snippet(reader, field), reg);
}

bool field_find_stack_object(const FieldReader *reader, bool is_fixed, uint32_t id, int32_t *index)
{
    return scope_find(&reader->scope, is_fixed ? SLOT_FIXED_STACK : SLOT_STACK, id, index);
}

static YamlString prefixed(Arena *arena, Str prefix, Str rest)
{
    char *text = arena_alloc(arena, prefix.len + rest.len);
    memcpy(mempcpy(text, prefix.ptr, prefix.len), rest.ptr, rest.len);
    return yaml_text((Str){text, prefix.len + rest.len});
}

static YamlString numbered(Arena *arena, Str prefix, uint32_t number)
{
    char digits[sizeof "4294967295"], *end = digits + sizeof digits, *first = end;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    return prefixed(arena, prefix, str_between(first, end));
}

YamlString field_of_reg(const Func *fn, Reg reg)
{
    if (!reg_is_virtual(reg))
        return prefixed(fn->arena, STR("$"), reg ? reg_desc(fn->st, reg)->name : STR("noreg"));
    Str name = vreg_info(fn, reg)->name;
    return name.len ? prefixed(fn->arena, STR("%"), name)
                    : numbered(fn->arena, STR("%"), vreg_index(reg));
}

YamlString field_of_stack_object(const Func *fn, int32_t index)
{
    return numbered(fn->arena, index < 0 ? STR("%fixed-stack.") : STR("%stack."),
                    frame_object_number(&fn->frame, index));
}

YamlString field_of_block(const Block *block)
{
    return numbered(block->fn->arena, STR("%bb."), block->number);
}

YamlString field_take_text(const Func *fn, Buf *text)
{
    YamlString field = yaml_text(str_copy(fn->arena, buf_view(text)));
    text->len = 0;
    return field;
}

bool field_respell_phys_reg(FieldReader *reader, YamlString *field, Reg *reg)
{
    if (!field_read_phys_reg(reader, *field, reg))
        return false;
    field->text = field_of_reg(reader->fn, *reg).text;
    return true;
}

bool field_respell_block(FieldReader *reader, YamlString *field)
{
    Block *block;
    if (!parse_block_ref(&reader->scope, field_snippet(reader, *field), &block))
        return false;
    field->text = field_of_block(block).text;
    return true;
}
