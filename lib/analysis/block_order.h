/* Depth-first orders of the control flow graph. */
#pragma once

#include "lib/ir/func.h"

/* The reachable blocks, each after its successors but for back edges. */
BlockVec blocks_in_post_order(const Func *fn);
