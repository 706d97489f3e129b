/* Writing a string so that it reads back as the same string. */
#pragma once

#include "lib/support/buf.h"

/* Bare, in single quotes or in double quotes, by llc's rules. */
void yaml_print_string(Buf *out, Str text, bool in_flow);
