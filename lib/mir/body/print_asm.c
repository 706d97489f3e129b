/* The words that explain the immediates of inline assembly. */
#include "lib/ir/inline_asm.h"
#include "lib/mir/body/printer.h"

static const struct {
    AsmProperty property;
    const char *word;
} property_words[] = {
    {ASM_SIDE_EFFECTS, "sideeffect"}, {ASM_MAY_LOAD, "mayload"},        {ASM_MAY_STORE, "maystore"},
    {ASM_CONVERGENT, "isconvergent"}, {ASM_ALIGNS_STACK, "alignstack"}, {ASM_MAY_UNWIND, "unwind"},
};

static const char *const kind_words[] = {
    "unknown",
    [ASM_GROUP_USE] = "reguse",
    [ASM_GROUP_DEF] = "regdef",
    [ASM_GROUP_EARLY_CLOBBER_DEF] = "regdef-ec",
    [ASM_GROUP_CLOBBER] = "clobber",
    [ASM_GROUP_IMM] = "imm",
    [ASM_GROUP_MEM] = "mem",
    [ASM_GROUP_FUNC] = "mem",
};

/* By LLVM's code for the constraint. */
static const char *const memory_constraints[] = {
    "?",  "es", "i",  "k",  "m", "o", "v",  "A",  "Q",  "R", "S",  "T",  "Um", "Un", "Uq",
    "Us", "Ut", "Uv", "Uy", "X", "Z", "ZB", "ZC", "Zy", "p", "ZQ", "ZR", "ZS", "ZT",
};

const char *asm_constraint_word(uint32_t code)
{
    return memory_constraints[code < COUNT_OF(memory_constraints) ? code : 0];
}

void write_asm_properties(Buf *out, int64_t properties, const char *before, const char *after)
{
    for (size_t i = 0; i < COUNT_OF(property_words); i++)
        if (properties & property_words[i].property)
            buf_printf(out, "%s%s%s", before, property_words[i].word, after);
    if (!(properties & ASM_INTEL_DIALECT))
        buf_printf(out, "%sattdialect%s", before, after);
}

void write_asm_group(const Printer *w, int64_t head)
{
    Buf *out = w->out;
    AsmGroup group = asm_group_decode(head);
    buf_text(out, kind_words[group.kind]);
    if (group.kind == ASM_GROUP_MEM) {
        buf_char(out, ':');
        buf_text(out, asm_constraint_word(group.data));
    } else if (group.kind != ASM_GROUP_IMM && !group.is_tied && group.data) {
        buf_char(out, ':');
        if (group.data <= w->tables->num_classes)
            buf_str(out, w->tables->classes[group.data - 1].llvm_name);
        else
            buf_printf(out, "RC%u", group.data - 1);
    }
    if (group.is_tied)
        buf_printf(out, " tiedto:$%u", group.data);
    if (group.may_be_folded && group.kind >= ASM_GROUP_USE &&
        group.kind <= ASM_GROUP_EARLY_CLOBBER_DEF)
        buf_text(out, " foldable");
}
