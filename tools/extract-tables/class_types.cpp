// For each low-level type, the register classes that are declared to hold it.
#include "topic.h"

#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

#include <map>

using namespace llvm;

// The bits of an element and the number of elements; both are 0 for "any type".
using Shape = std::pair<unsigned, unsigned>;

static Shape shapeOf(MVT valueType)
{
    if (valueType == MVT::Untyped)
        return {};
    const LLT type(valueType);
    return {type.getScalarSizeInBits(), type.isVector() ? type.getNumElements() : 0};
}

static void extractClassTypes(const TargetContext &target, TableFile &file)
{
    if (target.isCommon())
        return;
    const TargetRegisterInfo &info = *target.machine.subtarget->getRegisterInfo();
    std::map<Shape, std::vector<int64_t>> holders;
    for (const TargetRegisterClass *rc : info.regclasses()) {
        for (auto at = info.legalclasstypes_begin(*rc); *at != MVT::Other; ++at) {
            std::vector<int64_t> &classes = holders[shapeOf(*at)];
            if (classes.empty() || classes.back() != rc->getID())
                classes.push_back(rc->getID());
        }
    }

    file.include("lib/verify/hooks.h");
    Table &table =
        file.table(target.name + "_class_types ClassesForType",
                   {"bits:value", "elements:value", "classes/num_classes:list(uint16_t)"});
    for (const auto &[shape, classes] : holders)
        table.add({number(shape.first), number(shape.second), numberList(classes)});
}

static const Topic topic("class_types", extractClassTypes);
