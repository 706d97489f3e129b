/* What must hold of any input at all. The fuzzers and the seeded property test share these.
 *
 * An input's target comes from its first RUN line. A property that fails prints the input and what
 * went wrong, and aborts. Each returns whether the input loads. */
#pragma once

#include "lib/support/str.h"

/* What is printed loads again and prints the same, in each style. */
bool check_printing(Str input);
/* Each of `passes` (a comma-separated list) either refuses the input or leaves code that verifies
 * and loads again. */
bool check_passes(Str input, Str passes);
/* Output, messages and outcome do not depend on the number of threads. */
bool check_workers(Str input);

#define ALL_PASSES                                                                                 \
    "dead-mi-elimination,peephole-opt,si-fold-operands,si-shrink-instructions,liveintervals,"      \
    "register-coalescer,post-ra-dag,post-RA-sched"
