#include "lib/passes/scheduler/scoreboard.h"

static TakenUnits *taken_in(const Scoreboard *board, uint32_t cycles_from_now)
{
    return &board->ring[(board->now + cycles_from_now) & board->ring_mask];
}

static uint64_t free_units(const Stage *stage, const TakenUnits *taken)
{
    return stage->units & ~taken->required & ~(stage->only_reserves ? 0 : taken->reserved);
}

static void advance(Pipeline *pipeline, uint32_t cycles)
{
    Scoreboard *board = (Scoreboard *)pipeline;
    cycles = MIN(cycles, board->horizon);
    for (uint32_t cycle = 0; cycle < cycles; cycle++)
        *taken_in(board, cycle) = (TakenUnits){};
    board->now += cycles;
    board->horizon -= cycles;
    board->issued = 0;
}

static void start_region(Pipeline *pipeline)
{
    advance(pipeline, UINT32_MAX);
}

static Verdict judge(Pipeline *pipeline, const DepNode *node)
{
    const Scoreboard *board = (Scoreboard *)pipeline;
    const Itinerary *route = sched_itinerary(board->tables, board->model, node->instr->desc);
    for (uint32_t at = 0, start = 0; route && at < route->num_stages; at++) {
        const Stage *stage = &route->stages[at];
        for (uint32_t cycle = start; cycle < start + stage->cycles; cycle++)
            if (!free_units(stage, taken_in(board, cycle)))
                return WAIT_WITH_OPCODE;
        start += stage->next_after;
    }
    return ISSUE_NOW;
}

static void take_unit(Scoreboard *board, const Stage *stage, uint32_t cycle)
{
    TakenUnits *taken = taken_in(board, cycle);
    uint64_t choices = free_units(stage, taken);
    if (choices)
        *(stage->only_reserves ? &taken->reserved : &taken->required) |= UINT64_C(1)
                                                                         << highest_bit(choices);
    board->horizon = MAX(board->horizon, cycle + 1);
}

static bool issue(Pipeline *pipeline, const DepNode *node)
{
    Scoreboard *board = (Scoreboard *)pipeline;
    const Itinerary *route = sched_itinerary(board->tables, board->model, node->instr->desc);
    /* The shared opcodes up to COPY, inline assembly among them, are taken to cost nothing. */
    if (!route || node->instr->opcode <= OP_COPY)
        return false;
    for (uint32_t at = 0, start = 0; at < route->num_stages; at++) {
        const Stage *stage = &route->stages[at];
        for (uint32_t cycle = start; cycle < start + stage->cycles; cycle++)
            take_unit(board, stage, cycle);
        start += stage->next_after;
    }
    /* llc ignores the issue width of a CPU whose every itinerary fits in one cycle. */
    if (++board->issued != board->model->issue_width || board->model->pipeline_depth <= 1)
        return false;
    advance(pipeline, 1);
    return true;
}

Scoreboard scoreboard_create(const DepGraph *graph)
{
    const SchedModel *model = sched_model_of_cpu(graph->cpu.tables, graph->fn->st->cpu);
    uint32_t length = 2U << highest_bit(model->pipeline_depth | 1);
    return (Scoreboard){
        .pipeline = {start_region, judge, issue, advance, nullptr},
        .tables = graph->cpu.tables,
        .model = model,
        .ring = ARENA_ARRAY(graph->fn->arena, TakenUnits, length),
        .ring_mask = length - 1,
    };
}
