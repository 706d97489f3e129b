// A topic is one kind of fact. Its function is called once for each target, and what it puts in the
// file becomes targets/TARGET/tables/TOPIC.tbl. A file left empty is not written.
#pragma once

#include "table_file.h"

#include <memory>

namespace llvm
{
class Function;
class LLVMContext;
class Module;
class TargetMachine;
class TargetSubtargetInfo;
} // namespace llvm

// One of LLVM's subtargets, with what keeps it alive.
class Machine
{
  public:
    Machine(const std::string &triple, const std::string &cpu, const std::string &features = "");
    ~Machine();

    std::unique_ptr<llvm::LLVMContext> context;
    std::unique_ptr<llvm::Module> module;
    std::unique_ptr<llvm::TargetMachine> targetMachine;
    llvm::Function *function;
    const llvm::TargetSubtargetInfo *subtarget;
};

// The target "common" stands for facts that all targets share; its machine is an X86 one.
struct TargetContext {
    std::string name;   // "amdgpu": the folder, and the start of array names
    std::string prefix; // "AMDGPU_": the start of enumerators
    std::string triple;
    const Machine &machine; // with the default CPU

    bool isCommon() const
    {
        return name == "common";
    }
};

// Defining one at file scope registers it.
struct Topic {
    using Extract = void (*)(const TargetContext &target, TableFile &file);
    Topic(const char *name, Extract extract);
};
