/* Which LLVM release a command is answered for. */
#pragma once

#include "tools/mirpass/pipeline.h"

/* What the command line alone says. */
Dialect dialect_of_command(const Options *options, const PassList *passes);
/* Given that function `failed` does not load, sets `dialect->release` to an older release that the
 * file is evidently written for. False if there is none, and the failure stands. */
bool find_older_release(const Pipeline *pipeline, uint32_t failed, Dialect *dialect);
void note_older_release(Buf *messages, const Source *source, Dialect dialect);
