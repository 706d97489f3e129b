/* Given the distance between two pointers as offset + terms, tries to show that the accesses miss
 * each other whatever the terms are. `size` belongs to the access at that distance, and
 * `other_size` to the one at distance zero. */
#include "lib/analysis/alias/integers.h"

typedef struct {
    AliasAnalysis *aa;
    const Address *distance;
    Exact offset, modulus;
    uint64_t size, other_size;
} Gap;

static Exact magnitude(Exact number)
{
    return number < 0 ? -number : number;
}

static Exact remainder_of(Exact number, Exact divisor)
{
    Exact rest = number % divisor;
    return rest < 0 ? rest + divisor : rest;
}

static Exact scale_of(const Gap *gap, const Term *term)
{
    return sign_extend(term->scale, gap->distance->bits);
}

/* Whether `length` bytes from `start` miss the other access, on a circle of `period` bytes. */
static bool fits_between(const Gap *gap, Exact start, Exact length, Exact period)
{
    start = remainder_of(start, period);
    return start >= gap->other_size && start + length <= period;
}

/* Different fields of the elements of one array. */
static bool strides_separate(const Gap *gap)
{
    uint64_t period = 0;
    VEC_FOR_EACH(term, &gap->distance->terms) {
        /* A product that may wrap keeps only its factors of two. */
        uint64_t stride = term->no_signed_wrap ? (uint64_t)magnitude(scale_of(gap, term))
                                               : term->scale & -term->scale;
        while (stride) {
            period %= stride;
            SWAP(period, stride);
        }
    }
    return period && fits_between(gap, gap->offset, gap->size, period);
}

static Span span_of_term(const Gap *gap, const Term *term)
{
    Span whole = signed_span(gap->distance->bits);
    Span index = index_span(gap->aa, &term->index, gap->distance->bits);
    Exact scale = term->is_subtracted ? -scale_of(gap, term) : scale_of(gap, term);
    Span product = {index.min * scale, index.max * scale};
    if (scale < 0)
        SWAP(product.min, product.max);
    if (term->is_subtracted)
        whole = (Span){-whole.max, -whole.min};
    return term->no_signed_wrap || span_holds(whole, product) ? span_meet(whole, product) : whole;
}

/* An index that cannot reach as far as the other access. */
static bool bounds_separate(const Gap *gap)
{
    Span total = {gap->offset, gap->offset};
    VEC_FOR_EACH(term, &gap->distance->terms) {
        Span span = span_of_term(gap, term);
        total = (Span){total.min + span.min, total.max + span.max};
    }
    return fits_between(gap, total.min, total.max - total.min + gap->size, gap->modulus);
}

/* Whether different values of the index give different products. */
static bool scales_faithfully(const Gap *gap, const Term *term)
{
    uint32_t bits = gap->distance->bits, kept = term->index.kept_bits;
    return kept == ir_value_type(gap->aa->body, term->index.value)->bits &&
           (term->no_signed_wrap || (kept < bits && fits_unsigned(term->scale, bits - kept)));
}

/* Whether the terms are scale * (x - y). */
static bool is_scaled_difference(const Gap *gap, const Term *x, const Term *y)
{
    Exact sum =
        scale_of(gap, x) + (x->is_subtracted == y->is_subtracted ? 1 : -1) * scale_of(gap, y);
    return !remainder_of(sum, gap->modulus) && same_conversion(gap->aa, &x->index, &y->index) &&
           x->index.kept_bits == ir_value_type(gap->aa->body, x->index.value)->bits;
}

/* a[i] and a[0] where i is not 0, or a[i] and a[j] where i is not j. */
static bool one_stride_separates(const Gap *gap)
{
    const Term *x = &gap->distance->terms.data[0];
    Exact stride = magnitude(scale_of(gap, x));
    if (gap->distance->terms.len > 2 || stride - gap->offset < gap->size ||
        stride + gap->offset < gap->other_size || !scales_faithfully(gap, x))
        return false;
    const IrInstruction *place = ir_as_instruction(x->address);
    if (gap->distance->terms.len == 1)
        return is_never_zero(gap->aa, x->index.value, place);
    const Term *y = x + 1;
    place = place ? place : ir_as_instruction(y->address);
    return !gap->aa->spans_iterations && is_scaled_difference(gap, x, y) &&
           scales_faithfully(gap, y) &&
           are_never_equal(gap->aa, x->index.value, y->index.value, place);
}

/* a[extend(i + 1)] and a[extend(i)]: even if the sum wraps, the two are at least one apart. */
static bool narrow_offsets_separate(const Gap *gap)
{
    const Term *x = &gap->distance->terms.data[0];
    if (gap->distance->terms.len != 2 || !is_scaled_difference(gap, x, x + 1))
        return false;
    uint32_t bits = x->index.kept_bits;
    Linear a = linear_form(gap->aa, x[0].index.value, bits, false);
    Linear b = linear_form(gap->aa, x[1].index.value, bits, false);
    if (a.scale != b.scale || !same_conversion(gap->aa, &a.index, &b.index) ||
        !same_value(gap->aa, a.index.value, b.index.value))
        return false;
    Exact steps = magnitude(sign_extend(a.offset - b.offset, bits));
    Exact bytes = remainder_of(steps * magnitude(scale_of(gap, x)), gap->modulus);
    return bytes >= MAX(gap->size, gap->other_size) + magnitude(gap->offset);
}

bool distance_separates(AliasAnalysis *aa, const Address *distance, uint64_t size,
                        uint64_t other_size)
{
    Gap gap = {
        aa,   distance,  sign_extend(distance->offset, distance->bits), (Exact)1 << distance->bits,
        size, other_size};
    if (!distance->terms.len)
        return gap.offset < 0 ? -gap.offset >= size : gap.offset >= other_size;
    if (distance->no_unsigned_wrap && distance->offset >= other_size)
        return true;
    return strides_separate(&gap) || bounds_separate(&gap) || one_stride_separates(&gap) ||
           narrow_offsets_separate(&gap);
}
