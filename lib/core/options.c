#include "core/context.h"
#include "core/numbers.h"
#include "core/view.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

typedef struct option {
    ica_option about;
    size_t offset;
    double initial;
    double least;
    double most;
} option;

#define AUTO (-1)
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define LIST_2(a, b) a " or " b
#define LIST_3(a, ...) a ", " LIST_2(__VA_ARGS__)
#define LIST_4(a, ...) a ", " LIST_3(__VA_ARGS__)
#define FIFTH(a, b, c, d, e, ...) e
#define LIST(...) FIFTH(__VA_ARGS__, LIST_4, LIST_3, LIST_2, )(__VA_ARGS__)
#define IF_AUTO(initial, then, otherwise) ((int)(initial) == AUTO ? (then) : (otherwise))

static const char *const only_auto[] = {"auto", NULL};
static const char *const no_words[] = {NULL};

#define NUMBER(type, key, initial, least, most, range, help)                                       \
    {{#key, type, IF_AUTO(initial, "auto", #initial), IF_AUTO(initial, range ", or auto", range),  \
      IF_AUTO(initial, only_auto, no_words), help},                                                \
     offsetof(icai_options, key),                                                                  \
     initial,                                                                                      \
     (double)(least),                                                                              \
     (double)(most)},
#define INT(key, initial, ...) NUMBER(ICA_OPTION_INT, key, initial, __VA_ARGS__)
#define REAL(key, initial, ...) NUMBER(ICA_OPTION_REAL, key, initial, __VA_ARGS__)
#define CHOICE(key, help, initial, ...)                                                            \
    {{#key, ICA_OPTION_CHOICE, initial, LIST(initial, __VA_ARGS__), WORDS(initial, __VA_ARGS__),   \
      help},                                                                                       \
     .offset = offsetof(icai_options, key)},
#define SWITCH(key, initial, help)                                                                 \
    {{#key, ICA_OPTION_SWITCH, IF_AUTO(initial, "auto", (initial) == 1 ? "on" : "off"),            \
      IF_AUTO(initial, "off, on or auto", "off or on"),                                            \
      IF_AUTO(initial, WORDS("off", "on", "auto"), WORDS("off", "on")), help},                     \
     offsetof(icai_options, key),                                                                  \
     .most = 1},
#define MATRIX(key, help)                                                                          \
    {{#key, ICA_OPTION_MATRIX, "none", "a matrix", no_words, help},                                \
     .offset = offsetof(icai_options, key)},

static const option table[] = {
#include "core/options.def"
};

const ica_option *ica_option_at(int64_t index)
{
    return index >= 0 && index < ICAI_LENGTH(table) ? &table[index].about : NULL;
}

static icai_setting *setting_of(ica_ctx *ctx, const option *entry)
{
    return (icai_setting *)((char *)&ctx->options + entry->offset);
}

static ica_status find(ica_ctx *ctx, const char *key, const option **found)
{
    if (!ctx)
        return ICA_ERR_ARGUMENT;
    ctx->message[0] = '\0';
    if (!key)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "the option's key is NULL");
    for (*found = table; *found < table + ICAI_LENGTH(table); ++*found)
        if (strcmp((*found)->about.key, key) == 0)
            return ICA_OK;
    return icai_refuse(ctx, ICA_ERR_OPTION, "there is no option \"%s\"", key);
}

static ica_status refuse_value(ica_ctx *ctx, const option *entry, const char *given)
{
    const ica_option *about = &entry->about;
    const char *kind = about->type == ICA_OPTION_INT    ? "an integer: "
                       : about->type == ICA_OPTION_REAL ? "a number: "
                                                        : "";
    return icai_refuse(ctx, ICA_ERR_OPTION, "option %s cannot be %s; it takes %s%s", about->key,
                       given, kind, about->range);
}

/* The setting's word is NULL if the option has no such choice. */
static icai_setting from_word(const option *entry, const char *word)
{
    const char *const *choices = entry->about.choices;
    int place = 0;
    while (choices[place] && strcmp(choices[place], word) != 0)
        place++;
    return (icai_setting){choices[place], strcmp(word, "auto") == 0, place, .real = place};
}

static icai_setting from_number(const option *entry, int64_t integer, double real)
{
    if (entry->about.type == ICA_OPTION_SWITCH)
        return from_word(entry, integer ? "on" : "off");
    return (icai_setting){.integer = integer, .real = real};
}

static bool holds_numbers(const option *entry)
{
    return entry->about.type != ICA_OPTION_CHOICE && entry->about.type != ICA_OPTION_MATRIX;
}

static bool in_range(const option *entry, double value)
{
    return value >= entry->least && value <= entry->most;
}

ica_status ica_set_int(ica_ctx *ctx, const char *key, int64_t value)
{
    const option *entry;
    ica_status status = find(ctx, key, &entry);
    if (status != ICA_OK)
        return status;
    if (!holds_numbers(entry) || !in_range(entry, (double)value)) {
        char given[32];
        snprintf(given, sizeof given, "%" PRId64, value);
        return refuse_value(ctx, entry, given);
    }
    *setting_of(ctx, entry) = from_number(entry, value, (double)value);
    return ICA_OK;
}

ica_status ica_set_real(ica_ctx *ctx, const char *key, double value)
{
    const option *entry;
    ica_status status = find(ctx, key, &entry);
    if (status != ICA_OK)
        return status;
    if (entry->about.type == ICA_OPTION_REAL && in_range(entry, value)) {
        *setting_of(ctx, entry) = from_number(entry, 0, value);
        return ICA_OK;
    }
    /* R and JavaScript hold their whole numbers in doubles. */
    if (entry->about.type != ICA_OPTION_REAL && value == trunc(value) && fabs(value) <= 0x1p53)
        return ica_set_int(ctx, key, (int64_t)value);
    char given[32];
    snprintf(given, sizeof given, "%.15g", value);
    return refuse_value(ctx, entry, given);
}

ica_status ica_set_text(ica_ctx *ctx, const char *key, const char *value)
{
    const option *entry;
    ica_status status = find(ctx, key, &entry);
    if (status != ICA_OK)
        return status;
    if (!value)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "the text for option %s is NULL", key);
    icai_setting chosen = from_word(entry, value), *setting = setting_of(ctx, entry);
    if (!chosen.word) {
        char given[64];
        snprintf(given, sizeof given, "\"%.60s\"", value);
        return refuse_value(ctx, entry, given);
    }
    if (setting == &ctx->options.instruction_set && chosen.integer > ctx->widest)
        return icai_refuse(ctx, ICA_ERR_OPTION, "option %s cannot be %s: this processor lacks it",
                           key, value);
    *setting = chosen;
    return ICA_OK;
}

void icai_clear_matrix(ica_ctx *ctx, icai_setting *setting)
{
    icai_release(&ctx->scratch.allocator, icai_writable(&setting->matrix));
    setting->matrix = (ica_matrix){0};
}

static void reset(ica_ctx *ctx, const option *entry)
{
    icai_setting *setting = setting_of(ctx, entry);
    icai_clear_matrix(ctx, setting);
    ica_option_type type = entry->about.type;
    if ((type == ICA_OPTION_INT || type == ICA_OPTION_REAL) && entry->initial != AUTO)
        *setting = from_number(entry, (int64_t)entry->initial, entry->initial);
    else
        *setting = from_word(entry, entry->about.default_text);
}

ica_status ica_reset(ica_ctx *ctx, const char *key)
{
    const option *entry;
    ica_status status = find(ctx, key ? key : table[0].about.key, &entry);
    if (status != ICA_OK)
        return status;
    for (const option *end = key ? entry + 1 : table + ICAI_LENGTH(table); entry < end; entry++)
        reset(ctx, entry);
    return ICA_OK;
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
    bool overflow = __builtin_mul_overflow(icai_max(1, value->rows), value->cols, &count) ||
                    __builtin_mul_overflow(count, sizeof(double), &bytes);
    double *values = overflow ? NULL : icai_allocate(&ctx->scratch.allocator, bytes);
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
    const option *entry;
    ica_status status = find(ctx, key, &entry);
    if (status != ICA_OK)
        return status;
    if (entry->about.type != ICA_OPTION_MATRIX)
        return refuse_value(ctx, entry, "a matrix");
    ica_matrix copy = {0};
    if (value && (status = copy_matrix(ctx, key, value, &copy)) != ICA_OK)
        return status;
    reset(ctx, entry);
    setting_of(ctx, entry)->matrix = copy;
    return ICA_OK;
}

/* Finds the setting that a getter of the given type may read into `value`. */
static ica_status find_readable(ica_ctx *ctx, const char *key, ica_option_type type,
                                const void *value, const icai_setting **setting)
{
    const option *entry;
    ica_status status = find(ctx, key, &entry);
    if (status != ICA_OK)
        return status;
    if (!value)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "the place for option %s is NULL", key);
    *setting = setting_of(ctx, entry);
    if (entry->about.type == ICA_OPTION_MATRIX)
        return icai_refuse(ctx, ICA_ERR_OPTION, "option %s is a matrix, which cannot be read", key);
    if (type == ICA_OPTION_CHOICE)
        return ICA_OK;
    if (!holds_numbers(entry) || (*setting)->automatic)
        return icai_refuse(ctx, ICA_ERR_OPTION, "option %s is \"%s\", which is not a number", key,
                           (*setting)->word);
    if (type == ICA_OPTION_INT && entry->about.type == ICA_OPTION_REAL)
        return icai_refuse(ctx, ICA_ERR_OPTION, "option %s is not an integer", key);
    return ICA_OK;
}

ica_status ica_get_int(ica_ctx *ctx, const char *key, int64_t *value)
{
    const icai_setting *setting = NULL;
    ica_status status = find_readable(ctx, key, ICA_OPTION_INT, value, &setting);
    if (status == ICA_OK)
        *value = setting->integer;
    return status;
}

ica_status ica_get_real(ica_ctx *ctx, const char *key, double *value)
{
    const icai_setting *setting = NULL;
    ica_status status = find_readable(ctx, key, ICA_OPTION_REAL, value, &setting);
    if (status == ICA_OK)
        *value = setting->real;
    return status;
}

ica_status ica_get_text(ica_ctx *ctx, const char *key, const char **value)
{
    const icai_setting *setting = NULL;
    ica_status status = find_readable(ctx, key, ICA_OPTION_CHOICE, value, &setting);
    if (status == ICA_OK)
        *value = setting->word;
    return status;
}
