#include "verbs/method.h"

#include <string.h>

static bool choose_projection(const cli_arguments *arguments, cli_method *method, GError **error)
{
    static const char *const obvious[2][2] = {{"whiten", "fcv"}, {"rpca", "local_rpca"}};
    const char *name = arguments->values[FLAG_PROJECTION];
    int64_t clusters = 0;
    bool criteria = arguments->values[CHOSEN_CRITERIA] != nullptr;
    bool clustered = g_hash_table_contains(arguments->options_given, "clusters") &&
                     (ica_get_int(arguments->ctx, "clusters", &clusters) != ICA_OK || clusters > 1);
    const cli_stage *stage = find_stage(name ? name : obvious[criteria][clustered]);
    if (!stage || !stage->project)
        return refuse_flag_value(FLAG_PROJECTION, name, error);
    if (stage->needs_criteria && !criteria)
        return FAIL(error, EXIT_USAGE, "--projection %s needs --criteria", name);
    if (clustered && !stage->can_cluster)
        return FAIL(error, EXIT_USAGE, "--projection %s has no --clusters", name);
    method->projection = stage;
    return true;
}

bool method_choose(const cli_arguments *arguments, cli_method *method, GError **error)
{
    const char *name = arguments->values[FLAG_ROTATION];
    int64_t components;
    bool nothing_to_rotate =
        ica_get_int(arguments->ctx, "components", &components) == ICA_OK && components == 0;
    if (!name)
        name = nothing_to_rotate ? "none" : "fastica";
    method->rotation = find_stage(name);
    if (strcmp(name, "none") != 0 && !(method->rotation && method->rotation->rotate))
        return refuse_flag_value(FLAG_ROTATION, name, error);
    return choose_projection(arguments, method, error);
}
