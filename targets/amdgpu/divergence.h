/* Lanes may leave a loop in different iterations. A VGPR written in the loop keeps, in each lane,
 * the value from that lane's last iteration, while an SGPR has only the value from the last
 * iteration of all. So after such a loop an SGPR cannot stand in for a vector copy of it. */
#pragma once

#include "lib/ir/func.h"

/* Starts as {.fn = fn}, and is worked out when a question first needs it. */
typedef struct {
    Func *fn;
    uint8_t *marks;        /* by block number */
    uint32_t *exec_writes; /* by instruction id: how many come before it */
    uint32_t num_counted;
} GcnDivergence;

/* Whether some lane of `user` might see another value in `sgpr` than `copy` saw. Requires SSA. */
bool gcn_sgpr_may_run_ahead(GcnDivergence *divergence, Reg sgpr, const Instr *copy,
                            const Instr *user);
/* Whether other lanes may run `last` than ran `first`, which stands before it in the same block. */
bool gcn_exec_is_written_between(GcnDivergence *divergence, const Instr *first, const Instr *last);
