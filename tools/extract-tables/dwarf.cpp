// The registers that have a number in call frame information, under each of a target's numberings.
#include "topic.h"

#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

struct Numbering {
    const char *target, *name, *triple, *cpu, *features;
};

// Darwin's i386 numbering swaps two numbers, which changes no name.
static const Numbering numberings[] = {
    {"x86", "64", "x86_64--", "", ""},
    {"x86", "32", "i386--", "", ""},
    {"ppc", "64", "powerpc64--", "", ""},
    {"ppc", "32", "powerpc--", "", ""},
    {"amdgpu", "64", "amdgcn--", "gfx1010", "+wavefrontsize64"},
    {"amdgpu", "32", "amdgcn--", "gfx1010", "+wavefrontsize32"},
};

static void extractDwarf(const TargetContext &target, TableFile &file)
{
    if (target.isCommon())
        return;
    file.include("lib/mir/operand_format.h");
    for (const Numbering &numbering : numberings) {
        if (target.name != numbering.target)
            continue;
        const Machine machine(numbering.triple, numbering.cpu, numbering.features);
        const TargetRegisterInfo &regs = *machine.subtarget->getRegisterInfo();
        Table &table = file.table(target.name + "_dwarf_" + numbering.name + " DwarfReg",
                                  {"reg:value", "canonical:value"});
        for (unsigned reg = 1; reg < regs.getNumRegs(); reg++) {
            const int dwarf = regs.getDwarfRegNum(reg, true);
            if (dwarf >= 0)
                table.add(
                    {number(reg), number(regs.getLLVMRegNum(dwarf, true).value_or(reg).id())});
        }
    }
}

static const Topic topic("dwarf", extractDwarf);
