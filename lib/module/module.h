/* The LLVM IR module at the top of a MIR file. It is scanned where it lies and never compiled: one
 * quick pass notes where each global, type and metadata node is, and the rest is read on demand
 * through an IrBody. Once ir_module_set_target has run, any number of threads may share it. */
#pragma once

#include "lib/module/attributes.h"
#include "lib/module/value.h"

typedef enum : uint8_t {
    IR_GLOBAL_VARIABLE,
    IR_GLOBAL_FUNCTION,
    IR_GLOBAL_ALIAS,
    IR_GLOBAL_IFUNC,
} IrGlobalKind;

typedef enum : uint8_t {
    IR_LINKAGE_EXTERNAL,
    IR_LINKAGE_PRIVATE,
    IR_LINKAGE_INTERNAL,
    IR_LINKAGE_AVAILABLE_EXTERNALLY,
    IR_LINKAGE_LINKONCE,
    IR_LINKAGE_LINKONCE_ODR,
    IR_LINKAGE_WEAK,
    IR_LINKAGE_WEAK_ODR,
    IR_LINKAGE_COMMON,
    IR_LINKAGE_APPENDING,
    IR_LINKAGE_EXTERN_WEAK,
} IrLinkage;

/* LLVM's numbers, as `cc N` spells them. The field may hold others too. */
typedef enum {
    IR_CC_C = 0,
    IR_CC_FAST = 8,
    IR_CC_COLD = 9,
    IR_CC_GHC = 10,
    IR_CC_HIPE = 11,
    IR_CC_ANYREG = 13,
    IR_CC_PRESERVE_MOST = 14,
    IR_CC_PRESERVE_ALL = 15,
    IR_CC_SWIFT = 16,
    IR_CC_CXX_FAST_TLS = 17,
    IR_CC_TAIL = 18,
    IR_CC_CFGUARD_CHECK = 19,
    IR_CC_SWIFT_TAIL = 20,
    IR_CC_PRESERVE_NONE = 21,
    IR_CC_X86_STDCALL = 64,
    IR_CC_X86_FASTCALL = 65,
    IR_CC_X86_THISCALL = 70,
    IR_CC_SPIR_FUNC = 75,
    IR_CC_SPIR_KERNEL = 76,
    IR_CC_INTEL_OCL_BI = 77,
    IR_CC_X86_64_SYSV = 78,
    IR_CC_WIN64 = 79,
    IR_CC_X86_VECTORCALL = 80,
    IR_CC_HHVM = 81,
    IR_CC_HHVM_C = 82,
    IR_CC_X86_INTR = 83,
    IR_CC_AMDGPU_VS = 87,
    IR_CC_AMDGPU_GS = 88,
    IR_CC_AMDGPU_PS = 89,
    IR_CC_AMDGPU_CS = 90,
    IR_CC_AMDGPU_KERNEL = 91,
    IR_CC_X86_REGCALL = 92,
    IR_CC_AMDGPU_HS = 93,
    IR_CC_AMDGPU_LS = 95,
    IR_CC_AMDGPU_ES = 96,
    IR_CC_AMDGPU_GFX = 100,
    IR_CC_AMDGPU_CS_CHAIN = 104,
    IR_CC_AMDGPU_CS_CHAIN_PRESERVE = 105,
    IR_CC_GRAAL = 107,
    IR_CC_AMDGPU_GFX_WHOLE_WAVE = 124,
} IrCallingConv;

typedef struct IrGlobal {
    IrValue value;
    IrGlobalKind kind;
    IrLinkage linkage;
    bool is_definition : 1, is_constant : 1, is_thread_local : 1, is_dso_local : 1;
    bool is_externally_initialized : 1;
    bool is_variadic : 1, has_personality : 1;
    uint32_t address_space;
    uint32_t index;             /* its place among all globals, in file order */
    IrCallingConv calling_conv; /* of a function */
    IrAttributes attributes;    /* of a function: inline, from groups and from the command line */
    Str personality;            /* the name of the personality function, if it is a global */

    /* Where its parts are, for lib/module. */
    const char *type_at; /* the value type; for a function, all that precedes its name */
    const char *arguments_at;
    Str attribute_text; /* between the argument list and `section`, `align` or the like */
    Str header_tail;    /* from there to the body */
    Str body;           /* between the braces */
} IrGlobal;

/* `text` is the YAML literal block: whole lines, each still indented by `indent`. It must be
 * followed somewhere by a zero byte, and outlive the module, as must `arena`. Returns nullptr and
 * fills `error` if it is not IR. */
IrModule *ir_module_scan(Arena *arena, Str text, uint32_t indent, IrError *error);
/* The module of a file that has none. */
IrModule *ir_module_create(Arena *arena);
/* Gives such a module the stand-in `void ()` function for a machine function, or returns the one
 * that has this name already. Call it in file order, before ir_module_set_target. */
const IrGlobal *ir_module_add_function(IrModule *module, Str name);
bool ir_module_is_made_up(const IrModule *module);
/* Releases what was worked out on demand; the rest is in the arena. */
void ir_module_free(IrModule *module);

/* As written, or empty; after ir_module_set_target, as set. */
Str ir_module_triple(const IrModule *module);

/* What llc writes into a module that it loads. */
typedef struct {
    Str file_name;   /* "<stdin>" for standard input */
    Str triple;      /* empty leaves the module's own, or none */
    Str data_layout; /* the target's, which replaces the module's */
    Str cpu;         /* -mcpu: becomes "target-cpu" where a function has none */
    Str features;    /* -mattr: is appended to "target-features" */
    bool llc_compat; /* append the features even where they are the last ones already */
} IrTarget;

void ir_module_set_target(IrModule *module, const IrTarget *target);
/* The whole document, from "--- |" to "...". */
void ir_module_print(Buf *out, const IrModule *module);
/* Whether a string is open at the end of `line`, given whether one was at its start. */
bool ir_line_ends_in_string(Str line, bool in_string);

uint32_t ir_num_globals(const IrModule *module);
const IrGlobal *ir_global_at(const IrModule *module, uint32_t index);
/* nullptr if there is none. */
const IrGlobal *ir_find_global(const IrModule *module, Str name);
const IrGlobal *ir_find_numbered_global(const IrModule *module, uint32_t number);
/* @name, @"odd name" or @3. */
void ir_print_global(Buf *out, const IrGlobal *global);

/* An entry of !llvm.module.flags whose value is an integer, such as "PIC Level". */
bool ir_module_flag(const IrModule *module, const char *name, int64_t *value);
/* One whose value is a string, such as "target-abi"; empty if there is none. */
Str ir_module_string_flag(const IrModule *module, const char *name);

static inline const IrGlobal *ir_as_global(const IrValue *value)
{
    return value->kind == IR_VALUE_GLOBAL ? (const IrGlobal *)value : nullptr;
}
