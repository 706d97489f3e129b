/* frameInfo, fixedStack, stack and entry_values. No pass changes the frame, so the rows are brought
 * into their printed form here, as they are loaded. */
#include "lib/mir/body/print.h"
#include "lib/mir/read_fields.h"
#include "lib/module/body.h"
#include "lib/module/metadata.h"

#include <stdlib.h>

enum {
    USUAL_STACK_ALIGNMENT = 16,
};

static uint8_t log2_of(uint64_t alignment)
{
    return alignment ? (uint8_t)highest_bit(alignment) : 0;
}

/* The N of `alignstack(N)`, or 0. */
static uint64_t requested_stack_alignment(const Func *fn)
{
    uint64_t alignment;
    Str text = ir_attribute_value(fn->ir_function->attributes, "alignstack");
    return text.len && str_to_u64(text, &alignment) ? alignment : 0;
}

void frame_init(Func *fn)
{
    fn->frame.max_call_frame_size = CALL_FRAME_SIZE_UNKNOWN;
    fn->frame.max_align_log2 = log2_of(requested_stack_alignment(fn));
}

/* No object can be aligned more strictly than a stack that may not be realigned. */
static uint64_t alignment_limit(const Func *fn)
{
    if (!ir_has_attribute(fn->ir_function->attributes, "no-realign-stack"))
        return UINT64_MAX;
    const FuncInfoHooks *hooks = fn->st->target->func_info;
    uint64_t requested = requested_stack_alignment(fn);
    if (requested)
        return requested;
    return hooks->stack_alignment ? hooks->stack_alignment(fn) : USUAL_STACK_ALIGNMENT;
}

static int compare_strings(const void *a, const void *b)
{
    return str_compare(((const YamlString *)a)->text, ((const YamlString *)b)->text);
}

static bool read_saved_regs(FieldReader *reader, YamlStrings *regs)
{
    uint32_t kept = 0;
    VEC_FOR_EACH(name, regs) {
        Reg reg;
        if (!field_respell_phys_reg(reader, name, &reg))
            return false;
        if (reg)
            regs->data[kept++] = *name;
    }
    regs->len = kept;
    if (kept)
        qsort(regs->data, kept, sizeof *regs->data, compare_strings);
    return true;
}

/* Only the first row for a block counts. Rows and registers print sorted as text. */
static bool read_save_points(FieldReader *reader, DocSavePoints *points)
{
    static_assert(offsetof(DocSavePoint, block) == 0, "the rows are sorted as strings");
    StrMap blocks = {};
    uint32_t kept = 0;
    VEC_FOR_EACH(point, points) {
        if (!field_respell_block(reader, &point->block) || !read_saved_regs(reader, &point->regs))
            return false;
        bool is_new;
        str_map_insert(reader->fn->arena, &blocks, point->block.text, &is_new);
        if (is_new)
            points->data[kept++] = *point;
    }
    points->len = kept;
    if (kept)
        qsort(points->data, kept, sizeof *points->data, compare_strings);
    return true;
}

static bool respell_nodes(FieldReader *reader, YamlString *field, const MetadataVec *nodes,
                          MetadataKind kind, const char *kind_name)
{
    VEC_FOR_EACH(node, nodes) {
        if (md_kind(*node) != kind && md_kind(*node) != MD_LOST)
            return diag_error(reader->fn->diag, field->loc,
                              "expected a reference to a '%s' metadata node", kind_name);
        print_metadata_ref(&reader->spelling, reader->fn, *node);
    }
    field->text = field_take_text(reader->fn, &reader->spelling).text;
    return true;
}

/* Where variables share a slot, llc runs their nodes together in each of the three fields. */
static bool read_variable(FieldReader *reader, DocVariable *debug)
{
    YamlString *fields[] = {&debug->variable, &debug->expression, &debug->location};
    MetadataVec nodes[COUNT_OF(fields)] = {};
    uint32_t count = 0;
    for (size_t at = 0; at < COUNT_OF(fields); at++) {
        if (!fields[at]->text.len)
            continue;
        if (!parse_metadata_run(&reader->scope, field_snippet(reader, *fields[at]), &nodes[at]))
            return false;
        if (count && count != nodes[at].len)
            return diag_error(reader->fn->diag, fields[at]->loc,
                              "expected one expression and one location for each variable");
        count = nodes[at].len;
    }
    return !count ||
           (respell_nodes(reader, fields[0], &nodes[0], MD_LOCAL_VARIABLE, "DILocalVariable") &&
            respell_nodes(reader, fields[1], &nodes[1], MD_EXPRESSION, "DIExpression") &&
            respell_nodes(reader, fields[2], &nodes[2], MD_LOCATION, "DILocation"));
}

static bool read_saved_reg(FieldReader *reader, DocObject *row, int32_t index)
{
    Reg reg;
    if (!row->saved_reg.text.len) {
        row->is_restored = true;
        return true;
    }
    if (!field_respell_phys_reg(reader, &row->saved_reg, &reg))
        return false;
    Frame *frame = &reader->fn->frame;
    VEC_PUSH(reader->fn->arena, &frame->callee_saved,
             (CalleeSavedSlot){(PhysReg)reg, index, row->is_restored});
    frame->callee_saved_is_valid = true;
    return true;
}

static bool find_alloca(FieldReader *reader, const DocObject *row, const IrValue **alloca)
{
    const Func *fn = reader->fn;
    if (!row->name.text.len)
        return true;
    *alloca = ir_find_local(fn->ir_body, row->name.text);
    return (*alloca && ir_is_alloca(*alloca)) ||
           diag_error(fn->diag, row->name.loc,
                      "alloca instruction named '%.*s' isn't defined in the function '%.*s'",
                      STR_ARG(row->name.text), STR_ARG(fn->name));
}

/* Completes `row`, and describes its object. */
static FrameObject settle_object(DocObject *row, bool is_fixed, uint64_t max_alignment)
{
    row->alignment = MIN(MAX(row->alignment, 1), max_alignment);
    if (row->type == OBJECT_VARIABLE_SIZED)
        row->stack_id = STACK_DEFAULT;
    else if (!is_fixed && row->type == OBJECT_DEFAULT && !row->size)
        row->type = OBJECT_VARIABLE_SIZED;
    return (FrameObject){
        .offset = row->offset,
        .size = row->size,
        .name = row->name.text,
        .align_log2 = log2_of(row->alignment),
        .stack_id = row->stack_id,
        .is_spill_slot = row->type == OBJECT_SPILL_SLOT,
        .is_variable_sized = !is_fixed && !row->size,
        .is_immutable = row->is_immutable,
        .is_aliased = is_fixed ? row->is_aliased : row->type != OBJECT_SPILL_SLOT,
    };
}

static bool read_object(FieldReader *reader, DocObject *row, int32_t index, uint64_t max_alignment)
{
    Func *fn = reader->fn;
    Frame *frame = &fn->frame;
    bool is_fixed = index < 0;
    const IrValue *alloca = nullptr;
    if (!find_alloca(reader, row, &alloca))
        return false;
    if (row->stack_id != STACK_DEFAULT &&
        !(fn->st->target->func_info->stack_ids >> row->stack_id & 1))
        return diag_error(fn->diag, row->id.loc, "StackID is not supported by target");
    frame->has_variable_sized_objects |= row->type == OBJECT_VARIABLE_SIZED;
    row->is_immutable &= !frame->has_tail_call; /* it may overwrite the incoming arguments */
    FrameObject object = settle_object(row, is_fixed, max_alignment);
    object.alloca = alloca;
    if (object.stack_id == STACK_DEFAULT)
        frame->max_align_log2 = MAX(frame->max_align_log2, object.align_log2);

    *frame_object(frame, index) = object;
    if (!scope_define(&reader->scope, is_fixed ? SLOT_FIXED_STACK : SLOT_STACK, row->id.value,
                      index))
        return diag_error(fn->diag, row->id.loc, "redefinition of %s%u'",
                          is_fixed ? "fixed stack object '%fixed-stack." : "stack object '%stack.",
                          row->id.value);
    row->id.value = frame_object_number(frame, index);
    return read_saved_reg(reader, row, index) && read_variable(reader, &row->debug);
}

void reverse_objects(DocObjects *rows)
{
    for (uint32_t at = 0; at < rows->len / 2; at++)
        SWAP(rows->data[at], rows->data[rows->len - 1 - at]);
}

/* Fixed objects print from the lowest frame index up. llc gives the first row the highest, and so
 * reverses them each time that it reads its own output. */
static bool read_fixed_objects(FieldReader *reader, DocObjects *rows)
{
    Func *fn = reader->fn;
    int32_t count = (int32_t)rows->len;
    VEC_RESERVE(fn->arena, &fn->frame.fixed_objects, rows->len);
    fn->frame.fixed_objects.len = rows->len;
    for (int32_t at = 0; at < count; at++)
        if (!read_object(reader, &rows->data[at], fn->llc_compat ? -1 - at : at - count,
                         UINT64_MAX))
            return false;
    if (fn->llc_compat)
        reverse_objects(rows);
    return true;
}

static bool read_objects(FieldReader *reader, DocObjects *rows)
{
    Func *fn = reader->fn;
    uint64_t max_alignment = rows->len ? alignment_limit(fn) : 0;
    VEC_RESERVE(fn->arena, &fn->frame.objects, rows->len);
    VEC_FOR_EACH(row, rows)
        if (!read_object(reader, row, (int32_t)fn->frame.objects.len++, max_alignment))
            return false;
    return true;
}

static bool read_entry_values(FieldReader *reader)
{
    Document *doc = reader->doc;
    uint32_t kept = 0;
    VEC_FOR_EACH(row, &doc->entry_values) {
        Reg reg;
        if (!field_respell_phys_reg(reader, &row->reg, &reg))
            return false;
        if (!reg)
            return diag_error(reader->fn->diag, row->reg.loc,
                              "Expected physical register for entry value field");
        const DocVariable *debug = &row->debug;
        if (!read_variable(reader, &row->debug))
            return false;
        if (debug->variable.text.len || debug->expression.text.len || debug->location.text.len)
            doc->entry_values.data[kept++] = *row;
    }
    doc->entry_values.len = kept;
    return true;
}

static bool read_object_ref(FieldReader *reader, YamlString *field, int32_t *index)
{
    if (!field->text.len)
        return true;
    if (!parse_stack_object_ref(&reader->scope, field_snippet(reader, *field), index))
        return false;
    print_frame_index(&reader->spelling, reader->fn, *index);
    *field = field_take_text(reader->fn, &reader->spelling);
    return true;
}

static void copy_frame_facts(Frame *frame, const DocFrame *info)
{
    frame->stack_size = info->stack_size;
    frame->max_call_frame_size = info->max_call_frame_size;
    frame->max_align_log2 = MAX(frame->max_align_log2, log2_of(info->max_alignment));
    frame->callee_saved_is_valid = info->callee_saved_is_valid;
    frame->is_frame_address_taken = info->is_frame_address_taken;
    frame->is_return_address_taken = info->is_return_address_taken;
    frame->has_stack_map = info->has_stack_map;
    frame->has_patch_point = info->has_patch_point;
    frame->adjusts_stack = info->adjusts_stack;
    frame->has_calls = info->has_calls;
    frame->has_tail_call = info->has_tail_call;
    frame->has_opaque_sp_adjustment = info->has_opaque_sp_adjustment;
    frame->has_stack_protector = info->stack_protector.text.len;
    frame->has_va_start = info->has_va_start;
    frame->has_must_tail_in_var_arg = info->has_must_tail_in_var_arg;
}

bool read_frame(FieldReader *reader)
{
    Document *doc = reader->doc;
    Frame *frame = &reader->fn->frame;
    int32_t function_context;
    copy_frame_facts(frame, &doc->frame);
    return read_save_points(reader, &doc->frame.save_points) &&
           read_save_points(reader, &doc->frame.restore_points) &&
           read_fixed_objects(reader, &doc->fixed_stack) && read_entry_values(reader) &&
           read_objects(reader, &doc->stack) &&
           read_object_ref(reader, &doc->frame.stack_protector, &frame->stack_protector) &&
           read_object_ref(reader, &doc->frame.function_context, &function_context);
}
