#include "tools/mirpass/diff.h"

#include "lib/support/process.h"

#include <errno.h>

static bool run_diff(const char *const *argv, Str old, Str new, Buf *out)
{
    int status = process_run(argv, (Str[]){old, new}, 2, out);
    if (status == 0 || status == 1)
        return true;
    refuse(out, OUTCOME_ERROR, "cannot run diff (Debian's diffutils): %s",
           status < 0 ? strerror(errno) : "it failed");
    return false;
}

bool diff_unified(Buf *out, Str old, Str new, const char *old_label, const char *new_label)
{
    const char *const argv[] = {"diff",    "-au",     "--label", old_label,
                                "--label", new_label, "-",       PROCESS_SECOND_INPUT,
                                nullptr};
    return run_diff(argv, old, new, out);
}

bool diff_in_full(Buf *out, Str old, Str new, bool colour)
{
    const char *const argv[] = {
        "diff",
        "-a",
        colour ? "--old-line-format=\033[31m-%l\033[0m\n" : "--old-line-format=-%l\n",
        colour ? "--new-line-format=\033[32m+%l\033[0m\n" : "--new-line-format=+%l\n",
        "--unchanged-line-format= %l\n",
        "-",
        PROCESS_SECOND_INPUT,
        nullptr,
    };
    return run_diff(argv, old, new, out);
}

void diff_colour(Buf *out, Str diff)
{
    for (unsigned number = 0; diff.len; number++) {
        Str line = str_split(&diff, '\n');
        const char *style = number < 2                        ? "1"
                            : str_starts_with(line, STR("-")) ? "31"
                            : str_starts_with(line, STR("+")) ? "32"
                            : str_starts_with(line, STR("@")) ? "36"
                                                              : "0";
        buf_printf(out, "\033[%sm%.*s\033[0m\n", style, STR_ARG(line));
    }
}
