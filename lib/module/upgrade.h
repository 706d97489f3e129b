/* For -upgrade: the IR of an older release, rewritten so that LLVM 22 parses it. */
#pragma once

#include "lib/module/body.h"

/* `printed` is what ir_module_print made of `module`, and ends in a zero byte. An error points
 * into it. */
bool ir_upgrade_printed(Buf *out, const IrModule *module, Str printed, IrError *error);
/* Whether that makes something else of this alloca, so that no stack object may name it. */
bool ir_upgrade_moves_alloca(IrBody *body, const IrValue *alloca);
