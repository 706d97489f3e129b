/* The rows of tables/commute.tbl: the opcodes whose sources are not the two operands after the def.
 */
#pragma once

#include "lib/target/instr_desc.h"

typedef struct {
    Opcode opcode;
    uint8_t first_source; /* the other comes next */
} PpcSwapRule;
