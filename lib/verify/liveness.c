/* Liveness within a block. A live physical register is in the set with all its subregisters, and
 * reading one needs only some part of it to be live. */
#include "lib/verify/liveness.h"

#include "lib/ir/instr_regs.h"
#include "lib/ir/phys_regs.h"
#include "lib/ir/uses.h"
#include "lib/target/regs.h"
#include "lib/verify/intervals.h"

enum {
    NO_BLOCK = (1 << 28) - 1, /* of note 0, which stands for none */
};

Liveness *liveness_create(const Func *fn)
{
    Arena *arena = fn->arena;
    uint32_t num_regs = fn->st->tables.num_regs;
    Liveness *liveness = ARENA_NEW(arena, Liveness);
    liveness->has_intervals = fn->analyses.live_intervals;
    liveness->live = bitset_create(arena, num_regs);
    liveness->num_words = (uint32_t)bitset_words(num_regs);
    liveness->touched = bitset_create(arena, liveness->num_words);
    liveness->pristine = func_pristine_regs(fn);
    liveness->first_exit_word = ARENA_ARRAY(arena, uint32_t, fn->blocks.len + 1);
    liveness->newest_note = ARENA_ARRAY(arena, uint32_t, fn->vregs.len);
    liveness->crosses_edge = bitset_create(arena, fn->vregs.len);
    VEC_RESERVE(arena, &liveness->notes, 2 * fn->vregs.len + 1);
    VEC_PUSH(arena, &liveness->notes, (VRegNote){.block = NO_BLOCK});
    return liveness;
}

static inline void add_exactly(Liveness *liveness, Reg reg)
{
    BitWord *word = &liveness->live[reg / 64];
    if (!*word)
        bitset_add(liveness->touched, reg / 64);
    *word |= (BitWord)1 << reg % 64;
}

static void start_phys_reg(Verifier *v, Reg reg)
{
    add_exactly(v->liveness, reg);
    FOR_EACH_SUBREG(sub, v->st, reg)
        add_exactly(v->liveness, sub);
}

static void end_phys_reg(Verifier *v, Reg reg)
{
    BitWord *live = v->liveness->live;
    bitset_remove(live, reg);
    FOR_EACH_SUBREG(sub, v->st, reg)
        bitset_remove(live, sub);
}

void liveness_enter_block(Verifier *v, const Block *block)
{
    v->liveness->block = block->number;
    VEC_FOR_EACH(reg, &v->liveness->pristine)
        add_exactly(v->liveness, *reg);
    if (!func_has(v->fn, PROPERTY_TRACKS_LIVENESS))
        return;
    VEC_FOR_EACH(live_in, &block->live_ins) {
        if (live_in->reg == NO_REG)
            report_block(v, block, "MBB live-in list contains non-physical register");
        else
            start_phys_reg(v, live_in->reg);
    }
}

void liveness_leave_block(Verifier *v, const Block *block)
{
    Liveness *liveness = v->liveness;
    FOR_EACH_BIT(index, liveness->touched, liveness->num_words) {
        RegWord word = {liveness->live[index], (uint32_t)index};
        if (word.bits && block->succs.len)
            VEC_PUSH(v->fn->arena, &liveness->exit_words, word);
        liveness->live[index] = 0;
        bitset_remove(liveness->touched, index);
    }
    liveness->first_exit_word[block->number + 1] = liveness->exit_words.len;
}

bool phys_reg_is_live_out(const Verifier *v, const Block *block, Reg reg)
{
    const uint32_t *bounds = &v->liveness->first_exit_word[block->number];
    for (uint32_t at = bounds[0]; at < bounds[1]; at++) {
        const RegWord *word = &v->liveness->exit_words.data[at];
        if (word->index == reg / 64)
            return bitset_has(&word->bits, reg % 64);
    }
    return false;
}

VRegNote *liveness_add_note(Verifier *v, Reg vreg, uint32_t block)
{
    Liveness *liveness = v->liveness;
    uint32_t *newest = &liveness->newest_note[vreg_index(vreg)];
    VEC_PUSH(v->fn->arena, &liveness->notes, (VRegNote){.block = block, .older = *newest});
    *newest = liveness->notes.len - 1;
    return &VEC_LAST(&liveness->notes);
}

static inline VRegNote *current_note(Verifier *v, Reg vreg)
{
    const Liveness *liveness = v->liveness;
    VRegNote *note = &liveness->notes.data[liveness->newest_note[vreg_index(vreg)]];
    return note->block == liveness->block ? note : liveness_add_note(v, vreg, liveness->block);
}

static bool has_all_units(const Subtarget *st, Reg whole, Reg part)
{
    uint32_t found = 0, wanted = reg_desc(st, part)->num_units;
    FOR_EACH_UNIT(unit, st, whole)
        found += found < wanted && unit == reg_unit_at(st, part, found);
    return found == wanted;
}

/* Whether `reg`, which is not live as a whole, may be read all the same. */
static bool read_is_excused(const Verifier *v, const Instr *instr, Reg reg)
{
    if (reg_is_reserved(v->fn, reg))
        return true;
    FOR_EACH_SUBREG(sub, v->st, reg)
        if (bitset_has(v->liveness->live, sub))
            return true;
    /* An implicit operand that contains the register answers for it. */
    for (uint32_t at = instr_num_explicit_defs(instr); at < instr->num_ops; at++) {
        const Operand *other = &instr->ops[at];
        if (other->is_implicit && reg_is_physical(other->reg) && other->reg != reg &&
            has_all_units(v->st, other->reg, reg))
            return true;
    }
    return false;
}

static void read_vreg(Verifier *v, const Instr *instr, const Operand *op)
{
    VRegNote *note = current_note(v, op->reg);
    if (note->is_live)
        return;
    if (!ref_if_def(reg_first_ref(v->fn, op->reg))) {
        report_operand(v, op, "Reading virtual register without a def");
    } else if (note->was_killed) {
        report_operand(v, op, "Using a killed virtual register");
    } else if (!note->is_read_on_entry && !instr_is_phi(instr)) {
        note->is_read_on_entry = true;
        note->loc = instr->loc;
        bitset_add(v->liveness->crosses_edge, vreg_index(op->reg));
    }
}

void liveness_visit_reg_slow(Verifier *v, const Instr *instr, const Operand *op)
{
    Liveness *liveness = v->liveness;
    bool is_virtual = reg_is_virtual(op->reg), has_intervals = liveness->has_intervals;
    if (has_intervals)
        verify_read_in_intervals(v, op);
    if (operand_reads_reg(op)) {
        if (op->is_kill)
            VEC_PUSH(v->fn->arena, &liveness->ending, op);
        if (is_virtual)
            read_vreg(v, instr, op);
        else if (!bitset_has(liveness->live, op->reg) && !read_is_excused(v, instr, op->reg))
            report_operand(v, op, "Using an undefined physical register");
    }
    if (!op->is_def)
        return;

    OperandList *effects = op->is_dead ? &liveness->ending : &liveness->starting;
    VEC_PUSH(v->fn->arena, effects, op);
    if (is_virtual && func_has(v->fn, PROPERTY_SSA) &&
        (reg_first_ref(v->fn, op->reg) != op || ref_if_def(op->next_ref)))
        report_operand(v, op, "Multiple virtual register defs in SSA form");
    if (has_intervals && is_virtual)
        verify_def_in_intervals(v, op);
}

void liveness_visit_mask(Verifier *v, const Operand *op)
{
    VEC_PUSH(v->fn->arena, &v->liveness->ending, op);
}

void liveness_note_phi(Verifier *v, const Instr *phi)
{
    VEC_PUSH(v->fn->arena, &v->liveness->phis, phi);
}

static void end_vreg(Verifier *v, const Operand *op)
{
    VRegNote *note = current_note(v, op->reg);
    note->is_live = false;
    if (!op->is_def) {
        note->was_killed = true;
        note->loc = operand_instr(op)->loc;
    }
}

void liveness_finish_bundle(Verifier *v)
{
    Liveness *liveness = v->liveness;
    while (liveness->ending.len) {
        const Operand *op = VEC_POP(&liveness->ending);
        if (op->kind == OPERAND_REG_MASK) {
            FOR_EACH_BIT(index, liveness->touched, liveness->num_words)
                liveness->live[index] &= op->mask->preserved[index];
        } else if (reg_is_virtual(op->reg)) {
            end_vreg(v, op);
        } else {
            end_phys_reg(v, op->reg);
        }
    }
    while (liveness->starting.len) {
        Reg reg = VEC_POP(&liveness->starting)->reg;
        if (reg_is_virtual(reg))
            current_note(v, reg)->is_live = true;
        else
            start_phys_reg(v, reg);
    }
}

/* A register such as the flags, which the allocator never hands out and which has no parts. Only
 * of these is it certain that a predecessor must provide the very register that is listed. */
static bool is_status_reg(const Verifier *v, Reg reg)
{
    const RegDesc *desc = reg_desc(v->st, reg);
    if (reg == NO_REG || desc->in_allocatable_class || desc->num_subregs || desc->num_superregs)
        return false;
    FOR_EACH_ALIAS(alias, v->st, reg)
        if (alias.current != reg)
            return false;
    return !reg_is_reserved(v->fn, reg);
}

static void verify_provided(Verifier *v, const Block *block, Reg reg)
{
    VEC_FOR_EACH(pred, &block->preds) {
        if (phys_reg_is_live_out(v, *pred, reg))
            continue;
        report_block(v, block, "Live in register not found to be live out from predecessor.");
        report_detail(v, "%s not found to be live out from %%bb.%u", describe_llvm_reg(v, reg),
                      (*pred)->number);
    }
}

void verify_status_live_ins(Verifier *v)
{
    FOR_EACH_BLOCK(block, v->fn) {
        VEC_FOR_EACH(live_in, &block->live_ins)
            if (block->preds.len && is_status_reg(v, live_in->reg))
                verify_provided(v, block, live_in->reg);
    }
}
