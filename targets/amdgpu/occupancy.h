/* How many waves of a function can share an execution unit, and how many registers that leaves to
 * each. The function's attributes bound both. */
#pragma once

#include "targets/amdgpu/func_info.h"

typedef struct {
    uint32_t low, high;
} Bounds;

/* An attribute written "N" or "LOW,HIGH"; what it leaves out or garbles comes from `fallback`. */
Bounds amdgpu_attribute_bounds(const Func *fn, const char *name, Bounds fallback);

static inline uint32_t amdgpu_attribute_number(const Func *fn, const char *name, uint32_t fallback)
{
    return amdgpu_attribute_bounds(fn, name, (Bounds){fallback, 0}).low;
}

/* The most waves for each execution unit, if a work group takes `lds_size` bytes. */
uint32_t amdgpu_occupancy(const Func *fn, uint32_t lds_size);
/* Reads the block size and the count of preloaded SGPRs from `fn->info`. */
RegBudget amdgpu_reg_budget(const Func *fn);
