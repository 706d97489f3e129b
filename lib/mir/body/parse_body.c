/* The two passes over a body. The first looks only at the starts of lines and makes the blocks, so
 * that anything may refer to any of them; the second reads each block's lists and instructions. */
#include "lib/mir/body/grammar.h"
#include "lib/mir/body/parse.h"
#include "lib/mir/body/successors.h"
#include "lib/mir/fields.h"

Parser parser_open(BodyScope *scope, Str text, SourceLoc loc)
{
    Func *fn = scope->fn;
    return (Parser){
        .at = text.ptr,
        .end = str_end(text),
        .scope = scope,
        .fn = fn,
        .tables = &fn->st->tables,
        .format = fn->st->target->operand_format,
        .older = fn->fields->older,
        .base = loc == NO_LOC ? nullptr : text.ptr,
        .base_loc = loc == NO_LOC ? fn->loc : loc,
    };
}

static Parser open_body(BodyScope *scope, Str body)
{
    return parser_open(scope, body, source_loc(scope->fn->diag->source, body.ptr));
}

static inline const char *skip_blanks(const char *at)
{
    while (has_prefix(at, "  "))
        at += 2;
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

/* Moves to the first token of the line that starts at `line`. */
static inline void start_line(Parser *p, const char *line)
{
    advance(p, skip_blanks(line));
}

/* The newline that ends the line at `at`, given that a comment may span several. Once one is left
 * open, no other can close, and `may_have_comments` is cleared. */
static const char *commented_line_end(const Parser *p, const char *at, bool *may_have_comments)
{
    char quote = 0;
    for (; *at != '\n'; at++) {
        if (quote) {
            quote = *at == quote ? 0 : quote;
        } else if (*at == '"' || *at == '`') {
            quote = *at;
        } else if (*at == ';' || *at == '/') {
            const char *after = skip_gap(p, at);
            if (has_prefix(after, "/*")) {
                *may_have_comments = false;
                return line_end(p, after);
            }
            at = after > at ? after - 1 : at;
        }
    }
    return at;
}

/* From within a line, moves to the next label, or to the end of the body. */
static void seek_label(Parser *p, bool *may_have_comments)
{
    do {
        const char *line = 1 + (*may_have_comments ? commented_line_end(p, p->at, may_have_comments)
                                                   : line_end(p, p->at));
        if (line == p->end) {
            p->at = line;
            return;
        }
        /* Comments are looked into only while they can be closed. */
        p->at = skip_blanks(line);
        if (*may_have_comments && *p->at == '/')
            p->at = skip_gap(p, p->at);
    } while (!has_prefix(p->at, "bb."));
}

/* Moves past empty lines; false if that reaches `end`. */
static inline bool seek_token(Parser *p, const char *end)
{
    while (at_line_end(p)) {
        if (p->at + 1 == p->end)
            return false;
        start_line(p, p->at + 1);
    }
    return p->at < end;
}

static bool check_block_texts(Parser *p)
{
    VEC_FOR_EACH(text, &p->scope->block_texts)
        if (!check_block_text(p, *text))
            return false;
    return true;
}

/* Typed pointers have stars too, but no slash stands before those. */
static bool has_comment_opener(Str body)
{
    for (const char *star; (star = memchr(body.ptr, '*', body.len));) {
        if (star != body.ptr && star[-1] == '/')
            return true;
        body = str_between(star + 1, str_end(body));
    }
    return false;
}

bool body_parse_blocks(BodyScope *scope, Str body)
{
    if (!body.len)
        return true;
    Parser parser = open_body(scope, body), *p = &parser;
    start_line(p, body.ptr);
    if (!seek_token(p, p->end))
        return true;
    bool may_have_comments = has_comment_opener(body);
    while (p->at < p->end) {
        const char *label = p->at;
        if (!parse_label(p)) {
            if (check_block_texts(p))
                check_tokens(p, str_between(label, MAX(p->error_at, label) + 1));
            return report_failure(p);
        }
        const char *start = p->at;
        seek_label(p, &may_have_comments);
        VEC_PUSH(p->fn->arena, &scope->block_texts, str_between(start, p->at));
    }
    return true;
}

static bool parse_successor(Parser *p, Block *block)
{
    Ref ref = classify_ref(p->at);
    if (ref.kind != REF_BLOCK)
        return fail(p, "expected a machine basic block reference");
    Block *succ;
    if (!parse_block(p, ref, &succ))
        return false;
    Number weight = {};
    if (eat_char(p, '(')) {
        if (!peek_hex(p, &weight) && !peek_integer(p, &weight))
            return fail(p, "expected an integer literal after '('");
        if (!check_u32(p, weight))
            return false;
        advance(p, weight.end);
        if (!expect_char(p, ')'))
            return false;
    }
    block_add_successor(block, succ, (uint32_t)weight.magnitude);
    return true;
}

static bool parse_live_in(Parser *p, Block *block)
{
    Reg reg;
    if (!parse_phys_reg(p, &reg))
        return false;
    LiveIn live_in = {(PhysReg)reg, ALL_LANES};
    if (eat_char(p, ':')) {
        Number lanes;
        if (!peek_hex(p, &lanes) && !peek_integer(p, &lanes))
            return fail(p, "expected a lane mask");
        if (!number_fits_word(lanes))
            return fail(p, "invalid lane mask value");
        live_in.lanes = (LaneMask)number_value(lanes);
        advance(p, lanes.end);
    }
    VEC_PUSH(p->fn->arena, &block->live_ins, live_in);
    return true;
}

/* What follows `successors` or `liveins`. */
static inline bool parse_list(Parser *p, Block *block, bool (*parse_item)(Parser *, Block *))
{
    if (!expect_char(p, ':'))
        return false;
    if (at_line_end(p))
        return true;
    do {
        if (!parse_item(p, block))
            return false;
    } while (eat_char(p, ','));
    return at_line_end(p) || fail(p, "expected line break at the end of a list");
}

/* At the opening brace after the bundle's head. */
static bool parse_bundle(Parser *p, Block *block, const char *end)
{
    Instr *head = block->last;
    advance(p, p->at + 1);
    while (seek_token(p, end) && *p->at != '}') {
        if (!parse_instr(p, block))
            return false;
        instr_bundle_with_prev(block->last);
        if (*p->at == '{')
            return fail(p, "nested instruction bundles are not allowed");
    }
    if (!eat_char(p, '}'))
        return fail(p, "expected '}'");
    if (head->next)
        return true;
    /* llc leaves this to its verifier, whose words these are. */
    const char *close = p->at;
    return fail_at(p, close, "empty bundle: %s",
                   seek_token(p, end)
                       ? "Missing BundledPred flag, BundledSucc was set on predecessor"
                       : "BundledSucc flag set on last instruction in block");
}

static void add_inferred_successors(Parser *p, Block *block)
{
    BlockVec succs = {};
    infer_successors(block, p->successor_marks, &succs);
    VEC_FOR_EACH(succ, &succs)
        block_add_successor(block, *succ, PROBABILITY_UNKNOWN);
    normalize_probabilities(block);
}

enum {
    /* Probabilities are scaled after each `successors:` line, but past this many only at the end,
     * so that the time does not grow with the square. */
    MAX_SCALED_LINES = 64,
};

static bool parse_block_text(Parser *p, Block *block, Str text)
{
    const char *end = str_end(text);
    unsigned successor_lines = 0;
    p->at = text.ptr;
    while (seek_token(p, end)) {
        if (eat_word(p, "successors")) {
            if (!parse_list(p, block, parse_successor))
                return false;
            if (++successor_lines <= MAX_SCALED_LINES)
                normalize_probabilities(block);
        } else if (!eat_word(p, "liveins")) {
            break;
        } else if (!parse_list(p, block, parse_live_in)) {
            return false;
        }
    }
    while (seek_token(p, end))
        if (!parse_instr(p, block) || (*p->at == '{' && !parse_bundle(p, block, end)))
            return false;
    if (!successor_lines)
        add_inferred_successors(p, block);
    else if (successor_lines > MAX_SCALED_LINES)
        normalize_probabilities(block);
    return true;
}

bool body_parse_instrs(BodyScope *scope, Str body)
{
    Parser parser = open_body(scope, body), *p = &parser;
    p->successor_marks = ARENA_ARRAY(p->fn->arena, uint32_t, p->fn->blocks.len);
    FOR_EACH_BLOCK(block, p->fn) {
        if (!parse_block_text(p, block, scope->block_texts.data[block->number])) {
            check_block_texts(p);
            return report_failure(p);
        }
    }
    return true;
}
