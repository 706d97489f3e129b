/* The history of the flags register, which spares each compare a walk back to the instruction that
 * already has its answer. */
#include "lib/passes/peephole/flags.h"

#include "lib/ir/remark.h"

FlagsHistory flags_history_create(const Func *fn, Reg reg)
{
    return (FlagsHistory){.reg = reg,
                          .times = ARENA_ARRAY(fn->arena, uint32_t, fn->num_instr_ids),
                          .num_ids = fn->num_instr_ids};
}

/* 0 for an instruction that has not been recorded. */
static uint32_t time_of(const FlagsHistory *history, const Instr *instr)
{
    return instr->id < history->num_ids ? history->times[instr->id] : 0;
}

void flags_record(FlagsHistory *history, Instr *instr)
{
    bool writes = false, kills = false;
    FOR_EACH_OPERAND(op, instr) {
        if (op->kind == OPERAND_REG_MASK) {
            writes |= mask_clobbers(op->mask, history->reg);
        } else if (op->reg == history->reg) {
            writes |= op->is_def;
            kills |= op->is_kill;
        }
    }
    history->times[instr->id] = ++history->now;
    if (writes)
        VEC_PUSH(instr_func(instr)->arena, &history->writers, instr);
    if (kills)
        VEC_PUSH(instr_func(instr)->arena, &history->killers, instr);
}

static void keep_live_past(const FlagsHistory *history, const Instr *instr)
{
    FOR_EACH_OPERAND(op, instr) {
        if (operand_is_reg(op) && op->reg == history->reg)
            op->is_kill = op->is_dead = false;
    }
}

bool flags_reuse(FlagsHistory *history, Instr *setter, Instr *redundant)
{
    uint32_t since = time_of(history, setter);
    if (!since || setter->block != redundant->block)
        return false;
    uint32_t num_others = history->writers.len;
    if (num_others && VEC_LAST(&history->writers) == redundant)
        num_others--;
    const Instr *writer = num_others ? history->writers.data[num_others - 1] : setter;
    if (time_of(history, writer) > since) {
        REMARK(redundant, "refused-compare", "line %u changes %s first", instr_line(writer),
               reg_text(instr_func(setter), history->reg, 0));
        return false;
    }
    history->writers.len = num_others;
    keep_live_past(history, setter);
    while (history->killers.len && time_of(history, VEC_LAST(&history->killers)) >= since)
        keep_live_past(history, VEC_POP(&history->killers));
    REMARK(redundant, "removed-compare", "%s has the answer since line %u",
           reg_text(instr_func(setter), history->reg, 0), instr_line(setter));
    instr_erase(redundant);
    return true;
}
