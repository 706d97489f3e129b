/* Runs one pass on one function, giving it what it declares that it needs. */
#pragma once

#include "lib/passes/pass.h"

/* Fails with an error if the function lacks a property that the pass needs. Afterwards the function
 * has the pass's properties, and holds only analyses that are still valid. */
PassResult pass_run(const Pass *pass, const PassRun *run);

/* Closes the verifier's findings with their count, and returns PASS_BAD_CODE. */
PassResult pass_refuse_code(const Func *fn, uint32_t findings);
