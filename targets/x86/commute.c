/* Commuting on X86. Many instructions allow it only with another immediate or opcode; the table
 * says which kind each is. */
#include "lib/ir/commute.h"

#include "gen/x86/commute.h"
#include "lib/ir/instr_regs.h"
#include "targets/x86/subtarget.h"
#include "targets/x86/target.h"

#include <stdlib.h>

enum {
    LOW_FROM_FIRST_HIGH_FROM_SECOND = 2, /* an immediate of SHUFPD */
};

static int compare_with_rule(const void *opcode, const void *rule)
{
    return *(const Opcode *)opcode - ((const X86SwapRule *)rule)->opcode;
}

static const X86SwapRule *find_rule(const Instr *instr)
{
    return bsearch(&instr->opcode, x86_swap_rules, X86_SWAP_RULES_COUNT, sizeof(X86SwapRule),
                   compare_with_rule);
}

static Operand *last_explicit(const Instr *instr)
{
    return &instr->ops[instr->desc->num_operands - 1];
}

/* Equal, unordered and their negations. */
static bool is_symmetric_predicate(int64_t predicate)
{
    return (predicate & 3) == 0 || (predicate & 3) == 3;
}

static bool is_allowed(const Instr *instr, const X86SwapRule *rule)
{
    switch (rule->kind) {
    case X86_SWAP_HIGH_HALVES:
        return X86_HAS(instr_subtarget(instr), sse2);
    case X86_SWAP_SCALAR_MOVE:
        return instr->opcode != X86_MOVSSrr || X86_HAS(instr_subtarget(instr), sse4_1);
    case X86_SWAP_SHUFFLE_PD:
        return last_explicit(instr)->imm == LOW_FROM_FIRST_HIGH_FROM_SECOND;
    case X86_SWAP_SSE_COMPARE:
        return is_symmetric_predicate(last_explicit(instr)->imm);
    default:
        return true;
    }
}

/* An open choice falls on the last source that holds another register. */
static bool choose_among_three(const Instr *instr, uint32_t sources, CommutePair *pair)
{
    uint32_t fixed = pair->first == ANY_OPERAND ? pair->second : pair->first;
    uint32_t asked = pair->first == ANY_OPERAND ? ANY_OPERAND : pair->second;
    if (fixed == ANY_OPERAND)
        fixed = highest_bit(sources);
    if (fixed > highest_bit(sources) || !(sources >> fixed & 1))
        return false;
    for (uint32_t other = highest_bit(sources); other; other--) {
        bool fits =
            asked == ANY_OPERAND ? instr->ops[other].reg != instr->ops[fixed].reg : other == asked;
        if (fits && sources >> other & 1)
            return commute_pair_match(pair, other, fixed);
    }
    return false;
}

static bool find_pair(const Instr *instr, CommutePair *pair)
{
    const X86SwapRule *rule = instr->desc->flags & DESC_COMMUTABLE ? find_rule(instr) : nullptr;
    if (!rule)
        return commute_find_default(instr, pair);
    bool has_three = rule->kind == X86_SWAP_FMA || rule->kind == X86_SWAP_TERNARY_LOGIC;
    bool found =
        has_three ? choose_among_three(instr, rule->sources, pair)
                  : commute_pair_match(pair, lowest_bit(rule->sources), highest_bit(rule->sources));
    return found && is_allowed(instr, rule) && operand_is_reg(&instr->ops[pair->first]) &&
           operand_is_reg(&instr->ops[pair->second]);
}

/* 0, 1 or 2 for the first, second or third source. */
static unsigned source_number(const X86SwapRule *rule, uint32_t position)
{
    return position - 1 - (rule->is_masked && position > 1);
}

/* The truth table with two of its three inputs exchanged. The first input is the highest bit. */
static int64_t permute_truth_table(int64_t table, unsigned a, unsigned b)
{
    unsigned both = 4U >> a | 4U >> b;
    int64_t permuted = 0;
    for (unsigned row = 0; row < 8; row++) {
        bool differ = (row & both) && (row & both) != both;
        permuted |= (table >> (differ ? row ^ both : row) & 1) << row;
    }
    return permuted;
}

/* The three forms differ in which source is the addend, and that must follow its register. */
static Opcode swapped_fma(const X86SwapRule *rule, unsigned a, unsigned b)
{
    static const unsigned addend_of_form[] = {1, 2, 0}, form_with_addend[] = {2, 0, 1};
    unsigned form = 0;
    while (rule->others[form] != rule->opcode)
        form++;
    unsigned addend = addend_of_form[form];
    return rule->others[form_with_addend[addend == a ? b : addend == b ? a : addend]];
}

/* Possible if one element comes from each source, each in its own place, and the rest are zeroed.
 */
static bool swap_insertion(Operand *control)
{
    uint64_t zeroed = (uint64_t)control->imm & 15, to = (uint64_t)control->imm >> 4 & 3;
    if (to != ((uint64_t)control->imm >> 6 & 3) || zeroed >> to & 1 || count_ones(zeroed) != 2)
        return false;
    uint64_t other = lowest_bit(~(zeroed | 1U << to));
    control->imm = (int64_t)(other << 6 | other << 4 | zeroed);
    return true;
}

static int64_t swapped_immediate(const X86SwapRule *rule, int64_t imm, CommutePair pair)
{
    switch (rule->kind) {
    case X86_SWAP_DOUBLE_SHIFT:
        return rule->width - imm;
    case X86_SWAP_BLEND: /* a signed byte, as instruction selection makes it */
        return sign_extend(~(uint64_t)imm & low_bits_mask(rule->width), 8);
    case X86_SWAP_CARRYLESS:
        return (imm & 1) << 4 | (imm >> 4 & 1);
    case X86_SWAP_LANES:
        return (imm & 0xff) ^ 0x22;
    case X86_SWAP_CONDITION:
        return imm ^ 1;
    case X86_SWAP_INT_COMPARE:
        return (imm & 7) ^ (is_symmetric_predicate(imm) ? 0 : 7);
    case X86_SWAP_XOP_COMPARE:
        return (imm & 7) ^ (imm & 4 ? 0 : 2);
    case X86_SWAP_EVEX_COMPARE:
        return (imm & 31) ^ (is_symmetric_predicate(imm) ? 0 : 15);
    case X86_SWAP_TERNARY_LOGIC:
        return permute_truth_table(imm, source_number(rule, pair.first),
                                   source_number(rule, pair.second));
    default:
        return imm;
    }
}

/* The new form takes all but the lowest element from the second source. */
static void replace_scalar_move(Instr *instr, const X86SwapRule *rule)
{
    bool can_blend = X86_HAS(instr_subtarget(instr), sse4_1);
    instr_set_opcode(instr, can_blend ? rule->others[0] : X86_SHUFPDrri);
    instr_add_operand(instr, imm_operand(can_blend ? (int64_t)low_bits_mask(rule->width) - 1
                                                   : LOW_FROM_FIRST_HIGH_FROM_SECOND));
}

static bool adapt(Instr *instr, const X86SwapRule *rule, CommutePair pair)
{
    Operand *last = last_explicit(instr);
    switch (rule->kind) {
    case X86_SWAP_INSERT_PS:
        return swap_insertion(last);
    case X86_SWAP_SCALAR_MOVE:
        replace_scalar_move(instr, rule);
        return true;
    case X86_SWAP_FMA:
        instr_set_opcode(instr, swapped_fma(rule, source_number(rule, pair.first),
                                            source_number(rule, pair.second)));
        return true;
    case X86_SWAP_SHUFFLE_PD:
        instr_remove_operand(instr, last->position);
        break;
    case X86_SWAP_DOUBLE_SHIFT:
        /* The count wraps, so no count gives the other source whole. */
        if (!operand_is_imm(last) || last->imm <= 0 || last->imm >= rule->width)
            return false;
        last->imm = swapped_immediate(rule, last->imm, pair);
        break;
    default:
        if (operand_is_imm(last))
            last->imm = swapped_immediate(rule, last->imm, pair);
    }
    if (rule->others[0])
        instr_set_opcode(instr, rule->others[0]);
    return true;
}

static bool apply_pair(Instr *instr, CommutePair pair)
{
    const X86SwapRule *rule = find_rule(instr);
    return (!rule || adapt(instr, rule, pair)) && commute_apply_default(instr, pair);
}

const CommuteHooks x86_commute_hooks = {.find = find_pair, .apply = apply_pair};
