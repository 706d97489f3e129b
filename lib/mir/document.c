/* The keys of a function's document, in the order that llc prints them, with their defaults. */
#include "lib/mir/document.h"

#define REQUIRED .is_required = true
#define UNLESS_EMPTY .show = YAML_SHOW_UNLESS_EMPTY

static const YamlField register_fields[] = {
    YAML_FIELD(DocRegister, id, "id", yaml_id, REQUIRED),
    YAML_FIELD(DocRegister, class_or_bank, "class", yaml_string, REQUIRED),
    YAML_FIELD(DocRegister, preferred, "preferred-register", yaml_string, ),
    YAML_FIELD(DocRegister, flags, "flags", yaml_flow_strings, ),
};
static const YamlType register_row = YAML_FLOW_RECORD(DocRegister, register_fields, );
static const YamlType registers = YAML_LIST(register_row, );

static const YamlField live_in_fields[] = {
    YAML_FIELD(DocLiveIn, reg, "reg", yaml_string, REQUIRED),
    YAML_FIELD(DocLiveIn, vreg, "virtual-reg", yaml_string, ),
};
static const YamlType live_in = YAML_FLOW_RECORD(DocLiveIn, live_in_fields, );
static const YamlType live_ins = YAML_LIST(live_in, );

static const YamlField save_point_fields[] = {
    YAML_FIELD(DocSavePoint, block, "point", yaml_string, REQUIRED),
    YAML_FIELD(DocSavePoint, regs, "registers", yaml_strings, ),
};
static const YamlType save_point = YAML_RECORD(DocSavePoint, save_point_fields, );
static const YamlType save_points = YAML_LIST(save_point, );

#define FRAME(...) YAML_FIELD(DocFrame, __VA_ARGS__)
static const YamlField frame_fields[] = {
    FRAME(is_frame_address_taken, "isFrameAddressTaken", yaml_bool, ),
    FRAME(is_return_address_taken, "isReturnAddressTaken", yaml_bool, ),
    FRAME(has_stack_map, "hasStackMap", yaml_bool, ),
    FRAME(has_patch_point, "hasPatchPoint", yaml_bool, ),
    FRAME(stack_size, "stackSize", yaml_u64, ),
    FRAME(offset_adjustment, "offsetAdjustment", yaml_i32, ),
    FRAME(max_alignment, "maxAlignment", yaml_u32, ),
    FRAME(adjusts_stack, "adjustsStack", yaml_bool, ),
    FRAME(has_calls, "hasCalls", yaml_bool, ),
    FRAME(stack_protector, "stackProtector", yaml_string, ),
    FRAME(function_context, "functionContext", yaml_string, ),
    FRAME(max_call_frame_size, "maxCallFrameSize", yaml_u32, .number = CALL_FRAME_SIZE_UNKNOWN),
    FRAME(codeview_saved_bytes, "cvBytesOfCalleeSavedRegisters", yaml_u32, ),
    FRAME(has_opaque_sp_adjustment, "hasOpaqueSPAdjustment", yaml_bool, ),
    FRAME(has_va_start, "hasVAStart", yaml_bool, ),
    FRAME(has_must_tail_in_var_arg, "hasMustTailInVarArgFunc", yaml_bool, ),
    FRAME(has_tail_call, "hasTailCall", yaml_bool, ),
    FRAME(callee_saved_is_valid, "isCalleeSavedInfoValid", yaml_bool, ),
    FRAME(local_frame_size, "localFrameSize", yaml_u32, ),
    FRAME(save_points, "savePoint", save_points, UNLESS_EMPTY),
    FRAME(restore_points, "restorePoint", save_points, UNLESS_EMPTY),
};
static const YamlType frame = YAML_RECORD(DocFrame, frame_fields, );

static const Str fixed_type_names[] = {STR_INIT("default"), STR_INIT("spill-slot")};
static const Str type_names[] = {STR_INIT("default"), STR_INIT("spill-slot"),
                                 STR_INIT("variable-sized")};
static const Str stack_id_names[] = {
    [STACK_DEFAULT] = STR_INIT("default"),
    [STACK_SGPR_SPILL] = STR_INIT("sgpr-spill"),
    [STACK_SCALABLE_VECTOR] = STR_INIT("scalable-vector"),
    [STACK_SCALABLE_PREDICATE_VECTOR] = STR_INIT("scalable-predicate-vector"),
    [STACK_WASM_LOCAL] = STR_INIT("wasm-local"),
    [STACK_NO_ALLOC] = STR_INIT("noalloc"),
};
static const YamlType fixed_object_type = YAML_ENUM(fixed_type_names);
static const YamlType object_type = YAML_ENUM(type_names);
static const YamlType stack_id = YAML_ENUM(stack_id_names);

static bool is_not_spill_slot(const void *record)
{
    return ((const DocObject *)record)->type != OBJECT_SPILL_SLOT;
}

static bool has_fixed_size(const void *record)
{
    return ((const DocObject *)record)->type != OBJECT_VARIABLE_SIZED;
}

#define OBJECT(...) YAML_FIELD(DocObject, __VA_ARGS__)
#define SAVED_REG_FIELDS                                                                           \
    OBJECT(saved_reg, "callee-saved-register", yaml_string, ),                                     \
        OBJECT(is_restored, "callee-saved-restored", yaml_bool, .number = true)
#define VARIABLE_FIELDS(Record, ...)                                                               \
    YAML_FIELD(Record, debug.variable, "debug-info-variable", yaml_string, __VA_ARGS__),           \
        YAML_FIELD(Record, debug.expression, "debug-info-expression", yaml_string, __VA_ARGS__),   \
        YAML_FIELD(Record, debug.location, "debug-info-location", yaml_string, __VA_ARGS__)

static const YamlField fixed_object_fields[] = {
    OBJECT(id, "id", yaml_id, REQUIRED),
    OBJECT(type, "type", fixed_object_type, ),
    OBJECT(offset, "offset", yaml_i64, ),
    OBJECT(size, "size", yaml_u64, ),
    OBJECT(alignment, "alignment", yaml_maybe_align, ),
    OBJECT(stack_id, "stack-id", stack_id, ),
    OBJECT(is_immutable, "isImmutable", yaml_bool, .applies = is_not_spill_slot),
    OBJECT(is_aliased, "isAliased", yaml_bool, .applies = is_not_spill_slot),
    SAVED_REG_FIELDS,
    VARIABLE_FIELDS(DocObject, ),
};
static const YamlType fixed_object = YAML_FLOW_RECORD(DocObject, fixed_object_fields, );
static const YamlType fixed_objects = YAML_LIST(fixed_object, );

static const YamlField object_fields[] = {
    OBJECT(id, "id", yaml_id, REQUIRED),
    OBJECT(name, "name", yaml_string, ),
    OBJECT(type, "type", object_type, ),
    OBJECT(offset, "offset", yaml_i64, ),
    OBJECT(size, "size", yaml_u64, REQUIRED, .applies = has_fixed_size),
    OBJECT(alignment, "alignment", yaml_maybe_align, ),
    OBJECT(stack_id, "stack-id", stack_id, ),
    SAVED_REG_FIELDS,
    OBJECT(local_offset, "local-offset", yaml_i64, YAML_PRESENCE(DocObject, has_local_offset)),
    VARIABLE_FIELDS(DocObject, ),
};
static const YamlType object = YAML_FLOW_RECORD(DocObject, object_fields, );
static const YamlType objects = YAML_LIST(object, );

static const YamlField entry_value_fields[] = {
    YAML_FIELD(DocEntryValue, reg, "entry-value-register", yaml_string, REQUIRED),
    VARIABLE_FIELDS(DocEntryValue, REQUIRED),
};
static const YamlType entry_value = YAML_FLOW_RECORD(DocEntryValue, entry_value_fields, );
static const YamlType entry_values = YAML_LIST(entry_value, );

static const YamlField argument_fields[] = {
    YAML_FIELD(DocArgument, number, "arg", yaml_u16, REQUIRED),
    YAML_FIELD(DocArgument, reg, "reg", yaml_string, REQUIRED),
};
static const YamlType argument = YAML_FLOW_RECORD(DocArgument, argument_fields, );
static const YamlType arguments = YAML_LIST(argument, );
static const YamlType type_ids = YAML_LIST(yaml_u64, .is_flow = true);

#define PLACE_FIELDS(Record)                                                                       \
    YAML_FIELD(Record, place.block, "bb", yaml_u32, REQUIRED),                                     \
        YAML_FIELD(Record, place.offset, "offset", yaml_u32, REQUIRED)

static const YamlField call_site_fields[] = {
    PLACE_FIELDS(DocCallSite),
    YAML_FIELD(DocCallSite, arguments, "fwdArgRegs", arguments, ),
    YAML_FIELD(DocCallSite, callee_type_ids, "calleeTypeIds", type_ids, UNLESS_EMPTY),
};
static const YamlType call_site = YAML_FLOW_RECORD(DocCallSite, call_site_fields, );
static const YamlType call_sites = YAML_LIST(call_site, );

static const YamlField called_global_fields[] = {
    PLACE_FIELDS(DocCalledGlobal),
    YAML_FIELD(DocCalledGlobal, callee, "callee", yaml_string, REQUIRED),
    YAML_FIELD(DocCalledGlobal, flags, "flags", yaml_u32, REQUIRED),
};
static const YamlType called_global = YAML_RECORD(DocCalledGlobal, called_global_fields, );
static const YamlType called_globals = YAML_LIST(called_global, );

static const YamlField substitution_fields[] = {
    YAML_FIELD(DocSubstitution, from_instr, "srcinst", yaml_u32, REQUIRED),
    YAML_FIELD(DocSubstitution, from_operand, "srcop", yaml_u32, REQUIRED),
    YAML_FIELD(DocSubstitution, to_instr, "dstinst", yaml_u32, REQUIRED),
    YAML_FIELD(DocSubstitution, to_operand, "dstop", yaml_u32, REQUIRED),
    YAML_FIELD(DocSubstitution, subreg, "subreg", yaml_u32, REQUIRED),
};
static const YamlType substitution = YAML_FLOW_RECORD(DocSubstitution, substitution_fields, );
static const YamlType substitutions = YAML_LIST(substitution, );

static const YamlField constant_fields[] = {
    YAML_FIELD(DocConstant, id, "id", yaml_id, REQUIRED),
    YAML_FIELD(DocConstant, value, "value", yaml_string, ),
    YAML_FIELD(DocConstant, alignment, "alignment", yaml_maybe_align, ),
    YAML_FIELD(DocConstant, is_target_specific, "isTargetSpecific", yaml_bool, ),
};
static const YamlType constant = YAML_RECORD(DocConstant, constant_fields, );
static const YamlType constants = YAML_LIST(constant, );

static const YamlField jump_table_fields[] = {
    YAML_FIELD(DocJumpTable, id, "id", yaml_id, REQUIRED),
    YAML_FIELD(DocJumpTable, blocks, "blocks", yaml_flow_strings, ),
};
static const YamlType jump_table = YAML_RECORD(DocJumpTable, jump_table_fields, );
static const YamlType jump_table_entries = YAML_LIST(jump_table, );

static const Str jump_kind_names[] = {
    STR_INIT("block-address"),
    STR_INIT("gp-rel64-block-address"),
    STR_INIT("gp-rel32-block-address"),
    STR_INIT("label-difference32"),
    STR_INIT("label-difference64"),
    STR_INIT("inline"),
    STR_INIT("custom32"),
};
static const YamlType jump_kind = YAML_ENUM(jump_kind_names);

static const YamlField jump_tables_fields[] = {
    YAML_FIELD(DocJumpTables, kind, "kind", jump_kind, REQUIRED),
    YAML_FIELD(DocJumpTables, entries, "entries", jump_table_entries, ),
};
static const YamlType jump_tables = YAML_RECORD(DocJumpTables, jump_tables_fields, );

/* Stands in for the target's type until document_format replaces it. */
static const YamlType any_info = {.kind = YAML_KIND_RECORD};

#define FUNCTION(...) YAML_FIELD(Document, __VA_ARGS__)
#define CLAIM(member, key)                                                                         \
    FUNCTION(member.value, key, yaml_bool, YAML_PRESENCE(Document, member.is_stated))

static const YamlField function_fields[] = {
    FUNCTION(name, "name", yaml_string, REQUIRED),
    FUNCTION(alignment, "alignment", yaml_maybe_align, ),
    FUNCTION(exposes_returns_twice, "exposesReturnsTwice", yaml_bool, ),
    FUNCTION(is_legalized, "legalized", yaml_bool, ),
    FUNCTION(has_banks, "regBankSelected", yaml_bool, ),
    FUNCTION(is_selected, "selected", yaml_bool, ),
    FUNCTION(failed_isel, "failedISel", yaml_bool, ),
    FUNCTION(tracks_liveness, "tracksRegLiveness", yaml_bool, ),
    FUNCTION(has_win_cfi, "hasWinCFI", yaml_bool, ),
    CLAIM(no_phis, "noPhis"),
    CLAIM(is_ssa, "isSSA"),
    CLAIM(no_vregs, "noVRegs"),
    CLAIM(has_fake_uses, "hasFakeUses"),
    FUNCTION(calls_eh_return, "callsEHReturn", yaml_bool, ),
    FUNCTION(calls_unwind_init, "callsUnwindInit", yaml_bool, ),
    FUNCTION(has_eh_cont_target, "hasEHContTarget", yaml_bool, ),
    FUNCTION(has_eh_scopes, "hasEHScopes", yaml_bool, ),
    FUNCTION(has_eh_funclets, "hasEHFunclets", yaml_bool, ),
    FUNCTION(is_outlined, "isOutlined", yaml_bool, ),
    FUNCTION(uses_debug_instr_ref, "debugInstrRef", yaml_bool, ),
    FUNCTION(fails_verification, "failsVerification", yaml_bool, ),
    FUNCTION(tracks_debug_user_values, "tracksDebugUserValues", yaml_bool, ),
    FUNCTION(registers, "registers", registers, .write = document_write_registers),
    FUNCTION(live_ins, "liveins", live_ins, ),
    FUNCTION(callee_saved, "calleeSavedRegisters", yaml_flow_strings,
             YAML_PRESENCE(Document, has_callee_saved)),
    FUNCTION(frame, "frameInfo", frame, ),
    FUNCTION(fixed_stack, "fixedStack", fixed_objects, ),
    FUNCTION(stack, "stack", objects, ),
    FUNCTION(entry_values, "entry_values", entry_values, ),
    FUNCTION(call_sites, "callSites", call_sites, ),
    FUNCTION(substitutions, "debugValueSubstitutions", substitutions, ),
    FUNCTION(constants, "constants", constants, ),
    FUNCTION(info, "machineFunctionInfo", any_info, .show = YAML_SHOW_ALWAYS),
    FUNCTION(jump_tables, "jumpTable", jump_tables, YAML_PRESENCE(Document, has_jump_tables)),
    FUNCTION(metadata, "machineMetadataNodes", yaml_strings, UNLESS_EMPTY),
    FUNCTION(called_globals, "calledGlobals", called_globals, UNLESS_EMPTY),
    FUNCTION(body, "body", yaml_literal, .write = document_write_body),
};

const YamlType document_name_format = {
    .kind = YAML_KIND_RECORD, .size = sizeof(Document), .fields = function_fields, .count = 1};

const YamlType *document_format(Arena *arena, const FuncInfoHooks *hooks)
{
    YamlField *fields = arena_copy(arena, function_fields, sizeof function_fields);
    for (size_t at = 0; at < COUNT_OF(function_fields); at++)
        if (fields[at].type == &any_info)
            fields[at].type = hooks->format;
    YamlType format = {.kind = YAML_KIND_RECORD,
                       .size = sizeof(Document) + hooks->format->size,
                       .fields = fields,
                       .count = COUNT_OF(function_fields)};
    return arena_copy(arena, &format, sizeof format);
}
