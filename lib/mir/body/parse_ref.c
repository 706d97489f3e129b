/* References to things defined elsewhere: blocks, stack objects and tables of the function;
 * globals, values and metadata of the IR module; symbols. */
#include "lib/mir/body/grammar.h"
#include "lib/module/constant.h"
#include "lib/module/metadata.h"

/* Looks up `id`. The complaint is `before`, the number and `after`. */
static inline bool find_slot(Parser *p, Number id, SlotKind kind, int32_t *index,
                             const char *before, const char *after)
{
    return check_u32(p, id) &&
           (scope_find(p->scope, kind, (uint32_t)id.magnitude, index) ||
            fail(p, "use of undefined %s%u%s", before, (uint32_t)id.magnitude, after));
}

/* The optional `.name` at `at`. llc prints `known` there bare, even if it needs quotes. */
static Str scan_suffix(const Parser *p, const char *at, Str known)
{
    if (*at != '.')
        return str_between(at, at);
    at++;
    if (known.len && str_starts_with(str_between(at, p->end - 1), known) &&
        !char_is(at[known.len], CHAR_NAME))
        return (Str){at, known.len};
    return str_between(at, skip_class(at, CHAR_NAME));
}

bool parse_block(Parser *p, Ref ref, Block **block)
{
    if (!char_is(*ref.key, CHAR_DIGIT))
        return fail_at(p, ref.key, "expected a number after '%%bb.'");
    Number id = scan_digits(ref.key);
    int32_t position;
    if (!find_slot(p, id, SLOT_BLOCK, &position, "machine basic block #", ""))
        return false;
    *block = p->fn->blocks.data[position];
    if (*id.end == '.') {
        Str name = (*block)->ir_block ? (*block)->ir_block->name : (Str){};
        Str written = scan_suffix(p, id.end, name);
        if (written.len && !str_equal(written, name))
            return fail(p, "the name of machine basic block #%u isn't '%.*s'",
                        (uint32_t)id.magnitude, STR_ARG(written));
        id.end = written.ptr + written.len;
    }
    advance(p, id.end);
    return true;
}

const char *stack_ref_end(const Parser *p, Ref ref)
{
    Number id = scan_digits(ref.key);
    int32_t index;
    bool is_known = scope_find(p->scope, SLOT_STACK, (uint32_t)id.magnitude, &index);
    Str written =
        scan_suffix(p, id.end, is_known ? frame_object(&p->fn->frame, index)->name : (Str){});
    return written.ptr + written.len;
}

bool parse_frame_index(Parser *p, Ref ref, int32_t *index)
{
    Number id = scan_digits(ref.key);
    if (ref.kind == REF_FIXED_STACK) {
        if (!find_slot(p, id, SLOT_FIXED_STACK, index, "fixed stack object '%fixed-stack.", "'"))
            return false;
        advance(p, id.end);
        return true;
    }
    if (!find_slot(p, id, SLOT_STACK, index, "stack object '%stack.", "'"))
        return false;
    Str name = frame_object(&p->fn->frame, *index)->name;
    Str written = scan_suffix(p, id.end, name);
    if (written.len && !str_equal(written, name))
        return fail(p, "the name of the stack object '%%stack.%u' isn't '%.*s'",
                    (uint32_t)id.magnitude, STR_ARG(written));
    advance(p, written.ptr + written.len);
    return true;
}

bool parse_table_index(Parser *p, Ref ref, int32_t *index)
{
    Number id = scan_digits(ref.key);
    if (!(ref.kind == REF_CONSTANT
              ? find_slot(p, id, SLOT_CONSTANT, index, "constant '%const.", "'")
              : find_slot(p, id, SLOT_JUMP_TABLE, index, "jump table '%jump-table.", "'")))
        return false;
    advance(p, id.end);
    return true;
}

/* What follows the prefix of an IR value: a name, or the slot of a value that has none. */
typedef struct {
    Name name;
    uint32_t slot;
    bool is_slot;
} IrKey;

static inline bool scan_ir_key(Parser *p, const char *at, IrKey *key)
{
    key->is_slot = char_is(*at, CHAR_DIGIT);
    if (!key->is_slot)
        return scan_name(p, at, &key->name);
    Number slot = scan_digits(at);
    key->slot = (uint32_t)slot.magnitude;
    key->name.end = slot.end;
    return check_u32(p, slot);
}

/* Moves past the reference, or says that it is undefined. */
static inline bool finish_ir_ref(Parser *p, const IrKey *key, bool is_found, const char *what)
{
    if (!is_found)
        return fail(p, "use of undefined %s '%.*s'", what, (int)(key->name.end - p->at), p->at);
    advance(p, key->name.end);
    return true;
}

static const IrValue *find_local(IrBody *body, const IrKey *key)
{
    return key->is_slot ? ir_find_slot(body, key->slot) : ir_find_local(body, key->name.text);
}

bool parse_global(Parser *p, const IrGlobal **global)
{
    IrKey key;
    if (*p->at != '@')
        return fail(p, "expected a global value");
    if (!scan_ir_key(p, p->at + 1, &key))
        return false;
    *global = key.is_slot ? ir_find_numbered_global(p->fn->module, key.slot)
                          : ir_find_global(p->fn->module, key.name.text);
    return finish_ir_ref(p, &key, *global, "global value");
}

bool parse_ir_block(Parser *p, Ref ref, IrBody *body, const IrValue **block)
{
    IrKey key;
    if (!scan_ir_key(p, ref.key, &key))
        return false;
    *block = find_local(body, &key);
    return finish_ir_ref(p, &key, *block && (*block)->kind == IR_VALUE_BLOCK, "IR block");
}

bool parse_ir_local(Parser *p, Ref ref, const IrValue **value)
{
    if (UNLIKELY(has_prefix(ref.key, "<badref>"))) {
        warn_of_loss(p, "which IR value this is");
        *value = nullptr;
        advance(p, ref.key + strlen("<badref>"));
        return true;
    }
    IrKey key;
    if (!scan_ir_key(p, ref.key, &key))
        return false;
    *value = find_local(p->fn->ir_body, &key);
    return finish_ir_ref(p, &key, *value, "IR value");
}

/* The module may point at a copy of the text, or nowhere. */
static bool fail_in_module(Parser *p, Str text, IrError error)
{
    bool is_inside = (uintptr_t)error.at - (uintptr_t)text.ptr <= text.len;
    return fail_at(p, is_inside ? error.at : text.ptr, "%s", error.message);
}

bool parse_ir_constant(Parser *p, Str text, const IrValue **value)
{
    IrError error = {};
    *value = ir_parse_constant(p->fn->ir_body, text, &error);
    return *value || fail_in_module(p, text, error);
}

const Symbol *intern_symbol(Parser *p, Str name)
{
    return scope_intern(p->scope, PAYLOAD_SYMBOL, name, &(Symbol){name}, sizeof(Symbol));
}

static bool finish_symbol(Parser *p, Name name, const Symbol **symbol)
{
    *symbol = intern_symbol(p, name.text);
    advance(p, name.end);
    return true;
}

bool parse_external_symbol(Parser *p, const Symbol **symbol)
{
    Name name;
    return scan_name(p, p->at + 1, &name) && finish_symbol(p, name, symbol);
}

bool parse_mc_symbol(Parser *p, const Symbol **symbol)
{
    Name name;
    return scan_mc_symbol(p, p->at, &name) && finish_symbol(p, name, symbol);
}

bool at_metadata_ref(const Parser *p)
{
    if (*p->at == '!')
        return char_is(p->at[1], CHAR_DIGIT) || !char_is(p->at[1], CHAR_NAME);
    return has_prefix(p->at, "<0x");
}

static bool parse_numbered_metadata(Parser *p, const Metadata **node)
{
    const char *start = p->at;
    uint32_t number;
    advance(p, start + 1);
    if (!parse_u32(p, &number, "expected metadata id after '!'"))
        return false;
    *node = md_find(p->fn->ir_body, number);
    return *node || fail_at(p, start, "use of undefined metadata '!%u'", number);
}

bool parse_metadata(Parser *p, const Metadata **node)
{
    if (at_metadata_ref(p) && *p->at == '!')
        return parse_numbered_metadata(p, node);
    if (*p->at != '!' && !at_metadata_ref(p))
        return fail(p, "expected a metadata node");
    if (!p->known_line_end || p->known_line_end < p->at)
        p->known_line_end = line_end(p, p->at);
    Str line = str_between(p->at, p->known_line_end), rest = line;
    IrError error = {};
    if (!(*node = md_parse(p->fn->ir_body, &rest, &error)))
        return fail_in_module(p, line, error);
    Str written = {line.ptr, line.len - rest.len};
    if (UNLIKELY(memchr(written.ptr, '<', written.len)))
        warn_of_loss(p, "the content of the metadata that it shows as an address");
    advance(p, str_end(written));
    return true;
}

const NamedValue *find_named_value(NamedValues values, Str name)
{
    for (uint32_t i = 0; i < values.len; i++)
        if (str_equal(values.data[i].name, name))
            return &values.data[i];
    return nullptr;
}
