/* Remarks: what a pass did or refused to do, and why. -explain prints them at the instruction's
 * source line and -stats counts them by pass and event. */
#pragma once

#include "lib/ir/func.h"
#include "lib/support/regex.h"

/* `event` is a literal such as "folded" or "refused-constant-bus". The other arguments are
 * evaluated only when remarks are on, so they may format freely. */
#define REMARK(instr, event, ...)                                                                  \
    (UNLIKELY(instr_func(instr)->remarks) ? remark_emit(instr, event, __VA_ARGS__) : (void)0)

void remark_emit(const Instr *instr, const char *event, const char *format, ...)
    PRINTF_LIKE(3, 4) COLD;

/* For remarks and messages; the text lives in the function's arena. Virtual registers are spelt as
 * in the input, which may number them differently from the output. */
const char *reg_text(const Func *fn, Reg reg, SubRegIndex subreg);
/* The instruction's line in the input, or 0. */
uint32_t instr_line(const Instr *instr);

/* How often a pass has reported an event. */
typedef struct {
    const char *pass, *event;
    uint64_t count;
} EventCount;

/* One for each worker; `counts` grows in `arena`, which outlives the functions. */
typedef struct Remarks {
    bool prints;
    const Regex *filter; /* on "PASS: EVENT: text"; nullptr prints all */
    const char *pass;    /* the one that is running */
    Arena *arena;
    VEC(EventCount) counts;
} Remarks;

void remarks_count(Remarks *remarks, EventCount events);
