#include "lib/ir/remark.h"

#include "lib/ir/vreg.h"
#include "lib/target/regs.h"

void remarks_count(Remarks *remarks, EventCount events)
{
    VEC_FOR_EACH(known, &remarks->counts) {
        if (!strcmp(known->event, events.event) && !strcmp(known->pass, events.pass)) {
            known->count += events.count;
            return;
        }
    }
    VEC_PUSH(remarks->arena, &remarks->counts, events);
}

static PRINTF_LIKE(3, 4) void print(Diag *diag, SourceLoc loc, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    diag_report(diag, "remark", loc, format, args);
    va_end(args);
}

void remark_emit(const Instr *instr, const char *event, const char *format, ...)
{
    const Func *fn = instr_func(instr);
    Remarks *remarks = fn->remarks;
    remarks_count(remarks, (EventCount){remarks->pass, event, 1});
    if (!remarks->prints)
        return;
    Buf text = {};
    buf_printf(&text, "%s: %s: ", remarks->pass, event);
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    if (!remarks->filter || regex_matches(remarks->filter, buf_view(&text)))
        print(fn->diag, instr->loc, "%.*s", STR_ARG(buf_view(&text)));
    buf_free(&text);
}

const char *reg_text(const Func *fn, Reg reg, SubRegIndex subreg)
{
    Str name;
    if (!reg_is_virtual(reg))
        name = str_format(fn->arena, "$%.*s", STR_ARG(reg_desc(fn->st, reg)->name));
    else if (vreg_info(fn, reg)->name.len)
        name = str_format(fn->arena, "%%%.*s", STR_ARG(vreg_info(fn, reg)->name));
    else
        name = str_format(fn->arena, "%%%u", vreg_info(fn, reg)->written_number);
    if (!subreg)
        return name.ptr;
    return str_format(fn->arena, "%s.%.*s", name.ptr, STR_ARG(subreg_desc(fn->st, subreg)->name))
        .ptr;
}

uint32_t instr_line(const Instr *instr)
{
    return instr->loc == NO_LOC ? 0 : diag_line(instr_func(instr)->diag, instr->loc);
}
