/* Messages for the user. They collect in a buffer, so that those of functions handled on different
 * threads still come out in file order. */
#pragma once

#include "lib/support/buf.h"
#include "lib/support/source.h"

/* Starts as {.source = ...}; diag_free releases it. */
typedef struct {
    const Source *source;
    Buf text; /* destined for standard error; reports may append to it directly */
    uint32_t errors;
    uint32_t *first_lines; /* the line in which each stretch of the source starts */
    uint32_t stretches_counted;
} Diag;

typedef struct {
    uint32_t line, column; /* from 1 */
    Str text;              /* the whole line, without its newline */
} SourcePlace;

uint32_t diag_line(Diag *diag, SourceLoc loc);
SourcePlace diag_place(Diag *diag, SourceLoc loc);
/* The line, and under it a caret at the column. */
void diag_quote_line(Buf *out, SourcePlace place);

/* "error: FILE:LINE:COLUMN: message", the source line and a caret; with NO_LOC, "error: FILE:
 * message". Always returns false, for `return diag_error(...)`. */
bool diag_error(Diag *diag, SourceLoc loc, const char *format, ...) PRINTF_LIKE(3, 4) COLD;
void diag_warning(Diag *diag, SourceLoc loc, const char *format, ...) PRINTF_LIKE(3, 4) COLD;
void diag_note(Diag *diag, SourceLoc loc, const char *format, ...) PRINTF_LIKE(3, 4) COLD;
/* The same under any label. It does not count as an error. */
void diag_report(Diag *diag, const char *label, SourceLoc loc, const char *format, va_list args)
    PRINTF_LIKE(4, 0);
void diag_free(Diag *diag);
