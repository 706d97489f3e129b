/* Writes a pointer as a base plus a sum of scaled integers, so that two can be subtracted. Sums are
 * computed modulo 2^64 and cut to their width at the end. */
#include "lib/analysis/alias/state.h"

enum {
    MAX_INDEX_STEPS = 6,
};

static uint32_t width_of(AliasAnalysis *aa, const IrValue *value)
{
    return (uint32_t)ir_value_type(aa->body, value)->bits;
}

static uint64_t convert_constant(const Index *index, int64_t number)
{
    return (uint64_t)sign_extend((uint64_t)number, index->kept_bits) &
           low_bits_mask(index->signed_bits);
}

static void multiply(Linear *form, uint64_t factor, bool no_signed_wrap, bool no_unsigned_wrap)
{
    if (factor == 1)
        return;
    /* (x + c) * f may fit where x * f does not. */
    form->no_signed_wrap &= no_signed_wrap && !form->offset;
    form->no_unsigned_wrap &= no_unsigned_wrap;
    form->scale *= factor;
    form->offset *= factor;
}

/* The same number in terms of the operand of the extension that computes it. */
static Index before_extension(AliasAnalysis *aa, Index index, const IrOperation *op)
{
    index.value = op->operands[0];
    uint32_t width = width_of(aa, index.value);
    if (width >= index.kept_bits || !width)
        return index;
    index.kept_bits = width;
    if (op->opcode == IR_OP_ZEXT) {
        index.signed_bits = width;
        index.is_non_negative = op->flags & IR_FLAG_NON_NEGATIVE;
    }
    return index;
}

static bool is_linear_step(const IrOperation *op)
{
    return op->opcode == IR_OP_ADD || op->opcode == IR_OP_SUB || op->opcode == IR_OP_MUL ||
           op->opcode == IR_OP_SHL || (op->opcode == IR_OP_OR && op->flags & IR_FLAG_DISJOINT);
}

static Linear expand(AliasAnalysis *aa, Index index, uint32_t bits, unsigned depth)
{
    Linear form = {index, 1, 0, true, true};
    int64_t number;
    if (depth == MAX_INDEX_STEPS)
        return form;
    if (integer_constant(index.value, &number))
        return (Linear){index, 0, convert_constant(&index, number), true, true};
    const IrOperation *op =
        ir_as_instruction(index.value) ? ir_operation(aa->body, index.value) : nullptr;
    if (op && (op->opcode == IR_OP_ZEXT || op->opcode == IR_OP_SEXT))
        return expand(aa, before_extension(aa, index, op), bits, depth + 1);
    if (!op || !is_linear_step(op) || !integer_constant(op->operands[1], &number))
        return form;

    bool nsw = op->opcode == IR_OP_OR || op->flags & IR_FLAG_NSW;
    bool nuw = op->opcode == IR_OP_OR || op->flags & IR_FLAG_NUW;
    uint64_t operand = convert_constant(&index, number) & low_bits_mask(bits);
    /* An extension passes through arithmetic only if that does not wrap in its sense. */
    if ((index.signed_bits > index.kept_bits && !nsw) || (bits > index.signed_bits && !nuw) ||
        (op->opcode == IR_OP_SHL && operand > bits))
        return form;
    if (index.kept_bits < op->type->bits)
        nsw = nuw = false;
    index.value = op->operands[0];
    index.is_non_negative &= op->opcode == IR_OP_SHL && nsw;
    form = expand(aa, index, bits, depth + 1);
    if (op->opcode == IR_OP_MUL) {
        multiply(&form, operand, nsw, nuw);
    } else {
        form.no_signed_wrap &= nsw;
        form.no_unsigned_wrap &= nuw && op->opcode != IR_OP_SUB;
        if (op->opcode == IR_OP_SHL) {
            form.scale = operand < 64 ? form.scale << operand : 0;
            form.offset = operand < 64 ? form.offset << operand : 0;
        } else {
            form.offset += op->opcode == IR_OP_SUB ? -operand : operand;
        }
    }
    form.scale &= low_bits_mask(bits);
    form.offset &= low_bits_mask(bits);
    return form;
}

Linear linear_form(AliasAnalysis *aa, const IrValue *value, uint32_t bits, bool is_non_negative)
{
    uint32_t width = MAX(width_of(aa, value), 1);
    return expand(aa, (Index){value, MIN(width, bits), bits, is_non_negative}, bits, 0);
}

bool same_conversion(AliasAnalysis *aa, const Index *a, const Index *b)
{
    return a->kept_bits == b->kept_bits && width_of(aa, a->value) == width_of(aa, b->value) &&
           (a->signed_bits == b->signed_bits || a->is_non_negative || b->is_non_negative);
}

static void add_variable(AliasAnalysis *aa, Address *address, Term term)
{
    for (uint32_t i = 0; i < address->terms.len; i++) {
        const Term *old = &address->terms.data[i];
        if (old->index.value == term.index.value && same_conversion(aa, &old->index, &term.index)) {
            term.scale += old->scale;
            term.no_signed_wrap = false;
            VEC_REMOVE(&address->terms, i);
            break;
        }
    }
    term.scale &= low_bits_mask(address->bits);
    if (term.scale)
        VEC_PUSH(aa->arena, &address->terms, term);
}

/* Adds the indices of a getelementptr. False if the size of a step is not known. */
static bool add_indices(AliasAnalysis *aa, Address *address, const IrOperation *gep,
                        const IrValue *whole)
{
    bool nusw = gep->flags & IR_FLAG_NUSW, nuw = gep->flags & IR_FLAG_NUW;
    address->is_in_bounds &= (gep->flags & IR_FLAG_IN_BOUNDS) != 0;
    address->no_unsigned_wrap &= nuw;
    const IrType *type = gep->source_type;
    for (uint32_t i = 1; i < gep->num_operands; i++) {
        int64_t number = -1;
        bool is_constant = integer_constant(gep->operands[i], &number);
        if (i > 1 && type->kind == IR_TYPE_STRUCT) {
            if ((uint64_t)number >= type->count)
                return false;
            address->offset += type->fields[number].offset;
            type = type->fields[number].type;
            continue;
        }
        if (i > 1)
            type = type->element;
        if (!type || !type->is_sized || (type->is_scalable && number))
            return false;
        if (is_constant) {
            address->offset += type->size * (uint64_t)number;
            continue;
        }
        Linear form = linear_form(aa, gep->operands[i], address->bits, nusw && nuw);
        multiply(&form, type->size, nusw, nuw);
        address->offset += form.offset;
        address->no_unsigned_wrap &= form.no_unsigned_wrap;
        add_variable(aa, address,
                     (Term){form.index, form.scale, form.no_signed_wrap, .address = whole});
    }
    return true;
}

static uint32_t index_width(AliasAnalysis *aa, const IrValue *pointer)
{
    return MIN(ir_index_bits(aa->fn->module, ir_value_address_space(aa->body, pointer)), 64);
}

const Address *address_of(AliasAnalysis *aa, Pointer *pointer)
{
    if (pointer->address)
        return pointer->address;
    const Address whole = {.base = pointer->value,
                           .bits = index_width(aa, pointer->value),
                           .is_in_bounds = true,
                           .no_unsigned_wrap = true};
    Address address = whole;
    for (unsigned steps = 0; steps < MAX_POINTER_STEPS; steps++) {
        const IrValue *source = pointer_source(aa, address.base);
        if (!source || (operation_if(aa, address.base, IR_OP_ADDRSPACE_CAST) &&
                        index_width(aa, source) != address.bits))
            break;
        const IrOperation *gep = operation_if(aa, address.base, IR_OP_GEP);
        if (gep && !add_indices(aa, &address, gep, pointer->value)) {
            address = whole;
            break;
        }
        address.base = source;
    }
    address.offset &= low_bits_mask(address.bits);
    return pointer->address = arena_copy(aa->arena, &address, sizeof address);
}

static void subtract_term(AliasAnalysis *aa, Address *difference, Term term)
{
    uint64_t mask = low_bits_mask(difference->bits);
    for (uint32_t i = 0; i < difference->terms.len; i++) {
        Term *own = &difference->terms.data[i];
        if (!same_value(aa, own->index.value, term.index.value) ||
            !same_conversion(aa, &own->index, &term.index))
            continue;
        uint64_t scale = (own->is_subtracted ? -own->scale : own->scale) & mask;
        difference->no_unsigned_wrap &= scale >= term.scale;
        own->scale = (scale - term.scale) & mask;
        own->is_subtracted = own->no_signed_wrap = false;
        if (!own->scale)
            VEC_REMOVE(&difference->terms, i);
        return;
    }
    term.is_subtracted = true;
    difference->terms.data[difference->terms.len++] = term;
    difference->no_unsigned_wrap = false;
}

Address address_difference(AliasAnalysis *aa, const Address *a, const Address *b)
{
    Address difference = *a;
    difference.offset = (a->offset - b->offset) & low_bits_mask(a->bits);
    difference.no_unsigned_wrap &= a->offset >= b->offset;
    VEC_RESERVE(aa->arena, &aa->scratch_terms, a->terms.len + b->terms.len);
    difference.terms.data = aa->scratch_terms.data;
    for (uint32_t i = 0; i < a->terms.len; i++)
        difference.terms.data[i] = a->terms.data[i];
    VEC_FOR_EACH(term, &b->terms)
        subtract_term(aa, &difference, *term);
    return difference;
}
