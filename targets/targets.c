#include "targets/targets.h"

const Target *const all_targets[] = {&x86_target, &ppc_target, &amdgpu_target, nullptr};
