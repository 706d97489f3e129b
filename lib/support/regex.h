/* Users' regular expressions, through PCRE2. A compiled Regex may be shared between threads. */
#pragma once

#include "lib/support/buf.h"

typedef struct pcre2_real_code_8 Regex;

/* A pattern that does not compile is fatal; `flag` names the option that gave it. */
Regex *regex_compile(const char *flag, Str pattern);
void regex_free(Regex *regex);

/* A pattern that backtracks without end is fatal too, rather than a silent mismatch. */
bool regex_matches(const Regex *regex, Str text);
/* Appends `text` with each match replaced by `replacement`. */
void regex_replace_all(const Regex *regex, Str text, Str replacement, Buf *out);
