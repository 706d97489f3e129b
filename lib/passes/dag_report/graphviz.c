/* Turns DOT into SVG with Graphviz, which is run directly, never through a shell. */
#include "lib/passes/dag_report/report.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    READ_SIZE = 1 << 16,
};

/* Returns 0 or an error number. */
static int run_dot(FILE *input, FILE *output, int *status)
{
    char program[] = "dot", format[] = "-Tsvg";
    char *arguments[] = {program, format, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    pid_t child;
    int error = posix_spawnp(&child, program, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        return error;
    return waitpid(child, status, 0) < 0 ? errno : 0;
}

static bool read_back(FILE *file, Buf *out)
{
    if (fseek(file, 0, SEEK_SET))
        return false;
    while (!feof(file) && !ferror(file))
        out->len += fread(buf_reserve(out, READ_SIZE), 1, READ_SIZE, file);
    return !ferror(file);
}

/* Files rather than pipes, so that neither process can wait on the other. */
static bool render_through(FILE *input, FILE *output, Str dot, Buf *out, Diag *diag)
{
    if (!input || !output || fwrite(dot.ptr, 1, dot.len, input) != dot.len ||
        fseek(input, 0, SEEK_SET))
        return diag_error(diag, NO_LOC, "cannot write a temporary file: %s", strerror(errno));
    int status = 0, error = run_dot(input, output, &status);
    if (error == ENOENT)
        return diag_error(diag, NO_LOC,
                          "-dag-format=svg needs Graphviz's 'dot', which is not on the PATH; "
                          "install Graphviz, or use -dag-format=dot");
    if (error)
        return diag_error(diag, NO_LOC, "cannot run Graphviz's 'dot': %s", strerror(error));
    if (!WIFEXITED(status) || WEXITSTATUS(status))
        return diag_error(diag, NO_LOC,
                          "Graphviz's 'dot' failed; -dag-format=dot shows what it was given");
    return read_back(output, out) ||
           diag_error(diag, NO_LOC, "cannot read a temporary file: %s", strerror(errno));
}

bool graphviz_render_svg(Str dot, Buf *out, Diag *diag)
{
    FILE *input = tmpfile(), *output = tmpfile();
    bool is_drawn = render_through(input, output, dot, out, diag);
    if (input)
        (void)fclose(input);
    if (output)
        (void)fclose(output);
    return is_drawn;
}
