// extract-tables DIR [TOPIC...]: asks LLVM 22 for its target descriptions, and writes them to
// DIR/TARGET/tables/. This is the project's only C++, because LLVM has no C interface to them.
#include "topic.h"

#include "llvm/IR/Function.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include <filesystem>
#include <fstream>
#include <map>
#include <set>

static std::map<std::string, Topic::Extract> &topics()
{
    static std::map<std::string, Topic::Extract> registered;
    return registered;
}

Topic::Topic(const char *name, Extract extract)
{
    topics()[name] = extract;
}

Machine::Machine(const std::string &triple, const std::string &cpu, const std::string &features)
    : context(std::make_unique<llvm::LLVMContext>()),
      module(std::make_unique<llvm::Module>("tables", *context))
{
    std::string error;
    const llvm::Target *target = llvm::TargetRegistry::lookupTarget(llvm::Triple(triple), error);
    if (!target)
        llvm::reportFatalUsageError(error.c_str());
    targetMachine.reset(
        target->createTargetMachine(llvm::Triple(triple), cpu, features, {}, std::nullopt));
    module->setDataLayout(targetMachine->createDataLayout());
    function =
        llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(*context), false),
                               llvm::Function::ExternalLinkage, "f", *module);
    subtarget = targetMachine->getSubtargetImpl(*function);
}

Machine::~Machine() = default;

static void write(const std::filesystem::path &path, const TableFile &file)
{
    std::filesystem::create_directories(path.parent_path());
    std::ofstream out(path);
    if (!(out << file.text()).flush())
        llvm::reportFatalUsageError("cannot write " + llvm::Twine(path.string()));
}

#define INITIALIZE(Name)                                                                           \
    LLVMInitialize##Name##TargetInfo(), LLVMInitialize##Name##Target(),                            \
        LLVMInitialize##Name##TargetMC()

int main(int argc, char **argv)
{
    if (argc < 2)
        llvm::reportFatalUsageError("usage: extract-tables DIR [TOPIC...]");
    INITIALIZE(X86);
    INITIALIZE(PowerPC);
    INITIALIZE(AMDGPU);
    const std::set<std::string> chosen(argv + 2, argv + argc);
    const char *const targets[][3] = {{"common", "", "x86_64--"},
                                      {"x86", "X86_", "x86_64--"},
                                      {"ppc", "PPC_", "powerpc64le--"},
                                      {"amdgpu", "AMDGPU_", "amdgcn--"}};
    for (const auto &[name, prefix, triple] : targets) {
        const Machine machine(triple, "");
        for (const auto &[topic, extract] : topics()) {
            TableFile file;
            if (chosen.empty() || chosen.count(topic))
                extract({name, prefix, triple, machine}, file);
            if (!file.empty())
                write(std::filesystem::path(argv[1]) / name / "tables" / (topic + ".tbl"), file);
        }
    }
    return 0;
}
