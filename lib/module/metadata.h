/* Metadata nodes: the module's, a function's machineMetadataNodes, and those written inline. Within
 * one IrBody, equal nodes have equal addresses unless they are `distinct`. */
#pragma once

#include "lib/module/module.h"

typedef enum : uint8_t {
    MD_TUPLE,
    MD_EXPRESSION,
    MD_LOCATION,
    MD_LOCAL_VARIABLE,
    MD_LABEL,
    MD_SUBPROGRAM,
    MD_LEXICAL_BLOCK, /* DILexicalBlock, DILexicalBlockFile */
    MD_OTHER_SCOPE,   /* files, units, namespaces, types... */
    MD_OTHER,
    MD_LOST, /* llc printed its address, <0x55d0c0a8>, for want of a number */
} MetadataKind;

typedef struct Metadata Metadata;

MetadataKind md_kind(const Metadata *node);

/* !N, from the module or else from machineMetadataNodes; nullptr if it is undefined. */
const Metadata *md_find(IrBody *body, uint32_t number);
/* Reads `!N`, `!DIExpression(...)`, `!DILocation(...)` or `<0x...>` from the front of `*text` and
 * leaves the rest there. nullptr on error. */
const Metadata *md_parse(IrBody *body, Str *text, IrError *error);
/* As an operand: `!N`, or the node spelled out where llc does so. */
void md_print(Buf *out, IrBody *body, const Metadata *node);

/* The address that stands for `node` or for a scope of it, if any has been lost; else empty. */
Str md_lost_address(const Metadata *node);

/* machineMetadataNodes. Give each entry, such as `!9 = distinct !{!9, !"scope"}`, to
 * md_define_local, and then call md_finish_locals once. The texts must outlive `body`, and lie in
 * the input file or end in a zero byte. */
bool md_define_local(IrBody *body, Str text, IrError *error);
bool md_finish_locals(IrBody *body, IrError *error);
/* To print them, first offer the !tbaa, !alias.scope and !noalias nodes of every memory operand in
 * that order. Those that the IR does not use are listed, with what they refer to. Any other local
 * node must be offered too (last), unless llc's unreadable output is wanted. */
void md_list_if_local(IrBody *body, const Metadata *node);
uint32_t md_num_listed(const IrBody *body);
void md_print_listed(Buf *out, IrBody *body, uint32_t index);

/* Fields of a debug-info node, by name: "scope", "inlinedAt", "line", "name". An absent or null
 * field gives nullptr, 0 or an empty string. */
const Metadata *md_field_node(IrBody *body, const Metadata *node, const char *field);
uint64_t md_field_number(IrBody *body, const Metadata *node, const char *field);
Str md_field_string(IrBody *body, const Metadata *node, const char *field);
/* The DISubprogram around a location, variable, label or scope; nullptr if there is none. */
const Metadata *md_subprogram(IrBody *body, const Metadata *node);

typedef struct {
    const uint64_t *data; /* DW_OP numbers, each followed by its arguments */
    uint32_t len;
} MdExpression;

MdExpression md_expression(IrBody *body, const Metadata *expression);
bool md_expression_is_valid(MdExpression expression);

/* An element of a tuple. */
typedef struct {
    const Metadata *node;    /* or nullptr */
    const IrValue *constant; /* or nullptr */
    Str string;
} MdElement;

typedef struct {
    const MdElement *data;
    uint32_t len;
} MdElements;

/* None if `node` is not a tuple. */
MdElements md_elements(IrBody *body, const Metadata *node);

/* An attachment of the open function, such as "reqd_work_group_size", or nullptr. "dbg" is nullptr
 * too where llc drops debug info for lack of a "Debug Info Version". */
const Metadata *md_function_attachment(IrBody *body, const char *name);
