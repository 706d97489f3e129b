/* What PowerPC knows about a function. MIR records none of it. */
#pragma once

#include "lib/ir/func.h"

typedef struct {
    /* 64-bit code that relies on $x2 holding the TOC pointer, where llc would find the register
     * undefined. Code that llc accepts is left with $x2 as an ordinary register, as llc leaves it.
     */
    bool needs_toc_reserved;
    bool needs_pic_base_reserved; /* likewise for $r30, which moves the base pointer to $r29 */
} PpcFuncInfo;

static inline const PpcFuncInfo *ppc_func_info(const Func *fn)
{
    return fn->info;
}
