/* Finds a function's arguments, blocks and instructions. An instruction's operands are not read
 * here: it is enough to know where it starts, and whether it takes a slot. */
#include "lib/module/internal.h"

IrBody *ir_body_open(Arena *arena, const IrModule *module, const IrGlobal *function)
{
    IrBody *body = ARENA_NEW(arena, IrBody);
    body->arena = arena;
    body->module = module;
    body->function = function;
    return body;
}

IrBody *ir_body_of(IrBody *body, const IrGlobal *function)
{
    if (function == body->function)
        return body;
    MapValue *other = int_map_insert(body->arena, &body->other_bodies, function->index, nullptr);
    if (!other->pointer)
        other->pointer = ir_body_open(body->arena, body->module, function);
    return other->pointer;
}

/* What stands for a type that cannot be read. */
static const IrType *or_opaque(IrBody *body, const IrType *type)
{
    return type ? type : ir_parse_type(body, STR("token"), nullptr);
}

static IrArgument read_argument(IrBody *body, Cursor *c)
{
    IrArgument argument = {.value.kind = IR_VALUE_ARGUMENT};
    Cursor type = *c;
    argument.type = or_opaque(body, ir_read_type(body, &type));
    cursor_skip_type(c);
    const char *attributes = c->at;
    for (char next; (next = cursor_peek(c)) && next != ',' && next != '%';)
        cursor_skip_item(c);
    argument.attributes =
        ir_parse_attributes(body->arena, body->module, str_between(attributes, c->at));
    /* Until the body is scanned, the slot is the written number, or UINT32_MAX for none. */
    IrName name = {};
    if (cursor_eat(c, '%') && cursor_name(c, body->arena, &name) && !name.is_number)
        argument.value.name = name.text;
    argument.value.slot = name.is_number ? name.number : UINT32_MAX;
    return argument;
}

IrSignature *ir_read_signature(IrBody *body, const IrGlobal *function)
{
    IrSignature *signature = ARENA_NEW(body->arena, IrSignature);
    Cursor c = module_cursor(body->module, function->type_at);
    cursor_skip_to_type(&c);
    signature->result_attributes =
        ir_parse_attributes(body->arena, body->module, str_between(function->type_at, c.at));
    c.end = function->arguments_at;
    signature->result = or_opaque(body, ir_read_type(body, &c));

    c = module_cursor(body->module, function->arguments_at);
    c = cursor_over(cursor_group(&c), nullptr);
    VEC(IrArgument) arguments = {};
    for (; cursor_at_type(&c); cursor_next_in_list(&c))
        VEC_PUSH(body->arena, &arguments, read_argument(body, &c));
    signature->arguments = arguments.data;
    signature->num_arguments = arguments.len;
    return signature;
}

/* `name` is empty for a value that takes the next number without saying so. */
static void define_value(IrBody *body, IrValue *value, IrName name)
{
    if (name.text.len && !name.is_number) {
        value->name = name.text;
        str_map_insert(body->arena, &body->named_values, name.text, nullptr)->constant = value;
        return;
    }
    uint32_t number = name.is_number ? name.number : body->next_number;
    body->next_number = number + 1;
    value->slot = body->slots.len;
    VEC_PUSH(body->arena, &body->slots, value);
    if (number != value->slot)
        int_map_insert(body->arena, &body->renumbered, number, nullptr)->constant = value;
}

const IrSignature *ir_body_signature(IrBody *body)
{
    if (body->signature)
        return body->signature;
    body->signature = ir_read_signature(body, body->function);
    for (uint32_t i = 0; i < body->signature->num_arguments; i++) {
        IrValue *value = (IrValue *)&body->signature->arguments[i].value;
        define_value(body, value, (IrName){value->name, value->slot, value->slot != UINT32_MAX});
    }
    return body->signature;
}

typedef struct {
    IrBody *body;
    Cursor c;
    IrBlock *block;          /* nullptr after a terminator */
    IrInstruction *previous; /* whose end is not known yet */
} Scanner;

static void end_previous(Scanner *s, const char *at)
{
    if (s->previous)
        s->previous->text.len = (size_t)(at - s->previous->text.ptr);
    s->previous = nullptr;
}

static void start_block(Scanner *s, IrName name)
{
    IrBody *body = s->body;
    s->block = ARENA_NEW(body->arena, IrBlock);
    s->block->value.kind = IR_VALUE_BLOCK;
    s->block->index = body->blocks.len;
    s->block->first = s->block->end = body->instructions.len;
    define_value(body, &s->block->value, name);
    VEC_PUSH(body->arena, &body->blocks, s->block);
}

static bool is_statement(IrOpcode opcode)
{
    return opcode == IR_OP_STORE || opcode == IR_OP_FENCE || opcode >= IR_OP_RET;
}

static bool has_result(Cursor c, IrOpcode opcode)
{
    if (!ir_is_call(opcode))
        return !is_statement(opcode);
    cursor_skip_to_type(&c);
    return !cursor_eat_word(&c, "void");
}

/* The cursor stands after the opcode. */
static void add_instruction(Scanner *s, IrName name, IrOpcode opcode)
{
    IrBody *body = s->body;
    if (!s->block)
        start_block(s, (IrName){});
    if (opcode == IR_OP_CALL)
        cursor_eat_word(&s->c, "call");
    IrInstruction *instr = arena_alloc(body->arena, sizeof *instr);
    *instr = (IrInstruction){.value.kind = IR_VALUE_INSTRUCTION,
                             .opcode = opcode,
                             .index = body->instructions.len,
                             .block = s->block,
                             .text.ptr = s->c.at};
    if (name.text.len || has_result(s->c, opcode))
        define_value(body, &instr->value, name);
    VEC_PUSH(body->arena, &body->instructions, instr);
    body->has_calls |= ir_is_call(opcode);
    body->has_allocas |= opcode == IR_OP_ALLOCA;
    s->block->end++;
    s->previous = instr;
    if (ir_is_terminator(opcode))
        s->block = nullptr;
}

static bool starts_line(const Scanner *s, const char *at)
{
    while (at > s->body->function->body.ptr && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at[-1] == '\n';
}

/* Takes a label or the start of an instruction, or else one item of the previous instruction.
 * Returns whether more may start on this line even in LLVM's own layout. */
static bool scan_item(Scanner *s)
{
    Cursor *c = &s->c;
    const char *start = c->at;
    bool has_sigil = *start == '%';
    c->at += has_sigil;
    IrName name;
    IrOpcode opcode = IR_OP_OTHER;
    if (!cursor_name(c, s->body->arena, &name)) {
        cursor_skip_item(c);
    } else if (has_sigil) {
        const char *after = c->at;
        if (cursor_eat(c, '=')) {
            end_previous(s, start);
            ir_find_opcode(cursor_word(c), &opcode);
            add_instruction(s, name, opcode);
        } else {
            c->at = after;
        }
    } else if (c->at < c->end && *c->at == ':') {
        c->at++;
        end_previous(s, start);
        start_block(s, name);
        return true;
    } else if (*start != '"' && ir_find_opcode(name.text, &opcode) &&
               (!s->previous || is_statement(opcode) || ir_is_call(opcode) ||
                starts_line(s, start))) {
        /* Elsewhere, such a word begins a constant expression. */
        end_previous(s, start);
        add_instruction(s, (IrName){}, opcode);
    }
    return false;
}

void ir_scan_body(IrBody *body)
{
    if (body->is_scanned)
        return;
    body->is_scanned = true;
    ir_body_signature(body);
    Scanner s = {.body = body, .c = cursor_over(body->function->body, nullptr)};
    bool by_lines = body->module->is_printed && s.c.at < s.c.end && *s.c.at == '\n';
    while (cursor_peek(&s.c)) {
        const char *start = s.c.at;
        bool is_record = by_lines && *start == '#';
        if (is_record)
            end_previous(&s, start);
        else if (scan_item(&s) || !by_lines)
            continue;
        Cursor next_line = s.c;
        next_line.at = start;
        cursor_skip_line(&next_line);
        /* The banner also stands over modules that people wrote or edited. */
        if (is_record ||
            (s.c.at <= next_line.at && !memchr(s.c.at, '=', (size_t)(next_line.at - s.c.at))))
            s.c = next_line;
    }
    end_previous(&s, s.c.end);
}

bool ir_body_has_calls(IrBody *body)
{
    ir_scan_body(body);
    return body->has_calls;
}

bool ir_body_has_allocas(IrBody *body)
{
    ir_scan_body(body);
    return body->has_allocas;
}

const IrValue *ir_find_local(IrBody *body, Str name)
{
    ir_scan_body(body);
    const MapValue *found = str_map_find(&body->named_values, name);
    return found ? found->constant : nullptr;
}

const IrValue *ir_find_slot(IrBody *body, uint32_t slot)
{
    ir_scan_body(body);
    return slot < body->slots.len ? body->slots.data[slot] : nullptr;
}

const IrValue *ir_find_written(IrBody *body, IrName name)
{
    if (!name.is_number)
        return ir_find_local(body, name.text);
    ir_scan_body(body);
    const MapValue *found = int_map_find(&body->renumbered, name.number);
    return found ? found->constant : ir_find_slot(body, name.number);
}

bool ir_is_alloca(const IrValue *value)
{
    const IrInstruction *instr = ir_as_instruction(value);
    return instr && instr->opcode == IR_OP_ALLOCA;
}

const IrType *ir_value_type(IrBody *body, const IrValue *value)
{
    switch (value->kind) {
    case IR_VALUE_GLOBAL:
        return ir_pointer_type(body, ir_as_global(value)->address_space);
    case IR_VALUE_ARGUMENT:
        return ((const IrArgument *)value)->type;
    case IR_VALUE_CONSTANT:
        return ir_as_constant(value)->type;
    case IR_VALUE_BLOCK:
        return ir_parse_type(body, STR("label"), nullptr);
    case IR_VALUE_INSTRUCTION:
        break;
    }
    IrInstruction *instr = body->instructions.data[ir_as_instruction(value)->index];
    if (!instr->type)
        instr->type =
            or_opaque(body, ir_result_type(body, cursor_over(instr->text, nullptr), instr->opcode));
    return instr->type;
}

uint32_t ir_value_address_space(IrBody *body, const IrValue *value)
{
    if (value->kind == IR_VALUE_GLOBAL)
        return ir_as_global(value)->address_space;
    return ir_value_type(body, value)->address_space;
}

bool ir_is_pointer(IrBody *body, const IrValue *value)
{
    return value->kind == IR_VALUE_GLOBAL || ir_value_type(body, value)->kind == IR_TYPE_POINTER;
}
