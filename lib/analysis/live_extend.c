/* Grows a live range backwards from its uses. A use that its own block does not serve opens a
 * region: the blocks that the value must enter, bounded by those that already have one at their
 * end. If a single value borders the region, it fills it. Otherwise values flow down the dominator
 * tree, and a block in which different ones meet gets a PHI value.
 *
 * Uses are taken one at a time, in the order given, so that PHI values get llc's numbers. */
#include "lib/analysis/dominators.h"
#include "lib/analysis/live_edit.h"
#include "lib/analysis/live_scratch.h"
#include "lib/support/sort.h"

typedef struct {
    LiveIntervals *live;
    LiveScratch *scratch;
    LiveRange *range;
    const U32Vec *undefs; /* nullptr if there are none */
    LiveValue *undefined; /* stands for lanes that an undef def has left without a value */
    const Block *use_block;
    Slot use; /* NO_SLOT if the value must pass right through use_block, around a loop */
} Extension;

static bool is_undefined_within(const Extension *ext, Slot start, Slot end)
{
    if (!ext->undefs)
        return false;
    uint32_t low = 0, high = ext->undefs->len;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (ext->undefs->data[middle] < start)
            low = middle + 1;
        else
            high = middle;
    }
    return low < ext->undefs->len && ext->undefs->data[low] < end;
}

/* The end of a segment, in the range or still among the collected ones. */
typedef struct {
    LiveValue *value;
    Slot *end;
} Tail;

/* The last segment that is live in `block` anywhere before `limit`; or no value. */
static Tail last_tail(const Extension *ext, const Block *block, Slot limit)
{
    const SegmentVec *segments = &ext->range->segments;
    uint32_t at = range_find(ext->range, limit - 1);
    at += at < segments->len && segments->data[at].start < limit;
    if (at && segments->data[at - 1].end > block_start_slot(ext->live->slots, block))
        return (Tail){segments->data[at - 1].value, &segments->data[at - 1].end};
    BlockNotes *notes = block_notes(ext->scratch, block->number);
    return (Tail){notes->in, &notes->in_end};
}

/* Stretches what the block already has up to `slot`. nullptr if the value must come from outside.
 */
static LiveValue *reach_within_block(const Extension *ext, const Block *block, Slot slot)
{
    Tail tail = last_tail(ext, block, slot);
    Slot from = tail.value ? *tail.end : block_start_slot(ext->live->slots, block);
    if (is_undefined_within(ext, from, slot - 1))
        return ext->undefined;
    if (tail.value)
        *tail.end = MAX(*tail.end, slot);
    return tail.value;
}

static const Block *block_numbered(const Extension *ext, uint32_t number)
{
    return ext->live->fn->blocks.data[number];
}

static bool is_defined(const Extension *ext, const LiveValue *value)
{
    return value && value != ext->undefined;
}

typedef struct {
    LiveValue *value; /* one of those that border the region */
    bool is_mixed;    /* others do too, or in places none */
} Border;

static Border find_region(Extension *ext)
{
    U32Vec *region = &ext->scratch->region;
    Border border = {};
    region->len = 0;
    VEC_PUSH(ext->live->fn->arena, region, ext->use_block->number);
    for (uint32_t at = 0; at < region->len; at++) {
        const BlockVec *preds = &block_numbered(ext, region->data[at])->preds;
        border.is_mixed |= ext->undefs && !preds->len;
        for (uint32_t edge = 0; edge < preds->len; edge++) {
            const Block *pred = preds->data[edge];
            BlockNotes *notes = block_notes(ext->scratch, pred->number);
            if (!notes->is_visited) {
                notes->is_visited = true;
                notes->out = reach_within_block(ext, pred, block_end_slot(ext->live->slots, pred));
                if (!notes->out && pred == ext->use_block)
                    ext->use = NO_SLOT;
                else if (!notes->out)
                    VEC_PUSH(ext->live->fn->arena, region, pred->number);
            }
            if (notes->out) {
                border.is_mixed |= border.value && border.value != notes->out;
                border.value = notes->out;
            }
        }
    }
    border.is_mixed |= ext->undefs && !is_defined(ext, border.value);
    return border;
}

static bool ends_at_use(const Extension *ext, uint32_t block)
{
    return block == ext->use_block->number && ext->use != NO_SLOT;
}

/* Returns whether this changes what leaves the block. */
static bool enter_block(const Extension *ext, uint32_t block, LiveValue *value)
{
    if (ends_at_use(ext, block)) {
        collect_live_in(ext->live, block, value, ext->use);
        return false;
    }
    collect_live_in(ext->live, block, value, ext->live->slots->block_starts[block + 1]);
    BlockNotes *notes = block_notes(ext->scratch, block);
    bool changed = notes->out != value;
    notes->out = value;
    return changed;
}

static void queue_predecessors(const Extension *ext, const Block *block)
{
    for (uint32_t edge = 0; edge < block->preds.len; edge++) {
        uint32_t pred = block->preds.data[edge]->number;
        BlockNotes *notes = block_notes(ext->scratch, pred);
        if (notes->queued != ext->scratch->search)
            VEC_PUSH(ext->live->fn->arena, &ext->scratch->queue, pred);
        notes->queued = ext->scratch->search;
    }
}

/* Whether some def reaches the end of `block`, if the block alone can tell. If it cannot, its
 * predecessors are queued. */
static bool def_leaves_block(const Extension *ext, const Block *block)
{
    BlockNotes *notes = block_notes(ext->scratch, block->number);
    if (is_defined(ext, notes->out))
        return true;
    Slot end = block_end_slot(ext->live->slots, block);
    Tail tail = last_tail(ext, block, end);
    if (tail.value)
        return !is_undefined_within(ext, *tail.end, end);
    notes->is_unreached |= is_undefined_within(ext, block_start_slot(ext->live->slots, block), end);
    if (notes->is_unreached)
        return false;
    if (!notes->is_reached)
        queue_predecessors(ext, block);
    return notes->is_reached;
}

/* Whether any path brings a def to the start of `block` without passing an undef slot. */
static bool def_reaches_block(const Extension *ext, const Block *block)
{
    LiveScratch *scratch = ext->scratch;
    BlockNotes *notes = block_notes(scratch, block->number);
    if (notes->is_reached || notes->is_unreached)
        return notes->is_reached;
    scratch->search++;
    scratch->queue.len = 0;
    queue_predecessors(ext, block);
    for (uint32_t at = 0; at < scratch->queue.len; at++) {
        const Block *source = block_numbered(ext, scratch->queue.data[at]);
        if (!def_leaves_block(ext, source))
            continue;
        for (uint32_t edge = 0; edge < source->succs.len; edge++)
            block_notes(scratch, source->succs.data[edge]->number)->is_reached = true;
        return notes->is_reached = true;
    }
    notes->is_unreached = true;
    return false;
}

/* Whether a predecessor brings something other than what leaves the block's dominator. A value
 * from above that dominator does not count: it is stale, and will be replaced in a later sweep. */
static bool values_meet(const Extension *ext, const Dominators *doms, const Block *block)
{
    const Block *above = block_dominator(doms, block);
    if (!above || !block_notes(ext->scratch, above->number)->is_visited)
        return true;
    const LiveValue *inherited = block_notes(ext->scratch, above->number)->out;
    for (uint32_t edge = 0; edge < block->preds.len; edge++) {
        const LiveValue *value = block_notes(ext->scratch, block->preds.data[edge]->number)->out;
        if (value && value != inherited &&
            (value == ext->undefined ||
             block_dominates(doms, above, slot_block(ext->live->slots, value->def))))
            return true;
    }
    return false;
}

/* Blocks leave the region as they get PHI values. Returns whether another sweep is needed. */
static bool sweep_region(const Extension *ext, const Dominators *doms)
{
    U32Vec *region = &ext->scratch->region;
    bool changed = false;
    uint32_t kept = 0;
    VEC_FOR_EACH(number, region) {
        const Block *block = block_numbered(ext, *number);
        if (values_meet(ext, doms, block)) {
            Slot start = block_start_slot(ext->live->slots, block);
            enter_block(ext, *number, range_add_value(ext->live->fn->arena, ext->range, start));
            changed = true;
            continue;
        }
        LiveValue *inherited = block_notes(ext->scratch, block_dominator(doms, block)->number)->out;
        if (is_defined(ext, inherited))
            changed |= enter_block(ext, *number, inherited);
        region->data[kept++] = *number;
    }
    region->len = kept;
    return changed;
}

static void fill_mixed_region(const Extension *ext)
{
    const Dominators *doms = dominators_of(ext->live->fn);
    U32Vec *region = &ext->scratch->region;
    if (region->len > 4) /* llc leaves a smaller one in the order found */
        sort_u32(region->data, region->len);
    uint32_t kept = 0;
    VEC_FOR_EACH(number, region) {
        const Block *block = block_numbered(ext, *number);
        if ((!ext->undefs || def_reaches_block(ext, block)) && block_is_reachable(doms, block))
            region->data[kept++] = *number;
    }
    region->len = kept;
    while (sweep_region(ext, doms))
        continue;
}

bool range_extend(LiveIntervals *live, LiveRange *range, const U32Vec *uses, const U32Vec *undefs)
{
    LiveValue undefined = {NO_SLOT, 0};
    Extension ext = {.live = live,
                     .scratch = live->scratch,
                     .range = range,
                     .undefs = undefs && undefs->len ? undefs : nullptr,
                     .undefined = &undefined};
    bool reached_all = true;
    scratch_begin_job(ext.scratch);
    for (uint32_t at = 0; at < uses->len; at++) {
        ext.use = uses->data[at];
        ext.use_block = slot_block(live->slots, ext.use - 1);
        if (reach_within_block(&ext, ext.use_block, ext.use))
            continue;
        Border border = find_region(&ext);
        if (border.is_mixed)
            fill_mixed_region(&ext);
        else if (!border.value)
            reached_all = false;
        else
            VEC_FOR_EACH(block, &ext.scratch->region)
                enter_block(&ext, *block, border.value);
    }
    range_take_live_ins(live, range);
    return reached_all;
}
