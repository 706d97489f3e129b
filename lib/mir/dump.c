#include "lib/mir/dump.h"

#include "lib/ir/effects.h"
#include "lib/mir/body/printer.h"
#include "lib/mir/operand_format.h"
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
    Operand shown = *op;
    if (op->tied && w.fn->llc_compat)
        shown.tied = 1;
    write_reg_operand(&w, &shown, (RegContext){.leads = true, .shows_tie = true});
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
        const Metadata *file = scope ? md_field_node(ir, scope, "file") : NULL;
        Str name = file ? md_field_string(ir, file, "filename") : (Str){0};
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

/* The variable of a debug value that has all its operands, or NULL. */
static const Metadata *described_variable(const Instr *instr)
{
    const Operand *op = NULL;
    if (instr->opcode == OP_DBG_VALUE && instr->num_ops >= 4)
        op = &instr->ops[2];
    else if ((instr->opcode == OP_DBG_VALUE_LIST && instr->num_ops >= 2) ||
             (instr->opcode == OP_DBG_INSTR_REF && instr->num_ops >= 3))
        op = &instr->ops[0];
    return op && op->kind == OPERAND_METADATA ? op->metadata : NULL;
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

static void dump_properties(Buf *out, const Func *fn)
{
    /* By the position of the FuncProperty bit. */
    static const char *const names[] = {
        "IsSSA",
        "NoPHIs",
        "TracksLiveness",
        "NoVRegs",
        "FailedISel",
        "Legalized",
        "RegBankSelected",
        "Selected",
        "TiedOpsRewritten",
        "FailsVerification",
        "FailedRegAlloc",
        "TracksDebugUserValues",
    };
    const char *separator = "";
    for (size_t bit = 0; bit < COUNT_OF(names); bit++) {
        if (fn->properties >> bit & 1) {
            buf_printf(out, "%s%s", separator, names[bit]);
            separator = ", ";
        }
    }
    buf_char(out, '\n');
}

static void dump_frame_object(Buf *out, const Func *fn, int32_t index)
{
    const FrameObject *object = frame_object(&fn->frame, index);
    buf_printf(out, "  fi#%d: ", index);
    if (object->stack_id)
        buf_printf(out, "id=%u ",
                   object->stack_id == STACK_NO_ALLOC ? UINT8_MAX : object->stack_id);
    if (object->size == UINT64_MAX) {
        buf_text(out, "dead\n");
        return;
    }
    if (object->size)
        buf_printf(out, "size=%" PRIu64, object->size);
    else
        buf_text(out, "variable sized");
    buf_printf(out, ", align=%" PRIu64 "%s", UINT64_C(1) << object->align_log2,
               index < 0 ? ", fixed" : "");
    if (index < 0 || object->offset != -1) {
        const OperandFormat *format = fn->st->target->operand_format;
        int64_t local_area = format->local_area_offset ? format->local_area_offset(fn->st) : 0;
        int64_t offset = (int64_t)((uint64_t)object->offset - (uint64_t)local_area);
        buf_text(out, ", at location [SP");
        if (offset)
            buf_printf(out, "%+" PRId64, offset);
        buf_char(out, ']');
    }
    buf_char(out, '\n');
}

static void dump_frame(Buf *out, const Func *fn)
{
    const Frame *frame = &fn->frame;
    if (!frame->objects.len && !frame->fixed_objects.len)
        return;
    buf_text(out, "Frame Objects:\n");
    for (int32_t index = -(int32_t)frame->fixed_objects.len; index < (int32_t)frame->objects.len;
         index++)
        dump_frame_object(out, fn, index);
    buf_text(out, "save/restore points:\nsave points are empty\nrestore points are empty\n");
}

static void dump_jump_tables(Buf *out, const Func *fn)
{
    if (!fn->jump_tables.len)
        return;
    buf_text(out, "Jump Tables:\n");
    for (uint32_t i = 0; i < fn->jump_tables.len; i++) {
        buf_printf(out, "%%jump-table.%u:", i);
        VEC_FOR_EACH(target, &fn->jump_tables.data[i])
            buf_printf(out, " %%bb.%u", (*target)->number);
        buf_char(out, '\n');
    }
    buf_char(out, '\n');
}

static void dump_func_live_ins(Buf *out, const Func *fn)
{
    VEC_FOR_EACH(live_in, &fn->live_ins) {
        buf_text(out, live_in == fn->live_ins.data ? "Function Live Ins: " : ", ");
        print_reg(out, fn, live_in->reg);
        if (live_in->vreg)
            buf_printf(out, " in %%%u", vreg_index(live_in->vreg));
    }
    if (fn->live_ins.len)
        buf_char(out, '\n');
}

void dump_func(Buf *out, const Func *fn, const DumpMargin *margin)
{
    buf_printf(out, "# Machine code for function %.*s: ", STR_ARG(fn->name));
    dump_properties(out, fn);
    dump_frame(out, fn);
    dump_jump_tables(out, fn);
    dump_func_live_ins(out, fn);
    FOR_EACH_BLOCK(block, fn) {
        buf_char(out, '\n');
        dump_block(out, block, margin);
    }
    buf_printf(out, "\n# End machine code for function %.*s.\n\n", STR_ARG(fn->name));
}
