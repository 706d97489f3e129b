/* The debugging form of machine code, which llc shows in verifier reports and under -print-after.
 * It differs from MIR in details and cannot be read back. Each call appends to `out`, and copes
 * with code that does not verify. Registers, types and %bb.N are in lib/mir/body/print.h. */
#pragma once

#include "lib/mir/body/print.h"

/* Unless Func.llc_compat is set, these four keep the numbers that the input gave to virtual
 * registers. `op` must be in an instruction. `type` is printed after a register if it is valid. */
void dump_operand(Buf *out, const Operand *op, Type type);
void dump_mem_operand(Buf *out, const Func *fn, const MemOperand *mem);
/* With its source position as a trailing comment, and no newline. */
void dump_instr(Buf *out, const Instr *instr);
/* Without its debug location, and with no newline. */
void dump_instr_brief(Buf *out, const Instr *instr);
/* bb.3.name (attributes) */
void dump_block_label(Buf *out, const Block *block);

/* Fills a column at the left, such as with slot indexes. The dump adds the tab after it. */
typedef struct {
    void (*block)(Buf *out, const Block *block, const void *context);
    void (*instr)(Buf *out, const Instr *instr, const void *context); /* may print nothing */
    const void *context;
} DumpMargin;

/* `margin` may be nullptr. */
void dump_block(Buf *out, const Block *block, const DumpMargin *margin);
/* From "# Machine code for function" to the blank line after "# End machine code". */
void dump_func(Buf *out, const Func *fn, const DumpMargin *margin);
