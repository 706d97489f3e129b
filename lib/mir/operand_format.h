/* A target's own spellings and numbers in a function's body. */
#pragma once

#include "lib/support/buf.h"
#include "lib/target/subtarget.h"

/* A register that has a DWARF number, and the one that this number reads back as. */
typedef struct {
    PhysReg reg, canonical;
} DwarfReg;

/* Sorted by `reg`. */
typedef struct {
    const DwarfReg *data;
    uint32_t len;
} DwarfRegs;

typedef struct OperandFormat {
    /* The registers that call frame directives may name. */
    DwarfRegs (*dwarf_regs)(const Subtarget *st);
    /* Optional: a register that llc's own passes put in place of the implicit operand `declared`
     * of this opcode, or NO_REG. */
    Reg (*implicit_stand_in)(const Subtarget *st, const InstrDesc *desc, Reg declared);

    /* Optional: the opcode whose immediates are written as mnemonics, which start with a dot. */
    Opcode mnemonic_opcode;
    /* False leaves the immediate to be printed as a number. */
    bool (*print_mnemonic)(Buf *out, int64_t imm);
    /* Returns nullptr, or a message about the place where it has left `*text`. */
    const char *(*parse_mnemonic)(Str *text, int64_t *imm);

    /* What a memory operand may name with `custom "..."`; empty if nothing. */
    Str custom_memory;
    /* The address space of the stack, and that of the GOT, constant pool and other tables. */
    uint32_t stack_address_space, table_address_space;
    /* Optional: dumps show each stack object's offset less this many bytes. */
    int32_t (*local_area_offset)(const Subtarget *st);
} OperandFormat;
