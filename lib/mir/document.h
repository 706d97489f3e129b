/* A function's document as it is written: names are still text, and ids are the file's. Loading
 * turns it into a Func, and printing makes one from the Func again. */
#pragma once

#include "lib/mir/func_info.h"

typedef struct {
    YamlId id;
    YamlString class_or_bank, preferred;
    YamlStrings flags;
} DocRegister;

typedef struct {
    YamlString reg, vreg;
} DocLiveIn;

typedef struct {
    YamlString block;
    YamlStrings regs;
} DocSavePoint;

typedef VEC(DocSavePoint) DocSavePoints;

typedef struct {
    uint64_t stack_size;
    int32_t offset_adjustment;
    uint32_t max_alignment, max_call_frame_size, codeview_saved_bytes, local_frame_size;
    YamlString stack_protector, function_context;
    DocSavePoints save_points, restore_points;
    YamlString only_save_point, only_restore_point; /* the same, as older releases give them */
    bool is_frame_address_taken, is_return_address_taken, has_stack_map, has_patch_point;
    bool adjusts_stack, has_calls, has_opaque_sp_adjustment, has_va_start;
    bool has_must_tail_in_var_arg, has_tail_call, callee_saved_is_valid;
} DocFrame;

typedef struct {
    YamlString variable, expression, location;
} DocVariable;

typedef enum {
    OBJECT_DEFAULT,
    OBJECT_SPILL_SLOT,
    OBJECT_VARIABLE_SIZED,
} DocObjectType;

/* A row of `stack` or of `fixedStack`. */
typedef struct {
    YamlId id;
    YamlString name, saved_reg;
    DocVariable debug;
    int64_t offset, local_offset;
    uint64_t size, alignment;
    uint8_t type;     /* a DocObjectType */
    uint8_t stack_id; /* a StackId */
    bool is_immutable, is_aliased, is_restored, has_local_offset;
} DocObject;

typedef VEC(DocObject) DocObjects;

typedef struct {
    YamlString reg;
    DocVariable debug;
} DocEntryValue;

/* An instruction, by position. */
typedef struct {
    uint32_t block, offset;
} DocPlace;

typedef struct {
    uint16_t number;
    YamlString reg;
} DocArgument;

typedef struct {
    DocPlace place;
    VEC(DocArgument) arguments;
    VEC(uint64_t) callee_type_ids;
} DocCallSite;

typedef struct {
    DocPlace place;
    YamlString callee;
    uint32_t flags;
} DocCalledGlobal;

typedef struct {
    uint32_t from_instr, from_operand, to_instr, to_operand, subreg;
} DocSubstitution;

typedef struct {
    YamlId id;
    YamlString value;
    uint64_t alignment;
    bool is_target_specific;
} DocConstant;

typedef struct {
    YamlId id;
    YamlStrings blocks;
} DocJumpTable;

typedef struct {
    uint8_t kind;
    VEC(DocJumpTable) entries;
} DocJumpTables;

/* A property that llc works out unless the file states it. */
typedef struct {
    bool is_stated, value;
} DocClaim;

typedef struct {
    YamlString name;
    uint64_t alignment;
    bool exposes_returns_twice, is_legalized, has_banks, is_selected, failed_isel, tracks_liveness;
    bool has_win_cfi, calls_eh_return, calls_unwind_init, has_eh_cont_target, has_eh_scopes;
    bool has_eh_funclets, is_outlined, uses_debug_instr_ref, fails_verification;
    bool tracks_debug_user_values, has_callee_saved, has_jump_tables;
    DocClaim no_phis, is_ssa, no_vregs, has_fake_uses;
    VEC(DocRegister) registers;
    VEC(DocLiveIn) live_ins;
    YamlStrings callee_saved;
    DocFrame frame;
    DocObjects fixed_stack, stack;
    VEC(DocEntryValue) entry_values;
    VEC(DocCallSite) call_sites;
    VEC(DocSubstitution) substitutions;
    VEC(DocConstant) constants;
    DocJumpTables jump_tables;
    YamlStrings metadata;
    VEC(DocCalledGlobal) called_globals;
    YamlString body;
    uint64_t info[]; /* the target's record: FuncInfoHooks.format */
} Document;

/* Describes a Document whose machineFunctionInfo is that of `hooks`. */
const YamlType *document_format(Arena *arena, const FuncInfoHooks *hooks);
/* A Document that has only a name, for a quick look. */
extern const YamlType document_name_format;

/* The writers of the two bulky fields, which print straight from the Func. */
void document_write_registers(YamlWriter *writer, const YamlField *field, const void *record);
void document_write_body(YamlWriter *writer, const YamlField *field, const void *record);
