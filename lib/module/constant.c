/* Reads constants. Each is reduced to the one form in which llc prints it, and interned under that
 * text. */
#include "lib/module/internal.h"
#include "lib/module/number.h"

enum {
    MAX_SPLAT_LANES = 1 << 16,
};

static const IrValue *no_constant(Cursor *c, const char *at, const char *message)
{
    cursor_fail_at(c, at, message);
    return nullptr;
}

void ir_print_constant(Buf *out, const IrValue *constant)
{
    const IrGlobal *global = ir_as_global(constant);
    if (!global) {
        buf_str(out, ir_as_constant(constant)->text);
        return;
    }
    if (global->address_space)
        buf_printf(out, "ptr addrspace(%u) ", global->address_space);
    else
        buf_text(out, "ptr ");
    ir_print_global(out, global);
}

Buf ir_start_constant(const IrType *type)
{
    Buf text = {};
    buf_str(&text, type->text);
    buf_char(&text, ' ');
    return text;
}

const IrValue *ir_intern_constant(IrBody *body, IrConstant constant, Buf *text)
{
    const MapValue *known = str_map_find(&body->constants, buf_view(text));
    if (known) {
        buf_free(text);
        return known->constant;
    }
    constant.value.kind = IR_VALUE_CONSTANT;
    constant.text = ir_keep_text(body->arena, text);
    const IrConstant *kept = arena_copy(body->arena, &constant, sizeof constant);
    str_map_insert(body->arena, &body->constants, kept->text, nullptr)->constant = kept;
    return &kept->value;
}

const IrValue *ir_number_constant(IrBody *body, const IrType *type, const uint64_t *words)
{
    Buf text = ir_start_constant(type);
    number_print(&text, type, words);
    IrConstantKind kind = type->kind == IR_TYPE_INTEGER ? IR_CONSTANT_INTEGER : IR_CONSTANT_FLOAT;
    return ir_intern_constant(body, (IrConstant){.kind = kind, .type = type, .words = words},
                              &text);
}

const IrValue *ir_uniform_constant(IrBody *body, const IrType *type, IrConstantKind kind)
{
    if (kind == IR_CONSTANT_ZERO && (type->kind == IR_TYPE_INTEGER || ir_type_is_float(type)))
        return ir_number_constant(body, type,
                                  ARENA_ARRAY(body->arena, uint64_t, number_words(type)));
    Buf text = ir_start_constant(type);
    buf_text(&text, kind == IR_CONSTANT_UNDEF       ? "undef"
                    : kind == IR_CONSTANT_POISON    ? "poison"
                    : type->kind == IR_TYPE_POINTER ? "null"
                    : str_is(type->text, "token")   ? "none"
                                                    : "zeroinitializer");
    return ir_intern_constant(body, (IrConstant){.kind = kind, .type = type}, &text);
}

IrConstantKind ir_uniform_kind(const IrValue *value)
{
    const IrConstant *constant = ir_as_constant(value);
    if (!constant)
        return IR_CONSTANT_OTHER;
    if (!constant->words)
        return constant->kind == IR_CONSTANT_AGGREGATE || constant->kind == IR_CONSTANT_EXPRESSION
                   ? IR_CONSTANT_OTHER
                   : constant->kind;
    for (size_t i = 0; i < number_words(constant->type); i++)
        if (constant->words[i])
            return IR_CONSTANT_OTHER;
    return IR_CONSTANT_ZERO;
}

static const uint64_t *words_of(const IrValue *value)
{
    return ir_as_constant(value) ? ir_as_constant(value)->words : nullptr;
}

static void print_elements(Buf *out, const IrType *type, const IrValue *const *elements)
{
    bool all_same = true, all_numbers = true;
    for (uint64_t i = 0; i < type->count; i++) {
        all_same &= elements[i] == elements[0];
        all_numbers &= words_of(elements[i]) != nullptr;
    }
    if (type->kind == IR_TYPE_VECTOR && all_same && all_numbers) {
        buf_text(out, "splat (");
        ir_print_constant(out, elements[0]);
        buf_char(out, ')');
        return;
    }
    bool is_array = type->kind == IR_TYPE_ARRAY, is_vector = type->kind == IR_TYPE_VECTOR;
    if (is_array && all_numbers && type->element->bits == 8) {
        buf_text(out, "c\"");
        for (uint64_t i = 0; i < type->count; i++)
            ir_print_escaped(out, (Str){&(char){(char)*words_of(elements[i])}, 1});
        buf_char(out, '"');
        return;
    }
    buf_text(out, is_array ? "[" : is_vector ? "<" : type->is_packed ? "<{ " : "{ ");
    for (uint64_t i = 0; i < type->count; i++) {
        buf_text(out, i ? ", " : "");
        ir_print_constant(out, elements[i]);
    }
    buf_text(out, is_array ? "]" : is_vector ? ">" : type->is_packed ? " }>" : " }");
}

typedef VEC(const IrValue *) ValueVec;

/* `at` is where the constant starts. */
static const IrValue *make_aggregate(IrBody *body, Cursor *c, const char *at, const IrType *type,
                                     ValueVec elements)
{
    if (type->kind < IR_TYPE_VECTOR || type->kind > IR_TYPE_STRUCT || elements.len != type->count)
        return no_constant(c, at, "constant expression type mismatch");
    IrConstantKind shared = elements.len ? ir_uniform_kind(elements.data[0]) : IR_CONSTANT_ZERO;
    for (uint32_t i = 0; i < elements.len; i++) {
        if (ir_value_type(body, elements.data[i]) != ir_member_type(type, i))
            return no_constant(c, at, "constant expression type mismatch");
        if (ir_uniform_kind(elements.data[i]) != shared)
            shared = IR_CONSTANT_OTHER;
    }
    if (shared != IR_CONSTANT_OTHER)
        return ir_uniform_constant(body, type, shared);
    Buf text = ir_start_constant(type);
    print_elements(&text, type, elements.data);
    IrConstant constant = {.kind = IR_CONSTANT_AGGREGATE, .type = type, .elements = elements.data};
    return ir_intern_constant(body, constant, &text);
}

static const IrValue *read_aggregate(IrBody *body, Cursor *c, const IrType *type)
{
    const char *at = c->at++;
    bool is_packed = *at == '<' && cursor_eat(c, '{');
    char close = (char)(is_packed || *at == '{' ? '}' : *at == '[' ? ']' : '>');
    ValueVec elements = {};
    if (cursor_peek(c) != close) {
        do {
            const IrValue *element = ir_read_typed_constant(body, c);
            if (!element)
                return nullptr;
            VEC_PUSH(body->arena, &elements, element);
        } while (cursor_eat(c, ','));
    }
    if (!cursor_eat(c, close) || (is_packed && !cursor_eat(c, '>')))
        return no_constant(c, c->at, "expected end of constant");
    return make_aggregate(body, c, at, type, elements);
}

static const IrValue *read_splat(IrBody *body, Cursor *c, const char *at, const IrType *type)
{
    if (type->kind != IR_TYPE_VECTOR)
        return no_constant(c, at, "vector constant must have vector type");
    if (type->count > MAX_SPLAT_LANES)
        return no_constant(c, at, "a splat of more than 65536 lanes cannot be read");
    if (!cursor_expect(c, '(', "expected '(' after vector splat"))
        return nullptr;
    const IrValue *lane = ir_read_typed_constant(body, c);
    if (!lane || !cursor_expect(c, ')', "expected ')' at end of vector splat"))
        return nullptr;
    ValueVec elements = {};
    while (elements.len < type->count)
        VEC_PUSH(body->arena, &elements, lane);
    return make_aggregate(body, c, at, type, elements);
}

static const IrValue *read_bytes(IrBody *body, Cursor *c, const char *at, const IrType *type)
{
    Str bytes;
    if (!cursor_string(c, body->arena, &bytes))
        return no_constant(c, c->at, "expected string");
    const IrType *byte_type = ir_integer_type(body, 8);
    ValueVec elements = {};
    for (size_t i = 0; i < bytes.len; i++) {
        const uint64_t *byte = arena_copy(body->arena, &(uint64_t){(uint8_t)bytes.ptr[i]}, 8);
        VEC_PUSH(body->arena, &elements, ir_number_constant(body, byte_type, byte));
    }
    return make_aggregate(body, c, at, type, elements);
}

/* `word` is blockaddress, or a wrapper around a function's name. */
static const IrValue *read_code_address(IrBody *body, Cursor *c, Str word, const IrType *type)
{
    bool is_block = str_is(word, "blockaddress");
    const IrGlobal *function = nullptr;
    IrName name = {};
    if (is_block ? !ir_read_block_address(body, c, &function, &name)
                 : !(function = ir_read_global(body, c)))
        return nullptr;
    const IrValue *block = nullptr;
    if (is_block && function->kind == IR_GLOBAL_FUNCTION)
        block = ir_find_written(ir_body_of(body, function), name);
    if (is_block && (!block || block->kind != IR_VALUE_BLOCK))
        return no_constant(c, word.ptr, "referenced value is not a basic block");
    Buf text = ir_start_constant(type);
    buf_str(&text, word);
    buf_char(&text, is_block ? '(' : ' ');
    ir_print_global(&text, function);
    if (is_block) {
        buf_text(&text, ", %");
        ir_print_name_or_slot(&text, block);
        buf_char(&text, ')');
    }
    return ir_intern_constant(body, (IrConstant){.kind = IR_CONSTANT_OTHER, .type = type}, &text);
}

static const IrValue *read_keyword(IrBody *body, Cursor *c, const IrType *type)
{
    Str word = cursor_word(c);
    if (str_is(word, "zeroinitializer") || str_is(word, "null") || str_is(word, "none"))
        return ir_uniform_constant(body, type, IR_CONSTANT_ZERO);
    if (str_is(word, "undef") || str_is(word, "poison"))
        return ir_uniform_constant(body, type,
                                   *word.ptr == 'u' ? IR_CONSTANT_UNDEF : IR_CONSTANT_POISON);
    if (str_is(word, "true") || str_is(word, "false")) {
        static const uint64_t truth[] = {0, 1};
        return ir_number_constant(body, ir_integer_type(body, 1), &truth[*word.ptr == 't']);
    }
    if (str_is(word, "splat"))
        return read_splat(body, c, word.ptr, type);
    if (str_is(word, "c"))
        return read_bytes(body, c, word.ptr, type);
    if (str_is(word, "blockaddress") || str_is(word, "dso_local_equivalent") ||
        str_is(word, "no_cfi"))
        return read_code_address(body, c, word, type);
    IrOpcode opcode;
    if (ir_find_opcode(word, &opcode))
        return ir_read_expression(body, c, word, opcode);
    return no_constant(c, word.ptr, "expected value token");
}

static const IrValue *read_untyped(IrBody *body, Cursor *c, const IrType *type)
{
    char next = cursor_peek(c);
    if (cursor_at_number(c)) {
        const uint64_t *words = number_read(body->arena, c, type);
        return words ? ir_number_constant(body, type, words) : nullptr;
    }
    if (next == '@') {
        const IrGlobal *global = ir_read_global(body, c);
        return global ? &global->value : nullptr;
    }
    if (next == '<' || next == '[' || next == '{')
        return read_aggregate(body, c, type);
    return read_keyword(body, c, type);
}

const IrValue *ir_read_constant(IrBody *body, Cursor *c, const IrType *type)
{
    cursor_peek(c);
    const char *at = c->at;
    if (c->depth == CURSOR_MAX_DEPTH)
        return no_constant(c, at, "constant is nested too deeply");
    c->depth++;
    const IrValue *value = read_untyped(body, c, type);
    c->depth--;
    const IrType *actual = value ? ir_value_type(body, value) : type;
    if (actual == type)
        return value;
    Str message = str_format(
        body->arena, "constant expression type mismatch: got type '%.*s' but expected '%.*s'",
        STR_ARG(actual->text), STR_ARG(type->text));
    return no_constant(c, at, message.ptr);
}

const IrValue *ir_read_typed_constant(IrBody *body, Cursor *c)
{
    const IrType *type = ir_read_type(body, c);
    return type ? ir_read_constant(body, c, type) : nullptr;
}

const IrValue *ir_parse_constant(IrBody *body, Str text, IrError *error)
{
    const MapValue *known = str_map_find(&body->constants, text);
    if (known)
        return known->constant;
    Cursor c = cursor_over(text, error);
    const IrValue *value = ir_read_typed_constant(body, &c);
    return value && cursor_peek(&c) ? no_constant(&c, c.at, "expected end of string") : value;
}
