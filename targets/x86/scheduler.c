/* X86 processors reorder instructions themselves, so there is no pipeline to model; what matters is
 * that a compare stays next to the branch with which it fuses. */
#include "gen/x86/opcodes.h"
#include "lib/passes/scheduler/hooks.h"
#include "targets/x86/subtarget.h"
#include "targets/x86/target.h"

/* Sets of condition codes, by their encoding. */
enum {
    UNSIGNED_ORDER = 1 << 2 | 1 << 3 | 1 << 6 | 1 << 7,
    EQUALITY_OR_SIGNED_ORDER = 1 << 4 | 1 << 5 | 0xf000,
    ANY_ORDER = UNSIGNED_ORDER | EQUALITY_OR_SIGNED_ORDER,
    ANY_CONDITION = 0xffff,
    NUM_CONDITIONS = 16,
};

/* An opcode's name is its mnemonic, a width and a form. */
typedef struct {
    const char *mnemonic, *forms;
    uint16_t conditions;
    bool only_sets_flags;
} Fusible;

static const char arithmetic_forms[] = "rr rm ri ri8 ri32 i8 i16 i32";
static const Fusible fusibles[] = {
    {"TEST", "rr mr ri ri32 i8 i16 i32", ANY_CONDITION, true},
    {"CMP", "rr rm mr ri ri8 ri32 i8 i16 i32", ANY_ORDER, true},
    {"AND", arithmetic_forms, ANY_CONDITION, false},
    {"ADD", arithmetic_forms, ANY_ORDER, false},
    {"SUB", arithmetic_forms, ANY_ORDER, false},
    {"INC", "r r_alt", EQUALITY_OR_SIGNED_ORDER, false},
    {"DEC", "r r_alt", EQUALITY_OR_SIGNED_ORDER, false},
};

static const Fusible *find_fusible(Str name)
{
    const Fusible *row = fusibles;
    while (!str_consume(&name, str_of(row->mnemonic)))
        if (++row == fusibles + COUNT_OF(fusibles))
            return nullptr;
    if (!str_consume(&name, STR("8")) && !str_consume(&name, STR("16")) &&
        !str_consume(&name, STR("32")) && !str_consume(&name, STR("64")))
        return nullptr;
    for (Str forms = str_of(row->forms); forms.len;)
        if (str_equal(str_split(&forms, ' '), name))
            return row;
    return nullptr;
}

static bool fuses(const Instr *instr, const Instr *branch)
{
    const Subtarget *st = instr_subtarget(branch);
    if (branch->opcode != X86_JCC_1 && branch->opcode != X86_JCC_2 && branch->opcode != X86_JCC_4)
        return false;
    if (!X86_HAS(st, branchfusion) && !X86_HAS(st, macrofusion))
        return false;
    if (branch->num_ops < 2 || !operand_is_imm(&branch->ops[1]) ||
        (uint64_t)branch->ops[1].imm >= NUM_CONDITIONS)
        return false;
    const Fusible *fusible = find_fusible(instr->desc->name);
    if (!fusible)
        return false;
    return X86_HAS(st, branchfusion) ? fusible->only_sets_flags
                                     : fusible->conditions >> branch->ops[1].imm & 1;
}

const SchedulerHooks x86_scheduler_hooks = {
    .anti_deps = ANTI_DEPS_CRITICAL,
    .fuses = fuses,
};
