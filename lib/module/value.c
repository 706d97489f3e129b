/* Prints names and references to values. */
#include "lib/module/internal.h"

Str ir_keep_text(Arena *arena, Buf *text)
{
    Str kept = str_copy(arena, buf_view(text));
    buf_free(text);
    return kept;
}

void ir_print_escaped(Buf *out, Str text)
{
    for (size_t i = 0; i < text.len; i++) {
        uint8_t c = (uint8_t)text.ptr[i];
        if (c == '\\') {
            buf_text(out, "\\\\");
        } else if (c < ' ' || c > '~' || c == '"') {
            buf_char(out, '\\');
            buf_hex(out, c, 2, true);
        } else {
            buf_char(out, (char)c);
        }
    }
}

void ir_print_name(Buf *out, Str name)
{
    bool is_plain = name.len && !ir_is_digit(*name.ptr);
    for (size_t i = 0; i < name.len; i++)
        is_plain &= ir_name_chars[(uint8_t)name.ptr[i]] & (name.ptr[i] != '$');
    if (is_plain) {
        buf_str(out, name);
        return;
    }
    buf_char(out, '"');
    ir_print_escaped(out, name);
    buf_char(out, '"');
}

void ir_print_name_or_slot(Buf *out, const IrValue *value)
{
    if (value->name.len)
        ir_print_name(out, value->name);
    else
        buf_u64(out, value->slot);
}

void ir_print_global(Buf *out, const IrGlobal *global)
{
    buf_char(out, '@');
    ir_print_name_or_slot(out, &global->value);
}

void ir_print_value(Buf *out, const IrValue *value)
{
    if (value->kind == IR_VALUE_GLOBAL) {
        ir_print_global(out, ir_as_global(value));
    } else if (value->kind == IR_VALUE_CONSTANT) {
        buf_char(out, '`');
        ir_print_constant(out, value);
        buf_char(out, '`');
    } else {
        buf_text(out, value->kind == IR_VALUE_BLOCK ? "%ir-block." : "%ir.");
        ir_print_name_or_slot(out, value);
    }
}
