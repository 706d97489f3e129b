/* Reading a document into a record. */
#pragma once

#include "lib/mir/yaml.h"

/* `document` comes from yaml_take_document, and lies in `diag->source`. */
bool yaml_read_document(Arena *arena, Diag *diag, Str document, const YamlType *type, void *record);
