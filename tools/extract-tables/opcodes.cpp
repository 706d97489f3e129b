// Opcodes with their operands and flags, and the names that MIR gives to target-specific numbers.
#include "topic.h"

#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

static std::string operands(const MCInstrDesc &desc)
{
    Cells items;
    for (unsigned i = 0; i < desc.getNumOperands(); i++) {
        const MCOperandInfo &operand = desc.operands()[i];
        items.push_back(record({number(operand.RegClass), number(operand.OperandType),
                                number(desc.getOperandConstraint(i, MCOI::TIED_TO)),
                                number(operand.isLookupRegClassByHwMode()),
                                number(operand.isPredicate()), number(operand.isOptionalDef()),
                                number(desc.getOperandConstraint(i, MCOI::EARLY_CLOBBER) != -1)}));
    }
    return list(items);
}

static std::string registerNames(const TargetRegisterInfo &regs, ArrayRef<MCPhysReg> members)
{
    Cells names;
    for (MCPhysReg reg : members)
        names.push_back(regs.getName(reg));
    return list(names);
}

template <typename Pairs>
static void addNamedValues(TableFile &file, const std::string &name, const Pairs &pairs)
{
    Table &table = file.table(name + " NamedValue", {"name:str", "value:value"});
    for (const auto &[value, text] : pairs)
        table.add({text, number(value)});
}

static void extractOpcodes(const TargetContext &target, TableFile &file)
{
    const TargetInstrInfo &instrs = *target.machine.subtarget->getInstrInfo();
    const TargetRegisterInfo &regs = *target.machine.subtarget->getRegisterInfo();
    if (target.isCommon()) {
        Table &shared = file.table("common_opcodes - enum=OP_", {":key"});
        for (unsigned opcode = 0; opcode <= TargetOpcode::GENERIC_OP_END; opcode++)
            shared.add({instrs.getName(opcode).str()});
        return;
    }

    file.include("gen/" + target.name + "/registers.h");
    const std::string regList = ":list(PhysReg," + target.prefix + ")";
    Table &table = file.table(
        target.name + "_opcodes InstrDesc enum=" + target.prefix + " number=opcode index",
        {"name:key", "sched_class:value", "target_flags:value", "flags:value", "num_defs:value",
         "implicit_defs/num_implicit_defs" + regList, "implicit_uses/num_implicit_uses" + regList,
         "operands/num_operands:list(OperandDesc)"});
    for (unsigned opcode = 0; opcode < instrs.getNumOpcodes(); opcode++) {
        const MCInstrDesc &desc = instrs.get(opcode);
        table.add({instrs.getName(opcode).str(), number(desc.getSchedClass()), hex(desc.TSFlags),
                   hex(desc.getFlags()), number(desc.getNumDefs()),
                   registerNames(regs, desc.implicit_defs()),
                   registerNames(regs, desc.implicit_uses()), operands(desc)});
    }

    addNamedValues(file, target.name + "_direct_flags",
                   instrs.getSerializableDirectMachineOperandTargetFlags());
    addNamedValues(file, target.name + "_bit_flags",
                   instrs.getSerializableBitmaskMachineOperandTargetFlags());
    addNamedValues(file, target.name + "_memory_flags",
                   instrs.getSerializableMachineMemOperandTargetFlags());
    addNamedValues(file, target.name + "_target_indices", instrs.getSerializableTargetIndices());
}

static const Topic topic("opcodes", extractOpcodes);
