/* Words for a failed join: which values interfere, and where they stand in the input. */
#include "lib/ir/instr_regs.h"
#include "lib/passes/coalescer/value_map.h"

const char *value_text(const Coalescer *co, Reg reg, const LiveValue *value)
{
    const char *name = reg_text(co->fn, reg, 0);
    const Instr *def = slot_instr(co->slots, value->def);
    if (def)
        return str_format(co->arena, "the value of %s from line %u", name, instr_line(def)).ptr;
    const Block *block = slot_block(co->slots, value->def);
    return str_format(co->arena, "the value of %s that enters the block at line %u", name,
                      diag_line(co->fn->diag, block->loc))
        .ptr;
}

/* Why the value that `conflict` overwrites is still wanted. */
static const char *need_text(const ValueMap *map, Slot end)
{
    const Coalescer *co = map->co;
    const Instr *reader = map->reader ? map->reader : slot_instr(co->slots, end);
    if (reader)
        return str_format(co->arena, "is read at line %u", instr_line(reader)).ptr;
    const Block *block = slot_block(co->slots, map->conflict->value->def);
    return str_format(co->arena, "outlives the block at line %u",
                      diag_line(co->fn->diag, block->loc))
        .ptr;
}

void explain_conflict(const ValueMap *map)
{
    Coalescer *co = map->co;
    const Verdict *conflict = map->conflict;
    const Side *side = conflict->side, *victim = side->opposite;
    Slot def = conflict->value->def;
    LivePassage across = range_passage(victim->range, def);
    const char *newcomer = value_text(co, side->part.reg, conflict->value);
    bool is_simultaneous = !across.in || (passage_defined(across) && across.out->def <= def);
    if (is_simultaneous) {
        WHY_KEPT(co, "%s and %s are defined together", newcomer,
                 value_text(co, victim->part.reg, across.out));
        return;
    }
    Slot end = range_segment_at(victim->range, slot_as(def, SLOT_BASE))->end;
    WHY_KEPT(co, "%s would overwrite %s, which %s", newcomer,
             value_text(co, victim->part.reg, across.in), need_text(map, end));
}
