#include "tools/mirpass/outcome.h"

#include "lib/support/file_io.h"

#include <errno.h>
#include <unistd.h>

Outcome refuse(Buf *messages, Outcome outcome, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    buf_text(messages, "mirpass: error: ");
    buf_vprintf(messages, format, args);
    buf_char(messages, '\n');
    va_end(args);
    return outcome;
}

Outcome write_output(Str path, const Str *pieces, size_t count, Buf *messages)
{
    bool to_stdout = !path.len || str_is(path, "-");
    if (to_stdout ? write_all(STDOUT_FILENO, pieces, count) : replace_file(path.ptr, pieces, count))
        return OUTCOME_OK;
    return refuse(messages, OUTCOME_ERROR, "cannot write %s: %s",
                  to_stdout ? "to standard output" : path.ptr, strerror(errno));
}
