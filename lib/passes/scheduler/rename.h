/* Breaking anti-dependences. A write that must wait for earlier reads of its register is freed by
 * giving it, and the reads of its value, another register. A Renamer walks each block upwards, so
 * on reaching a write it has seen the whole range of the value. Positions count a block's
 * instructions from 0. */
#pragma once

#include "lib/passes/scheduler/hooks.h"

#define NO_POSITION UINT32_MAX

/* An operand that belongs to a register's current range. */
typedef struct {
    Operand *op;
    uint32_t next;   /* in Renamer.mentions; 0 ends the list */
    uint32_t region; /* 0 for a boundary */
} Mention;

/* What lies below the walk's position, for one register. */
typedef struct {
    uint32_t block;      /* the block's number plus one, if the rest is current */
    uint32_t last_read;  /* of the live value, or NO_POSITION */
    uint32_t next_write; /* or NO_POSITION while it is live */
    uint32_t mentions;
    union {
        struct {
            const RegClass *rc; /* what every mention asks for, or nullptr before the first */
            uint32_t replaced_in_region;
            PhysReg replaced_by;
            bool is_pinned;  /* this range cannot be renamed, and no range can be renamed to it */
            bool is_claimed; /* an instruction needs this very register */
        };
        uint32_t group; /* for `all`: a node of the forest of groups */
    };
} RegRange;

/* The registers that overlap one: itself, then its superregisters, then the rest. */
typedef struct {
    const PhysReg *regs;
    uint16_t len, supers_end;
} Overlaps;

typedef struct {
    const RegMask *mask;
    uint32_t position;
} PassedCall;

typedef struct {
    PhysReg *regs; /* unreserved; those that a callee must save come last */
    uint32_t len;
    uint32_t cursor, cursor_region; /* for `all`: where the last search ended */
} Candidates;

typedef struct Renamer Renamer;

typedef struct {
    /* The walk passes the instruction that opens the region [position + 1, end). */
    void (*pass_boundary)(Renamer *r, Instr *instr, uint32_t position, uint32_t end);
    /* The walk passes the graph's region, which ends at `end`. True if it renamed anything. */
    bool (*pass_region)(Renamer *r, const DepGraph *graph, uint32_t end);
} RenameStrategy;

/* -break-anti-dependencies=critical and =all. */
extern const RenameStrategy rename_on_critical_path, rename_everywhere;

struct Renamer {
    Func *fn;
    const Subtarget *st;
    const Block *block;
    uint32_t block_size, region; /* regions are numbered from 1 as they are passed */
    bool in_region;
    RegRange *ranges;
    Overlaps *overlaps;
    Candidates *candidates; /* by class */
    RegVec touched;         /* the registers whose ranges are current */
    VEC(Mention) mentions;
    BitWord *live_out_units, *saved_units, *pristine_units;
    /* Calls whose clobbers have yet to reach the registers that are not touched. */
    PassedCall calls[4];
    uint32_t num_calls;
    U32Vec group_parents;
    RegVec through_regs, tried_regs, group_regs;
};

Renamer *renamer_create(Func *fn);
void renamer_start_block(Renamer *r, const Block *block, uint32_t size);

RegRange *renamer_touch(Renamer *r, Reg reg);
const Overlaps *renamer_list_overlaps(Renamer *r, Reg reg);

static inline RegRange *range_of(Renamer *r, Reg reg)
{
    return LIKELY(r->ranges[reg].block == r->block->number + 1) ? &r->ranges[reg]
                                                                : renamer_touch(r, reg);
}

static inline const Overlaps *overlaps_of(Renamer *r, Reg reg)
{
    return LIKELY(r->overlaps[reg].len) ? &r->overlaps[reg] : renamer_list_overlaps(r, reg);
}

static inline void range_open(RegRange *range, uint32_t last_read)
{
    range->last_read = last_read;
    range->next_write = NO_POSITION;
}

static inline void range_add_mention(Renamer *r, RegRange *range, Operand *op)
{
    VEC_PUSH(r->fn->arena, &r->mentions,
             (Mention){op, range->mentions, r->in_region ? r->region : 0});
    range->mentions = r->mentions.len - 1;
}

#define FOR_EACH_MENTION(mention, r, range)                                                        \
    for (const Mention *mention = &(r)->mentions.data[(range)->mentions]; mention->op;             \
         mention = &(r)->mentions.data[mention->next])

/* Whether the mask clobbers every part of `reg`. */
bool mask_clobbers_all_of(const Subtarget *st, const RegMask *mask, Reg reg);
Candidates *renamer_candidates(Renamer *r, const RegClass *rc);
/* Gives the range of `from` to `to`, operands and all. Debug values that follow those operands'
 * instructions and name `debug_reg` get `to` as well. */
void renamer_move_range(Renamer *r, Reg from, Reg to, Reg debug_reg);
void remark_renamed(const DepGraph *graph, const DepNode *node, const DepEdge *edge, Reg to);

/* The node at which the longest path through the region ends. */
const DepNode *critical_path_end(const DepGraph *graph);
/* The edge by which the longest path reaches `node`, an anti-dependence if it can be; or nullptr.
 */
const DepEdge *critical_path_edge(const DepGraph *graph, const DepNode *node);
/* Whether `edge` is an anti-dependence, and renaming its register would part the two nodes. */
bool renaming_would_free(const DepNode *node, const DepEdge *edge);
