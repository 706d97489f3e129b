/* The words in which -explain reports folds and refusals. */
#include "lib/module/module.h"
#include "targets/amdgpu/fold/folder.h"

#include <inttypes.h>

static const struct {
    const char *event, *reason;
} refusals[] = {
    [REFUSED_CONSTANT_BUS] = {"refused-constant-bus", "the constant bus is full"},
    [REFUSED_LITERAL] = {"refused-literal", "the encoding has no room for this literal"},
    [REFUSED_CLASS] = {"refused-class", "the operand needs a register of another class"},
    [REFUSED_TIED] = {"refused-tied", "the operand is tied to the result"},
    [REFUSED_EXEC] = {"refused-exec", "EXEC may change between the move and its use"},
    [REFUSED_DIVERGENT_EXIT] = {"refused-divergent-exit",
                                "lanes leave the loop that defines it in different iterations"},
    [REFUSED_SUBREGISTER] = {"refused-subregister", "only a part of the value is read"},
    [REFUSED_ENCODING] = {"refused-encoding", "nothing is folded into SDWA instructions"},
    [REFUSED_VCC] = {"refused-vcc", "the 32-bit form would overwrite VCC, which may be live"},
    [REFUSED_OPERAND] = {"refused-operand", "the operand is implicit, or no machine source"},
    [REFUSED_PHYSICAL_COPY] = {"refused-physical",
                               "a copy to a physical register is left for the coalescer"},
    [REFUSED_BUFFER] = {"refused-address", "this is not the stack's buffer at wave offset 0"},
    [REFUSED_SCRATCH_FORM] = {"refused-address", "it has no form with a scalar address"},
};

static const char *value_text(const Func *fn, const Operand *value)
{
    switch (value->kind) {
    case OPERAND_REG:
        return reg_text(fn, value->reg, value->subreg);
    case OPERAND_IMM:
        return str_format(fn->arena, "%" PRId64, value->imm).ptr;
    case OPERAND_GLOBAL:
        return str_format(fn->arena, "the address of @%.*s", STR_ARG(value->global->value.name))
            .ptr;
    default:
        return "the stack address";
    }
}

void fold_remark_refusal(const Instr *user, const Operand *value, Refusal why)
{
    remark_emit(user, refusals[why].event, "%s stays out of %.*s: %s",
                value_text(instr_func(user), value), STR_ARG(user->desc->name),
                refusals[why].reason);
}

void fold_remark_success(const Instr *user, const Operand *value)
{
    remark_emit(user, "folded", "%s into %.*s", value_text(instr_func(user), value),
                STR_ARG(user->desc->name));
}
