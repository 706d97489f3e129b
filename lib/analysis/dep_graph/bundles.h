/* A bundle is one node, and its BUNDLE should name every register that the members read or write.
 * Hand-written ones often do not, and a bundle may have no BUNDLE at all. */
#pragma once

#include "lib/ir/func.h"

/* Whether `op`, of a member after `head`, is a register that `head` does not stand for. */
bool bundle_hides_operand(const Instr *head, const Operand *op);
bool bundle_hides_registers(const Instr *head);
/* Whether a member after `head` accesses memory while `head` describes only its own access. */
bool bundle_hides_access(const Instr *head);

/* The members after `head`. */
#define FOR_EACH_MEMBER(member, head)                                                              \
    FOR_EACH_IN_BUNDLE(member, (head)->bundled_with_next ? (head)->next : nullptr)
