/* Ascending sorts of integers. Short and already sorted arrays, the usual cases, are cheap. */
#pragma once

#include "lib/support/base.h"

void sort_u32(uint32_t *items, size_t count);
void sort_u64(uint64_t *items, size_t count);
