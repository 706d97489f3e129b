/* What has changed in AMDGPU's MIR since older releases. */
#include "gen/amdgpu/older_classes.h"
#include "targets/amdgpu/func_info.h"
#include "targets/amdgpu/instr_info.h"
#include "targets/amdgpu/target.h"

static const RenameRule opcode_rules[] = {
    {RELEASE_11, "^V_(ADD|SUB|SUBREV)_\\KI32(?=_(e32|e64|sdwa|dpp)$)", "CO_U32", true},
    {RELEASE_11, "^V_(ADD|SUB)_I32\\K_gfx9$", "", false},
    /* Instructions that have only the 64-bit encoding went without the suffix. */
    {RELEASE_11,
     "^V_(MAD_|FMA_|BF[EI]_|ALIGN|(MIN|MAX|MED|ADD|X?OR)3|M?Q?SAD|DIV_|CUBE|LERP|PERM|TRIG|MFMA|XAD"
     "|ACCVGPR|LSHL_(ADD|OR)|ADD_LSHL|AND_OR|CVT_PK_U8|MUL_(LO|HI)_[IU]32$|(ADD|SUB)_I\\d\\d$"
     "|(ADD|MUL|MIN|MAX|LDEXP)_F64|[AL]SH[LR](REV)?_[BI]64)\\w*\\K",
     "_e64", false},
    {RELEASE_14, "^S_SETPC_B64_return\\K_gfx$", "", false},
    {RELEASE_14, "_ATOMIC_\\KFMAX_X2", "MAX_F64", false},
    {RELEASE_14, "_ATOMIC_\\KFMIN_X2", "MIN_F64", false},
    {RELEASE_19, "^G_AMDGPU_\\KINTRIN_(?=BVH)", "", false},
    {RELEASE_19, "^V_CNDMASK_B16\\K", "_fake16", false},
    {RELEASE_19, "^V_INTERP_\\w+_F16_F32_inreg\\K$", "_fake16", false},
    /* All but these "t16" instructions worked on whole 32-bit registers. */
    {RELEASE_19,
     "^V_(?!(ADD|SUB|SUBREV|MUL|MIN|MAX|CEIL|FLOOR|TRUNC|RNDNE|FRACT|FREXP_MANT|SIN|COS|EXP|LOG|RCP"
     "|RSQ|SQRT)_F16|(MOV|NOT)_B16|CVT_I32_I16|CVT_U32_U16|SAT_PK)\\w+\\K_t16",
     "_fake16", true},
};

static const RenameRule opcode_rules_back[] = {
    {RELEASE_11, "^V_(ADD|SUB|SUBREV)_\\KCO_U32", "I32", false},
    {RELEASE_11, "^V_(MAD|FMA)_(LEGACY_)?F\\d\\d(_gfx9)?\\K_e64$", "", false},
};

static const Renamed classes[] = {{RELEASE_9, "sreg_128", "sgpr_128"}};

static const Renamed masks[] = {
    {RELEASE_14, "csr_amdgpu_highregs", "csr_amdgpu"},
    {RELEASE_14, "csr_amdgpu_highregs_with_agprs", "csr_amdgpu_gfx90ainsts"},
    {RELEASE_14, "csr_amdgpu_si_gfx_with_agprs", "csr_amdgpu_si_gfx_gfx90ainsts"},
    {RELEASE_14, "csr_amdgpu_allvgprs", "amdgpu_allvgprs"},
    {RELEASE_14, "csr_amdgpu_allagprs", "amdgpu_allagprs"},
    {RELEASE_14, "csr_amdgpu_allvectorregs", "amdgpu_allvectorregs"},
    {RELEASE_14, "csr_amdgpu_allallocatablesregs", "amdgpu_allallocatablesregs"},
};

static const Renamed custom_memory[] = {
    {RELEASE_14, "BufferResource", ""},
    {RELEASE_14, "ImageResource", ""},
    {RELEASE_12, "TargetCustom7", ""},
    {RELEASE_12, "TargetCustom8", ""},
};

#define OLD(until, opcode, text)                                                                   \
    {                                                                                              \
        RELEASE_##until, AMDGPU_##opcode,                                                          \
        {                                                                                          \
            .operands = text                                                                       \
        }                                                                                          \
    }

static const OlderLayout layouts[] = {
    /* Without the exit code, the clamp bit or the source modifiers. */
    OLD(8, S_ENDPGM, ""),
    OLD(8, V_ADD_CO_U32_e64, "abcd"),
    OLD(8, V_SUB_CO_U32_e64, "abcd"),
    OLD(8, V_SUBREV_CO_U32_e64, "abcd"),
    OLD(8, V_ADDC_U32_e64, "abcde"),
    OLD(8, V_SUBB_U32_e64, "abcde"),
    OLD(8, V_SUBBREV_U32_e64, "abcde"),
    OLD(8, V_ADD_U32_e64, "abc"),
    OLD(8, V_SUB_U32_e64, "abc"),
    OLD(8, V_SUBREV_U32_e64, "abc"),
    OLD(8, V_CNDMASK_B32_e64, "acef"),
    OLD(14, BUFFER_WBL2, ""),
    OLD(14, V_DOT2C_I32_I16_e64, "aceg"),
    OLD(14, V_DOT4C_I32_I8_e64, "aceg"),
    OLD(14, V_DOT8C_I32_I4_e64, "aceg"),
    OLD(19, V_CMPX_CLASS_F16_nosdst_e64, "abd"),
    OLD(19, V_CMPX_CLASS_F32_nosdst_e64, "abd"),
    OLD(19, V_CMPX_CLASS_F64_nosdst_e64, "abd"),
    OLD(19, V_CMP_CLASS_F16_fake16_e64, "abce"),
    /* Without op_sel, or with it where it selected nothing. */
    OLD(14, V_FMA_F16_gfx9_e64, "abcdefghi"),
    OLD(14, V_MAX3_F16_e64, "abcdefghi"),
    OLD(14, V_MED3_F16_e64, "abcdefghi"),
    OLD(14, V_MIN3_F16_e64, "abcdefghi"),
    OLD(19, V_MAXMIN_F16_e64, "abcdefghi"),
    OLD(19, V_MINMAX_F16_e64, "abcdefghi"),
    OLD(19, V_MAXIMUM_F16_e64, "abcdefg"),
    OLD(19, V_MINIMUM_F16_e64, "abcdefg"),
    OLD(19, V_FMAC_F16_fake16_e64, "abcdefghi-"),
    OLD(19, V_DOT4_I32_I8, "abcdefgh??ij"),
    OLD(19, V_DOT4_I32_IU8, "abcdefgh??ij"),
    OLD(19, V_DOT4_U32_U8, "abcdefgh??ij"),
    OLD(19, V_DOT8_I32_I4, "abcdefgh??ij"),
    OLD(19, V_DOT8_I32_IU4, "abcdefgh??ij"),
    OLD(19, V_DOT8_U32_U4, "abcdefgh??ij"),
    {RELEASE_19,
     AMDGPU_V_SET_INACTIVE_B32,
     {.refusal = "it now takes the mask of the active lanes, which the old code does not keep"}},
};

/* What stood in the place of cpol, whose bits 0, 1 and 2 are glc, slc and dlc. A buffer instruction
 * also had a tfe operand there, which is now part of its opcode. */
static const char *cache_operands(const InstrDesc *desc, Release release)
{
    GcnFlags flags = desc->target_flags;
    bool is_atomic = flags & (GCN_ATOMIC_RET | GCN_ATOMIC_NO_RET), has_dlc = release >= RELEASE_9;
    bool has_tfe = (flags & GCN_BUFFER) && !is_atomic && !(flags & GCN_VALU);
    if (release >= RELEASE_14)
        return has_tfe ? "=-" : "=";
    if (flags & GCN_IMAGE)
        return gcn_has_operand(desc->opcode, GCN_NAME_dim) ? "201" : "01";
    if (flags & GCN_SMRD)
        return is_atomic ? (has_dlc ? "2" : "") : has_dlc ? "02" : "0";
    if (is_atomic)
        return (flags & GCN_ATOMIC_RET) && release >= RELEASE_12 ? "01" : "1";
    return has_tfe ? (has_dlc ? "01-2" : "01-") : has_dlc ? "012" : "01";
}

static bool memory_layout(const InstrDesc *desc, Release release, Layout *layout)
{
    int cpol = gcn_position(desc->opcode, GCN_NAME_cpol);
    if (release > RELEASE_14 || cpol <= 0 || desc->num_operands > 'z' - 'a' + 1 ||
        !(desc->target_flags & (GCN_VMEM | GCN_SMRD)))
        return false;
    const char *cache = cache_operands(desc, release);
    if (!strcmp(cache, "="))
        return false;
    int swz = release < RELEASE_11 ? gcn_position(desc->opcode, GCN_NAME_swz) : -1;
    int a16 = release < RELEASE_11 ? gcn_position(desc->opcode, GCN_NAME_a16) : -1;
    *layout = (Layout){.packed = (uint8_t)cpol};
    /* An atomic that returns a value has glc set. */
    layout->implied_bits = (desc->target_flags & GCN_ATOMIC_RET) && !strpbrk(cache, "0=");
    char *next = layout->operands;
    for (int at = 0; at < desc->num_operands; at++) {
        if (at != cpol && at != swz && at != a16)
            *next++ = (char)('a' + at);
        for (const char *slot = cache; at == cpol && *slot; slot++)
            *next++ = (char)(*slot == '=' ? 'a' + at : *slot);
    }
    return true;
}

static const GainedOperand gained_operands[] = {
    {RELEASE_9, ANY_OPCODE, AMDGPU_MODE, false},
    {RELEASE_9, ANY_OPCODE, AMDGPU_MODE, true},
    {RELEASE_14, AMDGPU_S_GETREG_B32, AMDGPU_MODE, false},
    {RELEASE_14, AMDGPU_S_TTRACEDATA, AMDGPU_M0, false},
    {RELEASE_19, AMDGPU_S_QUADMASK_B32, AMDGPU_SCC, true},
    {RELEASE_19, AMDGPU_S_QUADMASK_B64, AMDGPU_SCC, true},
};

static const GainedKey gained_keys[] = {
    {RELEASE_19, "numWaveDispatchSGPRs", false},
    {RELEASE_19, "numWaveDispatchVGPRs", false},
    {RELEASE_19, "maxMemoryClusterDWords", false},
    {RELEASE_19, "hasInitWholeWave", false},
    {RELEASE_19, "dynamicVGPRBlockSize", false},
    {RELEASE_19, "scratchReservedForDynamicVGPRs", false},
    {RELEASE_19, "numKernargPreloadSGPRs", false},
    {RELEASE_19, "isWholeWaveFunction", false},
    {RELEASE_14, "gdsSize", false},
    {RELEASE_14, "isChainFunction", false},
    {RELEASE_14, "bytesInStackArgArea", false},
    {RELEASE_14, "returnsVoid", false},
    {RELEASE_14, "LDSKernelId", true},
    {RELEASE_14, "psInputAddr", false},
    {RELEASE_14, "psInputEnable", false},
    {RELEASE_14, "vgprForAGPRCopy", true},
    {RELEASE_14, "sgprForEXECCopy", false},
    {RELEASE_14, "longBranchReservedReg", false},
};

const DialectHooks amdgpu_dialect_hooks = {
    .opcode_rules = ROWS(opcode_rules),
    .opcode_rules_back = ROWS(opcode_rules_back),
    .classes = ROWS(classes),
    .masks = ROWS(masks),
    .custom_memory = ROWS(custom_memory),
    .classes_14 = {amdgpu_classes_14, AMDGPU_CLASSES_14_COUNT},
    .classes_19 = {amdgpu_classes_19, AMDGPU_CLASSES_19_COUNT},
    .layouts = ROWS(layouts),
    .family_layout = memory_layout,
    .gained_operands = ROWS(gained_operands),
    .gained_keys = ROWS(gained_keys),
    .dropped_key = &amdgpu_scratch_wave_offset_field,
    .opens_frame = {AMDGPU_ADJCALLSTACKUP},
    .closes_frame = {AMDGPU_ADJCALLSTACKDOWN},
};
