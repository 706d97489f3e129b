/* -break-anti-dependencies=all tries every write. Overlapping registers whose ranges meet form a
 * group, which is renamed as a whole: $x5 together with the $r5 that is read from it. Groups are a
 * union-find forest whose node 0 stands for all that cannot be renamed. */
#include "lib/ir/effects.h"
#include "lib/ir/instr_regs.h"
#include "lib/ir/phys_regs.h"
#include "lib/passes/scheduler/rename.h"
#include "lib/target/classes.h"
#include "lib/target/regs.h"

enum {
    FIXED_GROUP = 0,
};

static bool is_live(const RegRange *range)
{
    return range->last_read != NO_POSITION && range->next_write == NO_POSITION;
}

static uint32_t group_of(Renamer *r, const RegRange *range)
{
    uint32_t *parents = r->group_parents.data, node = range->group;
    while (parents[node] != node)
        node = parents[node] = parents[parents[node]];
    return node;
}

static void join_groups(Renamer *r, const RegRange *a, const RegRange *b)
{
    uint32_t first = group_of(r, a), second = group_of(r, b);
    r->group_parents.data[MAX(first, second)] = MIN(first, second);
}

static void fix_group(Renamer *r, const RegRange *range)
{
    r->group_parents.data[group_of(r, range)] = FIXED_GROUP;
}

static void open_if_dead(Renamer *r, Reg reg, uint32_t last_read)
{
    RegRange *range = range_of(r, reg);
    if (is_live(range))
        return;
    range_open(range, last_read);
    range->mentions = 0;
    range->group = r->group_parents.len;
    VEC_PUSH(r->fn->arena, &r->group_parents, range->group);
}

static bool lies_in_live_reg(Renamer *r, Reg reg)
{
    const Overlaps *overlaps = overlaps_of(r, reg);
    for (uint32_t i = 0; i < overlaps->supers_end; i++)
        if (is_live(range_of(r, overlaps->regs[i])))
            return true;
    return false;
}

/* Begins a range here, unless the register is live already or is part of one that is. */
static void open_range(Renamer *r, Reg reg, uint32_t last_read)
{
    if (lies_in_live_reg(r, reg))
        return;
    /* A later write of $al feeds a live $eax, and has to stay in its group when $rax opens. */
    FOR_EACH_SUBREG(sub, r->st, reg) {
        RegRange *part = range_of(r, sub);
        if (part->mentions && !is_live(part) && lies_in_live_reg(r, sub))
            range_open(part, last_read);
    }
    open_if_dead(r, reg, last_read);
    FOR_EACH_SUBREG(sub, r->st, reg)
        open_if_dead(r, sub, last_read);
}

static bool is_first_try(Renamer *r, Reg reg)
{
    VEC_FOR_EACH(tried, &r->tried_regs)
        if (*tried == reg)
            return false;
    VEC_PUSH(r->fn->arena, &r->tried_regs, reg);
    return true;
}

/* Whether `def`, the first of its register, or a later one continues the value that is read. An
 * implicit read and write act as a tie does. */
static bool continues_value(const Instr *instr, const Operand *def)
{
    const Operand *first_kill = nullptr;
    bool writes_implicitly = false;
    FOR_EACH_OPERAND(op, instr) {
        if (!operand_is_reg(op) || op->reg != def->reg)
            continue;
        if (op->is_def ? op->tied : op->is_implicit && def->is_implicit)
            return true;
        writes_implicitly |= op->is_def && op->is_implicit;
        if (op->is_kill && !first_kill)
            first_kill = op;
    }
    return writes_implicitly && first_kill && first_kill->is_implicit;
}

/* Lists the registers whose ranges go on through the instruction, though it writes them. */
static void list_through_regs(Renamer *r, const Instr *instr)
{
    r->through_regs.len = r->tried_regs.len = 0;
    FOR_EACH_OPERAND(op, instr)
        if (op->is_def && op->reg && is_first_try(r, op->reg) && continues_value(instr, op))
            VEC_PUSH(r->fn->arena, &r->through_regs, op->reg);
}

static bool goes_through(const Renamer *r, Reg reg)
{
    VEC_FOR_EACH(through, &r->through_regs)
        if (reg_covers(r->st, *through, reg))
            return true;
    return false;
}

static void join_write(Renamer *r, Operand *def, bool is_fixed)
{
    RegRange *range = range_of(r, def->reg);
    if (is_fixed)
        fix_group(r, range);
    const Overlaps *overlaps = overlaps_of(r, def->reg);
    for (uint32_t i = 1; i < overlaps->len; i++)
        if (is_live(range_of(r, overlaps->regs[i])))
            join_groups(r, range, range_of(r, overlaps->regs[i]));
    range_add_mention(r, range, def);
}

/* A live register stays live if only a part of it is written here. */
static void close_ranges(Renamer *r, Reg reg, uint32_t position)
{
    const Overlaps *overlaps = overlaps_of(r, reg);
    for (uint32_t i = 0; i < overlaps->len; i++) {
        RegRange *range = range_of(r, overlaps->regs[i]);
        if (!is_live(range) || reg_covers(r->st, reg, overlaps->regs[i]))
            range->next_write = position;
    }
}

static void pass_writes(Renamer *r, Instr *instr, uint32_t position)
{
    list_through_regs(r, instr);
    bool is_fixed =
        instr_has(instr, DESC_CALL | DESC_EXTRA_DEF_ALLOC_REQ) || instr_is_inline_asm(instr);
    /* A result that nothing reads still occupies its register for a moment. */
    FOR_EACH_OPERAND(op, instr)
        if (op->is_def && op->reg)
            open_range(r, op->reg, position + 1);
    FOR_EACH_OPERAND(op, instr)
        if (op->is_def && op->reg)
            join_write(r, op, is_fixed);
    FOR_EACH_OPERAND(op, instr)
        if (op->is_def && op->reg && instr->opcode != OP_KILL && !goes_through(r, op->reg))
            close_ranges(r, op->reg, position);
}

static void pass_reads(Renamer *r, Instr *instr, uint32_t position)
{
    bool is_fixed =
        instr_has(instr, DESC_CALL | DESC_EXTRA_SRC_ALLOC_REQ) || instr_is_inline_asm(instr);
    FOR_EACH_OPERAND(op, instr) {
        if (!operand_is_phys_reg(op) || op->is_def)
            continue;
        open_range(r, op->reg, position);
        if (is_fixed)
            fix_group(r, range_of(r, op->reg));
        range_add_mention(r, range_of(r, op->reg), op);
    }
    if (instr->opcode != OP_KILL)
        return;
    /* A KILL emits no code, so its operands must stay parts of one register. */
    const RegRange *previous = nullptr;
    FOR_EACH_OPERAND(op, instr) {
        if (!operand_is_phys_reg(op))
            continue;
        if (previous)
            join_groups(r, previous, range_of(r, op->reg));
        previous = range_of(r, op->reg);
    }
}

static void pass_boundary(Renamer *r, Instr *instr, uint32_t position, uint32_t end)
{
    pass_writes(r, instr, position);
    pass_reads(r, instr, position);
    VEC_FOR_EACH(reg, &r->touched) {
        RegRange *range = &r->ranges[*reg];
        if (is_live(range))
            fix_group(r, range);
        else if (range->next_write >= position && range->next_write < end)
            range->next_write = position; /* the region below has been reordered */
    }
}

/* The hardware chooses the register of an operand that the opcode implies, and a BUNDLE's operand
 * stands for those of its members, which the walk does not visit. */
static bool can_be_rewritten(const Operand *op)
{
    const Instr *instr = operand_instr(op);
    if (instr->bundled_with_next)
        return false;
    return !op->is_implicit || !(op->is_def ? desc_implicitly_defines(instr->desc, (PhysReg)op->reg)
                                            : desc_implicitly_uses(instr->desc, (PhysReg)op->reg));
}

/* Lists the group's mentioned registers in ascending order. False if the group cannot be renamed,
 * as when one of them is not a part of `whole`. */
static bool list_group(Renamer *r, Reg whole)
{
    uint32_t group = group_of(r, range_of(r, whole));
    if (group == FIXED_GROUP)
        return false;
    RegVec *members = &r->group_regs;
    members->len = 0;
    VEC_FOR_EACH(reg, &r->touched) {
        if (!r->ranges[*reg].mentions || group_of(r, &r->ranges[*reg]) != group)
            continue;
        if (!reg_covers(r->st, whole, *reg))
            return false;
        uint32_t at = members->len;
        while (at && members->data[at - 1] > *reg)
            at--;
        VEC_INSERT(r->fn->arena, members, at, *reg);
    }
    VEC_FOR_EACH(member, members)
        FOR_EACH_MENTION(mention, r, &r->ranges[*member])
            if (!can_be_rewritten(mention->op))
                return false;
    return members->len;
}

static bool is_free_until(Renamer *r, Reg reg, uint32_t position)
{
    const Overlaps *overlaps = overlaps_of(r, reg);
    for (uint32_t i = 0; i < overlaps->len; i++) {
        const RegRange *range = range_of(r, overlaps->regs[i]);
        if (is_live(range) || range->next_write < position)
            return false;
    }
    return true;
}

static bool may_allocate(Renamer *r, const RegClass *rc, Reg reg)
{
    rc = class_allocatable(r->st, rc);
    if (!rc || !class_contains(rc, reg))
        return false;
    const Candidates *candidates = renamer_candidates(r, rc);
    for (uint32_t i = 0; i < candidates->len; i++)
        if (candidates->regs[i] == reg)
            return true;
    return false;
}

/* An early-clobber result may not share a register with a source. */
static bool would_clobber_early(const Operand *op, Reg reg)
{
    const Instr *instr = operand_instr(op);
    if (op->is_early_clobber && instr_reads_reg(instr, reg))
        return true;
    FOR_EACH_OPERAND(def, instr)
        if (def->is_early_clobber && regs_overlap(instr_subtarget(instr), def->reg, reg))
            return true;
    return false;
}

/* At least one mention must name a class: nothing else says which registers would do. */
static bool suits_mentions(Renamer *r, const RegRange *range, Reg reg)
{
    const RegClass *checked = nullptr;
    const Instr *previous = nullptr;
    FOR_EACH_MENTION(mention, r, range) {
        const Operand *op = mention->op;
        const RegClass *rc = desc_operand_class(r->st, operand_instr(op)->desc, op->position);
        if (rc && rc != checked && !may_allocate(r, rc, reg))
            return false;
        if ((operand_instr(op) != previous || op->is_early_clobber) && would_clobber_early(op, reg))
            return false;
        previous = operand_instr(op);
        checked = rc ? rc : checked;
    }
    return checked;
}

/* The part of `to` that `member` is of `from`; NO_REG if there is none. */
static Reg counterpart(const Subtarget *st, Reg member, Reg from, Reg to)
{
    return member == from ? to : reg_subreg(st, to, reg_subreg_index(st, from, member));
}

static bool group_fits(Renamer *r, Reg from, Reg to)
{
    VEC_FOR_EACH(member, &r->group_regs) {
        Reg reg = counterpart(r->st, *member, from, to);
        const RegRange *range = range_of(r, *member);
        if (!reg || !is_free_until(r, reg, range->last_read) || !suits_mentions(r, range, reg))
            return false;
    }
    return true;
}

/* Searches downwards from the region's last choice, which spreads the choices over the class. */
static Reg find_free_reg(Renamer *r, Reg from)
{
    Candidates *candidates = renamer_candidates(r, reg_desc(r->st, from)->minimal_class);
    uint32_t at = candidates->cursor_region == r->region ? candidates->cursor : 0;
    for (uint32_t tries = 0; tries < candidates->len; tries++) {
        at = (at ? at : candidates->len) - 1;
        Reg to = candidates->regs[at];
        if (to != from && reg_is_allocatable(r->fn, to) && group_fits(r, from, to)) {
            candidates->cursor = at;
            candidates->cursor_region = r->region;
            return to;
        }
    }
    return NO_REG;
}

static void rename_group(Renamer *r, Reg from, Reg to)
{
    VEC_FOR_EACH(member, &r->group_regs) {
        Reg reg = counterpart(r->st, *member, from, to);
        renamer_move_range(r, *member, reg, from);
        range_of(r, reg)->mentions = 0;
        fix_group(r, range_of(r, reg));
        fix_group(r, range_of(r, *member));
    }
}

static bool writes_explicitly(const Instr *instr, Reg reg)
{
    FOR_EACH_OPERAND(op, instr)
        if (op->is_def && op->reg == reg)
            return !op->is_implicit;
    return false;
}

/* Each register is judged by the first edge that names it. Those of `spared` are left alone. */
static bool rename_writes(Renamer *r, const DepGraph *graph, const DepNode *node,
                          const RegClass *spared)
{
    bool renamed = false;
    r->tried_regs.len = 0;
    VEC_FOR_EACH(edge, &node->preds) {
        Reg from = edge->reg;
        if ((edge->kind != DEP_ANTI && edge->kind != DEP_OUTPUT) || !is_first_try(r, from) ||
            (spared && class_contains(spared, from)) || !reg_is_allocatable(r->fn, from) ||
            goes_through(r, from) || !writes_explicitly(node->instr, from) ||
            !renaming_would_free(node, edge) || !list_group(r, from))
            continue;
        Reg to = find_free_reg(r, from);
        if (!to)
            continue;
        rename_group(r, from, to);
        remark_renamed(graph, node, edge, to);
        renamed = true;
    }
    return renamed;
}

static bool pass_region(Renamer *r, const DepGraph *graph, uint32_t end)
{
    const SchedulerHooks *hooks = r->st->target->scheduler;
    const RegClass *scarce = hooks->scarce_class ? hooks->scarce_class(r->st) : nullptr;
    const DepNode *on_path = critical_path_end(graph), *node = dep_graph_exit(graph);
    bool renamed = false;
    Instr *instr = graph->region.end;
    for (uint32_t position = end - 1; node != graph->nodes; position--) {
        instr = instr ? bundle_prev(instr) : block_last_bundle(graph->region.block);
        if (instr != node[-1].instr)
            continue;
        node--;
        pass_writes(r, instr, position);
        if (instr->opcode != OP_KILL)
            renamed |= rename_writes(r, graph, node, node == on_path ? nullptr : scarce);
        if (node == on_path) {
            const DepEdge *edge = critical_path_edge(graph, node);
            on_path = edge ? &graph->nodes[edge->node] : nullptr;
        }
        pass_reads(r, instr, position);
    }
    return renamed;
}

const RenameStrategy rename_everywhere = {pass_boundary, pass_region};
