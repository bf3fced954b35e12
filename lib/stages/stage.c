#include "stages/stage.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#define KEYS(...) ((const char *const[]){__VA_ARGS__, EVERY_STAGE, nullptr})
#define PROJECTION(name, needs_criteria, title, ...)                                               \
    {#name, ICA_STAGE_PROJECTION, needs_criteria, title,                                           \
     KEYS(EVERY_PROJECTION __VA_OPT__(, ) __VA_ARGS__)},
#define ROTATION(name, title, ...)                                                                 \
    {#name, ICA_STAGE_ROTATION, false, title, KEYS(EVERY_ROTATION __VA_OPT__(, ) __VA_ARGS__)},

static const ica_stage table[] = {
#include "stages/stages.def"
};

const ica_stage *ica_stage_at(int64_t index)
{
    return index >= 0 && index < ICAI_LENGTH(table) ? &table[index] : nullptr;
}

const ica_stage *icai_stage_named(const char *name)
{
    for (const ica_stage *stage = table; stage < table + ICAI_LENGTH(table); stage++)
        if (strcmp(stage->name, name) == 0)
            return stage;
    return nullptr;
}

static bool has_rule_for_components(const icai_options *options)
{
    return options->components.automatic && !icai_is(&options->components, "auto");
}

typedef struct staging {
    const ica_stage *stage;
    icai_draft_fn draft;
    const void *arguments;
} staging;

static ica_model *draft_stage(icai_call *call, const void *arguments)
{
    const staging *asked = arguments;
    if (asked->stage->kind == ICA_STAGE_PROJECTION && strcmp(asked->stage->name, "whiten") != 0 &&
        has_rule_for_components(call->options))
        icai_fail(
            call, ICA_ERR_OPTION,
            "only whitening can choose its components; give %s a whole number of them, or auto",
            asked->stage->title);
    return asked->draft(call, asked->arguments);
}

ica_status icai_run_stage(ica_ctx *ctx, const char *name, icai_draft_fn draft,
                          const void *arguments, ica_model **out)
{
    staging asked = {icai_stage_named(name), draft, arguments};
    ica_status status = icai_make_model(ctx, name, ICAI_COLLECTIVE, draft_stage, &asked, out);
    for (const char *const *key = asked.stage->options; ctx && *key; key++) {
        const icai_option *option = icai_option_named(*key);
        if (option->about.type == ICA_OPTION_MATRIX)
            icai_reset_option(&ctx->options, option, &ctx->scratch.allocator);
    }
    return status;
}

/* Digits that give the same number back, with a point whatever the host's locale is. */
static const char *number_text(icai_call *call, const icai_option *option,
                               const icai_setting *setting)
{
    enum { LONGEST_NUMBER = 32 };
    char *text = ICAI_NEW(call, char, LONGEST_NUMBER);
    if (option->about.type == ICA_OPTION_INT && !icai_is_share(setting)) {
        snprintf(text, LONGEST_NUMBER, "%" PRId64, setting->integer);
        return text;
    }
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        icai_fail(call, ICA_ERR_MEMORY, "out of memory for the C locale");
    locale_t hosts = uselocale(plain);
    snprintf(text, LONGEST_NUMBER, "%.15g", setting->real);
    if (strtod(text, nullptr) != setting->real)
        snprintf(text, LONGEST_NUMBER, "%.17g", setting->real);
    uselocale(hosts);
    freelocale(plain);
    return text;
}

static const char *setting_text(icai_call *call, const icai_option *option,
                                const icai_setting *setting)
{
    if (option->about.type == ICA_OPTION_MATRIX)
        return setting->matrix.data ? "given" : "none";
    if (setting->word)
        return setting->word;
    return setting->real == option->initial ? option->about.default_text
                                            : number_text(call, option, setting);
}

void icai_record_settings(icai_call *call, ica_model *draft, const char *name)
{
    const char *const *keys = icai_stage_named(name)->options;
    int64_t count = 0, read = 0;
    while (keys[read])
        read++;
    ica_setting *settings = ICAI_NEW(call, ica_setting, draft->setting_count + read);
    for (int64_t i = 0; i < draft->setting_count; i++)
        if (strcmp(draft->settings[i].stage, draft->projection) == 0)
            settings[count++] = draft->settings[i];
    for (int64_t i = 0; i < read; i++) {
        const icai_option *option = icai_option_named(keys[i]);
        if (!icai_concerns_machine(option))
            settings[count++] = (ica_setting){
                name, keys[i], setting_text(call, option, icai_setting_of(call->options, option))};
    }
    draft->settings = settings;
    draft->setting_count = count;
}

void icai_record_choice(ica_model *draft, const char *key, const char *word)
{
    for (int64_t i = 0; i < draft->setting_count; i++)
        if (strcmp(draft->settings[i].key, key) == 0)
            ((ica_setting *)draft->settings)[i].value = word;
}
