#include "lib/passes/peephole/peephole.h"

#include "lib/analysis/extra_results.h"
#include "lib/ir/effects.h"
#include "lib/ir/instr_regs.h"
#include "lib/ir/phys_regs.h"
#include "lib/ir/remark.h"
#include "lib/ir/uses.h"
#include "lib/ir/vreg.h"
#include "lib/passes/peephole/hooks.h"
#include "lib/passes/registry.h"
#include "lib/support/map.h"

/* The tables point at instructions. An entry counts only while its instruction is in the current
 * block and unchanged, which saves clearing them. */
typedef struct {
    Func *fn;
    const PeepholeHooks *hooks;
    Instr **constant_defs; /* by virtual register; registers made by this pass have no entry */
    uint32_t num_constant_defs;
    IntMap first_copies; /* by source register and index */
    SavedRegs saved;
    StaleKills kills;
    FlagsHistory flags;
} Peephole;

static bool is_current(const Instr *entry, const Instr *instr)
{
    return entry && entry->is_placed && entry->block == instr->block;
}

/* Erases `instr`, whose readers read `twin`'s equal result instead. */
static bool merge_into(Instr *instr, const Instr *twin)
{
    Func *fn = instr_func(instr);
    Reg result = instr->ops[0].reg, kept = twin->ops[0].reg;
    if (!reg_is_virtual(result) || !vreg_class(fn, result) || instr_has_extra_result(instr) ||
        vreg_class(fn, result) != vreg_class(fn, kept))
        return false;
    REMARK(instr, "merged", "%s from line %u has the same value", reg_text(fn, kept, 0),
           instr_line(twin));
    reg_replace_all(fn, result, kept);
    instr_erase(instr);
    reg_first_ref(fn, kept)->is_dead &= !reg_first_real_use(fn, kept);
    return true;
}

static bool merge_repeated_copy(Peephole *pass, Instr *copy)
{
    const Operand *source = &copy->ops[1];
    if (!operand_is_vreg(&copy->ops[0]) || !source->reg ||
        !(reg_is_virtual(source->reg) || reg_is_constant(pass->fn, source->reg)))
        return false;
    MapValue *entry = int_map_insert(pass->fn->arena, &pass->first_copies,
                                     (uint64_t)source->reg << 16 | source->subreg, nullptr);
    const Instr *first = entry->constant;
    if (!is_current(first, copy) || !instr_is_copy(first)) {
        entry->constant = copy;
        return false;
    }
    if (!merge_into(copy, first))
        return false;
    VEC_PUSH(pass->fn->arena, &pass->kills.extended, first->ops[0].reg);
    return true;
}

static bool note_constant_def(Peephole *pass, Instr *instr)
{
    if (instr->desc->num_defs != 1 || !operand_is_vreg(&instr->ops[0]) ||
        !(instr->desc->flags & DESC_MOVE_IMM || pass->hooks->sets_constant(instr)))
        return false;
    pass->constant_defs[vreg_index(instr->ops[0].reg)] = instr;
    return true;
}

static bool fold_one_constant(Peephole *pass, Instr *instr)
{
    for (uint32_t i = 0; i < instr->desc->num_operands; i++) {
        Operand *use = &instr->ops[i];
        if (use->is_def || !operand_is_vreg(use) || vreg_index(use->reg) >= pass->num_constant_defs)
            continue;
        Reg reg = use->reg;
        Instr *def = pass->constant_defs[vreg_index(reg)];
        if (!is_current(def, instr) || !pass->hooks->fold_constant(use, def))
            continue;
        REMARK(instr, "folded", "%s is the constant from line %u, so this is now %.*s",
               reg_text(pass->fn, reg, 0), instr_line(def), STR_ARG(instr->desc->name));
        if (def->is_placed && instrs_identical(instr, def, IGNORE_VREG_DEFS) &&
            merge_into(instr, def))
            VEC_PUSH(pass->fn->arena, &pass->kills.merged, reg);
        return true;
    }
    return false;
}

static bool improve(Peephole *pass, Instr *instr)
{
    if (shorten_copy_chains(instr, &pass->kills) ||
        (instr_is_copy(instr) && merge_repeated_copy(pass, instr)))
        return true;
    if (restores_unchanged_reg(&pass->saved, instr)) {
        REMARK(instr, "removed-copy", "%s still holds this value",
               reg_text(pass->fn, instr->ops[0].reg, 0));
        instr_erase(instr);
        return true;
    }
    if (instr->desc->flags & DESC_COMPARE && !instr_has_extra_result(instr) &&
        pass->hooks->remove_compare(&pass->flags, instr))
        return true;
    return !note_constant_def(pass, instr) && fold_one_constant(pass, instr);
}

static PassResult run_peephole(const PassRun *run)
{
    Func *fn = run->fn;
    Peephole pass = {.fn = fn,
                     .hooks = fn->st->target->peephole,
                     .constant_defs = ARENA_ARRAY(fn->arena, Instr *, fn->vregs.len),
                     .num_constant_defs = fn->vregs.len};
    pass.flags = flags_history_create(fn, pass.hooks->flags_reg);
    bool changed = false;
    FOR_EACH_BLOCK(block, fn) {
        pass.saved.len = 0;
        FOR_EACH_BUNDLE(instr, block) {
            if (!instr_is_debug(instr) && !instr_is_position(instr))
                changed |= improve(&pass, instr);
            FOR_EACH_IN_BUNDLE(part, instr->is_placed ? instr : nullptr)
                flags_record(&pass.flags, part);
        }
    }
    repair_kills(fn, &pass.kills);
    return changed ? PASS_CHANGED : PASS_UNCHANGED;
}

static bool has_hooks(const Target *target)
{
    return target->peephole;
}

const Pass peephole_pass = {
    .name = "peephole-opt",
    .title = "Peephole Optimizations",
    .summary = "Shortens copy chains, folds constants, removes needless compares",
    .needs_properties = PROPERTY_SSA,
    .keeps_analyses = ANALYSES_OF_CFG,
    .skips_optnone = true,
    .supports = has_hooks,
    .run = run_peephole,
};
