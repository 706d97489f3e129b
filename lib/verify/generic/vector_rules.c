/* Generic instructions that build vectors and wide values, take them apart or reduce them. */
#include "lib/ir/payload.h"
#include "lib/verify/generic/rule.h"

/* Every operand but one is a part. */
static uint64_t num_parts(const Subject *subject)
{
    return subject->instr->num_ops - 1;
}

/* `a` is the whole, and `b` a part. */
static bool parts_add_up(const Subject *subject)
{
    return type_bits(subject->a_type) == type_bits(subject->b_type) * num_parts(subject) &&
           subject->a_type.is_scalable == subject->b_type.is_scalable;
}

static bool lanes_add_up(const Subject *subject)
{
    return subject->a_type.elements == subject->b_type.elements * num_parts(subject) &&
           subject->a_type.is_scalable == subject->b_type.is_scalable;
}

static bool has_two_parts(const Subject *subject)
{
    return num_parts(subject) >= 2;
}

static bool has_part_per_lane(const Subject *subject)
{
    return subject->a_type.elements == num_parts(subject);
}

static bool is_made_of_scalars(const Subject *subject)
{
    return subject->a_type.elements && !subject->b_type.elements;
}

static bool is_wider_than_element(const Subject *subject)
{
    return type_bits(subject->a_type) > subject->b_type.bits;
}

static bool fills_element(const Subject *subject)
{
    return type_bits(subject->a_type) >= subject->b_type.bits;
}

static bool results_are_alike(const Subject *subject)
{
    const Instr *instr = subject->instr;
    for (uint32_t at = 1; at < num_parts(subject); at++)
        if (!type_equal(operand_type(instr_func(instr), &instr->ops[at]), subject->a_type))
            return false;
    return true;
}

/* Of the three ways to split `a` into parts like `b`, each rule passes the other two. */
static bool splits_into_vectors(const Subject *subject)
{
    Type whole = subject->a_type;
    return !subject->b_type.elements || (whole.elements && parts_add_up(subject) &&
                                         (whole.kind == TYPE_POINTER || elements_equal(subject)));
}

static bool vector_splits_into_scalars(const Subject *subject)
{
    return !is_made_of_scalars(subject) || parts_add_up(subject);
}

static bool scalar_splits_into_scalars(const Subject *subject)
{
    return subject->a_type.elements || subject->b_type.elements || parts_add_up(subject);
}

/* For these three, `a` is a subvector of `b` that starts at the last declared operand. */
static uint64_t first_lane(const Subject *subject)
{
    return (uint64_t)subject->instr->ops[subject->instr->desc->num_operands - 1].imm;
}

static bool is_no_longer(const Subject *subject)
{
    return subject->a_type.elements <= subject->b_type.elements;
}

static bool starts_aligned(const Subject *subject)
{
    return first_lane(subject) % subject->a_type.elements == 0;
}

static bool ends_inside(const Subject *subject)
{
    return first_lane(subject) <= subject->b_type.elements - subject->a_type.elements;
}

static bool is_lane_index(const Subject *subject)
{
    const Func *fn = instr_func(subject->instr);
    uint32_t bits = fn->st->target->verify->vector_index_bits;
    return type_bits(subject->a_type) == (bits ? bits : ir_pointer_bits(fn->module, 0));
}

static bool picks_each_lane(const Subject *subject)
{
    return subject->a->shuffle->len == subject->b_type.elements;
}

static bool is_positive_constant(const Subject *subject)
{
    const IrConstant *constant = subject->a->constant;
    return !constant_is_zero(constant) && !bitset_has(constant->words, constant->type->bits - 1);
}

static bool is_as_wide_as_element(const Subject *subject)
{
    return subject->a->constant->type->bits == subject->b_type.bits;
}

static bool picks_real_lanes(const Subject *subject)
{
    const ShuffleMask *mask = subject->a->shuffle;
    for (uint32_t i = 0; i < mask->len; i++)
        if (mask->elements[i] >= 2 * (int64_t)subject->b_type.elements)
            return false;
    return true;
}

#define SOURCES_ALIKE(message) RULE(types_equal, 1, 2, EACH_B, message)
#define SAME_SORT_OF_VECTOR(a, b)                                                                  \
    RULE(elements_equal, a, b, STOP, "Element type of vectors must be the same"),                  \
        RULE_WITH(alike_in, a, b, IS_SCALABLE, STOP,                                               \
                  "Vector types must both be fixed or both be scalable")
#define VECTOR_RESULT MUST(0, IS_VECTOR, STOP, "Destination type must be a vector")
#define SCALABLE_RESULT MUST(0, IS_SCALABLE, STOP, "Destination type must be a scalable vector")
#define SCALAR_RESULT                                                                              \
    MUST(0, IS_SCALAR, GO_ON, "Vector reduction requires a scalar destination type")
#define LANE_INDEX(a) RULE(is_lane_index, a, a, STOP, "Index type must match VectorIdxTy")

static const Rule reduction[] = {SCALAR_RESULT, {}};

static const Rule ordered_reduction[] = {
    SCALAR_RESULT,
    MUST(1, IS_SCALAR, GO_ON,
         "Sequential FADD/FMUL vector reduction requires a scalar 1st operand"),
    MUST(2, IS_VECTOR, GO_ON,
         "Sequential FADD/FMUL vector reduction must have a vector 2nd operand"),
    {},
};

RuleTable vector_rules = {
    [GENERIC(MERGE_VALUES)] =
        RULES(NEITHER_MAY(0, 1, IS_VECTOR, NAME_FIRST, "cannot operate on vectors"),
              RULE(parts_add_up, 0, 1, NAME_FIRST, "result size is inconsistent"),
              SOURCES_ALIKE("G_MERGE_VALUES source types do not match")),
    [GENERIC(UNMERGE_VALUES)] =
        RULES(RULE(results_are_alike, 0, 0, NAME_FIRST, "destination types do not match"),
              RULE(splits_into_vectors, LAST_OPERAND, 0, NAME_FIRST,
                   "source operand does not match vector destination operands"),
              RULE(vector_splits_into_scalars, LAST_OPERAND, 0, NAME_FIRST,
                   "vector source operand does not match scalar destination operands"),
              RULE(scalar_splits_into_scalars, LAST_OPERAND, 0, NAME_FIRST,
                   "scalar source operand does not match scalar destination operands")),
    [GENERIC(BUILD_VECTOR)] =
        RULES(RULE(is_made_of_scalars, 0, 1, STOP | NAME_FIRST,
                   "must produce a vector from scalar operands"),
              RULE(elements_equal, 0, 1, NAME_FIRST, "result element type must match source type"),
              RULE(has_part_per_lane, 0, 0, NAME_FIRST, "must have an operand for each element"),
              SOURCES_ALIKE("G_BUILD_VECTOR source operand types are not homogeneous")),
    [GENERIC(BUILD_VECTOR_TRUNC)] = RULES(
        RULE(is_made_of_scalars, 0, 1, NAME_FIRST, "must produce a vector from scalar operands"),
        SOURCES_ALIKE("G_BUILD_VECTOR_TRUNC source operand types are not homogeneous"),
        RULE(is_wider_than_element, 1, 0, NAME_FIRST,
             "source operand types are not larger than dest elt type")),
    [GENERIC(CONCAT_VECTORS)] = RULES(
        BOTH_MUST(0, 1, IS_VECTOR, GO_ON,
                  "G_CONCAT_VECTOR requires vector source and destination operands"),
        RULE(has_two_parts, 0, 0, GO_ON, "G_CONCAT_VECTOR requires at least 2 source operands"),
        SOURCES_ALIKE("G_CONCAT_VECTOR source operand types are not homogeneous"),
        RULE(lanes_add_up, 0, 1, GO_ON,
             "G_CONCAT_VECTOR num dest and source elements should match")),
    [GENERIC(SPLAT_VECTOR)] =
        RULES(SCALABLE_RESULT,
              MUST(1, IS_SCALAR | IS_POINTER, STOP, "Source type must be a scalar or pointer"),
              RULE(fills_element, 1, 0, STOP,
                   "Element type of the destination must be the same size or smaller than the "
                   "source type")),
    [GENERIC(STEP_VECTOR)] =
        RULES(MUST(1, IS_INT_CONSTANT, STOP, "operand must be cimm"),
              RULE(is_positive_constant, 1, 1, STOP, "step must be > 0"), SCALABLE_RESULT,
              MUST(0, OF_SCALARS, STOP, "Destination element type must be scalar"),
              RULE(is_as_wide_as_element, 1, 0, STOP,
                   "step bitwidth differs from result type element bitwidth")),

    [GENERIC(INSERT_SUBVECTOR)] = RULES(
        MUST(1, IS_REG, STOP | NAME_FIRST, "first source must be a register"),
        MUST(2, IS_REG, STOP | NAME_FIRST, "second source must be a register"),
        MUST(3, IS_IMM, STOP | NAME_FIRST, "index must be an immediate"), VECTOR_RESULT,
        MUST(2, IS_VECTOR, STOP, "Second source must be a vector"), SAME_SORT_OF_VECTOR(2, 0),
        RULE(is_no_longer, 2, 0, STOP, "Second source must be smaller than destination vector"),
        RULE(starts_aligned, 2, 0, STOP,
             "Index must be a multiple of the second source vector's minimum vector length"),
        RULE(ends_inside, 2, 0, STOP,
             "Subvector type and index must not cause insert to overrun the vector being inserted "
             "into")),
    [GENERIC(EXTRACT_SUBVECTOR)] = RULES(
        MUST(1, IS_REG, STOP | NAME_FIRST, "first source must be a register"),
        MUST(2, IS_IMM, STOP | NAME_FIRST, "index must be an immediate"), VECTOR_RESULT,
        MUST(1, IS_VECTOR, STOP, "Source must be a vector"), SAME_SORT_OF_VECTOR(0, 1),
        RULE(is_no_longer, 0, 1, STOP, "Destination vector must be smaller than source vector"),
        RULE(starts_aligned, 0, 1, STOP,
             "Index must be a multiple of the destination vector's minimum vector length"),
        RULE(ends_inside, 0, 1, STOP,
             "Destination type and index must not cause extract to overrun the source vector")),
    [GENERIC(EXTRACT_VECTOR_ELT)] =
        RULES(MUST(0, IS_SCALAR | IS_POINTER, STOP, "Destination type must be a scalar or pointer"),
              MUST(1, IS_VECTOR, STOP, "First source must be a vector"), LANE_INDEX(2)),
    [GENERIC(INSERT_VECTOR_ELT)] = RULES(
        VECTOR_RESULT, RULE(types_equal, 0, 1, STOP, "Destination type and vector type must match"),
        MUST(2, IS_SCALAR | IS_POINTER, STOP, "Inserted element must be a scalar or pointer"),
        LANE_INDEX(3)),
    [GENERIC(SHUFFLE_VECTOR)] =
        RULES(MUST(3, IS_SHUFFLE_MASK, STOP, "Incorrect mask operand type for G_SHUFFLE_VECTOR"),
              RULE(types_equal, 1, 2, GO_ON, "Source operands must be the same type"),
              RULE(elements_equal, 0, 1, STOP | NAME_FIRST, "cannot change element type"),
              MUST(1, IS_VECTOR, STOP | NAME_FIRST, "must have vector src"),
              MUST(0, IS_VECTOR, STOP | NAME_FIRST, "must have vector dst"),
              RULE(picks_each_lane, 3, 0, GO_ON, "Wrong result type for shufflemask"),
              RULE(picks_real_lanes, 3, 1, GO_ON, "Out of bounds shuffle index")),

    [GENERIC(VECREDUCE_SEQ_FADD)] = ordered_reduction,
    [GENERIC(VECREDUCE_SEQ_FMUL)] = ordered_reduction,
    [GENERIC(VECREDUCE_FADD)] = reduction,
    [GENERIC(VECREDUCE_FMUL)] = reduction,
    [GENERIC(VECREDUCE_FMAX)] = reduction,
    [GENERIC(VECREDUCE_FMIN)] = reduction,
    [GENERIC(VECREDUCE_FMAXIMUM)] = reduction,
    [GENERIC(VECREDUCE_FMINIMUM)] = reduction,
    [GENERIC(VECREDUCE_ADD)] = reduction,
    [GENERIC(VECREDUCE_MUL)] = reduction,
    [GENERIC(VECREDUCE_AND)] = reduction,
    [GENERIC(VECREDUCE_OR)] = reduction,
    [GENERIC(VECREDUCE_XOR)] = reduction,
    [GENERIC(VECREDUCE_SMAX)] = reduction,
    [GENERIC(VECREDUCE_SMIN)] = reduction,
    [GENERIC(VECREDUCE_UMAX)] = reduction,
    [GENERIC(VECREDUCE_UMIN)] = reduction,
};
