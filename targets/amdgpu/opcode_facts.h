/* The rows of tables/opcode_facts.tbl. Read them through instr_info.h. */
#pragma once

#include "gen/amdgpu/opcodes.h"
#include "lib/target/instr_desc.h"

typedef enum {
    GCN_TRAIT_TRUE16 = 1 << 0,
    GCN_TRAIT_DGEMM = 1 << 1,
    GCN_TRAIT_GFX940_XDL = 1 << 2,
    GCN_TRAIT_WMMA_XDL = 1 << 3,
    GCN_TRAIT_FP8_DST_SEL = 1 << 4,
    GCN_TRAIT_FP4_DST_SEL = 1 << 5,
    GCN_TRAIT_SMEM_BUFFER = 1 << 6,
    GCN_TRAIT_FOUR_BYTES = 1 << 7, /* the size of its encoding without a literal */
    /* A 16-bit result comes with zeros in the rest of its register. */
    GCN_TRAIT_CLEARS_HIGH_HALF_ON_GFX8 = 1 << 8,
    GCN_TRAIT_CLEARS_HIGH_HALF_UP_TO_GFX9 = 1 << 9,
} GcnTrait;

/* Groups of CPUs that share their instruction encodings. */
typedef enum {
    GCN_FAMILY_GFX6 = 1 << 0,
    GCN_FAMILY_GFX8 = 1 << 1,
    GCN_FAMILY_GFX9 = 1 << 2,
    GCN_FAMILY_GFX90A = 1 << 3,
    GCN_FAMILY_GFX940 = 1 << 4,
    GCN_FAMILY_GFX10 = 1 << 5,
    GCN_FAMILY_GFX11 = 1 << 6,
    GCN_FAMILY_GFX12 = 1 << 7,
    GCN_FAMILY_GFX1250 = 1 << 8,
} GcnFamily;

typedef struct {
    uint8_t vaddr_dwords, vaddr_operands;
    uint8_t extra_args; /* offset, bias and compare value */
    bool has_coordinates, has_lod, has_gradients, has_g16_gradients;
} GcnImageInfo;

/* Indexed by the `dim` operand. */
typedef struct {
    uint8_t coordinates, gradients;
} GcnImageDim;

/* Opcodes of which all this is the same share a row. */
typedef struct {
    const uint8_t *positions; /* by GcnName: the operand's position plus one, or 0 */
    uint16_t image;           /* a row of amdgpu_images; 0 for none */
    uint16_t missing_from;    /* GcnFamily bits; known for VALU and SALU opcodes */
    uint16_t traits;
} GcnFacts;

enum {
    GCN_FACTS_PAGE = 128,
};

/* The GcnFacts row of each of GCN_FACTS_PAGE consecutive opcodes. */
typedef struct {
    const uint16_t *rows;
} GcnFactsPage;

/* Tables of these are sorted by `from`. */
typedef struct {
    Opcode from, to;
} GcnOpcodePair;
