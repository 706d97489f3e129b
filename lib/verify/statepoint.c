/* Rules about STATEPOINT. After its defs, its operands are:
 *
 *     id, patch bytes, N, callee, N call arguments,
 *     #convention, #flags,
 *     #N, N deoptimisation values,   #N, N GC pointers,   #N, N allocas,   #N, N pairs
 *
 * where #x is a tagged constant, and each value is a register, a frame index or a tagged run. */
#include "lib/ir/instr_regs.h"
#include "lib/verify/verifier.h"

enum {
    TAG_DIRECT,   /* register, offset */
    TAG_INDIRECT, /* size, register, offset */
    TAG_CONSTANT, /* value */
};

typedef struct {
    Verifier *v;
    const Instr *instr;
    uint32_t at; /* may be past the end */
} Reader;

static const Operand *peek_imm(const Reader *reader, uint32_t ahead)
{
    const Instr *instr = reader->instr;
    uint32_t at = reader->at + ahead;
    return at < instr->num_ops && operand_is_imm(&instr->ops[at]) ? &instr->ops[at] : nullptr;
}

static uint32_t read_constant(Reader *reader)
{
    const Operand *tag = peek_imm(reader, 0), *value = peek_imm(reader, 1);
    if (reader->at + 1 >= reader->instr->num_ops)
        report_instr(reader->v, reader->instr, "stack map constant to STATEPOINT is out of range!");
    else if (!tag || tag->imm != TAG_CONSTANT || !value)
        report_instr(reader->v, reader->instr, "stack map constant to STATEPOINT not well formed!");
    reader->at += 2;
    return value ? (uint32_t)value->imm : 0;
}

static void skip_values(Reader *reader, uint32_t count)
{
    for (; count && reader->at < reader->instr->num_ops; count--) {
        const Operand *tag = peek_imm(reader, 0);
        reader->at += !tag ? 1 : tag->imm == TAG_DIRECT ? 3 : tag->imm == TAG_INDIRECT ? 4 : 2;
    }
}

/* Each def is a GC pointer after the collector may have moved it. */
static void verify_relocations(Verifier *v, const Instr *instr, uint32_t first, uint32_t end)
{
    uint32_t num_defs = instr_num_explicit_defs(instr);
    for (uint32_t at = 0; at < num_defs; at++) {
        const Operand *pointer =
            instr->ops[at].is_def ? operand_tied_partner(&instr->ops[at]) : nullptr;
        if (pointer && pointer->position >= first && pointer->position < end)
            continue;
        report_instr(v, instr,
                     pointer ? "STATEPOINT def tied to non-gc operand"
                             : "STATEPOINT defs expected to be tied");
        return;
    }
}

void verify_statepoint(Verifier *v, const Instr *instr)
{
    Reader reader = {v, instr, instr_num_explicit_defs(instr)};
    const Operand *num_arguments = peek_imm(&reader, 2);
    if (!peek_imm(&reader, 0) || !peek_imm(&reader, 1) || !num_arguments) {
        report_instr(v, instr, "meta operands to STATEPOINT not constant!");
        return;
    }
    reader.at += 4 + (uint32_t)MIN((uint64_t)num_arguments->imm, instr->num_ops);
    read_constant(&reader);
    read_constant(&reader);
    skip_values(&reader, read_constant(&reader));

    uint32_t num_pointers = read_constant(&reader), first_pointer = reader.at;
    skip_values(&reader, num_pointers);
    uint32_t pointers_end = reader.at;

    skip_values(&reader, read_constant(&reader));
    read_constant(&reader);
    verify_relocations(v, instr, first_pointer, pointers_end);
}
