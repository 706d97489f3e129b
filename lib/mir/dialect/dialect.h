/* MIR as older LLVM releases spell it. In memory a function is always LLVM 22's: the parser
 * translates on the way in, and the printer back again unless the file is being upgraded. */
#pragma once

#include "lib/support/str.h"

/* The releases that are told apart, oldest first. Those between are read as a neighbour. */
typedef enum {
    RELEASE_NONE,
    RELEASE_8,
    RELEASE_9,
    RELEASE_11,
    RELEASE_12,
    RELEASE_14,
    RELEASE_19,
    RELEASE_22,
} Release;

#define RELEASE_NUMBERS "8|9|11|12|14|19|22"

unsigned release_number(Release release);

/* All zero reads and prints exactly as llc 22 does. */
typedef struct {
    Release release;
    bool is_stated; /* by the user, so nothing in the file can suggest another release */
    bool upgrades;  /* print LLVM 22's spellings instead of the file's */
} Dialect;

/* How surely what was read comes from an older release. */
typedef enum {
    EVIDENCE_NONE,    /* at most something is missing, as it would be after a slip */
    EVIDENCE_SURPLUS, /* an instruction has operands that it has lost since */
    EVIDENCE_NAME,    /* a key, opcode, register or the like that LLVM 22 does not know */
} AgeEvidence;

/* The release whose llc prints this function document's set of keys, or RELEASE_NONE. */
Release release_of_printed(Str document);
