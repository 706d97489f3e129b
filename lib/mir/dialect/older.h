/* One function in a Dialect: what the readers and printers call when FuncFields.older is set. */
#pragma once

#include "lib/mir/body/grammar.h"
#include "lib/mir/body/printer.h"
#include "lib/mir/dialect/hooks.h"
#include "lib/mir/document.h"
#include "lib/mir/file.h"

/* An operand that was translated. It prints as written for as long as no pass changes it. */
typedef struct {
    Operand value;
    Str text;
} SpeltOperand;

typedef struct {
    Opcode opcode;
    Str name;
    Str all_operands; /* their text, if they cannot be translated back one by one */
    VEC(SpeltOperand) spelt;
    bool has_newest_layout;
} WrittenInstr;

typedef struct {
    const RegClass *written, *narrowed;
} NarrowedClass;

typedef struct Older {
    Dialect dialect;
    const DialectHooks *hooks;
    MirCache *cache;

    VEC(WrittenInstr) instrs; /* by id */
    IntMap first_with_opcode; /* the id of an instruction that shows how its name is written */
    NarrowedClass *narrowed;  /* by virtual register, for the first `num_narrowed` */
    uint32_t num_narrowed;
    IntMap flag_texts;    /* by the value of target flags: a Str */
    IntMap pointer_texts; /* by the address of a memory operand: a Str, for typed pointers */
    bool wrote_debug_use, wrote_gained_operand;

    /* The instruction being read. */
    WrittenInstr current;
    StrVec operand_texts;     /* of those after the opcode */
    StrVec mem_pointer_texts; /* by position; empty unless it is a constant */
    bool operand_is_translated;
} Older;

static inline bool older_until(const Older *older, Release until)
{
    return older->dialect.release <= until;
}

static inline void older_note(const Older *older, AgeEvidence evidence)
{
    older->cache->evidence = MAX(older->cache->evidence, evidence);
}

/* keys.c */
const YamlType *older_format(const MirFile *file);
/* Each brings the document into the other terms. */
bool older_read_keys(Func *fn, const Older *older, Str text, Document *doc);
void older_write_keys(const Older *older, const Document *loaded, Document *doc);

/* names.c. Each is nullptr or false if the release has no such thing either. */
const InstrDesc *older_find_opcode(Older *older, const TargetTables *tables, Str name);
Str older_opcode_name(Older *older, const InstrDesc *desc);
const RegDesc *older_find_reg(Older *older, const TargetTables *tables, Str name);
const RegClass *older_find_class(const Older *older, const TargetTables *tables, Str name);
const RegMask *older_find_mask(Older *older, const TargetTables *tables, Str name);
bool older_has_custom_memory(const Older *older, Str name);
/* `written` is all that stands between the parentheses. */
bool older_find_target_flags(Parser *p, Str written, uint32_t *flags);
void older_cache_free(MirCache *cache);

/* operands.c: false if the opcode's explicit operands are as they are today. */
bool older_layout(const Older *older, const InstrDesc *desc, Layout *layout);
bool older_has_gained(const Older *older, const GainedOperand *row, const InstrDesc *desc);
/* After each operand that follows the opcode; it began at `start`. */
void older_end_operand(Parser *p, const char *start);
/* After the last: makes Parser.operands LLVM 22's. */
bool older_translate_operands(Parser *p, const char *start);
/* After the constant that is the base of the last of Parser.mems. */
void older_keep_pointer(Parser *p, const char *start);
void older_end_instr(Parser *p, const Instr *instr);
/* Has the operand at `position`, which stands after the opcode, print as it was written. */
void older_keep_spelling(Parser *p, uint32_t position);
Str older_operand_text(const Parser *p, uint32_t position);

/* inline_asm.c: part of older_translate_operands. */
bool older_translate_asm(Parser *p);

/* function.c. For the block attribute `address-taken`. */
void older_take_address(const Older *older, Block *block);
/* Once the body is read, works out what the release did not record... */
void older_complete_function(Func *fn, Document *doc);
/* ...and for printing, a shallow copy without that. */
const Func *older_written_function(const Func *fn);

/* frame.c */
void older_upgrade_frame(Func *fn, Document *doc);

/* print.c */
void older_write_instr(const Printer *w, const Instr *instr);
