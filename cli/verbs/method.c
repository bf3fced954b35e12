#include "verbs/method.h"

#include <string.h>

static bool holds(const cli_arguments *arguments, const char *key, int64_t expected)
{
    int64_t value;
    return ica_get_int(arguments->ctx, key, &value) == ICA_OK && value == expected;
}

static bool choose_rotation(const cli_arguments *arguments, cli_method *method, GError **error)
{
    const char *name = arguments->values[FLAG_ROTATION];
    if (!name)
        name = holds(arguments, "components", 0) ? "none" : "fastica";
    method->rotation = stage_find(name);
    return strcmp(name, "none") == 0 ||
           (method->rotation && method->rotation->kind == ICA_STAGE_ROTATION) ||
           refuse_flag_value(FLAG_ROTATION, name, error);
}

/* A rotation that finds clusters itself needs none from the projection. */
static bool choose_projection(const cli_arguments *arguments, cli_method *method, GError **error)
{
    static const char *const defaults[2][2] = {{"whiten", "fcv"}, {"rpca", "local_rpca"}};
    const char *name = arguments->values[FLAG_PROJECTION];
    bool criteria = arguments->values[CHOSEN_CRITERIA];
    bool clustered = g_hash_table_contains(arguments->options_given, "clusters") &&
                     !holds(arguments, "clusters", 1) && !stage_reads(method->rotation, "clusters");
    method->projection = stage_find(name ? name : defaults[criteria][clustered]);
    if (!method->projection || method->projection->kind != ICA_STAGE_PROJECTION)
        return refuse_flag_value(FLAG_PROJECTION, name, error);
    return criteria || !method->projection->needs_criteria ||
           FAIL(error, EXIT_USAGE, "--projection %s needs --criteria", name);
}

/* Last month's command line may be given again, so flags that agree with the model are welcome. */
static bool take_previous(const cli_arguments *arguments, cli_method *method, GError **error)
{
    const char *projection = ica_model_projection(arguments->previous);
    const char *rotation = ica_model_rotation(arguments->previous);
    bool imported = strcmp(projection, "imported") == 0;
    method->projection = stage_find(imported ? "whiten" : projection);
    method->rotation = stage_find(imported && !*rotation ? "fastica" : rotation);
    if (!method->projection || (*rotation && !method->rotation))
        return FAIL(error, EXIT_DATA, "%s was made by a stage that this release does not have",
                    arguments->values[FLAG_LIKE]);
    const char *const *values = arguments->values;
    if ((values[FLAG_PROJECTION] && stage_find(values[FLAG_PROJECTION]) != method->projection) ||
        (values[FLAG_ROTATION] && stage_find(values[FLAG_ROTATION]) != method->rotation))
        return FAIL(error, EXIT_USAGE,
                    "--like runs the model's own stages; leave out --projection and --rotation");
    return true;
}

static void append_stage(GString *text, const ica_stage *stage)
{
    g_autofree char *name = hyphenated(stage->name);
    g_string_append_printf(text, "--%s %s",
                           stage->kind == ICA_STAGE_ROTATION ? "rotation" : "projection", name);
}

static bool refuse_option(const cli_method *method, const char *key, GError **error)
{
    g_autofree char *flag = hyphenated(key);
    g_autoptr(GString) text = g_string_new(nullptr);
    append_stage(text, method->projection);
    g_string_append_printf(text, " has no --%s", flag);
    if (method->rotation)
        append_stage(g_string_append(text, ", nor has "), method->rotation);
    const char *lead = "; it belongs to ";
    const ica_stage *stage;
    for (int64_t index = 0; (stage = ica_stage_at(index)); index++)
        if (stage_reads(stage, key)) {
            append_stage(g_string_append(text, lead), stage);
            lead = " or ";
        }
    return FAIL(error, EXIT_USAGE, "%s", text->str);
}

bool method_choose(const cli_arguments *arguments, cli_method *method, GError **error)
{
    if (arguments->previous ? !take_previous(arguments, method, error)
                            : !choose_rotation(arguments, method, error) ||
                                  !choose_projection(arguments, method, error))
        return false;
    const ica_option *option;
    for (int64_t index = 0; (option = ica_option_at(index)); index++) {
        const char *key = option->key;
        /* One cluster is what every stage gives, and the command reads some options itself. */
        bool honoured = stage_reads(method->projection, key) ||
                        stage_reads(method->rotation, key) ||
                        verb_takes_option(VERB_APPLY, option) ||
                        (strcmp(key, "clusters") == 0 && holds(arguments, key, 1));
        if (!honoured && g_hash_table_contains(arguments->options_given, key))
            return refuse_option(method, key, error);
    }
    return true;
}
