#include "lib/support/source.h"

#include "lib/support/file_io.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* Below this, one read is cheaper than setting up a mapping and faulting it in. */
    MAP_THRESHOLD = 64 << 10,
    READ_CHUNK = 16 << 10,
};

static Str without_byte_order_mark(Str text)
{
    str_consume(&text, STR("\xef\xbb\xbf"));
    return text;
}

static bool has_clean_line_ends(Str text)
{
    return !text.len || (text.ptr[text.len - 1] == '\n' && !memchr(text.ptr, '\r', text.len));
}

/* Takes over `buf`, making every line end in a bare newline. */
static void adopt(Source *source, Buf buf)
{
    if (!has_clean_line_ends(buf_view(&buf))) {
        size_t kept = 0;
        for (size_t at = 0; at < buf.len; at++) {
            bool is_return = buf.data[at] == '\r';
            if (!is_return || at + 1 == buf.len || buf.data[at + 1] != '\n')
                buf.data[kept++] = is_return ? (char)'\n' : buf.data[at];
        }
        buf.len = kept;
        if (buf.data[kept - 1] != '\n')
            buf_char(&buf, '\n');
    }
    memset(buf_reserve(&buf, SOURCE_PADDING), 0, SOURCE_PADDING);
    source->text = without_byte_order_mark(buf_view(&buf));
    source->memory = buf.data;
    source->mapped_size = 0;
}

void source_from_text(Source *source, const char *name, Str text)
{
    Buf copy = {};
    buf_reserve(&copy, text.len + SOURCE_PADDING);
    buf_str(&copy, text);
    source->name = name;
    adopt(source, copy);
}

static bool map_file(Source *source, int fd, size_t size)
{
    /* The file goes over a larger zeroed mapping, whose tail is the padding. */
    size_t mapped_size = size + SOURCE_PADDING;
    char *memory = mmap(nullptr, mapped_size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    Source mapped = {source->name, {memory, size}, memory, mapped_size};
    if (mmap(memory, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, fd, 0) == MAP_FAILED) {
        source_free(&mapped);
        return false;
    }
    if (has_clean_line_ends(mapped.text)) {
        *source = mapped;
        source->text = without_byte_order_mark(mapped.text);
    } else {
        source_from_text(source, source->name, mapped.text);
        source_free(&mapped);
    }
    return true;
}

static bool read_stream(Source *source, int fd, size_t expected_size)
{
    Buf buf = {};
    buf_reserve(&buf, expected_size ? expected_size + SOURCE_PADDING : READ_CHUNK);
    if (!read_all(fd, &buf, SOURCE_MAX_SIZE)) {
        buf_free(&buf);
        return false;
    }
    adopt(source, buf);
    return true;
}

static bool load_descriptor(Source *source, int fd)
{
    struct stat status;
    if (fstat(fd, &status))
        return false;
    size_t size = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    if (size > SOURCE_MAX_SIZE) {
        errno = EFBIG;
        return false;
    }
    bool worth_mapping = size >= MAP_THRESHOLD && lseek(fd, 0, SEEK_CUR) == 0;
    return worth_mapping ? map_file(source, fd, size) : read_stream(source, fd, size);
}

bool source_load(Source *source, const char *path)
{
    if (!strcmp(path, "-")) {
        *source = (Source){.name = "<stdin>"};
        return load_descriptor(source, STDIN_FILENO);
    }
    *source = (Source){.name = path};
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool loaded = load_descriptor(source, fd);
    int cause = errno;
    close(fd);
    errno = cause;
    return loaded;
}

void source_free(Source *source)
{
    if (source->mapped_size)
        munmap(source->memory, source->mapped_size);
    else
        free(source->memory);
    *source = (Source){};
}
