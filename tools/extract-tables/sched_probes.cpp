#include "sched_probes.h"

#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

static Register registerNamed(const TargetContext &target, const std::string &name)
{
    const TargetRegisterInfo &regs = *target.machine.subtarget->getRegisterInfo();
    for (unsigned reg = 1; reg < regs.getNumRegs(); reg++)
        if (name == regs.getName(reg))
            return reg;
    reportFatalUsageError("no register " + Twine(name));
}

static bool takesRegister(const MCInstrDesc &desc, unsigned position)
{
    return desc.getOpcode() == TargetOpcode::COPY || desc.operands()[position].RegClass >= 0;
}

static bool setImm(MachineInstr &instr, unsigned position, int64_t value)
{
    if (position >= instr.getNumOperands() || !instr.getOperand(position).isImm())
        return false;
    instr.getOperand(position).setImm(value);
    return true;
}

static bool setReg(MachineInstr &instr, unsigned position, Register reg)
{
    if (position >= instr.getNumOperands() || !instr.getOperand(position).isReg())
        return false;
    instr.getOperand(position).setReg(reg);
    return true;
}

static Probes x86Probes(const TargetContext &target)
{
    std::vector<Register> distinct(16);
    for (unsigned position = 0; position < distinct.size(); position++)
        distinct[position] = registerNamed(target, "R" + std::to_string(8 + position));
    auto isLea = [&target](unsigned opcode) {
        return target.machine.subtarget->getInstrInfo()->getName(opcode).starts_with("LEA");
    };
    auto plain = [=](const MCInstrDesc &desc, unsigned position) {
        bool isLeaIndex = isLea(desc.getOpcode()) && position == 3;
        if (!takesRegister(desc, position))
            return MachineOperand::CreateImm(1);
        return MachineOperand::CreateReg(isLeaIndex ? Register() : distinct.at(position), false);
    };
    auto sameSources = [=](MachineInstr &mi) { return setReg(mi, 2, distinct[1]); };
    auto condition = [](int64_t code) {
        return [=](MachineInstr &mi) { return setImm(mi, mi.getNumOperands() - 1, code); };
    };
    return {plain,
            {{"SAME_SOURCES", sameSources},
             {"ZEROES_BOTH_LANES",
              [=](MachineInstr &mi) { return sameSources(mi) && setImm(mi, 3, 0x88); }},
             {"COMPARES_WITH_ITSELF", [=](MachineInstr &mi) { return setReg(mi, 1, distinct[0]); }},
             {"TESTS_CARRY_AND_ZERO", condition(7)},
             {"TESTS_SIGNED_ORDER", condition(12)},
             {"COMPLEX_ADDRESS",
              [=](MachineInstr &mi) { return isLea(mi.getOpcode()) && setImm(mi, 2, 2); }},
             {"ADDS_ONLY_CARRY", [](MachineInstr &mi) { return setImm(mi, 2, 0); }}}};
}

static Probes amdgpuProbes(const TargetContext &target)
{
    std::string tuple = "VGPR0";
    for (unsigned member = 1; member < 16; member++)
        tuple += "_VGPR" + std::to_string(member);
    const Register scalar = registerNamed(target, "SGPR0"), vector = registerNamed(target, "VGPR0");
    const int64_t fp4Format = 4;
    auto plain = [=](const MCInstrDesc &desc, unsigned position) {
        return takesRegister(desc, position) ? MachineOperand::CreateReg(scalar, false)
                                             : MachineOperand::CreateImm(fp4Format);
    };
    auto copyInto = [](Register reg) {
        return [=](MachineInstr &mi) { return mi.isCopy() && setReg(mi, 0, reg); };
    };
    auto zeroImmediates = [](MachineInstr &mi) {
        for (unsigned position = 0; position < mi.getNumOperands(); position++)
            setImm(mi, position, 0);
        return true;
    };
    return {plain,
            {{"NARROW_VECTOR_COPY", copyInto(vector)},
             {"WIDE_VECTOR_COPY", copyInto(registerNamed(target, tuple))},
             {"READS_VGPR", [=](MachineInstr &mi) { return setReg(mi, 1, vector); }},
             {"8_BIT_MATRIX", zeroImmediates}}};
}

Probes probesFor(const TargetContext &target)
{
    if (target.name == "x86")
        return x86Probes(target);
    if (target.name == "amdgpu")
        return amdgpuProbes(target);
    // PowerPC's variants go by opcode alone.
    return {[](const MCInstrDesc &, unsigned) { return MachineOperand::CreateImm(0); }, {}};
}
