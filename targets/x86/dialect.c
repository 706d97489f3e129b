/* What has changed in X86's MIR since older releases. */
#include "gen/x86/older_classes.h"
#include "gen/x86/opcodes.h"
#include "targets/x86/target.h"

/* Most of these made the letters at the end of a name spell out its operands. */
static const RenameRule opcode_rules[] = {
    {RELEASE_12, "^L?RETI?\\KQ$", "64", false},
    {RELEASE_12, "^L?RETI?\\KL$", "32", false},
    {RELEASE_12, "^L?RETI?\\KW$", "16", false},
    {RELEASE_14, "^Int_MemBarrier$", "MEMBARRIER", false},
    {RELEASE_14, "^ADD(16|32)ri\\K8_DB$", "_DB", false},
    {RELEASE_14, "^ADD64ri\\K8_DB$", "32_DB", false},
    {RELEASE_14, "^PUSH\\Ki16$", "16i", false},
    {RELEASE_14, "^PUSH\\Ki32$", "32i", false},
    {RELEASE_14, "^MMX_MOVD64from64\\Krm$", "mr", false},
    {RELEASE_14, "^V?CMPS[SDH]Z?r[rm]\\K(?!i)", "i", false},
    {RELEASE_14, "^V?ROUND[A-Z]+[rm]\\K", "i", false},
    {RELEASE_14, "^VP?BLENDV[A-Z]+r[rm]\\K$", "r", false},
    {RELEASE_14, "^VBROADCAST[FI]128\\K$", "rm", false},
    {RELEASE_14, "^VPERM[IT]2(P[SD]|[BWDQ])\\K(?!Z)", "Z", false},
    {RELEASE_19, "_Intk$", "k_Int", false},
    {RELEASE_19, "_Intkz$", "kz_Int", false},
    {RELEASE_19, "^K[A-Z]+\\Krr$", "kk", false},
    {RELEASE_19, "^KSHIFT[A-Z]+\\Kri$", "ki", false},
    {RELEASE_19, "^VPMOV.2MZ\\d*\\Krr$", "kr", false},
    {RELEASE_19, "^VPMOVM2.Z\\d*\\Krr$", "rk", false},
    {RELEASE_19, "^V?AESKEYGENASSIST\\K128", "", false},
    {RELEASE_19, "^V(EXTRACT|INSERT)[FI]\\d+\\Kx", "X", false},
    {RELEASE_19, "^VBROADCAST[FI]64X2Z\\K128", "256", false},
    {RELEASE_19, "^VBROADCAST[FI]\\d+X\\d\\K(?=rm)", "Z", false},
    {RELEASE_19,
     "^(V|MMX_)?(AESKEYGEN|EXTRACT|INSERT|PEXTR|PINSR|PCLMUL|PCMP[EI]STR|PERM2|SM3RNDS)"
     "[A-Z0-9]*(rr|rm|mr)\\K",
     "i", false},
    {RELEASE_19, "^VRNDSCALES.Z\\K", "r", false},
    {RELEASE_19, "^VRNDSCALES.Zr[rm]\\K", "i", false},
    {RELEASE_19, "^VFPCLASS[A-Z0-9]+\\Kr", "", false},
    {RELEASE_19, "^VFPCLASS[A-Z0-9]+(r|mb?)\\K", "i", false},
    {RELEASE_19, "^VPCMPU?[DQ]Z\\d*rm\\Kib", "bi", false},
    {RELEASE_19, "^VPDP[A-Z0-9]+\\K", "r", false},
};

/* BSF and BSR now say that they keep the destination when the source is zero. */
#define SCANS(form, operands)                                                                      \
    {RELEASE_19, X86_BSF##form, {operands, 0, 0, nullptr}},                                        \
    {                                                                                              \
        RELEASE_19, X86_BSR##form,                                                                 \
        {                                                                                          \
            operands, 0, 0, nullptr                                                                \
        }                                                                                          \
    }

static const OlderLayout layouts[] = {
    SCANS(16rr, "ac"),     SCANS(32rr, "ac"),     SCANS(64rr, "ac"),
    SCANS(16rm, "acdefg"), SCANS(32rm, "acdefg"), SCANS(64rm, "acdefg"),
};

static const GainedOperand gained_operands[] = {
    {RELEASE_9, ANY_OPCODE, X86_MXCSR, false},   {RELEASE_9, ANY_OPCODE, X86_FPCW, false},
    {RELEASE_14, X86_STMXCSR, X86_MXCSR, false}, {RELEASE_14, X86_VSTMXCSR, X86_MXCSR, false},
    {RELEASE_14, X86_LDMXCSR, X86_MXCSR, true},  {RELEASE_14, X86_VLDMXCSR, X86_MXCSR, true},
};

static const GainedKey gained_keys[] = {{RELEASE_14, "amxProgModel", false}};

const DialectHooks x86_dialect_hooks = {
    .opcode_rules = ROWS(opcode_rules),
    .classes_14 = {x86_classes_14, X86_CLASSES_14_COUNT},
    .classes_19 = {x86_classes_19, X86_CLASSES_19_COUNT},
    .layouts = ROWS(layouts),
    .gained_operands = ROWS(gained_operands),
    .gained_keys = ROWS(gained_keys),
    .opens_frame = {X86_ADJCALLSTACKDOWN32, X86_ADJCALLSTACKDOWN64},
    .closes_frame = {X86_ADJCALLSTACKUP32, X86_ADJCALLSTACKUP64},
};
