/* Blocks: the label, the lists of successors and live-ins, and the lines of instructions. */
#include "lib/ir/payload.h"
#include "lib/mir/body/printer.h"
#include "lib/mir/body/successors.h"
#include "lib/mir/dialect/older.h"
#include "lib/target/regs.h"

/* The parenthesised list after a label, which opens with its first entry. */
typedef struct {
    Buf *out;
    bool is_open;
} Attributes;

static inline bool add_attribute(Attributes *list, const char *text, bool is_present)
{
    if (is_present) {
        buf_text(list->out, list->is_open ? ", " : " (");
        buf_text(list->out, text);
        list->is_open = true;
    }
    return is_present;
}

static void write_placement(Attributes *list, const BlockPlacement *placement)
{
    add_attribute(list, "bbsections Exception", placement->section_kind == SECTION_EXCEPTION);
    add_attribute(list, "bbsections Cold", placement->section_kind == SECTION_COLD);
    if (add_attribute(list, "bbsections ",
                      placement->section_kind == SECTION_NUMBERED && placement->section_number))
        buf_u64(list->out, placement->section_number);
    if (add_attribute(list, "bb_id ", placement->has_id))
        buf_u64(list->out, placement->base_id);
    if (placement->has_id && placement->clone_id) {
        buf_char(list->out, ' ');
        buf_u64(list->out, placement->clone_id);
    }
}

static void write_ir_block(const Printer *w, const IrValue *block)
{
    if (block->name.len && w->fn->llc_compat && goes_bare(w->fn, block->name)) {
        buf_text(w->out, "%ir-block.");
        buf_str(w->out, block->name);
    } else {
        ir_print_value(w->out, block);
    }
}

static bool prints_until(const Printer *w, Release until)
{
    return w->older && older_until(w->older, until);
}

static void write_address_taken(const Printer *w, Attributes *list, const Block *block)
{
    const IrValue *taken = block->ir_address_taken;
    if (prints_until(w, RELEASE_14) && (!taken || taken == block->ir_block)) {
        add_attribute(list, "address-taken", taken || block->is_address_taken);
        return;
    }
    add_attribute(list, "machine-block-address-taken", block->is_address_taken);
    if (add_attribute(list, "ir-block-address-taken ", taken))
        write_ir_block(w, taken);
}

void write_label(const Printer *w, const Block *block)
{
    Buf *out = w->out;
    const IrValue *origin = block->ir_block;
    /* A name after the number has no quoted form, so an odd one becomes an attribute. */
    bool is_suffix = origin && origin->name.len && (w->is_dump || goes_bare(w->fn, origin->name));
    buf_text(out, "bb.");
    buf_u64(out, block->number);
    if (is_suffix) {
        buf_char(out, '.');
        buf_str(out, origin->name);
    }
    Attributes list = {.out = out};
    if (add_attribute(&list, "", origin && !is_suffix))
        ir_print_value(out, origin);
    write_address_taken(w, &list, block);
    add_attribute(&list, "landing-pad", block->is_landing_pad);
    add_attribute(&list, "inlineasm-br-indirect-target", block->is_inline_asm_target);
    add_attribute(&list, "ehfunclet-entry", block->is_funclet_entry);
    add_attribute(&list, "ehscope-entry", block->is_scope_entry);
    if (add_attribute(&list, "align ", block->align_log2))
        buf_u64(out,
                prints_until(w, RELEASE_9) ? block->align_log2 : UINT64_C(1) << block->align_log2);
    if (block->placement)
        write_placement(&list, block->placement);
    if (add_attribute(&list, "call-frame-size ",
                      block->call_frame_size && !prints_until(w, RELEASE_14)))
        buf_u64(out, block->call_frame_size);
    if (list.is_open)
        buf_char(out, ')');
}

void write_successors(Buf *out, const Block *block, bool with_probabilities)
{
    buf_text(out, "successors:");
    for (uint32_t i = 0; i < block->succs.len; i++) {
        if (i)
            buf_char(out, ',');
        buf_char(out, ' ');
        print_block_ref(out, block->succs.data[i]);
        if (with_probabilities) {
            buf_text(out, "(0x");
            buf_hex(out, block->probabilities.data[i], 8, false);
            buf_char(out, ')');
        }
    }
}

void write_live_ins(const Printer *w, const Block *block)
{
    buf_text(w->out, "liveins: ");
    VEC_FOR_EACH(live_in, &block->live_ins) {
        if (live_in != block->live_ins.data)
            buf_text(w->out, ", ");
        print_reg(w->out, w->fn, live_in->reg);
        if (live_in->lanes != ALL_LANES) {
            buf_char(w->out, ':');
            write_lane_mask(w->out, live_in->lanes);
        }
    }
}

typedef struct {
    Printer w;
    BodyStyle style;
    uint32_t *marks; /* for infer_successors */
    BlockVec inferred;
} BodyText;

static inline void indent(BodyText *body, uint32_t depth)
{
    enum {
        COMMON_WIDTH = 8
    };
    uint32_t width = body->style.indent + depth;
    if (UNLIKELY(width > COMMON_WIDTH)) {
        buf_repeat(body->w.out, ' ', width);
        return;
    }
    memset(buf_reserve(body->w.out, COMMON_WIDTH), ' ', COMMON_WIDTH);
    body->w.out->len += width;
}

static void write_blank_line(BodyText *body)
{
    if (body->style.minimal)
        return;
    indent(body, 0);
    buf_char(body->w.out, '\n');
}

static bool successors_can_be_inferred(BodyText *body, const Block *block)
{
    body->inferred.len = 0;
    infer_successors(block, body->marks, &body->inferred);
    return body->inferred.len == block->succs.len &&
           (!block->succs.len ||
            !memcmp(body->inferred.data, block->succs.data, block->succs.len * sizeof(Block *)));
}

static void write_lists(BodyText *body, const Block *block)
{
    Buf *out = body->w.out;
    size_t start = out->len;
    bool with_probabilities =
        block->succs.len && !(body->style.simplify && probabilities_are_even(block));
    if (with_probabilities || !successors_can_be_inferred(body, block)) {
        indent(body, 2);
        write_successors(out, block, with_probabilities);
        buf_char(out, '\n');
    }
    if (block->live_ins.len) {
        indent(body, 2);
        write_live_ins(&body->w, block);
        buf_char(out, '\n');
    }
    if (out->len != start && block->first)
        write_blank_line(body);
}

static Operand *find_implicit(const Instr *instr, Reg reg, bool is_def)
{
    FOR_EACH_OPERAND(op, instr)
        if (op->is_implicit && op->reg == reg && op->is_def == is_def)
            return op;
    return nullptr;
}

/* `instr`, or a copy in which the declared register has taken the place of its stand-in. */
static const Instr *with_declared(const BodyStyle *style, const Instr *instr, Reg declared,
                                  bool is_def)
{
    const Subtarget *st = instr_subtarget(instr);
    Reg other = st->target->operand_format->implicit_stand_in(st, instr->desc, declared);
    if (!other || !find_implicit(instr, other, is_def) || find_implicit(instr, declared, is_def))
        return instr;
    if (!style->upgrades && (instr->bundled_with_prev || !reg_covers(st, declared, other)))
        return instr;
    Instr *copy = instr_clone(instr);
    copy->extra = instr->extra;
    find_implicit(copy, other, is_def)->reg = declared;
    return copy;
}

static const Instr *with_all_declared(const BodyStyle *style, const Instr *instr)
{
    const InstrDesc *desc = instr->desc;
    if (!instr_subtarget(instr)->target->operand_format->implicit_stand_in ||
        desc->flags & (DESC_VARIADIC | DESC_CALL))
        return instr;
    for (unsigned i = 0; i < desc->num_implicit_defs; i++)
        instr = with_declared(style, instr, desc->implicit_defs[i], true);
    for (unsigned i = 0; i < desc->num_implicit_uses; i++)
        instr = with_declared(style, instr, desc->implicit_uses[i], false);
    return instr;
}

static void write_block(BodyText *body, const Block *block)
{
    Buf *out = body->w.out;
    indent(body, 0);
    write_label(&body->w, block);
    buf_text(out, ":\n");
    write_lists(body, block);
    FOR_EACH_INSTR(instr, block) {
        indent(body, instr->bundled_with_prev ? 4 : 2);
        if (UNLIKELY(body->w.older))
            older_write_instr(&body->w, instr);
        else
            write_instr(&body->w, body->style.minimal || body->style.upgrades
                                      ? with_all_declared(&body->style, instr)
                                      : instr);
        if (instr->bundled_with_next && !instr->bundled_with_prev)
            buf_text(out, " {");
        buf_char(out, '\n');
        if (instr->bundled_with_prev && !instr->bundled_with_next) {
            indent(body, 2);
            buf_text(out, "}\n");
        }
    }
}

void print_body(Buf *out, const Func *fn, BodyStyle style)
{
    BodyText body = {.w = printer_open(out, fn),
                     .style = style,
                     .marks = ARENA_ARRAY(fn->arena, uint32_t, fn->blocks.len)};
    body.w.older = style.older;
    body.w.omits_location = style.hides_debug_locs;
    body.w.omits_comments = style.minimal;
    FOR_EACH_BLOCK(block, fn) {
        if (block->number)
            write_blank_line(&body);
        write_block(&body, block);
    }
}
