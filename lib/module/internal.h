/* The records behind IrModule, IrBody and Metadata, and what the files of lib/module share. */
#pragma once

#include "lib/module/body.h"
#include "lib/module/constant.h"
#include "lib/module/cursor.h"
#include "lib/module/layout.h"
#include "lib/module/metadata.h"
#include "lib/module/operation.h"
#include "lib/support/map.h"
#include "lib/support/vec.h"

#include <pthread.h>
#include <stdatomic.h>

#define MD_NO_NUMBER UINT32_MAX

struct Metadata {
    Str text;                /* from its `!`; in a module, a comment may follow */
    const Metadata *same_as; /* the equal node that stands for it, or nullptr */
    uint32_t number;         /* as written, or MD_NO_NUMBER */
    MetadataKind kind;
    bool is_distinct;
    atomic_bool is_used; /* the IR is known to refer to it */
};

typedef VEC(const Metadata *) NodeVec;

typedef struct {
    uint32_t hash, position; /* in NodeTable.nodes, from 1; 0 for an empty slot */
} NodeSlot;

/* Nodes by their text. For the nodes of a large module, a StrMap would take eight times the memory,
 * and touching that costs more than the hashing. */
typedef struct {
    const Metadata *nodes;
    NodeSlot *slots;
    uint32_t mask;
} NodeTable;

typedef enum {
    INDEX_NODES, /* it also sets the nodes' `same_as` and `kind`, and may tidy their text */
    INDEX_USAGE,
    INDEX_BLOCKS,
    NUM_INDEX_PARTS,
} IndexPart;

/* Facts about the whole module. The first thread that needs a part works it out. */
typedef struct {
    pthread_mutex_t lock;
    atomic_bool is_ready[NUM_INDEX_PARTS];
    Arena arena;
    NodeTable nodes;
    IntMap taken_blocks; /* by the indexes of function and block */
} SharedIndex;

/* A piece of the module's text that is printed differently. */
typedef struct {
    Str old_text, new_text;
} TextEdit;

typedef VEC(IrAttribute) IrAttributeVec;

struct IrModule {
    Arena *arena;
    Str text;
    uint32_t indent;
    bool is_made_up;
    /* It opens with LLVM's banner, so it has at most one instruction on a line and LLVM's spacing.
     */
    bool is_printed;
    Str file_name, triple, data_layout;
    Str source_name; /* with its escapes; a nullptr pointer if there is none */
    IrLayout layout;

    VEC(IrGlobal *) globals;
    StrMap named_globals;
    IntMap numbered_globals;
    StrMap types;  /* from a name to where its definition starts */
    IntMap groups; /* from N to the Str between the braces of `attributes #N` */
    uint32_t next_group;

    VEC(Metadata) nodes; /* in file order */
    IntMap misplaced;    /* from N to its position in `nodes`, where the two differ */
    uint64_t next_node;  /* above every N */
    StrVec node_users;   /* all the text outside numbered nodes */
    StrVec flag_lists;   /* what stands between the braces of !llvm.module.flags */
    StrMap flags;        /* from a name to the Str that begins with its value */
    SharedIndex *index;

    VEC(TextEdit) dropped; /* the lines that the printed header replaces, in file order */
    VEC(TextEdit) edits;   /* in file order */
    StrVec new_groups;
    Str stray_attributes; /* for ir_print_stray_markers; empty if there is no need */
};

struct IrBody {
    Arena *arena;
    const IrModule *module;
    const IrGlobal *function;
    const IrSignature *signature;
    IntMap other_bodies;

    bool is_scanned, has_calls, has_allocas;
    StrMap named_values;
    VEC(const IrValue *) slots;
    IntMap renumbered; /* from the N of %N in the IR text to its value, where N is not its slot */
    uint32_t next_number;
    VEC(IrInstruction *) instructions;
    VEC(IrBlock *) blocks;
    bool has_mentions;
    IntMap mentions; /* like `uses`, but of the instructions whose text has the value's name */
    IntMap uses;     /* from the address of a value to its first IrUse */

    StrMap types, constants, inline_nodes; /* by the text that llc prints */
    IntMap pointer_types;

    IntMap scopes; /* from the address of a node to its scope */
    uint32_t print_depth;
    bool has_marked_nodes;
    NodeVec unsearched; /* used nodes whose references are not marked yet */

    VEC(Metadata) local_nodes;
    IntMap local_positions; /* from N to its position in `local_nodes` */
    NodeVec listed;
    IntMap listed_positions; /* by address */
};

/* A cursor from `at` to the end of the module. */
static inline Cursor module_cursor(const IrModule *module, const char *at)
{
    return (Cursor){.at = at, .end = str_end(module->text)};
}

/* Moves what `text` holds into the arena, and frees it. */
Str ir_keep_text(Arena *arena, Buf *text);

/* module.c */
IrModule *ir_module_new(Arena *arena);
/* nullptr if the name is taken. */
IrGlobal *ir_new_global(IrModule *module, IrName name);
const SharedIndex *ir_shared_index(const IrModule *module, IndexPart part,
                                   void (*build)(const IrModule *module, SharedIndex *index));

/* block_address.c */
const IrGlobal *ir_read_global(IrBody *body, Cursor *c);
/* Reads `(@function, %block)`. */
bool ir_read_block_address(IrBody *body, Cursor *c, const IrGlobal **function, IrName *block);

/* scan.c */
bool ir_at_top_level(Cursor c);

/* global.c: each starts after the keyword or the `=`. */
bool ir_scan_variable(IrModule *module, Cursor *c, IrGlobal *global);
bool ir_scan_function(IrModule *module, Cursor *c, bool is_definition);

/* attributes.c */
/* Reads one attribute; without an arena, escapes stay as written. */
bool ir_parse_attribute(Cursor *c, Arena *arena, IrAttribute *attribute);
/* All those in `text`, with each #N replaced by its members. */
IrAttributes ir_parse_attributes(Arena *arena, const IrModule *module, Str text);
void ir_resolve_function_attributes(IrModule *module, const IrTarget *target);

/* lifetime.c: the module has been printed from `start` on. */
void ir_print_stray_markers(Buf *out, size_t start, const IrModule *module);

/* type.c */
bool ir_is_type_word(Str word);
const IrType *ir_read_type(IrBody *body, Cursor *c);
const IrType *ir_integer_type(IrBody *body, uint32_t bits);
const IrType *ir_pointer_type(IrBody *body, uint32_t address_space);
const IrType *ir_vector_type(IrBody *body, const IrType *element, uint64_t count);
/* The type of element or field `index`; nullptr if there is none. */
const IrType *ir_member_type(const IrType *type, uint64_t index);

/* constant.c */
const IrValue *ir_read_constant(IrBody *body, Cursor *c, const IrType *type);
const IrValue *ir_read_typed_constant(IrBody *body, Cursor *c);
/* A buffer that holds the type and a blank, for the value to follow. */
Buf ir_start_constant(const IrType *type);
/* Completes `constant` with `text`, which is freed, unless an equal one exists. */
const IrValue *ir_intern_constant(IrBody *body, IrConstant constant, Buf *text);
/* For IR_CONSTANT_ZERO, IR_CONSTANT_UNDEF and IR_CONSTANT_POISON. */
const IrValue *ir_uniform_constant(IrBody *body, const IrType *type, IrConstantKind kind);
const IrValue *ir_number_constant(IrBody *body, const IrType *type, const uint64_t *words);
/* Which of those three kinds a constant equals, or IR_CONSTANT_OTHER. */
IrConstantKind ir_uniform_kind(const IrValue *value);

/* constant_expr.c */
const IrValue *ir_read_expression(IrBody *body, Cursor *c, Str word, IrOpcode opcode);

/* locals.c */
void ir_scan_body(IrBody *body);
/* By the name or number that the IR text uses. */
const IrValue *ir_find_written(IrBody *body, IrName name);
IrSignature *ir_read_signature(IrBody *body, const IrGlobal *function);

/* opcode.c */
/* False if `word` is none. `tail` and the like count as IR_OP_CALL. */
bool ir_find_opcode(Str word, IrOpcode *opcode);
/* Passes words such as `nsw` and `inbounds`, and returns their IrFlag bits. */
uint32_t ir_read_flags(Cursor *c);
void ir_print_flags(Buf *out, uint32_t flags);
/* `c` stands after the opcode. */
const IrType *ir_result_type(IrBody *body, Cursor c, IrOpcode opcode);

/* md_index.c */
const SharedIndex *md_index(const IrModule *module);
/* The module's node !N as written, or nullptr. */
const Metadata *md_written(const IrModule *module, uint32_t number);
/* The node that stands for !N, as far as the index is built; or nullptr. */
const Metadata *md_lookup(const IrBody *body, uint32_t number);
/* Moves on to the next !N outside strings and comments and reads it; `*at` is its `!`. A line break
 * or a zero byte must follow the text sooner or later. */
bool md_next_reference(Cursor *c, uint32_t *number, const char **at);
MetadataKind md_kind_of_text(Str text);
/* LLVM makes such a node distinct. */
bool md_refers_to_itself(const Metadata *node);
/* Points each node that equals one in `known` (if any) or an earlier one at that node. */
NodeTable md_merge_equal(IrBody *body, Metadata *nodes, uint32_t count, const NodeTable *known);
const Metadata *md_find_text(const NodeTable *table, Str text);

/* md_usage.c */
bool md_is_used(IrBody *body, const Metadata *node);

/* metadata.c: the node after `!name` in the text of an instruction or a header. */
const Metadata *md_attachment(IrBody *body, Str text, const char *name);

/* md_text.c */
typedef void MdReferencePrinter(Buf *out, IrBody *body, const Metadata *node);
void md_print_number(Buf *out, IrBody *body, const Metadata *node);
/* Returns false, having printed nothing, unless `node` is a well-formed location. */
bool md_print_if_location(Buf *out, IrBody *body, const Metadata *node, MdReferencePrinter *print);
/* The node's content with LLVM's spacing. */
void md_print_content(Buf *out, IrBody *body, const Metadata *node, MdReferencePrinter *print);
/* The unnumbered node with this text. */
const Metadata *md_intern(IrBody *body, Str text);
/* As md_lookup, but a numbered expression gives its inline twin. */
const Metadata *md_resolve(IrBody *body, uint32_t number);
/* !N or any node spelled out. */
const Metadata *md_read_node(IrBody *body, Cursor *c);

/* md_location.c */
typedef struct {
    uint64_t line, column, atom_group, atom_rank;
    const Metadata *scope, *inlined_at;
    bool has_line, is_implicit_code;
} MdLocation;

/* Both start at the opening parenthesis. */
bool md_read_location_fields(IrBody *body, Cursor *c, MdLocation *location);
const Metadata *md_read_location(IrBody *body, Cursor *c);
void md_print_location(Buf *out, IrBody *body, const MdLocation *location,
                       MdReferencePrinter *print);

/* md_expression.c: it starts at the `!`. */
const Metadata *md_read_expression(IrBody *body, Cursor *c);
