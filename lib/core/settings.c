/* Setting and reading a context's options. */
#include "core/context.h"
#include "core/numbers.h"
#include "core/view.h"

#include <inttypes.h>
#include <math.h>
#include <stdckdint.h>
#include <stdio.h>

static ica_status find(ica_ctx *ctx, const char *key, const icai_option **found)
{
    if (!ctx)
        return ICA_ERR_ARGUMENT;
    ctx->message[0] = '\0';
    if (!key)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "the option's key is NULL");
    *found = icai_option_named(key);
    return *found ? ICA_OK : icai_refuse(ctx, ICA_ERR_OPTION, "there is no option \"%s\"", key);
}

static ica_status refuse_value(ica_ctx *ctx, const icai_option *entry, const char *given)
{
    const ica_option *about = &entry->about;
    const char *kind = about->type == ICA_OPTION_INT    ? "an integer: "
                       : about->type == ICA_OPTION_REAL ? "a number: "
                                                        : "";
    return icai_refuse(ctx, ICA_ERR_OPTION, "option %s cannot be %s; it takes %s%s", about->key,
                       given, kind, about->range);
}

static ica_status keep(ica_ctx *ctx, const icai_option *entry, icai_setting setting)
{
    *icai_setting_of(&ctx->options, entry) = setting;
    return ICA_OK;
}

static bool holds_numbers(const icai_option *entry)
{
    return entry->about.type != ICA_OPTION_CHOICE && entry->about.type != ICA_OPTION_MATRIX;
}

static bool in_range(const icai_option *entry, double value)
{
    return value >= entry->least && value <= entry->most;
}

ica_status ica_set_int(ica_ctx *ctx, const char *key, int64_t value)
{
    const icai_option *entry;
    ica_status status = find(ctx, key, &entry);
    if (status != ICA_OK)
        return status;
    if (!holds_numbers(entry) || !in_range(entry, (double)value)) {
        char given[32];
        snprintf(given, sizeof given, "%" PRId64, value);
        return refuse_value(ctx, entry, given);
    }
    return keep(ctx, entry, icai_number_setting(entry, value, (double)value));
}

ica_status ica_set_real(ica_ctx *ctx, const char *key, double value)
{
    const icai_option *entry;
    ica_status status = find(ctx, key, &entry);
    if (status != ICA_OK)
        return status;
    if (entry->about.type == ICA_OPTION_REAL && in_range(entry, value))
        return keep(ctx, entry, icai_number_setting(entry, 0, value));
    if (entry->offset == offsetof(icai_options, components) && value > 0 && value < 1)
        return keep(ctx, entry, (icai_setting){.automatic = true, .real = value});
    /* R and JavaScript hold their whole numbers in doubles. */
    if (entry->about.type != ICA_OPTION_REAL && value == trunc(value) && fabs(value) <= 0x1p53)
        return ica_set_int(ctx, key, (int64_t)value);
    char given[32];
    snprintf(given, sizeof given, "%.15g", value);
    return refuse_value(ctx, entry, given);
}

ica_status ica_set_text(ica_ctx *ctx, const char *key, const char *value)
{
    const icai_option *entry;
    ica_status status = find(ctx, key, &entry);
    if (status != ICA_OK)
        return status;
    if (!value)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "the text for option %s is NULL", key);
    icai_setting chosen = icai_word_setting(entry, value),
                 *setting = icai_setting_of(&ctx->options, entry);
    if (!chosen.word) {
        char given[64];
        snprintf(given, sizeof given, "\"%.60s\"", value);
        return refuse_value(ctx, entry, given);
    }
    if (setting == &ctx->options.instruction_set && chosen.integer > ctx->widest)
        return icai_refuse(ctx, ICA_ERR_OPTION, "option %s cannot be %s: this processor lacks it",
                           key, value);
    return keep(ctx, entry, chosen);
}

ica_status ica_reset(ica_ctx *ctx, const char *key)
{
    const icai_option *entry;
    ica_status status = find(ctx, key ? key : ica_option_at(0)->key, &entry);
    if (status == ICA_OK && key)
        icai_reset_option(&ctx->options, entry, &ctx->scratch.allocator);
    else if (status == ICA_OK)
        icai_reset_options(&ctx->options, &ctx->scratch.allocator);
    return status;
}

static ica_status copy_matrix(ica_ctx *ctx, const char *key, const ica_matrix *value,
                              ica_matrix *copy)
{
    ica_status status = icai_check_input(ctx, key, value, ICAI_ANY, ICAI_ANY);
    if (status != ICA_OK)
        return status;
    size_t count = 0, bytes = 0;
    if (value->cols == 0)
        return icai_refuse(ctx, ICA_ERR_OPTION, "%s has no columns", key);
    /* A rank may have no rows, but its start must still be present. */
    bool overflow = ckd_mul(&count, icai_max(1, value->rows), value->cols) ||
                    ckd_mul(&bytes, count, sizeof(double));
    double *values = overflow ? nullptr : icai_allocate(&ctx->scratch.allocator, bytes);
    if (!values)
        return icai_refuse(ctx, ICA_ERR_MEMORY, "out of memory for a copy of %s", key);
    for (int64_t i = 0; i < value->rows; i++)
        for (int64_t j = 0; j < value->cols; j++) {
            double cell = icai_cell(value, i, j);
            if (!isfinite(cell)) {
                icai_release(&ctx->scratch.allocator, values);
                return icai_refuse_cell(ctx, ICA_ERR_OPTION, key, i, j, cell);
            }
            values[i * value->cols + j] = cell;
        }
    *copy = ica_rows_f64(values, value->rows, value->cols);
    return ICA_OK;
}

ica_status ica_set_matrix(ica_ctx *ctx, const char *key, const ica_matrix *value)
{
    const icai_option *entry;
    ica_status status = find(ctx, key, &entry);
    if (status != ICA_OK)
        return status;
    if (entry->about.type != ICA_OPTION_MATRIX)
        return refuse_value(ctx, entry, "a matrix");
    ica_matrix copy = {};
    if (value && (status = copy_matrix(ctx, key, value, &copy)) != ICA_OK)
        return status;
    icai_reset_option(&ctx->options, entry, &ctx->scratch.allocator);
    icai_setting_of(&ctx->options, entry)->matrix = copy;
    return ICA_OK;
}

/* Finds the setting that a getter of the given type may read into `value`. */
static ica_status find_readable(ica_ctx *ctx, const char *key, ica_option_type type,
                                const void *value, const icai_setting **setting)
{
    const icai_option *entry;
    ica_status status = find(ctx, key, &entry);
    if (status != ICA_OK)
        return status;
    if (!value)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "the place for option %s is NULL", key);
    *setting = icai_setting_of(&ctx->options, entry);
    if (entry->about.type == ICA_OPTION_MATRIX)
        return icai_refuse(ctx, ICA_ERR_OPTION, "option %s is a matrix, which cannot be read", key);
    if (type == ICA_OPTION_CHOICE)
        return ICA_OK;
    if (!holds_numbers(entry) || ((*setting)->automatic && (*setting)->word && entry->usual == 0))
        return icai_refuse(ctx, ICA_ERR_OPTION, "option %s is \"%s\", which is not a number", key,
                           (*setting)->word);
    if (type == ICA_OPTION_INT && (entry->about.type == ICA_OPTION_REAL || icai_is_share(*setting)))
        return icai_refuse(ctx, ICA_ERR_OPTION, "option %s is not an integer", key);
    return ICA_OK;
}

ica_status ica_get_int(ica_ctx *ctx, const char *key, int64_t *value)
{
    const icai_setting *setting = nullptr;
    ica_status status = find_readable(ctx, key, ICA_OPTION_INT, value, &setting);
    if (status == ICA_OK)
        *value = setting->integer;
    return status;
}

ica_status ica_get_real(ica_ctx *ctx, const char *key, double *value)
{
    const icai_setting *setting = nullptr;
    ica_status status = find_readable(ctx, key, ICA_OPTION_REAL, value, &setting);
    if (status == ICA_OK)
        *value = setting->real;
    return status;
}

ica_status ica_get_text(ica_ctx *ctx, const char *key, const char **value)
{
    const icai_setting *setting = nullptr;
    ica_status status = find_readable(ctx, key, ICA_OPTION_CHOICE, value, &setting);
    if (status == ICA_OK)
        *value = setting->word;
    return status;
}
