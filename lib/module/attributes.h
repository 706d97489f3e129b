/* Attributes of functions, arguments and calls. */
#pragma once

#include "lib/support/str.h"

/* `nounwind`, `align 8`, `memory(read)` or `"target-cpu"="znver4"`. */
typedef struct {
    Str name;
    Str value; /* what follows `align` or `=`, or stands in the parentheses; else empty */
    bool is_quoted;
} IrAttribute;

typedef struct {
    const IrAttribute *data;
    uint32_t len;
} IrAttributes;

/* The attribute called `name`, quoted or not, or nullptr. */
const IrAttribute *ir_find_attribute(IrAttributes attributes, Str name);

static inline bool ir_has_attribute(IrAttributes attributes, const char *name)
{
    return ir_find_attribute(attributes, str_of(name));
}

/* Empty if the attribute is absent. */
static inline Str ir_attribute_value(IrAttributes attributes, const char *name)
{
    const IrAttribute *attribute = ir_find_attribute(attributes, str_of(name));
    return attribute ? attribute->value : (Str){};
}
