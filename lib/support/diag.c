#include "lib/support/diag.h"

#include <stdlib.h>

enum {
    TAB_STOP = 8,
    /* Line numbers are kept for every this many bytes, whose newlines a byte can count. */
    STRETCH = 128,
    /* Of a longer line, only this much is quoted on each side of the caret. */
    WIDEST_CONTEXT = 1000,
};

static inline uint32_t count_newlines(const char *text, size_t len)
{
    uint8_t count = 0;
    for (size_t at = 0; at < len; at++)
        count += text[at] == '\n';
    return count;
}

uint32_t diag_line(Diag *diag, SourceLoc loc)
{
    const char *text = diag->source->text.ptr;
    uint32_t stretch = loc / STRETCH;
    if (stretch >= diag->stretches_counted) {
        if (!diag->first_lines) {
            size_t count = diag->source->text.len / STRETCH + 1;
            diag->first_lines = checked_realloc(nullptr, count * sizeof(uint32_t));
            diag->first_lines[diag->stretches_counted++] = 1;
        }
        for (size_t at = diag->stretches_counted; at <= stretch; at++)
            diag->first_lines[at] =
                diag->first_lines[at - 1] + count_newlines(text + (at - 1) * STRETCH, STRETCH);
        diag->stretches_counted = stretch + 1;
    }
    return diag->first_lines[stretch] + count_newlines(text + loc - loc % STRETCH, loc % STRETCH);
}

SourcePlace diag_place(Diag *diag, SourceLoc loc)
{
    Str all = diag->source->text;
    const char *before = memrchr(all.ptr, '\n', loc);
    const char *begin = before ? before + 1 : all.ptr;
    Str rest = str_between(begin, str_end(all));
    return (SourcePlace){diag_line(diag, loc), (uint32_t)(all.ptr + loc - begin) + 1,
                         str_split(&rest, '\n')};
}

/* Tabs become spaces, so that the caret lines up however the terminal sets them. */
void diag_quote_line(Buf *out, SourcePlace place)
{
    size_t width = 0, caret = 0, end = MIN(place.text.len, place.column + WIDEST_CONTEXT);
    for (size_t at = MAX(place.column, WIDEST_CONTEXT) - WIDEST_CONTEXT; at < end; at++) {
        char c = place.text.ptr[at];
        size_t count = c == '\t' ? TAB_STOP - width % TAB_STOP : 1;
        buf_repeat(out, c == '\t' ? (char)' ' : c, count);
        bool continues_character = ((uint8_t)c & 0xc0) == 0x80;
        width += continues_character ? 0 : count;
        if (at + 1 < place.column)
            caret = width;
    }
    buf_char(out, '\n');
    buf_repeat(out, ' ', caret);
    buf_text(out, "^\n");
}

void diag_report(Diag *diag, const char *label, SourceLoc loc, const char *format, va_list args)
{
    Buf *out = &diag->text;
    buf_printf(out, "%s: %s:", label, diag->source->name);
    SourcePlace place = loc == NO_LOC ? (SourcePlace){} : diag_place(diag, loc);
    if (place.line)
        buf_printf(out, "%u:%u:", place.line, place.column);
    buf_char(out, ' ');
    buf_vprintf(out, format, args);
    buf_char(out, '\n');
    if (place.line)
        diag_quote_line(out, place);
}

bool diag_error(Diag *diag, SourceLoc loc, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    diag_report(diag, "error", loc, format, args);
    va_end(args);
    diag->errors++;
    return false;
}

void diag_warning(Diag *diag, SourceLoc loc, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    diag_report(diag, "warning", loc, format, args);
    va_end(args);
}

void diag_note(Diag *diag, SourceLoc loc, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    diag_report(diag, "note", loc, format, args);
    va_end(args);
}

void diag_free(Diag *diag)
{
    buf_free(&diag->text);
    free(diag->first_lines);
}
