/* LLVM's intrinsic functions, of all targets, and the attributes that each is declared with. An
 * OPERAND_INTRINSIC's index is an `id`. */
#pragma once

#include "lib/target/name_index.h"

typedef struct {
    Str name; /* "llvm.memcpy", without the suffixes of an overload */
    uint16_t id;
    bool is_overloaded : 1, is_convergent : 1;
    bool reads_memory : 1, writes_memory : 1;
} IntrinsicDesc;

const IntrinsicDesc *intrinsic_by_id(uint32_t id);
/* `name` may carry an overload's suffixes. nullptr if there is no such intrinsic. */
const IntrinsicDesc *intrinsic_find(Str name);
