/* The 970's dispatch group has four general slots and a fifth for a branch. llc uses this model for
 * every processor that has no other, POWER9 and later included. Branches and calls end regions, so
 * only a stall or a no-op ever fills the fifth slot. */
#include "targets/ppc/pipelines.h"

enum {
    GENERAL_SLOTS = 4,
    GROUP_SLOTS = 5,
};

/* Fields of InstrDesc.target_flags. */
enum {
    OPENS_GROUP = 1 << 0,
    FILLS_GROUP = 1 << 1,
    TAKES_TWO_SLOTS = 1 << 2,
    UNIT_MASK = 7 << 3,
    UNIT_NONE = 0,
    UNIT_CONDITION = 4 << 3,
    UNIT_BRANCH = 7 << 3,
};

typedef struct {
    Pipeline pipeline;
    const Subtarget *st;
    uint32_t used_slots, num_stores;
    const MemOperand *stores[GENERAL_SLOTS];
} Group;

static void start_group(Pipeline *pipeline)
{
    Group *group = (Group *)pipeline;
    group->used_slots = group->num_stores = 0;
}

/* Only a group that fills exactly is closed. */
static void use_slots(Group *group, uint32_t slots)
{
    group->used_slots += slots;
    if (group->used_slots == GROUP_SLOTS)
        start_group(&group->pipeline);
}

static void advance(Pipeline *pipeline, uint32_t cycles)
{
    while (cycles--)
        use_slots((Group *)pipeline, 1);
}

static const MemOperand *sized_access(const Instr *instr, DescFlags direction)
{
    MemOperands mems = instr->extra->mems;
    return instr->desc->flags & direction && mems.len && type_is_valid(mems.data->type) ? mems.data
                                                                                        : nullptr;
}

/* Accesses that name no IR value all count as having the same base. */
static const struct IrValue *base_of(const MemOperand *mem)
{
    return mem->base_kind == MEM_BASE_VALUE ? mem->value : nullptr;
}

static bool accesses_meet(const MemOperand *a, const MemOperand *b)
{
    if (a->offset > b->offset)
        SWAP(a, b);
    uint64_t distance = (uint64_t)b->offset - (uint64_t)a->offset;
    return base_of(a) == base_of(b) && distance < MAX(type_bytes(a->type), 1);
}

static bool has_slot_for(const Group *group, uint64_t flags)
{
    uint32_t used = group->used_slots;
    if ((used && flags & (OPENS_GROUP | FILLS_GROUP)) || (used > 2 && flags & TAKES_TWO_SLOTS))
        return false;
    if ((flags & UNIT_MASK) == UNIT_CONDITION)
        return used < 2;
    return used != GENERAL_SLOTS || (flags & UNIT_MASK) == UNIT_BRANCH;
}

static Verdict judge(Pipeline *pipeline, const DepNode *node)
{
    const Group *group = (Group *)pipeline;
    uint64_t flags = node->instr->desc->target_flags;
    if ((flags & UNIT_MASK) == UNIT_NONE)
        return ISSUE_NOW;
    if (!has_slot_for(group, flags))
        return WAIT_WITH_OPCODE;
    const MemOperand *load = sized_access(node->instr, DESC_MAY_LOAD);
    for (uint32_t i = 0; load && i < group->num_stores; i++)
        if (accesses_meet(load, group->stores[i]))
            return WAIT_FOR_NOOP;
    return ISSUE_NOW;
}

static bool issue(Pipeline *pipeline, const DepNode *node)
{
    Group *group = (Group *)pipeline;
    uint64_t flags = node->instr->desc->target_flags;
    if ((flags & UNIT_MASK) == UNIT_NONE)
        return false;
    const MemOperand *store = sized_access(node->instr, DESC_MAY_STORE);
    if (store && group->num_stores < GENERAL_SLOTS)
        group->stores[group->num_stores++] = store;
    if ((flags & UNIT_MASK) == UNIT_BRANCH || flags & FILLS_GROUP)
        group->used_slots = GENERAL_SLOTS;
    use_slots(group, flags & TAKES_TWO_SLOTS ? 2 : 1);
    return false;
}

static Opcode issue_noop(Pipeline *pipeline)
{
    advance(pipeline, 1);
    return ppc_padding_opcode(((Group *)pipeline)->st);
}

Pipeline *ppc_970_pipeline(const DepGraph *graph)
{
    Group *group = ARENA_NEW(graph->fn->arena, Group);
    group->pipeline = (Pipeline){start_group, judge, issue, advance, issue_noop};
    group->st = graph->fn->st;
    return &group->pipeline;
}
