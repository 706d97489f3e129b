/* What has changed in PowerPC's MIR since older releases. */
#include "gen/ppc/older_classes.h"
#include "gen/ppc/opcodes.h"
#include "lib/ir/phys_regs.h"
#include "lib/ir/vreg.h"
#include "lib/mir/fields.h"
#include "targets/ppc/func_info.h"
#include "targets/ppc/target.h"

static const RenameRule opcode_rules[] = {
    /* Record forms used to be marked with an "o". */
    {RELEASE_9, "^ANDIS?\\Ko8$", "8_rec", false},
    {RELEASE_9, "o_32$", "_32_rec", false},
    {RELEASE_9, "o(?=$|_1_)", "_rec", false},
    {RELEASE_14, "^ADDItocL$", "ADDItocL8", true},
    {RELEASE_19, "^DMXXINST\\KF", "", false},
    {RELEASE_19, "^XXSETACCZW$", "DMXXSETACCZ", false},
};

static const Renamed regs[] = {{RELEASE_9, "cc", "cr0"}};

/* These were bits that could be combined. */
static const Renamed target_flags[] = {
    {RELEASE_14, "ppc-ha, ppc-pic", "ppc-ha-pic"},
    {RELEASE_14, "ppc-lo, ppc-pic", "ppc-lo-pic"},
    {RELEASE_14, "ppc-tls, ppc-pcrel", "ppc-tls-pcrel"},
    {RELEASE_14, "ppc-pcrel, ppc-got", "ppc-got-pcrel"},
    {RELEASE_14, "ppc-pcrel, ppc-tprel", "ppc-tprel-pcrel"},
    {RELEASE_14, "ppc-pcrel, ppc-got, ppc-tlsgd", "ppc-got-tlsgd-pcrel"},
    {RELEASE_14, "ppc-pcrel, ppc-got, ppc-tlsld", "ppc-got-tlsld-pcrel"},
    {RELEASE_14, "ppc-pcrel, ppc-got, ppc-tprel", "ppc-got-tprel-pcrel"},
};

#define PAIR_ATOMIC {.refusal = "it now works on a pair of registers"}

static const OlderLayout layouts[] = {
    {RELEASE_14, PPC_ADDItoc, {.operands = "acb"}},
    {RELEASE_14, PPC_ADDItoc8, {.operands = "acb"}},
    {RELEASE_14, PPC_XXPERM, {.operands = "abd"}},
    {RELEASE_14, PPC_XXPERMR, {.operands = "abd"}},
    {RELEASE_19, PPC_CP_COPY, {.operands = "ab?"}},
    {RELEASE_19, PPC_CP_COPY8, {.operands = "ab?"}},
    {RELEASE_19, PPC_MFBHRBE, {.operands = "ab?"}},
    {RELEASE_19, PPC_LDAT, PAIR_ATOMIC},
    {RELEASE_19, PPC_LWAT, PAIR_ATOMIC},
};

static const GainedOperand gained_operands[] = {
    {RELEASE_11, ANY_OPCODE, PPC_RM, false},
    {RELEASE_14, PPC_ANDI_rec_1_EQ_BIT, PPC_CR0, true},
    {RELEASE_14, PPC_ANDI_rec_1_EQ_BIT8, PPC_CR0, true},
    {RELEASE_14, PPC_ANDI_rec_1_GT_BIT, PPC_CR0, true},
    {RELEASE_14, PPC_ANDI_rec_1_GT_BIT8, PPC_CR0, true},
    {RELEASE_19, PPC_PPC32PICGOT, PPC_LR, true},
};

static bool instr_reads_toc(const Instr *instr)
{
    FOR_EACH_OPERAND(op, instr)
        if (operand_is_use(op) && (op->reg == PPC_X2 || op->reg == PPC_R2))
            return true;
    return false;
}

static void keep_toc_live_past(Instr *instr)
{
    bool is_clobbered = false;
    FOR_EACH_OPERAND(op, instr) {
        is_clobbered |= op->kind == OPERAND_REG_MASK && mask_clobbers(op->mask, PPC_X2);
        if (operand_is_reg(op) && (op->reg == PPC_X2 || op->reg == PPC_R2))
            op->is_kill = op->is_dead = false;
    }
    FOR_EACH_OPERAND(op, instr)
        is_clobbered &= !(op->is_def && op->reg == PPC_X2);
    if (instr->desc->flags & DESC_RETURN && !instr_reads_toc(instr))
        instr_add_operand(instr, implicit_use_operand(PPC_X2));
    if (is_clobbered) /* the linker restores it after the call */
        instr_add_operand(instr, implicit_def_operand(PPC_X2));
}

/* Or llc would take $x2 for an ordinary register that the prologue must save. */
static void state_saved_regs(Func *fn)
{
    Document *doc = fn->fields->document;
    if (doc->has_callee_saved)
        return;
    PhysRegList saved = func_callee_saved(fn);
    doc->has_callee_saved = true;
    for (uint32_t at = 0; at < saved.len; at++)
        VEC_PUSH(fn->arena, &doc->callee_saved, field_of_reg(fn, saved.data[at]));
}

static void start_with_copy(Block *block, Reg to, Reg from)
{
    Instr *before = block_first_non_phi(block);
    while (before && before->opcode == OP_EH_LABEL)
        before = before->next;
    Instr *copy = instr_build(block, before, OP_COPY, nullptr);
    instr_add_operand(copy, def_operand(to, 0));
    instr_add_operand(copy, use_operand(from, 0));
}

/* MIR cannot say that $x2 is reserved for the TOC pointer. Being live everywhere comes to the same:
 * llc's verifier finds it defined, and its register allocator leaves it alone. */
static void keep_toc_live(Func *fn)
{
    if (!ppc_func_info(fn)->needs_toc_reserved)
        return;
    state_saved_regs(fn);
    /* In SSA form only the entry can have it live-in. A copy takes it to the others.
     */
    bool needs_copy = fn->blocks.len > 1 && !func_has(fn, PROPERTY_NO_VREGS) &&
                      (func_has(fn, PROPERTY_SSA) || !func_has(fn, PROPERTY_NO_PHIS));
    Reg copy = needs_copy ? vreg_create(fn, &fn->st->tables.classes[PPC_CLASS_G8RC]) : NO_REG;
    FOR_EACH_BLOCK(block, fn) {
        bool is_read = false;
        FOR_EACH_INSTR(instr, block) {
            keep_toc_live_past(instr);
            is_read |= instr_reads_toc(instr);
        }
        if ((!copy || !block->number) && !block_has_live_in(block, PPC_X2, ALL_LANES))
            VEC_PUSH(fn->arena, &block->live_ins, (LiveIn){PPC_X2, ALL_LANES});
        if (copy && !block->number)
            start_with_copy(block, copy, PPC_X2);
        else if (copy && is_read)
            start_with_copy(block, PPC_X2, copy);
    }
}

const DialectHooks ppc_dialect_hooks = {
    .opcode_rules = ROWS(opcode_rules),
    .regs = ROWS(regs),
    .target_flags = ROWS(target_flags),
    .classes_14 = {ppc_classes_14, PPC_CLASSES_14_COUNT},
    .classes_19 = {ppc_classes_19, PPC_CLASSES_19_COUNT},
    .layouts = ROWS(layouts),
    .gained_operands = ROWS(gained_operands),
    .opens_frame = {PPC_ADJCALLSTACKDOWN},
    .closes_frame = {PPC_ADJCALLSTACKUP},
    .finish_upgrade = keep_toc_live,
};
