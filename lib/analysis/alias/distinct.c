/* Proofs that an integer is not zero, or that two differ. */
#include "lib/analysis/alias/integers.h"

enum {
    MAX_TESTS = 20, /* uses of a value that are searched for a guarding branch */
    MAX_LOOK_AHEAD = 14,
};

typedef struct {
    AliasAnalysis *aa;
    const IrInstruction *place;
    unsigned depth;
} Proof;

static bool differ(Proof p, const IrValue *a, const IrValue *b);
static bool non_zero(Proof p, const IrValue *value);

static Proof deeper(Proof p)
{
    p.depth++;
    return p;
}

static bool excludes_zero(Range range)
{
    return range.without_sign.min > 0;
}

static bool cannot_wrap(const IrOperation *op)
{
    return op->flags & (IR_FLAG_NUW | IR_FLAG_NSW);
}

static bool has_no_sign(Proof p, const IrValue *value)
{
    uint32_t bits = small_width(p.aa, value);
    return bits && known_bits(p.aa, value, p.depth).zeros >> (bits - 1);
}

/* Whether the place is reached only where `condition`, or a conjunction with it, was `outcome`. */
static bool is_guarded_by(Proof p, const IrValue *condition, bool outcome)
{
    for (const IrUse *use = ir_uses(p.aa->body, condition); use; use = use->next) {
        const IrOperation *op = ir_operation(p.aa->body, use->user);
        int64_t otherwise;
        bool is_conjunction = op->opcode == IR_OP_AND ||
                              (op->opcode == IR_OP_SELECT &&
                               integer_constant(op->operands[2], &otherwise) && !otherwise);
        if (is_conjunction
                ? outcome && p.depth < MAX_INTEGER_DEPTH &&
                      is_guarded_by(deeper(p), use->user, true)
                : is_two_way_branch(op) && edge_dominates(p.aa, ir_as_instruction(use->user)->block,
                                                          !outcome, p.place->block))
            return true;
    }
    return false;
}

/* Whether `instr` runs whenever the place is reached. */
static bool is_sure_to_run(Proof p, const IrInstruction *instr)
{
    if (instr->block != p.place->block || instr->index < p.place->index)
        return block_dominates(p.aa, instr->block, p.place->block);
    if (instr->index - p.place->index > MAX_LOOK_AHEAD)
        return false;
    for (uint32_t i = p.place->index; i < instr->index; i++)
        if (ir_is_call(ir_instruction_at(p.aa->body, i)->opcode))
            return false;
    return true;
}

/* Whether a branch has ruled zero out, or a division by the value would make it undefined. */
static bool was_tested(Proof p, const IrValue *value, uint32_t bits)
{
    p.depth = 0;
    unsigned seen = 0;
    for (const IrUse *use = ir_uses(p.aa->body, value); use && seen++ < MAX_TESTS;
         use = use->next) {
        const IrInstruction *user = ir_as_instruction(use->user);
        if (user->opcode >= IR_OP_UDIV && user->opcode <= IR_OP_SREM && use->position == 1 &&
            is_sure_to_run(p, user))
            return true;
        const IrOperation *test = operation_if(p.aa, use->user, IR_OP_ICMP);
        if (!test)
            continue;
        int64_t bound;
        Str predicate = test->predicate;
        if (use->position == 1 || !integer_constant(test->operands[1], &bound)) {
            /* What is above any unsigned number is above zero. */
            bool is_above = str_is(predicate, use->position ? "ult" : "ugt");
            if ((is_above || str_is(predicate, use->position ? "uge" : "ule")) &&
                is_guarded_by(p, use->user, is_above))
                return true;
            continue;
        }
        bool outcome = excludes_zero(range_where(predicate, true, bound, bits));
        if (excludes_zero(range_where(predicate, outcome, bound, bits)) &&
            is_guarded_by(p, use->user, outcome))
            return true;
    }
    return false;
}

static bool keeps_away_from_zero(Recurrence r)
{
    int64_t start, step = 0;
    bool has_step = integer_constant(r.step, &step);
    if (!integer_constant(r.start, &start) || !start)
        return false;
    if (r.update->opcode == IR_OP_ADD)
        return r.update->flags & IR_FLAG_NUW ||
               (cannot_wrap(r.update) && has_step && (start < 0) == (step < 0));
    return cannot_wrap(r.update) &&
           (r.update->opcode == IR_OP_SHL || (r.update->opcode == IR_OP_MUL && step));
}

static bool phi_is_non_zero(Proof p, const IrValue *phi, uint32_t bits)
{
    Recurrence recurrence;
    if (find_recurrence(p.aa, phi, &recurrence) && keeps_away_from_zero(recurrence))
        return true;
    const IrOperation *op = ir_operation(p.aa->body, phi);
    p.depth = MAX(p.depth, MAX_INTEGER_DEPTH - 1);
    for (uint32_t i = 0; i < op->num_operands; i++) {
        p.place =
            op->blocks[i]->end ? ir_instruction_at(p.aa->body, op->blocks[i]->end - 1) : nullptr;
        if (op->operands[i] != phi && !excludes_zero(range_on_edge(p.aa, phi, i, bits)) &&
            !non_zero(p, op->operands[i]))
            return false;
    }
    return true;
}

static bool result_is_non_zero(Proof p, const IrOperation *op)
{
    const IrValue *a = op->num_operands ? op->operands[0] : nullptr;
    const IrValue *b = op->num_operands > 1 ? op->operands[1] : nullptr;
    int64_t number = 0;
    switch (op->opcode) {
    case IR_OP_ZEXT:
    case IR_OP_SEXT:
        return non_zero(p, a);
    case IR_OP_TRUNC:
    case IR_OP_SHL:
        return cannot_wrap(op) && non_zero(p, a);
    case IR_OP_LSHR:
    case IR_OP_ASHR:
    case IR_OP_UDIV:
    case IR_OP_SDIV:
        return op->flags & IR_FLAG_EXACT && non_zero(p, a);
    case IR_OP_ADD:
        return (op->flags & IR_FLAG_NUW || (has_no_sign(p, a) && has_no_sign(p, b))) &&
               (non_zero(p, b) || non_zero(p, a));
    case IR_OP_OR:
        return non_zero(p, b) || non_zero(p, a);
    case IR_OP_MUL:
        return (cannot_wrap(op) || known_bits(p.aa, b, p.depth).ones & 1) && non_zero(p, a) &&
               non_zero(p, b);
    case IR_OP_SUB:
    case IR_OP_XOR:
        return (integer_constant(a, &number) && !number && non_zero(p, b)) || differ(p, a, b);
    case IR_OP_SELECT:
        return non_zero(p, b) && non_zero(p, op->operands[2]);
    case IR_OP_CALL:
        return b && ir_calls_intrinsic(op->call, "llvm.umax") && (non_zero(p, b) || non_zero(p, a));
    default:
        return false;
    }
}

static bool non_zero(Proof p, const IrValue *value)
{
    uint32_t bits = small_width(p.aa, value);
    int64_t number = 0;
    if (!bits || value->kind == IR_VALUE_CONSTANT)
        return bits && integer_constant(value, &number) && number;
    if (excludes_zero(declared_range(p.aa, value, bits)))
        return true;
    if (p.depth >= MAX_INTEGER_DEPTH || ++p.aa->steps > MAX_QUERY_STEPS)
        return false;
    const IrOperation *op = ir_operation(p.aa->body, value);
    if (op && (op->opcode == IR_OP_PHI ? phi_is_non_zero(deeper(p), value, bits)
                                       : result_is_non_zero(deeper(p), op)))
        return true;
    return known_bits(p.aa, value, p.depth).ones || (p.place && was_tested(p, value, bits));
}

static bool adds_or_flips(const IrOperation *op)
{
    return op->opcode == IR_OP_ADD || op->opcode == IR_OP_XOR ||
           (op->opcode == IR_OP_OR && op->flags & IR_FLAG_DISJOINT);
}

/* If `x` and `y` apply one reversible function to two values, finds those. */
static bool undo_both(const IrOperation *x, const IrOperation *y, const IrValue **a,
                      const IrValue **b)
{
    *a = x->num_operands ? x->operands[0] : nullptr;
    *b = y->num_operands ? y->operands[0] : nullptr;
    if (x->opcode == IR_OP_ZEXT || x->opcode == IR_OP_SEXT)
        return true;
    if (!ir_is_binary(x->opcode))
        return false;
    bool commutes = adds_or_flips(x) && adds_or_flips(y);
    for (unsigned i = 0; i < 4; i++) {
        unsigned left = i / 2, right = i % 2;
        if (x->operands[left] == y->operands[right] &&
            (commutes || (x->opcode == IR_OP_SUB && left == right))) {
            *a = x->operands[!left];
            *b = y->operands[!right];
            return true;
        }
    }
    int64_t factor = 0;
    uint32_t shared = x->operands[1] == y->operands[1] ? x->flags & y->flags : 0;
    if (x->opcode == IR_OP_MUL)
        return shared && integer_constant(x->operands[1], &factor) && factor;
    return shared && x->opcode >= IR_OP_SHL && x->opcode <= IR_OP_ASHR;
}

/* Two counters that take the same steps differ if they start differently. */
static bool run_in_step(Proof p, const IrValue *x, const IrValue *y, const IrValue **a,
                        const IrValue **b)
{
    Recurrence r, s;
    if (ir_as_instruction(x)->block != ir_as_instruction(y)->block ||
        !find_recurrence(p.aa, x, &r) || !find_recurrence(p.aa, y, &s) ||
        r.update->opcode != s.update->opcode || !undo_both(r.update, s.update, a, b) || *a != x ||
        *b != y)
        return false;
    const IrOperation *first = ir_operation(p.aa->body, x), *second = ir_operation(p.aa->body, y);
    *a = r.start;
    *b = s.start;
    return first->blocks[first->operands[0] != r.start] ==
           second->blocks[second->operands[0] != s.start];
}

/* Whether `changed` is `value` after a step that cannot leave it as it was. */
static bool is_altered(Proof p, const IrValue *changed, const IrValue *value)
{
    const IrOperation *op = ir_operation(p.aa->body, changed);
    if (op && op->opcode == IR_OP_SELECT)
        return differ(p, op->operands[1], value) && differ(p, op->operands[2], value);
    if (!op || !ir_is_binary(op->opcode))
        return false;
    if (adds_or_flips(op))
        return (op->operands[0] == value || op->operands[1] == value) &&
               non_zero(p, op->operands[op->operands[0] == value]);
    int64_t by;
    return (op->opcode == IR_OP_MUL || op->opcode == IR_OP_SHL) && cannot_wrap(op) &&
           op->operands[0] == value && integer_constant(op->operands[1], &by) && by &&
           (by != 1 || op->opcode == IR_OP_SHL) && non_zero(p, value);
}

static bool differ(Proof p, const IrValue *a, const IrValue *b)
{
    uint32_t bits = small_width(p.aa, a);
    if (a == b || !bits || bits != small_width(p.aa, b) || p.depth >= MAX_INTEGER_DEPTH ||
        ++p.aa->steps > MAX_QUERY_STEPS)
        return false;
    const IrOperation *x = ir_operation(p.aa->body, a), *y = ir_operation(p.aa->body, b);
    if (x && y && x->opcode == y->opcode) {
        const IrValue *inner_a, *inner_b;
        if (x->opcode == IR_OP_PHI ? run_in_step(p, a, b, &inner_a, &inner_b)
                                   : undo_both(x, y, &inner_a, &inner_b))
            return differ(deeper(p), inner_a, inner_b);
        if (x->opcode == IR_OP_SELECT && x->operands[0] == y->operands[0])
            return differ(deeper(p), x->operands[1], y->operands[1]) &&
                   differ(deeper(p), x->operands[2], y->operands[2]);
    }
    KnownBits s = known_bits(p.aa, a, p.depth), t = known_bits(p.aa, b, p.depth);
    return s.zeros & t.ones || s.ones & t.zeros || is_altered(deeper(p), a, b) ||
           is_altered(deeper(p), b, a);
}

bool is_never_zero(AliasAnalysis *aa, const IrValue *value, const IrInstruction *place)
{
    return non_zero((Proof){aa, place, 0}, value);
}

bool are_never_equal(AliasAnalysis *aa, const IrValue *a, const IrValue *b,
                     const IrInstruction *place)
{
    return differ((Proof){aa, place, 0}, a, b);
}
