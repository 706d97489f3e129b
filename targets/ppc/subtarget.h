/* What follows from a PowerPC subtarget's triple and CPU. A fact that is one feature bit is asked
 * as PPC_HAS(st, vsx). */
#pragma once

#include "gen/ppc/cpus.h"
#include "lib/target/subtarget.h"

#define PPC_HAS(st, feature) subtarget_has(st, PPC_FEATURE_##feature)

/* The processor family that code is tuned for, in LLVM's order, which some rules compare by. */
typedef enum {
    PPC_FAMILY_NONE,
    PPC_FAMILY_32,
    PPC_FAMILY_440,
    PPC_FAMILY_601,
    PPC_FAMILY_602,
    PPC_FAMILY_603,
    PPC_FAMILY_7400,
    PPC_FAMILY_750,
    PPC_FAMILY_970,
    PPC_FAMILY_A2,
    PPC_FAMILY_E500,
    PPC_FAMILY_E500MC,
    PPC_FAMILY_E5500,
    PPC_FAMILY_PWR3,
    PPC_FAMILY_PWR4,
    PPC_FAMILY_PWR5,
    PPC_FAMILY_PWR5X,
    PPC_FAMILY_PWR6,
    PPC_FAMILY_PWR6X,
    PPC_FAMILY_PWR7,
    PPC_FAMILY_PWR8,
    PPC_FAMILY_PWR9,
    PPC_FAMILY_PWR10,
    PPC_FAMILY_PWR11,
    PPC_FAMILY_FUTURE,
    PPC_FAMILY_64,
} PpcFamily;

typedef struct {
    PpcFamily family;
    bool is_64bit, is_little_endian;
    bool is_aix; /* every other system follows the SVR4 (ELF) ABI */
    bool is_elfv2;
    bool is_position_independent;
    bool uses_pc_relative_calls;
} PpcSubtarget;

static inline const PpcSubtarget *ppc_subtarget(const Subtarget *st)
{
    return st->info;
}

static inline bool ppc_is_64bit(const Subtarget *st)
{
    return ppc_subtarget(st)->is_64bit;
}
