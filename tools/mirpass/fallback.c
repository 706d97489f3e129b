#include "tools/mirpass/fallback.h"

#include "lib/support/file_io.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define VARIABLE "MIRPASS_FALLBACK"
/* Tells a mirpass that it was reached as the fallback, directly or through a wrapper script. */
#define GUARD "MIRPASS_IS_FALLBACK"

static bool stdin_is_kept;

static const char *fallback_program()
{
    const char *program = getenv(VARIABLE);
    return program && *program ? program : nullptr;
}

bool fallback_keep_stdin()
{
    if (!fallback_program())
        return true;
    Buf bytes = {};
    int copy = read_all(STDIN_FILENO, &bytes, SOURCE_MAX_SIZE) ? memory_file(buf_view(&bytes)) : -1;
    buf_free(&bytes);
    stdin_is_kept = copy >= 0 && dup2(copy, STDIN_FILENO) >= 0;
    return stdin_is_kept;
}

void fallback_exec(char **argv, Buf *messages)
{
    const char *program = fallback_program();
    if (!program)
        return;
    if (getenv(GUARD)) {
        refuse(messages, OUTCOME_ERROR, VARIABLE "=%s leads back to mirpass; name a real llc",
               program);
        return;
    }
    if (stdin_is_kept)
        lseek(STDIN_FILENO, 0, SEEK_SET);
    argv[0] = (char *)program;
    setenv(GUARD, "1", 1);
    execvp(program, argv);
    refuse(messages, OUTCOME_ERROR, "cannot run " VARIABLE "=%s: %s", program, strerror(errno));
}
