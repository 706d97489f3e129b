/* Three moves that exchange two VGPRs through a third become V_SWAP:
 *
 *     t = x     save       t = x          (only if t is still read)
 *     x = y     overwrite  x, y = V_SWAP y, x
 *     y = t     restore
 *
 * This moves the write of y up to the overwrite, and reads x there instead of at the save. So
 * nothing else between save and restore may touch x or y, write t, or change which lanes are
 * active. */
#include "targets/amdgpu/shrink/shrink.h"

#include "lib/ir/effects.h"
#include "lib/ir/instr_regs.h"
#include "lib/ir/uses.h"
#include "lib/target/classes.h"
#include "lib/target/regs.h"
#include "targets/amdgpu/reg_info.h"

enum {
    SEARCH_REACH = 16,
};

typedef struct {
    Reg reg;
    SubRegIndex subreg;
} Place;

typedef struct {
    Instr *save, *overwrite, *restore;
    Place t, x, y;
    unsigned bits;
} Exchange;

static Place place_of(const Operand *op)
{
    return (Place){op->reg, op->subreg};
}

static bool names(const Operand *op, Place place)
{
    return operand_is_reg(op) && op->reg == place.reg && op->subreg == place.subreg;
}

static bool has_mask(const Instr *instr)
{
    for (uint32_t i = instr->desc->num_operands; i < instr->num_ops; i++)
        if (instr->ops[i].kind == OPERAND_REG_MASK)
            return true;
    return false;
}

static bool is_register_move(const Instr *instr)
{
    return (instr->opcode == OP_COPY || instr->opcode == AMDGPU_V_MOV_B32_e32 ||
            instr->opcode == AMDGPU_V_MOV_B16_t16_e32) &&
           operand_is_reg(&instr->ops[1]) && !instr->bundled_with_prev &&
           !instr->bundled_with_next && !has_mask(instr);
}

static bool touches(const Subtarget *st, const Operand *op, Place place)
{
    if (op->kind == OPERAND_REG_MASK)
        return reg_is_physical(place.reg) && mask_clobbers(op->mask, place.reg);
    return operand_is_reg(op) && regs_overlap(st, op->reg, place.reg) &&
           subreg_lanes(st, op->subreg) & subreg_lanes(st, place.subreg);
}

/* The first operand of `instr` that is in the way of the exchange, or nullptr. */
static const Operand *find_obstacle(const Exchange *exchange, const Instr *instr)
{
    const Subtarget *st = instr_subtarget(instr);
    bool is_overwrite = instr == exchange->overwrite;
    FOR_EACH_OPERAND(op, instr) {
        bool writes = op->is_def || op->kind == OPERAND_REG_MASK;
        if (writes && touches(st, op, exchange->t))
            return op;
        if (op->is_def && regs_overlap(st, op->reg, AMDGPU_EXEC))
            return op;
        if (touches(st, op, exchange->x) && !(is_overwrite && op->position == 0))
            return op;
        if (touches(st, op, exchange->y) && !(is_overwrite && !writes))
            return op;
    }
    return nullptr;
}

static Instr *find_overwrite(const Exchange *exchange)
{
    for (Instr *instr = exchange->save->next; instr != exchange->restore; instr = instr->next) {
        if (!is_register_move(instr) || !names(&instr->ops[0], exchange->x) ||
            !names(&instr->ops[1], exchange->y))
            continue;
        /* Extra operands on a wide move could not be shared out among its swaps. */
        return exchange->bits <= 32 || instr->num_ops == first_extra_operand(instr) ? instr
                                                                                    : nullptr;
    }
    return nullptr;
}

static bool can_swap_halves(const Exchange *exchange)
{
    const Subtarget *st = instr_subtarget(exchange->save);
    const RegClass *rc = desc_operand_class(st, opcode_desc(st, AMDGPU_V_SWAP_B16), 0);
    return class_contains(rc, exchange->x.reg) && class_contains(rc, exchange->y.reg);
}

static bool completes(Exchange *exchange, Instr *restore)
{
    const Func *fn = instr_func(restore);
    if (!is_register_move(restore) || !names(&restore->ops[1], exchange->t) ||
        !gcn_is_vgpr(fn, restore->ops[0].reg))
        return false;
    exchange->restore = restore;
    exchange->y = place_of(&restore->ops[0]);
    exchange->overwrite = find_overwrite(exchange);
    if (!exchange->overwrite || gcn_operand_bits(&exchange->overwrite->ops[0]) != exchange->bits ||
        gcn_operand_bits(&restore->ops[0]) != exchange->bits)
        return false;
    if (exchange->bits == 16 ? !can_swap_halves(exchange) : !exchange->bits || exchange->bits % 32)
        return false;
    for (const Instr *instr = exchange->save->next; instr != restore; instr = instr->next) {
        const Operand *obstacle = instr_is_debug(instr) ? nullptr : find_obstacle(exchange, instr);
        if (obstacle) {
            REMARK(exchange->save, "refused-swap", "%s at line %u is in the way",
                   operand_is_reg(obstacle) ? reg_text(fn, obstacle->reg, obstacle->subreg)
                                            : "the register mask",
                   instr_line(instr));
            return false;
        }
    }
    return true;
}

static bool kills(const Instr *instr, Reg reg)
{
    FOR_EACH_OPERAND(op, instr) {
        if (op->is_kill && regs_overlap(instr_subtarget(instr), op->reg, reg))
            return true;
    }
    return false;
}

static bool find_exchange(Exchange *exchange)
{
    unsigned reach = SEARCH_REACH;
    for (Instr *instr = exchange->save->next; instr && reach; instr = instr->next) {
        reach -= !instr_is_debug(instr);
        if (completes(exchange, instr))
            return true;
        if (kills(instr, exchange->t.reg))
            break;
    }
    return false;
}

static Place channel_of(const Func *fn, Place place, unsigned channel)
{
    if (gcn_reg_class(fn, place.reg)->size <= 32)
        return place;
    SubRegIndex index =
        gcn_channel_subreg(fn->st, gcn_first_channel(fn->st, place.subreg) + channel);
    return reg_is_virtual(place.reg) ? (Place){place.reg, index}
                                     : (Place){reg_subreg(fn->st, place.reg, index), 0};
}

/* llc drops `undef`, which matters only where liveness is tracked. */
static Operand read_like(Place place, const Instr *move)
{
    Operand use = use_operand(place.reg, place.subreg);
    use.is_undef = move->ops[1].is_undef && func_has(instr_func(move), PROPERTY_TRACKS_LIVENESS);
    return use;
}

static void build_swap(const Exchange *exchange, unsigned channel)
{
    Instr *overwrite = exchange->overwrite;
    const Func *fn = instr_func(overwrite);
    Place x = channel_of(fn, exchange->x, channel), y = channel_of(fn, exchange->y, channel);
    Instr *swap =
        instr_build(overwrite->block, overwrite,
                    exchange->bits == 16 ? AMDGPU_V_SWAP_B16 : AMDGPU_V_SWAP_B32, exchange->save);
    instr_add_operand(swap, def_operand(x.reg, x.subreg));
    instr_add_operand(swap, def_operand(y.reg, y.subreg));
    instr_add_operand(swap, read_like(y, overwrite));
    instr_add_operand(swap, read_like(x, exchange->save));
    if (instr_reads_reg(overwrite, AMDGPU_EXEC))
        instr_remove_operand(swap, swap->desc->num_operands);
    else if (!instr_has_extra_result(overwrite))
        return;
    for (uint32_t i = overwrite->desc->num_operands; i < overwrite->num_ops; i++)
        instr_add_operand(swap, overwrite->ops[i]);
}

/* Extra implicit defs on a move mark a tuple as live, which must outlast the move. */
static void erase_move(Instr *move)
{
    for (uint32_t i = first_extra_operand(move); i < move->num_ops; i++)
        if (move->ops[i].is_def)
            instr_add_operand(instr_build(move->block, move, OP_IMPLICIT_DEF, move),
                              def_operand(move->ops[i].reg, 0));
    instr_erase(move);
}

/* The swap reads x after the save, which therefore no longer kills it. */
static void keep_x_live(const Exchange *exchange)
{
    Instr *save = exchange->save;
    save->ops[1].is_kill = false;
    for (uint32_t i = save->num_ops; i-- > save->desc->num_operands;)
        if (save->ops[i].is_kill &&
            regs_overlap(instr_subtarget(save), save->ops[i].reg, exchange->x.reg))
            instr_remove_operand(save, i);
}

bool form_swap(Instr *save, Instr **next)
{
    const Func *fn = instr_func(save);
    if (!is_register_move(save) || !AMDGPU_HAS(fn->st, gfx9_insts) ||
        !gcn_is_vgpr(fn, save->ops[1].reg))
        return false;
    Exchange exchange = {.save = save,
                         .t = place_of(&save->ops[0]),
                         .x = place_of(&save->ops[1]),
                         .bits = gcn_operand_bits(&save->ops[0])};
    if (!find_exchange(&exchange))
        return false;
    REMARK(save, "swapped", "with lines %u and %u this exchanges %s and %s",
           instr_line(exchange.overwrite), instr_line(exchange.restore),
           reg_text(fn, exchange.x.reg, exchange.x.subreg),
           reg_text(fn, exchange.y.reg, exchange.y.subreg));
    for (unsigned channel = 0; channel < divide_up(exchange.bits, 32); channel++)
        build_swap(&exchange, channel);
    instr_erase(exchange.overwrite);
    erase_move(exchange.restore);
    *next = save->next;
    if (reg_is_virtual(exchange.t.reg) && !reg_first_real_use(fn, exchange.t.reg))
        erase_move(save);
    else
        keep_x_live(&exchange);
    return true;
}
