#include <stdio.h>
#include <stdlib.h>

#include "support.h"

typedef struct possession {
    struct possession *next;
    void *memory;
    ica_data *data;
    ica_model *model;
} possession;

static possession *possessions;
static ica_ctx *current;
static char current_case[256];

static possession *new_possession(void)
{
    possession *item = calloc(1, sizeof *item);
    if (!item)
        abort();
    item->next = possessions;
    possessions = item;
    return item;
}

int fixture_begin(void **state)
{
    (void)state;
    current_case[0] = '\0';
    return context() ? 0 : -1;
}

int fixture_end(void **state)
{
    (void)state;
    while (possessions) {
        possession *item = possessions;
        possessions = item->next;
        ica_model_free(item->model);
        ica_data_free(item->data);
        free(item->memory);
        free(item);
    }
    ica_ctx_free(current);
    current = NULL;
    return 0;
}

ica_ctx *context(void)
{
    if (!current)
        current = ica_ctx_new();
    return current;
}

void *scratch(size_t bytes)
{
    void *memory = new_possession()->memory = calloc(bytes ? bytes : 1, 1);
    if (!memory)
        abort();
    return memory;
}

const ica_model *owned(ica_model *model)
{
    return new_possession()->model = model;
}

void describe(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(current_case, sizeof current_case, format, arguments);
    va_end(arguments);
}

const char *description(void)
{
    return current_case;
}

void set_int(const char *key, int64_t value)
{
    assert_ok(ica_set_int(context(), key, value));
}

void set_real(const char *key, double value)
{
    assert_ok(ica_set_real(context(), key, value));
}

void set_text(const char *key, const char *value)
{
    assert_ok(ica_set_text(context(), key, value));
}

void set_matrix(const char *key, matrix value)
{
    assert_ok(ica_set_matrix(context(), key, &value));
}

void set_options(const char *pairs)
{
    char key[64];
    char value[64];
    for (int used = 0; sscanf(pairs, " %63[^=]=%63s%n", key, value, &used) == 2; pairs += used) {
        char *end = NULL;
        double number = strtod(value, &end);
        if (*end)
            set_text(key, value);
        else if (strpbrk(value, ".e"))
            set_real(key, number);
        else
            set_int(key, (int64_t)number);
    }
    assert_string_equal(pairs + strspn(pairs, " "), "");
}

void reset_options(void)
{
    assert_ok(ica_reset(context(), NULL));
}

const ica_data *data_of(matrix x, matrix y, matrix weights)
{
    possession *item = new_possession();
    assert_ok(ica_data_new(context(), &x, or_null(&y), or_null(&weights), &item->data));
    return item->data;
}

const ica_model *project(projection_fn stage, const ica_data *data)
{
    ica_model *model = NULL;
    assert_ok(stage(context(), data, &model));
    return owned(model);
}

const ica_model *rotate(rotation_fn stage, const ica_data *data, const ica_model *base)
{
    ica_model *model = NULL;
    assert_ok(stage(context(), data, base, &model));
    return owned(model);
}

const ica_model *fast_ica(matrix x)
{
    return rotate(ica_fastica, data_of(x, NONE, NONE), NULL);
}

matrix array_of(const ica_model *model, int64_t cluster, const char *name)
{
    int64_t rows = 0;
    int64_t cols = 0;
    assert_ok(ica_model_shape(context(), model, cluster, name, &rows, &cols));
    if (rows == 0 && cols == 0)
        return NONE;
    matrix array = zeros(rows, cols);
    assert_ok(ica_model_get(context(), model, cluster, name, &array));
    return array;
}

double value_of(const ica_model *model, int64_t cluster, const char *name)
{
    double value = NAN;
    assert_ok(ica_model_get_real(context(), model, cluster, name, &value));
    return value;
}

matrix sources_of(const ica_model *model, int64_t cluster, matrix x, matrix y)
{
    matrix sources = zeros(x.rows, ica_model_components(model, cluster));
    assert_ok(ica_transform(context(), model, cluster, &x, or_null(&y), &sources));
    return sources;
}

matrix memberships_of(const ica_model *model, matrix x, matrix y)
{
    matrix memberships = zeros(x.rows, ica_model_clusters(model));
    assert_ok(ica_memberships(context(), model, &x, or_null(&y), &memberships));
    return memberships;
}

matrix predictions_of(const ica_model *model, matrix x)
{
    matrix predictions = zeros(x.rows, ica_model_criteria(model));
    assert_ok(ica_predict(context(), model, &x, &predictions));
    return predictions;
}
