/* libFuzzer's entry points. PASSES in the environment lists the passes to run; without it only the
 * parsers, the verifier and the printers are tried. */
#include "test/fuzz/edit.h"
#include "test/fuzz/properties.h"

#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor,
                                 size_t donor_size, uint8_t *out, size_t max_size, unsigned seed);

static Str passes_to_run()
{
    const char *passes = getenv("PASSES");
    return str_of(!passes ? "" : strcmp(passes, "all") ? passes : ALL_PASSES);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Str input = {(const char *)data, size}, passes = passes_to_run();
    if (!passes.len) {
        check_printing(input);
        return 0;
    }
    /* -1 keeps what does not load out of the corpus, where it would crowd out what does. */
    return check_passes(input, passes) ? 0 : -1;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor,
                                 size_t donor_size, uint8_t *out, size_t max_size, unsigned seed)
{
    Buf edited = {};
    edit_at_random(&edited, (Str){(const char *)data, size}, (Str){(const char *)donor, donor_size},
                   &(Random){seed * UINT64_C(0x9e3779b97f4a7c15)});
    size_t len = MIN(edited.len, max_size);
    bytes_copy((char *)out, edited.data, len);
    buf_free(&edited);
    return len;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    bool changes_bytes = !size || seed % (passes_to_run().len ? 16 : 2) == 0;
    return changes_bytes ? LLVMFuzzerMutate(data, size, max_size)
                         : LLVMFuzzerCustomCrossOver(data, size, data, size, data, max_size, seed);
}
