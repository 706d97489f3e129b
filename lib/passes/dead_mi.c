/* dead-mi-elimination: erases instructions whose results nothing reads. Walking backwards removes a
 * whole dead chain in one sweep; only chains that cross a back edge need another. */
#include "lib/analysis/block_walk.h"
#include "lib/analysis/live_units.h"
#include "lib/ir/effects.h"
#include "lib/ir/phys_regs.h"
#include "lib/ir/remark.h"
#include "lib/ir/uses.h"
#include "lib/passes/registry.h"

static bool is_result_needed(const Operand *def, const LiveUnits *live)
{
    if (reg_is_physical(def->reg))
        return live_units_overlap(live, def->reg) || reg_is_reserved(live->fn, def->reg);
    if (def->is_dead)
        return false;
    FOR_EACH_REAL_USE(use, live->fn, def->reg) {
        if (operand_instr(use) != operand_instr(def))
            return true;
    }
    return false;
}

static bool is_dead(const Instr *instr, const LiveUnits *live)
{
    FOR_EACH_OPERAND(op, instr) {
        if (op->is_def && is_result_needed(op, live))
            return false;
    }
    return instr->opcode == OP_LIFETIME_START || instr->opcode == OP_LIFETIME_END ||
           instr_is_removable(instr);
}

/* As in llc, the live set carries over from one block to the next, which errs towards keeping. */
static bool sweep(const BlockWalk *walk, LiveUnits *live)
{
    bool changed = false;
    live_units_clear(live);
    for (uint32_t i = 0; i < walk->num_reached; i++) {
        const Block *block = walk->postorder[i];
        live_units_add_live_outs(live, block);
        FOR_EACH_BUNDLE_REVERSE(instr, block) {
            if (!is_dead(instr, live)) {
                live_units_step_back(live, instr);
                continue;
            }
            REMARK(instr, "erased", "nothing reads what %.*s computes", STR_ARG(instr->desc->name));
            instr_erase(instr);
            changed = true;
        }
    }
    return changed;
}

static PassResult eliminate_dead_instrs(const PassRun *run)
{
    BlockWalk walk = block_walk(run->fn, FIRST_SUCCESSOR_FIRST);
    LiveUnits live = live_units_create(run->fn);
    PassResult result = PASS_UNCHANGED;
    while (sweep(&walk, &live))
        result = PASS_CHANGED;
    return result;
}

const Pass dead_mi_pass = {
    .name = "dead-mi-elimination",
    .title = "Remove dead machine instructions",
    .summary = "Erases instructions whose results nothing reads",
    .keeps_analyses = ANALYSES_OF_CFG,
    .skips_optnone = true,
    .run = eliminate_dead_instrs,
};
