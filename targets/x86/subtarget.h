/* What follows from an X86 subtarget's triple. A fact that is one feature bit is asked as
 * X86_HAS(st, avx512f). */
#pragma once

#include "gen/x86/cpus.h"
#include "lib/target/subtarget.h"

#define X86_HAS(st, feature) subtarget_has(st, X86_FEATURE_##feature)

typedef struct {
    bool is_64bit;
    bool is_lp64; /* 64-bit with 64-bit pointers, which leaves out x32 */
    bool is_win64, is_uefi64;
} X86Subtarget;

static inline const X86Subtarget *x86_subtarget(const Subtarget *st)
{
    return st->info;
}

static inline bool x86_is_64bit(const Subtarget *st)
{
    return x86_subtarget(st)->is_64bit;
}
