/* A block's label: its number, the IR block that it came from, and its attributes. */
#include "lib/mir/body/grammar.h"
#include "lib/mir/dialect/older.h"

static const IrValue *find_ir_block(const Parser *p, Str name)
{
    const IrValue *value = name.len ? ir_find_local(p->fn->ir_body, name) : nullptr;
    return value && value->kind == IR_VALUE_BLOCK ? value : nullptr;
}

enum {
    /* How many places are tried as the end of a name, which keeps a long line from being quadratic.
     */
    MAX_NAME_GUESSES = 64,
};

/* llc prints a block's name bare even if it needs quotes. Such a name is recovered as the longest
 * stretch that names a block and is followed by one of `followers`. */
static const IrValue *find_odd_ir_block(const Parser *p, const char *name, const char *followers)
{
    const IrValue *longest = nullptr;
    unsigned guesses = 0;
    for (const char *end = name; *end != '\n' && guesses < MAX_NAME_GUESSES; end++) {
        if (!*end || !strchr(followers, *end))
            continue;
        guesses++;
        const IrValue *block = find_ir_block(p, str_between(name, end));
        longest = block ? block : longest;
    }
    return longest;
}

static BlockPlacement *edit_placement(Parser *p, Block *block)
{
    BlockPlacement *placement = ARENA_NEW(p->fn->arena, BlockPlacement);
    if (block->placement)
        *placement = *block->placement;
    block->placement = placement;
    return placement;
}

static bool parse_section(Parser *p, BlockPlacement *placement)
{
    if (eat_word(p, "Exception"))
        placement->section_kind = SECTION_EXCEPTION;
    else if (eat_word(p, "Cold"))
        placement->section_kind = SECTION_COLD;
    else if (!parse_u32(p, &placement->section_number, ""))
        return fail(p, "Unknown Section ID");
    return true;
}

static bool parse_unique_id(Parser *p, BlockPlacement *placement)
{
    /* llc drops the id unless a flag asks for an address map. */
    placement->has_id = !p->fn->llc_compat;
    if (!parse_u32(p, &placement->base_id, ""))
        return fail(p, "Unknown BB ID");
    return !char_is(*p->at, CHAR_DIGIT) || parse_u32(p, &placement->clone_id, "") ||
           fail(p, "Unknown Clone ID");
}

static bool parse_ir_block_attribute(Parser *p, const IrValue **ir_block)
{
    Ref ref = classify_ref(p->at);
    if (ref.kind != REF_IR_BLOCK)
        return fail(p, "expected basic block after 'ir_block_address_taken'");
    char after_slot = *skip_class(ref.key, CHAR_DIGIT);
    if (*ref.key != '"' && after_slot != ')' && after_slot != ',' &&
        (*ir_block = find_odd_ir_block(p, ref.key, ",)"))) {
        advance(p, ref.key + (*ir_block)->name.len);
        return true;
    }
    if (has_prefix(ref.key, "<ir-block badref>")) {
        warn_of_loss(p, "which IR block this is");
        advance(p, ref.key + strlen("<ir-block badref>"));
        return true;
    }
    return parse_ir_block(p, ref, p->fn->ir_body, ir_block);
}

static bool reads_until(const Parser *p, Release until)
{
    return p->older && older_until(p->older, until);
}

static bool parse_log_alignment(Parser *p, uint8_t *log2)
{
    uint32_t number;
    if (!parse_u32(p, &number, "expected an integer literal after 'align'"))
        return false;
    *log2 = (uint8_t)number;
    return number < 32 || fail(p, "this release gives an alignment as its logarithm");
}

/* An attribute may be empty, so anything unknown is left for the caller to trip over. */
static bool parse_attribute(Parser *p, Block *block)
{
    if (classify_ref(p->at).kind == REF_IR_BLOCK)
        return parse_ir_block_attribute(p, &block->ir_block);
    if (eat_word(p, "align"))
        return (reads_until(p, RELEASE_9) ? parse_log_alignment
                                          : parse_alignment)(p, &block->align_log2);
    if (eat_word(p, "ir-block-address-taken"))
        return parse_ir_block_attribute(p, &block->ir_address_taken);
    if (eat_word(p, "bbsections"))
        return parse_section(p, edit_placement(p, block));
    if (eat_word(p, "bb_id"))
        return parse_unique_id(p, edit_placement(p, block));
    if (eat_word(p, "call-frame-size"))
        return parse_u32(p, &block->call_frame_size, "") || fail(p, "Unknown call frame size");

    if (eat_word(p, "landing-pad"))
        block->is_landing_pad = true;
    else if (eat_word(p, "machine-block-address-taken"))
        block->is_address_taken = true;
    else if (eat_word(p, "inlineasm-br-indirect-target"))
        block->is_inline_asm_target = true;
    else if (eat_word(p, "ehfunclet-entry"))
        block->is_funclet_entry = true;
    else if (eat_word(p, "ehscope-entry"))
        block->is_scope_entry = true;
    else if (reads_until(p, RELEASE_14) && eat_word(p, "address-taken"))
        older_take_address(p->older, block);
    return true;
}

static bool parse_attributes(Parser *p, Block *block)
{
    if (eat_char(p, '(')) {
        do {
            if (!parse_attribute(p, block))
                return false;
        } while (eat_char(p, ','));
        if (!expect_char(p, ')'))
            return false;
    }
    return expect_char(p, ':');
}

/* The optional `.name` at `at`. */
static Str scan_label_name(const Parser *p, const char *at)
{
    if (*at != '.')
        return str_between(at, at);
    const char *end = skip_class(++at, CHAR_NAME);
    const IrValue *odd = has_prefix(end, ":\n") ? nullptr : find_odd_ir_block(p, at, ": ");
    return odd ? (Str){at, odd->name.len} : str_between(at, end);
}

bool parse_label(Parser *p)
{
    const char *label = p->at;
    if (!has_prefix(label, "bb.") || !char_is(label[3], CHAR_DIGIT))
        return fail(p, "expected a basic block definition before instructions");
    Number id = scan_digits(label + 3);
    if (!check_u32(p, id))
        return false;
    Str name = scan_label_name(p, id.end);
    advance(p, name.ptr + name.len);

    Block *block = block_create(p->fn);
    block->loc = parser_loc(p, label);
    if (!parse_attributes(p, block))
        return false;
    if (name.len && !(block->ir_block = find_ir_block(p, name)))
        return fail_at(p, label, "basic block '%.*s' is not defined in the function '%.*s'",
                       STR_ARG(name), STR_ARG(p->fn->name));
    return scope_define(p->scope, SLOT_BLOCK, (uint32_t)id.magnitude, (int32_t)block->number) ||
           fail_at(p, label, "redefinition of machine basic block with id #%u",
                   (uint32_t)id.magnitude);
}
