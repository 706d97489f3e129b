// Registers, units, subregister indices, classes, call masks and banks.
#include "topic.h"

#include "llvm/CodeGen/RegisterBank.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

#include <map>

using namespace llvm;
using Numbers = std::vector<int64_t>;

namespace
{

// LLVM has no accessor for these, and a derived class may name them.
struct ModeTables : MCInstrInfo {
    static constexpr auto width = &ModeTables::NumRegClassByHwModes;
};

std::string members(const uint32_t *mask, unsigned bits)
{
    Numbers set;
    for (unsigned bit = 0; bit < bits; bit++)
        if (mask[bit / 32] >> (bit % 32) & 1)
            set.push_back(bit);
    return numberList(set);
}

// Describes a mapping of lanes as groups that rotate by the same amount.
template <typename Map> std::string laneMoves(Map map)
{
    std::map<unsigned, uint64_t> byRotation;
    for (unsigned from = 0; from < 64; from++) {
        const uint64_t image = map(LaneBitmask::getLane(from)).getAsInteger();
        for (unsigned to = 0; to < 64; to++)
            if (image >> to & 1)
                byRotation[(to - from) % 64] |= uint64_t(1) << from;
    }
    Cells moves;
    for (const auto &[rotation, mask] : byRotation)
        moves.push_back(record({hex(mask), number(rotation)}));
    return list(moves);
}

class RegisterTables
{
  public:
    RegisterTables(const TargetContext &target, TableFile &file)
        : target(target), file(file), regs(*target.machine.subtarget->getRegisterInfo()),
          classSet("set(" + number(regs.getNumRegClasses()) + ")")
    {
    }

    void addAll()
    {
        file.include("lib/target/target.h");
        addClasses();
        addRegisters();
        addUnits();
        addSubRegIndices();
        addMasks();
        addBanks();
        addModeClasses();
    }

  private:
    std::string heading(const char *name, const char *type, const char *enumPrefix) const
    {
        return target.name + "_" + name + " " + type + " enum=" + target.prefix + enumPrefix +
               " index";
    }

    std::string className(const TargetRegisterClass *rc) const
    {
        return rc ? regs.getRegClassName(rc) : "";
    }

    void addRegisters()
    {
        const std::string classRef =
            ":ref(" + target.name + "_classes," + target.prefix + "CLASS_)";
        Table &table =
            file.table(heading("registers", "RegDesc", ""),
                       {"name:lower-key", "first_unit:value", "encoding:value",
                        "superreg_deltas/num_superregs:list(uint16_t)",
                        "subreg_deltas/num_subregs:list(uint16_t)", "minimal_class" + classRef,
                        "base_class" + classRef, "is_constant:value", "is_artificial:value",
                        "in_allocatable_class:value", "subreg_indices:list(SubRegIndex)",
                        "unit_offsets/num_units:list(uint16_t)", "unit_lanes:list(LaneMask)"});
        Cells none(table.columns.size());
        none[0] = "NOREG";
        table.add(none);
        for (unsigned reg = 1; reg < regs.getNumRegs(); reg++)
            table.add(registerRow(reg));
    }

    Cells registerRow(MCRegister reg) const
    {
        Numbers supers, subs, indices, units;
        Cells lanes;
        for (MCPhysReg super : regs.superregs(reg))
            supers.push_back(uint16_t(super - reg));
        for (MCSubRegIndexIterator sub(reg, &regs); sub.isValid(); ++sub) {
            subs.push_back(uint16_t(sub.getSubReg() - reg));
            indices.push_back(sub.getSubRegIndex());
        }
        const auto firstUnit = unsigned(*regs.regunits(reg).begin());
        for (MCRegUnitMaskIterator unit(reg, &regs); unit.isValid(); ++unit) {
            units.push_back(unsigned((*unit).first) - firstUnit);
            lanes.push_back(hex((*unit).second.getAsInteger()));
        }
        const bool hasClass = any_of(
            regs.regclasses(), [&](const TargetRegisterClass *rc) { return rc->contains(reg); });
        return {regs.getName(reg),
                number(firstUnit),
                number(regs.getEncodingValue(reg)),
                numberList(supers),
                numberList(subs),
                className(hasClass ? regs.getMinimalPhysRegClass(reg) : nullptr),
                className(regs.getPhysRegBaseClass(reg)),
                number(regs.isConstantPhysReg(reg)),
                number(regs.isArtificial(reg)),
                number(regs.isInAllocatableClass(reg)),
                numberList(indices),
                numberList(units),
                list(lanes)};
    }

    void addUnits()
    {
        const std::string reg = ":value(" + target.prefix + ")";
        Table &table =
            file.table(target.name + "_units RegUnitDesc", {"root" + reg, "second_root" + reg});
        for (MCRegUnit unit : regs.regunits()) {
            Cells roots;
            for (MCRegUnitRootIterator root(unit, &regs); root.isValid(); ++root)
                roots.push_back(regs.getName(*root));
            roots.resize(2);
            table.add(roots);
        }
    }

    std::string classesWith(unsigned index) const
    {
        Numbers ids;
        for (const TargetRegisterClass *rc : regs.regclasses())
            if (regs.getSubClassWithSubReg(rc, index) == rc)
                ids.push_back(rc->getID());
        return numberList(ids);
    }

    void addSubRegIndices()
    {
        Table &table = file.table(
            heading("subregs", "SubRegDesc", ""),
            {"name:key", "lanes:value", "offset:value", "size:value", "classes:" + classSet,
             "moves/num_moves:list(LaneMove)", "reverse_moves/num_reverse_moves:list(LaneMove)",
             "composed:list(SubRegIndex)", "reverse_composed:list(SubRegIndex)"});
        table.add({"NoSubRegister", hex(UINT64_MAX), "", "", "", "", "", "", ""});
        for (unsigned index = 1; index < regs.getNumSubRegIndices(); index++) {
            Numbers composed, reversed;
            for (unsigned other = 0; other < regs.getNumSubRegIndices(); other++) {
                composed.push_back(regs.composeSubRegIndices(index, other));
                reversed.push_back(regs.reverseComposeSubRegIndices(index, other));
            }
            table.add({regs.getSubRegIndexName(index),
                       hex(regs.getSubRegIndexLaneMask(index).getAsInteger()),
                       number(uint16_t(regs.getSubRegIdxOffset(index))),
                       number(uint16_t(regs.getSubRegIdxSize(index))), classesWith(index),
                       laneMoves([&](LaneBitmask lane) {
                           return regs.composeSubRegIndexLaneMask(index, lane);
                       }),
                       laneMoves([&](LaneBitmask lane) {
                           return regs.reverseComposeSubRegIndexLaneMask(index, lane);
                       }),
                       numberList(composed), numberList(reversed)});
        }
    }

    void addClasses()
    {
        Table &table = file.table(
            heading("classes", "RegClass", "CLASS_") + " number=id",
            {"name:lower-key", "llvm_name:str", "size:value", "lanes:value", "copy_cost:value",
             "target_flags:value", "is_allocatable:value", "has_disjoint_subregs:value",
             "is_covered_by_subregs:value", "regs/num_regs:list(PhysReg)", "members:set",
             "members_end:value", "subclasses:" + classSet,
             "sub_indices/num_sub_indices:list(SubRegIndex)", "sub_classes:list(uint16_t)",
             "super_indices/num_super_indices:list(SubRegIndex)", "super_sets:list(uint16_t)",
             "partial_indices/num_partial_indices:list(SubRegIndex)",
             "partial_classes:list(uint16_t)"});
        Table &sets = file.table(target.name + "_class_sets ClassSet", {"classes:" + classSet});
        for (const TargetRegisterClass *rc : regs.regclasses())
            table.add(classRow(rc, sets));
    }

    Cells classRow(const TargetRegisterClass *rc, Table &sets)
    {
        const Numbers order(rc->begin(), rc->end());
        Numbers sorted = order, subIndices, subClasses, superIndices, superSets, partialIndices,
                partialClasses;
        llvm::sort(sorted);
        for (unsigned index = 1; index < regs.getNumSubRegIndices(); index++) {
            if (const TargetRegisterClass *sub = regs.getSubRegisterClass(rc, index)) {
                subIndices.push_back(index);
                subClasses.push_back(sub->getID());
            }
            const TargetRegisterClass *having = regs.getSubClassWithSubReg(rc, index);
            if (having && having != rc) {
                partialIndices.push_back(index);
                partialClasses.push_back(having->getID());
            }
        }
        for (SuperRegClassIterator super(rc, &regs); super.isValid(); ++super) {
            auto [set, isNew] = setNumbers.emplace(
                members(super.getMask(), regs.getNumRegClasses()), sets.rows.size());
            if (isNew)
                sets.add({set->first});
            superIndices.push_back(super.getSubReg());
            superSets.push_back(set->second);
        }
        return {className(rc),
                className(rc),
                number(regs.getRegSizeInBits(*rc).getFixedValue()),
                hex(rc->getLaneMask().getAsInteger()),
                number(rc->getCopyCost()),
                number(rc->TSFlags),
                number(rc->isAllocatable()),
                number(rc->HasDisjunctSubRegs),
                number(rc->CoveredBySubRegs),
                numberList(order),
                numberList(sorted),
                number(sorted.empty() ? 0 : sorted.back() + 1),
                members(rc->getSubClassMask(), regs.getNumRegClasses()),
                numberList(subIndices),
                numberList(subClasses),
                numberList(superIndices),
                numberList(superSets),
                numberList(partialIndices),
                numberList(partialClasses)};
    }

    void addMasks()
    {
        Table &table =
            file.table(heading("masks", "RegMask", "MASK_"),
                       {"name:lower-key", "preserved:set(" + number(regs.getNumRegs()) + ")"});
        for (const auto &[name, mask] : zip(regs.getRegMaskNames(), regs.getRegMasks()))
            table.add({name, members(mask, regs.getNumRegs())});
    }

    void addBanks()
    {
        const RegisterBankInfo &banks = *target.machine.subtarget->getRegBankInfo();
        Table &table = file.table(
            heading("banks", "RegBank", "BANK_") + " number=id",
            {"name:lower-key", "llvm_name:str", "max_size:value", "classes:" + classSet});
        for (unsigned id = 0; id < banks.getNumRegBanks(); id++) {
            const RegisterBank &bank = banks.getRegBank(id);
            Numbers covered;
            for (const TargetRegisterClass *rc : regs.regclasses())
                if (bank.covers(*rc))
                    covered.push_back(rc->getID());
            table.add({bank.getName(), bank.getName(), number(banks.getMaximumSize(id)),
                       numberList(covered)});
        }
    }

    // LLVM does not say how many modes there are, so take the highest that any subtarget reaches.
    unsigned countModes() const
    {
        std::vector<std::array<std::string, 3>> probes = {{target.triple, "", ""}};
        if (target.name == "x86")
            probes.push_back({"x86_64--linux-gnux32", "", ""});
        if (target.name == "amdgpu")
            for (const char *cpu : {"gfx90a", "gfx1100", "gfx1250"})
                for (const char *wave : {"+wavefrontsize32", "+wavefrontsize64"})
                    probes.push_back({target.triple, cpu, wave});
        unsigned highest = 0;
        for (const auto &[triple, cpu, features] : probes)
            highest = std::max(highest, Machine(triple, cpu, features)
                                            .subtarget->getHwMode(MCSubtargetInfo::HwMode_RegInfo));
        return highest + 1;
    }

    void addModeClasses()
    {
        const MCInstrInfo &instrs = *target.machine.subtarget->getInstrInfo();
        Table &table =
            file.table(target.name + "_mode_classes ModeClasses", {"classes:list(int16_t)"});
        for (unsigned mode = 0, count = countModes(); mode < count; mode++) {
            const int16_t *classes = instrs.getRegClassByHwModeTable(mode);
            table.add({numberList({classes, classes + instrs.*ModeTables::width})});
        }
    }

    const TargetContext &target;
    TableFile &file;
    const TargetRegisterInfo &regs;
    const std::string classSet;
    std::map<std::string, size_t> setNumbers;
};

const Topic topic("registers", [](const TargetContext &target, TableFile &file) {
    if (!target.isCommon())
        RegisterTables(target, file).addAll();
});

} // namespace
