/* The 32-bit multiply-adds that carry a literal: as the addend (MADAK, FMAAK) or as a factor
 * (MADMK, FMAMK). */
#pragma once

#include "lib/target/instr_desc.h"

typedef struct {
    Opcode vop3, with_addend, with_factor;
} LiteralMad;

/* For a VOP3 multiply-add that is not tied; nullptr for any other opcode. */
const LiteralMad *gcn_literal_mad(Opcode opcode);
