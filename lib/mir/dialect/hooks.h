/* A target's tables of what has changed since older releases. A row holds for the release `until`
 * and those before it. */
#pragma once

#include "lib/ir/func.h"
#include "lib/mir/dialect/dialect.h"
#include "lib/mir/yaml.h"

#define ROWS_OF(Row)                                                                               \
    struct {                                                                                       \
        const Row *data;                                                                           \
        uint32_t len;                                                                              \
    }
#define ROWS(array) {array, COUNT_OF(array)}

/* In an opcode's name, what the regular expression matches becomes `replacement`. Every rule is
 * applied in turn, and the result must be an opcode. */
typedef struct {
    Release until;
    const char *pattern, *replacement;
    bool is_reused; /* the old name is another instruction's now, so the rule outranks that */
} RenameRule;

typedef ROWS_OF(RenameRule) RenameRules;

typedef struct {
    Release until;
    const char *old_text, *new_name;
} Renamed;

typedef ROWS_OF(Renamed) RenamedRows;

/* A register class of an older release, whose number is its position. */
typedef struct {
    Str name;
    uint16_t successor; /* the id plus one of the class that takes its place, or 0 */
} OlderClass;

typedef ROWS_OF(OlderClass) OlderClasses;

enum {
    LAYOUT_CAPACITY = 32,
};

/* An instruction's explicit operands as they once stood, a character for each:
 *
 *     a, b, c...   the first, second, third... operand of today
 *     0, 1, 2...   that bit of today's operand `packed`
 *     -            gone; only its value 0 has an equivalent
 *     ?            gone, and it never had an effect
 *
 * Of today's operands that are not named, a tied one is undefined and any other is 0. */
typedef struct {
    char operands[LAYOUT_CAPACITY];
    uint8_t packed;
    uint8_t implied_bits; /* of `packed`, which the opcode used to stand for */
    const char *refusal;  /* instead: why the old form cannot be translated */
} Layout;

typedef struct {
    Release until;
    Opcode opcode;
    Layout layout;
} OlderLayout;

/* An implicit operand that the release did not have. */
typedef struct {
    Release until;
    Opcode opcode; /* ANY_OPCODE: each that has it today */
    PhysReg reg;
    bool is_def;
} GainedOperand;

#define ANY_OPCODE ((Opcode)OP_PHI)

/* A YAML key that the release did not have. It is printed only if it says something. */
typedef struct {
    Release until;
    const char *key;
    bool is_derived; /* loading works its value out, so only the file can make it worth printing */
} GainedKey;

typedef ROWS_OF(GainedKey) GainedKeys;

typedef struct DialectHooks {
    RenameRules opcode_rules;
    RenameRules opcode_rules_back; /* for opcodes that passes bring in */
    RenamedRows regs, classes, masks, target_flags;
    RenamedRows custom_memory; /* what is gone, and so has an empty new name */
    OlderClasses classes_14, classes_19;
    ROWS_OF(OlderLayout) layouts;
    /* Optional: for what changed in a whole family. False if the opcode is as it is today. */
    bool (*family_layout)(const InstrDesc *desc, Release release, Layout *layout);
    ROWS_OF(GainedOperand) gained_operands;
    GainedKeys gained_keys;
    const YamlField *dropped_key; /* optional: of machineFunctionInfo, up to LLVM 9 */
    Opcode opens_frame[2], closes_frame[2];
    /* Optional, under -upgrade: puts into the code what llc 22 would otherwise not know. */
    void (*finish_upgrade)(Func *fn);
} DialectHooks;
