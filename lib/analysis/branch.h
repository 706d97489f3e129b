/* How control leaves a block, as far as its terminators tell. */
#pragma once

#include "lib/ir/func.h"

/* Without `taken` the block falls through. A conditional exit without `otherwise` falls through
 * when the branch is not taken. */
typedef struct {
    Block *taken, *otherwise;
    bool is_conditional;
} BlockExit;

typedef struct BranchHooks {
    /* Fills in `exit`, which starts as {}. False for an exit that does not fit that form, such as
     * a return or an indirect branch. The block need not have been verified. */
    bool (*find_exit)(const Block *block, BlockExit *exit);
} BranchHooks;

static inline bool block_find_exit(const Block *block, BlockExit *exit)
{
    *exit = (BlockExit){};
    return block->fn->st->target->branch->find_exit(block, exit);
}

/* The block that operand `position` names, or nullptr if it is absent. For a symbol or anything
 * else that is no block, it is a stand-in that belongs to no function and so is nobody's successor.
 */
Block *branch_target(const Instr *instr, uint32_t position);
