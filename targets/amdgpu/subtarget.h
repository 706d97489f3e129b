/* What follows from an AMDGPU subtarget's CPU and features. A fact that is one feature bit is asked
 * as AMDGPU_HAS(st, gfx90a_insts). */
#pragma once

#include "gen/amdgpu/cpus.h"
#include "lib/target/subtarget.h"

#define AMDGPU_HAS(st, feature) subtarget_has(st, AMDGPU_FEATURE_##feature)

/* The values are the ISA's major versions; GFX1250 is a GFX12 with `gfx1250_insts`. */
typedef enum {
    GEN_UNNAMED, /* never that of a finished subtarget */
    GEN_SOUTHERN_ISLANDS = 6,
    GEN_SEA_ISLANDS,
    GEN_VOLCANIC_ISLANDS,
    GEN_GFX9,
    GEN_GFX10,
    GEN_GFX11,
    GEN_GFX12,
} AmdgpuGeneration;

typedef struct {
    AmdgpuGeneration generation;
    uint8_t wave_size;
    bool is_hsa, is_mesa;
    bool uses_flat_scratch; /* the stack is reached by SCRATCH rather than BUFFER instructions */
    bool may_use_xnack, may_use_sramecc; /* supported, and not turned off */
} AmdgpuSubtarget;

static inline const AmdgpuSubtarget *amdgpu_subtarget(const Subtarget *st)
{
    return st->info;
}

static inline AmdgpuGeneration amdgpu_generation(const Subtarget *st)
{
    return amdgpu_subtarget(st)->generation;
}

static inline bool amdgpu_is_wave32(const Subtarget *st)
{
    return amdgpu_subtarget(st)->wave_size == 32;
}
