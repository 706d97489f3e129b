/* One instruction, as MIR or in the debugging form. */
#include "lib/ir/effects.h"
#include "lib/ir/uses.h"
#include "lib/ir/vreg.h"
#include "lib/mir/body/printer.h"
#include "lib/mir/body/spellings.h"
#include "lib/module/metadata.h"

typedef struct {
    const Printer *w;
    const Instr *instr;
    bool shows_ties;
    bool has_items; /* something stands after the opcode, so the next thing needs a comma */
    unsigned typed; /* the type indices of a generic opcode that have been shown */
} InstrText;

/* Ties are spelt out unless they are exactly those that the opcode declares. */
static bool has_undeclared_ties(const Instr *instr)
{
    if (instr->opcode == OP_STATEPOINT)
        return true;
    FOR_EACH_OPERAND(op, instr)
        if (operand_is_use(op) && op->tied - 1 != desc_tied_to(instr->desc, op->position))
            return true;
    return false;
}

/* Of the operands that a generic opcode gives one type, only the first shows it. */
static bool claim_type(InstrText *text, const Operand *op)
{
    const InstrDesc *desc = text->instr->desc;
    if (op->position >= desc->num_operands || (desc->flags & DESC_VARIADIC))
        return true;
    unsigned sort = desc->operands[op->position].type;
    if (sort < OPERAND_TYPE_FIRST_GENERIC || sort > OPERAND_TYPE_LAST_GENERIC)
        return true;
    bool is_first = !(text->typed >> sort & 1);
    text->typed |= 1U << sort;
    /* With no def to say it, the type would be lost. */
    const Func *fn = text->w->fn;
    return is_first || (!reg_def_instr(fn, op->reg) && !fn->llc_compat);
}

static inline void write_reg(InstrText *text, const Operand *op, bool leads)
{
    const Printer *w = text->w;
    /* Few instructions have a tie, so the question is asked only on meeting one. */
    if (op->tied && !op->is_def && !text->shows_ties)
        text->shows_ties = has_undeclared_ties(text->instr);
    bool has_type = reg_is_virtual(op->reg) && type_is_valid(vreg_info(w->fn, op->reg)->type);
    write_reg_operand(w, op,
                      (RegContext){leads, text->shows_ties, has_type && claim_type(text, op)});
}

static inline void start_item(InstrText *text)
{
    if (text->has_items)
        buf_text(text->w->out, ", ");
    else
        buf_char(text->w->out, ' ');
    text->has_items = true;
}

static inline bool is_subreg_index(const Instr *instr, uint32_t position)
{
    switch (instr->opcode) {
    case OP_EXTRACT_SUBREG:
        return position == 2;
    case OP_INSERT_SUBREG:
    case OP_SUBREG_TO_REG:
        return position == 3;
    case OP_REG_SEQUENCE:
        return position > 1 && position % 2 == 0;
    default:
        return false;
    }
}

static void write_subreg_index(const Printer *w, const Operand *op)
{
    if (!w->is_dump)
        write_target_flags(w, op);
    buf_text(w->out, "%subreg.");
    if (op->imm > 0 && op->imm < w->tables->num_subregs)
        buf_str(w->out, w->tables->subregs[op->imm].name);
    else
        buf_u64(w->out, (uint64_t)op->imm);
}

/* A dump names the variable or label of a debug instruction. */
static bool write_debug_name(const Printer *w, const Instr *instr, const Metadata *node)
{
    bool is_label = instr->opcode == OP_DBG_LABEL;
    if (!instr_is_debug(instr) || md_kind(node) != (is_label ? MD_LABEL : MD_LOCAL_VARIABLE))
        return false;
    Str name = md_field_string(w->fn->ir_body, node, "name");
    if (name.len)
        buf_printf(w->out, "%s\"%.*s\"", is_label ? "" : "!", STR_ARG(name));
    return name.len != 0;
}

static inline bool is_spelt(const Printer *w, const Operand *op)
{
    return UNLIKELY(w->spellings) && w->spellings[op->position].len;
}

static inline void write_operand(InstrText *text, const Operand *op)
{
    const Printer *w = text->w;
    start_item(text);
    if (is_spelt(w, op))
        buf_str(w->out, w->spellings[op->position]);
    else if (operand_is_reg(op))
        write_reg(text, op, false);
    else if (operand_is_imm(op) && is_subreg_index(text->instr, op->position))
        write_subreg_index(w, op);
    else if (!(w->is_dump && op->kind == OPERAND_METADATA &&
               write_debug_name(w, text->instr, op->metadata)))
        write_other_operand(w, text->instr, op);
}

static void write_asm_properties_operand(InstrText *text, const Operand *op)
{
    Buf *out = text->w->out;
    if (text->w->is_dump) {
        write_asm_properties(out, op->imm, " [", "]");
        if (op->imm & ASM_INTEL_DIALECT)
            buf_text(out, " [inteldialect]");
        return;
    }
    write_operand(text, op);
    if ((op->imm & (2 * ASM_MAY_UNWIND - 1)) == ASM_INTEL_DIALECT)
        return; /* the comment would be empty */
    buf_text(out, " /*");
    write_asm_properties(out, op->imm, " ", "");
    buf_text(out, " */");
}

static void write_asm_group_operand(InstrText *text, const Operand *op, unsigned number)
{
    const Printer *w = text->w;
    if (w->is_dump) {
        start_item(text);
        buf_printf(w->out, "$%u:[", number);
    } else {
        write_operand(text, op);
        if (is_spelt(w, op))
            return;
        buf_text(w->out, " /* ");
    }
    write_asm_group(w, op->imm);
    buf_text(w->out, w->is_dump ? "]" : " */");
}

static void write_asm_operands(InstrText *text, const Operand *op, const Operand *end)
{
    uint32_t next_head = ASM_FIRST_GROUP_OPERAND;
    for (unsigned groups = 0; op != end; op++) {
        if (operand_is_imm(op) && op->position == ASM_PROPERTIES_OPERAND) {
            write_asm_properties_operand(text, op);
        } else if (operand_is_imm(op) && op->position == next_head) {
            write_asm_group_operand(text, op, groups++);
            next_head += 1 + asm_group_decode(op->imm).num_operands;
        } else {
            write_operand(text, op);
        }
    }
}

static void write_flags(const Printer *w, uint32_t flags)
{
    flags &= (uint32_t)low_bits_mask(NUM_INSTR_FLAG_WORDS);
    if (w->is_dump)
        flags &= ~(uint32_t)(INSTR_UNPREDICTABLE | INSTR_NO_CONVERGENT);
    for (; flags; flags &= flags - 1) {
        buf_str(w->out, instr_flag_words[lowest_bit(flags)]);
        buf_char(w->out, ' ');
    }
}

/* Starts the trailer `label` if it `is_present`, and says so. */
static inline bool start_trailer(InstrText *text, const char *label, bool is_present)
{
    if (is_present) {
        bool had_items = text->has_items;
        start_item(text);
        /* A dump of an instruction without operands has no commas here. */
        text->has_items = had_items || !text->w->is_dump;
        buf_text(text->w->out, label);
    }
    return is_present;
}

static void write_trailers(InstrText *text, const InstrExtra *extra)
{
    const Printer *w = text->w;
    if (start_trailer(text, "pre-instr-symbol ", extra->pre_symbol))
        write_mc_symbol(w, extra->pre_symbol);
    if (start_trailer(text, "post-instr-symbol ", extra->post_symbol))
        write_mc_symbol(w, extra->post_symbol);
    if (start_trailer(text, "heap-alloc-marker ", extra->heap_alloc_marker))
        print_metadata_ref(w->out, w->fn, extra->heap_alloc_marker);
    if (start_trailer(text, "pcsections ", extra->pc_sections))
        print_metadata_ref(w->out, w->fn, extra->pc_sections);
    if (start_trailer(text, "mmra ", extra->mmra))
        print_metadata_ref(w->out, w->fn, extra->mmra);
    if (start_trailer(text, "cfi-type ", extra->cfi_type))
        buf_u64(w->out, extra->cfi_type);
    if (start_trailer(text, "deactivation-symbol ", extra->deactivation_symbol))
        ir_print_global(w->out, extra->deactivation_symbol);
    if (start_trailer(text, "debug-instr-number ", extra->debug_number))
        buf_u64(w->out, extra->debug_number);
    if (start_trailer(text, "debug-location ", extra->debug_loc && !w->omits_location))
        print_metadata_ref(w->out, w->fn, extra->debug_loc);
    for (uint32_t i = 0; i < extra->mems.len; i++) {
        if (i)
            buf_text(w->out, ", ");
        else
            buf_text(w->out, " :: ");
        write_mem_operand(w, &extra->mems.data[i]);
    }
}

void write_instr(const Printer *w, const Instr *instr)
{
    InstrText text = {.w = w, .instr = instr, .shows_ties = w->is_dump};
    const Operand *op = instr->ops, *end = op + instr->num_ops;
    for (; op != end && op->is_def && !op->is_implicit; op++) {
        if (op != instr->ops)
            buf_text(w->out, ", ");
        write_reg(&text, op, true);
    }
    if (op != instr->ops)
        buf_text(w->out, " = ");
    if (instr->flags)
        write_flags(w, instr->flags);
    buf_str(w->out, instr->desc->name);
    if (UNLIKELY(instr_is_inline_asm(instr)) && !w->omits_comments)
        write_asm_operands(&text, op, end);
    else
        for (; op != end; op++)
            write_operand(&text, op);
    write_trailers(&text, instr->extra);
}
