/* Handing a command that mirpass cannot serve to the real llc that MIRPASS_FALLBACK names. */
#pragma once

#include "tools/mirpass/options.h"

/* Call before reading standard input. With a fallback set, keeps the bytes so that it gets them
 * too. False with errno set if they cannot be read. */
bool fallback_keep_stdin();

/* Replaces this process with the fallback. Returns only if there is none, or after a message. */
void fallback_exec(char **argv, Buf *messages);
