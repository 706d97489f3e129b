#include "lib/ir/commute.h"

#include "gen/ppc/commute.h"
#include "targets/ppc/target.h"

static bool find_pair(const Instr *instr, CommutePair *pair)
{
    for (const PpcSwapRule *rule = ppc_swap_rules; rule != ppc_swap_rules + PPC_SWAP_RULES_COUNT;
         rule++)
        if (rule->opcode == instr->opcode)
            return commute_pair_match(pair, rule->first_source, rule->first_source + 1U);
    return commute_find_default(instr, pair);
}

/* Without rotation, RLWIMI takes a run of bits from one source and the rest from the other. The run
 * may wrap around, so its complement is a run too, unless that is empty. */
static bool complement_insert_mask(Instr *instr)
{
    enum {
        ROTATION = 3,
        FIRST_BIT,
        LAST_BIT
    };
    int64_t first = instr->ops[FIRST_BIT].imm, last = instr->ops[LAST_BIT].imm;
    if (instr->ops[ROTATION].imm || ((last + 1) & 31) == (first & 31))
        return false;
    instr->ops[FIRST_BIT].imm = (last + 1) & 31;
    instr->ops[LAST_BIT].imm = (first - 1) & 31;
    return true;
}

static bool apply_pair(Instr *instr, CommutePair pair)
{
    bool inserts = instr->opcode == PPC_RLWIMI || instr->opcode == PPC_RLWIMI_rec;
    return (!inserts || complement_insert_mask(instr)) && commute_apply_default(instr, pair);
}

const CommuteHooks ppc_commute_hooks = {.find = find_pair, .apply = apply_pair};
