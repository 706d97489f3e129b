/* Reads the operands of an instruction. Nothing here fails: an operand that makes no sense becomes
 * a constant about which nothing is known. */
#include "lib/module/internal.h"

typedef struct {
    IrBody *body;
    Cursor c;
    IrOperation op;
    VEC(const IrValue *) operands;
    VEC(const IrBlock *) blocks;
} Reader;

static const IrValue *read_local(IrBody *body, Cursor *c)
{
    IrName name;
    if (!cursor_eat(c, '%') || !cursor_name(c, body->arena, &name))
        return nullptr;
    return ir_find_written(body, name);
}

static void add_operand(Reader *r, const IrType *type)
{
    IrBody *body = r->body;
    if (!type)
        type = ir_parse_type(body, STR("token"), nullptr);
    Cursor c = r->c;
    const IrValue *value =
        cursor_peek(&c) == '%' ? read_local(body, &c) : ir_read_constant(body, &c, type);
    if (value && value->kind == IR_VALUE_BLOCK)
        return;
    if (value) {
        r->c = c;
    } else {
        IrConstant *unknown = ARENA_NEW(body->arena, IrConstant);
        *unknown =
            (IrConstant){.value.kind = IR_VALUE_CONSTANT, .kind = IR_CONSTANT_OTHER, .type = type};
        value = &unknown->value;
    }
    VEC_PUSH(body->arena, &r->operands, value);
}

static void add_block(Reader *r, Cursor *c)
{
    const IrValue *block = read_local(r->body, c);
    if (block && block->kind == IR_VALUE_BLOCK)
        VEC_PUSH(r->body->arena, &r->blocks, (const IrBlock *)block);
}

/* Each item of the list that begins with a type. */
static void add_typed_operands(Reader *r)
{
    do {
        if (cursor_at_type(&r->c))
            add_operand(r, ir_read_type(r->body, &r->c));
        else if (cursor_eat_word(&r->c, "align"))
            cursor_number(&r->c, &r->op.align);
    } while (cursor_next_in_list(&r->c));
}

static void read_phi(Reader *r)
{
    const IrType *type = ir_read_type(r->body, &r->c);
    while (cursor_eat(&r->c, '[')) {
        add_operand(r, type);
        cursor_next_in_list(&r->c);
        add_block(r, &r->c);
        cursor_eat(&r->c, ']');
        cursor_eat(&r->c, ',');
    }
}

static void read_successors(Reader *r, Cursor c)
{
    for (char next; (next = cursor_peek(&c));) {
        if (cursor_eat_word(&c, "label"))
            add_block(r, &c);
        else if (next == '[')
            c.at++;
        else
            cursor_skip_item(&c);
    }
}

/* Where an argument's attributes end and its value begins. */
static bool at_value(Cursor *c)
{
    static const Str constants[] = {
        STR_INIT("null"),  STR_INIT("true"),   STR_INIT("false"),           STR_INIT("none"),
        STR_INIT("undef"), STR_INIT("poison"), STR_INIT("zeroinitializer"), STR_INIT("splat"),
        STR_INIT("c"),     STR_INIT("no_cfi"), STR_INIT("blockaddress"),
    };
    Str word = cursor_peek_word(c);
    if (!word.len)
        return cursor_peek(c) != '"';
    IrOpcode opcode;
    return *word.ptr < 'a' || FIND_WORD(word, constants) >= 0 || ir_find_opcode(word, &opcode);
}

static void read_arguments(Reader *r, IrCall *call)
{
    IrBody *body = r->body;
    VEC(IrAttributes) attributes = {};
    for (; cursor_at_type(&r->c); cursor_next_in_list(&r->c)) {
        bool is_metadata = str_is(cursor_peek_word(&r->c), "metadata");
        const IrType *type = ir_read_type(body, &r->c);
        IrAttributeVec own = {};
        IrAttribute attribute;
        while (!is_metadata && !at_value(&r->c) &&
               ir_parse_attribute(&r->c, body->arena, &attribute))
            VEC_PUSH(body->arena, &own, attribute);
        add_operand(r, type);
        if (attributes.len < r->operands.len)
            VEC_PUSH(body->arena, &attributes, (IrAttributes){own.data, own.len});
    }
    call->argument_attributes = attributes.data;
    call->num_arguments = attributes.len;
}

/* `[ "tag"(operands), ... ]`. What "deopt" holds is only read, so it is left out. */
static void read_bundles(Reader *r, Cursor bundles)
{
    for (Str tag; cursor_string(&bundles, nullptr, &tag); cursor_eat(&bundles, ',')) {
        r->c = cursor_over(cursor_group(&bundles), nullptr);
        if (!str_is(tag, "deopt"))
            add_typed_operands(r);
    }
}

static void read_call(Reader *r, const char *start)
{
    IrBody *body = r->body;
    IrCall *call = ARENA_NEW(body->arena, IrCall);
    r->op.call = call;
    call->result_attributes =
        ir_parse_attributes(body->arena, body->module, str_between(start, r->c.at));
    Cursor c = r->c;
    cursor_skip_type(&c);
    const IrGlobal *callee = cursor_peek(&c) == '@' ? ir_read_global(body, &c) : nullptr;
    call->callee = callee && callee->kind == IR_GLOBAL_FUNCTION ? callee : nullptr;
    while (cursor_peek(&c) && *c.at != '(')
        cursor_skip_item(&c);
    /* Two groups in a row are a constant expression and then the arguments. */
    while (cursor_peek(&c) == '(')
        r->c = cursor_over(cursor_group(&c), nullptr);
    read_arguments(r, call);

    const char *attributes = c.at;
    for (char next; (next = cursor_peek(&c)) && next != ',' && next != '[';)
        cursor_skip_item(&c);
    call->attributes =
        ir_parse_attributes(body->arena, body->module, str_between(attributes, c.at));
    if (cursor_peek(&c) == '[')
        read_bundles(r, cursor_over(cursor_group(&c), nullptr));
}

static void read_operands(Reader *r)
{
    IrOpcode opcode = r->op.opcode;
    const char *start = r->c.at;
    if (opcode == IR_OP_ICMP)
        r->op.predicate = cursor_word(&r->c);
    cursor_skip_to_type(&r->c);
    if (ir_is_call(opcode)) {
        read_call(r, start);
    } else if (opcode == IR_OP_PHI) {
        read_phi(r);
    } else if (opcode == IR_OP_ICMP || ir_is_binary(opcode)) {
        const IrType *type = ir_read_type(r->body, &r->c);
        add_operand(r, type);
        cursor_next_in_list(&r->c);
        add_operand(r, type);
    } else if (opcode == IR_OP_PAD) {
        while (cursor_peek(&r->c) && !cursor_eat(&r->c, '['))
            cursor_skip_item(&r->c);
        add_typed_operands(r);
    } else if (opcode != IR_OP_FCMP) {
        if (opcode == IR_OP_ALLOCA || opcode == IR_OP_LOAD || opcode == IR_OP_GEP)
            r->op.source_type = ir_read_type(r->body, &r->c);
        add_typed_operands(r);
    }
}

static bool is_complete(const IrOperation *op)
{
    if (op->opcode == IR_OP_PHI)
        return op->num_operands && op->num_operands == op->num_blocks;
    if (op->opcode == IR_OP_GEP || op->opcode == IR_OP_ALLOCA)
        return op->source_type && (op->num_operands || op->opcode == IR_OP_ALLOCA);
    if (op->opcode == IR_OP_SELECT)
        return op->num_operands == 3;
    if (op->opcode == IR_OP_ICMP || ir_is_binary(op->opcode))
        return op->num_operands == 2;
    return op->num_operands || !(ir_is_cast(op->opcode) || op->opcode == IR_OP_EXTRACT_VALUE);
}

const IrOperation *ir_operation(IrBody *body, const IrValue *value)
{
    if (value->kind != IR_VALUE_INSTRUCTION)
        return ir_as_constant(value) ? ir_as_constant(value)->operation : nullptr;
    IrInstruction *instr = body->instructions.data[ir_as_instruction(value)->index];
    if (instr->operation)
        return instr->operation;
    Reader r = {.body = body, .c = cursor_over(instr->text, nullptr)};
    r.op = (IrOperation){
        .opcode = instr->opcode, .flags = ir_read_flags(&r.c), .type = ir_value_type(body, value)};
    if (ir_is_terminator(instr->opcode))
        read_successors(&r, r.c);
    read_operands(&r);
    r.op.operands = r.operands.data;
    r.op.num_operands = r.operands.len;
    r.op.blocks = r.blocks.data;
    r.op.num_blocks = r.blocks.len;
    if (!is_complete(&r.op))
        r.op.opcode = IR_OP_OTHER;
    return instr->operation = arena_copy(body->arena, &r.op, sizeof r.op);
}

/* Notes each instruction whose text may name a value. Few values are ever asked about, so reading
 * every instruction's operands would be mostly waste. */
static void index_mentions(IrBody *body)
{
    body->has_mentions = true;
    VEC_FOR_EACH(instr, &body->instructions) {
        const IrValue *user = &(*instr)->value;
        Str rest = (*instr)->text;
        for (const char *sigil; (sigil = memchr(rest.ptr, '%', rest.len));) {
            Cursor c = cursor_over(str_between(sigil, str_end(rest)), nullptr);
            rest = str_between(sigil + 1, str_end(rest));
            const IrValue *used = read_local(body, &c);
            if (!used || used->kind == IR_VALUE_BLOCK)
                continue;
            MapValue *latest =
                int_map_insert(body->arena, &body->mentions, (uintptr_t)used, nullptr);
            IrUse mention = {.user = user, .next = latest->constant};
            if (!mention.next || mention.next->user != user)
                latest->constant = arena_copy(body->arena, &mention, sizeof mention);
        }
    }
}

static const IrUse *confirm_uses(IrBody *body, const IrValue *value, const IrUse *mention)
{
    const IrUse *first = nullptr, **link = &first;
    for (; mention; mention = mention->next) {
        const IrOperation *op = ir_operation(body, mention->user);
        for (uint32_t i = op->num_operands; i--;) {
            if (op->operands[i] != value)
                continue;
            IrUse *use =
                arena_copy(body->arena, &(IrUse){mention->user, i, nullptr}, sizeof(IrUse));
            *link = use;
            link = &use->next;
        }
    }
    return first;
}

const IrUse *ir_uses(IrBody *body, const IrValue *value)
{
    ir_scan_body(body);
    if (!body->has_mentions)
        index_mentions(body);
    bool added;
    MapValue *uses = int_map_insert(body->arena, &body->uses, (uintptr_t)value, &added);
    const MapValue *mentions = added ? int_map_find(&body->mentions, (uintptr_t)value) : nullptr;
    if (mentions)
        uses->constant = confirm_uses(body, value, mentions->constant);
    return uses->constant;
}

const IrOperation *ir_terminator(IrBody *body, const IrBlock *block)
{
    if (block->first == block->end)
        return nullptr;
    return ir_operation(body, &body->instructions.data[block->end - 1]->value);
}

const IrInstruction *ir_instruction_at(const IrBody *body, uint32_t index)
{
    return body->instructions.data[index];
}

const IrBlock *ir_entry_block(IrBody *body)
{
    ir_scan_body(body);
    return body->blocks.len ? body->blocks.data[0] : nullptr;
}

const Metadata *ir_attachment(IrBody *body, const IrValue *value, const char *name)
{
    const IrInstruction *instr = ir_as_instruction(value);
    return instr ? md_attachment(body, instr->text, name) : nullptr;
}
