/* A memory operand:
 *
 *     (flags load store syncscope("s") orders (type) from address + offset, attributes)
 */
#include "lib/mir/body/grammar.h"
#include "lib/mir/body/spellings.h"
#include "lib/mir/dialect/older.h"

static bool duplicate_flag(Parser *p, Str word)
{
    return fail(p, "duplicate '%.*s' memory operand flag", STR_ARG(word));
}

static bool parse_target_flag(Parser *p, MemOperand *mem)
{
    Name name;
    if (!scan_quoted(p, p->at, &name))
        return false;
    const NamedValue *flag = find_named_value(p->tables->memory_flags, name.text);
    if (!flag)
        return fail(p, "use of undefined target MMO flag '%.*s'", STR_ARG(name.text));
    if (mem->target_flags & flag->value)
        return duplicate_flag(p, name.text);
    mem->target_flags |= flag->value;
    advance(p, name.end);
    return true;
}

static bool parse_common_flag(Parser *p, MemOperand *mem)
{
    Str word = peek_word(p);
    bool had;
    if (str_is(word, "dereferenceable")) {
        had = mem->is_dereferenceable;
        mem->is_dereferenceable = true;
    } else if (str_is(word, "invariant")) {
        had = mem->is_invariant;
        mem->is_invariant = true;
    } else if (str_is(word, "volatile")) {
        had = mem->is_volatile;
        mem->is_volatile = true;
    } else if (str_is(word, "non-temporal")) {
        had = mem->is_non_temporal;
        mem->is_non_temporal = true;
    } else {
        return fail(p, "expected 'load' or 'store' memory operation");
    }
    if (had)
        return duplicate_flag(p, word);
    advance(p, str_end(word));
    return true;
}

static bool parse_flags_and_operation(Parser *p, MemOperand *mem)
{
    for (;;) {
        mem->is_load = eat_word(p, "load");
        mem->is_store = eat_word(p, "store");
        if (mem->is_load || mem->is_store)
            return true;
        if (!(*p->at == '"' ? parse_target_flag(p, mem) : parse_common_flag(p, mem)))
            return false;
    }
}

static bool parse_sync_scope(Parser *p, MemOperand *mem)
{
    Name name;
    if (!eat_char(p, '('))
        return fail(p, "expected '(' in syncscope");
    if (*p->at != '"')
        return fail(p, "expected string constant");
    if (!scan_quoted(p, p->at, &name))
        return false;
    mem->sync_scope = name.text.len ? intern_symbol(p, name.text) : nullptr;
    advance(p, name.end);
    return eat_char(p, ')') || fail(p, "expected ')' in syncscope");
}

static bool parse_order(Parser *p, AtomicOrder *order)
{
    Str word = peek_word(p);
    int found = find_word(word, atomic_order_words, COUNT_OF(atomic_order_words));
    if (found < 0)
        return !word.len || !is_plain_word(word) ||
               fail(p, "expected an atomic scope, ordering or a size specification");
    *order = (AtomicOrder)found;
    advance(p, str_end(word));
    return true;
}

static bool parse_atomicity(Parser *p, MemOperand *mem)
{
    AtomicOrder success = ORDER_NOT_ATOMIC, failure = ORDER_NOT_ATOMIC;
    if ((eat_word(p, "syncscope") && !parse_sync_scope(p, mem)) || !parse_order(p, &success) ||
        !parse_order(p, &failure))
        return false;
    mem->order = success;
    mem->failure_order = failure;
    return true;
}

static bool parse_size(Parser *p, Type *type)
{
    /* llc prints the size of a large copy as a scalar wider than it reads. */
    if (eat_char(p, '('))
        return parse_type(p, type, UINT32_MAX) && expect_char(p, ')');
    if (eat_word(p, "unknown-size"))
        return true;
    Number bytes;
    if (!peek_integer(p, &bytes))
        return fail(p, "expected memory LLT, the size integer literal or 'unknown-size' after "
                       "memory operation");
    if (!check_u64(p, bytes))
        return false;
    if ((uint64_t)number_value(bytes) > UINT32_MAX / 8)
        return fail(p, "invalid size for scalar type");
    *type = (Type){.kind = bytes.magnitude ? TYPE_SCALAR : TYPE_TOKEN,
                   .bits = (uint32_t)bytes.magnitude * 8};
    advance(p, bytes.end);
    return true;
}

/* A global, a value of the IR function, or a constant in backquotes. */
static bool parse_ir_value(Parser *p, Ref ref, const IrValue **value)
{
    if (ref.kind == REF_IR_VALUE)
        return parse_ir_local(p, ref, value);
    if (*p->at == '@') {
        const IrGlobal *global;
        if (!parse_global(p, &global))
            return false;
        *value = &global->value;
        return true;
    }
    Name constant;
    if (!scan_backquoted(p, p->at, &constant))
        return false;
    if (!parse_ir_constant(p, constant.text, value)) {
        p->error_at--; /* llc counts columns from the backquote */
        return false;
    }
    advance(p, constant.end);
    return true;
}

static bool parse_pointer(Parser *p, Ref ref, MemOperand *mem)
{
    const char *start = p->at;
    if (!parse_ir_value(p, ref, &mem->value))
        return false;
    if (!mem->value)
        return true;
    if (!ir_is_pointer(p->fn->ir_body, mem->value))
        return fail_at(p, start, "expected a pointer IR value");
    if (UNLIKELY(p->older) && *start == '`' && older_until(p->older, RELEASE_19))
        older_keep_pointer(p, start);
    mem->base_kind = MEM_BASE_VALUE;
    mem->address_space = ir_value_address_space(p->fn->ir_body, mem->value);
    return true;
}

static bool parse_call_entry(Parser *p, MemOperand *mem)
{
    mem->address_space = p->format->table_address_space;
    if (*p->at == '@') {
        mem->base_kind = MEM_BASE_GLOBAL_CALL_ENTRY;
        return parse_global(p, &mem->global);
    }
    if (*p->at != '&')
        return fail(p, "expected a global value or an external symbol after 'call-entry'");
    mem->base_kind = MEM_BASE_SYMBOL_CALL_ENTRY;
    return parse_external_symbol(p, &mem->symbol);
}

static bool parse_custom_memory(Parser *p, MemOperand *mem)
{
    Name name;
    if (!scan_name(p, p->at, &name))
        return false;
    bool is_gone = p->older && older_has_custom_memory(p->older, name.text);
    if (!is_gone && (!name.text.len || !str_equal(name.text, p->format->custom_memory)))
        return fail(p, "unable to parse target custom pseudo source value");
    if (!is_gone || !p->older->dialect.upgrades) {
        mem->base_kind = MEM_BASE_CUSTOM;
        mem->symbol = intern_symbol(p, name.text);
    }
    advance(p, name.end);
    return true;
}

static bool parse_base(Parser *p, MemOperand *mem)
{
    Ref ref = classify_ref(p->at);
    if (ref.kind == REF_IR_VALUE || *p->at == '@' || *p->at == '`')
        return parse_pointer(p, ref, mem);
    if (ref.kind == REF_STACK || ref.kind == REF_FIXED_STACK) {
        mem->base_kind = MEM_BASE_FRAME_OBJECT;
        mem->address_space = p->format->stack_address_space;
        return parse_frame_index(p, ref, &mem->frame_index);
    }
    if (eat_word(p, "unknown-address"))
        return true;
    if (eat_word(p, "call-entry"))
        return parse_call_entry(p, mem);
    if (eat_word(p, "custom"))
        return parse_custom_memory(p, mem);
    Str word = peek_word(p);
    int area = find_word(word, memory_area_words, COUNT_OF(memory_area_words));
    if (area < 0)
        return fail(p, "expected an IR value reference");
    mem->base_kind = (MemBaseKind)area;
    mem->address_space =
        area == MEM_BASE_STACK ? p->format->stack_address_space : p->format->table_address_space;
    advance(p, str_end(word));
    return true;
}

static bool parse_address(Parser *p, MemOperand *mem)
{
    Str word = peek_word(p);
    if (!word.len)
        return true;
    if (!str_is(word, memory_preposition(mem)))
        return !is_plain_word(word) || fail(p, "expected '%s'", memory_preposition(mem));
    advance(p, str_end(word));
    return parse_base(p, mem) && parse_offset(p, &mem->offset);
}

static bool parse_attribute(Parser *p, MemOperand *mem)
{
    if (eat_word(p, "align"))
        return parse_alignment(p, &mem->base_align_log2) &&
               (mem_align_log2(mem) == mem->base_align_log2 ||
                fail(p, "specified alignment is more aligned than offset"));
    if (eat_word(p, "!tbaa"))
        return parse_metadata(p, &mem->tbaa);
    if (eat_word(p, "addrspace"))
        return parse_u32(p, &mem->address_space, "expected an integer literal after 'addrspace'");
    if (eat_word(p, "basealign"))
        return parse_alignment(p, &mem->base_align_log2);
    if (eat_word(p, "!alias.scope"))
        return parse_metadata(p, &mem->alias_scope);
    if (eat_word(p, "!noalias"))
        return parse_metadata(p, &mem->noalias);
    if (eat_word(p, "!noalias.addrspace"))
        return parse_metadata(p, &mem->noalias_address_space);
    if (eat_word(p, "!range"))
        return parse_metadata(p, &mem->range);
    return fail(p, "expected 'align' or '!tbaa' or '!alias.scope' or '!noalias' or '!range' or "
                   "'!noalias.addrspace'");
}

bool parse_mem_operand(Parser *p, MemOperand *mem)
{
    *mem = (MemOperand){};
    if (!expect_char(p, '(') || !parse_flags_and_operation(p, mem) ||
        (*p->at != '(' && !parse_atomicity(p, mem)) || !parse_size(p, &mem->type) ||
        !parse_address(p, mem))
        return false;
    /* Unless told otherwise, an access is aligned to its size, rounded up to a power of two. */
    uint64_t bytes = type_bytes(mem->type);
    mem->base_align_log2 = bytes > 1 ? (uint8_t)(highest_bit(bytes - 1) + 1) : 0;
    uint32_t implied_space = mem->address_space;
    while (eat_char(p, ','))
        if (!parse_attribute(p, mem))
            return false;
    mem->states_space_zero = implied_space && !mem->address_space;
    return expect_char(p, ')');
}
