#include "lib/analysis/dep_graph/window.h"

/* Ranges are indexed by base, and by the lines of 32 bytes that they touch. Of the slots with a
 * node's base, only those that share a line with it need a closer look. */
enum {
    LINE_SHIFT = 5,
    MAX_INDEXED_WIDTH = 128,
    MIN_INDEXED_WORDS = 4, /* in a short region it is quicker to compare every pair */
};

void window_empty(Window *window)
{
    size_t used = window->slots.len;
    if (!used)
        return;
    for (size_t word = 0; word < bitset_words(used); word++) {
        window->stores[word] = window->unknown[word] = 0;
        for (unsigned sort = 0; sort < NUM_ACCESS_SORTS; sort++)
            window->by_sort[sort][word] = 0;
    }
    int_map_clear(&window->object_rows);
    int_map_clear(&window->base_rows);
    int_map_clear(&window->line_rows);
    window->slots.len = window->rows.len = 0;
    window->weights[POOL_SHARED] = window->weights[POOL_PRIVATE] = 0;
}

void window_start(Window *window, uint32_t num_nodes)
{
    window_empty(window);
    window->objects.len = 0;
    window->row_words = (uint32_t)MIN(bitset_words((size_t)NUM_POOLS * num_nodes), MAX_SLOT_WORDS);
}

static uint32_t add_row(Window *window)
{
    uint32_t start = window->rows.len;
    VEC_RESERVE(window->arena, &window->rows, start + window->row_words);
    memset(window->rows.data + start, 0, window->row_words * sizeof(BitWord));
    window->rows.len += window->row_words;
    return start;
}

static void file_under(Window *window, IntMap *index, uint64_t key, uint32_t slot)
{
    bool added;
    MapValue *row = int_map_insert(window->arena, index, key, &added);
    if (added)
        row->number = add_row(window);
    bitset_add(window->rows.data + row->number, slot);
}

static void add_filed(const Window *window, const IntMap *index, uint64_t key, BitWord *set)
{
    const MapValue *row = int_map_find(index, key);
    if (row)
        bitset_unite(set, window->rows.data + row->number, window->slots.len);
}

static bool is_indexed(const Window *window, ByteRange range)
{
    return window->row_words >= MIN_INDEXED_WORDS && range.base && range.width > 0 &&
           range.width <= MAX_INDEXED_WIDTH;
}

static int64_t first_line(ByteRange range)
{
    return range.offset >> LINE_SHIFT;
}

static int64_t last_line(ByteRange range)
{
    return ((int64_t)range.offset + range.width - 1) >> LINE_SHIFT;
}

/* Two lines may share a key, which only leaves more candidates. */
static uint64_t line_key(ByteRange range, int64_t line)
{
    return ((range.base << 28) + (uint64_t)line) & INT64_MAX;
}

uint32_t window_add(Window *window, Slot slot)
{
    uint32_t number = window->slots.len;
    slot.notes_row = add_row(window);
    VEC_PUSH(window->arena, &window->slots, slot);
    window->weights[slot.pool] += slot.weight;
    if (slot.is_store)
        bitset_add(window->stores, number);
    if (!slot.num_objects)
        bitset_add(window->unknown, number);
    if (slot.access.sort)
        bitset_add(window->by_sort[lowest_bit(slot.access.sort)], number);
    for (uint32_t at = 0; at < slot.num_objects; at++) {
        MemObject object = window->objects.data[slot.first_object + at];
        if (pool_of(object) == slot.pool)
            file_under(window, &window->object_rows, object.id, number);
    }
    for (unsigned kind = 0; kind < NUM_RANGES; kind++) {
        ByteRange range = slot.access.ranges[kind];
        if (!is_indexed(window, range))
            continue;
        file_under(window, &window->base_rows, range.base, number);
        for (int64_t line = first_line(range); line <= last_line(range); line++)
            file_under(window, &window->line_rows, line_key(range, line), number);
    }
    return number;
}

static void drop_distant(const Window *window, ByteRange range, BitWord *candidates)
{
    const MapValue *row =
        is_indexed(window, range) ? int_map_find(&window->base_rows, range.base) : nullptr;
    if (!row)
        return;
    SlotSet near = {};
    for (int64_t line = first_line(range); line <= last_line(range); line++)
        add_filed(window, &window->line_rows, line_key(range, line), near);
    const BitWord *same_base = window->rows.data + row->number;
    for (size_t word = 0; word < bitset_words(window->slots.len); word++)
        candidates[word] &= near[word] | ~same_base[word];
}

void window_find_candidates(const Window *window, const Slot *self, BitWord *candidates)
{
    size_t count = window->slots.len, words = bitset_words(count);
    for (size_t word = 0; word < words; word++)
        candidates[word] = self->num_objects ? window->unknown[word]
                                             : low_bits_mask((unsigned)(count - word * 64));
    for (uint32_t at = 0; at < self->num_objects; at++)
        add_filed(window, &window->object_rows, window->objects.data[self->first_object + at].id,
                  candidates);
    if (!self->is_store)
        for (size_t word = 0; word < words; word++)
            candidates[word] &= window->stores[word];
    for (unsigned sorts = self->access.apart_from; sorts; sorts &= sorts - 1)
        for (size_t word = 0; word < words; word++)
            candidates[word] &= ~window->by_sort[lowest_bit(sorts)][word];
    for (unsigned kind = 0; kind < NUM_RANGES; kind++)
        drop_distant(window, self->access.ranges[kind], candidates);
}

uint32_t window_first_up_to(const Window *window, uint32_t node)
{
    uint32_t at = 0;
    for (uint32_t end = window->slots.len; at < end;) {
        uint32_t middle = (at + end) / 2;
        if (window->slots.data[middle].node > node)
            at = middle + 1;
        else
            end = middle;
    }
    return at;
}
