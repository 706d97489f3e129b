/* Operands, and the names of registers, blocks and stack objects. */
#include "lib/ir/uses.h"
#include "lib/ir/vreg.h"
#include "lib/mir/body/cursor.h"
#include "lib/mir/body/printer.h"
#include "lib/mir/body/spellings.h"
#include "lib/mir/dialect/older.h"
#include "lib/mir/operand_format.h"
#include "lib/module/constant.h"
#include "lib/module/metadata.h"
#include "lib/target/intrinsics.h"

bool goes_bare(const Func *fn, Str name)
{
    for (size_t i = 0; i < name.len; i++)
        if (!char_is(name.ptr[i], CHAR_NAME) && (!fn->llc_compat || (uint8_t)name.ptr[i] < ' '))
            return false;
    return true;
}

static inline void write_phys_reg(Buf *out, const TargetTables *tables, Reg reg)
{
    if (reg == NO_REG) {
        buf_text(out, "$noreg");
        return;
    }
    buf_char(out, '$');
    buf_str(out, tables->regs[reg].name);
}

static inline void write_vreg(Buf *out, const VirtualReg *info, uint32_t number)
{
    buf_char(out, '%');
    if (UNLIKELY(info->name.len))
        buf_str(out, info->name);
    else
        buf_u64(out, number);
}

void print_reg(Buf *out, const Func *fn, Reg reg)
{
    if (reg_is_virtual(reg))
        write_vreg(out, vreg_info(fn, reg), vreg_index(reg));
    else
        write_phys_reg(out, &fn->st->tables, reg);
}

void print_class_or_bank(Buf *out, const Func *fn, Reg reg)
{
    const VirtualReg *info = vreg_info(fn, reg);
    if (info->rc)
        buf_str(out, info->rc->name);
    else
        buf_str(out, info->bank ? info->bank->name : STR("_"));
}

void print_block_ref(Buf *out, const Block *block)
{
    buf_text(out, "%bb.");
    buf_u64(out, block->number);
}

void print_frame_index(Buf *out, const Func *fn, int32_t index)
{
    if (index < 0)
        buf_text(out, "%fixed-stack.");
    else
        buf_text(out, "%stack.");
    buf_u64(out, frame_object_number(&fn->frame, index));
    /* The name is only a reminder, and has no quoted form. */
    Str name = frame_object(&fn->frame, index)->name;
    if (name.len && goes_bare(fn, name)) {
        buf_char(out, '.');
        buf_str(out, name);
    }
}

void print_metadata_ref(Buf *out, const Func *fn, const Metadata *node)
{
    md_print(out, fn->ir_body, node);
}

void print_type(Buf *out, Type type)
{
    if (type.elements) {
        buf_text(out, type.is_scalable ? "<vscale x " : "<");
        buf_u64(out, type.elements);
        buf_text(out, " x ");
    }
    buf_char(out, type.kind == TYPE_POINTER ? 'p' : 's');
    buf_u64(out, type.kind == TYPE_POINTER ? type.address_space : type.bits);
    if (type.elements)
        buf_char(out, '>');
}

/* An opcode with rules of its own for allocating registers overrides the operand's flag. */
static inline bool may_be_renamed(const Operand *op)
{
    DescFlags veto = op->is_def ? DESC_EXTRA_DEF_ALLOC_REQ : DESC_EXTRA_SRC_ALLOC_REQ;
    return reg_is_physical(op->reg) && !(operand_instr(op)->desc->flags & veto);
}

static inline void write_reg_flags(Buf *out, const Operand *op, bool leads)
{
    if (op->is_implicit) {
        if (op->is_def)
            buf_text(out, "implicit-def ");
        else
            buf_text(out, "implicit ");
    } else if (op->is_def && !leads) {
        buf_text(out, "def ");
    }
    if (op->is_internal)
        buf_text(out, "internal ");
    if (op->is_dead)
        buf_text(out, "dead ");
    if (op->is_kill)
        buf_text(out, "killed ");
    if (op->is_undef)
        buf_text(out, "undef ");
    if (op->is_early_clobber)
        buf_text(out, "early-clobber ");
    if (op->is_renamable && may_be_renamed(op))
        buf_text(out, "renamable ");
}

/* A named register has no row in `registers`, so llc loses its class if no def stands before `=`.
 */
COLD static bool would_lose_class(const Func *fn, const Operand *op)
{
    if (!op->is_def || fn->llc_compat)
        return false;
    FOR_EACH_DEF(def, fn, op->reg)
        if (!def->is_implicit && def->position < operand_instr(def)->desc->num_defs)
            return false;
    return true;
}

void write_reg_operand(const Printer *w, const Operand *op, RegContext context)
{
    Buf *out = w->out;
    const VirtualReg *info = reg_is_virtual(op->reg) ? vreg_info(w->fn, op->reg) : nullptr;
    write_reg_flags(out, op, context.leads);
    if (UNLIKELY(op->is_debug) && w->older && w->older->wrote_debug_use)
        buf_text(out, "debug-use ");
    if (info)
        write_vreg(out, info, w->written_numbers ? info->written_number : vreg_index(op->reg));
    else
        write_phys_reg(out, w->tables, op->reg);
    if (op->subreg) {
        buf_char(out, '.');
        buf_str(out, w->tables->subregs[op->subreg].name);
    }
    /* The class is said where the register is defined, or everywhere if it never is. */
    if (info && (context.leads || !ref_if_def(info->refs) || w->is_dump ||
                 (UNLIKELY(info->name.len) && would_lose_class(w->fn, op)))) {
        buf_char(out, ':');
        print_class_or_bank(out, w->fn, op->reg);
    }
    if (context.shows_tie && op->tied && !op->is_def) {
        buf_text(out, "(tied-def ");
        buf_u64(out, op->tied - 1U);
        buf_char(out, ')');
    }
    if (info && type_is_valid(info->type) && context.shows_type) {
        buf_char(out, '(');
        print_type(out, info->type);
        buf_char(out, ')');
    }
}

void write_offset(Buf *out, int64_t offset)
{
    if (!offset)
        return;
    buf_text(out, offset < 0 ? " - " : " + ");
    buf_u64(out, offset < 0 ? -(uint64_t)offset : (uint64_t)offset);
}

void write_mc_symbol(const Printer *w, const Symbol *symbol)
{
    buf_text(w->out, "<mcsymbol ");
    if (w->is_dump || goes_bare(w->fn, symbol->name))
        buf_str(w->out, symbol->name);
    else
        ir_print_name(w->out, symbol->name);
    buf_char(w->out, '>');
}

void write_lane_mask(Buf *out, LaneMask lanes)
{
    buf_text(out, "0x");
    buf_hex(out, lanes, 16, true);
}

static Str name_of_value(NamedValues values, uint32_t value, Str fallback)
{
    for (uint32_t i = 0; i < values.len; i++)
        if (values.data[i].value == value)
            return values.data[i].name;
    return fallback;
}

void write_target_flags(const Printer *w, const Operand *op)
{
    if (!op->target_flags)
        return;
    NamedValues bits = w->tables->bit_flags;
    uint32_t direct = op->target_flags;
    for (uint32_t i = 0; i < bits.len; i++)
        direct &= ~bits.data[i].value;
    buf_text(w->out, "target-flags(");
    const MapValue *written =
        UNLIKELY(w->older) ? int_map_find(&w->older->flag_texts, op->target_flags) : nullptr;
    if (written) {
        buf_printf(w->out, "%.*s) ", STR_ARG(*(const Str *)written->constant));
        return;
    }
    const char *separator = direct ? ", " : "";
    if (direct)
        buf_str(w->out,
                name_of_value(w->tables->direct_flags, direct, STR("<unknown target flag>")));
    for (uint32_t i = 0; i < bits.len; i++) {
        if (op->target_flags & bits.data[i].value) {
            buf_text(w->out, separator);
            buf_str(w->out, bits.data[i].name);
            separator = ", ";
        }
    }
    buf_text(w->out, ") ");
}

static void write_reg_set(const Printer *w, const char *opening, const RegMask *set,
                          const char *separator)
{
    buf_text(w->out, opening);
    size_t start = w->out->len;
    FOR_EACH_BIT(reg, set->preserved, w->tables->num_regs) {
        if (w->out->len != start)
            buf_text(w->out, separator);
        write_phys_reg(w->out, w->tables, (Reg)reg);
    }
    buf_char(w->out, ')');
}

static void write_mask_summary(const Printer *w, const RegMask *mask)
{
    enum {
        SHOWN = 33
    };
    unsigned count = 0;
    buf_text(w->out, "<regmask");
    FOR_EACH_BIT(reg, mask->preserved, w->tables->num_regs) {
        if (count++ < SHOWN) {
            buf_char(w->out, ' ');
            write_phys_reg(w->out, w->tables, (Reg)reg);
        }
    }
    if (count > SHOWN)
        buf_printf(w->out, " and %u more...", count - SHOWN);
    buf_char(w->out, '>');
}

static void write_mask(const Printer *w, const RegMask *mask)
{
    if (w->is_dump)
        write_mask_summary(w, mask);
    else if (mask->name.len)
        buf_str(w->out, mask->name);
    else
        write_reg_set(w, "CustomRegMask(", mask, ",");
}

static void write_shuffle_mask(Buf *out, const ShuffleMask *mask)
{
    buf_text(out, "shufflemask(");
    for (uint32_t i = 0; i < mask->len; i++) {
        if (i)
            buf_text(out, ", ");
        if (mask->elements[i] == -1)
            buf_text(out, "undef");
        else
            buf_i64(out, mask->elements[i]);
    }
    buf_char(out, ')');
}

static void write_enclosed(Buf *out, const char *opening, Str content)
{
    buf_text(out, opening);
    buf_str(out, content);
    buf_char(out, ')');
}

/* The kinds that may be followed by an offset. */
static void write_address(const Printer *w, const Operand *op)
{
    Buf *out = w->out;
    switch (op->kind) {
    case OPERAND_GLOBAL:
        ir_print_global(out, op->global);
        break;
    case OPERAND_CONSTANT_POOL:
        buf_text(out, "%const.");
        buf_i64(out, op->index);
        break;
    case OPERAND_EXTERNAL_SYMBOL:
        buf_char(out, '&');
        if (op->symbol->name.len)
            ir_print_name(out, op->symbol->name);
        else
            buf_text(out, "\"\"");
        break;
    case OPERAND_MC_SYMBOL:
        write_mc_symbol(w, op->symbol);
        break;
    case OPERAND_TARGET_INDEX:
        write_enclosed(
            out, "target-index(",
            name_of_value(w->tables->target_indices, (uint32_t)op->index, STR("<unknown>")));
        break;
    default:
        assert(op->kind == OPERAND_BLOCK_ADDRESS);
        buf_text(out, "blockaddress(");
        ir_print_global(out, op->block_address->function);
        buf_text(out, ", ");
        ir_print_value(out, op->block_address->block);
        buf_char(out, ')');
    }
    write_offset(out, op->offset);
}

static void write_immediate(const Printer *w, const Instr *instr, int64_t imm)
{
    const OperandFormat *format = w->fn->st->target->operand_format;
    if (instr->opcode != format->mnemonic_opcode || !format->print_mnemonic ||
        !format->print_mnemonic(w->out, imm))
        buf_i64(w->out, imm);
}

void write_other_operand(const Printer *w, const Instr *instr, const Operand *op)
{
    Buf *out = w->out;
    if (UNLIKELY(op->target_flags))
        write_target_flags(w, op);
    switch (op->kind) {
    case OPERAND_IMM:
        write_immediate(w, instr, op->imm);
        break;
    case OPERAND_INT_CONSTANT:
    case OPERAND_FP_CONSTANT:
        buf_str(out, op->constant->text);
        break;
    case OPERAND_BLOCK:
        print_block_ref(out, op->block);
        break;
    case OPERAND_FRAME_INDEX:
        print_frame_index(out, w->fn, op->index);
        break;
    case OPERAND_JUMP_TABLE:
        buf_text(out, "%jump-table.");
        buf_i64(out, op->index);
        break;
    case OPERAND_REG_MASK:
        write_mask(w, op->mask);
        break;
    case OPERAND_LIVE_OUT:
        write_reg_set(w, "liveout(", op->mask, ", ");
        break;
    case OPERAND_METADATA:
        print_metadata_ref(out, w->fn, op->metadata);
        break;
    case OPERAND_CFI:
        buf_str(out, op->cfi->text);
        break;
    case OPERAND_INTRINSIC:
        write_enclosed(out, "intrinsic(@", intrinsic_by_id((uint32_t)op->index)->name);
        break;
    case OPERAND_PREDICATE:
        write_enclosed(out, op->index >= PREDICATE_FIRST_INT ? "intpred(" : "floatpred(",
                       predicate_words[op->index]);
        break;
    case OPERAND_SHUFFLE_MASK:
        write_shuffle_mask(out, op->shuffle);
        break;
    case OPERAND_DEBUG_INSTR_REF:
        buf_text(out, "dbg-instr-ref(");
        buf_u64(out, (uint32_t)op->index);
        buf_text(out, ", ");
        buf_i64(out, op->imm);
        buf_char(out, ')');
        break;
    case OPERAND_LANE_MASK:
        buf_text(out, "lanemask(");
        write_lane_mask(out, (LaneMask)op->imm);
        buf_char(out, ')');
        break;
    default:
        write_address(w, op);
    }
}
