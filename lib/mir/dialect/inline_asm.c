/* The immediates of inline assembly hold the numbers of register classes and memory constraints,
 * which shift from release to release with no change in the syntax. */
#include "lib/ir/inline_asm.h"
#include "lib/mir/dialect/older.h"

#include <ctype.h>

enum {
    DATA_SHIFT = 16,
    /* LLVM 15 put the constraints k and ZB in front of these. */
    OLD_CONSTRAINT_M = 3,
    OLD_CONSTRAINT_ZC = 20,
};

/* The GR32 of a comment such as "regdef:GR32", or the m of "mem:m". Empty if there is none. */
static Str commented_name(Str text)
{
    const char *colon = memchr(text.ptr, ':', text.len);
    if (!colon)
        return (Str){};
    return str_between(colon + 1, MIN(skip_class(colon + 1, CHAR_REG), str_end(text)));
}

static const OlderClass *class_at(OlderClasses classes, uint32_t data)
{
    return data <= classes.len ? &classes.data[data - 1] : nullptr;
}

static const RegClass *class_called(const Parser *p, Str name)
{
    char *lower = arena_copy(p->fn->arena, name.ptr, name.len);
    for (size_t at = 0; at < name.len; at++)
        lower[at] = (char)tolower((uint8_t)lower[at]);
    ClassOrBank found;
    return find_class_or_bank(p->fn, (Str){lower, name.len}, &found) ? found.rc : nullptr;
}

/* The row of a release in which the number has the name that the comment gives it. */
static const OlderClass *class_confirmed_by(const Older *older, uint32_t data, Str comment)
{
    const OlderClass *rows[] = {class_at(older->hooks->classes_19, data),
                                class_at(older->hooks->classes_14, data)};
    for (size_t at = 0; at < COUNT_OF(rows); at++)
        if (rows[at] && str_equal(rows[at]->name, comment))
            return rows[at];
    return nullptr;
}

/* In order of trust: a comment, the release's table, and the class of the register itself. */
static bool translate_class(Parser *p, uint32_t head, uint32_t *data)
{
    const Older *older = p->older;
    Release release = older->dialect.release;
    Str text = older_operand_text(p, head), comment = commented_name(text);
    const OlderClass *row = class_confirmed_by(older, *data, comment);
    if (release == RELEASE_22 &&
        (!row || (*data <= p->tables->num_classes &&
                  str_equal(p->tables->classes[*data - 1].llvm_name, comment))))
        return true;
    const RegClass *rc = !row && comment.len ? class_called(p, comment) : nullptr;
    if (!row && !rc && release >= RELEASE_14) {
        row = class_at(release == RELEASE_14 ? older->hooks->classes_14 : older->hooks->classes_19,
                       *data);
        if (!row)
            return fail_at(p, text.ptr, "LLVM %u has no register class %u", release_number(release),
                           *data - 1);
    }
    if (row) {
        *data = row->successor;
        return *data ||
               fail_at(p, text.ptr, "LLVM 22 has no register class like %.*s", STR_ARG(row->name));
    }
    if (!rc && head + 1 < p->operands.len && operand_is_vreg(&p->operands.data[head + 1]) &&
        !p->operands.data[head + 1].subreg)
        rc = vreg_class(p->fn, p->operands.data[head + 1].reg);
    *data = rc ? rc->id + 1U : 0;
    return true;
}

static uint32_t translate_constraint(const Parser *p, uint32_t head, uint32_t code)
{
    uint32_t shifted = code + (code >= OLD_CONSTRAINT_M) + (code >= OLD_CONSTRAINT_ZC);
    Str comment = commented_name(older_operand_text(p, head));
    if (comment.len && str_is(comment, asm_constraint_word(code)))
        return code;
    if (comment.len && str_is(comment, asm_constraint_word(shifted)))
        return shifted;
    return older_until(p->older, RELEASE_14) ? shifted : code;
}

bool older_translate_asm(Parser *p)
{
    Dialect dialect = p->older->dialect;
    if ((dialect.is_stated && dialect.release == RELEASE_22) ||
        p->older->operand_texts.len != p->operands.len)
        return true;
    for (uint32_t head = ASM_FIRST_GROUP_OPERAND;
         head < p->operands.len && operand_is_imm(&p->operands.data[head]);) {
        Operand *op = &p->operands.data[head];
        AsmGroup group = asm_group_decode(op->imm);
        uint32_t data = group.data;
        if (data && !group.is_tied && group.kind >= ASM_GROUP_MEM)
            data = translate_constraint(p, head, data);
        else if (data && !group.is_tied && group.kind != ASM_GROUP_IMM &&
                 !translate_class(p, head, &data))
            return false;
        if (data != group.data) {
            op->imm ^= (int64_t)(data ^ group.data) << DATA_SHIFT;
            older_keep_spelling(p, head);
        }
        head += 1 + group.num_operands;
    }
    return true;
}
