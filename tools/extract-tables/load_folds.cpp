// The form that each X86 opcode takes when one of its sources is read straight from memory.
#include "topic.h"

#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/X86FoldTablesUtils.h"

#include <regex>

namespace llvm
{
struct X86FoldTableEntry {
    unsigned from, to;
    uint16_t flags;
};
const X86FoldTableEntry *lookupFoldTable(unsigned opcode, unsigned operand);
const X86FoldTableEntry *lookupBroadcastFoldTable(unsigned opcode, unsigned operand);
bool matchBroadcastSize(const X86FoldTableEntry &entry, unsigned bits);
} // namespace llvm

using namespace llvm;

namespace
{
struct Family {
    std::regex names;
    const char *cell;
};
} // namespace

static std::string familyOf(const std::vector<Family> &families, const std::string &name)
{
    for (const Family &family : families)
        if (std::regex_match(name, family.names))
            return family.cell;
    return "";
}

static std::string stall(const std::string &name)
{
    static const std::vector<Family> families = {
        {std::regex("CVTS[SD]2S[SD]rr|(RCP|R?SQRT)S[SD]r(_Int)?|ROUNDS[SD]ri"), "ALWAYS"},
        {std::regex("VGETMANTS[SDH]Zrri"), "GETMANT_OR_UNDEF"},
        {std::regex("V(CVTS[SDH]2S[SDH]|(RCP|R?SQRT)(14|28)?S[SDH]|(ROUND|GETEXP|RNDSCALE)S[SDH]|"
                    "REDUCES[SH])Z?r+i?(_Int)?"),
         "IF_UNDEF"},
        {std::regex("VGETMANTS[SDH]Zrrikz"), "GETMANT"},
        {std::regex("VFC?MULC[PS]HZ[0-9]*rr(kz)?"), "MULC"},
        {std::regex("VPERM(D|Q|PS|PD)(Y|Z|Z256)r[ri](kz)?"), "PERM"},
        {std::regex("VRANGE[PS][SD]Z[0-9]*rri(kz)?"), "RANGE"},
        {std::regex("VPMULLQZ[0-9]*rr(kz)?"), "MULLQ"},
        {std::regex("POPCNT(32|64)rr"), "POPCNT"},
        {std::regex("[LT]ZCNT(32|64)rr"), "LZCNT"},
    };
    return familyOf(families, name);
}

// Those that take a vector register but look only at its lowest element.
static std::string scalarBits(const std::string &name)
{
    static const std::string arithmetic = "ADD|SUB|MUL|DIV|MIN|MAX|CMP|FN?M(ADD|SUB)[0-9]*";
    const auto family = [](const std::string &type) {
        return std::regex("V?(" + arithmetic + "|R?SQRT|RCP|ROUND|RNDSCALE|U?COMI)" + type +
                          "4?Z?r.*_Int|V?CVTT?" + type + "2(S[SD]|U?SI(64)?)Z?r.*_Int|" +
                          "V(FIXUPIMM|FPCLASS|GETEXP|GETMANT|RANGE|REDUCE|SCALEF|" +
                          "(RCP|RSQRT)(14|28))" + type + "Z.*");
    };
    static const std::vector<Family> families = {
        {family("SS"), "32"},
        {family("SD"), "64"},
        {std::regex("V(" + arithmetic + ")SHZr.*_Int"), "16"},
    };
    return familyOf(families, name);
}

static unsigned broadcastBits(const X86FoldTableEntry *entry)
{
    for (const unsigned bits : {16U, 32U, 64U})
        if (entry && matchBroadcastSize(*entry, bits))
            return bits;
    return 0;
}

static void extractLoadFolds(const TargetContext &target, TableFile &file)
{
    if (target.name != "x86")
        return;
    const TargetInstrInfo &info = *target.machine.subtarget->getInstrInfo();
    file.include("gen/x86/opcodes.h");
    file.include("targets/x86/load_fold.h");
    Table &table = file.table("x86_load_folds X86LoadFold",
                              {"opcode:value(X86_)", "position:value", "loading:value(X86_)",
                               "broadcasting:value(X86_)", "broadcast_bits:value",
                               "align_log2:value", "scalar_bits:value", "stall:value(X86_STALL_)"});
    const auto nameOf = [&](const X86FoldTableEntry *entry) {
        return entry ? info.getName(entry->to).str() : "";
    };
    for (unsigned opcode = 0; opcode < info.getNumOpcodes(); opcode++) {
        const MCInstrDesc &desc = info.get(opcode);
        const std::string name = info.getName(opcode).str();
        for (unsigned at = desc.getNumDefs(); at < desc.getNumOperands(); at++) {
            const X86FoldTableEntry *load = lookupFoldTable(opcode, at);
            const X86FoldTableEntry *broadcast = lookupBroadcastFoldTable(opcode, at);
            if (load || broadcast)
                table.add({name, number(at), nameOf(load), nameOf(broadcast),
                           number(broadcastBits(broadcast)),
                           number(load ? (load->flags & TB_ALIGN_MASK) >> TB_ALIGN_SHIFT : 0),
                           scalarBits(name), stall(name)});
        }
    }
}

static const Topic topic("load_folds", extractLoadFolds);
