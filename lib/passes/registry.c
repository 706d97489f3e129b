#include "lib/passes/registry.h"

const Pass *const generic_passes[] = {
    &dead_mi_pass,     &live_intervals_pass, &machine_verifier_pass,     &peephole_pass,
    &post_ra_dag_pass, &post_ra_sched_pass,  &print_live_intervals_pass, &register_coalescer_pass,
    nullptr,
};

const Pass *find_pass(const Pass *const *passes, Str name)
{
    for (; passes && *passes; passes++)
        if (str_is(name, (*passes)->name))
            return *passes;
    return nullptr;
}
