// The register classes of older releases in their order, each with the class that takes its place.
#include "topic.h"

#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>
#include <sstream>

using namespace llvm;

// The class of the same name, or else the largest that has no register which the old one lacked.
static const TargetRegisterClass *successor(const TargetRegisterInfo &regs, const std::string &name,
                                            const std::set<std::string> &members)
{
    const TargetRegisterClass *best = nullptr;
    for (const TargetRegisterClass *rc : regs.regclasses()) {
        if (name == regs.getRegClassName(rc))
            return rc;
        if (rc->isAllocatable() && rc->getNumRegs() > (best ? best->getNumRegs() : 0) &&
            all_of(*rc, [&](MCPhysReg reg) { return members.count(regs.getName(reg)) != 0; }))
            best = rc;
    }
    return best;
}

static std::ifstream listClasses(const std::string &release, const std::string &triple)
{
    const std::filesystem::path folder =
        std::filesystem::path(sys::fs::getMainExecutable(nullptr, nullptr)).parent_path();
    const std::string lister = folder / ("list-classes-" + release), listing = lister + ".txt";
    std::filesystem::remove(listing);
    if (sys::ExecuteAndWait(lister, {lister, triple}, std::nullopt,
                            {std::nullopt, StringRef(listing), std::nullopt}) != 0)
        reportFatalUsageError("cannot run " + Twine(lister));
    return std::ifstream(listing);
}

static void extractOlderClasses(const TargetContext &target, TableFile &file)
{
    if (target.isCommon())
        return;
    const TargetRegisterInfo &regs = *target.machine.subtarget->getRegisterInfo();
    file.include("lib/mir/dialect/hooks.h");
    for (const std::string release : {"14", "19"}) {
        Table &table = file.table(target.name + "_classes_" + release + " OlderClass",
                                  {"name:str", "successor:value"});
        std::ifstream listing = listClasses(release, target.triple);
        for (std::string line, name; std::getline(listing, line);) {
            std::istringstream words(line);
            words >> name;
            const TargetRegisterClass *rc =
                successor(regs, name, {std::istream_iterator<std::string>(words), {}});
            table.add({name, number(rc ? rc->getID() + 1 : 0)});
        }
    }
}

static const Topic topic("older_classes", extractOlderClasses);
