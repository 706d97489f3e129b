/* PowerPC subtargets: word size, byte order and ABI come from the triple. */
#include "targets/ppc/subtarget.h"

#include "gen/ppc/registers.h"
#include "lib/target/classes.h"
#include "targets/ppc/target.h"

enum {
    MODE_32,
    MODE_64,
};

static bool handles_arch(Str arch)
{
    return str_is(arch, "powerpc64le") || str_is(arch, "powerpc64") || str_is(arch, "powerpc") ||
           str_is(arch, "powerpcle");
}

static PpcSubtarget abi_of(const Triple *triple)
{
    PpcSubtarget abi = {
        .is_64bit = str_starts_with(triple->arch, STR("powerpc64")),
        .is_little_endian = str_ends_with(triple->arch, STR("le")),
        .is_aix = str_is(triple->os, "aix"),
    };
    bool is_new_freebsd =
        str_is(triple->os, "freebsd") && (!triple->os_version || triple->os_version >= 13);
    abi.is_elfv2 =
        abi.is_64bit && (abi.is_little_endian || is_new_freebsd || str_is(triple->os, "openbsd") ||
                         str_starts_with(triple->environment, STR("musl")));
    abi.is_position_independent = abi.is_aix || (abi.is_64bit && !abi.is_little_endian);
    return abi;
}

static Str data_layout(Arena *arena, const Triple *triple)
{
    PpcSubtarget abi = abi_of(triple);
    const char *function_pointers = "-Fn32";
    if (abi.is_aix || (abi.is_64bit && !abi.is_elfv2))
        function_pointers = abi.is_64bit ? "-Fi64" : "-Fi32";
    bool aligns_wide_vectors = abi.is_64bit && (abi.is_aix || str_is(triple->os, "linux"));
    return str_format(
        arena, "%c%s%s%s-i64:64%s%s%s", abi.is_little_endian ? 'e' : 'E', triple_mangling(triple),
        !abi.is_64bit || str_is(triple->os, "lv2") ? "-p:32:32" : "", function_pointers,
        abi.is_64bit ? "-i128:128-n32:64" : "-n32", abi.is_aix ? "-f64:32:64" : "",
        aligns_wide_vectors ? "-S128-v256:256:256-v512:512:512" : "");
}

static Str default_cpu(const Triple *triple, const PpcSubtarget *abi)
{
    if (str_starts_with(triple->text, STR("powerpcspe")))
        return STR("e500");
    if (abi->is_aix)
        return STR("pwr7");
    if (abi->is_64bit)
        return abi->is_little_endian ? STR("ppc64le") : STR("ppc64");
    return STR("ppc");
}

/* The features that mark a family have no names, so the tables cannot list them. */
static PpcFamily family_of(const CpuDesc *cpu)
{
    static const char *const members[] = {
        [PPC_FAMILY_NONE] = "",
        [PPC_FAMILY_32] = "generic ppc ppc32",
        [PPC_FAMILY_440] = "440 450",
        [PPC_FAMILY_601] = "601",
        [PPC_FAMILY_602] = "602",
        [PPC_FAMILY_603] = "603 603e 603ev 604 604e 620",
        [PPC_FAMILY_7400] = "7400 g4 7450 g4+",
        [PPC_FAMILY_750] = "750 g3",
        [PPC_FAMILY_970] = "970 g5",
        [PPC_FAMILY_A2] = "a2",
        [PPC_FAMILY_E500] = "e500",
        [PPC_FAMILY_E500MC] = "e500mc",
        [PPC_FAMILY_E5500] = "e5500",
        [PPC_FAMILY_PWR3] = "pwr3",
        [PPC_FAMILY_PWR4] = "pwr4",
        [PPC_FAMILY_PWR5] = "pwr5",
        [PPC_FAMILY_PWR5X] = "pwr5x pwr6x",
        [PPC_FAMILY_PWR6] = "pwr6",
        [PPC_FAMILY_PWR6X] = "",
        [PPC_FAMILY_PWR7] = "pwr7",
        [PPC_FAMILY_PWR8] = "pwr8 ppc64le",
        [PPC_FAMILY_PWR9] = "pwr9",
        [PPC_FAMILY_PWR10] = "pwr10",
        [PPC_FAMILY_PWR11] = "pwr11",
        [PPC_FAMILY_FUTURE] = "future",
        [PPC_FAMILY_64] = "ppc64",
    };
    for (PpcFamily family = 0; cpu && family < COUNT_OF(members); family++)
        for (Str rest = str_of(members[family]); rest.len;)
            if (str_equal(str_split(&rest, ' '), cpu->name))
                return family;
    return PPC_FAMILY_NONE;
}

static void select_features(Subtarget *st, const PpcSubtarget *abi)
{
    const SubtargetSpec *spec = &st->spec;
    bool names_cpu = spec->cpu.len && !str_is(spec->cpu, "generic");
    Str cpu = names_cpu ? spec->cpu : default_cpu(&spec->triple, abi);
    Str tune = spec->tune_cpu.len ? spec->tune_cpu : spec->cpu;
    subtarget_select_cpu(st, cpu, tune.len ? tune : cpu);

    if (abi->is_aix)
        subtarget_set_feature(st, PPC_FEATURE_aix, true);
    if (spec->opt_level > OPT_NONE)
        subtarget_set_feature(st, PPC_FEATURE_invariant_function_descriptors, true);
    if (spec->opt_level >= OPT_DEFAULT)
        subtarget_set_feature(st, PPC_FEATURE_crbits, true);
    if (abi->is_64bit)
        subtarget_set_feature(st, PPC_FEATURE_64bit, true);
    subtarget_apply_features(st, spec->features);
    if (spec->soft_float)
        subtarget_set_feature(st, PPC_FEATURE_hard_float, false);
}

static const char *refusal_of(const Subtarget *st)
{
    if (!PPC_HAS(st, spe))
        return nullptr;
    if (PPC_HAS(st, 64bit))
        return "SPE is only supported for 32-bit targets.";
    return PPC_HAS(st, fpu) ? "SPE and traditional floating point cannot both be enabled."
                            : nullptr;
}

static void init(Subtarget *st, Arena *arena)
{
    PpcSubtarget *ppc = ARENA_NEW(arena, PpcSubtarget);
    *ppc = abi_of(&st->spec.triple);
    st->info = ppc;

    select_features(st, ppc);
    st->refusal = refusal_of(st);
    /* These two hold by default, without bringing what they would imply. */
    if (!PPC_HAS(st, spe))
        bitset_add(st->features, PPC_FEATURE_fpu);
    if (PPC_HAS(st, 64bit))
        bitset_add(st->features, PPC_FEATURE_64bitregs);
    ppc->family = family_of(st->cpu);
    ppc->uses_pc_relative_calls = ppc->is_elfv2 && PPC_HAS(st, pcrelative_memops);

    st->mode_classes = &st->tables.mode_classes[PPC_HAS(st, 64bit) ? MODE_64 : MODE_32];
    st->pointer_class = class_by_id(st, ppc->is_64bit ? PPC_CLASS_G8RC : PPC_CLASS_GPRC);
    st->tracks_subreg_liveness = true;
}

const SubtargetHooks ppc_subtarget_hooks = {
    .handles_arch = handles_arch,
    .default_triple = "powerpc64le-unknown-linux-gnu",
    .data_layout = data_layout,
    .init = init,
};
