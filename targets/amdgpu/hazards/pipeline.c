/* A wave issues one instruction in a cycle, and prefers one that needs no wait states. */
#include "lib/analysis/dep_graph/bundles.h"
#include "lib/ir/effects.h"
#include "lib/ir/uses.h"
#include "lib/passes/scheduler/hooks.h"
#include "targets/amdgpu/hazards/history.h"
#include "targets/amdgpu/reg_info.h"
#include "targets/amdgpu/subtarget.h"
#include "targets/amdgpu/target.h"

enum {
    SHORT_HISTORY = 5,
    LONGEST_MFMA = 16,
};

typedef struct {
    Pipeline pipeline;
    History history;
} Wave;

static void age_history(History *history, uint32_t slots, int waits, int vector_waits)
{
    for (Issued *item = history->issued; item < history->issued + history->len; item++) {
        item->slot += slots;
        item->age += waits;
        item->vector_age += vector_waits;
    }
}

static void stall(History *history, uint32_t cycles)
{
    cycles = MIN(cycles, MAX_HISTORY + 1);
    age_history(history, cycles, (int)cycles, (int)cycles);
}

static int wait_states_of(const Instr *instr)
{
    if (instr->opcode == AMDGPU_S_NOP && instr->num_ops && operand_is_imm(instr->ops))
        return (int)MIN((uint64_t)instr->ops[0].imm, MAX_HISTORY) + 1;
    return !(instr->desc->flags & DESC_META);
}

/* Stalls alone never push anything out; only this does. */
static void forget_oldest(History *history, uint32_t keep_slots)
{
    while (history->len && history->issued[history->len - 1].slot >= keep_slots)
        history->len--;
    history->flags = 0;
    for (uint32_t i = 0; i < history->len; i++)
        history->flags |= history->issued[i].instr->desc->target_flags;
}

static void remember(History *history, const Instr *instr)
{
    int waits = instr_is_inline_asm(instr) ? 0 : wait_states_of(instr);
    age_history(history, 1, waits, is_vector_alu(instr));
    forget_oldest(history, history->num_slots);
    memmove(history->issued + 1, history->issued, history->len++ * sizeof(Issued));
    history->issued[0] = (Issued){.instr = instr};
    history->flags |= instr->desc->target_flags;
}

/* Each member is taken to be padded with the wait states that it needs. */
static void issue_bundle(History *history, const Instr *head)
{
    FOR_EACH_MEMBER(member, head)
    {
        int waits = MAX(ordinary_waits(history, member), permlane_waits(history, member));
        if (AMDGPU_HAS(history->st, gfx90a_insts) || !reads_m0_early(history->st, member))
            waits = MAX(waits, matrix_waits(history, member));
        stall(history, MIN((uint32_t)MAX(waits, 0), history->num_slots - 1));
        remember(history, member);
    }
}

static bool issue(Pipeline *pipeline, const DepNode *node)
{
    History *history = &((Wave *)pipeline)->history;
    uint32_t waits = (uint32_t)wait_states_of(node->instr);
    if (node->instr->opcode == OP_BUNDLE) {
        issue_bundle(history, node->instr);
    } else if (waits) {
        remember(history, node->instr);
        if (waits > 1) {
            stall(history, MIN(waits, history->num_slots) - 1);
            forget_oldest(history, history->num_slots);
        }
    }
    return true;
}

static void advance(Pipeline *pipeline, uint32_t cycles)
{
    stall(&((Wave *)pipeline)->history, cycles);
}

static void start_region(Pipeline *pipeline)
{
    forget_oldest(&((Wave *)pipeline)->history, 0);
}

static bool matrix_unit_is_busy(const History *history)
{
    FOR_EACH_ISSUED(item, history, LONGEST_MFMA)
        if (gcn_is_mfma(item->instr))
            return item->age < (int)instr_latency(history->cpu, item->instr);
    return false;
}

static Verdict judge(Pipeline *pipeline, const DepNode *node)
{
    const History *history = &((Wave *)pipeline)->history;
    const Instr *instr = node->instr;
    if (!history->len || instr->opcode == OP_BUNDLE)
        return ISSUE_NOW;
    if (instr->desc->flags & DESC_MAY_STORE && continues_load_clause(history, instr))
        return WAIT_WITH_OPCODE;
    if (ordinary_waits(history, instr) > 0 || matrix_waits(history, instr) > 0 ||
        wmma_waits(history, instr) > 0)
        return WAIT;
    return gcn_is_mfma(instr) && matrix_unit_is_busy(history) ? ISSUE_AS_LAST_RESORT : ISSUE_NOW;
}

static bool has_call_that_clobbers(const Func *fn, Reg reg)
{
    FOR_EACH_BLOCK(block, fn)
        FOR_EACH_INSTR(instr, block)
            if (instr->desc->flags & DESC_CALL && instr_modifies_reg(instr, reg))
                return true;
    return false;
}

/* The long gaps are those of matrix instructions, of which llc takes $agpr0 as the sign. */
static bool needs_long_history(const Func *fn)
{
    FOR_EACH_ALIAS(alias, fn->st, AMDGPU_AGPR0)
        if (reg_has_real_refs(fn, alias.current))
            return true;
    return has_call_that_clobbers(fn, AMDGPU_AGPR0);
}

static Pipeline *create_pipeline(const DepGraph *graph)
{
    const Func *fn = graph->fn;
    Wave *wave = ARENA_NEW(fn->arena, Wave);
    wave->pipeline = (Pipeline){start_region, judge, issue, advance, nullptr};
    wave->history.fn = fn;
    wave->history.st = fn->st;
    wave->history.cpu = &graph->cpu;
    wave->history.num_slots = needs_long_history(fn) ? MAX_HISTORY : SHORT_HISTORY;
    wave->history.clause_writes = bitset_create(fn->arena, fn->st->tables.num_units);
    return &wave->pipeline;
}

const SchedulerHooks amdgpu_scheduler_hooks = {
    .anti_deps = ANTI_DEPS_NONE,
    .create_pipeline = create_pipeline,
};
