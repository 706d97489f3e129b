/* What the verifier asks of a target. */
#pragma once

#include "lib/ir/func.h"

typedef struct VerifyHooks {
    /* Optional: the message for the first of the target's own rules that `instr` breaks, or NULL.
     * It sees generic instructions and the inside of bundles too. `instr` has at least the operands
     * that its opcode declares, but they have not been checked yet and may be of any kind. */
    const char *(*check_instr)(const Instr *instr);
    /* The pseudo instructions that open and close a call sequence. */
    bool (*opens_call_frame)(const Subtarget *st, Opcode opcode);
    bool (*closes_call_frame)(const Subtarget *st, Opcode opcode);
    /* The width of an index into a generic vector; 0 for that of a pointer. */
    uint32_t vector_index_bits;
    bool stack_grows_up;
} VerifyHooks;
