/* What the verifier asks of a target. */
#pragma once

#include "lib/ir/func.h"

/* The pseudo instructions around a call sequence. */
typedef struct {
    Opcode open, close;
} CallFrameOpcodes;

/* A row of gen/TARGET/class_types.h. With no `bits`, the classes hold any type. */
typedef struct {
    const uint16_t *classes;
    uint16_t num_classes;
    uint16_t bits, elements; /* as in Type; pointers are never listed */
} ClassesForType;

typedef struct VerifyHooks {
    /* Optional: the message for the first of the target's own rules that `instr` breaks, or
     * nullptr. It sees generic instructions and the inside of bundles too. `instr` has at least the
     * operands that its opcode declares, but they have not been checked yet and may be of any kind.
     */
    const char *(*check_instr)(const Instr *instr);
    CallFrameOpcodes (*call_frame_opcodes)(const Subtarget *st);
    const ClassesForType *class_types;
    uint32_t num_class_types;
    /* The width of an index into a generic vector; 0 for that of a pointer. */
    uint32_t vector_index_bits;
    bool stack_grows_up;
} VerifyHooks;
