/* Following a value back through copies, REG_SEQUENCE, INSERT_SUBREG and EXTRACT_SUBREG. */
#include "lib/passes/peephole/peephole.h"

#include "lib/ir/remark.h"
#include "lib/ir/uses.h"
#include "lib/ir/vreg.h"
#include "lib/target/classes.h"
#include "lib/target/regs.h"

enum {
    /* This keeps the pass linear, and ends the cycles that unreachable code may hold. */
    MAX_CHAIN = 256,
};

/* Part or all of a virtual register; {} where the trail ends. */
typedef struct {
    Reg reg;
    SubRegIndex subreg;
} Value;

static SubRegIndex index_in(const Operand *op)
{
    return (SubRegIndex)op->imm;
}

/* Part `part` of what `source` reads, if its class is sure to have that part. */
static Value part_of(const Func *fn, const Operand *source, SubRegIndex part)
{
    if (!operand_is_vreg(source) || source->is_undef || !vreg_class(fn, source->reg))
        return (Value){};
    const RegClass *rc = vreg_class(fn, source->reg);
    SubRegIndex index = subreg_compose(fn->st, source->subreg, part);
    if (part && (!index || class_with_subreg(fn->st, rc, index) != rc))
        return (Value){};
    return (Value){source->reg, index};
}

static Value source_in_sequence(const Func *fn, const Instr *sequence, SubRegIndex wanted)
{
    const Operand *holder = nullptr;
    SubRegIndex within = 0;
    for (uint32_t i = 1; i + 1 < sequence->num_ops && operand_is_imm(&sequence->ops[i + 1]);
         i += 2) {
        SubRegIndex at = index_in(&sequence->ops[i + 1]);
        if (sequence->ops[i].is_undef)
            continue;
        if (at == wanted)
            return part_of(fn, &sequence->ops[i], 0);
        if (!within && !(subreg_lanes(fn->st, wanted) & ~subreg_lanes(fn->st, at))) {
            holder = &sequence->ops[i];
            within = subreg_uncompose(fn->st, at, wanted);
        }
    }
    return within ? part_of(fn, holder, within) : (Value){};
}

static Value source_in_insertion(const Func *fn, const Instr *insertion, SubRegIndex wanted)
{
    const Operand *base = &insertion->ops[1], *inserted = &insertion->ops[2];
    SubRegIndex at = index_in(&insertion->ops[3]);
    if (at == wanted || inserted->is_undef)
        return part_of(fn, inserted, 0);
    bool is_from_base = operand_is_vreg(base) && !base->subreg &&
                        vreg_class(fn, base->reg) == vreg_class(fn, insertion->ops[0].reg) &&
                        !(subreg_lanes(fn->st, wanted) & subreg_lanes(fn->st, at));
    return is_from_base && !base->is_undef ? (Value){base->reg, wanted} : (Value){};
}

static Value step_back(const Func *fn, Value value)
{
    const Instr *def = reg_def_instr(fn, value.reg);
    if (!def || !operand_is_reg(&def->ops[0]) || def->ops[0].reg != value.reg)
        return (Value){};
    switch (def->opcode) {
    case OP_COPY:
        return part_of(fn, &def->ops[1], value.subreg);
    case OP_PHI:
        /* llc looks through a PHI only for a whole register. */
        return def->num_ops == 3 && !value.subreg ? part_of(fn, &def->ops[1], 0) : (Value){};
    case OP_REG_SEQUENCE:
        return source_in_sequence(fn, def, value.subreg);
    case OP_INSERT_SUBREG:
        return source_in_insertion(fn, def, value.subreg);
    case OP_EXTRACT_SUBREG: {
        Value whole = part_of(fn, &def->ops[1], 0);
        return value.subreg || whole.subreg ? (Value){}
                                            : (Value){whole.reg, index_in(&def->ops[2])};
    }
    default:
        return (Value){};
    }
}

/* Whether one register could be both, so that a copy between them may vanish. */
static bool could_share_register(const Func *fn, Value a, Value b)
{
    const RegClass *a_class = vreg_class(fn, a.reg), *b_class = vreg_class(fn, b.reg);
    if (!a_class || !b_class)
        return false;
    if (a_class == b_class && a.subreg == b.subreg)
        return true;
    if (a.subreg && b.subreg)
        return class_common_super(fn->st, a_class, a.subreg, b_class, b.subreg).rc;
    if (a.subreg)
        return class_matching_super(fn->st, a_class, b_class, a.subreg);
    return b.subreg ? class_matching_super(fn->st, b_class, a_class, b.subreg)
                    : class_common_subclass(fn->st, a_class, b_class);
}

/* The nearest earlier holder of `source` that suits `result`, its class narrowed as needed; or {}.
 */
static Value earlier_source(const Instr *instr, Value source, Value result, StaleKills *kills)
{
    Func *fn = instr_func(instr);
    Value found = source;
    uint32_t steps_left = MAX_CHAIN;
    do
        found = reg_is_virtual(found.reg) && steps_left-- ? step_back(fn, found) : (Value){};
    while (found.reg && !could_share_register(fn, found, result));
    if (!found.reg || found.reg == source.reg ||
        !vreg_constrain(fn, found.reg,
                        class_with_subreg(fn->st, vreg_class(fn, found.reg), found.subreg)))
        return (Value){};
    VEC_PUSH(fn->arena, &kills->extended, found.reg);
    REMARK(instr, "shortened-chain", "%s is read in place of %s",
           reg_text(fn, found.reg, found.subreg), reg_text(fn, source.reg, source.subreg));
    return found;
}

static bool shorten_operand(Operand *source, SubRegIndex result_part, StaleKills *kills)
{
    const Instr *instr = operand_instr(source);
    Value found = earlier_source(instr, (Value){source->reg, source->subreg},
                                 (Value){instr->ops[0].reg, result_part}, kills);
    if (!found.reg)
        return false;
    operand_set_reg(source, found.reg);
    source->subreg = found.subreg;
    return true;
}

static bool shorten_extraction(Instr *instr, StaleKills *kills)
{
    Operand *whole = &instr->ops[1];
    Value found = whole->subreg
                      ? (Value){}
                      : earlier_source(instr, (Value){whole->reg, index_in(&instr->ops[2])},
                                       (Value){instr->ops[0].reg, 0}, kills);
    if (!found.reg)
        return false;
    operand_set_reg(whole, found.reg);
    instr->ops[2].imm = found.subreg;
    if (!found.subreg) {
        instr_remove_operand(instr, 2);
        instr_set_opcode(instr, OP_COPY);
    }
    return true;
}

bool shorten_copy_chains(Instr *instr, StaleKills *kills)
{
    if (!instr->num_ops || !operand_is_vreg(&instr->ops[0]))
        return false;
    bool changed = false;
    switch (instr->opcode) {
    case OP_COPY:
        return shorten_operand(&instr->ops[1], 0, kills);
    case OP_EXTRACT_SUBREG:
        return shorten_extraction(instr, kills);
    case OP_INSERT_SUBREG:
        return shorten_operand(&instr->ops[2], index_in(&instr->ops[3]), kills);
    case OP_REG_SEQUENCE:
        for (uint32_t i = 1; i + 1 < instr->num_ops && operand_is_imm(&instr->ops[i + 1]); i += 2)
            changed |= shorten_operand(&instr->ops[i], index_in(&instr->ops[i + 1]), kills);
        return changed;
    default:
        return false;
    }
}
