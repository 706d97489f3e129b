/* X86's machineFunctionInfo, which no pass here reads, and the alignment of its stack. */
#pragma once

#include "lib/ir/func.h"

/* In bytes, at the function's entry. */
uint32_t x86_stack_alignment(const Func *fn);
