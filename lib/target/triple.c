/* A triple is a list of parts between dashes. Each of the first four places has a vocabulary;
 * normalising moves a part that stands in the wrong place to the one whose vocabulary has it. */
#include "lib/target/triple.h"

#include "lib/support/vec.h"

typedef enum {
    PLACE_ARCH,
    PLACE_VENDOR,
    PLACE_OS,
    PLACE_ENVIRONMENT,
    NUM_PLACES,
} Place;

typedef enum {
    MATCH_WHOLE,
    MATCH_START,
    MATCH_END,
} Match;

/* Vocabularies are words between blanks, tried in order; "spelling=meaning" gives a synonym. */
static const char arch_words[] =
    "x86_64 amdgcn powerpc64le powerpc64 powerpc i386 i686=i386 ppc64le=powerpc64le "
    "ppc64=powerpc64 ppu=powerpc64 ppc=powerpc ppc32=powerpc powerpcspe=powerpc powerpcle "
    "ppcle=powerpcle ppc32le=powerpcle amd64=x86_64 x86_64h=x86_64 i486=i386 i586=i386 i786=i386 "
    "i886=i386 i986=i386";
static const char march_words[] = "x86-64=x86_64 x86=i386 amdgcn ppc64le=powerpc64le "
                                  "ppc64=powerpc64 ppc32=powerpc ppc32le=powerpcle";
static const char vendor_words[] =
    "amd pc apple ibm mesa scei sie=scei fsl img mti nvidia csr suse oe intel meta";
static const char os_words[] =
    "linux amdhsa amdpal mesa3d darwin macos=macosx windows win32=windows aix freebsd netbsd "
    "openbsd kfreebsd dragonfly fuchsia ios lv2 managarm solaris uefi zos haiku rtems cuda nvcl "
    "ps4 ps5 elfiamcu tvos watchos bridgeos driverkit xros visionos=xros hermit hurd wasi "
    "emscripten shadermodel liteos serenity vulkan cheriotrtos";
static const char environment_words[] =
    "gnux32 gnu msvc muslx32 musl android eabi code16 itanium cygnus coreclr simulator macabi "
    "opencl ohos llvm mlibc compute library pixel vertex";
static const char format_words[] = "xcoff coff elf goff macho wasm spirv";
/* These name both an operating system and an environment. */
static const char windows_flavour_words[] = "mingw=gnu cygwin=cygnus msys=cygnus";
static const char darwin_words[] = "darwin macosx ios tvos watchos driverkit xros bridgeos";

/* The meaning of `part`, or an empty string. */
static Str look_up(const char *words, Match match, Str part)
{
    for (Str rest = str_of(words); rest.len && part.len;) {
        Str meaning = str_split(&rest, ' ');
        Str spelling = str_split(&meaning, '=');
        bool found = match == MATCH_WHOLE   ? str_equal(part, spelling)
                     : match == MATCH_START ? str_starts_with(part, spelling)
                                            : str_ends_with(part, spelling);
        if (found)
            return meaning.len ? meaning : spelling;
    }
    return (Str){};
}

static Str meaning_at(Place place, Str part)
{
    static const char *const words[] = {arch_words, vendor_words, os_words, environment_words};
    if (str_is(part, "unknown"))
        return (Str){};
    return look_up(words[place], place < PLACE_OS ? MATCH_WHOLE : MATCH_START, part);
}

static Str or_else(Str str, Str fallback)
{
    return str.len ? str : fallback;
}

bool triple_is_darwin(const Triple *triple)
{
    return look_up(darwin_words, MATCH_WHOLE, triple->os).len;
}

static Str default_format(const Triple *triple)
{
    bool is_x86 = str_is(triple->arch, "x86_64") || str_is(triple->arch, "i386");
    bool is_big_ppc = str_is(triple->arch, "powerpc64") || str_is(triple->arch, "powerpc");
    if (is_x86 && (str_is(triple->os, "windows") || str_is(triple->os, "uefi")))
        return STR("coff");
    if (is_big_ppc && str_is(triple->os, "aix"))
        return STR("xcoff");
    return (is_x86 || is_big_ppc) && triple_is_darwin(triple) ? STR("macho") : STR("elf");
}

static uint32_t major_version(Str part, Str name)
{
    uint64_t version = 0;
    if (str_consume(&part, name))
        (void)str_to_u64(str_split(&part, '.'), &version);
    return (uint32_t)version;
}

Triple triple_as_written(Str text)
{
    const Str unknown = STR("unknown");
    Str rest = text;
    Str arch = str_split(&rest, '-'), vendor = str_split(&rest, '-'), os = str_split(&rest, '-');
    Triple triple = {
        .text = text,
        .arch = or_else(meaning_at(PLACE_ARCH, arch), or_else(arch, unknown)),
        .vendor = or_else(meaning_at(PLACE_VENDOR, vendor), unknown),
        .os = or_else(meaning_at(PLACE_OS, os), unknown),
        .environment = or_else(meaning_at(PLACE_ENVIRONMENT, rest), unknown),
    };
    triple.os_version = major_version(os, triple.os);
    triple.object_format = or_else(look_up(format_words, MATCH_END, rest), default_format(&triple));
    return triple;
}

typedef struct {
    Arena *arena;
    StrVec parts;
    bool settled[NUM_PLACES];
} Sorter;

static Str part_at(const Sorter *s, uint32_t at)
{
    return at < s->parts.len ? s->parts.data[at] : (Str){};
}

static uint32_t unsettled_from(const Sorter *s, uint32_t at)
{
    while (at < NUM_PLACES && s->settled[at])
        at++;
    return at;
}

static void resize(Sorter *s, uint32_t len)
{
    while (s->parts.len < len)
        VEC_PUSH(s->arena, &s->parts, (Str){});
    s->parts.len = len;
}

/* Puts `part` at `at`. What stood there moves right, over settled places, into the first gap. */
static void wedge_in(Sorter *s, uint32_t at, Str part)
{
    do {
        resize(s, MAX(s->parts.len, at + 1));
        SWAP(part, s->parts.data[at]);
        at = unsettled_from(s, at + 1);
    } while (part.len);
}

static bool belongs_at(Place place, Str part)
{
    return meaning_at(place, part).len ||
           (place == PLACE_OS && look_up(windows_flavour_words, MATCH_START, part).len) ||
           (place == PLACE_ENVIRONMENT && look_up(format_words, MATCH_END, part).len);
}

static void fill_place(Sorter *s, Place place)
{
    uint32_t at = unsettled_from(s, 0);
    while (at < s->parts.len && !belongs_at(place, s->parts.data[at]))
        at = unsettled_from(s, at + 1);
    if (at >= s->parts.len)
        return;
    if (at > place) {
        Str part = s->parts.data[at];
        s->parts.data[at] = (Str){};
        wedge_in(s, place, part);
    }
    for (; at < place; at = unsettled_from(s, at + 1))
        wedge_in(s, at, (Str){});
    s->settled[place] = true;
}

/* Every spelling of Windows becomes "windows", an environment, and any format but COFF. */
static void spell_out_windows(Sorter *s)
{
    Str os = part_at(s, PLACE_OS), environment = part_at(s, PLACE_ENVIRONMENT);
    Str flavour = look_up(windows_flavour_words, MATCH_START, os);
    if (!flavour.len && !str_is(meaning_at(PLACE_OS, os), "windows"))
        return;
    bool has_environment = meaning_at(PLACE_ENVIRONMENT, environment).len;
    Str format = look_up(format_words, MATCH_END, has_environment ? part_at(s, 4) : environment);
    if (str_is(format, "coff"))
        format = (Str){};
    resize(s, PLACE_OS);
    VEC_PUSH(s->arena, &s->parts, STR("windows"));
    if (flavour.len || has_environment)
        VEC_PUSH(s->arena, &s->parts, or_else(flavour, environment));
    else
        format = or_else(format, STR("msvc"));
    if (format.len)
        VEC_PUSH(s->arena, &s->parts, format);
}

static Str join_parts(const Sorter *s, size_t written_len)
{
    char *text = arena_alloc(s->arena, written_len + s->parts.len * sizeof("windows")), *end = text;
    VEC_FOR_EACH(part, &s->parts) {
        Str word = or_else(*part, STR("unknown"));
        end = mempcpy(end, word.ptr, word.len);
        *end++ = '-';
    }
    return str_between(text, end - 1);
}

Triple triple_parse(Arena *arena, Str text)
{
    if (!text.len)
        return triple_as_written(text);
    Sorter s = {.arena = arena};
    for (Str rest = text; rest.len;)
        VEC_PUSH(arena, &s.parts, str_split(&rest, '-'));
    if (str_ends_with(text, STR("-")))
        VEC_PUSH(arena, &s.parts, (Str){});

    for (Place place = 0; place < NUM_PLACES; place++)
        s.settled[place] = meaning_at(place, part_at(&s, place)).len;
    for (Place place = 0; place < NUM_PLACES; place++)
        if (!s.settled[place])
            fill_place(&s, place);
    /* In "powerpc-none-eabi" it is the operating system that is missing. */
    if (s.settled[PLACE_ENVIRONMENT] && str_is(part_at(&s, PLACE_VENDOR), "none") &&
        !part_at(&s, PLACE_OS).len)
        SWAP(s.parts.data[PLACE_VENDOR], s.parts.data[PLACE_OS]);
    spell_out_windows(&s);
    return triple_as_written(join_parts(&s, text.len));
}

Str triple_arch_of_march(Str name)
{
    return look_up(march_words, MATCH_WHOLE, name);
}

Triple triple_with_arch(Arena *arena, const Triple *triple, Str arch)
{
    Str rest = triple->text;
    (void)str_split(&rest, '-');
    Str vendor = str_split(&rest, '-');
    arch = or_else(triple_arch_of_march(arch), arch);
    return triple_as_written(
        str_format(arena, "%.*s-%.*s-%.*s", STR_ARG(arch), STR_ARG(vendor), STR_ARG(rest)));
}

const char *triple_mangling(const Triple *triple)
{
    Str format = triple->object_format;
    if (str_is(format, "coff") && (str_is(triple->os, "windows") || str_is(triple->os, "uefi")))
        return str_is(triple->arch, "i386") ? "-m:x" : "-m:w";
    if (str_is(format, "macho"))
        return "-m:o";
    if (str_is(format, "goff"))
        return "-m:l";
    return str_is(format, "xcoff") ? "-m:a" : "-m:e";
}
