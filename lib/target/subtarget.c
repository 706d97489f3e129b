/* Feature sets. A set always holds whatever its members imply, so switching a feature to the state
 * it already has costs one test. The recursion follows the tables, not the input. */
#include "lib/target/subtarget.h"

static void switch_on(Subtarget *st, const FeatureId *features, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (subtarget_has(st, features[i]))
            continue;
        bitset_add(st->features, features[i]);
        const FeatureDesc *desc = &st->tables.features[features[i]];
        switch_on(st, desc->implies, desc->num_implies);
    }
}

static void switch_off(Subtarget *st, FeatureId feature)
{
    if (!subtarget_has(st, feature))
        return;
    bitset_remove(st->features, feature);
    FOR_EACH_BIT(other, st->features, st->tables.num_features) {
        const FeatureDesc *desc = &st->tables.features[other];
        for (uint32_t i = 0; i < desc->num_implies; i++)
            if (desc->implies[i] == feature)
                switch_off(st, (FeatureId)other);
    }
}

void subtarget_set_feature(Subtarget *st, FeatureId feature, bool on)
{
    if (on)
        switch_on(st, &feature, 1);
    else
        switch_off(st, feature);
}

void subtarget_select_cpu(Subtarget *st, Str cpu, Str tune_cpu)
{
    st->cpu = name_index_find(st->tables.cpu_names, cpu);
    st->tune_cpu = name_index_find(st->tables.cpu_names, tune_cpu);
    if (st->cpu)
        switch_on(st, st->cpu->features, st->cpu->num_features);
    if (st->tune_cpu)
        switch_on(st, st->tune_cpu->tuning, st->tune_cpu->num_tuning);
}

void subtarget_apply_features(Subtarget *st, Str features)
{
    while (features.len) {
        Str name = str_split(&features, ',');
        bool on = str_consume(&name, STR("+")) || !str_consume(&name, STR("-"));
        const FeatureDesc *desc =
            name.len ? name_index_find(st->tables.feature_names, name) : nullptr;
        if (desc)
            subtarget_set_feature(st, (FeatureId)(desc - st->tables.features), on);
    }
}

const Subtarget *subtarget_create(Arena *arena, const Target *target, const SubtargetSpec *spec)
{
    Subtarget *st = ARENA_NEW(arena, Subtarget);
    st->target = target;
    st->tables = *target->tables;
    st->spec = *spec;
    target->subtarget->init(st, arena);
    return st;
}
