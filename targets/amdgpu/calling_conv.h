/* The families of AMDGPU calling conventions. */
#pragma once

#include "lib/module/module.h"

static inline bool conv_is_kernel(IrCallingConv conv)
{
    return conv == IR_CC_AMDGPU_KERNEL || conv == IR_CC_SPIR_KERNEL;
}

/* A stage of the graphics pipeline, whose work group is one wave. */
static inline bool conv_is_pipeline_stage(IrCallingConv conv)
{
    return conv == IR_CC_AMDGPU_VS || conv == IR_CC_AMDGPU_LS || conv == IR_CC_AMDGPU_HS ||
           conv == IR_CC_AMDGPU_ES || conv == IR_CC_AMDGPU_GS || conv == IR_CC_AMDGPU_PS;
}

static inline bool conv_is_chain(IrCallingConv conv)
{
    return conv == IR_CC_AMDGPU_CS_CHAIN || conv == IR_CC_AMDGPU_CS_CHAIN_PRESERVE;
}

static inline bool conv_is_shader(IrCallingConv conv)
{
    return conv_is_pipeline_stage(conv) || conv_is_chain(conv) || conv == IR_CC_AMDGPU_CS;
}

/* A function that shaders call. */
static inline bool conv_is_gfx(IrCallingConv conv)
{
    return conv == IR_CC_AMDGPU_GFX || conv == IR_CC_AMDGPU_GFX_WHOLE_WAVE;
}

/* Started by the hardware, not by a call or jump. */
static inline bool conv_is_entry(IrCallingConv conv)
{
    return conv_is_kernel(conv) || (conv_is_shader(conv) && !conv_is_chain(conv));
}
