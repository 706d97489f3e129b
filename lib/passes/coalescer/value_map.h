/* Whether two live ranges can become one. Ranges may overlap, so long as each def that falls where
 * the other range is live can be explained: it copies that very value, or it writes only lanes that
 * are not wanted. This finds a fate for each value, and then carries out the union. */
#pragma once

#include "lib/passes/coalescer/coalescer.h"

typedef enum : uint8_t {
    FATE_KEEP,     /* it has the register to itself */
    FATE_ERASE,    /* it is the other value, or undefined, and its instruction goes */
    FATE_MERGE,    /* it is one with a value that the same instruction or PHI defines */
    FATE_TAKEOVER, /* from its def on, it stands for the other value too */
    FATE_SUSPECT,  /* a takeover, if nothing reads the lanes that it overwrites */
    FATE_CONFLICT,
} Fate;

typedef enum : uint8_t {
    STAGE_OPENED,
    STAGE_INHERITED,
    STAGE_DECIDED,
} VerdictStage;

typedef struct Verdict {
    LiveValue *value;
    struct Side *side;
    Instr *instr;            /* nullptr for a PHI or an unused value */
    struct Verdict *earlier; /* the value whose other lanes this def keeps, or nullptr */
    struct Verdict *other;   /* the value of the other side that it meets, or nullptr */
    struct Verdict *becomes; /* itself, unless it is erased or merged */
    LaneMask written, valid; /* lanes of the joined register */
    Fate fate;
    VerdictStage stage;
    bool is_filler; /* an IMPLICIT_DEF that can go if another value takes over */
    bool is_cut;    /* a takeover ends it, or ends the value that it becomes */
    bool is_cut_known;
    bool is_twin;    /* erased because both sides copy one value from elsewhere */
    bool is_adopted; /* it has taken over the record of a kept value */
} Verdict;

typedef struct Side {
    LiveRange *range;
    RegPart part;
    struct Side *opposite;
    uint32_t num_values;
    /* By value number, and valid for the members of `judged`. The rest meet nothing and are kept.
     */
    VEC(Verdict) verdicts;
    VEC(BitWord) judged, wanted;
    uint32_t num_listed; /* the values before this one have their place in ValueMap.order */
} Side;

/* Values that are neighbours in one side's list and in the joined one. */
typedef struct {
    LiveValue **first;
    uint32_t count;
} ValueRun;

typedef struct ValueMap {
    Coalescer *co;
    const CopyPair *pair;
    LaneMask lanes; /* of the subranges being joined; 0 for whole registers */
    Side kept, absorbed;
    VEC(ValueRun) order;
    VEC(Verdict *) stack;
    LiveValueVec moved;
    const Verdict *conflict; /* after a failure */
    const Instr *reader;     /* of the lanes that `conflict` overwrites, if that is known */
} ValueMap;

#define FOR_EACH_VERDICT(verdict, side)                                                            \
    FOR_EACH_LINKED(verdict, next_verdict(side, 0),                                                \
                    next_verdict(side, (size_t)(verdict - (side)->verdicts.data) + 1))

static inline Verdict *next_verdict(const Side *side, size_t from)
{
    size_t id = bitset_next(side->judged.data, side->num_values, from);
    return id < side->num_values ? &side->verdicts.data[id] : nullptr;
}

/* nullptr if it needed none. */
static inline Verdict *verdict_of(const Side *side, const LiveValue *value)
{
    return bitset_has(side->judged.data, value->id) ? &side->verdicts.data[value->id] : nullptr;
}

static inline bool verdict_is_spent_filler(const Verdict *verdict)
{
    return verdict->fate == FATE_KEEP && verdict->is_filler && verdict->is_cut;
}

/* value_map.c. `co`, `pair` and `lanes` are the caller's to set. If `is_sparse`, the values of
 * `kept` that lie away from `absorbed` are passed over. Subranges never conflict. */
bool map_values(ValueMap *map, LiveRange *kept, LiveRange *absorbed, bool is_sparse);

/* value_fate.c */
/* The lanes of the joined register that the bundle writes through `part`. */
LaneMask lanes_defined(const Instr *head, RegPart part, bool *keeps_others);
/* The value of the other side that must be decided before `verdict`, or nullptr. */
LiveValue *fate_depends_on(const Verdict *verdict, LivePassage across);
Fate decide_fate(const ValueMap *map, Verdict *verdict, LivePassage across);
/* Whether nothing reads the lanes that a suspect overwrites. */
bool suspect_is_harmless(ValueMap *map, const Verdict *suspect);

/* value_union.c */
/* Cuts out what takeovers have made wrong, and adds to `ends` where liveness must come back. */
void cut_overtaken_values(ValueMap *map, U32Vec *ends);
/* Moves the absorbed range into the kept one. */
void unite_ranges(ValueMap *map);

/* debug_values.c: undefines those that would show the other register's value after the join. */
void drop_misleading_debug_values(const ValueMap *map);

/* explain.c */
void explain_conflict(const ValueMap *map);
/* "the value of %3 from line 12" */
const char *value_text(const Coalescer *co, Reg reg, const LiveValue *value);
