/* The tables of -stats and -time-passes, summed over the workers. */
#pragma once

#include "tools/mirpass/pipeline.h"

void print_event_counts(Buf *out, const Worker *workers, uint32_t num_workers);
void print_phase_times(Buf *out, const Pipeline *pipeline, const Worker *workers,
                       uint32_t num_workers);
