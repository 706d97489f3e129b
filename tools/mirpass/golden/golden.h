/* -golden: runs many inputs in one process and compares each output with its golden file. */
#pragma once

#include "tools/mirpass/options.h"

/* Prints differences and a summary on standard output. Fails if any input does. */
Outcome run_golden(const Options *options, Buf *messages);
