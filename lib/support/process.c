#include "lib/support/process.h"

#include "lib/support/file_io.h"

#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_FILES = 3,
};

/* The child's ends are files in memory rather than pipes, so neither side can block the other. */
static int spawn_and_wait(const char *const *argv, const int *files, size_t num_files)
{
    static const int child_fds[MOST_FILES] = {STDOUT_FILENO, STDIN_FILENO, 3};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (size_t i = 0; i < num_files; i++)
        posix_spawn_file_actions_adddup2(&actions, files[i], child_fds[i]);
    pid_t child;
    errno = posix_spawnp(&child, argv[0], &actions, nullptr, (char *const *)argv, environ);
    int status = 0;
    bool ran = !errno && waitpid(child, &status, 0) == child;
    posix_spawn_file_actions_destroy(&actions);
    if (!ran)
        return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int process_run(const char *const *argv, const Str *inputs, size_t num_inputs, Buf *out)
{
    assert(num_inputs < MOST_FILES);
    int files[MOST_FILES];
    size_t num_files = 0;
    for (; num_files <= num_inputs; num_files++) {
        files[num_files] = memory_file(num_files ? inputs[num_files - 1] : STR(""));
        if (files[num_files] < 0)
            break;
    }
    int status = num_files > num_inputs ? spawn_and_wait(argv, files, num_files) : -1;
    if (status >= 0 && (lseek(files[0], 0, SEEK_SET) || !read_all(files[0], out, SIZE_MAX)))
        status = -1;
    int cause = errno;
    while (num_files)
        close(files[--num_files]);
    errno = cause;
    return status;
}
