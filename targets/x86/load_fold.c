#include "targets/x86/load_fold.h"

#include "gen/x86/load_folds.h"
#include "lib/ir/commute.h"
#include "lib/ir/effects.h"
#include "lib/ir/uses.h"
#include "lib/ir/vreg.h"
#include "lib/mir/fields.h"
#include "lib/module/module.h"
#include "lib/target/classes.h"
#include "targets/x86/load_source.h"
#include "targets/x86/subtarget.h"

#include <stdlib.h>

static int compare_folds(const void *left, const void *right)
{
    const X86LoadFold *a = left, *b = right;
    return a->opcode != b->opcode ? a->opcode - b->opcode : a->position - b->position;
}

static const X86LoadFold *find_fold(Opcode opcode, uint32_t position)
{
    X86LoadFold key = {.opcode = opcode, .position = (uint8_t)position};
    return bsearch(&key, x86_load_folds, X86_LOAD_FOLDS_COUNT, sizeof key, compare_folds);
}

static bool merges_into_undefined(const Instr *user)
{
    const Operand *merged = &user->ops[1];
    const Instr *def =
        operand_is_vreg(merged) ? reg_only_def_instr(instr_func(user), merged->reg) : nullptr;
    return merged->is_undef || (def && def->opcode == OP_IMPLICIT_DEF);
}

static bool would_stall(const Instr *user, X86Stall stall)
{
    const Subtarget *st = instr_subtarget(user);
    switch (stall) {
    case X86_STALL_IF_UNDEF:
        return merges_into_undefined(user);
    case X86_STALL_GETMANT_OR_UNDEF:
        return X86_HAS(st, false_deps_getmant) || merges_into_undefined(user);
    case X86_STALL_GETMANT:
        return X86_HAS(st, false_deps_getmant);
    case X86_STALL_MULC:
        return X86_HAS(st, false_deps_mulc);
    case X86_STALL_PERM:
        return X86_HAS(st, false_deps_perm);
    case X86_STALL_RANGE:
        return X86_HAS(st, false_deps_range);
    case X86_STALL_MULLQ:
        return X86_HAS(st, false_deps_mullq);
    case X86_STALL_POPCNT:
        return X86_HAS(st, false_deps_popcnt);
    case X86_STALL_LZCNT:
        return X86_HAS(st, false_deps_lzcnt_tzcnt);
    default:
        return stall == X86_STALL_ALWAYS;
    }
}

static bool is_worth_folding(const Instr *user, const X86LoadFold *fold)
{
    const Func *fn = instr_func(user);
    if (ir_has_attribute(fn->ir_function->attributes, "minsize"))
        return true;
    /* A call or push from memory both loads and stores. */
    bool also_stores = instr_has(user, DESC_CALL | DESC_MAY_STORE);
    return !(also_stores && X86_HAS(fn->st, slow_two_mem_ops)) &&
           (ir_has_attribute(fn->ir_function->attributes, "optsize") ||
            !would_stall(user, fold->stall));
}

/* The linker may rewrite a load from the global offset table, and knows only a few forms. */
static bool relocation_allows(const Instr *user, const Operand *displacement)
{
    enum {
        GOT_PC_RELATIVE = 5,
        GOT_THREAD_OFFSET = 11
    };
    if (displacement->target_flags == GOT_THREAD_OFFSET)
        return user->opcode == X86_ADD64rr;
    return displacement->target_flags != GOT_PC_RELATIVE ||
           !str_ends_with(user->desc->name, STR("_ND"));
}

/* The opcode that reads `source` in place of the fold's operand, or 0. */
static Opcode memory_form(const Instr *user, const X86LoadFold *fold, const X86LoadSource *source)
{
    if (!is_worth_folding(user, fold) || user->extra->cfi_type ||
        !relocation_allows(user, &source->address[X86_ADDRESS_DISPLACEMENT]))
        return 0;
    if (source->broadcast_bits)
        return source->broadcast_bits == fold->broadcast_bits ? fold->broadcasting : 0;
    const Subtarget *st = instr_subtarget(user);
    const RegClass *rc = desc_operand_class(st, user->desc, fold->position);
    bool fits = source->align_log2 >= fold->align_log2 &&
                (!source->scalar_bits || source->scalar_bits == fold->scalar_bits) &&
                (fold->position || !source->bits || !rc || source->bits >= rc->size);
    return fits ? fold->loading : 0;
}

static Instr *build_folded(Instr *user, Opcode opcode, uint32_t position, X86LoadSource *source)
{
    Func *fn = instr_func(user);
    if (source->constant)
        x86_place_constant(fn, source);
    Instr *folded = instr_create(user->block, opcode, user->num_ops + X86_ADDRESS_OPERANDS - 1);
    FOR_EACH_OPERAND(op, user) {
        if (op->position != position)
            instr_add_operand(folded, *op);
        else
            for (uint32_t at = 0; at < X86_ADDRESS_OPERANDS; at++)
                instr_add_operand(folded, source->address[at]);
    }
    folded->flags = user->flags & INSTR_NO_FP_EXCEPT;
    folded->loc = user->loc;
    instr_edit_extra(folded)->debug_loc = user->extra->debug_loc;
    instr_insert(user->block, user, folded);
    FOR_EACH_OPERAND(op, folded)
        if (operand_is_vreg(op) && !op->subreg && operand_required_class(op))
            vreg_constrain(fn, op->reg, operand_required_class(op));
    fields_move_call(fn, user, folded);
    return folded;
}

static Instr *fold_at(Instr *user, uint32_t position, X86LoadSource *source)
{
    const X86LoadFold *fold = find_fold(user->opcode, position);
    Opcode opcode = fold ? memory_form(user, fold, source) : 0;
    /* LLVM's tables do not mark some of these forms as loads, so they would not verify. */
    bool is_marked = x86_opcodes[opcode].flags & DESC_MAY_LOAD;
    return is_marked ? build_folded(user, opcode, position, source) : nullptr;
}

static bool is_updated_in_place(const Operand *op)
{
    return op->tied && operand_tied_partner(op)->reg == op->reg;
}

static Instr *fold_commuted(Instr *user, uint32_t position, X86LoadSource *source)
{
    CommutePair pair = {position, ANY_OPERAND};
    if (!instr_find_commutable(user, &pair) || is_updated_in_place(&user->ops[pair.second]) ||
        !instr_commute(user, pair))
        return nullptr;
    Instr *folded = fold_at(user, pair.second, source);
    if (!folded)
        instr_commute(user, pair);
    return folded;
}

/* A test of a value against itself becomes a comparison of memory with zero. */
static Instr *fold_self_test(Instr *user, X86LoadSource *source)
{
    static const Opcode forms[][2] = {{X86_TEST8rr, X86_CMP8ri},
                                      {X86_TEST16rr, X86_CMP16ri},
                                      {X86_TEST32rr, X86_CMP32ri},
                                      {X86_TEST64rr, X86_CMP64ri32}};
    for (size_t at = 0; at < COUNT_OF(forms); at++) {
        if (user->opcode == forms[at][0]) {
            instr_set_opcode(user, forms[at][1]);
            operand_replace(&user->ops[1], imm_operand(0));
            return fold_at(user, 0, source);
        }
    }
    return nullptr;
}

Instr *x86_fold_load(Instr *user, const Instr *load)
{
    X86LoadSource source;
    if (!x86_load_source(load, &source))
        return nullptr;
    uint32_t reads = 0, position = 0;
    FOR_EACH_OPERAND(op, user) {
        if (operand_is_reg(op) && op->reg == load->ops[0].reg) {
            reads++;
            position = op->position;
        }
    }
    if (reads == 2 && position == 1)
        return fold_self_test(user, &source);
    if (reads != 1 || position >= user->desc->num_operands)
        return nullptr;
    /* llc leaves the constant in the pool even if nothing comes to read it. */
    if (source.constant && instr_func(user)->llc_compat)
        x86_place_constant(instr_func(user), &source);
    const X86LoadFold *fold = find_fold(user->opcode, position);
    bool has_form = fold && (source.broadcast_bits ? fold->broadcasting : fold->loading);
    return has_form ? fold_at(user, position, &source) : fold_commuted(user, position, &source);
}
