#include "lib/mir/properties.h"

#include "lib/ir/effects.h"
#include "lib/ir/uses.h"
#include "lib/mir/read_fields.h"

static const struct {
    uint16_t offset;
    FuncProperty property;
} trusted[] = {
    {offsetof(Document, is_legalized), PROPERTY_LEGALIZED},
    {offsetof(Document, has_banks), PROPERTY_REG_BANK_SELECTED},
    {offsetof(Document, is_selected), PROPERTY_SELECTED},
    {offsetof(Document, failed_isel), PROPERTY_FAILED_ISEL},
    {offsetof(Document, tracks_liveness), PROPERTY_TRACKS_LIVENESS},
    {offsetof(Document, fails_verification), PROPERTY_FAILS_VERIFICATION},
    {offsetof(Document, tracks_debug_user_values), PROPERTY_TRACKS_DEBUG_USER_VALUES},
};

void properties_read_flags(Func *fn, const Document *doc)
{
    for (size_t at = 0; at < COUNT_OF(trusted); at++)
        if (((const bool *)doc)[trusted[at].offset])
            fn->properties |= trusted[at].property;
    fn->exposes_returns_twice = doc->exposes_returns_twice;
    fn->uses_debug_instr_ref = doc->uses_debug_instr_ref;
    fn->has_eh_funclets = doc->has_eh_funclets;
    fn->calls_eh_return = doc->calls_eh_return;
    fn->calls_unwind_init = doc->calls_unwind_init;
}

/* What the code shows. Each instruction is the first of its sort, or nullptr. */
typedef struct {
    const Instr *phi, *fake_use, *breaks_ssa;
    bool has_inline_asm, has_ties, has_split_tie;
} Evidence;

static void examine_ties(const Instr *instr, Evidence *evidence)
{
    FOR_EACH_OPERAND(op, instr) {
        if (LIKELY(!op->tied) || op->is_def || !op->reg)
            continue;
        evidence->has_ties = true;
        evidence->has_split_tie |= op->reg != instr->ops[op->tied - 1].reg;
    }
}

/* A second def of a register, or a def of only a part. */
static const Instr *find_ssa_breach(const Func *fn)
{
    VEC_FOR_EACH(vreg, &fn->vregs) {
        Operand *def = ref_if_def(vreg->refs);
        if (def && (def->subreg || ref_if_def(def->next_ref)))
            return operand_instr(def);
    }
    return nullptr;
}

/* Like llc, this looks only at the heads of bundles. */
static Evidence examine(const Func *fn)
{
    Evidence evidence = {.breaks_ssa = find_ssa_breach(fn)};
    FOR_EACH_BLOCK(block, fn) {
        FOR_EACH_BUNDLE(instr, block) {
            if (!evidence.phi && instr_is_phi(instr))
                evidence.phi = instr;
            if (!evidence.fake_use && instr->opcode == OP_FAKE_USE)
                evidence.fake_use = instr;
            evidence.has_inline_asm |= instr_is_inline_asm(instr);
            if (!evidence.has_split_tie)
                examine_ties(instr, &evidence);
        }
    }
    return evidence;
}

static bool refuse_claim(const Func *fn, const Instr *culprit, const char *complaint)
{
    SourceLoc loc = loc_unless_compat(fn->llc_compat, culprit ? culprit->loc : fn->loc);
    return diag_error(fn->diag, loc, "%.*s has explicit property %s", STR_ARG(fn->name), complaint);
}

/* The file may disown a property that holds, but not claim one that does not. */
static bool settle_claim(Func *fn, DocClaim claim, bool holds, FuncProperty property)
{
    if (claim.is_stated ? claim.value : holds)
        fn->properties |= property;
    return holds || !func_has(fn, property);
}

bool properties_read_claims(Func *fn, Document *doc)
{
    Evidence evidence = examine(fn);
    fn->has_inline_asm = evidence.has_inline_asm;
    if (evidence.has_ties && !evidence.has_split_tie)
        fn->properties |= PROPERTY_TIED_OPS_REWRITTEN;
    if (!settle_claim(fn, doc->no_phis, !evidence.phi, PROPERTY_NO_PHIS))
        return refuse_claim(fn, evidence.phi, "NoPhi, but contains at least one PHI");
    if (!settle_claim(fn, doc->is_ssa, !evidence.breaks_ssa, PROPERTY_SSA))
        return refuse_claim(fn, evidence.breaks_ssa, "IsSSA, but is not valid SSA");
    if (!settle_claim(fn, doc->no_vregs, !fn->vregs.len, PROPERTY_NO_VREGS))
        return refuse_claim(fn, nullptr, "NoVRegs, but contains virtual registers");
    if (evidence.fake_use && doc->has_fake_uses.is_stated && !doc->has_fake_uses.value)
        return refuse_claim(fn, evidence.fake_use, "hasFakeUses=false, but contains fake uses");
    doc->has_fake_uses.value |= evidence.fake_use != nullptr;
    return true;
}

void properties_store(const Func *fn, Document *doc, bool omits_evident)
{
    for (size_t at = 0; at < COUNT_OF(trusted); at++)
        ((bool *)doc)[trusted[at].offset] = func_has(fn, trusted[at].property);
    doc->no_phis = (DocClaim){true, func_has(fn, PROPERTY_NO_PHIS)};
    doc->is_ssa = (DocClaim){true, func_has(fn, PROPERTY_SSA)};
    doc->no_vregs = (DocClaim){true, func_has(fn, PROPERTY_NO_VREGS)};
    doc->has_fake_uses.is_stated = true;
    if (!omits_evident)
        return;
    Evidence evidence = examine(fn);
    doc->no_phis.is_stated = doc->no_phis.value != !evidence.phi;
    doc->is_ssa.is_stated = doc->is_ssa.value != !evidence.breaks_ssa;
    doc->no_vregs.is_stated = doc->no_vregs.value != !fn->vregs.len;
    doc->has_fake_uses.is_stated = doc->has_fake_uses.value != (evidence.fake_use != nullptr);
}
