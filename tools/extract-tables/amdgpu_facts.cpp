// AMDGPU's named operands, related opcodes and other facts that no MCInstrDesc holds. LLVM installs
// no header for the functions that know them, so they are declared here as its archives define
// them.
#include "topic.h"

#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

#include <map>

namespace llvm
{
class SIInstrInfo : public TargetInstrInfo
{
  public:
    int pseudoToMCOpcode(int) const;
};

class GCNSubtarget : public TargetSubtargetInfo
{
  public:
    bool zeroesHigh16BitsOfDest(unsigned) const;
};

namespace AMDGPU
{
enum class OpName : uint8_t;
enum class FPType {
    None,
    FP4,
    FP8
};

struct MIMGInfo {
    uint16_t opcode, base;
    uint8_t encoding, dataDwords, addressDwords, addressOperands;
};

struct MIMGBaseOpcodeInfo {
    int base;
    bool store, atomic, atomicX2, sampler, gather4;
    uint8_t extraArgs;
    bool gradients, g16, coordinates, lod;
};

struct MIMGDimInfo {
    int dim;
    uint8_t coordinates, gradients;
};

OpName getOperandIdxName(uint16_t, int16_t);
int16_t getNamedOperandIdx(uint16_t, OpName);
int getVOPe32(uint16_t);
int getCommuteRev(uint16_t);
int getCommuteOrig(uint16_t);
int getSOPKOp(uint16_t);
int getBasicFromSDWAOp(uint16_t);
int getFlatScratchInstSSfromSV(uint16_t);
int getMFMAEarlyClobberOp(uint16_t);
bool isTrue16Inst(unsigned);
bool getMAIIsDGEMM(unsigned);
bool getMAIIsGFX940XDL(unsigned);
bool getWMMAIsXDL(unsigned);
bool getSMEMIsBuffer(unsigned);
FPType getFPDstSelType(unsigned);
const MIMGInfo *getMIMGInfo(unsigned);
const MIMGBaseOpcodeInfo *getMIMGBaseOpcode(unsigned);
const MIMGDimInfo *getMIMGDimInfoByEncoding(uint8_t);
int getMIMGOpcode(unsigned, unsigned, unsigned, unsigned);
} // namespace AMDGPU
} // namespace llvm

using namespace llvm;
using namespace llvm::AMDGPU;

// LLVM keeps operand names only as numbers, so each is identified by an opcode that has it. The
// names follow the opcode's operands in order; "-" skips one.
static const char *const witnesses[][2] = {
    {"V_FMA_F16_gfx9_e64",
     "vdst src0_modifiers src0 src1_modifiers src1 src2_modifiers src2 clamp omod op_sel"},
    {"V_ADD_F32_sdwa", "- - - - - - - dst_sel dst_unused src0_sel src1_sel"},
    {"V_MOV_B32_dpp_gfx10", "- - - dpp_ctrl - - bound_ctrl fi"},
    {"V_DUAL_ADD_F32_e32_X_ADD_F32_e32_gfx11", "- - src0X vsrc1X src0Y vsrc1Y"},
    {"V_CVT_F32_FP8_OP_SEL_e64", "- - byte_sel"},
    {"V_MFMA_F32_4X4X1F32_e64", "- - - - cbsz - blgp"},
    {"V_WMMA_F32_16X16X128_F8F6F4_f8_f8_w32_twoaddr", "- - - - - matrix_a_fmt matrix_b_fmt"},
    {"V_WRITELANE_B32", "- - - vdst_in"},
    {"V_MADAK_F32", "- - - imm"},
    {"S_MOVK_I32", "sdst simm16"},
    {"S_STORE_DWORD_IMM", "sdata sbase"},
    {"BUFFER_ATOMIC_ADD_OFFEN_RTN", "vdata vdata_in vaddr srsrc soffset offset cpol"},
    {"BUFFER_LOAD_DWORD_OFFEN", "- - - - - - swz"},
    {"GLOBAL_LOAD_DWORD_SADDR", "- saddr"},
    {"DS_WRITE2_B32", "addr data0 data1 offset0 offset1 gds"},
    {"DS_PARAM_LOAD", "- - - waitvdst waitvsrc"},
    {"IMAGE_SAMPLE_V4_V2", "- - - ssamp"},
    {"IMAGE_SAMPLE_V4_V2_gfx12", "- vaddr0 - rsrc samp dmask dim - - r128 a16 tfe lwe d16"},
};

static const char *const families[][2] = {
    {"GFX6", "tahiti"},   {"GFX8", "tonga"},    {"GFX9", "gfx900"},
    {"GFX90A", "gfx90a"}, {"GFX940", "gfx942"}, {"GFX10", "gfx1010"},
    {"GFX11", "gfx1100"}, {"GFX12", "gfx1200"}, {"GFX1250", "gfx1250"},
};

// Gives equal rows one number.
class SharedRows
{
  public:
    explicit SharedRows(Table &table) : table(table)
    {
    }

    int64_t numberOf(const Cells &row)
    {
        const auto [entry, added] = known.try_emplace(row, known.size());
        if (added)
            table.add(row);
        return entry->second;
    }

  private:
    Table &table;
    std::map<Cells, int64_t> known;
};

static unsigned findOpcode(const MCInstrInfo &instrs, StringRef name)
{
    for (unsigned opcode = 0; opcode < instrs.getNumOpcodes(); opcode++) {
        if (instrs.getName(opcode) == name)
            return opcode;
    }
    reportFatalUsageError("no AMDGPU opcode " + name);
}

static std::vector<OpName> extractNames(const MCInstrInfo &instrs, TableFile &file)
{
    Table &table = file.table("amdgpu_operand_names - enum=GCN_NAME_", {":key"});
    std::vector<OpName> names;
    for (const auto &[opcode, spellings] : witnesses) {
        int16_t position = 0;
        for (const StringRef spelling : split(spellings, ' ')) {
            const OpName name = getOperandIdxName(findOpcode(instrs, opcode), position++);
            if (spelling == "-")
                continue;
            if (is_contained(names, name))
                reportFatalUsageError("operand " + spelling + " has moved in " + opcode);
            names.push_back(name);
            table.add({spelling.str()});
        }
    }
    return names;
}

static std::string traitsOf(const std::deque<Machine> &machines, const MCInstrDesc &desc)
{
    const unsigned opcode = desc.getOpcode();
    const auto *gfx8 = static_cast<const GCNSubtarget *>(machines[1].subtarget);
    const auto *gfx9 = static_cast<const GCNSubtarget *>(machines[2].subtarget);
    const std::pair<const char *, bool> all[] = {
        {"TRUE16", isTrue16Inst(opcode)},
        {"DGEMM", getMAIIsDGEMM(opcode)},
        {"GFX940_XDL", getMAIIsGFX940XDL(opcode)},
        {"WMMA_XDL", getWMMAIsXDL(opcode)},
        {"FP8_DST_SEL", getFPDstSelType(opcode) == FPType::FP8},
        {"FP4_DST_SEL", getFPDstSelType(opcode) == FPType::FP4},
        {"SMEM_BUFFER", getSMEMIsBuffer(opcode)},
        {"FOUR_BYTES", desc.getSize() == 4},
        {"CLEARS_HIGH_HALF_ON_GFX8", gfx8->zeroesHigh16BitsOfDest(opcode)},
        {"CLEARS_HIGH_HALF_UP_TO_GFX9", gfx9->zeroesHigh16BitsOfDest(opcode)},
    };
    Cells traits;
    for (const auto &[name, holds] : all) {
        if (holds)
            traits.push_back(name);
    }
    return list(traits);
}

static std::string missingFrom(const std::deque<Machine> &machines, const MCInstrDesc &desc)
{
    const uint64_t saluOrValu = 3;
    Cells missing;
    for (size_t i = 0; i < machines.size() && (desc.TSFlags & saluOrValu); i++) {
        const auto *instrs =
            static_cast<const SIInstrInfo *>(machines[i].subtarget->getInstrInfo());
        if (instrs->pseudoToMCOpcode(static_cast<int>(desc.getOpcode())) < 0)
            missing.push_back(families[i][0]);
    }
    return list(missing);
}

static Cells imageRow(unsigned opcode)
{
    const MIMGInfo *info = getMIMGInfo(opcode);
    if (!info)
        return Cells(7);
    const MIMGBaseOpcodeInfo *base = getMIMGBaseOpcode(opcode);
    return {number(info->addressDwords),
            number(info->addressOperands),
            number(base->extraArgs),
            number(base->coordinates),
            number(base->lod),
            number(base->gradients),
            number(base->g16)};
}

static void extractFacts(const TargetContext &target, const MCInstrInfo &instrs, TableFile &file)
{
    const size_t pageSize = 128; // GCN_FACTS_PAGE
    const std::vector<OpName> names = extractNames(instrs, file);
    std::deque<Machine> machines;
    for (const auto &[family, cpu] : families)
        machines.emplace_back(target.triple, cpu);

    SharedRows images(file.table("amdgpu_images GcnImageInfo",
                                 {"vaddr_dwords:value", "vaddr_operands:value", "extra_args:value",
                                  "has_coordinates:value", "has_lod:value", "has_gradients:value",
                                  "has_g16_gradients:value"}));
    SharedRows facts(file.table("amdgpu_facts GcnFacts",
                                {"image:value", "missing_from:flags(GCN_FAMILY_)",
                                 "traits:flags(GCN_TRAIT_)", "positions:list(uint8_t)"}));
    Table &pages = file.table("amdgpu_facts_pages GcnFactsPage", {"rows:list(uint16_t)"});
    std::vector<int64_t> page;
    for (unsigned opcode = 0; opcode < instrs.getNumOpcodes(); opcode++) {
        std::vector<int64_t> positions;
        positions.reserve(std::size(names));
        for (const OpName name : names)
            positions.push_back(getNamedOperandIdx(opcode, name) + 1);
        const MCInstrDesc &desc = instrs.get(opcode);
        page.push_back(
            facts.numberOf({number(images.numberOf(imageRow(opcode))), missingFrom(machines, desc),
                            traitsOf(machines, desc), numberList(positions)}));
        if (page.size() == pageSize || opcode + 1 == instrs.getNumOpcodes())
            pages.add({numberList(std::exchange(page, {}))});
    }
}

static int commutedForm(uint16_t opcode)
{
    const int reversed = getCommuteRev(opcode);
    return reversed >= 0 ? reversed : getCommuteOrig(opcode);
}

// The encodings are numbered by name, which puts each generation's NSA right after its default.
static int contiguousForm(uint16_t opcode)
{
    const unsigned gfx10Nsa = 1, gfx11Nsa = 3;
    const MIMGInfo *info = getMIMGInfo(opcode);
    if (!info || (info->encoding != gfx10Nsa && info->encoding != gfx11Nsa))
        return -1;
    const unsigned dwords = info->addressDwords > 12 ? 16 : info->addressDwords;
    return getMIMGOpcode(info->base, info->encoding - 1, info->dataDwords, dwords);
}

static void extractForms(const MCInstrInfo &instrs, TableFile &file)
{
    const std::pair<std::string, int (*)(uint16_t)> forms[] = {
        {"e32", getVOPe32},
        {"commuted", commutedForm},
        {"sopk", getSOPKOp},
        {"plain", getBasicFromSDWAOp},
        {"scalar_addr", getFlatScratchInstSSfromSV},
        {"untied", getMFMAEarlyClobberOp},
        {"contiguous", contiguousForm},
    };
    for (const auto &[name, formOf] : forms) {
        Table &table = file.table("amdgpu_" + name + "_forms GcnOpcodePair",
                                  {"from:value(AMDGPU_)", "to:value(AMDGPU_)"});
        for (unsigned opcode = 0; opcode < instrs.getNumOpcodes(); opcode++) {
            const unsigned form = formOf(opcode);
            if (form < instrs.getNumOpcodes() && form != opcode)
                table.add({instrs.getName(opcode).str(), instrs.getName(form).str()});
        }
    }
}

static void extractOpcodeFacts(const TargetContext &target, TableFile &file)
{
    if (target.name != "amdgpu")
        return;
    const MCInstrInfo &instrs = *target.machine.subtarget->getInstrInfo();
    file.include("targets/amdgpu/opcode_facts.h");
    extractFacts(target, instrs, file);
    extractForms(instrs, file);

    Table &dims =
        file.table("amdgpu_image_dims GcnImageDim", {"coordinates:value", "gradients:value"});
    for (uint8_t code = 0; getMIMGDimInfoByEncoding(code); code++) {
        const MIMGDimInfo *dim = getMIMGDimInfoByEncoding(code);
        dims.add({number(dim->coordinates), number(dim->gradients)});
    }
}

static const Topic topic("opcode_facts", extractOpcodeFacts);
