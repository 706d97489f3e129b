#include "lib/target/intrinsics.h"

#include "gen/common/intrinsics.h"

const IntrinsicDesc *intrinsic_by_id(uint32_t id)
{
    assert(id < INTRINSICS_COUNT);
    return &intrinsics[id];
}

const IntrinsicDesc *intrinsic_find(Str name)
{
    enum {
        LONGER_THAN_ANY_NAME = 256
    };
    /* Suffixes come off one at a time, so the longest name that is a prefix decides. */
    for (Str prefix = name; str_starts_with(prefix, STR("llvm."));) {
        const IntrinsicDesc *found = name_index_find(&intrinsics_index, prefix);
        if (found)
            return prefix.len == name.len || found->is_overloaded ? found : nullptr;
        prefix =
            str_between(name.ptr, memrchr(name.ptr, '.', MIN(prefix.len, LONGER_THAN_ANY_NAME)));
    }
    return nullptr;
}
