/* Decides whether two accesses through IR pointers overlap. */
#include "lib/analysis/alias/state.h"

enum {
    MAX_DEPTH = 512,
};

/* The answer for a pair that involves a phi or select. While it is being worked out it is assumed
 * to be OVERLAP_NONE, which proves that for a loop by induction. */
typedef struct Verdict {
    struct {
        Access a, b;
        uint64_t spans_iterations;
    } question;
    Overlap overlap;
    bool is_valid, is_open, was_assumed;
} Verdict;

static Overlap compare(AliasAnalysis *aa, Access a, Access b);

static bool is_a(const Pointer *pointer, IrOpcode opcode)
{
    return pointer->op && pointer->op->opcode == opcode;
}

static Access access_at(AliasAnalysis *aa, const IrValue *value, uint64_t size)
{
    return (Access){pointer_of(aa, value), size};
}

/* Reasons why `a` cannot be in the object of `b`. */
static bool objects_exclude(AliasAnalysis *aa, Access a, Access b)
{
    Pointer *own = a.pointer->object, *other = b.pointer->object;
    uint64_t needed = MAX(a.pointer->readable_bytes, a.size == UNKNOWN_SIZE ? 0 : a.size);
    if (own->is_invalid_null || (other->is_identified && other->size < needed))
        return true;
    if (own == other || !other->is_identified)
        return false;
    return own->is_identified || (own->is_argument && other->is_local) ||
           (own->is_foreign && !object_may_escape(aa, other));
}

static bool starts_allocation(AliasAnalysis *aa, const IrValue *value)
{
    const IrGlobal *global = ir_as_global(value);
    return global ? global->kind == IR_GLOBAL_VARIABLE
                  : operation_if(aa, value, IR_OP_ALLOCA) != nullptr;
}

/* An in-bounds pointer lies at least its offset into its object, so it is past an access that ends
 * sooner than that after the start of any object. */
static bool lies_past(AliasAnalysis *aa, const Address *later, const Address *sooner, uint64_t size)
{
    int64_t lead = sign_extend(later->offset - sooner->offset, later->bits);
    return later->is_in_bounds && lead > 0 && (uint64_t)lead >= size &&
           starts_allocation(aa, sooner->base);
}

static Overlap compare_objects(AliasAnalysis *aa, Access a, Access b)
{
    Overlap overlap = compare(aa, access_at(aa, a.pointer->object->value, UNKNOWN_SIZE),
                              access_at(aa, b.pointer->object->value, UNKNOWN_SIZE));
    return overlap == OVERLAP_NONE ? OVERLAP_NONE : OVERLAP_MAYBE;
}

/* `a` is a getelementptr. */
static Overlap compare_addresses(AliasAnalysis *aa, Access a, Access b)
{
    if (a.size == UNKNOWN_SIZE)
        return is_a(b.pointer, IR_OP_GEP) ? compare_objects(aa, a, b) : OVERLAP_MAYBE;
    const Address *first = address_of(aa, a.pointer), *second = address_of(aa, b.pointer);
    if (first->base == a.pointer->value && second->base == b.pointer->value)
        return OVERLAP_MAYBE;
    if (first->bits != second->bits)
        return compare_objects(aa, a, b);
    /* Subtracted terms spoil no_unsigned_wrap, so have as few as possible. */
    if (first->terms.len < second->terms.len) {
        SWAP(first, second);
        SWAP(a, b);
    }
    Address distance = address_difference(aa, first, second);
    if (!distance.terms.len) {
        if (lies_past(aa, first, second, b.size) || lies_past(aa, second, first, a.size))
            return OVERLAP_NONE;
        if (!distance.offset)
            return compare(aa, access_at(aa, first->base, a.size),
                           access_at(aa, second->base, b.size));
    }
    Access first_base = access_at(aa, first->base, UNKNOWN_SIZE);
    Access second_base = access_at(aa, second->base, UNKNOWN_SIZE);
    Overlap bases = compare(aa, first_base, second_base);
    if (bases != OVERLAP_SAME_START)
        return bases;
    /* Unless the bases were plainly the same, comparing them may have reused the terms' storage. */
    if (first_base.pointer != second_base.pointer || aa->spans_iterations)
        distance = address_difference(aa, first, second);
    if (distance_separates(aa, &distance, a.size, b.size))
        return OVERLAP_NONE;
    return distance.terms.len ? OVERLAP_MAYBE : OVERLAP_PARTLY;
}

/* The answer that holds for two cases together. */
static Overlap either(Overlap a, Overlap b)
{
    if (a == b)
        return a;
    return a > OVERLAP_MAYBE && b > OVERLAP_MAYBE ? OVERLAP_PARTLY : OVERLAP_MAYBE;
}

/* The operand of `other` that is chosen together with operand `i` of `choice`. */
static const IrValue *partner_of(const IrOperation *choice, uint32_t i, const IrOperation *other)
{
    if (choice->opcode == IR_OP_SELECT ||
        (i < other->num_blocks && other->blocks[i] == choice->blocks[i]))
        return other->operands[i];
    for (uint32_t j = 0; j < other->num_blocks; j++)
        if (other->blocks[j] == choice->blocks[i])
            return other->operands[j];
    return nullptr;
}

/* Tries each operand of a phi or select against `b`, or against its partner in `b`. */
static Overlap compare_choices(AliasAnalysis *aa, Access a, Access b, bool in_step)
{
    const IrOperation *choice = a.pointer->op;
    uint32_t first = choice->opcode == IR_OP_SELECT;
    Overlap all = OVERLAP_NONE;
    for (uint32_t i = first; i < choice->num_operands && all != OVERLAP_MAYBE; i++) {
        const IrValue *other = in_step ? partner_of(choice, i, b.pointer->op) : b.pointer->value;
        if (!other)
            return OVERLAP_MAYBE;
        Overlap one =
            compare(aa, access_at(aa, choice->operands[i], a.size), access_at(aa, other, b.size));
        all = i == first ? one : either(all, one);
    }
    return all;
}

static Overlap compare_select(AliasAnalysis *aa, Access a, Access b)
{
    return compare_choices(
        aa, a, b,
        is_a(b.pointer, IR_OP_SELECT) &&
            same_value(aa, a.pointer->op->operands[0], b.pointer->op->operands[0]));
}

typedef struct {
    bool advances; /* some operand is an offset from the phi itself */
    bool is_simple;
} PhiShape;

/* Simple means that it has a start, and that a start which is another phi is the only one. */
static PhiShape shape_of(AliasAnalysis *aa, const Pointer *phi)
{
    PhiShape shape = {};
    const IrValue *start = nullptr, *inner = nullptr;
    bool has_other_starts = false;
    for (uint32_t i = 0; i < phi->op->num_operands; i++) {
        const IrValue *operand = phi->op->operands[i];
        if (operand == phi->value)
            continue;
        if (operation_if(aa, operand, IR_OP_PHI)) {
            if (inner && inner != operand)
                return shape;
            inner = operand;
        }
        if (pointer_root(aa, operand) == phi->value) {
            shape.advances = true;
        } else {
            has_other_starts |= start && start != operand;
            start = operand;
        }
    }
    shape.is_simple = start && !(inner && has_other_starts);
    return shape;
}

static Overlap compare_phi(AliasAnalysis *aa, Access a, Access b)
{
    const Pointer *phi = a.pointer;
    if (is_a(b.pointer, IR_OP_PHI) && !aa->spans_iterations &&
        ir_as_instruction(phi->value)->block == ir_as_instruction(b.pointer->value)->block)
        return compare_choices(aa, a, b, true);
    PhiShape shape = shape_of(aa, phi);
    if (!shape.is_simple)
        return OVERLAP_MAYBE;
    bool was_spanning = aa->spans_iterations, is_first = true;
    aa->spans_iterations = true;
    Overlap all = OVERLAP_NONE;
    for (uint32_t i = 0; i < phi->op->num_operands && all != OVERLAP_MAYBE; i++) {
        const IrValue *start = phi->op->operands[i];
        if (start == phi->value || pointer_root(aa, start) == phi->value)
            continue;
        Overlap one = compare(aa, access_at(aa, start, shape.advances ? UNKNOWN_SIZE : a.size), b);
        all = is_first && !shape.advances ? one : either(all, one);
        is_first = false;
    }
    aa->spans_iterations = was_spanning;
    return all;
}

static const struct {
    IrOpcode opcode;
    Overlap (*compare)(AliasAnalysis *aa, Access a, Access b);
} methods[] = {
    {IR_OP_GEP, compare_addresses},
    {IR_OP_PHI, compare_phi},
    {IR_OP_SELECT, compare_select},
};

static Overlap compare_by_structure(AliasAnalysis *aa, Access a, Access b)
{
    Overlap overlap = OVERLAP_MAYBE;
    aa->depth++;
    for (size_t i = 0; i < COUNT_OF(methods) && overlap == OVERLAP_MAYBE; i++) {
        if (is_a(a.pointer, methods[i].opcode))
            overlap = methods[i].compare(aa, a, b);
        else if (is_a(b.pointer, methods[i].opcode))
            overlap = methods[i].compare(aa, b, a);
    }
    aa->depth--;
    return overlap;
}

static Verdict *verdict_on(AliasAnalysis *aa, Access a, Access b)
{
    Verdict fresh = {.question = {a, b, aa->spans_iterations}};
    if ((uintptr_t)a.pointer > (uintptr_t)b.pointer)
        SWAP(fresh.question.a, fresh.question.b);
    Str key = {(const char *)&fresh.question, sizeof fresh.question};
    const MapValue *known = str_map_find(&aa->verdicts, key);
    if (known)
        return known->pointer;
    Verdict *verdict = arena_copy(aa->arena, &fresh, sizeof fresh);
    key.ptr = (const char *)&verdict->question;
    str_map_insert(aa->arena, &aa->verdicts, key, nullptr)->pointer = verdict;
    return verdict;
}

static Overlap compare_by_induction(AliasAnalysis *aa, Access a, Access b)
{
    Verdict *verdict = verdict_on(aa, a, b);
    if (verdict->is_valid) {
        verdict->was_assumed |= verdict->is_open;
        return verdict->overlap;
    }
    verdict->overlap = OVERLAP_NONE;
    verdict->is_valid = verdict->is_open = true;
    verdict->was_assumed = false;
    uint32_t older = aa->provisional.len;
    verdict->overlap = compare_by_structure(aa, a, b);
    verdict->is_open = false;
    if (verdict->was_assumed && verdict->overlap != OVERLAP_NONE) {
        verdict->overlap = OVERLAP_MAYBE;
        while (aa->provisional.len > older)
            VEC_POP(&aa->provisional)->is_valid = false;
    }
    if (verdict->overlap != OVERLAP_MAYBE)
        VEC_PUSH(aa->arena, &aa->provisional, verdict);
    return verdict->overlap;
}

static bool is_choice(const Pointer *pointer)
{
    return is_a(pointer, IR_OP_PHI) || is_a(pointer, IR_OP_SELECT);
}

static Overlap compare(AliasAnalysis *aa, Access a, Access b)
{
    if (!a.size || !b.size || a.pointer->is_undefined || b.pointer->is_undefined)
        return OVERLAP_NONE;
    if (a.pointer == b.pointer && same_value(aa, a.pointer->value, b.pointer->value))
        return OVERLAP_SAME_START;
    if (objects_exclude(aa, a, b) || objects_exclude(aa, b, a))
        return OVERLAP_NONE;
    if (aa->depth == MAX_DEPTH || ++aa->steps > MAX_QUERY_STEPS)
        return OVERLAP_MAYBE;
    if (a.size == UNKNOWN_SIZE || b.size == UNKNOWN_SIZE)
        a.size = b.size = UNKNOWN_SIZE;
    if (is_choice(a.pointer) || is_choice(b.pointer))
        return compare_by_induction(aa, a, b);
    return compare_by_structure(aa, a, b);
}

bool accesses_may_overlap(AliasAnalysis *aa, Access a, Access b)
{
    aa->steps = aa->provisional.len = 0;
    return compare(aa, a, b) != OVERLAP_NONE;
}
