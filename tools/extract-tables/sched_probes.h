// Some timings depend on an instruction's operands, by tests that exist in LLVM only as code. They
// are found by showing LLVM a plain instruction, and then one edited to meet each known condition.
// targets/TARGET/dep_graph.c has the matching tests.
#pragma once

#include "topic.h"

#include "llvm/CodeGen/MachineInstr.h"

#include <functional>

struct Probe {
    const char *condition;
    // Makes a plain instruction meet the condition; false if it has no such operands.
    std::function<bool(llvm::MachineInstr &)> apply;
};

struct Probes {
    // Operand `position` of an instruction that meets no condition.
    std::function<llvm::MachineOperand(const llvm::MCInstrDesc &, unsigned position)> plainOperand;
    std::vector<Probe> conditions;
};

Probes probesFor(const TargetContext &target);
