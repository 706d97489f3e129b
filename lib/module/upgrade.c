/* Rewrites the IR of an older release so that LLVM 22 parses it. That parser still takes typed
 * pointers and old intrinsics; what it does not take is dealt with here. New values are named, so
 * that the numbers by which MIR refers to the others stay as they are. */
#include "lib/module/upgrade.h"

#include "lib/module/internal.h"

/* Operators that can no longer be constant expressions... */
static const Str dropped_operators[] = {
    STR_INIT("icmp"),        STR_INIT("fcmp"),    STR_INIT("mul"),    STR_INIT("udiv"),
    STR_INIT("sdiv"),        STR_INIT("urem"),    STR_INIT("srem"),   STR_INIT("and"),
    STR_INIT("or"),          STR_INIT("shl"),     STR_INIT("lshr"),   STR_INIT("ashr"),
    STR_INIT("fadd"),        STR_INIT("fsub"),    STR_INIT("fmul"),   STR_INIT("fdiv"),
    STR_INIT("frem"),        STR_INIT("fneg"),    STR_INIT("select"), STR_INIT("zext"),
    STR_INIT("sext"),        STR_INIT("fptrunc"), STR_INIT("fpext"),  STR_INIT("uitofp"),
    STR_INIT("sitofp"),      STR_INIT("fptoui"),  STR_INIT("fptosi"), STR_INIT("extractvalue"),
    STR_INIT("insertvalue"),
};

/* ...become instructions at the start of the function, as do the expressions around them. */
typedef struct {
    const IrModule *module;
    IrError *error;
    Buf hoisted;
    uint32_t num_values;
    bool may_hoist; /* false in a global's initialiser, or inside an aggregate */
} Upgrade;

static bool rewrite(Upgrade *u, Buf *out, Str text, uint32_t depth);

static bool refuse(Upgrade *u, const char *at, const char *message)
{
    *u->error = (IrError){at, message};
    return false;
}

/* Passes the flags or predicate between an operator and its parenthesis, if it has one. */
static bool reach_operands(Cursor *c)
{
    Cursor after = *c;
    IrOpcode ignored;
    while (cursor_peek(&after) != '(') {
        if (cursor_at_type(&after) || ir_find_opcode(cursor_peek_word(&after), &ignored) ||
            !cursor_word(&after).len)
            return false;
    }
    *c = after;
    return true;
}

static void hoist(Upgrade *u, Str head, IrOpcode opcode, Str operands)
{
    buf_printf(&u->hoisted, "    %%upgraded.%u = %.*s", u->num_values++, STR_ARG(head));
    Cursor c = cursor_over(operands, nullptr);
    bool shares_type = ir_is_binary(opcode) || str_starts_with(str_drop(head, 1), STR("cmp"));
    if (shares_type && cursor_next_in_list(&c)) {
        buf_str(&u->hoisted, str_between(operands.ptr, c.at));
        buf_char(&u->hoisted, ' ');
        cursor_skip_type(&c);
        operands = str_trim(str_between(c.at, c.end));
    }
    buf_printf(&u->hoisted, "%.*s\n", STR_ARG(operands));
}

/* `c` stands at the parenthesis. */
static bool rewrite_expression(Upgrade *u, Buf *out, Cursor *c, Str word, IrOpcode opcode)
{
    Str head = str_between(word.ptr, c->at);
    uint32_t before = u->num_values;
    Str inside = cursor_group(c);
    if (str_end(inside) == c->at)
        return refuse(u, word.ptr, "expected ')' at the end of this constant expression");
    Buf operands = {};
    bool ok = rewrite(u, &operands, inside, c->depth + 1);
    if (ok && u->num_values == before && FIND_WORD(word, dropped_operators) < 0) {
        buf_printf(out, "%.*s(%.*s)", STR_ARG(head), STR_ARG(buf_view(&operands)));
    } else if (ok && !u->may_hoist) {
        ok = refuse(u, word.ptr,
                    "LLVM 22 no longer has this constant expression, and no instruction can "
                    "stand for it here");
    } else if (ok) {
        buf_printf(out, "%%upgraded.%u", u->num_values);
        hoist(u, head, opcode, buf_view(&operands));
    }
    buf_free(&operands);
    return ok;
}

/* A bracket that is followed by a blank belongs to a phi or a switch. */
static bool rewrite_group(Upgrade *u, Buf *out, Cursor *c)
{
    const char *open = c->at;
    Str inside = cursor_group(c);
    bool may_hoist = u->may_hoist;
    u->may_hoist &= *open == '(' || (*open == '[' && (uint8_t)open[1] <= ' ');
    buf_char(out, *open);
    bool ok = rewrite(u, out, inside, c->depth + 1);
    buf_str(out, str_between(inside.ptr + inside.len, c->at));
    u->may_hoist = may_hoist;
    return ok;
}

/* A local in the wrong address space becomes a cast of one in the right one. */
static void rewrite_alloca(Upgrade *u, Buf *out, Cursor *c)
{
    Str line = {c->at, MIN(strcspn(c->at, ";\n"), (size_t)(c->end - c->at))};
    const char *attachments = str_find(line, STR(", !"));
    Str operands = attachments ? str_between(line.ptr, attachments) : line;
    uint32_t space = u->module->layout.alloca_space;
    Str written = buf_view(out);
    const char *newline = written.len ? memrchr(written.ptr, '\n', written.len) : nullptr;
    size_t line_start = newline ? (size_t)(newline + 1 - written.ptr) : 0;
    if (!space || !u->may_hoist || str_find(operands, STR(", addrspace("))) {
        buf_text(out, "alloca");
        return;
    }
    Buf result = {};
    buf_str(&result, str_drop(written, line_start));
    out->len = line_start;
    buf_printf(out, "    %%upgraded.%u = alloca%.*s, addrspace(%u)\n", u->num_values,
               STR_ARG(operands), space);
    buf_printf(out, "%.*saddrspacecast ptr addrspace(%u) %%upgraded.%u to ptr",
               STR_ARG(buf_view(&result)), space, u->num_values++);
    buf_free(&result);
    c->at = str_end(operands);
}

static bool rewrite_word(Upgrade *u, Buf *out, Cursor *c)
{
    Str word = cursor_word(c);
    IrOpcode opcode = IR_OP_OTHER;
    if (str_is(word, "x86_mmx")) {
        buf_text(out, "<1 x i64>");
    } else if (str_is(word, "inrange") && *c->at == ' ') {
        c->at++; /* only a hint, whose new form needs byte offsets */
    } else if (*c->at == ' ' && str_is(word, "alloca")) {
        rewrite_alloca(u, out, c);
    } else if (str_is(word, "callbr") &&
               str_find((Str){c->at, strcspn(c->at, "\n")}, STR(" blockaddress("))) {
        return refuse(u, word.ptr, "LLVM 22 gives the targets of a callbr in another way");
    } else if ((*c->at == ' ' || *c->at == '(') && ir_find_opcode(word, &opcode) &&
               opcode != IR_OP_CALL && reach_operands(c)) {
        return rewrite_expression(u, out, c, word, opcode);
    } else {
        buf_str(out, word);
    }
    return true;
}

static bool rewrite(Upgrade *u, Buf *out, Str text, uint32_t depth)
{
    if (depth > CURSOR_MAX_DEPTH)
        return refuse(u, text.ptr, "this is nested too deeply to be upgraded");
    Cursor c = cursor_over(text, nullptr);
    c.depth = depth;
    for (bool ok = true; ok;) {
        const char *start = c.at;
        char next = cursor_peek(&c);
        if (next && !ir_name_chars[(uint8_t)next] && !strchr("([{<", next)) {
            cursor_skip_item(&c);
            next = ' ';
        }
        buf_str(out, str_between(start, c.at));
        if (!next)
            return true;
        if (next != ' ')
            ok = (ir_name_chars[(uint8_t)next] ? rewrite_word : rewrite_group)(u, out, &c);
    }
    return false;
}

/* The start of the line that has the first instruction, or else the place just before that. */
static const char *first_instruction(Str body)
{
    Cursor c = cursor_over(body, nullptr), label = c;
    cursor_skip_item(&label);
    if (*label.at == ':')
        c.at = label.at + 1;
    cursor_peek(&c);
    while (c.at > body.ptr && c.at[-1] == ' ')
        c.at--;
    return c.at;
}

static bool rewrite_body(Upgrade *u, Buf *out, Str body)
{
    const char *code = first_instruction(body);
    Buf rest = {};
    u->hoisted.len = u->num_values = 0;
    u->may_hoist = true;
    bool ok = rewrite(u, &rest, str_between(code, str_end(body)), 0);
    u->may_hoist = false;
    buf_str(out, str_between(body.ptr, code));
    buf_str(out, buf_view(&u->hoisted));
    buf_str(out, buf_view(&rest));
    buf_free(&rest);
    return ok;
}

bool ir_upgrade_printed(Buf *out, const IrModule *module, Str printed, IrError *error)
{
    Arena arena = {};
    Str text = str_between(printed.ptr + strlen("--- |\n"), str_end(printed) - strlen("...\n"));
    IrModule *scanned = ir_module_scan(&arena, text, 0, error);
    Upgrade u = {.module = module, .error = error};
    const char *at = text.ptr;
    bool ok = scanned;
    buf_str(out, str_between(printed.ptr, at));
    for (uint32_t index = 0; ok && index < scanned->globals.len; index++) {
        Str body = scanned->globals.data[index]->body;
        if (!body.len)
            continue;
        ok = rewrite(&u, out, str_between(at, body.ptr - 1), 0);
        buf_char(out, '{');
        ok = ok && rewrite_body(&u, out, body);
        at = str_end(body);
    }
    ok = ok && rewrite(&u, out, str_between(at, str_end(text)), 0);
    buf_text(out, "...\n");
    buf_free(&u.hoisted);
    if (scanned)
        ir_module_free(scanned);
    if (!ok)
        error->message = str_copy(module->arena, str_of(error->message)).ptr;
    arena_free(&arena);
    return ok;
}

bool ir_upgrade_moves_alloca(IrBody *body, const IrValue *alloca)
{
    return body->module->layout.alloca_space && !ir_value_address_space(body, alloca);
}
