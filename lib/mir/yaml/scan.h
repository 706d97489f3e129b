/* Reads YAML that is laid out much as llc prints it, in place and straight into a record. It
 * declines anything else, and anything wrong, which is then libyaml's to read or to refuse. */
#pragma once

#include "lib/mir/yaml.h"

typedef struct {
    Arena *arena;
    const Source *source;
    const char *at;
    /* Set only for a malformed literal block, which libyaml would describe less well. */
    const char *problem, *problem_at;
} YamlScanner;

/* A record that is being filled in. Starts as {type, record}. */
typedef struct {
    const YamlType *type;
    void *record;
    uint64_t seen;     /* a bit for each field */
    uint32_t expected; /* the field after the last one read, which is tried first */
} YamlProgress;

/* Reads one `key: value` of a block mapping from the line at `scanner->at`, which is indented by
 * `indent`, and stops at the start of the next line that is not empty. If it declines, the record
 * and `seen` are as before. */
bool yaml_scan_entry(YamlScanner *scanner, YamlProgress *progress, uint32_t indent);
