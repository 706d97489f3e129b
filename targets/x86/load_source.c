#include "targets/x86/load_source.h"

#include "gen/x86/opcodes.h"
#include "lib/ir/frame_needs.h"
#include "lib/ir/vreg.h"
#include "lib/mir/fields.h"
#include "lib/module/constant.h"
#include "lib/module/module.h"
#include "targets/x86/func_info.h"
#include "targets/x86/subtarget.h"

/* The pseudo-instructions that make a constant, which memory could hold instead. */
static const struct {
    Opcode opcodes[3];
    uint8_t align_log2;
    const char *text;
} constants[] = {
    {{X86_FsFLD0SH, X86_AVX512_FsFLD0SH}, 1, "half 0xH0000"},
    {{X86_FsFLD0SS, X86_AVX512_FsFLD0SS}, 2, "float 0.0"},
    {{X86_FsFLD0SD, X86_AVX512_FsFLD0SD}, 3, "double 0.0"},
    {{X86_FsFLD0F128, X86_AVX512_FsFLD0F128}, 4, "fp128 0xL00000000000000000000000000000000"},
    {{X86_MMX_SET0}, 3, "<2 x i32> zeroinitializer"},
    {{X86_V_SET0, X86_AVX512_128_SET0}, 4, "<4 x i32> zeroinitializer"},
    {{X86_AVX_SET0, X86_AVX512_256_SET0}, 5, "<8 x i32> zeroinitializer"},
    {{X86_AVX512_512_SET0}, 6, "<16 x i32> zeroinitializer"},
    {{X86_V_SETALLONES, X86_AVX512_128_SETALLONES}, 4, "<4 x i32> splat (i32 -1)"},
    {{X86_AVX1_SETALLONES, X86_AVX2_SETALLONES, X86_AVX512_256_SETALLONES},
     5,
     "<8 x i32> splat (i32 -1)"},
    {{X86_AVX512_512_SETALLONES}, 6, "<16 x i32> splat (i32 -1)"},
};

/* Whether an address of the pool needs no register that the function would have to set up. */
static bool pool_is_in_reach(const Func *fn)
{
    enum {
        LARGE_CODE_MODEL = 4
    };
    int64_t model = 0, pic_level = 0;
    ir_module_flag(fn->module, "Code Model", &model);
    ir_module_flag(fn->module, "PIC Level", &pic_level);
    return x86_is_64bit(fn->st) ? model != LARGE_CODE_MODEL : !pic_level || fn->llc_compat;
}

static bool describe_constant(const Instr *load, X86LoadSource *source)
{
    for (size_t row = 0; row < COUNT_OF(constants); row++) {
        for (size_t at = 0; at < COUNT_OF(constants[row].opcodes); at++) {
            if (constants[row].opcodes[at] == load->opcode) {
                source->constant = constants[row].text;
                source->align_log2 = constants[row].align_log2;
            }
        }
    }
    return source->constant && pool_is_in_reach(instr_func(load));
}

void x86_place_constant(Func *fn, X86LoadSource *source)
{
    IrError error;
    const IrValue *value = ir_parse_constant(fn->ir_body, str_of(source->constant), &error);
    FuncFields *fields = fn->fields;
    uint32_t at = 0;
    while (at < fields->constants.len &&
           !ir_constant_can_stand_for(fn->ir_body, fields->constants.data[at].value, value))
        at++;
    if (at == fields->constants.len)
        VEC_PUSH(fn->arena, &fields->constants, (PoolConstant){.value = value});
    PoolConstant *entry = &fields->constants.data[at];
    entry->alignment = MAX(entry->alignment, UINT64_C(1) << source->align_log2);

    Operand *address = source->address;
    address[X86_ADDRESS_BASE] = use_operand(x86_is_64bit(fn->st) ? X86_RIP : NO_REG, 0);
    address[X86_ADDRESS_SCALE] = imm_operand(1);
    address[X86_ADDRESS_DISPLACEMENT] =
        (Operand){.kind = OPERAND_CONSTANT_POOL, .index = (int32_t)at};
    address[X86_ADDRESS_INDEX] = address[X86_ADDRESS_SEGMENT] = use_operand(NO_REG, 0);
}

/* The size of the element that follows `prefix` in an opcode's name, or 0. */
static uint8_t element_bits(Str name, const char *prefix)
{
    static const struct {
        const char *suffix;
        uint8_t bits;
    } elements[] = {{"SH", 16}, {"SS", 32}, {"SD", 64}, {"W", 16}, {"D", 32}, {"Q", 64}};
    if (!str_consume(&name, str_of(prefix)))
        return 0;
    for (size_t at = 0; at < COUNT_OF(elements); at++)
        if (str_consume(&name, str_of(elements[at].suffix)))
            return elements[at].bits;
    return 0;
}

static void describe_stack_object(const Func *fn, int32_t index, X86LoadSource *source)
{
    const FrameObject *object = frame_object(&fn->frame, index);
    uint32_t stack_align = x86_stack_alignment(fn);
    source->bits = object->size * 8;
    source->align_log2 = func_realigns_stack(fn, stack_align)
                             ? object->align_log2
                             : (uint8_t)MIN(object->align_log2, lowest_bit(stack_align));
}

static bool is_whole_stack_object(const Operand *address)
{
    const Operand *displacement = &address[X86_ADDRESS_DISPLACEMENT];
    return address[X86_ADDRESS_BASE].kind == OPERAND_FRAME_INDEX &&
           !address[X86_ADDRESS_INDEX].reg && operand_is_imm(displacement) && !displacement->imm;
}

bool x86_load_source(const Instr *load, X86LoadSource *source)
{
    const Func *fn = instr_func(load);
    *source = (X86LoadSource){};
    if (load->ops[0].subreg)
        return false;
    if (load->desc->num_operands == 1)
        return describe_constant(load, source);
    /* More operands mean a mask. */
    if (load->desc->num_operands != 1 + X86_ADDRESS_OPERANDS || load->extra->mems.len != 1)
        return false;
    memcpy(source->address, &load->ops[1], sizeof source->address);
    source->align_log2 = (uint8_t)mem_align_log2(load->extra->mems.data);

    Str name = load->desc->name;
    str_consume(&name, STR("V"));
    str_consume(&name, STR("P"));
    if (str_starts_with(name, STR("BROADCAST"))) {
        source->broadcast_bits = element_bits(name, "BROADCAST");
        return source->broadcast_bits;
    }
    uint8_t scalar_bits = str_starts_with(name, STR("MOVS")) ? element_bits(name, "MOV") : 0;
    if (vreg_class(fn, load->ops[0].reg)->size > scalar_bits)
        source->scalar_bits = scalar_bits;
    if (is_whole_stack_object(source->address))
        describe_stack_object(fn, source->address[X86_ADDRESS_BASE].index, source);
    return true;
}
