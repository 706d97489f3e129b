/* Settles the target, CPU and features for one input. */
#pragma once

#include "tools/mirpass/pass_names.h"

/* llc's default on an x86-64 Debian machine. Ours does not depend on the host. */
#define DEFAULT_TRIPLE_TEXT "x86_64-pc-linux-gnu"

/* Takes the target from the flags, else the module's triple, else the file's first RUN line, else
 * the passes or the CPU, else x86-64, and notes a guess in `messages`. -llc-compat never guesses.
 */
Outcome choose_target(const Options *options, const PassList *passes, const MirFile *file,
                      MirReadOptions *chosen, Buf *messages);
