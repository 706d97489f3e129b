/* YAML in any layout, parsed by libyaml into a tree. */
#pragma once

#include "lib/mir/yaml.h"

enum {
    YAML_MAX_DEPTH = 32,
    YAML_MAX_KEYS = 256, /* in one mapping */
};

typedef enum {
    YAML_NODE_EMPTY,
    YAML_NODE_SCALAR,
    YAML_NODE_LIST,
    YAML_NODE_MAPPING,
} YamlNodeKind;

typedef struct YamlNode {
    YamlNodeKind kind;
    SourceLoc loc;
    Str text;       /* of a scalar */
    YamlString key; /* of a mapping's child */
    VEC(struct YamlNode) children;
} YamlNode;

/* Parses `*text`, which is the rest of a document, and drops what was parsed. Of a block mapping
 * that is only the first entry, so that the caller can go on without libyaml. */
bool yaml_parse_start(Arena *arena, Diag *diag, Str *text, YamlNode *node);

/* The child of `mapping` that has this key, or nullptr. */
const YamlNode *yaml_find_child(const YamlNode *mapping, Str key);
/* Adds `child` to `mapping`, or reports that its key is repeated or is one too many. */
bool yaml_add_child(Arena *arena, Diag *diag, YamlNode *mapping, const YamlNode *child);
