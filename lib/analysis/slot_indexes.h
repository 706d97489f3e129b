/* Program points as plain integers, in layout order. Each block boundary and each bundle has an
 * entry, and each entry has four slots; debug instructions and pseudo probes have none. Entries are
 * never renumbered: an erased instruction leaves its entry empty, and spare ones are set aside in
 * the one place where a pass inserts code. */
#pragma once

#include "lib/mir/dump.h"

typedef uint32_t Slot;
#define NO_SLOT UINT32_MAX

typedef enum {
    SLOT_BASE,  /* on the way in; at a block's start, where its PHI values are defined */
    SLOT_EARLY, /* early-clobber defs */
    SLOT_REG,   /* other defs start here, and uses end here */
    SLOT_DEAD,  /* dead defs end here */
    SLOTS_PER_ENTRY,
} SlotKind;

typedef struct {
    Instr *instr;    /* nullptr for a boundary, an erased instruction or a spare */
    uint32_t block;  /* its number; a boundary belongs to the block that it starts */
    uint32_t number; /* as llc prints it: 0, 16, 32... NO_SLOT for a spare */
} SlotEntry;

typedef struct SlotIndexes {
    Func *fn;
    SlotEntry *entries;
    uint32_t num_entries;
    Slot *block_starts; /* by block number, and then the function's end */
    /* By Instr.id. For a debug instruction or probe, a slot at or after the previous instruction.
     */
    U32Vec of_instr;
    bool has_debug_values;
    const Instr *misfit; /* one that has no slot, yet affects liveness; or nullptr */
} SlotIndexes;

SlotIndexes *slot_indexes_of(Func *fn);
/* False, after an error, if there is a misfit: live intervals cannot describe such code. */
bool slots_suit_code(const SlotIndexes *slots);

static inline SlotKind slot_kind(Slot slot)
{
    return (SlotKind)(slot % SLOTS_PER_ENTRY);
}

/* Another slot of the same entry. */
static inline Slot slot_as(Slot slot, SlotKind kind)
{
    return slot / SLOTS_PER_ENTRY * SLOTS_PER_ENTRY + kind;
}

static inline bool slots_share_entry(Slot a, Slot b)
{
    return a / SLOTS_PER_ENTRY == b / SLOTS_PER_ENTRY;
}

/* The base slot of the bundle that holds `instr`, which is not a debug instruction or probe. */
static inline Slot instr_slot(const SlotIndexes *slots, const Instr *instr)
{
    return slots->of_instr.data[instr->id];
}

/* Where the def `op` takes effect. */
static inline Slot def_slot(const SlotIndexes *slots, const Operand *op)
{
    return instr_slot(slots, operand_instr(op)) + (op->is_early_clobber ? SLOT_EARLY : SLOT_REG);
}

/* nullptr for an empty entry. */
static inline Instr *slot_instr(const SlotIndexes *slots, Slot slot)
{
    return slots->entries[slot / SLOTS_PER_ENTRY].instr;
}

/* `slot` lies before the function's end. */
static inline Block *slot_block(const SlotIndexes *slots, Slot slot)
{
    return slots->fn->blocks.data[slots->entries[slot / SLOTS_PER_ENTRY].block];
}

static inline Slot block_start_slot(const SlotIndexes *slots, const Block *block)
{
    return slots->block_starts[block->number];
}

/* Just past the block: the start of the next one. */
static inline Slot block_end_slot(const SlotIndexes *slots, const Block *block)
{
    return slots->block_starts[block->number + 1];
}

/* Whether `instr` itself owns an entry: false inside bundles and for debug instructions. */
bool instr_has_slot(const SlotIndexes *slots, const Instr *instr);
/* The base slot of the last instruction before `debug` in its block, or the block's start. */
Slot slot_before_debug(SlotIndexes *slots, const Instr *debug);

/* Empties the entry of `instr`, which is about to be erased. */
void slots_remove(SlotIndexes *slots, const Instr *instr);
/* Gives the entry of `old` to `instr`. */
void slots_replace(SlotIndexes *slots, const Instr *old, Instr *instr);
/* Records that the debug instruction `debug` now follows `instr`. */
void slots_move_debug(SlotIndexes *slots, const Instr *debug, const Instr *instr);
/* Gives an entry to `copy`, just placed before its block's terminators, and returns its base slot.
 * There is room for each copy that the block's only successor had at first, if that has two
 * predecessors; beyond that the result is NO_SLOT. */
Slot slots_add_hoisted_copy(SlotIndexes *slots, Instr *copy);

/* "48r"; "invalid" for NO_SLOT. */
void slot_print(Buf *out, const SlotIndexes *slots, Slot slot);
/* For dumps with each block's and instruction's slot at the left. */
DumpMargin slots_margin(const SlotIndexes *slots);
