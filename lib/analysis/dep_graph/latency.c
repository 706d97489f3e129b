/* Latencies from a CPU's model. Itineraries, where there are any, take precedence over timings; for
 * whatever neither describes there is a guess by the sort of instruction. */
#include "lib/analysis/dep_graph/hooks.h"
#include "lib/ir/effects.h"

CpuTiming cpu_timing_of(const Subtarget *st)
{
    const DepGraphHooks *hooks = st->target->dep_graph;
    return (CpuTiming){hooks->tables, sched_model_of_cpu(hooks->tables, st->tune_cpu), hooks};
}

static uint16_t variant_row(const CpuTiming *cpu, const Instr *instr)
{
    const TimingVariant *variants = cpu->model->variants;
    uint32_t count = cpu->model->num_variants, at = 0;
    for (uint32_t end = count; at < end;) {
        uint32_t middle = (at + end) / 2;
        if (variants[middle].opcode < instr->opcode)
            at = middle + 1;
        else
            end = middle;
    }
    for (; at < count && variants[at].opcode == instr->opcode; at++)
        if (!variants[at].condition || cpu->hooks->variant_holds(instr, variants[at].condition))
            return variants[at].timing;
    return TIMING_UNKNOWN;
}

const Timing *instr_timing(const CpuTiming *cpu, const Instr *instr)
{
    const uint16_t *rows = cpu->model->class_timings;
    uint16_t row = rows ? rows[instr->desc->sched_class] : TIMING_UNKNOWN;
    return &cpu->tables->timings[row == TIMING_VARIES ? variant_row(cpu, instr) : row];
}

static uint32_t guessed_latency(const CpuTiming *cpu, const Instr *instr)
{
    if (instr_is_transient(instr))
        return 0;
    if (instr_may_load(instr))
        return cpu->model->load_latency;
    const BitWord *slow = cpu->tables->slow_opcodes;
    return slow && bitset_has(slow, instr->opcode) ? cpu->model->slow_latency : 1;
}

/* The stages describe only the front of the pipeline, so the results' cycles are what counts. */
static uint32_t latest_result_cycle(const Itinerary *itinerary, const Instr *instr)
{
    uint32_t latest = 1;
    for (uint32_t at = 0; at < MIN(instr->num_ops, itinerary->num_operands); at++)
        if (instr->ops[at].is_def && !instr->ops[at].is_implicit)
            latest = MAX(latest, itinerary->operands[at].cycle);
    return latest;
}

uint32_t instr_latency(const CpuTiming *cpu, const Instr *instr)
{
    const Itinerary *itinerary = sched_itinerary(cpu->tables, cpu->model, instr->desc);
    if (itinerary)
        return latest_result_cycle(itinerary, instr);
    if (instr->opcode == OP_BUNDLE)
        return cpu->hooks->bundle_latency ? cpu->hooks->bundle_latency(cpu, instr) : 1;
    const Timing *timing = instr_timing(cpu, instr);
    return timing->is_known ? timing->latency : guessed_latency(cpu, instr);
}

static const OperandCycle *operand_cycle(const CpuTiming *cpu, const Operand *op)
{
    const Itinerary *itinerary = sched_itinerary(cpu->tables, cpu->model, operand_instr(op)->desc);
    return itinerary && op->position < itinerary->num_operands ? &itinerary->operands[op->position]
                                                               : nullptr;
}

int itinerary_latency(const CpuTiming *cpu, const Operand *def, const Operand *use)
{
    const OperandCycle *written = operand_cycle(cpu, def);
    if (!written)
        return -1;
    if (!use)
        return written->cycle;
    const OperandCycle *read = operand_cycle(cpu, use);
    if (!read)
        return -1;
    int distance = written->cycle + 1 - read->cycle;
    bool is_forwarded = written->forwarding && written->forwarding == read->forwarding;
    return distance > 0 && is_forwarded ? distance - 1 : distance;
}

/* Timings number an instruction's writes, and apart from them its reads. */
static uint32_t write_number(const Operand *def)
{
    uint32_t count = 0;
    for (const Operand *op = def - def->position; op != def; op++)
        count += op->is_def;
    return count;
}

static uint32_t read_number(const Operand *use)
{
    uint32_t count = 0;
    for (const Operand *op = use - use->position; op != use; op++)
        count += !op->is_def && operand_reads_reg(op);
    return count;
}

static int bypass_cycles(const CpuTiming *cpu, const Operand *use, uint16_t producer)
{
    const Timing *reader = instr_timing(cpu, operand_instr(use));
    if (!reader->num_bypasses)
        return 0;
    uint32_t number = read_number(use);
    for (uint32_t at = 0; at < reader->num_bypasses; at++) {
        const Bypass *bypass = &reader->bypasses[at];
        if (bypass->use == number && (!bypass->producer || bypass->producer == producer))
            return bypass->cycles;
    }
    return 0;
}

uint32_t data_latency(const CpuTiming *cpu, const Operand *def, const Operand *use)
{
    const Instr *writer = operand_instr(def);
    if (cpu->model->class_itineraries) {
        int cycles = use && cpu->hooks->itinerary_latency
                         ? cpu->hooks->itinerary_latency(cpu, def, use)
                         : itinerary_latency(cpu, def, use);
        if (cycles >= 0)
            return (uint32_t)cycles;
        uint32_t whole = instr_latency(cpu, writer), guess = guessed_latency(cpu, writer);
        return MAX(whole, guess);
    }
    const Timing *timing = instr_timing(cpu, writer);
    uint32_t number = write_number(def);
    if (number >= timing->num_writes)
        return guessed_latency(cpu, writer);
    WriteTiming write = timing->writes[number];
    int cycles = write.cycles - (use ? bypass_cycles(cpu, use, write.producer) : 0);
    return (uint32_t)MAX(cycles, 0);
}

/* A core that renames registers can issue both writes in one cycle. */
uint32_t output_latency(const CpuTiming *cpu, const Instr *instr)
{
    return !cpu->model->is_out_of_order || instr_timing(cpu, instr)->issues_in_order;
}
