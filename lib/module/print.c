/* Prints the module document: a fresh header, then the input's own text with a few edits. */
#include "lib/module/internal.h"

enum {
    INDENT = 2,
};

static void print_setting(Buf *out, const char *key, Str value)
{
    if (!value.len)
        return;
    buf_text(out, key);
    buf_text(out, " = \"");
    ir_print_escaped(out, value);
    buf_text(out, "\"\n");
}

static void print_header(Buf *out, const IrModule *module)
{
    buf_text(out, "--- |\n  ; ModuleID = '");
    /* A line break in the name would end the comment. */
    if (str_find(module->file_name, STR("\n")) || str_find(module->file_name, STR("\r")))
        ir_print_escaped(out, module->file_name);
    else
        buf_str(out, module->file_name);
    buf_text(out, "'\n");
    if (module->source_name.ptr) {
        buf_text(out, "  source_filename = \"");
        buf_str(out, module->source_name);
        buf_text(out, "\"\n");
    } else {
        print_setting(out, "  source_filename", module->file_name);
    }
    print_setting(out, "  target datalayout", module->data_layout);
    print_setting(out, "  target triple", module->triple);
}

/* Copies a piece of the module, giving each line that starts in it the usual indentation. */
static void copy_text(Buf *out, const IrModule *module, Str text)
{
    if (module->indent == INDENT) {
        buf_str(out, text);
        return;
    }
    Cursor c = cursor_over(text, nullptr);
    while (c.at < c.end) {
        if (c.at == module->text.ptr || c.at[-1] == '\n') {
            for (uint32_t i = 0; i < module->indent && c.at < c.end && *c.at == ' '; i++)
                c.at++;
            buf_repeat(out, ' ', INDENT);
        }
        const char *line = c.at;
        cursor_skip_line(&c);
        buf_str(out, str_between(line, c.at));
    }
}

static void print_edited(Buf *out, const IrModule *module)
{
    const char *at = module->text.ptr;
    uint32_t drops = 0, edits = 0;
    while (drops < module->dropped.len || edits < module->edits.len) {
        bool drop_is_next =
            edits == module->edits.len ||
            (drops < module->dropped.len &&
             module->dropped.data[drops].old_text.ptr < module->edits.data[edits].old_text.ptr);
        TextEdit edit = drop_is_next ? module->dropped.data[drops++] : module->edits.data[edits++];
        copy_text(out, module, str_between(at, edit.old_text.ptr));
        buf_str(out, edit.new_text);
        at = str_end(edit.old_text);
    }
    copy_text(out, module, str_between(at, str_end(module->text)));
    /* The header ends in a line break, so this stops there at the latest. */
    while ((uint8_t)out->data[out->len - 1] <= ' ')
        out->len--;
    buf_char(out, '\n');
}

/* Whether no line ends in a blank, but for empty ones, which are indented as llc has them. */
static bool has_tidy_lines(Str text)
{
    while (text.len) {
        Str line = str_split(&text, '\n');
        if (!str_is(line, "  ") && (!line.len || (uint8_t)line.ptr[line.len - 1] <= ' '))
            return false;
    }
    return true;
}

bool ir_line_ends_in_string(Str line, bool in_string)
{
    for (size_t at = 0; at < line.len && (in_string || line.ptr[at] != ';'); at++)
        in_string ^= line.ptr[at] == '"';
    return in_string;
}

static void tidy_lines(Buf *out, size_t start)
{
    Buf untidy = {};
    buf_str(&untidy, str_drop(buf_view(out), start));
    out->len = start;
    Str rest = buf_view(&untidy);
    for (bool in_string = false; rest.len;) {
        Str line = str_split(&rest, '\n');
        in_string = ir_line_ends_in_string(line, in_string);
        while (!in_string && line.len && (uint8_t)line.ptr[line.len - 1] <= ' ')
            line.len--;
        buf_str(out, line.len ? line : STR("  "));
        buf_char(out, '\n');
    }
    buf_free(&untidy);
}

static void print_made_up(Buf *out, const IrModule *module)
{
    VEC_FOR_EACH(function, &module->globals) {
        buf_text(out, "  \n  define void ");
        ir_print_global(out, *function);
        buf_text(out, module->new_groups.len ? "() #0" : "()");
        buf_text(out, " {\n  entry:\n    unreachable\n  }\n");
    }
}

void ir_module_print(Buf *out, const IrModule *module)
{
    print_header(out, module);
    size_t start = out->len;
    if (module->is_made_up) {
        print_made_up(out, module);
    } else {
        print_edited(out, module);
        if (!has_tidy_lines(str_drop(buf_view(out), start)))
            tidy_lines(out, start);
    }
    if (module->stray_attributes.len)
        ir_print_stray_markers(out, start, module);
    if (module->new_groups.len)
        buf_text(out, "  \n");
    VEC_FOR_EACH(group, &module->new_groups) {
        buf_repeat(out, ' ', INDENT);
        buf_str(out, *group);
        buf_char(out, '\n');
    }
    buf_text(out, "...\n");
}
