/* Under -upgrade, respells what llc 22 cannot read about stack objects. */
#include "lib/mir/dialect/older.h"
#include "lib/module/metadata.h"
#include "lib/module/upgrade.h"

static Operand metadata_operand(const Metadata *node)
{
    return (Operand){.kind = OPERAND_METADATA, .metadata = node};
}

/* A row has room for one variable. The others that share its slot get a DBG_VALUE, which says the
 * same. The nodes have been checked and respelt, so they parse. */
static void spill_variables(Func *fn, DocVariable *debug, int32_t index)
{
    YamlString *fields[] = {&debug->variable, &debug->expression, &debug->location};
    Str rest[COUNT_OF(fields)];
    for (size_t at = 0; at < COUNT_OF(fields); at++)
        rest[at] = str_copy(fn->arena, fields[at]->text);
    for (bool is_first = true; rest[0].len && rest[1].len && rest[2].len; is_first = false) {
        const Metadata *nodes[COUNT_OF(fields)];
        for (size_t at = 0; at < COUNT_OF(fields); at++) {
            IrError ignored;
            if (!(nodes[at] = md_parse(fn->ir_body, &rest[at], &ignored)))
                return;
            if (is_first)
                fields[at]->text.len -= rest[at].len;
        }
        if (is_first)
            continue;
        Block *entry = fn->blocks.data[0];
        Instr *instr = instr_build(entry, block_first_non_phi(entry), OP_DBG_VALUE, nullptr);
        instr_add_operand(instr, (Operand){.kind = OPERAND_FRAME_INDEX, .index = index});
        instr_add_operand(instr, imm_operand(0));
        instr_add_operand(instr, metadata_operand(nodes[0]));
        instr_add_operand(instr, metadata_operand(nodes[1]));
        instr_edit_extra(instr)->debug_loc = nodes[2];
        fn->refers_to_metadata = true;
    }
}

void older_upgrade_frame(Func *fn, Document *doc)
{
    for (uint32_t at = 0; fn->blocks.len && at < doc->fixed_stack.len; at++)
        spill_variables(fn, &doc->fixed_stack.data[at].debug,
                        (int32_t)at - (int32_t)doc->fixed_stack.len);
    for (uint32_t at = 0; fn->blocks.len && at < doc->stack.len; at++) {
        FrameObject *object = &fn->frame.objects.data[at];
        spill_variables(fn, &doc->stack.data[at].debug, (int32_t)at);
        if (object->alloca && ir_upgrade_moves_alloca(fn->ir_body, object->alloca))
            object->name = doc->stack.data[at].name.text = STR("");
    }
}
