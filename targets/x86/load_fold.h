/* Folding a load into the instruction that reads its result, and the rows of tables/load_folds.tbl.
 */
#pragma once

#include "lib/target/instr_desc.h"

struct Instr;

/* When the memory form waits for the old value of its destination, which the register form can
 * avoid. Most depend on the CPU feature of that name. */
typedef enum : uint8_t {
    X86_STALL_NEVER,
    X86_STALL_ALWAYS,
    X86_STALL_IF_UNDEF, /* if the source that it merges into is undefined */
    X86_STALL_GETMANT_OR_UNDEF,
    X86_STALL_GETMANT,
    X86_STALL_MULC,
    X86_STALL_PERM,
    X86_STALL_RANGE,
    X86_STALL_MULLQ,
    X86_STALL_POPCNT,
    X86_STALL_LZCNT,
} X86Stall;

typedef struct {
    Opcode opcode;
    Opcode loading, broadcasting; /* 0 if there is no such form */
    uint8_t position;             /* of the source that becomes an address */
    uint8_t align_log2;           /* that `loading` needs */
    uint8_t broadcast_bits;
    uint8_t scalar_bits; /* if it reads only the lowest element of a vector; otherwise 0 */
    X86Stall stall;
} X86LoadFold;

/* CoalesceHooks.fold_load. */
struct Instr *x86_fold_load(struct Instr *user, const struct Instr *load);
