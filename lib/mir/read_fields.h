/* The steps that turn a Document into a Func. Each reports its error and returns false. */
#pragma once

#include "lib/mir/body/parse.h"
#include "lib/mir/fields.h"

struct FieldReader {
    Func *fn;
    Document *doc;
    BodyScope scope;
    Buf spelling; /* scratch space */
};

/* For the errors that llc reports without a position, which tests match right after the file name.
 */
static inline SourceLoc loc_unless_compat(bool llc_compat, SourceLoc loc)
{
    return llc_compat ? NO_LOC : loc;
}

Snippet field_snippet(const FieldReader *reader, YamlString field);
/* Each resolves the name and respells `*field` as it will print. */
bool field_respell_phys_reg(FieldReader *reader, YamlString *field, Reg *reg);
bool field_respell_block(FieldReader *reader, YamlString *field);
YamlString field_of_block(const Block *block);
/* Moves what was printed into `text` to the function's arena, leaving `text` empty. */
YamlString field_take_text(const Func *fn, Buf *text);

void reverse_objects(DocObjects *rows);
/* The frame that the IR function alone implies. */
void frame_init(Func *fn);
bool read_frame(FieldReader *reader);
bool read_constants(FieldReader *reader);
bool read_jump_tables(FieldReader *reader);
bool read_calls(FieldReader *reader, bool allows_call_sites);
