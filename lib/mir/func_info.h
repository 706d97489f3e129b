/* What a target adds to a function's document: machineFunctionInfo, flags of virtual registers and
 * the rules of its stack. The hooks are listed in the order that loading calls them. */
#pragma once

#include "lib/ir/func.h"
#include "lib/mir/yaml.h"

/* The function being loaded, for resolving the names in a field. */
typedef struct FieldReader FieldReader;

typedef struct FuncInfoHooks {
    /* Describes the struct that holds machineFunctionInfo as it is written: the "record". */
    const YamlType *format;
    /* Makes `fn->info` from the IR function and subtarget, before anything else is read. For an IR
     * function that has no document, this is the only hook called before `store`. */
    void (*init)(Func *fn);
    /* Applies the record once the body is read; without the key, it holds the defaults. It may
     * change `fn->info` alone: -minimal repeats `init` and `load` on a shallow copy of the Func to
     * learn which fields can be left out. */
    bool (*load)(Func *fn, FieldReader *reader, const void *record);
    /* Optional: the last step of loading, before the verifier. */
    void (*finish)(Func *fn);
    /* Fills in a record that starts with its defaults. Strings go in `fn->arena`. */
    void (*store)(const Func *fn, void *record);

    NamedValues vreg_flags; /* bits of VirtualReg.target_flags */
    uint32_t stack_ids;     /* 1 << StackId for each that the target has besides the default */
    /* Optional: the stack's alignment in bytes, if it is not always 16. */
    uint32_t (*stack_alignment)(const Func *fn);
    /* Optional: the alignment in bytes of an IR function that has no document, if it is not 1.
     * `is_for_size` means optsize or minsize, which forgo what is merely preferred. */
    uint32_t (*function_alignment)(const Func *fn, bool is_for_size);
} FuncInfoHooks;

/* For `load`. Each reports its own error and then returns false. */
bool field_read_phys_reg(FieldReader *reader, YamlString field, Reg *reg);
/* An error at byte `column` of the field's text. */
bool field_error(FieldReader *reader, YamlString field, size_t column, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* The frame index of the object that the file declares with this id, if there is one. llc takes the
 * N of a scavengeFI for a position instead, and so cannot always read its own output. */
bool field_find_stack_object(const FieldReader *reader, bool is_fixed, uint32_t id, int32_t *index);

/* For `store`: "$vgpr0", "%3" or "$noreg"; and "%stack.1" or "%fixed-stack.0", without a name. */
YamlString field_of_reg(const Func *fn, Reg reg);
YamlString field_of_stack_object(const Func *fn, int32_t index);
