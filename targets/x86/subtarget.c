/* X86 subtargets: the triple sets the execution mode, and the CPU and features the rest. */
#include "targets/x86/subtarget.h"

#include "gen/x86/opcodes.h"
#include "gen/x86/registers.h"
#include "lib/target/classes.h"
#include "targets/x86/target.h"

enum {
    MODE_32,
    MODE_64,
    MODE_X32,
};

/* Fields of InstrDesc.target_flags. */
enum {
    FORM_MASK = 127, /* 0 for a pseudo instruction */
    MAP_SHIFT = 13,
    MAP_MASK = 15,
    MAP_TWO_BYTE = 1,
    ENCODING_SHIFT = 29,
    ENCODING_MASK = 3,
    ENCODING_LEGACY = 0,
    ENCODING_EVEX = 3,
};

static bool handles_arch(Str arch)
{
    return str_is(arch, "x86_64") || str_is(arch, "i386");
}

static bool is_x32(const Triple *triple)
{
    return str_is(triple->environment, "gnux32") || str_is(triple->environment, "muslx32");
}

static const char *scalar_layout(const Triple *triple)
{
    if (str_is(triple->arch, "x86_64"))
        return "-i64:64-i128:128-f80:128-n8:16:32:64-S128";
    if (str_is(triple->os, "elfiamcu"))
        return "-i64:32-f64:32-f128:32-n8:16:32-a:0:32-S32";
    if (str_is(triple->os, "windows"))
        return str_is(triple->environment, "msvc") || str_is(triple->environment, "unknown")
                   ? "-i64:64-i128:128-f80:128-n8:16:32-a:0:32-S32"
                   : "-i64:64-i128:128-f80:32-n8:16:32-a:0:32-S32";
    return triple_is_darwin(triple) ? "-i128:128-f64:32:64-f80:128-n8:16:32-S128"
                                    : "-i128:128-f64:32:64-f80:32-n8:16:32-S128";
}

static Str data_layout(Arena *arena, const Triple *triple)
{
    bool short_pointers = !str_is(triple->arch, "x86_64") || is_x32(triple);
    return str_format(arena, "e%s%s-p270:32:32-p271:32:32-p272:64:64%s", triple_mangling(triple),
                      short_pointers ? "-p:32:32" : "", scalar_layout(triple));
}

/* Whether the opcode has an encoding with room for $r16 to $r31. */
static bool reaches_extended_gprs(const InstrDesc *desc)
{
    uint64_t encoding = desc->target_flags >> ENCODING_SHIFT & ENCODING_MASK;
    if (encoding == ENCODING_EVEX || desc->opcode == X86_MOV32r0)
        return true;
    if (encoding != ENCODING_LEGACY || !(desc->target_flags & FORM_MASK) ||
        str_starts_with(desc->name, STR("XSAVE")) || str_starts_with(desc->name, STR("XRSTOR")))
        return false;
    return (desc->target_flags >> MAP_SHIFT & MAP_MASK) <= MAP_TWO_BYTE;
}

static const RegClass *drop_extended_gprs(const Subtarget *st, const InstrDesc *desc,
                                          const RegClass *rc)
{
    static const uint16_t narrowed[][2] = {
        {X86_CLASS_GR8, X86_CLASS_GR8_NOREX2},
        {X86_CLASS_GR16, X86_CLASS_GR16_NOREX2},
        {X86_CLASS_GR32, X86_CLASS_GR32_NOREX2},
        {X86_CLASS_GR64, X86_CLASS_GR64_NOREX2},
        {X86_CLASS_GR32_NOSP, X86_CLASS_GR32_NOREX2_NOSP},
        {X86_CLASS_GR64_NOSP, X86_CLASS_GR64_NOREX2_NOSP},
    };
    for (size_t i = 0; i < COUNT_OF(narrowed); i++)
        if (rc->id == narrowed[i][0] && !reaches_extended_gprs(desc))
            return class_by_id(st, narrowed[i][1]);
    return rc;
}

/* llc's table forbids $r10 here, yet on Windows llc makes tail calls through $r10. */
static const RegClass *adjust_for_windows(const Subtarget *st, const InstrDesc *desc,
                                          const RegClass *rc)
{
    if (desc->opcode == X86_TAILJMPr64_REX)
        rc = class_by_id(st, X86_CLASS_GR64);
    return X86_HAS(st, egpr) ? drop_extended_gprs(st, desc, rc) : rc;
}

static void select_features(Subtarget *st, bool is_64bit)
{
    const SubtargetSpec *spec = &st->spec;
    Str tune = spec->tune_cpu.len ? spec->tune_cpu : spec->cpu;
    if (!spec->tune_cpu.len && str_is(spec->cpu, "x86-64"))
        tune = STR("generic");
    subtarget_select_cpu(st, spec->cpu.len ? spec->cpu : STR("generic"),
                         tune.len ? tune : STR("i586"));

    if (is_64bit)
        subtarget_apply_features(st, STR("+64bit-mode,+sse2"));
    else if (str_is(spec->triple.environment, "code16"))
        subtarget_set_feature(st, X86_FEATURE_16bit_mode, true);
    else
        subtarget_set_feature(st, X86_FEATURE_32bit_mode, true);
    if (is_x32(&spec->triple))
        subtarget_set_feature(st, X86_FEATURE_x32, true);
    if (str_is(spec->triple.os, "windows"))
        subtarget_apply_features(st, STR("-push2pop2,-ppx"));
    if (spec->soft_float)
        subtarget_set_feature(st, X86_FEATURE_soft_float, true);
    subtarget_apply_features(st, spec->features);
    if (!is_64bit || !X86_HAS(st, 64bit_mode))
        subtarget_apply_features(st, STR("-egpr,-push2pop2,-ppx,-ndd,-ccmp,-nf,-cf,-zu,-uintr"));
}

static void init(Subtarget *st, Arena *arena)
{
    const Triple *triple = &st->spec.triple;
    X86Subtarget *x86 = ARENA_NEW(arena, X86Subtarget);
    x86->is_64bit = str_is(triple->arch, "x86_64");
    x86->is_lp64 = x86->is_64bit && !is_x32(triple);
    x86->is_win64 = x86->is_64bit && str_is(triple->os, "windows");
    x86->is_uefi64 = x86->is_64bit && str_is(triple->os, "uefi");
    st->info = x86;

    select_features(st, x86->is_64bit);
    if (X86_HAS(st, 64bit_mode) && !X86_HAS(st, 64bit))
        st->refusal = "64-bit code requested on a subtarget that doesn't support it!";

    int mode = X86_HAS(st, 64bit_mode) ? MODE_64 : MODE_32;
    st->mode_classes = &st->tables.mode_classes[X86_HAS(st, x32) ? MODE_X32 : mode];
    int narrow_pointers = x86->is_64bit ? X86_CLASS_LOW32_ADDR_ACCESS : X86_CLASS_GR32;
    st->pointer_class = class_by_id(st, x86->is_lp64 ? X86_CLASS_GR64 : narrow_pointers);
    if (x86->is_win64 || x86->is_uefi64)
        st->narrow_operand_class = adjust_for_windows;
    else if (X86_HAS(st, egpr))
        st->narrow_operand_class = drop_extended_gprs;
    /* Without REX prefixes, only the four registers with a high byte have a low one. */
    if (!x86->is_64bit) {
        st->restricted_subreg = X86_sub_8bit;
        st->restricted_subreg_needs = X86_sub_8bit_hi;
    }
}

const SubtargetHooks x86_subtarget_hooks = {
    .handles_arch = handles_arch,
    .default_triple = "x86_64-unknown-linux-gnu",
    .data_layout = data_layout,
    .init = init,
};
