/* What operands point at, apart from the things of the IR module. The parser interns each of these
 * within its function, so two are equal exactly if their addresses are. */
#pragma once

#include "lib/target/reg_desc.h"

/* An external symbol, an assembler label or a synchronisation scope. */
typedef struct Symbol {
    Str name; /* without quotes or escapes */
} Symbol;

typedef enum {
    CONSTANT_INT,
    CONSTANT_HALF,
    CONSTANT_BFLOAT,
    CONSTANT_FLOAT,
    CONSTANT_DOUBLE,
    CONSTANT_X86_FP80,
    CONSTANT_FP128,
    CONSTANT_PPC_FP128,
} ConstantKind;

/* A typed constant such as `i128 -1` or `float 1.0`. */
typedef struct Constant {
    Str text; /* as LLVM prints it, type included */
    ConstantKind kind;
    uint32_t bits;     /* the width of its type */
    uint64_t low_word; /* the low 64 bits of its value or encoding, zero-extended */
} Constant;

typedef struct BlockAddress {
    const struct IrGlobal *function;
    Str block; /* as printed after "%ir-block." */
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
