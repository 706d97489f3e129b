/* What the verifier needs to know of PowerPC, which adds no rules to those in its tables. */
#include "gen/ppc/class_types.h"
#include "gen/ppc/opcodes.h"
#include "lib/verify/hooks.h"
#include "targets/ppc/target.h"

static CallFrameOpcodes call_frame_opcodes(const Subtarget *)
{
    return (CallFrameOpcodes){PPC_ADJCALLSTACKDOWN, PPC_ADJCALLSTACKUP};
}

const VerifyHooks ppc_verify_hooks = {
    .call_frame_opcodes = call_frame_opcodes,
    .class_types = ppc_class_types,
    .num_class_types = PPC_CLASS_TYPES_COUNT,
};
