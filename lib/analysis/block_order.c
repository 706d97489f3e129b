#include "lib/analysis/block_order.h"

typedef struct {
    Block *block;
    uint32_t next_succ;
} Visit;

BlockVec blocks_in_post_order(const Func *fn)
{
    BlockVec order = {0};
    if (!fn->blocks.len)
        return order;
    VEC(Visit) path = {0};
    BitWord *seen = bitset_create(fn->arena, fn->blocks.len);
    bitset_add(seen, 0);
    VEC_PUSH(fn->arena, &path, (Visit){fn->blocks.data[0], 0});
    while (path.len) {
        Visit *visit = &VEC_LAST(&path);
        if (visit->next_succ == visit->block->succs.len) {
            VEC_PUSH(fn->arena, &order, VEC_POP(&path).block);
            continue;
        }
        Block *succ = visit->block->succs.data[visit->next_succ++];
        if (!bitset_has(seen, succ->number)) {
            bitset_add(seen, succ->number);
            VEC_PUSH(fn->arena, &path, (Visit){succ, 0});
        }
    }
    return order;
}
