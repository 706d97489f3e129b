/* Most of this is the mnemonic of S_DELAY_ALU, such as .id0_VALU_DEP_1_skip_NEXT_id1_SALU_CYCLE_1:
 * what the next instruction waits for, how many are then skipped, and what the one after waits for.
 */
#include "lib/mir/operand_format.h"

#include "gen/amdgpu/dwarf.h"
#include "gen/amdgpu/opcodes.h"
#include "gen/amdgpu/registers.h"
#include "targets/amdgpu/subtarget.h"

enum {
    WAIT_MASK = 15,
    SKIP_SHIFT = 4,
    SKIP_MASK = 7,
    SECOND_WAIT_SHIFT = 7,
    DELAY_BITS = 11,

    CONSTANT_ADDRESS_SPACE = 4,
    PRIVATE_ADDRESS_SPACE = 5,
};

/* Spells the values from `first` up to the next spelling's. If it is `counted`, the word is
 * followed by the distance from `base`. */
typedef struct {
    Str word;
    uint8_t first, base;
    bool counted;
} Spelling;

typedef struct {
    const Spelling *spellings;
    size_t count;
} Field;

static const Spelling wait_spellings[] = {
    {STR_INIT("NONE"), 0, 0, false},
    {STR_INIT("VALU_DEP_"), 1, 0, true},
    {STR_INIT("TRANS32_DEP_"), 5, 4, true},
    {STR_INIT("SALU_CYCLE_"), 8, 8, true},
};
static const Spelling skip_spellings[] = {
    {STR_INIT("SAME"), 0, 0, false},
    {STR_INIT("NEXT"), 1, 1, false},
    {STR_INIT("SKIP_"), 2, 1, true},
};
static const Field wait_field = {wait_spellings, COUNT_OF(wait_spellings)};
static const Field skip_field = {skip_spellings, COUNT_OF(skip_spellings)};

static void print_field(Buf *out, const char *label, Field field, uint64_t value)
{
    const Spelling *spelling = &field.spellings[field.count - 1];
    while (value < spelling->first)
        spelling--;
    buf_text(out, label);
    buf_str(out, spelling->word);
    if (spelling->counted)
        buf_u64(out, value - spelling->base);
}

static bool print_delay(Buf *out, int64_t imm)
{
    uint64_t bits = (uint64_t)imm;
    if (!fits_unsigned(bits, DELAY_BITS))
        return false; /* the mnemonic would drop the other bits */
    print_field(out, ".id0_", wait_field, bits & WAIT_MASK);
    if (bits >> SKIP_SHIFT) {
        print_field(out, "_skip_", skip_field, bits >> SKIP_SHIFT & SKIP_MASK);
        print_field(out, "_id1_", wait_field, bits >> SECOND_WAIT_SHIFT);
    }
    return true;
}

static bool parse_field(Str *text, Field field, uint64_t limit, uint64_t *value)
{
    for (size_t i = 0; i < field.count; i++) {
        const Spelling *spelling = &field.spellings[i];
        if (!str_consume(text, spelling->word))
            continue;
        uint64_t count = 0;
        if (spelling->counted) {
            Str digits = {text->ptr, 0};
            while (digits.len < text->len && text->ptr[digits.len] != '_')
                digits.len++;
            if (!str_to_u64(digits, &count) || count > limit - spelling->base)
                return false;
            *text = str_drop(*text, digits.len);
        }
        *value = spelling->base + count;
        return true;
    }
    return false;
}

static const char *parse_delay(Str *text, int64_t *imm)
{
    uint64_t first, skip = 0, second = 0;
    if (!str_consume(text, STR(".id0_")))
        return "Expected .id0_";
    if (!parse_field(text, wait_field, WAIT_MASK, &first))
        return "Could not decode delay0";
    if (text->len) {
        if (!str_consume(text, STR("_skip_")))
            return "Expected _skip_";
        bool is_counted = str_starts_with(*text, STR("SKIP_"));
        if (!parse_field(text, skip_field, SKIP_MASK, &skip))
            return is_counted ? "Expected integer Skip value" : "Unexpected Skip Value";
        if (!str_consume(text, STR("_id1_")))
            return "Expected _id1_";
        if (!parse_field(text, wait_field, WAIT_MASK, &second))
            return "Could not decode delay1";
    }
    *imm = (int64_t)(first | skip << SKIP_SHIFT | second << SECOND_WAIT_SHIFT);
    return nullptr;
}

static DwarfRegs dwarf_regs(const Subtarget *st)
{
    return amdgpu_is_wave32(st) ? (DwarfRegs){amdgpu_dwarf_32, AMDGPU_DWARF_32_COUNT}
                                : (DwarfRegs){amdgpu_dwarf_64, AMDGPU_DWARF_64_COUNT};
}

/* Opcodes declare $vcc, which wave32 code narrows to its low half. */
static Reg implicit_stand_in(const Subtarget *st, const InstrDesc *, Reg declared)
{
    return declared == AMDGPU_VCC && amdgpu_is_wave32(st) ? AMDGPU_VCC_LO : NO_REG;
}

const OperandFormat amdgpu_operand_format = {
    .dwarf_regs = dwarf_regs,
    .implicit_stand_in = implicit_stand_in,
    .mnemonic_opcode = AMDGPU_S_DELAY_ALU,
    .print_mnemonic = print_delay,
    .parse_mnemonic = parse_delay,
    .custom_memory = STR_INIT("GWSResource"),
    .stack_address_space = PRIVATE_ADDRESS_SPACE,
    .table_address_space = CONSTANT_ADDRESS_SPACE,
};
