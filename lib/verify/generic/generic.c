/* Checks a generic instruction: first its types against the opcode's type variables, and then the
 * opcode's list of rules. */
#include "lib/ir/instr_regs.h"
#include "lib/verify/generic/rule.h"

static_assert(1 << OPERAND_LANE_MASK < IS_SCALAR, "traits of kind and of type share a word");

static uint32_t traits_of(const Operand *op, Type type)
{
    uint32_t traits = (op ? 1U << op->kind : 0) | (type.is_scalable ? IS_SCALABLE : 0);
    if (!type_is_valid(type))
        return traits;
    if (type.kind == TYPE_POINTER)
        return traits | (type.elements ? IS_POINTER_VECTOR : IS_POINTER);
    return traits | (type.elements ? IS_SCALAR_VECTOR : IS_SCALAR);
}

static unsigned count_having(const Subject *subject)
{
    return !!(traits_of(subject->a, subject->a_type) & subject->parameter) +
           !!(traits_of(subject->b, subject->b_type) & subject->parameter);
}

bool both_have(const Subject *subject)
{
    return count_having(subject) == 2;
}

bool neither_has(const Subject *subject)
{
    return count_having(subject) == 0;
}

bool alike_in(const Subject *subject)
{
    return count_having(subject) != 1;
}

bool types_equal(const Subject *subject)
{
    return type_equal(subject->a_type, subject->b_type);
}

bool elements_equal(const Subject *subject)
{
    return type_equal(element_type(subject->a_type), element_type(subject->b_type));
}

bool sizes_equal(const Subject *subject)
{
    return type_bits(subject->a_type) == type_bits(subject->b_type) &&
           subject->a_type.is_scalable == subject->b_type.is_scalable;
}

bool shapes_equal(const Subject *subject)
{
    return subject->a_type.elements == subject->b_type.elements &&
           subject->a_type.is_scalable == subject->b_type.is_scalable;
}

bool lanes_equal(const Subject *subject)
{
    return !subject->a_type.elements || !subject->b_type.elements || shapes_equal(subject);
}

bool imm_at_most(const Subject *subject)
{
    return operand_is_imm(subject->a) && (uint64_t)subject->a->imm <= subject->parameter;
}

static bool names_a_block(const Instr *instr)
{
    FOR_EACH_OPERAND(op, instr)
        if (op->kind == OPERAND_BLOCK)
            return true;
    return false;
}

/* The first typed operand of each type variable binds it. */
static void verify_type_variables(Verifier *v, const Instr *instr)
{
    Type bound[OPERAND_TYPE_LAST_GENERIC - OPERAND_TYPE_FIRST_GENERIC + 1] = {};
    for (uint32_t at = 0; at < MIN(instr->num_ops, instr->desc->num_operands); at++) {
        uint32_t variable = instr->desc->operands[at].type - (uint32_t)OPERAND_TYPE_FIRST_GENERIC;
        if (variable >= COUNT_OF(bound))
            continue;
        const Operand *op = &instr->ops[at];
        Type type = operand_type(v->fn, op);
        if (!operand_is_reg(op))
            report_instr(v, instr, "generic instruction must use register operands");
        else if (!type_is_valid(type))
            report_operand(v, op, "Generic instruction is missing a virtual register type");
        else if (!type_is_valid(bound[variable]))
            bound[variable] = type;
        else if (!type_equal(bound[variable], type))
            report_typed_operand(v, op, type, "Type mismatch in generic instruction");
    }
}

void verify_generic_types(Verifier *v, const Instr *instr)
{
    if (func_has(v->fn, PROPERTY_SELECTED))
        report_instr(v, instr, "Unexpected generic instruction in a Selected function");
    if (instr_has(instr, DESC_BRANCH) && !instr_has(instr, DESC_INDIRECT_BRANCH) &&
        !names_a_block(instr)) {
        report_instr(v, instr,
                     "Branch instruction is missing a basic block operand or isIndirectBranch "
                     "property");
    }
    verify_type_variables(v, instr);
    FOR_EACH_OPERAND(op, instr)
        if (operand_is_phys_reg(op))
            report_operand(v, op, "Generic instruction cannot have physical register");
}

static uint32_t resolve_position(const Instr *instr, uint8_t position)
{
    if (position == FIRST_USE)
        return instr_num_explicit_defs(instr);
    return position == LAST_OPERAND ? instr->num_ops - 1 : position;
}

/* Only a rule about traits may pick an operand that the opcode does not declare: it can be absent,
 * and then has none. */
static bool try_rule(Verifier *v, const Instr *instr, const Rule *rule, uint32_t b)
{
    uint32_t a = resolve_position(instr, rule->a);
    Subject subject = {.instr = instr, .parameter = rule->parameter};
    if (a < instr->num_ops && b < instr->num_ops) {
        subject.a = &instr->ops[a];
        subject.b = &instr->ops[b];
        subject.a_type = operand_type(v->fn, subject.a);
        subject.b_type = operand_type(v->fn, subject.b);
    }
    if (rule->holds(&subject))
        return true;

    const char *message = rule->message;
    if (rule->mode & NAME_FIRST)
        message = str_format(v->fn->arena, "%.*s %s", STR_ARG(instr->desc->name), message).ptr;
    if (rule->mode & BLAME_A)
        report_operand(v, subject.a, message);
    else if (message)
        report_instr(v, instr, message);
    return false;
}

void verify_generic_rules(Verifier *v, const Instr *instr)
{
    uint32_t row = instr->opcode - (uint32_t)OP_G_ASSERT_SEXT;
    const Rule *rule = scalar_rules[row]   ? scalar_rules[row]
                       : vector_rules[row] ? vector_rules[row]
                                           : memory_rules[row];
    for (; rule && rule->holds; rule++) {
        uint32_t b = resolve_position(instr, rule->b);
        for (uint32_t end = rule->mode & EACH_B ? instr->num_ops : b + 1; b < end; b++)
            if (!try_rule(v, instr, rule, b) && rule->mode & STOP)
                return;
    }
}
