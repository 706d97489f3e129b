/* AMDGPU subtargets: the generation, the wave size, and the defaults that depend on them. */
#include "targets/amdgpu/subtarget.h"

#include "gen/amdgpu/registers.h"
#include "lib/target/classes.h"
#include "targets/amdgpu/target.h"

enum {
    MODE_WAVE64,
    MODE_ALIGNED_WITH_AGPRS,
    MODE_ALIGNED_WAVE32,
    MODE_ALIGNED_WAVE64,
    MODE_WAVE32,
};

static bool handles_arch(Str arch)
{
    return str_is(arch, "amdgcn");
}

static Str data_layout(Arena *, const Triple *)
{
    return STR("e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32"
               "-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32"
               "-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1"
               "-ni:7:8:9");
}

static void select_features(Subtarget *st, bool is_hsa)
{
    Str cpu = st->spec.cpu, features = st->spec.features;
    if (!cpu.len)
        cpu = is_hsa ? STR("generic-hsa") : STR("generic");
    subtarget_select_cpu(st, cpu, cpu);
    subtarget_apply_features(
        st, STR("+promote-alloca,+load-store-opt,+enable-ds128,+enable-prt-strict-null"));
    if (is_hsa)
        subtarget_apply_features(st, STR("+flat-for-global,+unaligned-access-mode,+trap-handler"));
    /* Asking for one wave size withdraws the sizes that are not mentioned. */
    if (str_find(features, STR("+wavefrontsize"))) {
        static const FeatureId sizes[] = {AMDGPU_FEATURE_wavefrontsize16,
                                          AMDGPU_FEATURE_wavefrontsize32,
                                          AMDGPU_FEATURE_wavefrontsize64};
        for (size_t i = 0; i < COUNT_OF(sizes); i++)
            if (!str_find(features, st->tables.features[sizes[i]].name))
                subtarget_set_feature(st, sizes[i], false);
    }
    subtarget_apply_features(st, features);
}

static AmdgpuGeneration named_generation(const Subtarget *st)
{
    static const FeatureId marks[] = {
        AMDGPU_FEATURE_southern_islands,
        AMDGPU_FEATURE_sea_islands,
        AMDGPU_FEATURE_volcanic_islands,
        AMDGPU_FEATURE_gfx9,
        AMDGPU_FEATURE_gfx10,
        AMDGPU_FEATURE_gfx11,
        AMDGPU_FEATURE_gfx12,
    };
    for (size_t i = COUNT_OF(marks); i--;)
        if (subtarget_has(st, marks[i]))
            return (AmdgpuGeneration)(GEN_SOUTHERN_ISLANDS + i);
    return GEN_UNNAMED;
}

static bool last_turns_off(Str features, const char *name)
{
    bool off = false;
    while (features.len) {
        Str feature = str_split(&features, ',');
        if (feature.len && str_is(str_drop(feature, 1), name))
            off = feature.ptr[0] == '-';
    }
    return off;
}

static int hardware_mode(const Subtarget *st)
{
    if (!AMDGPU_HAS(st, vgpr_align2))
        return amdgpu_is_wave32(st) ? MODE_WAVE32 : MODE_WAVE64;
    if (AMDGPU_HAS(st, mai_insts))
        return MODE_ALIGNED_WITH_AGPRS;
    return amdgpu_is_wave32(st) ? MODE_ALIGNED_WAVE32 : MODE_ALIGNED_WAVE64;
}

static void init(Subtarget *st, Arena *arena)
{
    AmdgpuSubtarget *gpu = ARENA_NEW(arena, AmdgpuSubtarget);
    st->info = gpu;
    gpu->is_hsa = str_is(st->spec.triple.os, "amdhsa");
    gpu->is_mesa = str_is(st->spec.triple.os, "mesa3d");
    select_features(st, gpu->is_hsa);

    gpu->generation = named_generation(st);
    if (gpu->generation >= GEN_GFX10 && !AMDGPU_HAS(st, wavefrontsize64))
        subtarget_set_feature(st, AMDGPU_FEATURE_wavefrontsize32, true);
    if (gpu->generation == GEN_UNNAMED)
        gpu->generation = gpu->is_hsa ? GEN_SEA_ISLANDS : GEN_SOUTHERN_ISLANDS;
    gpu->wave_size = AMDGPU_HAS(st, wavefrontsize32) && !AMDGPU_HAS(st, wavefrontsize64) ? 32 : 64;

    Str features = st->spec.features;
    gpu->uses_flat_scratch =
        AMDGPU_HAS(st, architected_flat_scratch) ||
        (AMDGPU_HAS(st, enable_flat_scratch) && AMDGPU_HAS(st, flat_scratch_insts));
    gpu->may_use_xnack = AMDGPU_HAS(st, xnack_support) && !last_turns_off(features, "xnack");
    gpu->may_use_sramecc = AMDGPU_HAS(st, sramecc_support) && !last_turns_off(features, "sramecc");

    st->mode_classes = &st->tables.mode_classes[hardware_mode(st)];
    st->pointer_class = class_by_id(st, AMDGPU_CLASS_VGPR_32);
    st->tracks_subreg_liveness = true;
}

const SubtargetHooks amdgpu_subtarget_hooks = {
    .handles_arch = handles_arch,
    .default_triple = "amdgcn-amd-amdhsa",
    .data_layout = data_layout,
    .init = init,
};
