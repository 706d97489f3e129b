/* PowerPC's part in the dependence graph. */
#include "gen/ppc/opcodes.h"
#include "gen/ppc/registers.h"
#include "gen/ppc/sched.h"
#include "lib/analysis/dep_graph/hooks.h"
#include "lib/ir/effects.h"
#include "lib/ir/instr_regs.h"
#include "lib/ir/vreg.h"
#include "targets/ppc/subtarget.h"
#include "targets/ppc/target.h"

static bool is_boundary(const Instr *instr)
{
    return instr->opcode == PPC_MFFS || instr->opcode == PPC_MTFSF || instr->opcode == PPC_FENCE ||
           instr_modifies_reg(instr, ppc_is_64bit(instr_subtarget(instr)) ? PPC_X1 : PPC_R1);
}

static bool lies_in(const Func *fn, Reg reg, const RegClass *rc)
{
    if (!reg_is_virtual(reg))
        return class_contains(rc, reg);
    return vreg_class(fn, reg) && class_includes(rc, vreg_class(fn, reg));
}

/* The cycles that a condition register takes to reach the branch unit. */
static int branch_delay(PpcFamily family)
{
    bool is_delayed = family == PPC_FAMILY_7400 || family == PPC_FAMILY_750 ||
                      family == PPC_FAMILY_970 || family == PPC_FAMILY_E5500 ||
                      (family >= PPC_FAMILY_PWR4 && family <= PPC_FAMILY_PWR8);
    return is_delayed ? 2 : 0;
}

static int latency_with_branch_delay(const CpuTiming *cpu, const Operand *def, const Operand *use)
{
    const Instr *writer = operand_instr(def);
    const Func *fn = instr_func(writer);
    int cycles = itinerary_latency(cpu, def, use);
    if (!instr_has(operand_instr(use), DESC_BRANCH) ||
        !(lies_in(fn, def->reg, &ppc_classes[PPC_CLASS_CRRC]) ||
          lies_in(fn, def->reg, &ppc_classes[PPC_CLASS_CRBITRC])))
        return cycles;
    if (cycles < 0)
        cycles = (int)instr_latency(cpu, writer);
    return cycles + branch_delay(ppc_subtarget(fn->st)->family);
}

/* Only the form `value, displacement, base` is understood. */
static void describe_access(const Instr *instr, AccessShape *shape)
{
    if (instr_num_explicit_operands(instr) != 3 || !operand_is_imm(&instr->ops[1]))
        return;
    shape->has_range = true;
    shape->base[shape->num_base++] = &instr->ops[2];
    shape->offset = (int32_t)instr->ops[1].imm;
}

const DepGraphHooks ppc_dep_graph_hooks = {
    .tables = ppc_sched_tables,
    .uses_ir_aliasing = true,
    .is_boundary = is_boundary,
    .itinerary_latency = latency_with_branch_delay,
    .describe_access = describe_access,
};
