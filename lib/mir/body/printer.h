/* What the files of the printer, and the dump, offer to each other. */
#pragma once

#include "lib/mir/body/print.h"
#include "lib/module/value.h"

typedef struct {
    Buf *out;
    const Func *fn;
    const TargetTables *tables;
    struct Older *older;  /* the dialect to print in, or nullptr */
    const Str *spellings; /* optional, by position: text that stands for the operand */
    bool is_dump;         /* the debugging form rather than MIR */
    bool written_numbers; /* virtual registers keep the numbers that the input gave them */
    bool omits_location, omits_comments;
} Printer;

static inline Printer printer_open(Buf *out, const Func *fn)
{
    return (Printer){.out = out, .fn = fn, .tables = &fn->st->tables};
}

/* What the instruction decides about the text of a register operand. */
typedef struct {
    bool leads; /* it stands before the `=`, so a def needs no `def` */
    bool shows_tie;
    bool shows_type;
} RegContext;

/* print_operand.c */
void write_reg_operand(const Printer *w, const Operand *op, RegContext context);
/* Anything but a register. */
void write_other_operand(const Printer *w, const Instr *instr, const Operand *op);
void write_target_flags(const Printer *w, const Operand *op);
void write_offset(Buf *out, int64_t offset);
void write_mc_symbol(const Printer *w, const struct Symbol *symbol);
void write_lane_mask(Buf *out, LaneMask lanes);
/* Whether to print the name of a block, stack object or symbol as it is. llc always does, even
 * where it then cannot read it. */
bool goes_bare(const Func *fn, Str name);

/* print_memory.c */
void write_mem_operand(const Printer *w, const MemOperand *mem);

/* print_asm.c. Each word of the properties stands between `before` and `after`. As in llc's
 * comments, there is none for the Intel dialect. */
void write_asm_properties(Buf *out, int64_t properties, const char *before, const char *after);
const char *asm_constraint_word(uint32_t code);
void write_asm_group(const Printer *w, int64_t head);

/* print_instr.c: with no indentation or newline. */
void write_instr(const Printer *w, const Instr *instr);

/* print_block.c */
void write_label(const Printer *w, const Block *block);
void write_successors(Buf *out, const Block *block, bool with_probabilities);
void write_live_ins(const Printer *w, const Block *block);
