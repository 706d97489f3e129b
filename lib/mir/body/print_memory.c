/* Memory operands, and the metadata that only they keep alive. */
#include "lib/mir/body/printer.h"
#include "lib/mir/body/spellings.h"
#include "lib/mir/dialect/older.h"
#include "lib/module/metadata.h"

static void write_quoted(Buf *out, Str text)
{
    buf_char(out, '"');
    ir_print_escaped(out, text);
    buf_char(out, '"');
}

static void write_operation(const Printer *w, const MemOperand *mem)
{
    Buf *out = w->out;
    if (mem->is_volatile)
        buf_text(out, "volatile ");
    if (mem->is_non_temporal)
        buf_text(out, "non-temporal ");
    if (mem->is_dereferenceable)
        buf_text(out, "dereferenceable ");
    if (mem->is_invariant)
        buf_text(out, "invariant ");
    NamedValues flags = w->tables->memory_flags;
    for (uint32_t i = 0; mem->target_flags && i < flags.len; i++) {
        if (mem->target_flags & flags.data[i].value) {
            write_quoted(out, flags.data[i].name);
            buf_char(out, ' ');
        }
    }
    if (mem->is_load)
        buf_text(out, "load ");
    if (mem->is_store)
        buf_text(out, "store ");
}

static void write_order(Buf *out, AtomicOrder order)
{
    if (order != ORDER_NOT_ATOMIC) {
        buf_str(out, atomic_order_words[order]);
        buf_char(out, ' ');
    }
}

static void write_pointer(const Printer *w, const MemOperand *mem)
{
    const MapValue *written =
        UNLIKELY(w->older) ? int_map_find(&w->older->pointer_texts, (uintptr_t)mem) : nullptr;
    if (written)
        buf_str(w->out, *(const Str *)written->constant);
    else
        ir_print_value(w->out, mem->value);
}

static void write_base(const Printer *w, const MemOperand *mem)
{
    Buf *out = w->out;
    switch (mem->base_kind) {
    case MEM_BASE_UNKNOWN:
        buf_text(out, "unknown-address");
        break;
    case MEM_BASE_VALUE:
        write_pointer(w, mem);
        break;
    case MEM_BASE_FRAME_OBJECT:
        print_frame_index(out, w->fn, mem->frame_index);
        break;
    case MEM_BASE_GLOBAL_CALL_ENTRY:
        buf_text(out, "call-entry ");
        ir_print_global(out, mem->global);
        break;
    case MEM_BASE_SYMBOL_CALL_ENTRY:
        buf_text(out, "call-entry &");
        if (mem->symbol->name.len)
            ir_print_name(out, mem->symbol->name);
        break;
    case MEM_BASE_CUSTOM:
        buf_text(out, "custom ");
        write_quoted(out, mem->symbol->name);
        break;
    default:
        buf_str(out, memory_area_words[mem->base_kind]);
    }
}

static inline void write_number(Buf *out, const char *label, uint64_t number)
{
    buf_text(out, label);
    buf_u64(out, number);
}

static inline void write_node(const Printer *w, const char *label, const Metadata *node)
{
    if (node) {
        buf_text(w->out, label);
        print_metadata_ref(w->out, w->fn, node);
    }
}

static void write_attributes(const Printer *w, const MemOperand *mem)
{
    uint64_t align = UINT64_C(1) << mem_align_log2(mem), bytes = type_bytes(mem->type);
    if (!type_is_valid(mem->type) || (bytes && align != bytes))
        write_number(w->out, ", align ", align);
    if (align != UINT64_C(1) << mem->base_align_log2)
        write_number(w->out, ", basealign ", UINT64_C(1) << mem->base_align_log2);
    write_node(w, ", !tbaa ", mem->tbaa);
    write_node(w, ", !alias.scope ", mem->alias_scope);
    write_node(w, ", !noalias ", mem->noalias);
    write_node(w, ", !noalias.addrspace ", mem->noalias_address_space);
    write_node(w, ", !range ", mem->range);
    if (mem->address_space || (mem->states_space_zero && !w->fn->llc_compat))
        write_number(w->out, ", addrspace ", mem->address_space);
}

void write_mem_operand(const Printer *w, const MemOperand *mem)
{
    Buf *out = w->out;
    buf_char(out, '(');
    write_operation(w, mem);
    if (mem->sync_scope) {
        buf_text(out, "syncscope(");
        write_quoted(out, mem->sync_scope->name);
        buf_text(out, ") ");
    }
    write_order(out, mem->order);
    write_order(out, mem->failure_order);
    if (type_is_valid(mem->type)) {
        buf_char(out, '(');
        print_type(out, mem->type);
        buf_char(out, ')');
    } else {
        buf_text(out, "unknown-size");
    }
    if (mem->base_kind != MEM_BASE_UNKNOWN || mem->offset) {
        buf_char(out, ' ');
        buf_text(out, memory_preposition(mem));
        buf_char(out, ' ');
        write_base(w, mem);
        write_offset(out, mem->offset);
    }
    write_attributes(w, mem);
    buf_char(out, ')');
}

static inline void offer(const Func *fn, const Metadata *node)
{
    if (node)
        md_list_if_local(fn->ir_body, node);
}

static void offer_alias_nodes(const Func *fn, const Instr *instr)
{
    MemOperands mems = instr->extra->mems;
    for (uint32_t i = 0; i < mems.len; i++) {
        offer(fn, mems.data[i].tbaa);
        offer(fn, mems.data[i].alias_scope);
        offer(fn, mems.data[i].noalias);
    }
}

/* llc forgets these, and prints an address where they are used. */
static void offer_other_nodes(const Func *fn, const Instr *instr)
{
    const InstrExtra *extra = instr->extra;
    for (uint32_t i = 0; i < extra->mems.len; i++) {
        offer(fn, extra->mems.data[i].noalias_address_space);
        offer(fn, extra->mems.data[i].range);
    }
    offer(fn, extra->heap_alloc_marker);
    offer(fn, extra->pc_sections);
    offer(fn, extra->mmra);
    FOR_EACH_OPERAND(op, instr)
        if (op->kind == OPERAND_METADATA)
            offer(fn, op->metadata);
}

StrVec machine_metadata_entries(const Func *fn)
{
    FOR_EACH_BLOCK(block, fn)
        FOR_EACH_INSTR(instr, block)
            offer_alias_nodes(fn, instr);
    FOR_EACH_BLOCK(block, fn)
        FOR_EACH_INSTR(instr, block)
            offer_other_nodes(fn, instr);

    StrVec entries = {};
    Buf text = {};
    for (uint32_t i = 0; i < md_num_listed(fn->ir_body); i++) {
        text.len = 0;
        md_print_listed(&text, fn->ir_body, i);
        VEC_PUSH(fn->arena, &entries, str_copy(fn->arena, buf_view(&text)));
    }
    buf_free(&text);
    return entries;
}
