#include "data/stages.h"

const ica_stage *stage_find(const char *name)
{
    g_autofree char *key = g_strdelimit(g_strdup(name), "-", '_');
    const ica_stage *stage;
    for (int64_t index = 0; (stage = ica_stage_at(index)); index++)
        if (g_ascii_strcasecmp(key, stage->name) == 0)
            break;
    return stage;
}

bool stage_reads(const ica_stage *stage, const char *key)
{
    return stage && g_strv_contains(stage->options, key);
}

const char *stage_title(const char *name)
{
    const ica_stage *stage = stage_find(name);
    return stage ? stage->title : name;
}

char *stage_names(ica_stage_kind kind)
{
    g_autoptr(GString) names = g_string_new(nullptr);
    const ica_stage *stage;
    for (int64_t index = 0; (stage = ica_stage_at(index)); index++)
        if (stage->kind == kind)
            g_string_append_printf(names, "%s%s", names->len ? "|" : "", stage->name);
    return hyphenated(names->str);
}

char *hyphenated(const char *key)
{
    return g_strdelimit(g_strdup(key), "_", '-');
}
