// Every intrinsic, in the order of its id, with the attributes that the verifier compares.
#include "topic.h"

#include "llvm/IR/Attributes.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/Support/ModRef.h"

using namespace llvm;

static void extractIntrinsics(const TargetContext &target, TableFile &file)
{
    if (!target.isCommon())
        return;
    file.include("lib/target/intrinsics.h");
    Table &table = file.table("intrinsics IntrinsicDesc number=id index",
                              {"name:key", "is_overloaded:value", "is_convergent:value",
                               "reads_memory:value", "writes_memory:value"});
    table.add({"not_intrinsic", "", "", "", ""});
    for (Intrinsic::ID id = 1; id < Intrinsic::num_intrinsics; id++) {
        const AttributeSet attributes = Intrinsic::getFnAttributes(*target.machine.context, id);
        const ModRefInfo access = attributes.getMemoryEffects().getModRef();
        table.add({Intrinsic::getBaseName(id).str(), number(Intrinsic::isOverloaded(id)),
                   number(attributes.hasAttribute(Attribute::Convergent)), number(isRefSet(access)),
                   number(isModSet(access))});
    }
}

static const Topic topic("intrinsics", extractIntrinsics);
