/* gen-tables IN.tbl OUT: turns a text table into OUT.h and OUT.c during the build. */
#include "tools/gen-tables/table.h"

#include "lib/support/source.h"

#include <errno.h>
#include <stdio.h>

static void write_file(const char *path, const Buf *text)
{
    FILE *file = fopen(path, "w");
    if (!file || fwrite(text->data, 1, text->len, file) != text->len || fclose(file))
        fatal("cannot write %s: %s", path, strerror(errno));
}

/* A header that is rewritten unchanged would make most of the tree compile again. */
static bool file_holds(const char *path, const Buf *text)
{
    Source old;
    if (!source_load(&old, path))
        return false;
    bool same = str_equal(old.text, buf_view(text));
    source_free(&old);
    return same;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        fatal("usage: gen-tables IN.tbl OUT");
    Source input;
    if (!source_load(&input, argv[1]))
        fatal("cannot read %s: %s", argv[1], strerror(errno));
    Arena arena = {};
    TableFile file = read_table_file(&arena, argv[1], input.text);

    const char *header_path = str_format(&arena, "%s.h", argv[2]).ptr;
    Buf header = {}, source = {};
    emit_header(&header, &file);
    if (!file_holds(header_path, &header))
        write_file(header_path, &header);
    emit_source(&source, &arena, &file, basename(header_path));
    write_file(str_format(&arena, "%s.c", argv[2]).ptr, &source);

    buf_free(&header);
    buf_free(&source);
    arena_free(&arena);
    source_free(&input);
    return 0;
}
