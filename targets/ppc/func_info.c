/* llc reserves $x2 in a function that uses the TOC, and $r30 in position-independent 32-bit code.
 * MIR has no field for either, so the facts are recovered from the code. */
#include "targets/ppc/func_info.h"

#include "gen/ppc/opcodes.h"
#include "gen/ppc/registers.h"
#include "lib/ir/effects.h"
#include "lib/ir/phys_regs.h"
#include "lib/ir/uses.h"
#include "lib/mir/func_info.h"
#include "lib/target/regs.h"
#include "targets/ppc/subtarget.h"
#include "targets/ppc/target.h"

/* Calls pass the TOC pointer on, copies and stores save it, and the rest address a symbol by it. */
static bool treats_x2_as_toc(const Instr *instr)
{
    if (instr->desc->flags & DESC_CALL || instr_is_copy(instr) || instr->opcode == PPC_STD)
        return true;
    FOR_EACH_OPERAND(op, instr)
        if (op->kind != OPERAND_REG && op->kind != OPERAND_IMM)
            return true;
    return false;
}

static bool shows_toc_use(const Func *fn)
{
    bool shown = false;
    FOR_EACH_REF(op, fn, PPC_X2) {
        if (op->is_renamable)
            return false;
        shown |= !op->is_def && !op->is_debug && treats_x2_as_toc(operand_instr(op));
    }
    return shown;
}

/* Position-independent 32-bit code loads the address of its GOT into $r30 on entry. */
static bool shows_pic_base(const Func *fn)
{
    bool shown = false;
    FOR_EACH_REF(op, fn, PPC_R30) {
        Opcode opcode = operand_instr(op)->opcode;
        if (op->is_renamable)
            return false;
        shown |= op->is_def && (opcode == PPC_MFLR || opcode == PPC_UpdateGBR);
    }
    return shown;
}

/* Once the saved registers are known, the other callee-saved ones are live into every block. */
static bool is_pristine(const Func *fn, Reg base)
{
    if (!fn->frame.callee_saved_is_valid)
        return false;
    VEC_FOR_EACH(slot, &fn->frame.callee_saved)
        if (slot->reg == base)
            return false;
    if (!fn->has_own_callee_saved)
        return base != PPC_X2 || !ppc_subtarget(fn->st)->uses_pc_relative_calls;
    VEC_FOR_EACH(reg, &fn->callee_saved)
        if (*reg == base)
            return true;
    return false;
}

static bool block_reads_undefined(const Block *block, Reg base, bool is_live)
{
    const Subtarget *st = block->fn->st;
    VEC_FOR_EACH(live_in, &block->live_ins)
        is_live |= regs_overlap(st, live_in->reg, base);
    FOR_EACH_INSTR(instr, block) {
        bool ends = false, begins = false;
        FOR_EACH_OPERAND(op, instr) {
            if (op->kind == OPERAND_REG_MASK)
                ends |= mask_clobbers(op->mask, base);
            if (!operand_is_phys_reg(op) || !regs_overlap(st, op->reg, base) || op->is_debug)
                continue;
            if (operand_reads_reg(op) && !is_live)
                return true;
            ends |= op->is_kill || op->is_dead;
            begins |= op->is_def && !op->is_dead;
        }
        is_live = begins || (is_live && !ends);
    }
    return false;
}

static bool reads_undefined(const Func *fn, Reg base)
{
    bool is_live = is_pristine(fn, base);
    FOR_EACH_BLOCK(block, fn)
        if (block_reads_undefined(block, base, is_live))
            return true;
    return false;
}

static void finish(Func *fn)
{
    PpcFuncInfo *info = fn->info;
    if (!func_has(fn, PROPERTY_TRACKS_LIVENESS))
        return;
    if (ppc_is_64bit(fn->st))
        info->needs_toc_reserved = shows_toc_use(fn) && reads_undefined(fn, PPC_X2);
    else
        info->needs_pic_base_reserved = shows_pic_base(fn) && reads_undefined(fn, PPC_R30);
}

static void init(Func *fn)
{
    fn->info = ARENA_NEW(fn->arena, PpcFuncInfo);
}

static bool load(Func *, FieldReader *, const void *)
{
    return true;
}

static void store(const Func *, void *)
{
}

static uint32_t function_alignment(const Func *fn, bool is_for_size)
{
    PpcFamily family = ppc_subtarget(fn->st)->family;
    bool fetches_16_bytes =
        family >= PPC_FAMILY_970 && family != PPC_FAMILY_PWR3 && family != PPC_FAMILY_64;
    return fetches_16_bytes && !is_for_size ? 16 : 4;
}

static const YamlType no_fields = {.kind = YAML_KIND_RECORD, .size = 1};

const FuncInfoHooks ppc_func_info_hooks = {
    .format = &no_fields,
    .init = init,
    .load = load,
    .finish = finish,
    .store = store,
    .stack_ids = 1 << STACK_NO_ALLOC,
    .function_alignment = function_alignment,
};
