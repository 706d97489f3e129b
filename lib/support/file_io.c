#include "lib/support/file_io.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    PIECES_PER_CALL = 256,
};

bool read_all(int fd, Buf *out, size_t limit)
{
    for (;;) {
        char *room = buf_reserve(out, 0);
        ssize_t count = read(fd, room, out->cap - out->len);
        if (count <= 0)
            return count == 0;
        out->len += (size_t)count;
        if (out->len > limit) {
            errno = EFBIG;
            return false;
        }
    }
}

bool write_all(int fd, const Str *pieces, size_t count)
{
    size_t done = 0; /* bytes written from `pieces` on */
    for (;;) {
        for (; count && done >= pieces->len; pieces++, count--)
            done -= pieces->len;
        if (!count)
            return true;
        struct iovec batch[PIECES_PER_CALL];
        size_t batched = MIN(count, PIECES_PER_CALL);
        for (size_t i = 0; i < batched; i++) {
            Str piece = str_drop(pieces[i], i ? 0 : done);
            batch[i] = (struct iovec){(void *)piece.ptr, piece.len};
        }
        ssize_t written = writev(fd, batch, (int)batched);
        if (written < 0)
            return false;
        done += (size_t)written;
    }
}

static bool write_and_close(int fd, const Str *pieces, size_t count)
{
    bool written = write_all(fd, pieces, count);
    int cause = errno;
    if (close(fd))
        return false;
    errno = cause;
    return written;
}

int memory_file(Str contents)
{
    int fd = memfd_create("mirpass", MFD_CLOEXEC);
    if (fd >= 0 && (!write_all(fd, &contents, 1) || lseek(fd, 0, SEEK_SET))) {
        close(fd);
        return -1;
    }
    return fd;
}

static bool write_beside_and_rename(const char *path, mode_t mode, const Str *pieces, size_t count)
{
    const char *slash = strrchr(path, '/');
    Buf temporary = {};
    buf_printf(&temporary, "%.*s.mirpass-XXXXXX", slash ? (int)(slash + 1 - path) : 0, path);
    int fd = mkostemp(temporary.data, O_CLOEXEC);
    bool replaced = false;
    if (fd >= 0) {
        fchmod(fd, mode);
        replaced = write_and_close(fd, pieces, count) && !rename(temporary.data, path);
        int cause = errno;
        if (!replaced)
            unlink(temporary.data);
        errno = cause;
    }
    buf_free(&temporary);
    return replaced;
}

static mode_t mode_for_new_files()
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool is_standard_output(const struct stat *file)
{
    struct stat out;
    return !fstat(STDOUT_FILENO, &out) && out.st_dev == file->st_dev && out.st_ino == file->st_ino;
}

bool replace_file(const char *path, const Str *pieces, size_t count)
{
    struct stat old;
    bool exists = !stat(path, &old);
    if (exists && is_standard_output(&old))
        return write_all(STDOUT_FILENO, pieces, count);
    if (exists && !S_ISREG(old.st_mode)) {
        int fd = open(path, O_WRONLY | O_CLOEXEC);
        return fd >= 0 && write_and_close(fd, pieces, count);
    }
    if (exists && access(path, W_OK))
        return false;

    /* A signal waits until the temporary file has been renamed or removed. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    char *link_target = exists ? realpath(path, nullptr) : nullptr;
    bool replaced =
        write_beside_and_rename(link_target ? link_target : path,
                                exists ? old.st_mode & 0777 : mode_for_new_files(), pieces, count);
    free(link_target);
    sigprocmask(SIG_SETMASK, &before, nullptr);
    return replaced;
}
