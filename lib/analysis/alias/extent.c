/* How large an object is, and how many bytes are known to exist behind a pointer. An access that
 * would not fit into an object cannot be to that object. */
#include "lib/analysis/alias/state.h"

#include <stdckdint.h>

static uint64_t number_in(const IrAttribute *attribute)
{
    uint64_t number;
    return attribute && str_to_u64(attribute->value, &number) ? number : 0;
}

static void set_size(Pointer *pointer, const IrType *type, uint64_t count, uint64_t align)
{
    if (!type || !type->is_sized || type->is_scalable)
        return;
    pointer->size = round_up(type->size * count, MAX(align, 1));
}

static uint64_t stored_bytes(const IrType *type)
{
    return type && type->is_sized ? ir_type_store_size(type) : 0;
}

/* What `dereferenceable_or_null` promises holds unless null may be accessed. */
static void set_promised(const AliasAnalysis *aa, Pointer *pointer, uint64_t always,
                         uint64_t unless_null)
{
    pointer->readable_bytes = always || aa->null_is_valid ? always : unless_null;
}

static void measure_argument(AliasAnalysis *aa, Pointer *pointer, IrAttributes attributes)
{
    static const char *const pointees[] = {"byval", "byref", "preallocated", "inalloca", "sret"};
    const IrType *type = nullptr;
    for (size_t i = 0; !type && i < COUNT_OF(pointees); i++)
        if (ir_has_attribute(attributes, pointees[i]))
            type = ir_parse_type(aa->body, ir_attribute_value(attributes, pointees[i]), nullptr);
    set_size(pointer, type, 1, number_in(ir_find_attribute(attributes, STR("align"))));
    uint64_t promised = number_in(ir_find_attribute(attributes, STR("dereferenceable")));
    set_promised(aa, pointer, promised ? promised : stored_bytes(type),
                 number_in(ir_find_attribute(attributes, STR("dereferenceable_or_null"))));
}

static void measure_global(AliasAnalysis *aa, Pointer *pointer, const IrGlobal *global)
{
    if (global->kind != IR_GLOBAL_VARIABLE || global->linkage == IR_LINKAGE_EXTERN_WEAK)
        return;
    const IrType *type = ir_global_type(aa->body, global);
    pointer->readable_bytes = stored_bytes(type);
    if (global->is_definition && !ir_is_interposable(aa->fn->module, global))
        set_size(pointer, type, 1, ir_global_align(aa->body, global));
}

static void measure_alloca(Pointer *pointer, const IrOperation *op)
{
    int64_t count = 1;
    if (op->num_operands && !integer_constant(op->operands[0], &count))
        return;
    const IrType *type = op->source_type;
    if (count == 1)
        pointer->readable_bytes = stored_bytes(type);
    if (count >= 0)
        set_size(pointer, type, (uint64_t)count,
                 op->align ? op->align : UINT64_C(1) << type->preferred_align_log2);
}

/* allocsize(a) or allocsize(a, b) names the arguments whose product is the size. */
static void measure_call(AliasAnalysis *aa, Pointer *pointer, const IrOperation *op)
{
    set_promised(aa, pointer, number_in(ir_result_attribute(aa->body, op->call, "dereferenceable")),
                 number_in(ir_result_attribute(aa->body, op->call, "dereferenceable_or_null")));
    const IrAttribute *factors = ir_call_attribute(op->call, "allocsize");
    if (!factors)
        return;
    uint64_t size = 1;
    for (Str rest = factors->value; rest.len;) {
        uint64_t position;
        int64_t factor;
        if (!str_to_u64(str_trim(str_split(&rest, ',')), &position) ||
            position >= op->num_operands || !integer_constant(op->operands[position], &factor) ||
            ckd_mul(&size, size, factor))
            return;
    }
    pointer->size = size;
}

static uint64_t attached_number(AliasAnalysis *aa, const IrValue *value, const char *name)
{
    const Metadata *node = ir_attachment(aa->body, value, name);
    MdElements elements = node ? md_elements(aa->body, node) : (MdElements){};
    int64_t number = 0;
    if (elements.len && elements.data[0].constant)
        integer_constant(elements.data[0].constant, &number);
    return (uint64_t)number;
}

void measure_pointer(AliasAnalysis *aa, Pointer *pointer)
{
    const IrValue *value = pointer->value;
    const IrOperation *op = pointer->op;
    pointer->size = UNKNOWN_SIZE;
    if (value->kind == IR_VALUE_ARGUMENT)
        measure_argument(aa, pointer, ((const IrArgument *)value)->attributes);
    else if (value->kind == IR_VALUE_GLOBAL)
        measure_global(aa, pointer, ir_as_global(value));
    else if (op && op->opcode == IR_OP_ALLOCA)
        measure_alloca(pointer, op);
    else if (op && op->call)
        measure_call(aa, pointer, op);
    else if (op && (op->opcode == IR_OP_LOAD || op->opcode == IR_OP_INT_TO_PTR))
        set_promised(aa, pointer, attached_number(aa, value, "dereferenceable"),
                     attached_number(aa, value, "dereferenceable_or_null"));
}
