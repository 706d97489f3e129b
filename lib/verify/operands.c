/* Rules about single operands: each must be what its opcode declares at that position, and a
 * register must suit the class asked for. */
#include "lib/ir/phys_regs.h"
#include "lib/ir/uses.h"
#include "lib/ir/vreg.h"
#include "lib/target/classes.h"
#include "lib/target/regs.h"
#include "lib/verify/liveness.h"

#include <inttypes.h>

static void verify_declared_def(Verifier *v, const Operand *op, const OperandDesc *declared)
{
    if (!operand_is_reg(op))
        report_operand(v, op, "Explicit definition must be a register");
    else if (!op->is_def && !declared->is_optional_def)
        report_operand(v, op, "Explicit definition marked as use");
    else if (op->is_implicit)
        report_operand(v, op, "Explicit definition marked as implicit");
}

static void verify_declared_kind(Verifier *v, const Instr *instr, const Operand *op,
                                 const OperandDesc *declared)
{
    if (!operand_is_reg(op)) {
        /* A frame index turns into a register when the frame is laid out. */
        if (declared->type == OPERAND_TYPE_REGISTER && op->kind != OPERAND_FRAME_INDEX)
            report_operand(v, op, "Expected a register operand.");
        return;
    }
    if (op->is_def && !declared->is_optional_def &&
        !(instr->desc->flags & DESC_VARIADIC_OPS_ARE_DEFS))
        report_operand(v, op, "Explicit operand marked as def");
    if (op->is_implicit)
        report_operand(v, op, "Explicit operand marked as implicit");
    if (declared->type == OPERAND_TYPE_IMMEDIATE || declared->type == OPERAND_TYPE_PC_RELATIVE)
        report_operand(v, op, "Expected a non-register operand.");
}

static void verify_declared_tie(Verifier *v, const Instr *instr, const Operand *op, int tied_to)
{
    if (tied_to < 0) {
        if (op->tied)
            report_operand(v, op, "Explicit operand should not be tied");
        return;
    }
    const Operand *def = &instr->ops[tied_to];
    if (!operand_is_reg(op))
        report_operand(v, op, "Tied use must be a register");
    else if (!op->tied)
        report_operand(v, op, "Operand should be tied");
    else if (op->tied != tied_to + 1)
        report_operand(v, op, "Tied def doesn't match MCInstrDesc");
    else if (reg_is_physical(op->reg) && !operand_is_reg(def))
        report_operand(v, def, "Tied counterpart must be a register");
    else if (reg_is_physical(op->reg) && reg_is_physical(def->reg) && op->reg != def->reg)
        report_operand(v, def, "Tied physical registers must match.");
}

static void verify_declared(Verifier *v, const Instr *instr, const Operand *op)
{
    const InstrDesc *desc = instr->desc;
    const OperandDesc *declared = &desc->operands[op->position];
    /* A patch point may leave its result out. */
    if (op->position < desc->num_defs && (instr->opcode != OP_PATCHPOINT || operand_is_reg(op))) {
        verify_declared_def(v, op, declared);
    } else {
        /* A variadic opcode's last declared operand stands for any that follow. */
        if (!(desc->flags & DESC_VARIADIC) || op->position != desc->num_operands - 1)
            verify_declared_kind(v, instr, op, declared);
        verify_declared_tie(v, instr, op, declared->tied_to);
    }
    if (UNLIKELY(declared->is_early_clobber && !op->is_early_clobber)) {
        if (!operand_is_reg(op))
            report_instr(v, instr, "Early clobber must be a register");
        report_instr(v, instr, "Missing earlyClobber flag");
    }
}

static bool may_follow_declared(const Operand *op)
{
    return op->is_implicit || op->kind == OPERAND_REG_MASK || op->kind == OPERAND_METADATA ||
           op->kind == OPERAND_MC_SYMBOL;
}

static void verify_tie(Verifier *v, const Instr *instr, const Operand *op)
{
    const InstrDesc *desc = instr->desc;
    const Operand *partner = &instr->ops[op->tied - 1];
    if (!operand_is_reg(partner))
        report_operand(v, op, "Must be tied to a register");
    if (!partner->tied)
        report_operand(v, op, "Missing tie flags on tied operand");
    if (partner->tied != op->position + 1)
        report_operand(v, op, "Inconsistent tie links");

    if (op->position < desc->num_defs) {
        if (partner->position >= desc->num_operands && !partner->is_implicit)
            report_operand(v, op, "Explicit def should be tied to implicit use");
        if (partner->position < desc->num_operands && desc_tied_to(desc, partner->position) < 0)
            report_operand(v, op, "Explicit def tied to explicit use without tie constraint");
    }
    if (func_has(v->fn, PROPERTY_TIED_OPS_REWRITTEN) && !op->is_def && op->reg != partner->reg)
        report_operand(v, op, "Two-address instruction operands must be identical");
}

static void verify_phys_reg(Verifier *v, const Operand *op, const RegClass *wanted)
{
    if (op->subreg) {
        report_operand(v, op, "Illegal subregister index for physical register");
        return;
    }
    if (wanted && !class_contains(wanted, op->reg)) {
        report_operand(v, op, "Illegal physical register for instruction");
        report_detail(v, "%s is not a %.*s register.", describe_reg(v, op->reg),
                      STR_ARG(wanted->llvm_name));
    }
    if (op->is_renamable && reg_is_reserved(v->fn, op->reg))
        report_operand(v, op, "isRenamable set on reserved register");
}

/* Whether a register with no class has all that this stage of instruction selection needs. */
static bool verify_generic_standing(Verifier *v, const Operand *op, const VirtualReg *vreg)
{
    const RegBank *bank = vreg->bank;
    if (func_has(v->fn, PROPERTY_SELECTED)) {
        report_operand(v, op, "Generic virtual register invalid in a Selected function");
    } else if (!type_is_valid(vreg->type)) {
        report_operand(v, op, "Generic virtual register must have a valid type");
    } else if (!bank && func_has(v->fn, PROPERTY_REG_BANK_SELECTED)) {
        report_operand(v, op,
                       "Generic virtual register must have a bank in a RegBankSelected function");
    } else if (bank && !vreg->type.is_scalable && type_bits(vreg->type) > bank->max_size) {
        report_operand(v, op, "Register bank is too small for virtual register");
        report_detail(v, "Register bank %.*s too small(%u) to fit %" PRIu64 "-bits",
                      STR_ARG(bank->llvm_name), bank->max_size, type_bits(vreg->type));
    } else {
        return true;
    }
    return false;
}

static void verify_generic_reg(Verifier *v, const Instr *instr, const Operand *op,
                               const RegClass *wanted)
{
    if (op->is_undef)
        report_operand(v, op, "Generic virtual register use cannot be undef");
    /* Selection leaves debug values that name registers whose defs it has erased. */
    bool is_stale = instr_is_debug_value(instr) && !reg_def_instr(v->fn, op->reg) &&
                    !func_has(v->fn, PROPERTY_TRACKS_DEBUG_USER_VALUES);
    if (!is_stale && !verify_generic_standing(v, op, vreg_info(v->fn, op->reg)))
        return;
    if (op->subreg) {
        report_operand(v, op, "Generic virtual register does not allow subregister index");
    } else if (wanted && !opcode_is_generic(instr->opcode)) {
        report_operand(v, op, "Virtual register does not match instruction constraint");
        report_detail(v, "Expect register class %.*s but got nothing", STR_ARG(wanted->llvm_name));
    }
}

static COLD void report_misfit(Verifier *v, const Operand *op, ClassFit fit, const RegClass *needed)
{
    static const char *const messages[] = {
        [CLASS_LACKS_SUBREG] = "Invalid subregister index for virtual register",
        [CLASS_PARTLY_HAS_SUBREG] = "Invalid register class for subregister index",
        [CLASS_HAS_NO_LEGAL_SUPER] = "No largest legal super class exists.",
        [CLASS_HAS_NO_MATCHING_SUPER] = "No matching super-reg register class.",
        [CLASS_IS_ILLEGAL] = "Illegal virtual register for instruction",
    };
    Str name = vreg_class(v->fn, op->reg)->llvm_name;
    report_operand(v, op, messages[fit]);
    if (fit == CLASS_IS_ILLEGAL) {
        report_detail(v, "Expected a %.*s register, but got a %.*s register",
                      STR_ARG(needed->llvm_name), STR_ARG(name));
    } else if (fit == CLASS_LACKS_SUBREG || fit == CLASS_PARTLY_HAS_SUBREG) {
        report_detail(v, "Register class %.*s does not %ssupport subreg index %.*s", STR_ARG(name),
                      fit == CLASS_LACKS_SUBREG ? "" : "fully ",
                      STR_ARG(subreg_desc(v->st, op->subreg)->name));
    }
}

static void verify_virtual_reg(Verifier *v, const Instr *instr, const Operand *op,
                               const RegClass *wanted)
{
    const RegClass *rc = vreg_class(v->fn, op->reg), *needed = nullptr;
    if (!rc) {
        verify_generic_reg(v, instr, op, wanted);
    } else if (op->subreg || (wanted && wanted != rc)) {
        ClassFit fit = class_fit(v->fn, rc, op->subreg, wanted, &needed);
        if (fit != CLASS_FITS)
            report_misfit(v, op, fit, needed);
    }
}

static void verify_reg(Verifier *v, const Instr *instr, const Operand *op)
{
    bool in_debug_instr = instr_is_debug(instr);
    if (op->is_debug != (in_debug_instr && !op->is_def)) {
        report_operand(v, op,
                       op->is_debug ? "Register operand must not be marked debug"
                                    : "Register operand must be marked debug");
    }
    if (op->reg == NO_REG)
        return;
    if (!in_debug_instr && func_has(v->fn, PROPERTY_TRACKS_LIVENESS))
        liveness_visit_reg(v, instr, op);

    bool is_virtual = reg_is_virtual(op->reg);
    if (op->is_undef && op->is_def && is_virtual && !op->subreg)
        report_operand(v, op, "Undef virtual register def operands require a subregister");
    if (op->tied)
        verify_tie(v, instr, op);
    const RegClass *wanted = desc_operand_class(v->st, instr->desc, op->position);
    if (is_virtual)
        verify_virtual_reg(v, instr, op, wanted);
    else
        verify_phys_reg(v, op, wanted);
}

static __attribute__((noinline)) void verify_operand(Verifier *v, const Instr *instr,
                                                     const Operand *op)
{
    const InstrDesc *desc = instr->desc;
    if (op->position < desc->num_operands)
        verify_declared(v, instr, op);
    else if (!may_follow_declared(op) && !(desc->flags & DESC_VARIADIC))
        report_operand(v, op, "Extra explicit operand on non-variadic instruction");

    if (operand_is_reg(op))
        verify_reg(v, instr, op);
    else if (op->kind == OPERAND_REG_MASK)
        liveness_visit_mask(v, op);
    else if (op->kind == OPERAND_BLOCK && instr_is_phi(instr) && !is_marked_pred(v, op->block))
        report_operand(v, op, "PHI operand is not in the CFG");
}

/* Nearly every operand is routine: an immediate, or an untied register in the class asked for, that
 * stands where the opcode expects one. None of the rules above can fault it, liveness aside. */
static inline bool is_routine_reg(const Func *fn, const Operand *op, const RegClass *wanted)
{
    if (op->tied || op->is_undef || op->is_debug)
        return false;
    if (!reg_is_virtual(op->reg)) {
        return op->reg == NO_REG || (!op->subreg && (!wanted || class_contains(wanted, op->reg)) &&
                                     !(op->is_renamable && reg_is_reserved(fn, op->reg)));
    }
    const RegClass *rc = vreg_class(fn, op->reg);
    return rc && !op->subreg && (!wanted || class_includes(wanted, rc));
}

static inline bool is_routine_declared(const Func *fn, const InstrDesc *desc, uint32_t position,
                                       const Operand *op)
{
    OperandDesc declared = desc->operands[position];
    bool is_result = position < desc->num_defs;
    if (declared.tied_to >= 0 || declared.is_early_clobber || op->is_def != is_result)
        return false;
    if (operand_is_imm(op))
        return declared.type != OPERAND_TYPE_REGISTER;
    return operand_is_reg(op) && !op->is_implicit && declared.type != OPERAND_TYPE_IMMEDIATE &&
           declared.type != OPERAND_TYPE_PC_RELATIVE &&
           is_routine_reg(fn, op, desc_operand_class(fn->st, desc, position));
}

void verify_operands(Verifier *v, const Instr *instr)
{
    const Func *fn = v->fn;
    const InstrDesc *desc = instr->desc;
    bool may_be_routine = !instr_is_debug(instr);
    bool tracks_liveness = func_has(fn, PROPERTY_TRACKS_LIVENESS);
    uint32_t position = 0, num_declared = desc->num_operands;
    FOR_EACH_OPERAND(op, instr) {
        bool is_routine =
            may_be_routine &&
            (position < num_declared ? is_routine_declared(fn, desc, position++, op)
                                     : op->is_implicit && is_routine_reg(fn, op, nullptr));
        if (!is_routine)
            verify_operand(v, instr, op);
        else if (operand_is_reg(op) && op->reg != NO_REG && tracks_liveness)
            liveness_visit_reg(v, instr, op);
    }
}
