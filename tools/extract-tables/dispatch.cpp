// How each PowerPC opcode sits in a POWER7 or POWER8 dispatch group.
#include "topic.h"

#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

// A private method that never reads its object, so it is called as a function with none.
bool opensDispatchGroup(void *recognizer, const MCInstrDesc *desc, unsigned &slots) asm(
    "_ZN4llvm34PPCDispatchGroupSBHazardRecognizer13mustComeFirstEPKNS_11MCInstrDescERj");

static void extractDispatch(const TargetContext &target, TableFile &file)
{
    if (target.name != "ppc")
        return;
    const MCInstrInfo &instrs = *target.machine.subtarget->getInstrInfo();
    file.include("gen/ppc/opcodes.h");
    file.include("targets/ppc/pipelines.h");
    Table &table = file.table("ppc_dispatch DispatchRule size=" + number(instrs.getNumOpcodes()),
                              {":at(PPC_)", "opening_slots:value"});
    for (unsigned opcode = TargetOpcode::GENERIC_OP_END + 1; opcode < instrs.getNumOpcodes();
         opcode++) {
        unsigned slots = 0;
        if (opensDispatchGroup(nullptr, &instrs.get(opcode), slots))
            table.add({instrs.getName(opcode).str(), number(slots)});
    }
}

static const Topic topic("dispatch", extractDispatch);
