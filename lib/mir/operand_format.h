/* A target's own spellings in a function's body. */
#pragma once

#include "lib/support/buf.h"
#include "lib/target/instr_desc.h"

typedef struct OperandFormat {
    /* The opcode whose immediates are written as mnemonics, which start with a dot. */
    Opcode mnemonic_opcode;
    /* False leaves the immediate to be printed as a number. */
    bool (*print_mnemonic)(Buf *out, int64_t imm);
    /* Returns NULL, or a message about the place where it has left `*text`. */
    const char *(*parse_mnemonic)(Str *text, int64_t *imm);
    /* Whether a memory operand may say `custom "name"`, and that memory's address space. */
    bool (*find_custom_memory)(Str name, uint32_t *address_space);
    /* The address space of the stack, or of the GOT, constant pool and other read-only tables. */
    uint32_t stack_address_space, table_address_space;
} OperandFormat;
