#include "lib/analysis/slot_indexes.h"

#include "lib/ir/effects.h"

enum {
    NUMBER_STEP = 16,
};

static SlotEntry *entry_at(const SlotIndexes *slots, Slot slot)
{
    return &slots->entries[slot / SLOTS_PER_ENTRY];
}

/* How many copies may be hoisted to the end of `block`. */
static uint32_t count_spares(const Block *block)
{
    if (block->succs.len != 1 || block->succs.data[0]->preds.len != 2)
        return 0;
    uint32_t count = 0;
    FOR_EACH_BUNDLE(instr, block->succs.data[0])
        count += instr_is_copy(instr);
    return count;
}

static Slot add_entry(SlotIndexes *slots, const Block *block, Instr *instr, uint32_t *number)
{
    slots->entries[slots->num_entries] = (SlotEntry){instr, block->number, *number};
    *number += NUMBER_STEP;
    return slots->num_entries++ * SLOTS_PER_ENTRY;
}

static void add_spares(SlotIndexes *slots, const Block *block, uint32_t count)
{
    while (count--)
        slots->entries[slots->num_entries++] = (SlotEntry){nullptr, block->number, NO_SLOT};
}

static void note_slotless(SlotIndexes *slots, const Instr *instr)
{
    slots->has_debug_values |= instr_is_debug_value(instr);
    FOR_EACH_OPERAND(op, instr)
        if (!slots->misfit && operand_is_reg(op) && op->reg && (op->is_def || !op->is_debug))
            slots->misfit = instr;
}

static void number_block(SlotIndexes *slots, const Block *block, uint32_t spares, uint32_t *number)
{
    const Instr *terminator = spares ? block_first_terminator(block) : nullptr;
    Slot slot = slots->block_starts[block->number] = add_entry(slots, block, nullptr, number);
    FOR_EACH_INSTR(instr, block) {
        if (instr == terminator)
            add_spares(slots, block, spares);
        if (!instr->bundled_with_prev && !instr_is_debug_or_probe(instr))
            slot = add_entry(slots, block, instr, number);
        else if (instr_is_debug_or_probe(instr))
            note_slotless(slots, instr);
        slots->of_instr.data[instr->id] = slot;
    }
    if (!terminator)
        add_spares(slots, block, spares);
}

SlotIndexes *slot_indexes_of(Func *fn)
{
    if (fn->analyses.slot_indexes)
        return fn->analyses.slot_indexes;
    SlotIndexes *slots = fn->analyses.slot_indexes = ARENA_NEW(fn->arena, SlotIndexes);
    slots->fn = fn;
    slots->block_starts = ARENA_ARRAY(fn->arena, Slot, fn->blocks.len + 1);
    VEC_RESERVE(fn->arena, &slots->of_instr, fn->num_instr_ids);
    slots->of_instr.len = fn->num_instr_ids;

    /* Until a block is numbered, its place in block_starts holds its count of spares. */
    size_t capacity = (size_t)fn->num_instr_ids + fn->blocks.len + 1;
    FOR_EACH_BLOCK(block, fn)
        capacity += slots->block_starts[block->number] = count_spares(block);
    slots->entries = arena_alloc(fn->arena, capacity * sizeof(SlotEntry));
    uint32_t number = 0;
    FOR_EACH_BLOCK(block, fn)
        number_block(slots, block, slots->block_starts[block->number], &number);
    slots->block_starts[fn->blocks.len] = slots->num_entries * SLOTS_PER_ENTRY;
    slots->entries[slots->num_entries++] =
        (SlotEntry){nullptr, fn->blocks.len ? fn->blocks.len - 1 : 0, number};
    return slots;
}

bool slots_suit_code(const SlotIndexes *slots)
{
    return !slots->misfit ||
           diag_error(slots->fn->diag, slots->misfit->loc,
                      "live intervals cannot be computed if a %.*s writes or needs a register",
                      STR_ARG(slots->misfit->desc->name));
}

bool instr_has_slot(const SlotIndexes *slots, const Instr *instr)
{
    return instr->id < slots->of_instr.len && slot_instr(slots, instr_slot(slots, instr)) == instr;
}

Slot slot_before_debug(SlotIndexes *slots, const Instr *debug)
{
    Slot *slot = &slots->of_instr.data[debug->id];
    while (!slot_instr(slots, *slot) && *slot > block_start_slot(slots, debug->block))
        *slot -= SLOTS_PER_ENTRY;
    return *slot;
}

static void assign(SlotIndexes *slots, Instr *instr, Slot slot)
{
    while (slots->of_instr.len <= instr->id)
        VEC_PUSH(slots->fn->arena, &slots->of_instr, 0);
    slots->of_instr.data[instr->id] = slot;
    entry_at(slots, slot)->instr = instr;
}

void slots_remove(SlotIndexes *slots, const Instr *instr)
{
    if (instr_has_slot(slots, instr))
        entry_at(slots, instr_slot(slots, instr))->instr = nullptr;
}

void slots_replace(SlotIndexes *slots, const Instr *old, Instr *instr)
{
    assign(slots, instr, instr_slot(slots, old));
}

void slots_move_debug(SlotIndexes *slots, const Instr *debug, const Instr *instr)
{
    slots->of_instr.data[debug->id] = instr_slot(slots, instr);
}

/* Numbers are only for printing. A new entry takes one halfway to the next, as in llc, and pushes
 * the following ones on if there is no gap. */
static void number_new_entry(SlotIndexes *slots, SlotEntry *entry)
{
    const SlotEntry *before = entry - 1, *end = slots->entries + slots->num_entries;
    while (!before->instr && before > slots->entries && before[-1].block == entry->block)
        before--;
    const SlotEntry *after = before + 1;
    while (after->number == NO_SLOT)
        after++;
    uint32_t half = (after->number - before->number) / 2 / SLOTS_PER_ENTRY * SLOTS_PER_ENTRY;
    uint32_t number = entry->number = before->number + (half ? half : NUMBER_STEP / 2);
    while (++entry != end && (entry->number <= number || entry->number == NO_SLOT))
        if (entry->number != NO_SLOT)
            entry->number = number += NUMBER_STEP / 2;
}

Slot slots_add_hoisted_copy(SlotIndexes *slots, Instr *copy)
{
    Slot slot = copy->next ? instr_slot(slots, copy->next) : block_end_slot(slots, copy->block);
    while (entry_at(slots, slot - SLOTS_PER_ENTRY)->number == NO_SLOT)
        slot -= SLOTS_PER_ENTRY;
    if (entry_at(slots, slot)->number != NO_SLOT)
        return NO_SLOT;
    assign(slots, copy, slot);
    number_new_entry(slots, entry_at(slots, slot));
    return slot;
}

void slot_print(Buf *out, const SlotIndexes *slots, Slot slot)
{
    if (slot == NO_SLOT) {
        buf_text(out, "invalid");
        return;
    }
    buf_u64(out, entry_at(slots, slot)->number);
    buf_char(out, "Berd"[slot_kind(slot)]);
}

static void block_margin(Buf *out, const Block *block, const void *slots)
{
    slot_print(out, slots, block_start_slot(slots, block));
}

static void instr_margin(Buf *out, const Instr *instr, const void *slots)
{
    if (instr_has_slot(slots, instr))
        slot_print(out, slots, instr_slot(slots, instr));
}

DumpMargin slots_margin(const SlotIndexes *slots)
{
    return (DumpMargin){block_margin, instr_margin, slots};
}
