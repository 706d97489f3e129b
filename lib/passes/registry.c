#include "lib/passes/registry.h"

#pragma weak live_intervals_pass
#pragma weak machine_verifier_pass
#pragma weak peephole_pass
#pragma weak post_ra_dag_pass
#pragma weak post_ra_sched_pass
#pragma weak print_live_intervals_pass
#pragma weak register_coalescer_pass

const Pass *const generic_passes[] = {
    &dead_mi_pass,
    &live_intervals_pass,
    &machine_verifier_pass,
    &peephole_pass,
    &post_ra_dag_pass,
    &post_ra_sched_pass,
    &print_live_intervals_pass,
    &register_coalescer_pass,
    NULL,
};

const Pass *find_pass(const Pass *const *passes, Str name)
{
    for (size_t i = 0; passes == generic_passes && i < COUNT_OF(generic_passes); i++)
        if (passes[i] && str_is(name, passes[i]->name))
            return passes[i];
    for (; passes && *passes; passes++)
        if (str_is(name, (*passes)->name))
            return *passes;
    return NULL;
}
