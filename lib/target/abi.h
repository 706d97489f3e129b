/* What a target's tables say about calling conventions and allocation orders. Each target numbers
 * its own platforms, and the variants of a function that a convention tells apart. */
#pragma once

#include "lib/target/reg_desc.h"

typedef struct {
    const PhysReg *data;
    uint32_t len;
} PhysRegList;

enum {
    NUM_CONVENTIONS = 128, /* higher numbers behave as the last, which has no rules of its own */
};

typedef struct {
    const uint8_t *saved_lists; /* by variant: a row of the target's callee-saved lists */
} Convention;

/* An order that replaces RegClass.regs on one platform. */
typedef struct {
    const PhysReg *regs;
    uint16_t num_regs, class_id, platform;
} PlatformOrder;

static inline uint32_t convention_saved_list(const Convention *conventions, uint32_t number,
                                             uint32_t variant)
{
    return conventions[MIN(number, NUM_CONVENTIONS - 1)].saved_lists[variant];
}

static inline PhysRegList platform_order(const PlatformOrder *orders, size_t count,
                                         uint32_t platform, const RegClass *rc)
{
    for (size_t i = 0; i < count; i++)
        if (orders[i].class_id == rc->id && orders[i].platform == platform)
            return (PhysRegList){orders[i].regs, orders[i].num_regs};
    return (PhysRegList){rc->regs, rc->num_regs};
}
