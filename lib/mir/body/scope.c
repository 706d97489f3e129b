#include "lib/mir/body/scope.h"

#include "lib/mir/dialect/older.h"
#include "lib/mir/fields.h"

#include <stdlib.h>

enum {
    /* The dense part may hold this many slots plus DENSE_FACTOR for each entry. */
    DENSE_FLOOR = 4096,
    DENSE_FACTOR = 16,
};

/* Stored indices are offset so that none, negative frame indices included, becomes 0. */
#define SLOT_BIAS UINT32_C(0x80000000)

uint32_t number_map_find_sparse(const NumberMap *map, uint32_t number)
{
    const MapValue *value = int_map_find(&map->sparse, number);
    return value ? (uint32_t)value->number : 0;
}

void number_map_add(Arena *arena, NumberMap *map, uint32_t number, uint32_t value)
{
    U32Vec *dense = &map->dense;
    map->count++;
    if (number >= dense->len) {
        if (number >= DENSE_FLOOR + (uint64_t)map->count * DENSE_FACTOR) {
            int_map_insert(arena, &map->sparse, number, nullptr)->number = value;
            return;
        }
        VEC_RESERVE(arena, dense, number + 1);
        memset(dense->data + dense->len, 0, (dense->cap - dense->len) * sizeof(*dense->data));
        dense->len = dense->cap;
    }
    dense->data[number] = value;
}

bool scope_define(BodyScope *scope, SlotKind kind, uint32_t number, int32_t index)
{
    if (number_map_find(&scope->slots[kind], number))
        return false;
    number_map_add(scope->fn->arena, &scope->slots[kind], number, (uint32_t)index ^ SLOT_BIAS);
    return true;
}

bool scope_find(const BodyScope *scope, SlotKind kind, uint32_t number, int32_t *index)
{
    uint32_t value = number_map_find(&scope->slots[kind], number);
    *index = (int32_t)(value ^ SLOT_BIAS);
    return value != 0;
}

static Reg create_undeclared(BodyScope *scope, SourceLoc loc)
{
    VEC_PUSH(scope->fn->arena, &scope->origins, (VRegOrigin){.first_mention = loc});
    return vreg_create(scope->fn, nullptr);
}

Reg scope_new_vreg(BodyScope *scope, uint32_t number, SourceLoc loc)
{
    Reg reg = create_undeclared(scope, loc);
    vreg_info(scope->fn, reg)->written_number = number;
    number_map_add(scope->fn->arena, &scope->numbered_vregs, number, reg);
    return reg;
}

Reg scope_named_vreg(BodyScope *scope, Str name, SourceLoc loc)
{
    bool added;
    MapValue *entry = str_map_insert(scope->fn->arena, &scope->named_vregs, name, &added);
    if (added) {
        entry->number = create_undeclared(scope, loc);
        /* With a subregister index, these would read back as something else. */
        bool is_prefix = str_is(name, "subreg") || str_is(name, "ir") || str_is(name, "ir-block");
        if (!is_prefix || scope->fn->llc_compat)
            vreg_info(scope->fn, (Reg)entry->number)->name = name;
    }
    return (Reg)entry->number;
}

bool find_class_or_bank(const Func *fn, Str name, ClassOrBank *found)
{
    const Subtarget *st = fn->st;
    *found = (ClassOrBank){.rc = name_index_find(st->tables.class_names, name)};
    if (UNLIKELY(fn->fields->older) && !(found->rc && found->rc->is_allocatable)) {
        const RegClass *successor = older_find_class(fn->fields->older, &st->tables, name);
        found->rc = successor ? successor : found->rc;
    }
    if (found->rc || str_is(name, "_"))
        return true;
    found->bank = name_index_find(st->tables.bank_names, name);
    return found->bank != nullptr;
}

bool scope_declare_vreg(BodyScope *scope, Reg reg, Str name)
{
    ClassOrBank found;
    if (!find_class_or_bank(scope->fn, name, &found))
        return false;
    VirtualReg *info = vreg_info(scope->fn, reg);
    info->rc = found.rc;
    info->bank = found.bank;
    scope->origins.data[vreg_index(reg)].is_declared = true;
    return true;
}

typedef struct {
    Str message;
    SourceLoc loc;
} Complaint;

static int compare_complaints(const void *a, const void *b)
{
    return str_compare(((const Complaint *)a)->message, ((const Complaint *)b)->message);
}

COLD static Str describe_bad_vreg(const Func *fn, const VirtualReg *info)
{
    Str name = info->name.len ? info->name : str_format(fn->arena, "%u", info->written_number);
    if (!info->rc)
        return str_format(fn->arena,
                          "Cannot determine class/bank of virtual register %.*s in function '%.*s'",
                          STR_ARG(name), STR_ARG(fn->name));
    return str_format(
        fn->arena,
        "Cannot use non-allocatable class '%.*s' for virtual register %.*s in function '%.*s'",
        STR_ARG(info->rc->llvm_name), STR_ARG(name), STR_ARG(fn->name));
}

bool scope_check_vregs(const BodyScope *scope)
{
    const Func *fn = scope->fn;
    VEC(Complaint) complaints = {};
    for (uint32_t i = 0; i < scope->origins.len; i++) {
        const VirtualReg *info = &fn->vregs.data[i];
        VRegOrigin origin = scope->origins.data[i];
        if (!origin.is_declared || (info->rc && !info->rc->is_allocatable))
            VEC_PUSH(fn->arena, &complaints,
                     (Complaint){describe_bad_vreg(fn, info), origin.first_mention});
    }
    if (!complaints.len)
        return true;
    /* llc lists them alphabetically, and with no place; tests match that. */
    qsort(complaints.data, complaints.len, sizeof(Complaint), compare_complaints);
    VEC_FOR_EACH(complaint, &complaints)
        diag_error(fn->diag, fn->llc_compat ? NO_LOC : complaint->loc, "%.*s",
                   STR_ARG(complaint->message));
    return false;
}

const void *scope_intern(BodyScope *scope, PayloadKind kind, Str content, const void *payload,
                         size_t size)
{
    bool added;
    MapValue *entry = str_map_insert(scope->fn->arena, &scope->payloads[kind], content, &added);
    if (added)
        entry->constant = arena_copy(scope->fn->arena, payload, size);
    return entry->constant;
}
