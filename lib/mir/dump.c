/* The debugging form of operands, instructions and blocks. */
#include "lib/mir/dump.h"

#include "lib/ir/effects.h"
#include "lib/mir/body/printer.h"
#include "lib/module/metadata.h"

#include <inttypes.h>

static Printer open_dump(Buf *out, const Func *fn)
{
    Printer w = printer_open(out, fn);
    w.is_dump = true;
    return w;
}

/* A report stands beside the input's own line, so it names registers as that line does. */
static Printer open_report(Buf *out, const Func *fn)
{
    Printer w = open_dump(out, fn);
    w.written_numbers = !fn->llc_compat;
    return w;
}

void dump_operand(Buf *out, const Operand *op, Type type)
{
    const Instr *instr = operand_instr(op);
    Printer w = open_report(out, instr_func(instr));
    if (!operand_is_reg(op)) {
        write_other_operand(&w, instr, op);
        return;
    }
    /* Away from its instruction, llc shows any tie as one to operand 0. */
    write_reg_operand(&w, op, (RegContext){.leads = true, .shows_tie = !w.fn->llc_compat});
    if (w.fn->llc_compat && op->tied && !op->is_def)
        buf_text(out, "(tied-def 0)");
    if (type_is_valid(type)) {
        buf_char(out, '(');
        print_type(out, type);
        buf_char(out, ')');
    }
}

void dump_mem_operand(Buf *out, const Func *fn, const MemOperand *mem)
{
    Printer w = open_report(out, fn);
    write_mem_operand(&w, mem);
}

/* file.c:3:7 @[ caller.c:9 ] */
static void write_source_position(const Printer *w, const Metadata *location)
{
    enum {
        MAX_INLINING_DEPTH = 1000
    }; /* distinct nodes can form a cycle */
    IrBody *ir = w->fn->ir_body;
    unsigned depth = 0;
    for (; location && depth < MAX_INLINING_DEPTH; depth++) {
        const Metadata *scope = md_field_node(ir, location, "scope");
        const Metadata *file = scope ? md_field_node(ir, scope, "file") : nullptr;
        Str name = file ? md_field_string(ir, file, "filename") : (Str){};
        uint64_t column = md_field_number(ir, location, "column");
        buf_printf(w->out, "%s%.*s:%" PRIu64, depth ? " @[ " : " ", STR_ARG(name),
                   md_field_number(ir, location, "line"));
        if (column)
            buf_printf(w->out, ":%" PRIu64, column);
        location = md_field_node(ir, location, "inlinedAt");
    }
    for (; depth > 1; depth--)
        buf_text(w->out, " ]");
}

/* The variable of a debug value that has all its operands, or nullptr. */
static const Metadata *described_variable(const Instr *instr)
{
    const Operand *op = nullptr;
    if (instr->opcode == OP_DBG_VALUE && instr->num_ops >= 4)
        op = &instr->ops[2];
    else if ((instr->opcode == OP_DBG_VALUE_LIST && instr->num_ops >= 2) ||
             (instr->opcode == OP_DBG_INSTR_REF && instr->num_ops >= 3))
        op = &instr->ops[0];
    return op && op->kind == OPERAND_METADATA ? op->metadata : nullptr;
}

static void write_commented_instr(const Printer *w, const Instr *instr)
{
    write_instr(w, instr);
    const Metadata *variable = described_variable(instr);
    if (instr->extra->debug_loc || variable)
        buf_char(w->out, ';');
    write_source_position(w, instr->extra->debug_loc);
    if (!variable)
        return;
    buf_printf(w->out, " line no:%" PRIu64, md_field_number(w->fn->ir_body, variable, "line"));
    if (instr->opcode == OP_DBG_VALUE && operand_is_reg(&instr->ops[0]) &&
        operand_is_imm(&instr->ops[1]))
        buf_text(w->out, " indirect");
}

void dump_instr(Buf *out, const Instr *instr)
{
    Printer w = open_report(out, instr_func(instr));
    write_commented_instr(&w, instr);
}

void dump_instr_brief(Buf *out, const Instr *instr)
{
    Printer w = open_report(out, instr_func(instr));
    w.omits_location = true;
    write_instr(&w, instr);
}

void dump_block_label(Buf *out, const Block *block)
{
    Printer w = open_dump(out, block->fn);
    write_label(&w, block);
}

static void dump_predecessors(Buf *out, const Block *block)
{
    buf_text(out, "; predecessors: ");
    for (uint32_t i = 0; i < block->preds.len; i++)
        buf_printf(out, "%s%%bb.%u", i ? ", " : "", block->preds.data[i]->number);
    buf_char(out, '\n');
}

static void dump_successors(Buf *out, const Block *block)
{
    buf_text(out, "  ");
    write_successors(out, block, true);
    for (uint32_t i = 0; i < block->succs.len; i++) {
        /* Hundredths of a per cent, with a tie going to the even one. */
        uint64_t scaled = (uint64_t)block->probabilities.data[i] * 10000;
        uint64_t share =
            (scaled + PROBABILITY_ONE / 2 - 1 + (scaled / PROBABILITY_ONE & 1)) / PROBABILITY_ONE;
        buf_printf(out, "%s%%bb.%u(%u.%02u%%)", i ? ", " : "; ", block->succs.data[i]->number,
                   (unsigned)(share / 100), (unsigned)(share % 100));
    }
    buf_char(out, '\n');
}

static void dump_lists(const Printer *w, const Block *block, const char *margin)
{
    size_t start = w->out->len;
    if (block->preds.len) {
        buf_text(w->out, margin);
        dump_predecessors(w->out, block);
    }
    if (block->succs.len) {
        buf_text(w->out, margin);
        dump_successors(w->out, block);
    }
    if (block->live_ins.len && func_has(w->fn, PROPERTY_TRACKS_LIVENESS)) {
        buf_printf(w->out, "%s  ", margin);
        write_live_ins(w, block);
    }
    if (w->out->len != start)
        buf_char(w->out, '\n');
}

void dump_block(Buf *out, const Block *block, const DumpMargin *margin)
{
    Printer w = open_dump(out, block->fn);
    if (margin) {
        margin->block(out, block, margin->context);
        buf_char(out, '\t');
    }
    write_label(&w, block);
    buf_text(out, ":\n");
    dump_lists(&w, block, margin ? "\t" : "");
    FOR_EACH_INSTR(instr, block) {
        if (margin) {
            margin->instr(out, instr, margin->context);
            buf_char(out, '\t');
        }
        /* As in llc, a bundle's brace comes after the next instruction's margin. */
        if (!instr->bundled_with_prev && instr->prev && instr->prev->bundled_with_prev)
            buf_text(out, "  }\n");
        buf_text(out, instr->bundled_with_prev ? "    " : "  ");
        write_commented_instr(&w, instr);
        buf_text(out, instr->bundled_with_next && !instr->bundled_with_prev ? " {\n" : "\n");
    }
    if (block->last && block->last->bundled_with_prev)
        buf_text(out, "  }\n");
}
