// Scheduling models. Each is reduced to what latencies and hazards depend on, after which most of
// a target's classes, over all its CPUs, turn out to share a few hundred rows.
#include "sched_probes.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSchedule.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

#include <map>

using namespace llvm;

namespace
{

constexpr int64_t timingUnknown = 0, timingVaries = 1;
constexpr int unknownCycles = 1000; // what LLVM takes a negative latency for

// A table that holds each row once.
class RowPool
{
  public:
    explicit RowPool(Table &table) : table(table)
    {
    }

    int64_t numberOf(const Cells &row)
    {
        auto [entry, added] = numbers.emplace(row, table.rows.size());
        if (added)
            table.add(row);
        return entry->second;
    }

  private:
    Table &table;
    std::map<Cells, int64_t> numbers;
};

// Every CPU can run 32-bit code, if its target has any.
std::string narrowTriple(const TargetContext &target)
{
    return target.name == "x86" ? "i386--" : target.name == "ppc" ? "powerpc--" : target.triple;
}

class ModelReader
{
  public:
    ModelReader(const TargetContext &target, const SubtargetSubTypeKV &cpu, const Probes &probes,
                RowPool &timings, RowPool &itineraries)
        : machine(narrowTriple(target), cpu.Key), subtarget(*machine.subtarget),
          instrs(*subtarget.getInstrInfo()), model(*cpu.SchedModel), probes(probes),
          timings(timings), itineraries(itineraries), moduleInfo(machine.targetMachine.get()),
          function(*machine.function, *machine.targetMachine, subtarget, moduleInfo.getContext(), 0)
    {
        if (&subtarget.getSchedModel() != &model)
            reportFatalUsageError(Twine(cpu.Key) + " is tuned for another CPU");
        queries.init(&subtarget);
        function.push_back(function.CreateMachineBasicBlock());
        for (unsigned opcode = 0; opcode < instrs.getNumOpcodes(); opcode++)
            numClasses = std::max(numClasses, instrs.get(opcode).getSchedClass() + 1);
    }

    Cells row(const std::string &name)
    {
        std::vector<int64_t> classTimings, classItineraries;
        for (unsigned id = 0; id < numClasses && model.hasInstrSchedModel(); id++)
            classTimings.push_back(timingRow(*model.getSchedClassDesc(id)));
        for (unsigned id = 0; id < numClasses && queries.hasInstrItineraries(); id++)
            classItineraries.push_back(itineraryRow(id));
        Cells variants;
        for (unsigned opcode = 0; opcode < instrs.getNumOpcodes() && !classTimings.empty();
             opcode++)
            if (classTimings[instrs.get(opcode).getSchedClass()] == timingVaries)
                addVariants(opcode, variants);
        return {name,
                number(model.IssueWidth),
                number(model.LoadLatency),
                number(model.HighLatency),
                number(pipelineDepth()),
                number(model.isOutOfOrder()),
                number(model.PostRAScheduler),
                numberList(classTimings),
                numberList(classItineraries),
                list(variants)};
    }

  private:
    int64_t timingRow(const MCSchedClassDesc &desc)
    {
        if (!desc.isValid() || desc.isVariant())
            return desc.isValid() ? timingVaries : timingUnknown;
        auto capped = [](int cycles) { return number(cycles < 0 ? unknownCycles : cycles); };
        Cells writes, bypasses;
        for (unsigned def = 0; def < desc.NumWriteLatencyEntries; def++) {
            const MCWriteLatencyEntry &write = *subtarget.getWriteLatencyEntry(&desc, def);
            writes.push_back(record({capped(write.Cycles), number(write.WriteResourceID)}));
        }
        for (const MCReadAdvanceEntry &read : subtarget.getReadAdvanceEntries(desc))
            bypasses.push_back(
                record({number(read.UseIdx), number(read.WriteResourceID), number(read.Cycles)}));
        ArrayRef resources(subtarget.getWriteProcResBegin(&desc), desc.NumWriteProcResEntries);
        bool inOrder = any_of(resources, [&](const MCWriteProcResEntry &use) {
            return !model.getProcResource(use.ProcResourceIdx)->BufferSize;
        });
        return timings.numberOf({"1", capped(MCSchedModel::computeInstrLatency(subtarget, desc)),
                                 number(resources.empty() ? 0 : resources[0].ReleaseAtCycle),
                                 number(inOrder), list(writes), list(bypasses)});
    }

    int64_t itineraryRow(unsigned id)
    {
        const InstrItineraryData &data = *queries.getInstrItineraries();
        Cells stages, operands;
        for (const InstrStage &stage : make_range(data.beginStage(id), data.endStage(id)))
            stages.push_back(record({hex(stage.getUnits()), number(stage.getCycles()),
                                     number(stage.getNextCycles()),
                                     number(stage.getReservationKind() == InstrStage::Reserved)}));
        const InstrItinerary &range = data.Itineraries[id];
        for (unsigned at = range.FirstOperandCycle; at < range.LastOperandCycle; at++)
            operands.push_back(
                record({number(data.OperandCycles[at]), number(data.Forwardings[at])}));
        return itineraries.numberOf({list(stages), list(operands)});
    }

    unsigned pipelineDepth() const
    {
        const InstrItineraryData *data = queries.getInstrItineraries();
        unsigned depth = 0;
        for (unsigned id = 0; data && !data->isEndMarker(id); id++)
            depth = std::max(depth, data->getStageLatency(id));
        return depth;
    }

    MachineInstr &plainInstr(unsigned opcode)
    {
        const MCInstrDesc &desc = instrs.get(opcode);
        MachineInstr *instr = function.CreateMachineInstr(desc, DebugLoc(), true);
        for (unsigned position = 0; position < desc.getNumOperands(); position++)
            instr->addOperand(function, probes.plainOperand(desc, position));
        function.front().push_back(instr);
        return *instr;
    }

    void addVariants(unsigned opcode, Cells &variants)
    {
        int64_t plain = timingRow(*queries.resolveSchedClass(&plainInstr(opcode)));
        for (size_t at = 0; at < probes.conditions.size(); at++) {
            MachineInstr &instr = plainInstr(opcode);
            if (!probes.conditions[at].apply(instr))
                continue;
            int64_t timing = timingRow(*queries.resolveSchedClass(&instr));
            if (timing != plain)
                variants.push_back(record({number(opcode), number(at + 1), number(timing)}));
        }
        variants.push_back(record({number(opcode), "", number(plain)}));
    }

    const Machine machine;
    const TargetSubtargetInfo &subtarget;
    const TargetInstrInfo &instrs;
    const MCSchedModel &model;
    const Probes &probes;
    RowPool &timings, &itineraries;
    MachineModuleInfo moduleInfo;
    MachineFunction function;
    TargetSchedModel queries;
    unsigned numClasses = 0;
};

// A load gets the load latency whether it is slow or not.
std::string slowOpcodes(const TargetInstrInfo &instrs)
{
    std::vector<int64_t> opcodes;
    for (unsigned opcode = 0; opcode < instrs.getNumOpcodes(); opcode++)
        if (instrs.isHighLatencyDef(opcode) && !instrs.get(opcode).mayLoad())
            opcodes.push_back(opcode);
    return numberList(opcodes);
}

// Each model is named after the first CPU that has it. Returns every CPU's model number.
std::vector<int64_t> extractModels(const TargetContext &target, const Probes &probes,
                                   TableFile &file)
{
    Table &timingTable =
        file.table(target.name + "_timings Timing",
                   {"is_known:value", "latency:value", "busy_cycles:value", "issues_in_order:value",
                    "writes/num_writes:list(WriteTiming)", "bypasses/num_bypasses:list(Bypass)"});
    timingTable.rows.assign(timingVaries + 1, Cells(timingTable.columns.size()));
    RowPool timings(timingTable);
    RowPool itineraries(
        file.table(target.name + "_itineraries Itinerary",
                   {"stages/num_stages:list(Stage)", "operands/num_operands:list(OperandCycle)"}));
    itineraries.numberOf({"", ""});
    Table &models = file.table(target.name + "_sched_models SchedModel",
                               {":key", "issue_width:value", "load_latency:value",
                                "slow_latency:value", "pipeline_depth:value",
                                "is_out_of_order:value", "wants_post_ra_scheduler:value",
                                "class_timings:list(uint16_t)", "class_itineraries:list(uint16_t)",
                                "variants/num_variants:list(TimingVariant)"});
    const MCSchedModel &unknown = MCSchedModel::Default;
    models.add({"unknown", number(unknown.IssueWidth), number(unknown.LoadLatency),
                number(unknown.HighLatency), "", "", "", "", "", ""});

    std::map<const MCSchedModel *, int64_t> numbers;
    std::vector<int64_t> cpuModels;
    for (const SubtargetSubTypeKV &cpu : target.machine.subtarget->getAllProcessorDescriptions()) {
        auto [entry, added] = numbers.emplace(cpu.SchedModel, models.rows.size());
        if (added)
            models.add(ModelReader(target, cpu, probes, timings, itineraries).row(cpu.Key));
        cpuModels.push_back(entry->second);
    }
    return cpuModels;
}

void extractSched(const TargetContext &target, TableFile &file)
{
    if (target.isCommon())
        return;
    file.include("lib/target/sched_model.h");
    const Probes probes = probesFor(target);
    Table &conditions =
        file.table(target.name + "_timing_conditions - enum=" + target.prefix + "WHEN_", {":key"});
    conditions.add({"ALWAYS"});
    for (const Probe &probe : probes.conditions)
        conditions.add({probe.condition});

    const std::vector<int64_t> cpuModels = extractModels(target, probes, file);
    const TargetInstrInfo &instrs = *target.machine.subtarget->getInstrInfo();
    file.table(target.name + "_sched_tables SchedTables",
               {"models:value", "timings:value", "itineraries:value", "cpu_models:list(uint16_t)",
                "slow_opcodes:set(" + std::to_string(instrs.getNumOpcodes()) + ")"})
        .add({target.name + "_sched_models", target.name + "_timings", target.name + "_itineraries",
              numberList(cpuModels), slowOpcodes(instrs)});
}

const Topic topic("sched", extractSched);

} // namespace
