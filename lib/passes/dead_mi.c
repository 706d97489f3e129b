/* dead-mi-elimination: erases instructions whose results nothing reads. Walking backwards removes a
 * whole dead chain in one sweep. Where a chain crosses a back edge, its next link has been passed
 * already, and is looked at again as soon as its last reader goes. */
#include "lib/analysis/block_walk.h"
#include "lib/analysis/dominators.h"
#include "lib/analysis/live_units.h"
#include "lib/ir/effects.h"
#include "lib/ir/phys_regs.h"
#include "lib/ir/remark.h"
#include "lib/ir/uses.h"
#include "lib/passes/registry.h"

typedef struct {
    Func *fn;
    LiveUnits live;
    BitWord *passed;  /* by instruction id: swept, and no physical result of it is needed */
    InstrVec doubted; /* passed instructions that have since lost a reader */
    RegVec thinned;   /* registers that have lost one def of several */
    bool changed;
    /* A read of a physical register has gone behind the sweep, which took it for needed. */
    bool must_repeat;
} Sweep;

/* Goes from the tail of the use list, since any number of defs may stand at its head. */
static Instr *last_reader(const Func *fn, Reg reg, const Instr *except)
{
    const Operand *head = reg_first_ref(fn, reg);
    for (const Operand *op = head ? head->prev_ref : nullptr; op && !op->is_def;
         op = op->prev_ref) {
        if (!op->is_debug && operand_instr(op) != except)
            return operand_instr(op);
        if (op == head)
            break;
    }
    return nullptr;
}

/* Here and below the inside of a bundle counts too, since its head need not list every operand. */
static bool has_needed_phys_result(const Sweep *sweep, const Instr *head)
{
    FOR_EACH_IN_BUNDLE(instr, head) {
        FOR_EACH_OPERAND(op, instr) {
            if (op->is_def && reg_is_physical(op->reg) &&
                (live_units_overlap(&sweep->live, op->reg) || reg_is_reserved(sweep->fn, op->reg)))
                return true;
        }
    }
    return false;
}

static void step_back(Sweep *sweep, const Instr *head)
{
    live_units_step_back(&sweep->live, head);
    FOR_EACH_IN_BUNDLE(instr, head->bundled_with_next ? head->next : nullptr) {
        FOR_EACH_OPERAND(op, instr) {
            if (operand_reads_reg(op) && reg_is_physical(op->reg))
                live_units_add(&sweep->live, op->reg, ALL_LANES);
        }
    }
}

/* A dead flag speaks for one def among several. On the only def, a read shows it to be wrong. */
static bool is_read(const Func *fn, const Operand *def)
{
    const Instr *instr = operand_instr(def);
    if (!def->is_dead)
        return last_reader(fn, def->reg, instr);
    FOR_EACH_LINKED(use, reg_only_def(fn, def->reg) ? def->next_ref : nullptr, use->next_ref)
    {
        if (!use->is_debug && !use->is_undef && operand_instr(use) != instr)
            return true;
    }
    return false;
}

/* Physical results aside. */
static bool is_dead(const Func *fn, const Instr *head)
{
    FOR_EACH_IN_BUNDLE(instr, head) {
        FOR_EACH_OPERAND(op, instr) {
            if (op->is_def && reg_is_virtual(op->reg) && is_read(fn, op))
                return false;
        }
    }
    return head->opcode == OP_LIFETIME_START || head->opcode == OP_LIFETIME_END ||
           instr_is_removable(head);
}

static void doubt(Sweep *sweep, Instr *instr)
{
    if (bitset_has(sweep->passed, instr->id))
        VEC_PUSH(sweep->fn->arena, &sweep->doubted, instr);
}

/* A def does not count as its own reader. */
static void doubt_defs(Sweep *sweep, Reg reg)
{
    Instr *reader = last_reader(sweep->fn, reg, nullptr);
    const Operand *only_def = reg_only_def(sweep->fn, reg);
    if (!reader) {
        FOR_EACH_DEF(def, sweep->fn, reg)
            doubt(sweep, operand_instr(def));
    } else if (!only_def || operand_instr(only_def) == reader) {
        doubt(sweep, reader);
    }
}

static void erase(Sweep *sweep, Instr *head)
{
    REMARK(head, "erased", "nothing reads what %.*s computes", STR_ARG(head->desc->name));
    bool was_passed = bitset_has(sweep->passed, head->id);
    for (Instr *instr = head, *next; instr; instr = next) {
        next = instr->bundled_with_next ? instr->next : nullptr;
        instr_remove(instr);
        FOR_EACH_OPERAND(op, instr) {
            if (operand_is_use(op) && reg_is_virtual(op->reg))
                doubt_defs(sweep, op->reg);
            else if (operand_is_vreg(op) && reg_first_ref(sweep->fn, op->reg))
                VEC_PUSH(sweep->fn->arena, &sweep->thinned, op->reg);
            else if (was_passed && operand_is_use(op) && op->reg)
                sweep->must_repeat |= !reg_is_reserved(sweep->fn, op->reg);
        }
    }
    sweep->changed = true;
}

static void visit(Sweep *sweep, Instr *instr)
{
    bool is_needed = has_needed_phys_result(sweep, instr);
    if (is_needed || !is_dead(sweep->fn, instr)) {
        if (!is_needed)
            bitset_add(sweep->passed, instr->id);
        step_back(sweep, instr);
        return;
    }
    erase(sweep, instr);
    while (sweep->doubted.len) {
        Instr *doubted = VEC_POP(&sweep->doubted);
        if (doubted->is_placed && is_dead(sweep->fn, doubted))
            erase(sweep, doubted);
    }
}

static bool merges_lanes(const Instr *instr, Reg reg)
{
    FOR_EACH_OPERAND(op, instr) {
        if (op->is_def && op->reg == reg && operand_reads_reg(op))
            return true;
    }
    return false;
}

/* Whether the earliest def, the last in the list, starts a value that reaches every merge. */
static bool merges_have_a_base(Func *fn, Reg reg)
{
    const Instr *earliest = nullptr;
    FOR_EACH_DEF(def, fn, reg)
        earliest = operand_instr(def);
    if (earliest && merges_lanes(earliest, reg))
        return false;
    FOR_EACH_DEF(def, fn, reg) {
        if (operand_reads_reg(def) &&
            !block_dominates(dominators_of(fn), earliest->block, operand_instr(def)->block))
            return false;
    }
    return true;
}

/* A def of some lanes that stays for its side effects reads the others, which may have lost every
 * def. llc leaves that read, and its verifier minds it outside the entry block. */
static void mark_merges_undef(const Sweep *sweep)
{
    Func *fn = sweep->fn;
    BitWord *done = bitset_create(fn->arena, fn->vregs.len);
    VEC_FOR_EACH(reg, &sweep->thinned) {
        if (!bitset_has(done, vreg_index(*reg)) && !last_reader(fn, *reg, nullptr) &&
            !merges_have_a_base(fn, *reg)) {
            FOR_EACH_DEF(def, fn, *reg)
                def->is_undef |= def->subreg && operand_instr(def)->block->number != 0;
        }
        bitset_add(done, vreg_index(*reg));
    }
}

static PassResult eliminate_dead_instrs(const PassRun *run)
{
    Func *fn = run->fn;
    BlockWalk walk = block_walk(fn, FIRST_SUCCESSOR_FIRST);
    Sweep sweep = {.fn = fn, .live = live_units_create(fn)};
    do {
        sweep.must_repeat = false;
        sweep.passed = bitset_create(fn->arena, fn->num_instr_ids);
        /* As in llc, the live set carries over from block to block, which errs towards keeping. */
        live_units_clear(&sweep.live);
        for (uint32_t i = 0; i < walk.num_reached; i++) {
            live_units_add_live_outs(&sweep.live, walk.postorder[i]);
            FOR_EACH_BUNDLE_REVERSE(instr, walk.postorder[i])
                visit(&sweep, instr);
        }
    } while (sweep.must_repeat);
    if (func_has(fn, PROPERTY_TRACKS_LIVENESS))
        mark_merges_undef(&sweep);
    return sweep.changed ? PASS_CHANGED : PASS_UNCHANGED;
}

const Pass dead_mi_pass = {
    .name = "dead-mi-elimination",
    .title = "Remove dead machine instructions",
    .summary = "Erases instructions whose results nothing reads",
    .keeps_analyses = ANALYSES_OF_CFG,
    .skips_optnone = true,
    .run = eliminate_dead_instrs,
};
