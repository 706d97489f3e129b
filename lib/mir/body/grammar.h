/* The parts of the body grammar that one file of the parser offers to another. Each starts at the
 * cursor and leaves it on the next token, or records a failure and returns false. */
#pragma once

#include "lib/ir/payload.h"
#include "lib/mir/body/cursor.h"
#include "lib/mir/operand_format.h"
#include "lib/module/body.h"

/* `text` ends in a newline. `loc` is the place of its first character, or NO_LOC. */
Parser parser_open(BodyScope *scope, Str text, SourceLoc loc);

/* lexical_errors.c. llc checks the tokens and braces of the whole body before its grammar. We do so
 * only after a failure: these replace it and return false if `text` holds such an error. */
bool check_tokens(Parser *p, Str text);
bool check_block_text(Parser *p, Str text);

/* parse_label.c: `bb.N.name (attributes):`, which makes the block. */
bool parse_label(Parser *p);

/* parse_instr.c: places one instruction at the end of `block`. */
bool parse_instr(Parser *p, Block *block);

/* parse_reg.c */
bool parse_phys_reg(Parser *p, Reg *reg);
bool parse_vreg(Parser *p, Reg *reg);
bool at_reg_operand(const Parser *p);
/* `op` is the last of Parser.operands, and is zero. */
bool parse_reg_operand(Parser *p, Operand *op, bool is_def);
bool parse_reg_set(Parser *p, Operand *op, OperandKind kind);

/* parse_type.c */
enum {
    MAX_REG_SCALAR_BITS = UINT16_MAX,
};
bool parse_type(Parser *p, Type *type, uint32_t max_scalar_bits);

/* parse_operand.c. `op` is as for parse_reg_operand. */
bool parse_operand(Parser *p, Operand *op);
/* An optional `+ N` or `- N`. */
bool parse_offset(Parser *p, int64_t *offset);
bool parse_alignment(Parser *p, uint8_t *log2);

/* parse_generic.c: each starts after its keyword. */
bool parse_intrinsic(Parser *p, Operand *op);
bool parse_int_predicate(Parser *p, Operand *op);
bool parse_float_predicate(Parser *p, Operand *op);
bool parse_shuffle_mask(Parser *p, Operand *op);
/* These two start at the type. */
bool parse_int_constant(Parser *p, Operand *op);
bool parse_float_constant(Parser *p, Operand *op);

/* parse_cfi.c */
bool at_cfi(const Parser *p);
bool parse_cfi(Parser *p, Operand *op);

/* parse_memory.c: one parenthesised memory operand. */
bool parse_mem_operand(Parser *p, MemOperand *mem);

/* parse_ref.c. A Ref is that of the token at the cursor. */
bool parse_block(Parser *p, Ref ref, Block **block);
bool parse_frame_index(Parser *p, Ref ref, int32_t *index);
/* The end of %stack.N and its optional name. */
const char *stack_ref_end(const Parser *p, Ref ref);
bool parse_table_index(Parser *p, Ref ref, int32_t *index);
bool parse_global(Parser *p, const IrGlobal **global);
bool parse_ir_block(Parser *p, Ref ref, IrBody *body, const IrValue **block);
/* `*value` is nullptr if llc lost it in printing. */
bool parse_ir_local(Parser *p, Ref ref, const IrValue **value);
bool parse_ir_constant(Parser *p, Str text, const IrValue **value);
bool parse_external_symbol(Parser *p, const Symbol **symbol);
bool parse_mc_symbol(Parser *p, const Symbol **symbol);
const Symbol *intern_symbol(Parser *p, Str name);
/* !N, or the address that llc prints for a node without a number. */
bool at_metadata_ref(const Parser *p);
/* Also !DIExpression(...) and !DILocation(...). */
bool parse_metadata(Parser *p, const struct Metadata **node);
const NamedValue *find_named_value(NamedValues values, Str name);
