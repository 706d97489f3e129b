/* Rules for the pseudo instructions that move values between registers. */
#include "lib/ir/vreg.h"
#include "lib/target/classes.h"
#include "lib/target/regs.h"
#include "lib/verify/verifier.h"

#include <inttypes.h>

/* nullptr if it has none, or is no register. */
static const RegClass *class_of(const Verifier *v, const Operand *op)
{
    if (operand_is_vreg(op))
        return vreg_class(v->fn, op->reg);
    return operand_is_phys_reg(op) ? reg_desc(v->st, op->reg)->minimal_class : nullptr;
}

/* By its type if it has one, or else by its class; 0 if there is no telling. */
static uint64_t register_bits(const Verifier *v, const Operand *op)
{
    Type type = operand_type(v->fn, op);
    if (type_is_valid(type))
        return type_bits(type);
    const RegClass *rc = class_of(v, op);
    return rc ? rc->size : 0;
}

/* Whether the physical register is in some class that is declared to hold `type`. */
static bool may_hold(const Verifier *v, Reg reg, Type type)
{
    for (uint32_t i = 0; i < v->hooks->num_class_types; i++) {
        const ClassesForType *row = &v->hooks->class_types[i];
        Type listed = {.kind = TYPE_SCALAR, .bits = row->bits, .elements = row->elements};
        if (row->bits && !type_equal(type, listed))
            continue;
        for (uint32_t at = 0; at < row->num_classes; at++)
            if (class_contains(class_by_id(v->st, row->classes[at]), reg))
                return true;
    }
    return false;
}

/* Whether a value of the type of `typed` may be copied to or from the untyped `other`. */
static bool sizes_agree(const Verifier *v, const Operand *typed, const Operand *other)
{
    Type type = operand_type(v->fn, typed);
    uint64_t other_bits = register_bits(v, other);
    if (typed->subreg || other->subreg || !type_bits(type) || !other_bits)
        return true;
    if (type_bits(type) == other_bits && !type.is_scalable)
        return true;
    return operand_is_phys_reg(other) && (type.is_scalable || may_hold(v, other->reg, type));
}

static const char *describe_size(const Verifier *v, const Operand *op)
{
    const char *factor = operand_type(v->fn, op).is_scalable ? "vscale x " : "";
    return str_format(v->fn->arena, "%s%" PRIu64, factor, register_bits(v, op)).ptr;
}

static void verify_copy(Verifier *v, const Instr *copy)
{
    const Operand *to = &copy->ops[0], *from = &copy->ops[1];
    Type to_type = operand_type(v->fn, to), from_type = operand_type(v->fn, from);
    if (type_is_valid(to_type) == type_is_valid(from_type)) {
        if (type_equal(to_type, from_type))
            return;
        report_instr(v, copy, "Copy Instruction is illegal with mismatching types");
        report_detail(v, "Def = %s, Src = %s", describe_type(v, to_type),
                      describe_type(v, from_type));
    } else if (!(type_is_valid(to_type) ? sizes_agree(v, to, from) : sizes_agree(v, from, to))) {
        report_instr(v, copy, "Copy Instruction is illegal with mismatching sizes");
        report_detail(v, "Def Size = %s, Src Size = %s", describe_size(v, to),
                      describe_size(v, from));
    }
}

static void verify_lane_copy(Verifier *v, const Instr *copy)
{
    for (uint32_t at = 0; at < 2; at++)
        if (copy->ops[at].subreg)
            report_operand(v, &copy->ops[at], "COPY_LANEMASK must not use a subregister index");

    const RegClass *rc = class_of(v, &copy->ops[1]);
    const Operand *mask = &copy->ops[2];
    LaneMask available = rc ? rc->lanes : ALL_LANES;
    LaneMask read = operand_is_reg(mask) ? ALL_LANES : (LaneMask)mask->imm;
    if (!read)
        report_instr(v, copy, "COPY_LANEMASK must read at least one lane");
    if (read == available)
        report_instr(v, copy, "COPY_LANEMASK cannot be used to do full copy");
    if (read > available) {
        report_instr(v, copy,
                     "COPY_LANEMASK attempts to read from the lanes that don't exist in the source "
                     "register");
    }
}

static void verify_insert_subreg(Verifier *v, const Instr *instr)
{
    const Operand *value = &instr->ops[2], *index = &instr->ops[3];
    /* Without an index there is no size to compare; verify_pass_input refuses that. */
    if (!operand_is_subreg_index(v->st, index))
        return;
    uint64_t bits =
        value->subreg ? subreg_desc(v->st, value->subreg)->size : register_bits(v, value);
    if (bits > subreg_desc(v->st, (SubRegIndex)index->imm)->size) {
        report_instr(v, instr,
                     "INSERT_SUBREG expected inserted value to have equal or lesser size than the "
                     "subreg it was inserted into");
    }
}

static void verify_reg_sequence(Verifier *v, const Instr *instr)
{
    if (instr->num_ops % 2 == 0) {
        report_instr(v, instr, "Invalid number of operands for REG_SEQUENCE");
        return;
    }
    for (uint32_t at = 1; at < instr->num_ops; at += 2) {
        const Operand *part = &instr->ops[at], *index = part + 1;
        if (!operand_is_reg(part))
            report_operand(v, part, "Invalid register operand for REG_SEQUENCE");
        if (!operand_is_subreg_index(v->st, index))
            report_operand(v, index, "Invalid subregister index operand for REG_SEQUENCE");
    }
    if (operand_is_phys_reg(&instr->ops[0]))
        report_instr(v, instr, "REG_SEQUENCE does not support physical register results");
    if (instr->ops[0].subreg)
        report_instr(v, instr, "Invalid subreg result for REG_SEQUENCE");
}

void verify_pseudo(Verifier *v, const Instr *instr)
{
    switch (instr->opcode) {
    case OP_COPY:
        verify_copy(v, instr);
        break;
    case OP_COPY_LANEMASK:
        verify_lane_copy(v, instr);
        break;
    case OP_INSERT_SUBREG:
        verify_insert_subreg(v, instr);
        break;
    case OP_REG_SEQUENCE:
        verify_reg_sequence(v, instr);
        break;
    case OP_STATEPOINT:
        verify_statepoint(v, instr);
        break;
    default:
        break;
    }
}
