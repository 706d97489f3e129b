/* Scans the headers of global variables and functions, and finds where a function's body ends. */
#include "lib/module/internal.h"

static const Str linkages[] = {
    [IR_LINKAGE_EXTERNAL] = STR_INIT("external"),
    [IR_LINKAGE_PRIVATE] = STR_INIT("private"),
    [IR_LINKAGE_INTERNAL] = STR_INIT("internal"),
    [IR_LINKAGE_AVAILABLE_EXTERNALLY] = STR_INIT("available_externally"),
    [IR_LINKAGE_LINKONCE] = STR_INIT("linkonce"),
    [IR_LINKAGE_LINKONCE_ODR] = STR_INIT("linkonce_odr"),
    [IR_LINKAGE_WEAK] = STR_INIT("weak"),
    [IR_LINKAGE_WEAK_ODR] = STR_INIT("weak_odr"),
    [IR_LINKAGE_COMMON] = STR_INIT("common"),
    [IR_LINKAGE_APPENDING] = STR_INIT("appending"),
    [IR_LINKAGE_EXTERN_WEAK] = STR_INIT("extern_weak"),
};

static const struct {
    Str word;
    IrCallingConv number;
} calling_convs[] = {
    {STR_INIT("fastcc"), IR_CC_FAST},
    {STR_INIT("coldcc"), IR_CC_COLD},
    {STR_INIT("ghccc"), IR_CC_GHC},
    {STR_INIT("anyregcc"), IR_CC_ANYREG},
    {STR_INIT("preserve_mostcc"), IR_CC_PRESERVE_MOST},
    {STR_INIT("preserve_allcc"), IR_CC_PRESERVE_ALL},
    {STR_INIT("preserve_nonecc"), IR_CC_PRESERVE_NONE},
    {STR_INIT("swiftcc"), IR_CC_SWIFT},
    {STR_INIT("swifttailcc"), IR_CC_SWIFT_TAIL},
    {STR_INIT("cxx_fast_tlscc"), IR_CC_CXX_FAST_TLS},
    {STR_INIT("tailcc"), IR_CC_TAIL},
    {STR_INIT("cfguard_checkcc"), IR_CC_CFGUARD_CHECK},
    {STR_INIT("graalcc"), IR_CC_GRAAL},
    {STR_INIT("x86_stdcallcc"), IR_CC_X86_STDCALL},
    {STR_INIT("x86_fastcallcc"), IR_CC_X86_FASTCALL},
    {STR_INIT("x86_thiscallcc"), IR_CC_X86_THISCALL},
    {STR_INIT("x86_vectorcallcc"), IR_CC_X86_VECTORCALL},
    {STR_INIT("x86_regcallcc"), IR_CC_X86_REGCALL},
    {STR_INIT("x86_intrcc"), IR_CC_X86_INTR},
    {STR_INIT("x86_64_sysvcc"), IR_CC_X86_64_SYSV},
    {STR_INIT("win64cc"), IR_CC_WIN64},
    {STR_INIT("intel_ocl_bicc"), IR_CC_INTEL_OCL_BI},
    {STR_INIT("hhvmcc"), IR_CC_HHVM},
    {STR_INIT("hhvm_ccc"), IR_CC_HHVM_C},
    {STR_INIT("spir_func"), IR_CC_SPIR_FUNC},
    {STR_INIT("spir_kernel"), IR_CC_SPIR_KERNEL},
    {STR_INIT("amdgpu_vs"), IR_CC_AMDGPU_VS},
    {STR_INIT("amdgpu_gs"), IR_CC_AMDGPU_GS},
    {STR_INIT("amdgpu_ps"), IR_CC_AMDGPU_PS},
    {STR_INIT("amdgpu_cs"), IR_CC_AMDGPU_CS},
    {STR_INIT("amdgpu_hs"), IR_CC_AMDGPU_HS},
    {STR_INIT("amdgpu_ls"), IR_CC_AMDGPU_LS},
    {STR_INIT("amdgpu_es"), IR_CC_AMDGPU_ES},
    {STR_INIT("amdgpu_kernel"), IR_CC_AMDGPU_KERNEL},
    {STR_INIT("amdgpu_gfx"), IR_CC_AMDGPU_GFX},
    {STR_INIT("amdgpu_gfx_whole_wave"), IR_CC_AMDGPU_GFX_WHOLE_WAVE},
    {STR_INIT("amdgpu_cs_chain"), IR_CC_AMDGPU_CS_CHAIN},
    {STR_INIT("amdgpu_cs_chain_preserve"), IR_CC_AMDGPU_CS_CHAIN_PRESERVE},
};

/* What ends the attributes of a function. Each of these takes one item or none... */
static const Str placement_words[] = {
    STR_INIT("section"),
    STR_INIT("partition"),
    STR_INIT("gc"),
    STR_INIT("comdat"),
};
/* ...and each of these a typed constant. */
static const Str data_words[] = {STR_INIT("personality"), STR_INIT("prefix"), STR_INIT("prologue")};

/* Reads one of the words that precede the type, and returns whether it was a linkage. */
static bool scan_qualifier(const IrModule *module, Cursor *c, IrGlobal *global)
{
    if (cursor_address_space(c, module, &global->address_space))
        return false;
    Str word = cursor_peek_word(c);
    cursor_skip_item(c);
    int linkage = FIND_WORD(word, linkages);
    if (linkage >= 0) {
        global->linkage = (IrLinkage)linkage;
        global->is_dso_local |= linkage == IR_LINKAGE_PRIVATE || linkage == IR_LINKAGE_INTERNAL;
        return true;
    }
    uint32_t number;
    if (str_is(word, "dso_local") || str_is(word, "hidden") || str_is(word, "protected")) {
        global->is_dso_local = true;
    } else if (global->kind != IR_GLOBAL_FUNCTION) {
        global->is_thread_local |= str_is(word, "thread_local");
        global->is_externally_initialized |= str_is(word, "externally_initialized");
    } else if (str_consume(&word, STR("cc"))) {
        Cursor joined = cursor_over(word, nullptr);
        if (cursor_number32(word.len ? &joined : c, &number))
            global->calling_conv = (IrCallingConv)number;
    } else {
        int conv = FIND_WORD(word, calling_convs);
        if (conv >= 0)
            global->calling_conv = calling_convs[conv].number;
    }
    return false;
}

bool ir_scan_variable(IrModule *module, Cursor *c, IrGlobal *global)
{
    bool has_linkage = false;
    for (;;) {
        if (cursor_eat_word(c, "alias"))
            global->kind = IR_GLOBAL_ALIAS;
        else if (cursor_eat_word(c, "ifunc"))
            global->kind = IR_GLOBAL_IFUNC;
        global->is_constant = cursor_eat_word(c, "constant");
        if (global->kind != IR_GLOBAL_VARIABLE || global->is_constant ||
            cursor_eat_word(c, "global"))
            break;
        if (!cursor_peek(c) || cursor_at_type(c))
            return cursor_fail(c, "expected 'global' or 'constant'");
        has_linkage |= scan_qualifier(module, c, global);
    }
    global->type_at = c->at;
    global->is_definition =
        global->kind != IR_GLOBAL_VARIABLE || !has_linkage ||
        (global->linkage != IR_LINKAGE_EXTERNAL && global->linkage != IR_LINKAGE_EXTERN_WEAK);
    if (global->kind != IR_GLOBAL_VARIABLE) {
        /* An alias lies where its target does. */
        Cursor target = *c;
        cursor_skip_type(&target);
        cursor_eat(&target, ',');
        cursor_skip_item(&target);
        cursor_address_space(&target, module, &global->address_space);
    }
    return true;
}

static void scan_attributes(IrModule *module, Cursor *c, IrGlobal *function)
{
    const char *end = c->at;
    while (cursor_eat_word(c, "unnamed_addr") || cursor_eat_word(c, "local_unnamed_addr") ||
           cursor_address_space(c, module, &function->address_space))
        end = c->at;
    const char *begin = end;
    for (;;) {
        Str word = cursor_peek_word(c);
        IrAttribute attribute = {};
        uint32_t group;
        if (cursor_eat(c, '#')) {
            /* A group that is never defined is empty, so a new one must not take its number. */
            if (cursor_number32(c, &group))
                module->next_group = MAX(module->next_group, group + 1);
        } else if (FIND_WORD(word, placement_words) >= 0 || FIND_WORD(word, data_words) >= 0 ||
                   ir_at_top_level(*c) || !ir_parse_attribute(c, nullptr, &attribute)) {
            break;
        }
        if (!str_is(word, "align"))
            end = str_end(str_trim(str_between(begin, c->at)));
    }
    function->attribute_text = str_between(begin, end);
}

/* The first global that `text` names, which may be inside a cast. */
static Str first_global(Arena *arena, Str text)
{
    IrName name = {};
    const char *sigil = memchr(text.ptr, '@', text.len);
    Cursor c = {.at = sigil ? sigil + 1 : nullptr, .end = str_end(text)};
    return sigil && cursor_name(&c, arena, &name) ? name.text : (Str){};
}

/* Stops at the brace that opens the body, which takes telling it from those of constants. */
static void scan_tail(IrModule *module, Cursor *c, IrGlobal *function)
{
    const char *begin = c->at;
    for (char next; (next = cursor_peek(c)) && next != '{' && !ir_at_top_level(*c);) {
        Str word = cursor_peek_word(c);
        cursor_skip_item(c);
        if (next == '!' && c->at[-1] == '!')
            cursor_group(c);
        if (FIND_WORD(word, data_words) < 0)
            continue;
        cursor_skip_type(c);
        const char *value = c->at;
        cursor_skip_item(c);
        if (cursor_peek(c) == '(')
            cursor_group(c);
        if (str_is(word, "personality")) {
            function->has_personality = true;
            function->personality = first_global(module->arena, str_between(value, c->at));
        }
    }
    function->header_tail = str_between(begin, c->at);
}

/* After the opening brace. Bodies are most of a module, and strcspn takes them a vector at a time.
 */
static bool scan_body(Cursor *c, IrGlobal *function)
{
    const char *begin = c->at;
    for (size_t open = 1; open;) {
        c->at += strcspn(c->at, "{}\";");
        if (c->at >= c->end) {
            c->at = c->end;
            return cursor_fail_at(c, begin - 1, "expected '}' at the end of this function body");
        }
        if (*c->at == ';') {
            cursor_skip_line(c);
        } else if (*c->at == '"') {
            cursor_skip_item(c);
        } else {
            open = open + (*c->at == '{') - (*c->at == '}');
            c->at++;
        }
    }
    function->body = str_between(begin, c->at - 1);
    return true;
}

bool ir_scan_function(IrModule *module, Cursor *c, bool is_definition)
{
    IrGlobal header = {.kind = IR_GLOBAL_FUNCTION, .is_definition = is_definition};
    header.type_at = c->at;
    while (!cursor_at_type(c)) {
        if (!cursor_peek(c) || *c->at == '@')
            return cursor_fail(c, "expected type");
        scan_qualifier(module, c, &header);
    }
    cursor_skip_type(c);
    IrName name;
    if (!cursor_eat(c, '@') || !cursor_name(c, module->arena, &name))
        return cursor_fail(c, "expected function name");
    const char *name_end = c->at;
    if (cursor_peek(c) != '(')
        return cursor_fail(c, "expected '(' in function argument list");
    IrGlobal *function = ir_new_global(module, name);
    if (!function) {
        Str message = str_format(module->arena, "invalid redefinition of function '%.*s'",
                                 STR_ARG(name.text));
        return cursor_fail_at(c, name_end - name.text.len - 1, message.ptr);
    }
    header.value = function->value;
    header.index = function->index;
    *function = header;
    function->arguments_at = c->at;
    function->is_variadic = str_ends_with(str_trim(cursor_group(c)), STR("..."));
    scan_attributes(module, c, function);
    scan_tail(module, c, function);
    if (!is_definition)
        return true;
    return cursor_expect(c, '{', "expected '{' in function body") && scan_body(c, function);
}
