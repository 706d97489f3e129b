/* The state of one run of the register coalescer, and what its files offer each other. */
#pragma once

#include "lib/analysis/live_edit.h"
#include "lib/ir/remark.h"
#include "lib/passes/coalescer/hooks.h"
#include "lib/passes/coalescer/pair.h"

/* A DBG_VALUE, and the slot of the next real instruction. */
typedef struct {
    Slot slot;
    Instr *instr;
} DebugUse;

typedef VEC(DebugUse) DebugUses;

/* What is known of a virtual register. A join may leave a register under another's number, and its
 * state with it: see rewrite.c. */
typedef struct {
    DebugUses *debug_uses; /* those that named it at the start, in order; or nullptr */
    uint32_t home;         /* the index that it must have at the end */
    uint32_t copy_refs;    /* operands of copy-like instructions that name it */
    uint32_t rivals;       /* for order.c */
    uint16_t large_joins;  /* attempts since it came to have many values */
    bool is_joined : 1;    /* a join has put its values in order */
    bool is_overlong : 1;  /* it has lost uses, and is yet to be shrunk */
    bool is_narrowed : 1;  /* a join gave it a class that may be needlessly small */
    bool reads_live : 1;   /* each read is known to find a live lane, or to be undef */
    bool is_queued : 1;    /* for dead_defs.c */
} RegState;

typedef struct {
    Func *fn;
    Arena *arena;
    const CoalesceHooks *hooks;
    LiveIntervals *live;
    SlotIndexes *slots;
    VEC(RegState) regs;   /* by register index */
    uint16_t *class_room; /* by class id: its unreserved registers plus one, or 0 if not counted */
    InstrVec dead;        /* instructions to erase, if they have no other effect */
    RegVec to_shrink;
    U32Vec ends;
    struct ValueMap *value_maps; /* one for whole registers and one for subranges */
    const char *why_kept;        /* of the copy in hand; only while remarks are on */
    bool lost_defs;              /* an undefined value has gone, which a path may have needed */
} Coalescer;

static inline RegState *reg_state(const Coalescer *co, Reg vreg)
{
    return &co->regs.data[vreg_index(vreg)];
}

/* Notes why the copy in hand cannot be joined. The arguments are evaluated only for remarks. */
#define WHY_KEPT(co, ...)                                                                          \
    (UNLIKELY((co)->fn->remarks)                                                                   \
         ? (void)((co)->why_kept = str_format((co)->arena, __VA_ARGS__).ptr)                       \
         : (void)0)

/* A copy between two whole virtual registers that interfere. */
typedef struct {
    Instr *instr;
    Slot slot; /* its base slot */
    LiveInterval *source, *dest;
} StuckCopy;

/* order.c */
void coalesce_all_copies(Coalescer *co);

/* copy.c */
typedef enum {
    COPY_REMOVED,
    COPY_SETTLED, /* nothing more can be done, whether or not it is still there */
    COPY_PENDING, /* other joins may yet clear the way */
} CopyOutcome;

CopyOutcome coalesce_copy(Coalescer *co, Instr *copy);

/* join.c, reserved.c: each joins the pair and rewrites the code, or changes nothing. */
bool join_virtual(Coalescer *co, const CopyPair *pair);
bool join_reserved(Coalescer *co, const CopyPair *pair, Instr *copy);

/* rewrite.c */
/* Rewrites the operands of `from`, given that it is `to`. Returns whether a read that turned out to
 * be undefined was the last one of its value. */
bool rewrite_register(Coalescer *co, Reg from, RegPart to);
/* The same for a pair whose intervals have been joined. Afterwards only the kept interval tells
 * the joined register's number. */
bool rewrite_pair(Coalescer *co, const CopyPair *pair);
/* Gives each register its own number back. */
void restore_register_numbers(Coalescer *co);

/* trivial.c */
/* Deals with a copy of no value, and returns true; or returns false for any other. */
bool remove_undefined_copy(Coalescer *co, Instr *copy, Move move);
void remove_identity_copy(Coalescer *co, Instr *copy, Reg vreg);

/* remat.c */
/* The instruction that computes what `copy` reads, or nullptr. */
Instr *copied_def(Coalescer *co, const CopyPair *pair, const Instr *copy);
bool rematerialize(Coalescer *co, const CopyPair *pair, Instr *copy, const Instr *def);
/* Whether all that `instr` reads holds the same values at `slot`. */
bool inputs_available_at(Coalescer *co, const Instr *instr, Slot slot);

/* round_trip.c, commute_def.c, hoist.c: ways to be rid of a copy without joining. */
bool remove_round_trip(Coalescer *co, const CopyPair *pair, StuckCopy copy);
bool remove_by_commuting(Coalescer *co, StuckCopy copy);
bool remove_by_hoisting(Coalescer *co, StuckCopy copy);

/* edit.c */
/* Gives each register its state. */
void track_registers(Coalescer *co);
/* Leaves live ranges to the caller. */
void erase_instr(Coalescer *co, Instr *instr);
void split_register(Coalescer *co, LiveInterval *interval);
/* Shrinks the interval, and splits it if it falls apart. `dead` may be nullptr. */
void shrink_and_split(Coalescer *co, LiveInterval *interval, InstrVec *dead);

/* mend.c: makes the code and its intervals pass the verifier. */
void mend_intervals(Coalescer *co);

/* soundness.c */
/* False if `op` reads the register, but nothing that it names is live there. */
bool read_finds_value(const LiveIntervals *live, const LiveInterval *interval, const Operand *op);
bool interval_is_sound(Coalescer *co, const LiveInterval *interval);

/* dead_defs.c: erases Coalescer.dead, and whatever dies with it. */
void erase_dead_defs(Coalescer *co);

/* classes.c */
bool class_has_room(Coalescer *co, const RegClass *rc);
/* Whether a legal superclass has more registers to allocate. */
bool class_is_narrow(Coalescer *co, const RegClass *rc);
void widen_narrowed_classes(Coalescer *co);

/* debug_values.c */
void index_debug_values(Coalescer *co);
/* Makes the debug instructions that name `vreg` follow `def` and name `reg` instead. */
void move_debug_values(Coalescer *co, Reg vreg, Reg reg, Instr *def);
