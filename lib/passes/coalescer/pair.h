/* What it would take for a copy to vanish: which two registers must become one, where each would
 * lie within it, and its class. */
#pragma once

#include "lib/ir/func.h"

/* A register and a subregister index. */
typedef struct {
    Reg reg;
    SubRegIndex index;
} RegPart;

/* What a COPY or SUBREG_TO_REG writes and reads. */
typedef struct {
    RegPart to, from;
} Move;

/* Whether it also defines some other register, which erasing it would lose. llc erases it anyway.
 */
bool copy_has_side_defs(const Instr *copy);
/* False for any other instruction, and for nullptr. */
bool move_decode(const Instr *instr, Move *move);

typedef struct {
    /* Each index says where that register lies within the joined one. Only `kept` can be physical,
     * and then both indices are 0. */
    RegPart kept, absorbed;
    const RegClass *rc; /* nullptr if `kept` is physical */
    bool keeps_source;  /* the copy reads `kept`, rather than writes it */
    bool is_partial;    /* the copy has a subregister index */
} CopyPair;

/* False if no register could serve as both ends of `move`. */
bool pair_from_move(const Func *fn, Move move, CopyPair *pair);
/* Whether joining the pair would turn `instr` into a copy of something to itself. */
bool pair_dissolves(const CopyPair *pair, const Instr *instr);

static inline void pair_swap(CopyPair *pair)
{
    SWAP(pair->kept, pair->absorbed);
    pair->keeps_source = !pair->keeps_source;
}

static inline RegPart pair_source(const CopyPair *pair)
{
    return pair->keeps_source ? pair->kept : pair->absorbed;
}

static inline RegPart pair_dest(const CopyPair *pair)
{
    return pair->keeps_source ? pair->absorbed : pair->kept;
}

static inline bool pair_is_physical(const CopyPair *pair)
{
    return reg_is_physical(pair->kept.reg);
}
