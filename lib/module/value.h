/* What machine code can name in the IR module: globals, arguments, blocks, instructions and
 * constants. Within one IrBody, equal values have equal addresses. */
#pragma once

#include "lib/support/buf.h"

typedef struct IrModule IrModule;
typedef struct IrBody IrBody;
typedef struct IrType IrType;

typedef enum {
    IR_VALUE_GLOBAL,   /* an IrGlobal */
    IR_VALUE_ARGUMENT, /* an IrArgument */
    IR_VALUE_BLOCK,
    IR_VALUE_INSTRUCTION,
    IR_VALUE_CONSTANT, /* an IrConstant */
} IrValueKind;

typedef struct IrValue {
    IrValueKind kind;
    uint32_t slot; /* the N of %N or @N, if it has no name */
    Str name;      /* without sigil, quotes or escapes */
} IrValue;

/* Why some text was refused, in llc's words. `at` points into that text. */
typedef struct {
    const char *at;
    const char *message;
} IrError;

/* A name without its sigil, in quotes and with \XX escapes if it needs them. */
void ir_print_name(Buf *out, Str name);
void ir_print_name_or_slot(Buf *out, const IrValue *value);
/* What stands between the quotes of a string. */
void ir_print_escaped(Buf *out, Str text);
/* As a memory operand shows it: @global, %ir.name, %ir.3, %ir-block.name or `ptr null`. */
void ir_print_value(Buf *out, const IrValue *value);
