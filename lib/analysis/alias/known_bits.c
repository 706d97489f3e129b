/* Which bits of an integer are the same in every run. For most operations the high bits follow from
 * the bounds of the result, and the low bits from a rule of the operation's own. */
#include "lib/analysis/alias/integers.h"

#include <stdckdint.h>

static KnownBits both_hold(KnownBits a, KnownBits b)
{
    KnownBits all = {a.zeros | b.zeros, a.ones | b.ones};
    return all.zeros & all.ones ? a : all;
}

static KnownBits one_holds(KnownBits a, KnownBits b)
{
    return (KnownBits){a.zeros & b.zeros, a.ones & b.ones};
}

static KnownBits bits_under(uint64_t mask, uint64_t value)
{
    return (KnownBits){~value & mask, value & mask};
}

/* The leading bits that all numbers of the span share. */
static KnownBits bits_of_span(Span span, uint32_t bits)
{
    span = range_around(span, bits).without_sign;
    uint64_t differing = (uint64_t)(span.min ^ span.max);
    uint64_t unknown = differing ? low_bits_mask(highest_bit(differing) + 1) : 0;
    return bits_under(low_bits_mask(bits) & ~unknown, (uint64_t)span.min);
}

Range range_of_bits(KnownBits known, uint32_t bits)
{
    uint64_t most = ~known.zeros & low_bits_mask(bits);
    uint64_t free_sign = (most ^ known.ones) & UINT64_C(1) << (bits - 1);
    return (Range){
        {sign_extend(known.ones | free_sign, bits), sign_extend(most & ~free_sign, bits)},
        {known.ones, most}};
}

static unsigned trailing_ones(uint64_t word)
{
    return ~word ? lowest_bit(~word) : 64;
}

static KnownBits low_zeros(unsigned count, uint32_t bits)
{
    return (KnownBits){low_bits_mask(MIN(count, bits)), 0};
}

/* Subtraction adds the complement and a carry. A bit of the sum is known where both inputs are and
 * the least and the greatest sum agree on the carry into it. */
static KnownBits add(const IrOperation *op, KnownBits a, KnownBits b, uint32_t bits)
{
    Range x = range_of_bits(a, bits), y = range_of_bits(b, bits);
    bool subtracts = op->opcode == IR_OP_SUB;
    if (subtracts) {
        SWAP(b.zeros, b.ones);
        y = (Range){{-y.with_sign.max, -y.with_sign.min},
                    {-y.without_sign.max, -y.without_sign.min}};
    }
    uint64_t least = a.ones + b.ones + subtracts, greatest = ~a.zeros + ~b.zeros + subtracts;
    KnownBits sum =
        bits_under((a.zeros | a.ones) & (b.zeros | b.ones) & ~(least ^ greatest), least);
    if (op->flags & IR_FLAG_NUW) {
        Span span = {x.without_sign.min + y.without_sign.min,
                     x.without_sign.max + y.without_sign.max};
        sum = both_hold(sum, bits_of_span(span_meet(unsigned_span(bits), span), bits));
    }
    if (op->flags & IR_FLAG_NSW) {
        Span span = {x.with_sign.min + y.with_sign.min, x.with_sign.max + y.with_sign.max};
        sum = both_hold(sum, bits_of_span(span_meet(signed_span(bits), span), bits));
    }
    return sum;
}

static KnownBits at_most(Exact limit, uint32_t bits)
{
    return bits_of_span((Span){0, limit}, bits);
}

static KnownBits multiply(const IrOperation *op, KnownBits a, KnownBits b, uint32_t bits)
{
    unsigned a_zeros = trailing_ones(a.zeros), b_zeros = trailing_ones(b.zeros);
    unsigned exact =
        MIN(trailing_ones(a.zeros | a.ones) - a_zeros, trailing_ones(b.zeros | b.ones) - b_zeros);
    KnownBits product =
        bits_under(low_bits_mask(MIN(a_zeros + b_zeros + exact, bits)), a.ones * b.ones);
    uint64_t mask = low_bits_mask(bits), greatest;
    if (!ckd_mul(&greatest, ~a.zeros & mask, ~b.zeros & mask))
        product = both_hold(product, at_most(greatest, bits));
    bool same_sign = ((a.zeros & b.zeros) | (a.ones & b.ones)) >> (bits - 1) ||
                     op->operands[0] == op->operands[1];
    if (op->flags & IR_FLAG_NSW && same_sign)
        product = both_hold(product, at_most(signed_span(bits).max, bits));
    return product;
}

static KnownBits shift_by(const IrOperation *op, KnownBits a, unsigned by, uint32_t bits)
{
    uint64_t mask = low_bits_mask(bits), sign = UINT64_C(1) << (bits - 1);
    if (op->opcode == IR_OP_LSHR)
        return (KnownBits){a.zeros >> by | (mask & ~(mask >> by)), a.ones >> by};
    if (op->opcode == IR_OP_ASHR)
        return (KnownBits){(uint64_t)(sign_extend(a.zeros, bits) >> by) & mask,
                           (uint64_t)(sign_extend(a.ones, bits) >> by) & mask};
    KnownBits shifted = {(a.zeros << by | low_bits_mask(by)) & mask, a.ones << by & mask};
    if (!(op->flags & IR_FLAG_NSW))
        return shifted;
    if (op->flags & IR_FLAG_NUW && by)
        a = (KnownBits){sign, 0};
    return both_hold(shifted, (KnownBits){a.zeros & sign, a.ones & sign});
}

static KnownBits shift(const IrOperation *op, KnownBits a, KnownBits amount, uint32_t bits)
{
    KnownBits shared = {};
    bool is_first = true;
    for (unsigned by = 0; by < bits; by++) {
        if (by & amount.zeros || (by & amount.ones) != amount.ones)
            continue;
        KnownBits one = shift_by(op, a, by, bits);
        shared = is_first ? one : one_holds(shared, one);
        is_first = false;
    }
    return shared;
}

static KnownBits divide(const IrOperation *op, KnownBits a, KnownBits b, uint32_t bits)
{
    Range x = range_of_bits(a, bits), y = range_of_bits(b, bits);
    bool is_signed = op->opcode == IR_OP_SDIV || op->opcode == IR_OP_SREM;
    bool has_no_sign = !is_signed || (x.with_sign.min >= 0 && y.with_sign.min >= 0);
    if (op->opcode == IR_OP_UDIV || op->opcode == IR_OP_SDIV)
        return has_no_sign ? at_most(x.without_sign.max / MAX(y.without_sign.min, 1), bits)
                           : (KnownBits){};
    uint64_t kept = low_bits_mask(MIN(trailing_ones(b.zeros), bits - 1));
    KnownBits rest = {a.zeros & kept, a.ones & kept};
    if (!has_no_sign)
        return x.with_sign.min >= 0 ? both_hold(rest, at_most(x.with_sign.max, bits)) : rest;
    Exact limit = y.without_sign.max - (y.without_sign.min == y.without_sign.max);
    return both_hold(rest, at_most(MAX(MIN(x.without_sign.max, limit), 0), bits));
}

static KnownBits of_binary(const IrOperation *op, KnownBits a, KnownBits b, uint32_t bits)
{
    switch (op->opcode) {
    case IR_OP_AND:
        return (KnownBits){a.zeros | b.zeros, a.ones & b.ones};
    case IR_OP_OR:
        return (KnownBits){a.zeros & b.zeros, a.ones | b.ones};
    case IR_OP_XOR:
        return bits_under((a.zeros | a.ones) & (b.zeros | b.ones), a.ones ^ b.ones);
    case IR_OP_ADD:
    case IR_OP_SUB:
        return add(op, a, b, bits);
    case IR_OP_MUL:
        return multiply(op, a, b, bits);
    case IR_OP_SHL:
    case IR_OP_LSHR:
    case IR_OP_ASHR:
        return shift(op, a, b, bits);
    default:
        return divide(op, a, b, bits);
    }
}

static KnownBits of_cast(AliasAnalysis *aa, const IrOperation *op, uint32_t bits, unsigned depth)
{
    uint32_t from = small_width(aa, op->operands[0]);
    if (!from)
        return (KnownBits){};
    KnownBits a = known_bits(aa, op->operands[0], depth + 1);
    if (op->flags & IR_FLAG_NON_NEGATIVE)
        a = both_hold(a, at_most(signed_span(from).max, from));
    if (op->opcode == IR_OP_SEXT)
        a = (KnownBits){(uint64_t)sign_extend(a.zeros, from), (uint64_t)sign_extend(a.ones, from)};
    else
        a.zeros |= ~low_bits_mask(from);
    return (KnownBits){a.zeros & low_bits_mask(bits), a.ones & low_bits_mask(bits)};
}

/* What `condition` being `outcome` says about `value`, if it compares that with a constant. */
static Range range_given(AliasAnalysis *aa, const IrValue *condition, bool outcome,
                         const IrValue *value, uint32_t bits)
{
    const IrOperation *test = operation_if(aa, condition, IR_OP_ICMP);
    int64_t bound;
    if (!test || test->operands[0] != value || !integer_constant(test->operands[1], &bound))
        return range_around(unsigned_span(bits), bits);
    return range_where(test->predicate, outcome, bound, bits);
}

Range range_on_edge(AliasAnalysis *aa, const IrValue *phi, uint32_t operand, uint32_t bits)
{
    const IrOperation *op = ir_operation(aa->body, phi);
    const IrOperation *branch = ir_terminator(aa->body, op->blocks[operand]);
    if (!branch || !is_two_way_branch(branch))
        return range_around(unsigned_span(bits), bits);
    return range_given(aa, branch->operands[0], branch->blocks[0] == ir_as_instruction(phi)->block,
                       op->operands[operand], bits);
}

static KnownBits of_select(AliasAnalysis *aa, const IrOperation *op, uint32_t bits, unsigned depth)
{
    KnownBits arms[2];
    for (unsigned i = 0; i < 2; i++) {
        const IrValue *arm = op->operands[i + 1];
        arms[i] = known_bits(aa, arm, depth + 1);
        /* An undefined value may pass the test and then be chosen as another. */
        if (arm->kind == IR_VALUE_ARGUMENT &&
            ir_has_attribute(((const IrArgument *)arm)->attributes, "noundef")) {
            Range given = range_given(aa, op->operands[0], i == 0, arm, bits);
            arms[i] = both_hold(arms[i], bits_of_span(given.without_sign, bits));
        }
    }
    return one_holds(arms[0], arms[1]);
}

bool find_recurrence(AliasAnalysis *aa, const IrValue *phi, Recurrence *recurrence)
{
    const IrOperation *op = ir_operation(aa->body, phi);
    for (unsigned i = 0; op->num_operands == 2 && i < 2; i++) {
        const IrOperation *update = ir_operation(aa->body, op->operands[i]);
        if (!update || !ir_is_binary(update->opcode))
            continue;
        bool commutes = update->opcode == IR_OP_ADD || update->opcode == IR_OP_MUL ||
                        update->opcode >= IR_OP_AND;
        if (update->operands[0] == phi || (commutes && update->operands[1] == phi)) {
            *recurrence = (Recurrence){op->operands[!i],
                                       update->operands[update->operands[0] == phi], update};
            return true;
        }
    }
    return false;
}

static KnownBits of_recurrence(AliasAnalysis *aa, Recurrence r, uint32_t bits, unsigned depth)
{
    KnownBits start = known_bits(aa, r.start, depth + 1);
    IrOpcode opcode = r.update->opcode;
    uint64_t sign = UINT64_C(1) << (bits - 1);
    if (opcode == IR_OP_SHL)
        return low_zeros(trailing_ones(start.zeros), bits);
    if (opcode == IR_OP_LSHR || opcode == IR_OP_UDIV || opcode == IR_OP_UREM ||
        (opcode == IR_OP_ASHR && start.zeros & sign))
        return at_most(range_of_bits(start, bits).without_sign.max, bits);
    if (opcode > IR_OP_MUL && opcode != IR_OP_AND && opcode != IR_OP_OR)
        return (KnownBits){};
    KnownBits step = known_bits(aa, r.step, depth + 1);
    KnownBits always = low_zeros(trailing_ones(start.zeros & step.zeros), bits);
    if (r.update->flags & IR_FLAG_NSW) {
        if (opcode == IR_OP_SUB)
            SWAP(step.zeros, step.ones);
        always.zeros |= start.zeros & step.zeros & sign;
        always.ones = opcode == IR_OP_MUL ? 0 : start.ones & step.ones & sign;
    }
    return always;
}

static KnownBits of_phi(AliasAnalysis *aa, const IrValue *phi, uint32_t bits, unsigned depth)
{
    Recurrence recurrence;
    KnownBits known = {};
    if (find_recurrence(aa, phi, &recurrence))
        known = of_recurrence(aa, recurrence, bits, depth);
    if (known.zeros || known.ones || depth + 1 >= MAX_INTEGER_DEPTH)
        return known;
    const IrOperation *op = ir_operation(aa->body, phi);
    bool is_first = true;
    for (uint32_t i = 0; i < op->num_operands; i++) {
        if (op->operands[i] == phi)
            continue;
        /* One level only, or the search would go round the loop. */
        KnownBits one = both_hold(known_bits(aa, op->operands[i], MAX_INTEGER_DEPTH - 1),
                                  bits_of_span(range_on_edge(aa, phi, i, bits).without_sign, bits));
        known = is_first ? one : one_holds(known, one);
        is_first = false;
    }
    return known;
}

static KnownBits of_extremum(KnownBits a, KnownBits b, Str name, uint32_t bits)
{
    Range x = range_of_bits(a, bits), y = range_of_bits(b, bits);
    Span s = name.ptr[0] == 's' ? x.with_sign : x.without_sign;
    Span t = name.ptr[0] == 's' ? y.with_sign : y.without_sign;
    Span result = name.ptr[2] == 'i' ? (Span){MIN(s.min, t.min), MIN(s.max, t.max)}
                                     : (Span){MAX(s.min, t.min), MAX(s.max, t.max)};
    return both_hold(one_holds(a, b), bits_of_span(result, bits));
}

static KnownBits of_call(AliasAnalysis *aa, const IrOperation *op, uint32_t bits, unsigned depth)
{
    static const char *const extrema[] = {"llvm.umin", "llvm.umax", "llvm.smin", "llvm.smax"};
    const IrCall *call = op->call;
    if (ir_calls_intrinsic(call, "llvm.ctpop") || ir_calls_intrinsic(call, "llvm.ctlz") ||
        ir_calls_intrinsic(call, "llvm.cttz"))
        return at_most(bits, bits);
    if (op->num_operands != 2)
        return (KnownBits){};
    int64_t minimum_is_poison;
    if (ir_calls_intrinsic(call, "llvm.abs") &&
        integer_constant(op->operands[1], &minimum_is_poison) && minimum_is_poison)
        return at_most(signed_span(bits).max, bits);
    for (size_t i = 0; i < COUNT_OF(extrema); i++)
        if (ir_calls_intrinsic(call, extrema[i]))
            return of_extremum(known_bits(aa, op->operands[0], depth + 1),
                               known_bits(aa, op->operands[1], depth + 1),
                               str_drop(str_of(extrema[i]), strlen("llvm.")), bits);
    return (KnownBits){};
}

static KnownBits work_out(AliasAnalysis *aa, const IrValue *value, uint32_t bits, unsigned depth)
{
    const IrOperation *op = ir_operation(aa->body, value);
    if (op && depth == MAX_INTEGER_DEPTH)
        return (KnownBits){};
    KnownBits declared = bits_of_span(declared_range(aa, value, bits).without_sign, bits);
    if (!op)
        return declared;
    if (op->call)
        return both_hold(declared, of_call(aa, op, bits, depth));
    if (ir_is_binary(op->opcode))
        return of_binary(op, known_bits(aa, op->operands[0], depth + 1),
                         known_bits(aa, op->operands[1], depth + 1), bits);
    if (op->opcode == IR_OP_TRUNC || op->opcode == IR_OP_ZEXT || op->opcode == IR_OP_SEXT)
        return of_cast(aa, op, bits, depth);
    if (op->opcode == IR_OP_SELECT)
        return of_select(aa, op, bits, depth);
    return op->opcode == IR_OP_PHI ? of_phi(aa, value, bits, depth) : declared;
}

KnownBits known_bits(AliasAnalysis *aa, const IrValue *value, unsigned depth)
{
    uint32_t bits = small_width(aa, value);
    int64_t number;
    if (!bits)
        return (KnownBits){};
    if (integer_constant(value, &number))
        return bits_under(low_bits_mask(bits), (uint64_t)number);
    /* Values are aligned to 8 bytes, which leaves room for the depth. */
    uint64_t key = (uintptr_t)value | depth;
    const MapValue *found = int_map_find(&aa->known_bits, key);
    if (found)
        return *(const KnownBits *)found->constant;
    KnownBits known = work_out(aa, value, bits, depth);
    int_map_insert(aa->arena, &aa->known_bits, key, nullptr)->constant =
        arena_copy(aa->arena, &known, sizeof known);
    return known;
}
