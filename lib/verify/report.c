/* Findings, in llc's layout. Each ends with the place in the input that it is about; that comes
 * last because tests written for llc expect the other lines to follow one another. */
#include "lib/analysis/live_intervals.h"
#include "lib/ir/remark.h"
#include "lib/mir/dump.h"
#include "lib/module/value.h"
#include "lib/target/regs.h"
#include "lib/verify/verifier.h"

#include <ctype.h>

static Buf *output(const Verifier *v)
{
    return &v->fn->diag->text;
}

static const SlotIndexes *shown_slots(const Verifier *v)
{
    const LiveIntervals *live = v->fn->analyses.live_intervals;
    return live ? live->slots : nullptr;
}

void report_finish(Verifier *v)
{
    Diag *diag = v->fn->diag;
    if (!v->num_findings || v->open_finding == NO_LOC)
        return;
    SourcePlace place = diag_place(diag, v->open_finding);
    report_detail(v, "- source:      %s:%u:%u", diag->source->name, place.line, place.column);
    diag_quote_line(output(v), place);
    v->open_finding = NO_LOC;
}

static void print_whole_function(const Verifier *v)
{
    if (v->banner)
        buf_printf(output(v), "# %s\n", v->banner);
    if (v->fn->analyses.live_intervals)
        live_intervals_print(output(v), v->fn->analyses.live_intervals);
    else
        dump_func(output(v), v->fn, nullptr);
}

void report_func(Verifier *v, SourceLoc loc, const char *message)
{
    report_finish(v);
    if (v->num_findings || v->fn->llc_compat)
        buf_char(output(v), '\n');
    if (!v->num_findings && v->fn->llc_compat)
        print_whole_function(v);
    v->num_findings++;
    v->open_finding = loc != NO_LOC ? loc : v->fn->loc;
    report_detail(v, "*** Bad machine code: %s ***", message);
    report_detail(v, "- function:    %.*s", STR_ARG(v->fn->name));
}

void report_block(Verifier *v, const Block *block, const char *message)
{
    Buf *out = output(v);
    Str name = block->ir_block ? block->ir_block->name : (Str){};
    report_func(v, block->loc, message);
    buf_text(out, "- basic block: ");
    print_block_ref(out, block);
    if (name.len || v->fn->llc_compat)
        buf_printf(out, " %.*s", STR_ARG(name));
    /* llc gives the block's address here. Its offset in the file is the same in every run. */
    if (v->fn->llc_compat)
        buf_printf(out, " (0x%x)", block->loc);
    const SlotIndexes *slots = shown_slots(v);
    if (slots) {
        buf_text(out, " [");
        slot_print(out, slots, block_start_slot(slots, block));
        buf_char(out, ';');
        slot_print(out, slots, block_end_slot(slots, block));
        buf_char(out, ')');
    }
    buf_char(out, '\n');
}

void report_instr(Verifier *v, const Instr *instr, const char *message)
{
    Buf *out = output(v);
    report_block(v, instr->block, message);
    if (instr->loc != NO_LOC)
        v->open_finding = instr->loc;
    buf_text(out, "- instruction: ");
    const SlotIndexes *slots = shown_slots(v);
    if (slots && instr_has_slot(slots, instr)) {
        slot_print(out, slots, instr_slot(slots, instr));
        buf_char(out, '\t');
    }
    dump_instr(out, instr);
    buf_char(out, '\n');
}

void report_typed_operand(Verifier *v, const Operand *op, Type type, const char *message)
{
    report_instr(v, operand_instr(op), message);
    buf_printf(output(v), "- operand %u:   ", op->position);
    dump_operand(output(v), op, type);
    buf_char(output(v), '\n');
}

void report_operand(Verifier *v, const Operand *op, const char *message)
{
    report_typed_operand(v, op, (Type){}, message);
}

void report_detail(Verifier *v, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    buf_vprintf(output(v), format, args);
    va_end(args);
    buf_char(output(v), '\n');
}

const char *keep_text(const Verifier *v, Buf *text)
{
    const char *kept = str_copy(v->fn->arena, buf_view(text)).ptr;
    buf_free(text);
    return kept;
}

const char *describe_reg(const Verifier *v, Reg reg)
{
    if (v->fn->llc_compat && reg_is_virtual(reg))
        return str_format(v->fn->arena, "%%%u", vreg_index(reg)).ptr;
    return reg_text(v->fn, reg, 0);
}

const char *describe_llvm_reg(const Verifier *v, Reg reg)
{
    Buf text = {};
    Str name = reg_desc(v->st, reg)->name;
    for (size_t i = 0; i < name.len; i++)
        buf_char(&text, (char)toupper((unsigned char)name.ptr[i]));
    return keep_text(v, &text);
}

const char *describe_type(const Verifier *v, Type type)
{
    Buf text = {};
    print_type(&text, type);
    return keep_text(v, &text);
}

const char *describe_instr(const Verifier *v, const Instr *instr)
{
    Buf text = {};
    dump_instr(&text, instr);
    return keep_text(v, &text);
}
