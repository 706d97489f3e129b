/* Constant expressions, with the folds that LLVM makes as it reads one. */
#include "lib/module/internal.h"
#include "lib/support/bits.h"

typedef struct {
    IrOperation operation;
    Str word;
    Str in_range; /* what stands in the parentheses of `inrange` */
} Expression;

static bool read_operands(IrBody *body, Cursor *c, IrOperation *op)
{
    if (!cursor_expect(c, '(', "expected '(' in constantexpr"))
        return false;
    if (op->opcode == IR_OP_GEP &&
        (!(op->source_type = ir_read_type(body, c)) ||
         !cursor_expect(c, ',', "expected comma after getelementptr's type")))
        return false;
    VEC(const IrValue *) operands = {};
    do {
        const IrValue *operand = ir_read_typed_constant(body, c);
        if (!operand)
            return false;
        VEC_PUSH(body->arena, &operands, operand);
    } while (!ir_is_cast(op->opcode) && cursor_eat(c, ','));
    op->operands = operands.data;
    op->num_operands = operands.len;
    op->type = ir_value_type(body, operands.data[0]);
    if (ir_is_binary(op->opcode) && operands.len != 2)
        return cursor_fail(c, "expected comma in binary constantexpr");
    if (ir_is_cast(op->opcode)) {
        if (!cursor_eat_word(c, "to"))
            return cursor_fail(c, "expected 'to' in constantexpr cast");
        if (!(op->type = ir_read_type(body, c)))
            return false;
    }
    return cursor_expect(c, ')', "expected ')' in constantexpr");
}

static bool small_integer(const IrValue *value, uint64_t *bits)
{
    const IrConstant *constant = ir_as_constant(value);
    if (!constant || constant->kind != IR_CONSTANT_INTEGER || constant->type->bits > 64)
        return false;
    *bits = constant->words[0];
    return true;
}

static const IrValue *make_number(IrBody *body, const IrType *type, uint64_t bits)
{
    bits &= low_bits_mask((unsigned)type->bits);
    return ir_number_constant(body, type, arena_copy(body->arena, &bits, sizeof bits));
}

static const IrValue *fold_cast(IrBody *body, const IrOperation *op)
{
    const IrValue *source = op->operands[0];
    if (op->opcode == IR_OP_BITCAST && ir_value_type(body, source) == op->type)
        return source;
    IrConstantKind kind = ir_uniform_kind(source);
    /* Null need not be zero in another address space. */
    if (kind != IR_CONSTANT_OTHER &&
        (kind != IR_CONSTANT_ZERO || op->opcode != IR_OP_ADDRSPACE_CAST))
        return ir_uniform_constant(body, op->type, kind);
    const IrConstant *number = ir_as_constant(source);
    bool is_scalar = op->type->kind == IR_TYPE_INTEGER || ir_type_is_float(op->type);
    if (number && number->words && is_scalar && op->type->bits <= 64 &&
        (op->opcode == IR_OP_TRUNC || op->opcode == IR_OP_BITCAST))
        return make_number(body, op->type, number->words[0]);
    return nullptr;
}

static const IrValue *fold_binary(IrBody *body, const IrOperation *op)
{
    uint64_t left, right;
    if (!small_integer(op->operands[1], &right))
        return nullptr;
    if (!small_integer(op->operands[0], &left))
        return right ? nullptr : op->operands[0];
    return make_number(body, op->type,
                       op->opcode == IR_OP_ADD   ? left + right
                       : op->opcode == IR_OP_SUB ? left - right
                                                 : left ^ right);
}

static const IrValue *fold_address(const Expression *e)
{
    const IrOperation *op = &e->operation;
    IrConstantKind base = ir_uniform_kind(op->operands[0]);
    if (base == IR_CONSTANT_UNDEF || base == IR_CONSTANT_POISON)
        return op->operands[0];
    for (uint32_t i = 1; i < op->num_operands; i++)
        if (ir_uniform_kind(op->operands[i]) == IR_CONSTANT_OTHER)
            return nullptr;
    return e->in_range.len ? nullptr : op->operands[0];
}

static const IrValue *intern_expression(IrBody *body, const Expression *e)
{
    const IrOperation *op = &e->operation;
    Buf text = ir_start_constant(op->type);
    buf_str(&text, e->word);
    ir_print_flags(&text, op->flags);
    if (e->in_range.len)
        buf_printf(&text, " inrange(%.*s)", STR_ARG(e->in_range));
    buf_text(&text, " (");
    if (op->source_type)
        buf_str(&text, op->source_type->text);
    for (uint32_t i = 0; i < op->num_operands; i++) {
        buf_text(&text, i || op->source_type ? ", " : "");
        ir_print_constant(&text, op->operands[i]);
    }
    if (ir_is_cast(op->opcode)) {
        buf_text(&text, " to ");
        buf_str(&text, op->type->text);
    }
    buf_char(&text, ')');
    IrConstant constant = {.kind = IR_CONSTANT_EXPRESSION,
                           .type = op->type,
                           .operation = arena_copy(body->arena, op, sizeof *op)};
    return ir_intern_constant(body, constant, &text);
}

static bool can_be_constant(IrOpcode opcode)
{
    return opcode == IR_OP_GEP || opcode == IR_OP_ADD || opcode == IR_OP_SUB ||
           opcode == IR_OP_XOR || opcode == IR_OP_TRUNC ||
           (opcode >= IR_OP_PTR_TO_INT && opcode <= IR_OP_ADDRSPACE_CAST);
}

const IrValue *ir_read_expression(IrBody *body, Cursor *c, Str word, IrOpcode opcode)
{
    if (!can_be_constant(opcode)) {
        Str message = str_format(body->arena, "%.*s constexprs are not supported", STR_ARG(word));
        cursor_fail_at(c, word.ptr, message.ptr);
        return nullptr;
    }
    Expression e = {.operation = {.opcode = opcode, .flags = ir_read_flags(c)}, .word = word};
    if (cursor_eat_word(c, "inrange"))
        e.in_range = cursor_group(c);
    if (!read_operands(body, c, &e.operation))
        return nullptr;
    const IrValue *folded = opcode == IR_OP_GEP  ? fold_address(&e)
                            : ir_is_cast(opcode) ? fold_cast(body, &e.operation)
                                                 : fold_binary(body, &e.operation);
    return folded ? folded : intern_expression(body, &e);
}
