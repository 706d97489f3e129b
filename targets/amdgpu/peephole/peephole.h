/* AMDGPU's PeepholeHooks. */
#pragma once

#include "lib/passes/peephole/hooks.h"

bool amdgpu_remove_compare(FlagsHistory *flags, Instr *compare);
