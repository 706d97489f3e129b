#include "lib/mir/dialect/dialect.h"

unsigned release_number(Release release)
{
    static const uint8_t numbers[] = {
        [RELEASE_8] = 8,   [RELEASE_9] = 9,   [RELEASE_11] = 11, [RELEASE_12] = 12,
        [RELEASE_14] = 14, [RELEASE_19] = 19, [RELEASE_22] = 22,
    };
    return numbers[release];
}

Release release_of_printed(Str document)
{
    /* A key that the release always prints and the one before it lacks. Newest first. */
    static const struct {
        Str key;
        Release release;
    } telltales[] = {
        {STR_INIT("\nhasEHContTarget:"), RELEASE_22},
        {STR_INIT("\nisOutlined:"), RELEASE_19},
        {STR_INIT("\ndebugInstrRef:"), RELEASE_19},
        {STR_INIT("\ntracksDebugUserValues:"), RELEASE_14},
        {STR_INIT("\ndebugValueSubstitutions:"), RELEASE_12},
        {STR_INIT("\ncallSites:"), RELEASE_9},
        {STR_INIT("\nexposesReturnsTwice:"), RELEASE_8},
    };
    const char *body = str_find(document, STR("\nbody:"));
    if (body)
        document = str_between(document.ptr, body);
    if (!str_find(document, STR("\nexposesReturnsTwice:")))
        return RELEASE_NONE;
    size_t at = 0;
    while (!str_find(document, telltales[at].key))
        at++;
    return telltales[at].release;
}
