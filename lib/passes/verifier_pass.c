/* The verifier as a pass, to check code and live intervals at a chosen point of a pipeline. */
#include "lib/passes/manager.h"
#include "lib/verify/verify.h"

static PassResult run_verifier(const PassRun *run)
{
    if (func_has(run->fn, PROPERTY_FAILS_VERIFICATION))
        return PASS_UNCHANGED;
    uint32_t findings = verify_function(run->fn, "");
    return findings ? pass_refuse_code(run->fn, findings) : PASS_UNCHANGED;
}

const Pass machine_verifier_pass = {
    .name = "machineverifier",
    .title = "Verify generated machine code",
    .summary = "Checks the code, and live intervals if a pass has computed them",
    .keeps_analyses = ANALYSES_ALL,
    .run = run_verifier,
};
