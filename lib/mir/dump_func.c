/* The debugging form of a whole function: its properties and tables, and then its blocks. */
#include "lib/mir/dump.h"
#include "lib/mir/fields.h"
#include "lib/mir/operand_format.h"
#include "lib/module/body.h"
#include "lib/module/constant.h"

#include <inttypes.h>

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

static void dump_points(Buf *out, const char *sort, const DocSavePoints *points)
{
    buf_printf(out, "%s points%s\n", sort, points->len ? ":" : " are empty");
    VEC_FOR_EACH(point, points)
        buf_printf(out, "%.*s\n", STR_ARG(point->block.text));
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
    buf_text(out, "save/restore points:\n");
    dump_points(out, "save", &fn->fields->document->frame.save_points);
    dump_points(out, "restore", &fn->fields->document->frame.restore_points);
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

static void dump_constants(Buf *out, const Func *fn)
{
    if (fn->fields->constants.len)
        buf_text(out, "Constant Pool:\n");
    Buf text = {};
    for (uint32_t i = 0; i < fn->fields->constants.len; i++) {
        PoolConstant constant = fn->fields->constants.data[i];
        text.len = 0;
        ir_print_constant(&text, constant.value);
        Str untyped =
            str_drop(buf_view(&text), ir_value_type(fn->ir_body, constant.value)->text.len + 1);
        buf_printf(out, "  cp#%u: %.*s, align=%" PRIu64 "\n", i, STR_ARG(untyped),
                   constant.alignment);
    }
    buf_free(&text);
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
    dump_constants(out, fn);
    dump_func_live_ins(out, fn);
    FOR_EACH_BLOCK(block, fn) {
        buf_char(out, '\n');
        dump_block(out, block, margin);
    }
    buf_printf(out, "\n# End machine code for function %.*s.\n\n", STR_ARG(fn->name));
}
