/* The rows of tables/commute.tbl: the opcodes whose sources are not simply the two operands after
 * the defs, or that need more than a swap. */
#pragma once

#include "lib/target/instr_desc.h"

typedef enum : uint8_t {
    X86_SWAP_PLAIN,
    X86_SWAP_OPCODE,       /* becomes `others[0]` */
    X86_SWAP_HIGH_HALVES,  /* likewise, given SSE2 */
    X86_SWAP_DOUBLE_SHIFT, /* shifts the other way, by the rest of `width` bits */
    X86_SWAP_BLEND,        /* the immediate picks each of `width` elements */
    X86_SWAP_SCALAR_MOVE,  /* becomes the blend `others[0]` of `width` elements */
    X86_SWAP_SHUFFLE_PD,   /* one immediate makes it a scalar move */
    X86_SWAP_INSERT_PS,
    X86_SWAP_CARRYLESS, /* each nibble of the immediate picks a half of one source */
    X86_SWAP_LANES,     /* VPERM2x128 */
    X86_SWAP_CONDITION, /* CMOV */
    X86_SWAP_INT_COMPARE,
    X86_SWAP_XOP_COMPARE,
    X86_SWAP_SSE_COMPARE, /* only a symmetric predicate allows it */
    X86_SWAP_EVEX_COMPARE,
    X86_SWAP_TERNARY_LOGIC, /* any two of three sources */
    X86_SWAP_FMA,           /* likewise; `others` holds the 132, 213 and 231 forms */
} X86SwapKind;

typedef struct {
    Opcode opcode;
    X86SwapKind kind;
    uint8_t width;
    uint8_t sources; /* a bit for each operand position that may take part */
    bool is_masked;  /* a write mask stands between the first of three sources and the second */
    Opcode others[3];
} X86SwapRule;
