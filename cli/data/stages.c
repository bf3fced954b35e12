#include "data/stages.h"

#include "base/number.h"

#include <string.h>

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

const ica_option *option_find(const char *key)
{
    const ica_option *option;
    for (int64_t index = 0; (option = ica_option_at(index)); index++)
        if (strcmp(option->key, key) == 0)
            break;
    return option;
}

/* Numbers are compared as numbers, since 1e-6 may be saved as 1e-06. */
bool setting_is_default(const ica_setting *setting)
{
    const ica_option *option = option_find(setting->key);
    double value, usual;
    return option &&
           (strcmp(option->default_text, setting->value) == 0 ||
            (number_from_text(setting->value, strlen(setting->value), &value) &&
             number_from_text(option->default_text, strlen(option->default_text), &usual) &&
             value == usual));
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
