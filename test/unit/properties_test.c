/* properties_test SEED EDITS FILE...: checks test/fuzz/properties.h on each file, and on EDITS
 * edited copies of it. Prints how many of those loaded. */
#include "lib/support/source.h"
#include "test/fuzz/edit.h"
#include "test/fuzz/properties.h"

#include <stdio.h>
#include <stdlib.h>

static bool check_all(Str input)
{
    check_workers(input);
    return check_printing(input) && check_passes(input, STR(ALL_PASSES));
}

int main(int argc, char **argv)
{
    uint64_t seed, edits;
    if (argc < 4 || !str_to_u64(str_of(argv[1]), &seed) || !str_to_u64(str_of(argv[2]), &edits))
        fatal("usage: properties_test SEED EDITS FILE...");
    unsigned tried = 0, loaded = 0;
    Buf edited = {};
    for (int at = 3; at < argc; at++) {
        Source source;
        if (!source_load(&source, argv[at]))
            fatal("cannot read %s", argv[at]);
        /* Seeded by the text, so that a new test does not change the edits of the others. */
        Random random = {seed << 32 ^ str_hash(source.text)};
        loaded += check_all(source.text);
        tried++;
        for (uint64_t count = 0; count < edits; count++, tried++) {
            edited.len = 0;
            edit_at_random(&edited, source.text, source.text, &random);
            loaded += check_all(buf_view(&edited));
        }
        source_free(&source);
    }
    buf_free(&edited);
    printf("the properties hold for %u inputs, of which %u load\n", tried, loaded);
    return EXIT_SUCCESS;
}
