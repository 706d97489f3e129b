/* What both ways of breaking anti-dependences share. A register's range is set up when a block
 * first asks about it, so the cost follows the code and not the size of the register file. */
#include "lib/passes/scheduler/rename.h"

#include "lib/ir/effects.h"
#include "lib/ir/phys_regs.h"
#include "lib/ir/remark.h"
#include "lib/target/regs.h"

static void add_units(const Subtarget *st, BitWord *units, Reg reg)
{
    FOR_EACH_UNIT(unit, st, reg)
        bitset_add(units, unit);
}

static bool has_any_unit(const Subtarget *st, const BitWord *units, Reg reg)
{
    FOR_EACH_UNIT(unit, st, reg)
        if (bitset_has(units, unit))
            return true;
    return false;
}

Renamer *renamer_create(Func *fn)
{
    const TargetTables *tables = &fn->st->tables;
    Renamer *r = ARENA_NEW(fn->arena, Renamer);
    r->fn = fn;
    r->st = fn->st;
    r->ranges = ARENA_ARRAY(fn->arena, RegRange, tables->num_regs);
    r->overlaps = ARENA_ARRAY(fn->arena, Overlaps, tables->num_regs);
    r->candidates = ARENA_ARRAY(fn->arena, Candidates, tables->num_classes);
    r->live_out_units = bitset_create(fn->arena, tables->num_units);
    r->saved_units = bitset_create(fn->arena, tables->num_units);
    r->pristine_units = bitset_create(fn->arena, tables->num_units);
    PhysRegList saved = func_callee_saved(fn);
    for (uint32_t i = 0; i < saved.len; i++)
        add_units(r->st, r->saved_units, saved.data[i]);
    RegVec pristine = func_pristine_regs(fn);
    VEC_FOR_EACH(reg, &pristine)
        add_units(r->st, r->pristine_units, *reg);
    return r;
}

void renamer_start_block(Renamer *r, const Block *block, uint32_t size)
{
    r->block = block;
    r->block_size = size;
    r->touched.len = r->mentions.len = r->group_parents.len = r->num_calls = 0;
    VEC_PUSH(r->fn->arena, &r->mentions, (Mention){});
    VEC_PUSH(r->fn->arena, &r->group_parents, 0);

    bool returns = block->last && instr_has(block_last_bundle(block), DESC_RETURN);
    bitset_clear(r->live_out_units, r->st->tables.num_units);
    bitset_unite(r->live_out_units, returns ? r->saved_units : r->pristine_units,
                 r->st->tables.num_units);
    VEC_FOR_EACH(succ, &block->succs)
        VEC_FOR_EACH(live_in, &(*succ)->live_ins)
            add_units(r->st, r->live_out_units, live_in->reg);
}

bool mask_clobbers_all_of(const Subtarget *st, const RegMask *mask, Reg reg)
{
    if (!mask_clobbers(mask, reg))
        return false;
    FOR_EACH_SUBREG(sub, st, reg)
        if (!mask_clobbers(mask, sub))
            return false;
    return true;
}

RegRange *renamer_touch(Renamer *r, Reg reg)
{
    RegRange *range = &r->ranges[reg];
    *range = (RegRange){.block = r->block->number + 1, .last_read = NO_POSITION};
    VEC_PUSH(r->fn->arena, &r->touched, reg);
    range->next_write = r->block_size;
    for (const PassedCall *call = r->calls; call < r->calls + r->num_calls; call++)
        if (mask_clobbers_all_of(r->st, call->mask, reg))
            range->next_write = MIN(range->next_write, call->position);
    if (range->next_write == r->block_size && has_any_unit(r->st, r->live_out_units, reg)) {
        range_open(range, r->block_size);
        range->is_pinned = true;
    }
    return range;
}

const Overlaps *renamer_list_overlaps(Renamer *r, Reg reg)
{
    VEC(PhysReg) regs = {};
    VEC_PUSH(r->fn->arena, &regs, (PhysReg)reg);
    FOR_EACH_SUPERREG(super, r->st, reg)
        VEC_PUSH(r->fn->arena, &regs, (PhysReg)super);
    uint32_t supers_end = regs.len;
    FOR_EACH_ALIAS(alias, r->st, reg)
        if (!reg_covers(r->st, alias.current, reg))
            VEC_PUSH(r->fn->arena, &regs, (PhysReg)alias.current);
    r->overlaps[reg] = (Overlaps){regs.data, (uint16_t)regs.len, (uint16_t)supers_end};
    return &r->overlaps[reg];
}

Candidates *renamer_candidates(Renamer *r, const RegClass *rc)
{
    Candidates *list = &r->candidates[rc->id];
    if (list->regs)
        return list;
    PhysRegList order = class_allocation_order(r->fn, rc);
    list->regs = ARENA_ARRAY(r->fn->arena, PhysReg, order.len);
    for (int saved = 0; saved < 2; saved++)
        for (uint32_t i = 0; i < order.len; i++)
            if (has_any_unit(r->st, r->saved_units, order.data[i]) == saved &&
                !reg_is_reserved(r->fn, order.data[i]))
                list->regs[list->len++] = order.data[i];
    return list;
}

static void rename_in_debug_values(const Instr *after, Reg from, Reg to)
{
    for (Instr *debug = bundle_next(after);
         debug && (instr_is_debug_value(debug) || debug->opcode == OP_DBG_PHI);
         debug = bundle_next(debug)) {
        uint32_t position = debug->opcode == OP_DBG_VALUE_LIST ? 2 : 0;
        if (position < debug->num_ops && operand_is_reg(&debug->ops[position]) &&
            debug->ops[position].reg == from)
            operand_set_reg(&debug->ops[position], to);
    }
}

void renamer_move_range(Renamer *r, Reg from, Reg to, Reg debug_reg)
{
    RegRange *old = range_of(r, from), *fresh = range_of(r, to);
    FOR_EACH_MENTION(mention, r, old) {
        operand_set_reg(mention->op, to);
        if (mention->region == r->region)
            rename_in_debug_values(operand_instr(mention->op), debug_reg, to);
    }
    fresh->last_read = old->last_read;
    fresh->next_write = old->next_write;
    /* The old register is now free at least as far as the range went. */
    old->next_write = old->last_read;
    old->last_read = NO_POSITION;
    old->mentions = 0;
}

void remark_renamed(const DepGraph *graph, const DepNode *node, const DepEdge *edge, Reg to)
{
    REMARK(node->instr, "renamed", "writes %s instead of %s, so it need not wait for line %u",
           reg_text(graph->fn, to, 0), reg_text(graph->fn, edge->reg, 0),
           instr_line(graph->nodes[edge->node].instr));
}

const DepNode *critical_path_end(const DepGraph *graph)
{
    const DepNode *end = graph->nodes;
    for (const DepNode *node = end; node != dep_graph_exit(graph); node++)
        if (node->depth + node->latency > end->depth + end->latency)
            end = node;
    return end;
}

const DepEdge *critical_path_edge(const DepGraph *graph, const DepNode *node)
{
    const DepEdge *chosen = nullptr;
    VEC_FOR_EACH(edge, &node->preds) {
        bool is_tight = graph->nodes[edge->node].depth + edge->latency == node->depth;
        if (is_tight && (edge->kind == DEP_ANTI || (!chosen && node->depth)))
            chosen = edge;
    }
    return chosen;
}

bool renaming_would_free(const DepNode *node, const DepEdge *edge)
{
    VEC_FOR_EACH(other, &node->preds) {
        bool same_reg = other->reg == edge->reg;
        if (other->node == edge->node ? !same_reg || other->kind != DEP_ANTI
                                      : same_reg && other->kind == DEP_DATA)
            return false;
    }
    return true;
}
