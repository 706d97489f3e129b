/* Reads a function's `body:`, and the references in body syntax that YAML fields hold. Each call
 * reports its error to the function's Diag and returns false. The order for one function is:
 *
 *     registers, liveins, constants      scope_vreg, scope_declare_vreg, scope_define
 *     machineMetadataNodes               parse_machine_metadata
 *     body_parse_blocks
 *     frameInfo, stack, jumpTable        these may name blocks
 *     body_parse_instrs
 *     scope_check_vregs
 */
#pragma once

#include "lib/mir/body/scope.h"

/* `body` is whole lines, indented or not, usually in place in the source. Unless empty it ends in
 * a newline, after which SOURCE_PADDING more bytes can be read. Errors in a body that is a copy
 * are placed at the function. */
bool body_parse_blocks(BodyScope *scope, Str body);
bool body_parse_instrs(BodyScope *scope, Str body);

/* The value of a YAML scalar, anywhere in memory, and the place of its first character. */
typedef struct {
    Str text;
    SourceLoc loc;
} Snippet;

bool parse_phys_reg_ref(BodyScope *scope, Snippet snippet, Reg *reg);
bool parse_vreg_ref(BodyScope *scope, Snippet snippet, Reg *reg);
/* Either of the two. */
bool parse_reg_ref(BodyScope *scope, Snippet snippet, Reg *reg);
bool parse_block_ref(BodyScope *scope, Snippet snippet, Block **block);
bool parse_stack_object_ref(BodyScope *scope, Snippet snippet, int32_t *frame_index);
/* !N, !DIExpression(...) or !DILocation(...). */
bool parse_metadata_ref(BodyScope *scope, Snippet snippet, const struct Metadata **node);

typedef VEC(const struct Metadata *) MetadataVec;

/* One or more of those with nothing between, as llc prints the variables that share a stack slot.
 */
bool parse_metadata_run(BodyScope *scope, Snippet snippet, MetadataVec *nodes);
/* All the entries of machineMetadataNodes, which may refer to each other. */
bool parse_machine_metadata(BodyScope *scope, const Snippet *entries, uint32_t count);
