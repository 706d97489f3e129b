#include "lib/ir/func.h"

#include "lib/ir/uses.h"

Func *func_create(Arena *arena, const Subtarget *st, Diag *diag)
{
    uint32_t num_regs = st->tables.num_regs;
    Func *fn = ARENA_NEW(arena, Func);
    fn->arena = arena;
    fn->st = st;
    fn->diag = diag;
    fn->loc = NO_LOC;
    fn->phys_refs = ARENA_ARRAY(arena, Operand **, divide_up(num_regs, PHYS_REFS_PAGE));
    fn->reserved_known = bitset_create(arena, num_regs);
    fn->reserved = bitset_create(arena, num_regs);
    return fn;
}
