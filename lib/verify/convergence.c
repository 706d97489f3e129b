/* Rules about convergence control tokens, which say which threads run an operation together. A
 * token opens a region; regions must nest, and only a cycle's heart may carry one into the cycle.
 */
#include "lib/analysis/dominators.h"
#include "lib/ir/instr_regs.h"
#include "lib/ir/uses.h"
#include "lib/mir/dump.h"
#include "lib/verify/cycles.h"
#include "lib/verify/verifier.h"

/* The open regions at any point are a path in a tree, and so are named by the innermost. */
typedef struct Region {
    const Instr *token;
    const struct Region *around;
    uint32_t depth;
} Region;

static const Region no_region;

typedef struct {
    Verifier *v;
    const Instr **token_of; /* by Instr.id: the maker of the token that it uses */
    bool has_controlled, has_uncontrolled;
    bool block_has_converged;

    const Dominators *doms;
    Cycle **cycles;
    const Instr **hearts; /* by a cycle's header */
} Checker;

static void show(const Checker *checker, const Instr *instr)
{
    report_detail(checker->v, "%s\n", describe_instr(checker->v, instr));
}

static void complain(const Checker *checker, const Instr *instr, const char *message)
{
    report_func(checker->v, instr->loc, message);
    show(checker, instr);
}

static bool is_convergent(const Instr *instr)
{
    return asm_has(instr, ASM_CONVERGENT) ||
           (!(instr->flags & INSTR_NO_CONVERGENT) && instr_has(instr, DESC_CONVERGENT));
}

static const Instr *find_token(const Checker *checker, const Instr *instr)
{
    Verifier *v = checker->v;
    const Instr *found = nullptr;
    FOR_EACH_OPERAND(op, instr) {
        const Instr *def = operand_is_vreg(op) ? reg_only_def_instr(v->fn, op->reg) : nullptr;
        if (op->is_def || !def || !instr_makes_token(def))
            continue;
        if (found || !is_convergent(instr)) {
            report_func(v, instr->loc,
                        found ? "An operation can use at most one convergence control token."
                              : "Convergence control tokens can only be used by convergent "
                                "operations.");
            report_detail(v, "%s: %s\n", describe_reg(v, op->reg), describe_instr(v, def));
            show(checker, instr);
            return nullptr;
        }
        found = def;
    }
    return found;
}

/* What is wrong with where this token is made, or nullptr. */
static const char *judge_maker(const Checker *checker, const Instr *instr, bool uses_token)
{
    if (instr->opcode == OP_CONVERGENCECTRL_LOOP) {
        if (!uses_token)
            return "Loop intrinsic must have a convergencectrl token operand.";
        return checker->block_has_converged ? "Loop intrinsic cannot be preceded by a convergent "
                                              "operation in the same basic block."
                                            : nullptr;
    }
    bool is_entry = instr->opcode == OP_CONVERGENCECTRL_ENTRY;
    if (is_entry && instr->block->number)
        return "Entry intrinsic can occur only in the entry block.";
    if (is_entry && checker->block_has_converged)
        return "Entry intrinsic cannot be preceded by a convergent operation in the same basic "
               "block.";
    return uses_token ? "Entry or anchor intrinsic cannot have a convergencectrl token operand."
                      : nullptr;
}

static void verify_token_def(const Checker *checker, const Instr *instr)
{
    for (uint32_t at = instr->desc->num_operands; at < instr->num_ops; at++) {
        if (instr->ops[at].is_def) {
            complain(checker, instr, "Convergence control tokens are defined explicitly.");
            return;
        }
    }
    if (!instr->num_ops || !operand_is_reg(&instr->ops[0]) ||
        !reg_only_def_instr(checker->v->fn, instr->ops[0].reg))
        complain(checker, instr, "Convergence control tokens must have unique definitions.");
}

static void verify_locally(Checker *checker, const Instr *instr)
{
    const Instr *token = checker->token_of[instr->id] = find_token(checker, instr);
    if (instr_makes_token(instr)) {
        const char *complaint = judge_maker(checker, instr, token);
        if (complaint) {
            complain(checker, instr, complaint);
            return;
        }
        verify_token_def(checker, instr);
    }

    bool is_controlled = token || instr_makes_token(instr);
    checker->block_has_converged |= is_convergent(instr);
    if (!is_controlled && !is_convergent(instr))
        return;
    if (is_controlled ? checker->has_uncontrolled : checker->has_controlled)
        complain(checker, instr,
                 "Cannot mix controlled and uncontrolled convergence in the same function.");
    else
        *(is_controlled ? &checker->has_controlled : &checker->has_uncontrolled) = true;
}

static void show_cycle(const Checker *checker, const Cycle *cycle)
{
    Buf text = {};
    uint32_t depth = 0;
    for (const Cycle *around = cycle; around; around = around->parent)
        depth++;
    buf_printf(&text, "depth=%u: entries(", depth);
    BitWord *is_entry = bitset_create(checker->v->fn->arena, checker->v->fn->blocks.len);
    VEC_FOR_EACH(entry, &cycle->entries) {
        buf_str(&text, *entry == cycle->header ? STR("") : STR(" "));
        dump_block_label(&text, *entry);
        bitset_add(is_entry, (*entry)->number);
    }
    buf_char(&text, ')');
    FOR_EACH_BLOCK(block, checker->v->fn) {
        if (!bitset_has(is_entry, block->number) && cycle_holds(checker->cycles, cycle, block)) {
            buf_char(&text, ' ');
            dump_block_label(&text, block);
        }
    }
    report_detail(checker->v, "%s", keep_text(checker->v, &text));
}

/* A use inside a cycle of a token from outside must be the one heart of every cycle between. */
static void verify_heart(Checker *checker, const Instr *user, const Instr *token)
{
    const Cycle *cycle = checker->cycles[user->block->number];
    if (!cycle || cycle_holds(checker->cycles, cycle, token->block))
        return;
    if (user->opcode != OP_CONVERGENCECTRL_LOOP) {
        complain(checker, user,
                 "Convergence token used by an instruction other than "
                 "llvm.experimental.convergence.loop in a cycle that does not contain the token's "
                 "definition.");
        show_cycle(checker, cycle);
        return;
    }
    while (cycle->parent && !cycle_holds(checker->cycles, cycle->parent, token->block))
        cycle = cycle->parent;

    const Instr **heart = &checker->hearts[cycle->header->number];
    if (cycle->entries.len > 1 || user->block != cycle->header) {
        complain(checker, user, "Cycle heart must dominate all blocks in the cycle.");
        report_detail(checker->v, "%%bb.%u", user->block->number);
        show_cycle(checker, cycle);
    } else if (*heart) {
        complain(checker, user,
                 "Two static convergence token uses in a cycle that does not contain either "
                 "token's definition.");
        show(checker, *heart);
        show_cycle(checker, cycle);
    } else {
        *heart = user;
    }
}

/* Using a token closes the regions inside its own. Returns what is then open. */
static const Region *verify_use(Checker *checker, const Instr *user, const Region *open)
{
    const Instr *token = checker->token_of[user->id];
    const Region *own = open;
    while (own && own->token != token)
        own = own->around;
    bool dominates = block_dominates(checker->doms, token->block, user->block);
    if (dominates && own) {
        verify_heart(checker, user, token);
        return own;
    }
    report_func(checker->v, user->loc,
                dominates ? "Convergence region is not well-nested."
                          : "Convergence control token must dominate all its uses.");
    show(checker, token);
    show(checker, user);
    return open;
}

/* The regions that stay open into `succ`, given those that its other predecessors bring, if any. */
static const Region *merge_regions(const Checker *checker, const Block *succ, const Region *open,
                                   const Region *others)
{
    while (!others && open->token && !block_dominates(checker->doms, open->token->block, succ))
        open = open->around;
    while (others && open != others) {
        if (open->depth > others->depth)
            open = open->around;
        else
            others = others->around;
    }
    return open;
}

static void verify_regions(Checker *checker)
{
    const Verifier *v = checker->v;
    const Region **on_entry = ARENA_ARRAY(v->fn->arena, const Region *, v->fn->blocks.len);
    on_entry[0] = &no_region;
    for (uint32_t place = v->walk.num_reached; place--;) {
        const Block *block = v->walk.postorder[place];
        const Region *open = on_entry[block->number];
        FOR_EACH_BUNDLE(instr, block) {
            if (checker->token_of[instr->id])
                open = verify_use(checker, instr, open);
            if (instr_makes_token(instr)) {
                Region opened = {instr, open, open->depth + 1};
                open = arena_copy(v->fn->arena, &opened, sizeof(opened));
            }
        }
        VEC_FOR_EACH(succ, &block->succs) {
            const Region **merged = &on_entry[(*succ)->number];
            *merged = merge_regions(checker, *succ, open, *merged);
        }
    }
}

void verify_convergence(Verifier *v)
{
    Func *fn = v->fn;
    Checker checker = {.v = v,
                       .token_of = ARENA_ARRAY(fn->arena, const Instr *, fn->num_instr_ids)};
    FOR_EACH_BLOCK(block, fn) {
        checker.block_has_converged = false;
        FOR_EACH_INSTR(instr, block)
            verify_locally(&checker, instr);
    }
    if (!checker.has_controlled)
        return;
    checker.doms = dominators_of(fn);
    checker.cycles = find_cycles(fn);
    checker.hearts = ARENA_ARRAY(fn->arena, const Instr *, fn->blocks.len);
    verify_regions(&checker);
}
