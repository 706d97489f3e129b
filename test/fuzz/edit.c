#include "test/fuzz/edit.h"

#include <ctype.h>

enum {
    TRIES = 40,
};

typedef enum {
    WORD_NUMBER,
    WORD_OPCODE,
    WORD_VIRTUAL,
    WORD_PHYSICAL,
    WORD_OTHER,
} WordKind;

static const char *const numbers[] = {
    "0",  "1",  "-1",    "2",          "4",          "8",          "16",
    "31", "64", "65535", "1065353216", "2147483648", "4294967295", "9223372036854775807",
};
static const char *const flags[] = {
    "killed ",    "undef ",    "dead ",          "implicit ",  "implicit-def ",
    "renamable ", "internal ", "early-clobber ", "debug-use ",
};
static const char *const subregisters[] = {
    ".sub0",     ".sub1",      ".sub0_sub1", ".lo16",   ".hi16",
    ".sub_8bit", ".sub_16bit", ".sub_32bit", ".sub_32",
};

uint32_t random_below(Random *random, size_t limit)
{
    random->state = random->state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)((random->state >> 32) * limit >> 32);
}

#define RANDOM_TEXT(random, choices) str_of((choices)[random_below(random, COUNT_OF(choices))])

/* Mostly a place in the last body, where the passes' input is. */
static const char *random_place(Str text, Random *random)
{
    const char *body = random_below(random, 6) ? str_find(text, STR("\nbody:")) : nullptr;
    Str part = body ? str_between(body, str_end(text)) : text;
    return part.ptr + random_below(random, part.len);
}

static Str run_around(Str text, const char *at, bool (*belongs)(char))
{
    const char *begin = at, *end = at;
    while (begin != text.ptr && belongs(begin[-1]))
        begin--;
    while (end != str_end(text) && belongs(*end))
        end++;
    return str_between(begin, end);
}

static bool is_in_line(char c)
{
    return c != '\n';
}

static bool is_in_operand(char c)
{
    return c != '\n' && c != ',' && c != '=';
}

static bool is_in_word(char c)
{
    return isalnum((uint8_t)c) || (c && strchr("%$!_-", c));
}

static WordKind kind_of(Str word)
{
    char first = word.len ? word.ptr[0] : (char)' ';
    if (isdigit((uint8_t)first) || first == '-')
        return WORD_NUMBER;
    if (first == '%' || first == '$')
        return first == '%' ? WORD_VIRTUAL : WORD_PHYSICAL;
    return isupper((uint8_t)first) ? WORD_OPCODE : WORD_OTHER;
}

static Str random_run(Str text, Random *random, bool (*belongs)(char))
{
    return run_around(text, random_place(text, random), belongs);
}

static Str random_word(Str text, WordKind kind, Random *random)
{
    Str word = random_run(text, random, is_in_word);
    for (int tries = 0; tries < TRIES && kind_of(word) != kind; tries++)
        word = random_run(text, random, is_in_word);
    return word;
}

static void replace(Buf *out, Str text, Str old, Str first, Str second, Str third)
{
    buf_str(out, str_between(text.ptr, old.ptr));
    buf_str(out, first);
    buf_str(out, second);
    buf_str(out, third);
    buf_str(out, str_between(old.ptr + old.len, str_end(text)));
}

static void swap_lines(Buf *out, Str text, Str one, Str other)
{
    if (one.ptr > other.ptr)
        SWAP(one, other);
    if (one.ptr == other.ptr) {
        buf_str(out, text);
        return;
    }
    replace(out, text, str_between(one.ptr, other.ptr + other.len), other,
            str_between(one.ptr + one.len, other.ptr), one);
}

void edit_at_random(Buf *out, Str text, Str donor, Random *random)
{
    if (!text.len || !donor.len)
        return;
    const Str none = {};
    Str line = random_run(text, random, is_in_line);
    Str other_line = random_run(donor, random, is_in_line);
    WordKind kind = (WordKind)random_below(random, WORD_OTHER + 1);
    Str reg = random_word(text, random_below(random, 3) ? WORD_VIRTUAL : WORD_PHYSICAL, random);
    Str number = random_word(text, WORD_NUMBER, random);
    Str word = random_word(text, kind, random);
    Str operand = random_run(text, random, is_in_operand);
    switch (random_below(random, 12)) {
    case 0:
        replace(out, text, line, none, none, none);
        break;
    case 1:
        replace(out, text, line, other_line, STR("\n"), line);
        break;
    case 2:
        swap_lines(out, text, line, random_run(text, random, is_in_line));
        break;
    case 3:
        replace(out, text, operand, random_run(donor, random, is_in_operand), none, none);
        break;
    case 4:
        replace(out, text, reg, RANDOM_TEXT(random, flags), reg, none);
        break;
    case 5:
        replace(out, text, reg, reg, RANDOM_TEXT(random, subregisters), none);
        break;
    case 6:
        replace(out, text, random_below(random, 3) ? number : reg, RANDOM_TEXT(random, numbers),
                none, none);
        break;
    case 7:
        replace(out, text, line, line,
                random_below(random, 2) ? STR(", implicit ") : STR(", implicit-def "), reg);
        break;
    case 8:
        replace(out, text, word, none, none, none);
        break;
    default:
        replace(out, text, word, random_word(donor, kind, random), none, none);
    }
}
