/* What LLVM 22 demands of a function that older releases neither recorded nor checked. */
#include "lib/ir/uses.h"
#include "lib/mir/dialect/older.h"
#include "lib/mir/fields.h"

static bool is_among(const Instr *instr, const Opcode opcodes[2])
{
    return instr->opcode != ANY_OPCODE &&
           (instr->opcode == opcodes[0] || instr->opcode == opcodes[1]);
}

static uint32_t imm_at(const Instr *instr, uint32_t position)
{
    return position < instr->num_ops && operand_is_imm(&instr->ops[position])
               ? (uint32_t)instr->ops[position].imm
               : 0;
}

static uint32_t call_frame_size_after(const DialectHooks *hooks, const Block *block)
{
    uint32_t size = block->call_frame_size;
    FOR_EACH_BUNDLE(instr, block) {
        if (is_among(instr, hooks->opens_frame))
            size = imm_at(instr, 0) + imm_at(instr, 1);
        else if (is_among(instr, hooks->closes_frame))
            size = 0;
    }
    return size;
}

/* A call sequence may span blocks, each of which now says how large the open frame is. */
static void spread_call_frames(Func *fn, const DialectHooks *hooks)
{
    BlockVec pending = {};
    FOR_EACH_BLOCK(block, fn)
        VEC_PUSH(fn->arena, &pending, block);
    while (pending.len) {
        const Block *block = VEC_POP(&pending);
        uint32_t size = call_frame_size_after(hooks, block);
        VEC_FOR_EACH(succ, &block->succs) {
            if (size && !(*succ)->call_frame_size) {
                (*succ)->call_frame_size = size;
                VEC_PUSH(fn->arena, &pending, *succ);
            }
        }
    }
}

void older_take_address(const Older *older, Block *block)
{
    older_note(older, EVIDENCE_NAME);
    block->is_address_taken = true;
}

/* Of the blocks that come from one IR block, the first with the attribute stands for its address.
 */
static void tell_taken_addresses_apart(Func *fn)
{
    IntMap claimed = {};
    FOR_EACH_BLOCK(block, fn) {
        if (!block->is_address_taken || block->ir_address_taken || !block->ir_block ||
            !ir_block_has_address_taken(fn->ir_body, block->ir_block))
            continue;
        bool is_first;
        int_map_insert(fn->arena, &claimed, (uintptr_t)block->ir_block, &is_first);
        block->is_address_taken = !is_first;
        block->ir_address_taken = is_first ? block->ir_block : nullptr;
    }
}

static void record_facts(Func *fn, const Older *older, Document *doc)
{
    FOR_EACH_BLOCK(block, fn) {
        FOR_EACH_INSTR(instr, block) {
            fn->frame.adjusts_stack |= is_among(instr, older->hooks->opens_frame);
            fn->uses_debug_instr_ref |= instr->opcode == OP_DBG_INSTR_REF;
        }
    }
    spread_call_frames(fn, older->hooks);
    tell_taken_addresses_apart(fn);
    if (older->dialect.upgrades) {
        doc->frame.adjusts_stack = fn->frame.adjusts_stack;
        doc->uses_debug_instr_ref = fn->uses_debug_instr_ref;
    }
}

/* Opcodes have become choosier about classes, mostly to rule out $m0, $exec and the null register.
 * Where no subclass suits, the verifier will say so. */
static void narrow_classes(Func *fn, Older *older)
{
    older->num_narrowed = fn->vregs.len;
    older->narrowed = ARENA_ARRAY(fn->arena, NarrowedClass, fn->vregs.len);
    for (uint32_t index = 0; index < fn->vregs.len; index++) {
        Reg reg = vreg_from_index(index);
        const RegClass *written = vreg_class(fn, reg), *rc = written;
        FOR_EACH_REF(op, fn, reg) {
            const Instr *instr = operand_instr(op);
            if (rc && op->position < instr->desc->num_operands && !op->is_debug &&
                class_fit(fn, rc, op->subreg, operand_required_class(op), nullptr) != CLASS_FITS)
                rc = operand_narrow_class(op, rc);
        }
        if (rc && rc != written && rc->is_allocatable) {
            vreg_set_class(fn, reg, rc);
            older->narrowed[index] = (NarrowedClass){written, rc};
        }
    }
}

/* Hints that llc 22 prints but cannot read. Code is as right without them. */
static void drop_unreadable_hints(Func *fn)
{
    FOR_EACH_BLOCK(block, fn) {
        FOR_EACH_INSTR(instr, block) {
            instr->flags &= ~(uint32_t)INSTR_NO_MERGE;
            if (instr->extra->mmra)
                instr_edit_extra(instr)->mmra = nullptr;
        }
    }
}

void older_complete_function(Func *fn, Document *doc)
{
    Older *older = fn->fields->older;
    if (older_until(older, RELEASE_14))
        record_facts(fn, older, doc);
    if (older_until(older, RELEASE_19))
        narrow_classes(fn, older);
    if (!older->dialect.upgrades)
        return;
    drop_unreadable_hints(fn);
    older_upgrade_frame(fn, doc);
    if (older->hooks->finish_upgrade)
        older->hooks->finish_upgrade(fn);
}

const Func *older_written_function(const Func *fn)
{
    const Older *older = fn->fields->older;
    if (!older->num_narrowed)
        return fn;
    Func *copy = arena_copy(fn->arena, fn, sizeof *fn);
    copy->vregs.data = arena_copy(fn->arena, fn->vregs.data, fn->vregs.len * sizeof(VirtualReg));
    for (uint32_t index = 0; index < older->num_narrowed; index++) {
        VirtualReg *vreg = &copy->vregs.data[index];
        if (vreg->rc && vreg->rc == older->narrowed[index].narrowed)
            vreg->rc = older->narrowed[index].written;
    }
    return copy;
}
