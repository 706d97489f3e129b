/* The words that stand for small numbers, which the parser and the printer share. */
#pragma once

#include "lib/ir/instr.h"
#include "lib/ir/payload.h"

enum {
    NUM_INSTR_FLAG_WORDS = 21,
};

/* By the position of the InstrFlag bit, which is also the order of printing. */
extern const Str instr_flag_words[NUM_INSTR_FLAG_WORDS];
/* By AtomicOrder; empty for ORDER_NOT_ATOMIC. */
extern const Str atomic_order_words[ORDER_SEQUENTIAL + 1];
/* By predicate; empty between the two ranges. */
extern const Str predicate_words[PREDICATE_LAST_INT + 1];
/* By MemBaseKind, for the kinds that are a single word; empty for the others. */
extern const Str memory_area_words[MEM_BASE_CONSTANT_POOL + 1];

/* "from", "into" or "on": what stands before a memory operand's address. */
static inline const char *memory_preposition(const MemOperand *mem)
{
    if (!mem->is_load)
        return "into";
    return mem->is_store ? "on" : "from";
}
