#include "lib/mir/body/spellings.h"

const Str instr_flag_words[] = {
    STR_INIT("frame-setup"),  STR_INIT("frame-destroy"), STR_INIT("nnan"),
    STR_INIT("ninf"),         STR_INIT("nsz"),           STR_INIT("arcp"),
    STR_INIT("contract"),     STR_INIT("afn"),           STR_INIT("reassoc"),
    STR_INIT("nuw"),          STR_INIT("nsw"),           STR_INIT("exact"),
    STR_INIT("nofpexcept"),   STR_INIT("nomerge"),       STR_INIT("unpredictable"),
    STR_INIT("noconvergent"), STR_INIT("nneg"),          STR_INIT("disjoint"),
    STR_INIT("nusw"),         STR_INIT("samesign"),      STR_INIT("inbounds"),
};
static_assert(INSTR_IN_BOUNDS == 1 << (NUM_INSTR_FLAG_WORDS - 1), "the last flag that has a word");

const Str atomic_order_words[] = {
    [ORDER_UNORDERED] = STR_INIT("unordered"),
    STR_INIT("monotonic"),
    STR_INIT("acquire"),
    STR_INIT("release"),
    STR_INIT("acq_rel"),
    STR_INIT("seq_cst"),
};

const Str predicate_words[] = {
    [PREDICATE_FIRST_FLOAT] = STR_INIT("false"),
    STR_INIT("oeq"),
    STR_INIT("ogt"),
    STR_INIT("oge"),
    STR_INIT("olt"),
    STR_INIT("ole"),
    STR_INIT("one"),
    STR_INIT("ord"),
    STR_INIT("uno"),
    STR_INIT("ueq"),
    STR_INIT("ugt"),
    STR_INIT("uge"),
    STR_INIT("ult"),
    STR_INIT("ule"),
    STR_INIT("une"),
    STR_INIT("true"),
    [PREDICATE_FIRST_INT] = STR_INIT("eq"),
    STR_INIT("ne"),
    STR_INIT("ugt"),
    STR_INIT("uge"),
    STR_INIT("ult"),
    STR_INIT("ule"),
    STR_INIT("sgt"),
    STR_INIT("sge"),
    STR_INIT("slt"),
    STR_INIT("sle"),
};

const Str memory_area_words[] = {
    [MEM_BASE_STACK] = STR_INIT("stack"),
    [MEM_BASE_GOT] = STR_INIT("got"),
    [MEM_BASE_JUMP_TABLE] = STR_INIT("jump-table"),
    [MEM_BASE_CONSTANT_POOL] = STR_INIT("constant-pool"),
};
