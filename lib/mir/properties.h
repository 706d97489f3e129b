/* The true-or-false fields at the top of a function's document. */
#pragma once

#include "lib/mir/document.h"

/* Those of an IR function that has no document. */
#define EMPTY_FUNC_PROPERTIES (PROPERTY_SSA | PROPERTY_TRACKS_LIVENESS)

/* Those that are taken on trust. They are set before the body is read. */
void properties_read_flags(Func *fn, const Document *doc);
/* Those that follow from the body. Returns false, after an error, if the file claims too much. */
bool properties_read_claims(Func *fn, Document *doc);
/* All of them, as they stand now. If `omits_evident`, a claim that loading would work out by itself
 * is left unstated. */
void properties_store(const Func *fn, Document *doc, bool omits_evident);
