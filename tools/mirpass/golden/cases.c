#include "tools/mirpass/golden/cases.h"

#include "lib/support/map.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    Arena *arena;
    Str golden_dir; /* as given */
    Str base;       /* the real path of its parent, ending in "/" */
    StrMap real_folders, seen;
    GoldenCases *cases;
} Finder;

const char *verdict_name(Verdict verdict)
{
    static const char *const names[NUM_VERDICTS] = {
        [CASE_MATCHES] = "PASS", [CASE_DIFFERS] = "FAIL",    [CASE_LACKS_GOLDEN] = "MISSING",
        [CASE_ERROR] = "ERROR",  [CASE_UPDATED] = "UPDATED",
    };
    return names[verdict];
}

bool create_folders_for(Arena *arena, Str path)
{
    char *folder = arena_copy(arena, path.ptr, path.len + 1);
    for (char *slash = folder; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(folder, 0777) && errno != EEXIST)
            return false;
    }
    return true;
}

/* Up to and including the last slash; empty if there is none. */
static Str folder_of(Str path)
{
    const char *slash = memrchr(path.ptr, '/', path.len);
    return (Str){path.ptr, slash ? (size_t)(slash + 1 - path.ptr) : 0};
}

/* Ends in "/", and is empty with errno set if the folder does not exist. */
static Str real_folder(Finder *finder, Str folder)
{
    MapValue *known = str_map_insert(finder->arena, &finder->real_folders, folder, nullptr);
    char real[PATH_MAX];
    if (!known->constant && realpath(str_format(finder->arena, "%.*s.", STR_ARG(folder)).ptr, real))
        known->constant = str_format(finder->arena, "%s%s", real, real[1] ? "/" : "").ptr;
    return known->constant ? str_of(known->constant) : STR("");
}

/* A step up out of the base becomes the folder "@up"; a real name that starts with "@" gets
 * another. */
static Str golden_path(Finder *finder, Str folder, Str name)
{
    size_t shared = 0;
    for (size_t at = 0;
         at < MIN(folder.len, finder->base.len) && folder.ptr[at] == finder->base.ptr[at]; at++)
        if (folder.ptr[at] == '/')
            shared = at + 1;
    Buf path = {};
    buf_printf(&path, "%.*s/", STR_ARG(finder->golden_dir));
    for (size_t at = shared; at < finder->base.len; at++)
        if (finder->base.ptr[at] == '/')
            buf_text(&path, "@up/");
    for (Str rest = str_drop(folder, shared); rest.len;) {
        Str part = str_split(&rest, '/');
        buf_printf(&path, "%s%.*s/", part.ptr[0] == '@' ? "@" : "", STR_ARG(part));
    }
    Str result =
        str_format(finder->arena, "%.*s%.*s.golden", STR_ARG(buf_view(&path)), STR_ARG(name));
    buf_free(&path);
    return result;
}

static void add_case(Finder *finder, const char *path)
{
    Str input = str_copy(finder->arena, str_of(path));
    Str folder = folder_of(input);
    Str golden = golden_path(finder, real_folder(finder, folder), str_drop(input, folder.len));
    bool is_new;
    str_map_insert(finder->arena, &finder->seen, golden, &is_new);
    if (is_new)
        VEC_PUSH(finder->arena, finder->cases, (GoldenCase){.input = input, .golden = golden});
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* What cannot be read becomes a case too, so that it fails by itself and stops no other. */
static void add_cases_under(Finder *finder, Str root)
{
    FTS *walk = fts_open((char *[]){(char *)root.ptr, nullptr},
                         FTS_COMFOLLOW | FTS_PHYSICAL | FTS_NOCHDIR, compare_entries);
    for (const FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP || entry->fts_info == FTS_DC)
            continue;
        if (entry->fts_level == FTS_ROOTLEVEL || entry->fts_info == FTS_DNR ||
            str_ends_with(str_of(entry->fts_name), STR(".mir")))
            add_case(finder, entry->fts_path);
    }
    if (walk)
        fts_close(walk);
    else
        add_case(finder, root.ptr);
}

static Str without_final_slashes(Str path)
{
    while (path.len > 1 && path.ptr[path.len - 1] == '/')
        path.len--;
    return path;
}

Outcome find_cases(const Options *options, Arena *arena, GoldenCases *cases, Buf *messages)
{
    Finder finder = {
        .arena = arena, .golden_dir = without_final_slashes(options->golden), .cases = cases};
    Str inside = str_format(arena, "%.*s/", STR_ARG(finder.golden_dir));
    if (options->update_golden && !create_folders_for(arena, inside))
        return refuse(messages, OUTCOME_ERROR, "cannot create %s: %s", inside.ptr, strerror(errno));
    /* Without the folder every golden file is missing, and is reported so. */
    Str real = real_folder(&finder, inside);
    finder.base = real.len ? folder_of(without_final_slashes(real))
                           : real_folder(&finder, folder_of(finder.golden_dir));

    VEC_FOR_EACH(input, &options->inputs)
        add_cases_under(&finder, str_copy(arena, without_final_slashes(*input)));
    if (!cases->len)
        return refuse(messages, OUTCOME_ERROR,
                      "-golden found no input; name .mir files, or folders that hold some");
    return OUTCOME_OK;
}
