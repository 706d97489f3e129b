#include "lib/analysis/block_walk.h"

static const Block *enter(BlockWalk *walk, const Block *block, const Block *parent)
{
    walk->steps[block->number] = (WalkStep){.entered = walk->num_reached, .parent = parent};
    walk->preorder[walk->num_reached++] = block;
    return block;
}

static void leave(BlockWalk *walk, const Block *block, uint32_t place)
{
    walk->steps[block->number].left = place;
    walk->postorder[place] = block;
}

BlockWalk block_walk(const Func *fn, WalkOrder order)
{
    uint32_t count = fn->blocks.len, num_left = 0;
    BlockWalk walk = {.steps = ARENA_ARRAY(fn->arena, WalkStep, count),
                      .preorder = ARENA_ARRAY(fn->arena, const Block *, count),
                      .postorder = ARENA_ARRAY(fn->arena, const Block *, count)};
    for (uint32_t i = 0; i < count; i++)
        walk.steps[i].entered = NOT_REACHED;

    /* The parent links are the stack, and until a block is left its `left` counts the successors
     * that have been tried. */
    const Block *block = count ? enter(&walk, fn->blocks.data[0], nullptr) : nullptr;
    while (block) {
        uint32_t tried = walk.steps[block->number].left++;
        if (tried == block->succs.len) {
            leave(&walk, block, num_left++);
            block = walk.steps[block->number].parent;
            continue;
        }
        uint32_t at = order == FIRST_SUCCESSOR_FIRST ? tried : block->succs.len - 1 - tried;
        if (!walk_reached(&walk, block->succs.data[at]))
            block = enter(&walk, block->succs.data[at], block);
    }
    for (uint32_t i = count; i--;)
        if (walk.steps[i].entered == NOT_REACHED)
            leave(&walk, fn->blocks.data[i], num_left++);
    return walk;
}
