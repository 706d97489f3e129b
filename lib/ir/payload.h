/* What operands point at, apart from the things of the IR module. The parser interns each of these
 * within its function, so two are equal exactly if their addresses are. */
#pragma once

#include "lib/target/reg_desc.h"

/* An external symbol, an assembler label or a synchronisation scope. */
typedef struct Symbol {
    Str name; /* without quotes or escapes */
} Symbol;

typedef struct BlockAddress {
    const struct IrGlobal *function;
    const struct IrValue *block;
} BlockAddress;

typedef struct ShuffleMask {
    const int32_t *elements; /* -1 for undef */
    uint32_t len;
} ShuffleMask;

/* A call frame directive. No pass looks inside one, so it is kept as it is printed. */
typedef struct Cfi {
    Str text;
} Cfi;

/* The values of OPERAND_PREDICATE, numbered as in LLVM IR. */
enum {
    PREDICATE_FIRST_FLOAT = 0,
    PREDICATE_LAST_FLOAT = 15,
    PREDICATE_FIRST_INT = 32,
    PREDICATE_LAST_INT = 41,
};

typedef enum {
    SECTION_NUMBERED,
    SECTION_EXCEPTION,
    SECTION_COLD,
} SectionKind;

/* A block's `bbsections` and `bb_id` attributes. */
typedef struct BlockPlacement {
    SectionKind section_kind;
    uint32_t section_number;
    uint32_t base_id, clone_id;
    bool has_id;
} BlockPlacement;
