/* The target-independent passes. A target's own are in Target.passes. */
#pragma once

#include "lib/passes/pass.h"

extern const Pass dead_mi_pass, live_intervals_pass, machine_verifier_pass, peephole_pass;
extern const Pass post_ra_dag_pass, post_ra_sched_pass, print_live_intervals_pass;
extern const Pass register_coalescer_pass;

/* Ends in nullptr. */
extern const Pass *const generic_passes[];

/* The pass called `name` in a list that ends in nullptr; or nullptr. `passes` may be nullptr. */
const Pass *find_pass(const Pass *const *passes, Str name);
