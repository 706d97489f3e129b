/* Every target in the build. */
#pragma once

#include "lib/target/target.h"

extern const Target amdgpu_target, ppc_target, x86_target;

/* Ends in nullptr. */
extern const Target *const all_targets[];

/* The initialiser of a TargetTables, from the generated arrays that start with `name`. */
#define TARGET_TABLES(name, NAME)                                                                  \
    {                                                                                              \
        .instrs = name##_opcodes,                                                                  \
        .regs = name##_registers,                                                                  \
        .units = name##_units,                                                                     \
        .subregs = name##_subregs,                                                                 \
        .classes = name##_classes,                                                                 \
        .class_sets = name##_class_sets,                                                           \
        .mode_classes = name##_mode_classes,                                                       \
        .masks = name##_masks,                                                                     \
        .banks = name##_banks,                                                                     \
        .features = name##_features,                                                               \
        .cpus = name##_cpus,                                                                       \
        .num_instrs = NAME##_OPCODES_COUNT,                                                        \
        .num_regs = NAME##_REGISTERS_COUNT,                                                        \
        .num_units = NAME##_UNITS_COUNT,                                                           \
        .num_subregs = NAME##_SUBREGS_COUNT,                                                       \
        .num_classes = NAME##_CLASSES_COUNT,                                                       \
        .num_masks = NAME##_MASKS_COUNT,                                                           \
        .num_banks = NAME##_BANKS_COUNT,                                                           \
        .num_features = NAME##_FEATURES_COUNT,                                                     \
        .num_cpus = NAME##_CPUS_COUNT,                                                             \
        .instr_names = &name##_opcodes_index,                                                      \
        .reg_names = &name##_registers_index,                                                      \
        .subreg_names = &name##_subregs_index,                                                     \
        .class_names = &name##_classes_index,                                                      \
        .mask_names = &name##_masks_index,                                                         \
        .bank_names = &name##_banks_index,                                                         \
        .feature_names = &name##_features_index,                                                   \
        .cpu_names = &name##_cpus_index,                                                           \
        .direct_flags = {name##_direct_flags, NAME##_DIRECT_FLAGS_COUNT},                          \
        .bit_flags = {name##_bit_flags, NAME##_BIT_FLAGS_COUNT},                                   \
        .memory_flags = {name##_memory_flags, NAME##_MEMORY_FLAGS_COUNT},                          \
        .target_indices = {name##_target_indices, NAME##_TARGET_INDICES_COUNT},                    \
    }
