// list-classes-N TRIPLE: a line for each register class of LLVM N, with its name and its members.
// It is built against each older release, and run by older_classes.cpp.
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"

#include <iostream>
#include <memory>

int main(int argc, char **argv)
{
    llvm::InitializeAllTargetInfos();
    llvm::InitializeAllTargetMCs();
    std::string error;
    const llvm::Target *target =
        argc == 2 ? llvm::TargetRegistry::lookupTarget(argv[1], error) : nullptr;
    if (!target)
        return 1;
    const std::unique_ptr<llvm::MCRegisterInfo> regs(target->createMCRegInfo(argv[1]));
    for (const llvm::MCRegisterClass &rc : regs->regclasses()) {
        std::cout << regs->getRegClassName(&rc);
        for (const llvm::MCPhysReg reg : rc)
            std::cout << ' ' << regs->getName(reg);
        std::cout << '\n';
    }
    return 0;
}
