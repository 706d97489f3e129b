// What depends on the ABI: the registers that each calling convention saves, and the allocation
// orders that differ from a class's own. targets/*/regs.c numbers the variants the same way.
#include "topic.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/IR/Function.h"

#include <map>

using namespace llvm;
using Numbers = std::vector<int64_t>;

namespace
{

constexpr unsigned numConventions = 128;

struct Variant {
    std::string triple, cpu, features;
    bool callsEHReturn = false, hasSwiftError = false, reservesTOC = false;
};

Cells platformsOf(const std::string &target)
{
    if (target == "x86")
        return {"i386--", "x86_64--", "x86_64--windows", "x86_64--uefi"};
    if (target == "ppc")
        return {"powerpc--", "powerpc64--", "powerpc--aix", "powerpc64--aix"};
    return {"amdgcn--"};
}

void addVariants(const std::string &target, const std::string &triple, std::vector<Variant> &all)
{
    if (target == "x86") {
        for (const char *vectors : {"-sse", "+sse", "+avx", "+avx512f"})
            for (unsigned flags = 0; flags < 4; flags++)
                all.push_back({triple, "", vectors, bool(flags & 2), bool(flags & 1)});
    } else if (target == "ppc") {
        const char *spe = Triple(triple).isPPC64() ? "-altivec" : "-fpu,+spe";
        for (const char *vectors :
             {"-altivec", spe, "+altivec,-vsx", "+vsx", "+vsx,+paired-vector-memops"})
            for (const bool reservesTOC : {false, true})
                all.push_back({triple, "", vectors, false, false, reservesTOC});
    } else {
        all.push_back({triple, "gfx900", ""});
        all.push_back({triple, "gfx90a", ""});
    }
}

// An empty machine function that has the variant's traits.
struct Probe {
    explicit Probe(const Variant &variant)
        : machine(variant.triple, variant.cpu, variant.features), info(machine.targetMachine.get()),
          function(info.getOrCreateMachineFunction(*machine.function))
    {
        if (variant.hasSwiftError)
            machine.function->addRetAttr(Attribute::SwiftError);
        function.setCallsEHReturn(variant.callsEHReturn);
        function.setHasInlineAsm(variant.reservesTOC);
        function.getRegInfo().freezeReservedRegs();
    }

    Numbers calleeSaved(unsigned convention)
    {
        // LLVM stops at these; ordinary calls are the nearest that AIX has.
        const bool isUnsupported =
            machine.subtarget->getTargetTriple().isOSAIX() &&
            (convention == CallingConv::Cold || (convention == CallingConv::AnyReg &&
                                                 !machine.subtarget->getTargetTriple().isPPC64()));
        machine.function->setCallingConv(isUnsupported ? CallingConv::C : convention);
        Numbers regs;
        const TargetRegisterInfo &registers = *machine.subtarget->getRegisterInfo();
        for (const MCPhysReg *reg = registers.getCalleeSavedRegs(&function); *reg; reg++)
            regs.push_back(*reg);
        return regs;
    }

    Machine machine;
    MachineModuleInfo info;
    MachineFunction &function;
};

void addCalleeSaved(const TargetContext &target, TableFile &file)
{
    std::vector<Variant> variants;
    for (const std::string &triple : platformsOf(target.name))
        addVariants(target.name, triple, variants);

    Table &lists = file.table(target.name + "_saved_lists PhysRegList", {"data/len:list(PhysReg)"});
    std::map<Numbers, size_t> numbers;
    std::vector<Numbers> choices(numConventions);
    for (const Variant &variant : variants) {
        Probe probe(variant);
        for (unsigned convention = 0; convention < numConventions; convention++) {
            const auto [entry, isNew] =
                numbers.emplace(probe.calleeSaved(convention), numbers.size());
            if (isNew)
                lists.add({numberList(entry->first)});
            choices[convention].push_back(entry->second);
        }
    }
    Table &table =
        file.table(target.name + "_conventions Convention", {"saved_lists:list(uint8_t)"});
    for (const Numbers &choice : choices)
        table.add({numberList(choice)});
}

void addOrders(const TargetContext &target, TableFile &file)
{
    Table &table = file.table(target.name + "_orders PlatformOrder",
                              {"platform:value", "class_id:value(" + target.prefix + "CLASS_)",
                               "regs/num_regs:list(PhysReg)"});
    const Cells platforms = platformsOf(target.name);
    for (const auto &[platform, triple] : enumerate(platforms)) {
        const Probe probe({triple, "", ""});
        const TargetRegisterInfo &registers = *probe.machine.subtarget->getRegisterInfo();
        for (const TargetRegisterClass *rc : registers.regclasses()) {
            const ArrayRef<MCPhysReg> order = rc->getRawAllocationOrder(probe.function);
            if (order != rc->getRegisters())
                table.add({number(platform), registers.getRegClassName(rc),
                           numberList({order.begin(), order.end()})});
        }
    }
}

const Topic topic("abi", [](const TargetContext &target, TableFile &file) {
    if (target.isCommon())
        return;
    file.include("gen/" + target.name + "/registers.h");
    file.include("lib/target/abi.h");
    addCalleeSaved(target, file);
    if (target.name != "amdgpu")
        addOrders(target, file);
});

} // namespace
