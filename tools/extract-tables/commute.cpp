// How each commutable X86 and PowerPC opcode is commuted, where the usual rule does not hold.
#include "topic.h"

#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

#include <map>
#include <regex>

namespace llvm
{
struct X86InstrFMA3Group {
    uint16_t forms[3];
    uint16_t attributes; // bit 0: the upper elements pass through from the first source
};
const X86InstrFMA3Group *getFMA3Group(unsigned opcode, uint64_t flags);
namespace PPC
{
int getAltVSXFMAOpcode(uint16_t opcode);
}
} // namespace llvm

using namespace llvm;

namespace
{
// `other` is a replacement for the whole name.
struct Family {
    std::regex names;
    const char *kind;
    unsigned width;
    const char *other;
};

struct Rule {
    std::string kind = "PLAIN";
    unsigned width = 0, sources = 0;
    Cells others;
};

struct Masking {
    bool isMasked, merges;
};
} // namespace

static const std::vector<Family> &x86Families()
{
    static const std::vector<Family> families = {
        {std::regex("SHLD(16rri8.*)"), "DOUBLE_SHIFT", 16, "SHRD$1"},
        {std::regex("SHLD(32rri8.*)"), "DOUBLE_SHIFT", 32, "SHRD$1"},
        {std::regex("SHLD(64rri8.*)"), "DOUBLE_SHIFT", 64, "SHRD$1"},
        {std::regex("SHRD(16rri8.*)"), "DOUBLE_SHIFT", 16, "SHLD$1"},
        {std::regex("SHRD(32rri8.*)"), "DOUBLE_SHIFT", 32, "SHLD$1"},
        {std::regex("SHRD(64rri8.*)"), "DOUBLE_SHIFT", 64, "SHLD$1"},
        {std::regex("PFSUBrr"), "OPCODE", 0, "PFSUBRrr"},
        {std::regex("PFSUBRrr"), "OPCODE", 0, "PFSUBrr"},
        {std::regex("VPERMI2(.*r[rm]b?(kz)?)"), "OPCODE", 0, "VPERMT2$1"},
        {std::regex("VPERMT2(.*r[rm]b?(kz)?)"), "OPCODE", 0, "VPERMI2$1"},
        {std::regex("(V?)MOVHLPSrr"), "HIGH_HALVES", 0, "$1UNPCKHPDrr"},
        {std::regex("(V?)UNPCKHPDrr"), "HIGH_HALVES", 0, "$1MOVHLPSrr"},
        {std::regex("VMOVHLPSZrr"), "HIGH_HALVES", 0, "VUNPCKHPDZ128rr"},
        {std::regex("VUNPCKHPDZ128rr"), "HIGH_HALVES", 0, "VMOVHLPSZrr"},
        {std::regex("V?BLENDPDrri"), "BLEND", 2, nullptr},
        {std::regex("(V?BLENDPS|VBLENDPDY|VPBLENDD)rri"), "BLEND", 4, nullptr},
        {std::regex("(V?PBLENDWY?|VBLENDPSY|VPBLENDDY)rri"), "BLEND", 8, nullptr},
        {std::regex("(V?)MOVSDrr"), "SCALAR_MOVE", 2, "$1BLENDPDrri"},
        {std::regex("(V?)MOVSSrr"), "SCALAR_MOVE", 4, "$1BLENDPSrri"},
        {std::regex("SHUFPDrri"), "SHUFFLE_PD", 0, "MOVSDrr"},
        {std::regex("V?INSERTPSZ?rri"), "INSERT_PS", 0, nullptr},
        {std::regex("V?PCLMULQDQ.*rri"), "CARRYLESS", 0, nullptr},
        {std::regex("VPERM2[FI]128rri"), "LANES", 0, nullptr},
        {std::regex("CMOV(16|32|64)rr(_ND)?"), "CONDITION", 0, nullptr},
        {std::regex("VPCMPU?[BWDQ]Z[0-9]*rrik?"), "INT_COMPARE", 0, nullptr},
        {std::regex("VPCOMU?[BWDQ]ri"), "XOP_COMPARE", 0, nullptr},
        {std::regex("V?CMP[SP][SD]Y?rri"), "SSE_COMPARE", 0, nullptr},
        {std::regex("VCMP([SP][SDH]|BF16)Z[0-9]*rrik?"), "EVEX_COMPARE", 0, nullptr},
        {std::regex("VPTERNLOG.*"), "TERNARY_LOGIC", 0, nullptr},
    };
    return families;
}

static unsigned positions(unsigned first, unsigned second)
{
    return 1U << first | 1U << second;
}

static unsigned threeSources(const MCInstrDesc &desc, Masking masking, bool keepsFirst)
{
    const unsigned second = masking.isMasked ? 3 : 2;
    const bool loadsThird = desc.operands()[second + 1].OperandType == MCOI::OPERAND_MEMORY;
    return (masking.merges || keepsFirst ? 0 : 1U << 1) | 1U << second |
           (loadsThird ? 0 : 1U << (second + 1));
}

static unsigned twoSources(const MCInstrDesc &desc, const std::string &name, Masking masking)
{
    static const std::regex accumulates("(VPDP[BW]|VPMADD52|VFMADDC[PS]H).*");
    const unsigned first = desc.getNumDefs();
    if (std::regex_match(name, accumulates))
        return masking.isMasked ? positions(3, 4) : positions(2, 3);
    if (!masking.isMasked)
        return positions(first, first + 1);
    if (desc.getOperandConstraint(first, MCOI::TIED_TO) < 0)
        return positions(first + 1, first + 2);
    return masking.merges ? positions(first + 2, first + 3) : positions(first, first + 2);
}

static Rule x86Rule(const TargetInstrInfo &info, unsigned opcode, Masking masking)
{
    const MCInstrDesc &desc = info.get(opcode);
    const std::string name = info.getName(opcode).str();
    Rule rule;
    if (const X86InstrFMA3Group *group = getFMA3Group(opcode, desc.TSFlags)) {
        rule.kind = "FMA";
        rule.sources = threeSources(desc, masking, group->attributes & 1);
        for (const uint16_t form : group->forms)
            rule.others.push_back(info.getName(form).str());
        return rule;
    }
    for (const Family &family : x86Families()) {
        if (!std::regex_match(name, family.names))
            continue;
        rule.kind = family.kind;
        rule.width = family.width;
        if (family.other)
            rule.others.push_back(std::regex_replace(name, family.names, family.other));
    }
    rule.sources = rule.kind == "TERNARY_LOGIC" ? threeSources(desc, masking, false)
                                                : twoSources(desc, name, masking);
    return rule;
}

static void extractX86(const TargetInstrInfo &info, TableFile &file)
{
    std::map<std::string, uint64_t> flags;
    for (unsigned opcode = 0; opcode < info.getNumOpcodes(); opcode++)
        flags[info.getName(opcode).str()] = info.get(opcode).TSFlags;
    // The installed headers do not name these bits, but opcodes that differ in nothing else do.
    const uint64_t maskBit = flags["VADDPSZrrk"] ^ flags["VADDPSZrr"];
    const uint64_t zeroingBit = flags["VADDPSZrrkz"] ^ flags["VADDPSZrrk"];

    file.include("gen/x86/opcodes.h");
    file.include("targets/x86/commute_rules.h");
    Table &table = file.table("x86_swap_rules X86SwapRule",
                              {"opcode:value(X86_)", "kind:value(X86_SWAP_)", "sources:value",
                               "is_masked:value", "width:value", "others[0]:value(X86_)",
                               "others[1]:value(X86_)", "others[2]:value(X86_)"});
    for (unsigned opcode = 0; opcode < info.getNumOpcodes(); opcode++) {
        const MCInstrDesc &desc = info.get(opcode);
        if (!desc.isCommutable())
            continue;
        const bool isMasked = desc.TSFlags & maskBit;
        Rule rule = x86Rule(info, opcode, {isMasked, isMasked && !(desc.TSFlags & zeroingBit)});
        if (rule.kind == "PLAIN" &&
            rule.sources == positions(desc.getNumDefs(), desc.getNumDefs() + 1))
            continue;
        rule.others.resize(3);
        table.add({info.getName(opcode).str(), rule.kind, hex(rule.sources), number(isMasked),
                   number(rule.width), rule.others[0], rule.others[1], rule.others[2]});
    }
}

// These multiply-adds overwrite their addend, which comes before the two factors.
static void extractPowerPC(const TargetInstrInfo &info, TableFile &file)
{
    file.include("gen/ppc/opcodes.h");
    file.include("targets/ppc/commute_rules.h");
    Table &table =
        file.table("ppc_swap_rules PpcSwapRule", {"opcode:value(PPC_)", "first_source:value"});
    for (unsigned opcode = 0; opcode < info.getNumOpcodes(); opcode++)
        if (PPC::getAltVSXFMAOpcode(opcode) != -1)
            table.add({info.getName(opcode).str(), number(2)});
}

static void extractCommute(const TargetContext &target, TableFile &file)
{
    if (target.name == "x86")
        extractX86(*target.machine.subtarget->getInstrInfo(), file);
    else if (target.name == "ppc")
        extractPowerPC(*target.machine.subtarget->getInstrInfo(), file);
}

static const Topic topic("commute", extractCommute);
