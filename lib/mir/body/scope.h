/* What the numbers and names in one function's text stand for. The YAML fields and the body fill it
 * in between them; it is needed only while the function is read. Numbers are keys, never sizes, so
 * %4000000000 costs no more than %4. */
#pragma once

#include "lib/ir/vreg.h"
#include "lib/support/map.h"

/* From a written number to a value that is not 0. Starts as {}. */
typedef struct {
    U32Vec dense;  /* numbers that are small beside the count of entries */
    IntMap sparse; /* all others */
    uint32_t count;
} NumberMap;

uint32_t number_map_find_sparse(const NumberMap *map, uint32_t number);

/* 0 if `number` is absent. */
static inline uint32_t number_map_find(const NumberMap *map, uint32_t number)
{
    if (LIKELY(number < map->dense.len && map->dense.data[number]))
        return map->dense.data[number];
    return map->sparse.len ? number_map_find_sparse(map, number) : 0;
}

/* `number` must be absent. */
void number_map_add(Arena *arena, NumberMap *map, uint32_t number, uint32_t value);

typedef enum {
    SLOT_BLOCK,       /* bb.N: a position in Func.blocks */
    SLOT_STACK,       /* %stack.N: a frame index */
    SLOT_FIXED_STACK, /* %fixed-stack.N: a frame index */
    SLOT_CONSTANT,    /* %const.N: a position in the constant pool */
    SLOT_JUMP_TABLE,  /* %jump-table.N: a position in Func.jump_tables */
    NUM_SLOT_KINDS,
} SlotKind;

typedef enum {
    PAYLOAD_SYMBOL,
    PAYLOAD_CFI,
    PAYLOAD_SHUFFLE,
    PAYLOAD_MASK,
    PAYLOAD_BLOCK_ADDRESS,
    NUM_PAYLOAD_KINDS,
} PayloadKind;

typedef struct {
    SourceLoc first_mention;
    bool is_declared; /* it has been given a class, a bank or `_` */
} VRegOrigin;

/* Starts as {.fn = fn}. The function's module fields and Diag must be set. */
typedef struct {
    Func *fn;
    NumberMap slots[NUM_SLOT_KINDS];
    NumberMap numbered_vregs;
    StrMap named_vregs;
    VEC(VRegOrigin) origins; /* parallel to Func.vregs */
    StrMap payloads[NUM_PAYLOAD_KINDS];
    StrVec block_texts; /* parallel to Func.blocks: from after one label up to the next */
    bool warned_of_loss;
} BodyScope;

/* False if `number` already has a meaning. */
bool scope_define(BodyScope *scope, SlotKind kind, uint32_t number, int32_t index);
bool scope_find(const BodyScope *scope, SlotKind kind, uint32_t number, int32_t *index);

Reg scope_new_vreg(BodyScope *scope, uint32_t number, SourceLoc loc);

/* The register written %`number`, created on its first mention. */
static inline Reg scope_vreg(BodyScope *scope, uint32_t number, SourceLoc loc)
{
    Reg reg = number_map_find(&scope->numbered_vregs, number);
    return LIKELY(reg) ? reg : scope_new_vreg(scope, number, loc);
}

Reg scope_named_vreg(BodyScope *scope, Str name, SourceLoc loc);

static inline bool scope_vreg_is_declared(const BodyScope *scope, Reg reg)
{
    return scope->origins.data[vreg_index(reg)].is_declared;
}

/* What `name` means after a register's colon. Both are nullptr for "_". */
typedef struct {
    const RegClass *rc;
    const RegBank *bank;
} ClassOrBank;

bool find_class_or_bank(const Func *fn, Str name, ClassOrBank *found);
/* Gives an undeclared register the class or bank called `name`, or makes it generic for "_". False,
 * with no message, if the target has no such class or bank. */
bool scope_declare_vreg(BodyScope *scope, Reg reg, Str name);
/* After the body: reports the registers that have no class or bank, or an unallocatable class. */
bool scope_check_vregs(const BodyScope *scope);

/* The first `size`-byte payload that was offered with this content, copied to the arena. The bytes
 * of `content` must last as long as the scope. */
const void *scope_intern(BodyScope *scope, PayloadKind kind, Str content, const void *payload,
                         size_t size);
