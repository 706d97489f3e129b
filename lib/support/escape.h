/* Putting arbitrary bytes into other formats, so that they stay text there. */
#pragma once

#include "lib/support/buf.h"

/* The length of the well-formed UTF-8 character that starts `text`, or 0 if there is none. */
size_t utf8_decode(Str text, uint32_t *decoded);
bool str_is_utf8(Str text);

/* With its quotes. A byte that is not UTF-8 becomes U+FFFD. */
void buf_json_string(Buf *buf, Str text);
/* For character data and quoted attributes. What XML cannot hold becomes U+FFFD. */
void buf_xml_text(Buf *buf, Str text);
