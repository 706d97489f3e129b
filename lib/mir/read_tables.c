/* The tables that instructions point into or are listed in: constants, jump tables, call sites and
 * called globals. */
#include "lib/mir/read_fields.h"
#include "lib/module/body.h"
#include "lib/module/constant.h"

/* The position of `value` in the pool, where an entry with the same bits may already stand.
 * `latest` leads from a hash to the last entry that has it, plus one. */
static uint32_t pool_position(Func *fn, IntMap *latest, const IrValue *value)
{
    FuncFields *fields = fn->fields;
    MapValue *head =
        int_map_insert(fn->arena, latest, ir_constant_pool_hash(fn->ir_body, value), nullptr);
    uint32_t earliest = 0;
    for (uint32_t at = (uint32_t)head->number; at; at = fields->constants.data[at - 1].same_hash)
        if (ir_constant_can_stand_for(fn->ir_body, fields->constants.data[at - 1].value, value))
            earliest = at;
    if (earliest)
        return earliest - 1;
    VEC_PUSH(fn->arena, &fields->constants,
             (PoolConstant){.value = value, .same_hash = (uint32_t)head->number});
    head->number = fields->constants.len;
    return fields->constants.len - 1;
}

static bool read_constant(FieldReader *reader, IntMap *latest, const DocConstant *row)
{
    Func *fn = reader->fn;
    if (row->is_target_specific)
        return diag_error(fn->diag, row->value.loc == NO_LOC ? row->id.loc : row->value.loc,
                          "Can't parse target-specific constant pool entries yet");
    IrError error;
    Str text = str_copy(fn->arena, row->value.text);
    const IrValue *value = ir_parse_constant(fn->ir_body, text, &error);
    if (!value)
        return field_error(reader, row->value, (size_t)(error.at - text.ptr), "%s", error.message);
    uint32_t position = pool_position(fn, latest, value);
    PoolConstant *entry = &fn->fields->constants.data[position];
    uint64_t alignment = row->alignment ? row->alignment : constant_usual_alignment(fn, value);
    entry->alignment = MAX(entry->alignment, alignment);
    return scope_define(&reader->scope, SLOT_CONSTANT, row->id.value, (int32_t)position) ||
           diag_error(fn->diag, row->id.loc, "redefinition of constant pool item '%%const.%u'",
                      row->id.value);
}

uint64_t constant_usual_alignment(const Func *fn, const IrValue *value)
{
    return UINT64_C(1) << ir_value_type(fn->ir_body, value)->preferred_align_log2;
}

bool read_constants(FieldReader *reader)
{
    IntMap latest = {};
    VEC_FOR_EACH(row, &reader->doc->constants)
        if (!read_constant(reader, &latest, row))
            return false;
    return true;
}

bool read_jump_tables(FieldReader *reader)
{
    Func *fn = reader->fn;
    VEC_FOR_EACH(row, &reader->doc->jump_tables.entries) {
        BlockVec table = {};
        VEC_FOR_EACH(name, &row->blocks) {
            Block *block;
            if (!parse_block_ref(&reader->scope, field_snippet(reader, *name), &block))
                return false;
            VEC_PUSH(fn->arena, &table, block);
            *name = field_of_block(block);
        }
        if (!scope_define(&reader->scope, SLOT_JUMP_TABLE, row->id.value,
                          (int32_t)fn->jump_tables.len))
            return diag_error(fn->diag, row->id.loc,
                              "redefinition of jump table entry '%%jump-table.%u'", row->id.value);
        row->id.value = fn->jump_tables.len;
        VEC_PUSH(fn->arena, &fn->jump_tables, table);
    }
    return true;
}

/* Every instruction in layout order, and where each block starts among them. */
typedef struct {
    InstrVec instrs;
    U32Vec starts;
} Layout;

static Layout layout_of(const Func *fn)
{
    Layout layout = {};
    FOR_EACH_BLOCK(block, fn) {
        VEC_PUSH(fn->arena, &layout.starts, layout.instrs.len);
        FOR_EACH_INSTR(instr, block)
            VEC_PUSH(fn->arena, &layout.instrs, instr);
    }
    VEC_PUSH(fn->arena, &layout.starts, layout.instrs.len);
    return layout;
}

/* Adds the call at `place` to `calls`. `what` names the kind of row in messages. */
static bool find_call(const Func *fn, const Layout *layout, DocPlace place, const char *what,
                      InstrVec *calls)
{
    SourceLoc loc = loc_unless_compat(fn->llc_compat, fn->loc);
    if (place.block >= fn->blocks.len)
        return diag_error(fn->diag, loc,
                          "%.*s instruction block out of range. Unable to reference bb:%u",
                          STR_ARG(fn->name), place.block);
    const uint32_t *start = &layout->starts.data[place.block];
    if (place.offset >= start[1] - start[0])
        return diag_error(fn->diag, loc,
                          "%.*s instruction offset out of range. Unable to reference instruction "
                          "at bb: %u at offset:%u",
                          STR_ARG(fn->name), place.block, place.offset);
    Instr *instr = layout->instrs.data[start[0] + place.offset];
    if (!(instr->desc->flags & DESC_CALL))
        return diag_error(fn->diag, loc_unless_compat(fn->llc_compat, instr->loc),
                          "%.*s %s should reference call instruction. Instruction at bb:%u at "
                          "offset:%u is not a call instruction",
                          STR_ARG(fn->name), what, place.block, place.offset);
    VEC_PUSH(fn->arena, calls, instr);
    return true;
}

static bool read_call_sites(FieldReader *reader, const Layout *layout)
{
    Func *fn = reader->fn;
    VEC_FOR_EACH(row, &reader->doc->call_sites) {
        if (!find_call(fn, layout, row->place, "call site info", &fn->fields->call_sites))
            return false;
        Reg reg;
        VEC_FOR_EACH(argument, &row->arguments)
            if (!field_respell_phys_reg(reader, &argument->reg, &reg))
                return false;
    }
    return true;
}

static bool read_called_globals(FieldReader *reader, const Layout *layout)
{
    Func *fn = reader->fn;
    VEC_FOR_EACH(row, &reader->doc->called_globals) {
        if (!find_call(fn, layout, row->place, "called global", &fn->fields->global_calls))
            return false;
        if (!ir_find_global(fn->module, row->callee.text))
            return diag_error(fn->diag, row->callee.loc, "use of undefined global '%.*s'",
                              STR_ARG(row->callee.text));
    }
    return true;
}

bool read_calls(FieldReader *reader, bool allows_call_sites)
{
    const Document *doc = reader->doc;
    if (!doc->call_sites.len && !doc->called_globals.len)
        return true;
    Layout layout = layout_of(reader->fn);
    if (!read_call_sites(reader, &layout))
        return false;
    if (doc->call_sites.len && !allows_call_sites)
        return diag_error(reader->fn->diag, NO_LOC, "call site info provided but not used");
    return read_called_globals(reader, &layout);
}

static void replace_call(InstrVec *calls, const Instr *from, Instr *to)
{
    VEC_FOR_EACH(call, calls)
        if (*call == from)
            *call = to;
}

void fields_move_call(Func *fn, const Instr *from, Instr *to)
{
    replace_call(&fn->fields->call_sites, from, to);
    replace_call(&fn->fields->global_calls, from, to);
}
