/* The words that begin an instruction, and the type of its result. */
#include "lib/module/internal.h"

/* The commonest come first. */
static const struct {
    Str word;
    IrOpcode opcode;
} opcodes[] = {
    {STR_INIT("load"), IR_OP_LOAD},
    {STR_INIT("getelementptr"), IR_OP_GEP},
    {STR_INIT("store"), IR_OP_STORE},
    {STR_INIT("br"), IR_OP_BR},
    {STR_INIT("call"), IR_OP_CALL},
    {STR_INIT("tail"), IR_OP_CALL},
    {STR_INIT("icmp"), IR_OP_ICMP},
    {STR_INIT("phi"), IR_OP_PHI},
    {STR_INIT("add"), IR_OP_ADD},
    {STR_INIT("alloca"), IR_OP_ALLOCA},
    {STR_INIT("and"), IR_OP_AND},
    {STR_INIT("zext"), IR_OP_ZEXT},
    {STR_INIT("sext"), IR_OP_SEXT},
    {STR_INIT("trunc"), IR_OP_TRUNC},
    {STR_INIT("ret"), IR_OP_RET},
    {STR_INIT("select"), IR_OP_SELECT},
    {STR_INIT("or"), IR_OP_OR},
    {STR_INIT("xor"), IR_OP_XOR},
    {STR_INIT("sub"), IR_OP_SUB},
    {STR_INIT("mul"), IR_OP_MUL},
    {STR_INIT("shl"), IR_OP_SHL},
    {STR_INIT("lshr"), IR_OP_LSHR},
    {STR_INIT("ashr"), IR_OP_ASHR},
    {STR_INIT("bitcast"), IR_OP_BITCAST},
    {STR_INIT("extractelement"), IR_OP_EXTRACT_ELEMENT},
    {STR_INIT("insertelement"), IR_OP_OTHER},
    {STR_INIT("extractvalue"), IR_OP_EXTRACT_VALUE},
    {STR_INIT("insertvalue"), IR_OP_OTHER},
    {STR_INIT("shufflevector"), IR_OP_SHUFFLE},
    {STR_INIT("fadd"), IR_OP_OTHER},
    {STR_INIT("fmul"), IR_OP_OTHER},
    {STR_INIT("fsub"), IR_OP_OTHER},
    {STR_INIT("fdiv"), IR_OP_OTHER},
    {STR_INIT("frem"), IR_OP_OTHER},
    {STR_INIT("fneg"), IR_OP_OTHER},
    {STR_INIT("fcmp"), IR_OP_FCMP},
    {STR_INIT("ptrtoint"), IR_OP_PTR_TO_INT},
    {STR_INIT("ptrtoaddr"), IR_OP_PTR_TO_ADDR},
    {STR_INIT("inttoptr"), IR_OP_INT_TO_PTR},
    {STR_INIT("addrspacecast"), IR_OP_ADDRSPACE_CAST},
    {STR_INIT("invoke"), IR_OP_INVOKE},
    {STR_INIT("landingpad"), IR_OP_OTHER},
    {STR_INIT("unreachable"), IR_OP_OTHER_EXIT},
    {STR_INIT("switch"), IR_OP_SWITCH},
    {STR_INIT("freeze"), IR_OP_FREEZE},
    {STR_INIT("udiv"), IR_OP_UDIV},
    {STR_INIT("sdiv"), IR_OP_SDIV},
    {STR_INIT("urem"), IR_OP_UREM},
    {STR_INIT("srem"), IR_OP_SREM},
    {STR_INIT("fptrunc"), IR_OP_FLOAT_CAST},
    {STR_INIT("fpext"), IR_OP_FLOAT_CAST},
    {STR_INIT("fptoui"), IR_OP_FLOAT_CAST},
    {STR_INIT("fptosi"), IR_OP_FLOAT_CAST},
    {STR_INIT("uitofp"), IR_OP_FLOAT_CAST},
    {STR_INIT("sitofp"), IR_OP_FLOAT_CAST},
    {STR_INIT("atomicrmw"), IR_OP_ATOMIC_RMW},
    {STR_INIT("cmpxchg"), IR_OP_CMPXCHG},
    {STR_INIT("fence"), IR_OP_FENCE},
    {STR_INIT("va_arg"), IR_OP_VA_ARG},
    {STR_INIT("musttail"), IR_OP_CALL},
    {STR_INIT("notail"), IR_OP_CALL},
    {STR_INIT("callbr"), IR_OP_CALLBR},
    {STR_INIT("resume"), IR_OP_OTHER_EXIT},
    {STR_INIT("indirectbr"), IR_OP_OTHER_EXIT},
    {STR_INIT("catchswitch"), IR_OP_CATCH_SWITCH},
    {STR_INIT("catchpad"), IR_OP_PAD},
    {STR_INIT("cleanuppad"), IR_OP_PAD},
    {STR_INIT("catchret"), IR_OP_OTHER_EXIT},
    {STR_INIT("cleanupret"), IR_OP_OTHER_EXIT},
};

/* In the order in which they are printed. */
static const struct {
    Str word;
    uint32_t flags;
} flag_words[] = {
    {STR_INIT("inbounds"), IR_FLAG_IN_BOUNDS | IR_FLAG_NUSW},
    {STR_INIT("nusw"), IR_FLAG_NUSW},
    {STR_INIT("nuw"), IR_FLAG_NUW},
    {STR_INIT("nsw"), IR_FLAG_NSW},
    {STR_INIT("exact"), IR_FLAG_EXACT},
    {STR_INIT("disjoint"), IR_FLAG_DISJOINT},
    {STR_INIT("nneg"), IR_FLAG_NON_NEGATIVE},
    {STR_INIT("volatile"), IR_FLAG_VOLATILE},
    {STR_INIT("atomic"), 0},
    {STR_INIT("weak"), 0},
    {STR_INIT("samesign"), 0},
};

bool ir_find_opcode(Str word, IrOpcode *opcode)
{
    int found = FIND_WORD(word, opcodes);
    if (found >= 0)
        *opcode = opcodes[found].opcode;
    return found >= 0;
}

uint32_t ir_read_flags(Cursor *c)
{
    uint32_t flags = 0;
    for (int found; (found = FIND_WORD(cursor_peek_word(c), flag_words)) >= 0; cursor_word(c))
        flags |= flag_words[found].flags;
    return flags;
}

void ir_print_flags(Buf *out, uint32_t flags)
{
    for (size_t i = 0; i < COUNT_OF(flag_words); i++) {
        if (flag_words[i].flags && (flags & flag_words[i].flags) == flag_words[i].flags) {
            buf_char(out, ' ');
            buf_str(out, flag_words[i].word);
            flags &= ~flag_words[i].flags;
        }
    }
}

static const IrType *type_of_operand(IrBody *body, Cursor *c, unsigned position)
{
    while (position--)
        cursor_next_in_list(c);
    cursor_skip_to_type(c);
    return ir_read_type(body, c);
}

static const IrType *alloca_type(IrBody *body, Cursor *c)
{
    uint32_t address_space = 0;
    while (cursor_next_in_list(c) && !cursor_address_space(c, body->module, &address_space))
        continue;
    return ir_pointer_type(body, address_space);
}

static const IrType *cast_type(IrBody *body, Cursor *c)
{
    while (cursor_peek(c) && !cursor_eat_word(c, "to"))
        cursor_skip_item(c);
    return ir_read_type(body, c);
}

static const IrType *extracted_type(IrBody *body, Cursor *c)
{
    const IrType *type = ir_read_type(body, c);
    for (uint64_t index; type && cursor_next_in_list(c) && cursor_number(c, &index);)
        type = ir_member_type(type, index);
    return type;
}

/* As many of `element` as `shape` has lanes. */
static const IrType *shaped_like(IrBody *body, const IrType *element, const IrType *shape)
{
    if (!element || !shape || shape->kind != IR_TYPE_VECTOR)
        return element;
    return ir_vector_type(body, element, shape->count);
}

const IrType *ir_result_type(IrBody *body, Cursor c, IrOpcode opcode)
{
    if (ir_is_cast(opcode))
        return cast_type(body, &c);
    const IrType *type;
    switch (opcode) {
    case IR_OP_ALLOCA:
        return alloca_type(body, &c);
    case IR_OP_GEP:
    case IR_OP_SELECT:
    case IR_OP_ATOMIC_RMW:
    case IR_OP_VA_ARG:
        return type_of_operand(body, &c, 1);
    case IR_OP_EXTRACT_VALUE:
        return extracted_type(body, &c);
    case IR_OP_EXTRACT_ELEMENT:
        type = ir_read_type(body, &c);
        return type ? type->element : nullptr;
    case IR_OP_SHUFFLE:
        type = ir_read_type(body, &c);
        return type ? shaped_like(body, type->element, type_of_operand(body, &c, 2)) : nullptr;
    case IR_OP_ICMP:
    case IR_OP_FCMP:
        return shaped_like(body, ir_integer_type(body, 1), type_of_operand(body, &c, 0));
    case IR_OP_CMPXCHG:
        type = type_of_operand(body, &c, 1);
        return type ? ir_parse_type(
                          body, str_format(body->arena, "{%.*s, i1}", STR_ARG(type->text)), nullptr)
                    : nullptr;
    case IR_OP_PAD:
    case IR_OP_CATCH_SWITCH:
        return ir_parse_type(body, STR("token"), nullptr);
    default:
        if (opcode == IR_OP_STORE || opcode == IR_OP_FENCE || opcode >= IR_OP_RET)
            return ir_parse_type(body, STR("void"), nullptr);
        type = type_of_operand(body, &c, 0);
        return type && type->kind == IR_TYPE_FUNCTION ? type->element : type;
    }
}
