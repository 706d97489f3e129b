/* Bounds on an index, from the one instruction that computes it and from its known bits. */
#include "lib/analysis/alias/integers.h"

static Range any_value(uint32_t bits)
{
    return (Range){signed_span(bits), unsigned_span(bits)};
}

/* `span` moved by whole turns so that it lies in `window`; all of that if it will not fit. */
static Span wrap_into(Span span, Span window)
{
    Exact turn = window.max - window.min + 1;
    Exact start = (span.min - window.min) % turn;
    start += window.min + (start < 0 ? turn : 0);
    Span moved = {start, start + (span.max - span.min)};
    return span_holds(window, moved) ? moved : window;
}

Range range_around(Span span, uint32_t bits)
{
    return (Range){wrap_into(span, signed_span(bits)), wrap_into(span, unsigned_span(bits))};
}

static Range range_meet(Range a, Range b)
{
    return (Range){span_meet(a.with_sign, b.with_sign), span_meet(a.without_sign, b.without_sign)};
}

static Span span_join(Span a, Span b)
{
    return (Span){MIN(a.min, b.min), MAX(a.max, b.max)};
}

static Range range_join(Range a, Range b)
{
    return (Range){span_join(a.with_sign, b.with_sign), span_join(a.without_sign, b.without_sign)};
}

/* From `first` upwards to just before `end`, wrapping if need be. */
static Range half_open(int64_t first, int64_t end, uint32_t bits)
{
    uint64_t last = ((uint64_t)end - (uint64_t)first - 1) & low_bits_mask(bits);
    return range_around((Span){first, (Exact)first + last}, bits);
}

/* `text` is as in range(i32 0, 64). */
static Range parse_range(Str text, uint32_t bits)
{
    int64_t first, end;
    str_split(&text, ' ');
    if (!str_to_i64(str_trim(str_split(&text, ',')), &first) || !str_to_i64(str_trim(text), &end))
        return any_value(bits);
    return half_open(first, end, bits);
}

Range declared_range(AliasAnalysis *aa, const IrValue *value, uint32_t bits)
{
    if (value->kind == IR_VALUE_ARGUMENT)
        return parse_range(ir_attribute_value(((const IrArgument *)value)->attributes, "range"),
                           bits);
    const IrOperation *op = ir_operation(aa->body, value);
    if (!op || (!op->call && op->opcode != IR_OP_LOAD))
        return any_value(bits);
    Range range = any_value(bits);
    const Metadata *node = ir_attachment(aa->body, value, "range");
    MdElements ends = node ? md_elements(aa->body, node) : (MdElements){};
    for (uint32_t i = 0; i + 1 < ends.len; i += 2) {
        int64_t first, end;
        if (!ends.data[i].constant || !integer_constant(ends.data[i].constant, &first) ||
            !ends.data[i + 1].constant || !integer_constant(ends.data[i + 1].constant, &end))
            return any_value(bits);
        Range part = half_open(first, end, bits);
        range = i ? range_join(range, part) : part;
    }
    const IrAttribute *attribute =
        op->call ? ir_result_attribute(aa->body, op->call, "range") : nullptr;
    return attribute ? range_meet(range, parse_range(attribute->value, bits)) : range;
}

Range range_where(Str predicate, bool outcome, int64_t bound, uint32_t bits)
{
    if (predicate.len != 3)
        return str_is(predicate, "eq") == outcome
                   ? range_around((Span){bound, bound}, bits)
                   : half_open((int64_t)((uint64_t)bound + 1), bound, bits);
    bool is_signed = predicate.ptr[0] == 's';
    bool is_below = (predicate.ptr[1] == 'l') == outcome;
    bool is_strict = (predicate.ptr[2] == 't') == outcome;
    Span all = is_signed ? signed_span(bits) : unsigned_span(bits);
    Exact limit = is_signed ? bound : (Exact)((uint64_t)bound & low_bits_mask(bits));
    Span side = is_below ? (Span){all.min, limit - is_strict} : (Span){limit + is_strict, all.max};
    return range_around(span_meet(all, side), bits);
}

/* A constant operand, read both ways. */
typedef struct {
    Exact with_sign, without_sign;
} Number;

static bool read_number(const IrValue *value, uint32_t bits, Number *number)
{
    int64_t word;
    if (!integer_constant(value, &word))
        return false;
    *number = (Number){word, (uint64_t)word & low_bits_mask(bits)};
    return true;
}

/* The results of `x op c`. */
static Span span_with_right(const IrOperation *op, Number c, uint32_t bits)
{
    Span s = signed_span(bits), u = unsigned_span(bits);
    Exact size = c.with_sign < 0 ? -c.with_sign : c.with_sign;
    switch (op->opcode) {
    case IR_OP_ADD:
        if (op->flags & IR_FLAG_NUW)
            return (Span){c.without_sign, u.max};
        return op->flags & IR_FLAG_NSW
                   ? span_meet(s, (Span){s.min + c.with_sign, s.max + c.with_sign})
                   : u;
    case IR_OP_AND:
        return (Span){0, c.without_sign};
    case IR_OP_OR:
        return (Span){c.without_sign, u.max};
    case IR_OP_ASHR:
        return c.without_sign < bits ? (Span){s.min >> (int)size, s.max >> (int)size} : u;
    case IR_OP_UDIV:
        return size ? (Span){0, u.max / c.without_sign} : u;
    case IR_OP_SDIV:
        return size > 1 ? (Span){MIN(s.min / c.with_sign, s.max / c.with_sign),
                                 MAX(s.min / c.with_sign, s.max / c.with_sign)}
                        : u;
    case IR_OP_UREM:
        return size ? (Span){0, c.without_sign - 1} : u;
    case IR_OP_SREM:
        return size ? (Span){1 - size, size - 1} : u;
    default:
        return u;
    }
}

/* The results of `c op x`. */
static Span span_with_left(const IrOperation *op, Number c, uint32_t bits)
{
    Span s = signed_span(bits), u = unsigned_span(bits);
    switch (op->opcode) {
    case IR_OP_SUB:
        if (op->flags & IR_FLAG_NUW)
            return (Span){0, c.without_sign};
        return op->flags & IR_FLAG_NSW
                   ? span_meet(s, (Span){c.with_sign - s.max, c.with_sign - s.min})
                   : u;
    case IR_OP_LSHR:
    case IR_OP_UDIV:
    case IR_OP_UREM:
        return (Span){0, c.without_sign};
    case IR_OP_ASHR:
    case IR_OP_SREM:
        return (Span){MIN(c.with_sign, 0), MAX(c.with_sign, 0)};
    case IR_OP_SDIV:
        return (Span){MIN(c.with_sign, -c.with_sign), MAX(c.with_sign, -c.with_sign)};
    case IR_OP_SHL:
        if (op->flags & IR_FLAG_NUW)
            return (Span){c.without_sign, u.max};
        return op->flags & IR_FLAG_NSW && c.with_sign >= 0 ? (Span){c.with_sign, s.max} : u;
    default:
        return u;
    }
}

static const struct {
    const char *intrinsic;
    Str predicate; /* which the result has to a constant operand */
} clamps[] = {
    {"llvm.umin", STR_INIT("ule")},     {"llvm.umax", STR_INIT("uge")},
    {"llvm.smin", STR_INIT("sle")},     {"llvm.smax", STR_INIT("sge")},
    {"llvm.uadd.sat", STR_INIT("uge")},
};

static Range range_of_intrinsic(const IrOperation *op, uint32_t bits)
{
    const IrCall *call = op->call;
    if (ir_calls_intrinsic(call, "llvm.ctpop") || ir_calls_intrinsic(call, "llvm.ctlz") ||
        ir_calls_intrinsic(call, "llvm.cttz")) {
        int64_t zero_is_poison = 0;
        if (op->num_operands == 2)
            integer_constant(op->operands[1], &zero_is_poison);
        return range_around((Span){0, bits - (zero_is_poison != 0)}, bits);
    }
    int64_t bound;
    for (size_t i = 0; op->num_operands == 2 && i < COUNT_OF(clamps); i++)
        if (ir_calls_intrinsic(call, clamps[i].intrinsic) &&
            (integer_constant(op->operands[0], &bound) ||
             integer_constant(op->operands[1], &bound)))
            return range_where(clamps[i].predicate, true, bound, bits);
    return any_value(bits);
}

static Range range_of(AliasAnalysis *aa, const IrValue *value, uint32_t bits, unsigned depth)
{
    Number c;
    if (read_number(value, bits, &c))
        return range_around((Span){c.with_sign, c.with_sign}, bits);
    const IrOperation *op = ir_operation(aa->body, value);
    if (op && ir_is_binary(op->opcode)) {
        if (read_number(op->operands[1], bits, &c))
            return range_around(span_with_right(op, c, bits), bits);
        if (read_number(op->operands[0], bits, &c))
            return range_around(span_with_left(op, c, bits), bits);
    }
    if (op && op->opcode == IR_OP_SELECT && depth + 1 < MAX_INTEGER_DEPTH)
        return range_join(range_of(aa, op->operands[1], bits, depth + 1),
                          range_of(aa, op->operands[2], bits, depth + 1));
    Range declared = declared_range(aa, value, bits);
    return op && op->call ? range_meet(declared, range_of_intrinsic(op, bits)) : declared;
}

Span index_span(AliasAnalysis *aa, const Index *index, uint32_t bits)
{
    uint32_t width = small_width(aa, index->value);
    Range range = any_value(index->kept_bits);
    if (width) {
        range = range_of(aa, index->value, width, 0);
        KnownBits known = known_bits(aa, index->value, 0);
        /* LLVM keeps one interval, and prefers the signed one once it knows any bit. */
        if (known.zeros || known.ones) {
            Range by_bits = range_of_bits(known, width);
            bool is_non_negative = by_bits.with_sign.min >= 0;
            range = range_around(span_meet(by_bits.with_sign,
                                           is_non_negative ? range.without_sign : range.with_sign),
                                 width);
        }
        if (index->kept_bits < width)
            range = range_around(range.with_sign, index->kept_bits);
    }
    if (index->is_non_negative) {
        Span positive = {0, signed_span(index->kept_bits).max};
        return span_meet(span_meet(positive, range.with_sign), range.without_sign);
    }
    if (index->signed_bits == bits)
        return range.with_sign;
    if (index->signed_bits == index->kept_bits)
        return range.without_sign;
    return range_around(range.with_sign, index->signed_bits).without_sign;
}
