/* References in body syntax that stand alone in a YAML scalar. */
#include "lib/mir/body/grammar.h"
#include "lib/mir/body/parse.h"
#include "lib/module/metadata.h"

/* A copy with the newline and padding that the cursor relies on. */
static Str padded_copy(Arena *arena, Str text)
{
    char *copy = arena_zalloc(arena, text.len + 1 + SOURCE_PADDING);
    if (text.len)
        memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\n';
    return (Str){copy, text.len + 1};
}

static Parser open_snippet(BodyScope *scope, Snippet snippet)
{
    Parser p = parser_open(scope, padded_copy(scope->fn->arena, snippet.text), snippet.loc);
    advance(&p, p.at);
    return p;
}

static bool close_snippet(Parser *p, bool is_read, const char *what)
{
    if (is_read && (p->at + 1 == p->end || fail(p, "expected end of string after the %s", what)))
        return true;
    return report_failure(p);
}

bool parse_phys_reg_ref(BodyScope *scope, Snippet snippet, Reg *reg)
{
    Parser p = open_snippet(scope, snippet);
    return close_snippet(&p, parse_phys_reg(&p, reg), "register reference");
}

bool parse_vreg_ref(BodyScope *scope, Snippet snippet, Reg *reg)
{
    Parser p = open_snippet(scope, snippet);
    return close_snippet(&p, parse_vreg(&p, reg), "register reference");
}

bool parse_reg_ref(BodyScope *scope, Snippet snippet, Reg *reg)
{
    Parser p = open_snippet(scope, snippet);
    bool is_read = *p.at == '$' ? parse_phys_reg(&p, reg)
                                : parse_vreg(&p, reg) ||
                                      fail(&p, "expected either a named or virtual register");
    return close_snippet(&p, is_read, "register reference");
}

bool parse_block_ref(BodyScope *scope, Snippet snippet, Block **block)
{
    Parser p = open_snippet(scope, snippet);
    Ref ref = classify_ref(p.at);
    bool is_read = ref.kind == REF_BLOCK ? parse_block(&p, ref, block)
                                         : fail(&p, "expected a machine basic block reference");
    return close_snippet(&p, is_read, "machine basic block reference");
}

bool parse_stack_object_ref(BodyScope *scope, Snippet snippet, int32_t *frame_index)
{
    Parser p = open_snippet(scope, snippet);
    Ref ref = classify_ref(p.at);
    bool is_read = ref.kind == REF_STACK ? parse_frame_index(&p, ref, frame_index)
                                         : fail(&p, "expected a stack object");
    return close_snippet(&p, is_read, "stack object reference");
}

bool parse_metadata_ref(BodyScope *scope, Snippet snippet, const Metadata **node)
{
    Parser p = open_snippet(scope, snippet);
    return close_snippet(&p, parse_metadata(&p, node), "metadata node");
}

bool parse_metadata_run(BodyScope *scope, Snippet snippet, MetadataVec *nodes)
{
    Parser p = open_snippet(scope, snippet);
    do {
        const Metadata *node;
        if (!parse_metadata(&p, &node))
            return report_failure(&p);
        VEC_PUSH(scope->fn->arena, nodes, node);
    } while (*p.at == '!' || at_metadata_ref(&p));
    return close_snippet(&p, true, "metadata node");
}

/* Reports `error` at the entry whose text it points into. */
static bool report_in_entries(const Func *fn, IrError error, const Snippet *entries, uint32_t count)
{
    SourceLoc loc = fn->loc;
    for (uint32_t i = 0; i < count; i++) {
        uintptr_t offset = (uintptr_t)error.at - (uintptr_t)entries[i].text.ptr;
        if (offset <= entries[i].text.len && entries[i].loc != NO_LOC)
            loc = entries[i].loc + (SourceLoc)offset;
    }
    return diag_error(fn->diag, loc, "%s", error.message);
}

bool parse_machine_metadata(BodyScope *scope, const Snippet *entries, uint32_t count)
{
    const Func *fn = scope->fn;
    if (!count)
        return true;
    /* The module keeps the texts, which the YAML reader need not. */
    Snippet *kept = ARENA_ARRAY(fn->arena, Snippet, count);
    IrError error = {};
    for (uint32_t i = 0; i < count; i++) {
        kept[i] = (Snippet){str_copy(fn->arena, entries[i].text), entries[i].loc};
        if (!md_define_local(fn->ir_body, kept[i].text, &error))
            return report_in_entries(fn, error, kept, i + 1);
    }
    return md_finish_locals(fn->ir_body, &error) || report_in_entries(fn, error, kept, count);
}
