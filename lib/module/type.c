/* Reads types. Each is interned under the text that llc prints for it, which for the old typed
 * pointers is `ptr`. */
#include "lib/module/internal.h"

enum {
    MAX_INTEGER_BITS = 1 << 23,
};

static const struct {
    Str word;
    IrTypeKind kind;
    uint32_t bits;
} simple_types[] = {
    {STR_INIT("ptr"), IR_TYPE_POINTER, 0},
    {STR_INIT("void"), IR_TYPE_VOID, 0},
    {STR_INIT("float"), IR_TYPE_FLOAT, 32},
    {STR_INIT("double"), IR_TYPE_DOUBLE, 64},
    {STR_INIT("half"), IR_TYPE_HALF, 16},
    {STR_INIT("bfloat"), IR_TYPE_BFLOAT, 16},
    {STR_INIT("x86_fp80"), IR_TYPE_X86_FP80, 80},
    {STR_INIT("fp128"), IR_TYPE_FP128, 128},
    {STR_INIT("ppc_fp128"), IR_TYPE_PPC_FP128, 128},
    {STR_INIT("label"), IR_TYPE_OTHER, 0},
    {STR_INIT("token"), IR_TYPE_OTHER, 0},
    {STR_INIT("metadata"), IR_TYPE_OTHER, 0},
    {STR_INIT("x86_amx"), IR_TYPE_OTHER, 0},
    {STR_INIT("x86_mmx"), IR_TYPE_OTHER, 0}, /* up to LLVM 19 */
    {STR_INIT("target"), IR_TYPE_OTHER, 0},
};

static bool is_integer_word(Str word)
{
    return word.len > 1 && word.ptr[0] == 'i' && ir_is_digit(word.ptr[1]);
}

bool ir_is_type_word(Str word)
{
    return is_integer_word(word) || FIND_WORD(word, simple_types) >= 0;
}

/* `type.text` must last as long as the body. */
static const IrType *intern(IrBody *body, IrType type, IrField *fields)
{
    bool added;
    MapValue *slot = str_map_insert(body->arena, &body->types, type.text, &added);
    if (added) {
        type.fields = fields;
        ir_measure_type(&body->module->layout, &type, fields);
        slot->pointer = arena_copy(body->arena, &type, sizeof type);
    }
    return slot->constant;
}

const IrType *ir_integer_type(IrBody *body, uint32_t bits)
{
    Str text = str_format(body->arena, "i%u", bits);
    return intern(body, (IrType){.kind = IR_TYPE_INTEGER, .bits = bits, .text = text}, nullptr);
}

const IrType *ir_pointer_type(IrBody *body, uint32_t address_space)
{
    MapValue *slot = int_map_insert(body->arena, &body->pointer_types, address_space, nullptr);
    if (!slot->constant) {
        IrType type = {.kind = IR_TYPE_POINTER, .address_space = address_space, .text = STR("ptr")};
        if (address_space)
            type.text = str_format(body->arena, "ptr addrspace(%u)", address_space);
        slot->constant = intern(body, type, nullptr);
    }
    return slot->constant;
}

static const IrType *sequence_type(IrBody *body, IrType type)
{
    Buf text = {};
    buf_text(&text, type.kind == IR_TYPE_ARRAY ? "[" : type.is_scalable ? "<vscale x " : "<");
    buf_u64(&text, type.count);
    buf_text(&text, " x ");
    buf_str(&text, type.element->text);
    buf_char(&text, type.kind == IR_TYPE_ARRAY ? ']' : '>');
    type.text = ir_keep_text(body->arena, &text);
    return intern(body, type, nullptr);
}

const IrType *ir_vector_type(IrBody *body, const IrType *element, uint64_t count)
{
    return sequence_type(body,
                         (IrType){.kind = IR_TYPE_VECTOR, .element = element, .count = count});
}

const IrType *ir_member_type(const IrType *type, uint64_t index)
{
    if (type->kind == IR_TYPE_STRUCT)
        return index < type->count ? type->fields[index].type : nullptr;
    return type->kind == IR_TYPE_ARRAY || type->kind == IR_TYPE_VECTOR ? type->element : nullptr;
}

static const IrType *no_type(Cursor *c, const char *message)
{
    cursor_fail(c, message);
    return nullptr;
}

/* After the `[` or `<`. */
static const IrType *read_sequence(IrBody *body, Cursor *c, IrTypeKind kind)
{
    IrType type = {.kind = kind};
    type.is_scalable = cursor_eat_word(c, "vscale") && cursor_eat_word(c, "x");
    if (!cursor_number(c, &type.count))
        return no_type(c, "expected number in address space");
    if (!cursor_eat(c, 'x'))
        return no_type(c, "expected 'x' after element count");
    if (!(type.element = ir_read_type(body, c)))
        return nullptr;
    if (!cursor_eat(c, kind == IR_TYPE_ARRAY ? ']' : '>'))
        return no_type(c, "expected end of sequential type");
    if (kind == IR_TYPE_VECTOR && !type.count)
        return no_type(c, "zero element vector is illegal");
    return sequence_type(body, type);
}

/* After the `{`. */
static const IrType *read_struct(IrBody *body, Cursor *c, bool is_packed)
{
    VEC(IrField) fields = {};
    if (cursor_peek(c) != '}') {
        do {
            const IrType *field = ir_read_type(body, c);
            if (!field)
                return nullptr;
            VEC_PUSH(body->arena, &fields, (IrField){field, 0});
        } while (cursor_eat(c, ','));
    }
    if (!cursor_eat(c, '}'))
        return no_type(c, "expected '}' at end of struct");
    if (is_packed && !cursor_eat(c, '>'))
        return no_type(c, "expected '>' at end of packed struct");

    Buf text = {};
    buf_text(&text, is_packed ? "<{" : "{");
    for (uint32_t i = 0; i < fields.len; i++) {
        buf_text(&text, i ? ", " : " ");
        buf_str(&text, fields.data[i].type->text);
    }
    buf_text(&text, fields.len ? " }" : "}");
    buf_text(&text, is_packed ? ">" : "");
    IrType type = {.kind = IR_TYPE_STRUCT, .is_packed = is_packed, .count = fields.len};
    type.text = ir_keep_text(body->arena, &text);
    return intern(body, type, fields.data);
}

/* A struct is entered as opaque first, so one that contains itself comes out unsized. */
static const IrType *define_named(IrBody *body, Str text, Cursor definition)
{
    IrType *named = ARENA_NEW(body->arena, IrType);
    *named = (IrType){.kind = IR_TYPE_STRUCT, .text = text};
    str_map_insert(body->arena, &body->types, text, nullptr)->constant = named;
    const IrType *content = ir_read_type(body, &definition);
    if (!content)
        return named;
    if (content->kind != IR_TYPE_STRUCT)
        return str_map_find(&body->types, text)->constant = content;
    *named = *content;
    named->text = text;
    return named;
}

/* After the `%`. */
static const IrType *read_named(IrBody *body, Cursor *c)
{
    IrName name;
    if (!cursor_name(c, body->arena, &name))
        return no_type(c, "expected type");
    /* What a typed pointer points at does not matter, and may be the type being defined. */
    if (cursor_peek(c) == '*' || str_is(cursor_peek_word(c), "addrspace"))
        return ir_pointer_type(body, 0);
    const MapValue *definition = str_map_find(&body->module->types, name.text);
    if (!definition) {
        Str message =
            str_format(body->arena, "use of undefined type named '%.*s'", STR_ARG(name.text));
        return no_type(c, message.ptr);
    }
    Buf spelling = {};
    buf_char(&spelling, '%');
    if (name.is_number)
        buf_str(&spelling, name.text);
    else
        ir_print_name(&spelling, name.text);
    Str text = ir_keep_text(body->arena, &spelling);
    const MapValue *known = str_map_find(&body->types, text);
    if (known)
        return known->constant;
    Cursor content = module_cursor(body->module, definition->constant);
    content.depth = c->depth;
    return define_named(body, text, content);
}

static const IrType *read_simple(IrBody *body, Cursor *c)
{
    Str word = cursor_peek_word(c);
    int simple = FIND_WORD(word, simple_types);
    IrType type = {.kind = IR_TYPE_INTEGER, .text = word};
    if (simple >= 0) {
        type.kind = simple_types[simple].kind;
        type.bits = simple_types[simple].bits;
    } else if (!is_integer_word(word) || !str_to_u64(str_drop(word, 1), &type.bits)) {
        return no_type(c, "expected type");
    } else if (!type.bits || type.bits > MAX_INTEGER_BITS) {
        return no_type(c, "bitwidth for integer type out of range");
    }
    c->at += word.len;
    if (type.kind == IR_TYPE_POINTER) {
        cursor_address_space(c, body->module, &type.address_space);
        return ir_pointer_type(body, type.address_space);
    }
    if (str_is(word, "target")) {
        cursor_group(c);
        type.text = str_between(word.ptr, c->at);
    }
    const MapValue *known = str_map_find(&body->types, type.text);
    if (known)
        return known->constant;
    type.text = str_copy(body->arena, type.text);
    return intern(body, type, nullptr);
}

static const IrType *read_unsuffixed(IrBody *body, Cursor *c)
{
    if (cursor_eat(c, '%'))
        return read_named(body, c);
    if (cursor_eat(c, '['))
        return read_sequence(body, c, IR_TYPE_ARRAY);
    bool is_angled = cursor_eat(c, '<');
    if (cursor_eat(c, '{'))
        return read_struct(body, c, is_angled);
    return is_angled ? read_sequence(body, c, IR_TYPE_VECTOR) : read_simple(body, c);
}

const IrType *ir_read_type(IrBody *body, Cursor *c)
{
    if (c->depth == CURSOR_MAX_DEPTH)
        return no_type(c, "type is nested too deeply");
    c->depth++;
    const IrType *type = read_unsuffixed(body, c);
    c->depth--;
    while (type) {
        uint32_t address_space = 0;
        cursor_address_space(c, body->module, &address_space);
        if (cursor_eat(c, '*')) {
            type = ir_pointer_type(body, address_space);
        } else if (cursor_peek(c) == '(') {
            Str parameters = cursor_group(c);
            Str text =
                str_format(body->arena, "%.*s (%.*s)", STR_ARG(type->text), STR_ARG(parameters));
            type = intern(body, (IrType){.kind = IR_TYPE_FUNCTION, .element = type, .text = text},
                          nullptr);
        } else {
            break;
        }
    }
    return type;
}

const IrType *ir_parse_type(IrBody *body, Str text, IrError *error)
{
    Cursor c = cursor_over(text, error);
    const IrType *type = ir_read_type(body, &c);
    return type && cursor_peek(&c) ? no_type(&c, "expected end of string") : type;
}
