#include "untrusted.h"

#include <stdlib.h>

#include "ledger.h"
#include "support.h"

enum { ROWS = 20, WIDEST = 16 };

void put_word(unsigned char *at, uint64_t value)
{
    for (int i = 0; i < WORD; i++)
        at[i] = (unsigned char)(value >> 8 * i);
}

/* The CRC-32 of zlib, bit by bit. */
void reseal(unsigned char *file, int64_t size)
{
    if (size < HEADER_BYTES + WORD)
        return;
    put_word(file + LENGTH_AT, size);
    uint32_t crc = UINT32_MAX;
    for (int64_t i = 0; i < size - WORD; i++) {
        crc ^= file[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (0xEDB88320U & -(crc & 1));
    }
    put_word(file + size - WORD, ~crc);
}

static int is_sound(ica_status status, matrix result)
{
    return status != ICA_OK || result.cols == 0 || isfinite(max_abs(result));
}

/* A forged model may make any call fail, but none may succeed with a NaN. */
static int applies_soundly(ica_ctx *ctx, const ica_model *model, int64_t cluster)
{
    static double input[ROWS * 2 * WIDEST], output[ROWS * 2 * WIDEST];
    for (int i = 0; i < COUNT(input); i++)
        input[i] = sin((double)i * i);
    int64_t variables = ica_model_variables(model), criteria = ica_model_criteria(model);
    int64_t components = ica_model_components(model, cluster), first = 0;
    matrix x = ica_rows_f64(input, ROWS, variables);
    matrix y = ica_rows_f64(input + ROWS * WIDEST, ROWS, criteria);
    matrix given_sources = ica_rows_f64(input, ROWS, components);
    matrix sources = ica_rows_f64(output, ROWS, components);
    matrix rows = ica_rows_f64(output, ROWS, variables);
    matrix shares = ica_rows_f64(output, ROWS, ica_model_clusters(model));
    matrix guesses = ica_rows_f64(output, ROWS, criteria);
    matrix table = ica_rows_f64(output, variables + criteria, components);
    matrix densities = ica_rows_f64(output, ROWS, 1), nats = ica_rows_f64(output, 1, 1);
    const matrix *with = criteria ? &y : NULL;

    ica_data *data;
    ica_model *rotated, *refitted;
    ica_data_new(ctx, &x, with, NULL, &data);
    ica_set_int(ctx, "max_iter", 1);
    ica_fastica(ctx, data, model, &rotated);
    ica_model_free(rotated);
    ica_set_int(ctx, "cluster_max_iter", 1);
    ica_refit(ctx, data, model, &refitted);
    ica_model_free(refitted);
    int sound =
        is_sound(ica_transform(ctx, model, cluster, &x, with, &sources), sources) &&
        is_sound(ica_inverse_transform(ctx, model, cluster, &given_sources, with, &rows), rows) &&
        is_sound(ica_remove_components(ctx, model, cluster, &first, 1, &x, with, &rows), rows) &&
        is_sound(ica_memberships(ctx, model, &x, with, &shares), shares) &&
        is_sound(ica_memberships(ctx, model, &x, NULL, &shares), shares) &&
        is_sound(ica_predict(ctx, model, &x, &guesses), guesses) &&
        is_sound(ica_predict_cluster(ctx, model, cluster, &x, &guesses), guesses) &&
        is_sound(ica_log_likelihood(ctx, model, &x, with, &densities), densities) &&
        is_sound(ica_mutual_information_reduction(ctx, model, cluster, data, output), nats) &&
        is_sound(ica_correlations(ctx, model, cluster, data, &table, NULL), table);
    ica_data_free(data);
    return sound;
}

static int saves_and_loads_again(ica_ctx *ctx, const ica_model *model, int64_t size)
{
    ica_model *again = NULL;
    unsigned char *file = malloc(size);
    int same = ica_model_save_buffer(ctx, model, file, size, &size) == ICA_OK &&
               ica_model_load_buffer(ctx, file, size, &again) == ICA_OK &&
               fingerprint(ctx, again) == fingerprint(ctx, model);
    ica_model_free(again);
    free(file);
    return same;
}

static const char *fault_in_using(ica_ctx *ctx, const ica_model *model, int64_t size)
{
    if (!saves_and_loads_again(ctx, model, size))
        return "the model does not save and load again";
    if (ica_model_variables(model) > WIDEST || ica_model_criteria(model) > WIDEST ||
        ica_model_clusters(model) > WIDEST)
        return "";
    for (int64_t cluster = 0; cluster < ica_model_clusters(model); cluster++)
        if (!applies_soundly(ctx, model, cluster))
            return "a call succeeded with a result that is not finite";
    return "";
}

const char *fault_in_loading(const unsigned char *file, int64_t size, ica_status *status)
{
    ledger book = {0};
    ica_ctx *ctx = counted_context(&book);
    ica_model *model;
    const char *fault = "";
    *status = ica_model_load_buffer(ctx, file, size, &model);
    if (book.peak_bytes > (size_t)(32 * size + (256 << 10)))
        fault = "loading took memory out of proportion to the file";
    else if (*status == ICA_OK)
        fault = fault_in_using(ctx, model, size);
    else if (model || (*status != ICA_ERR_FORMAT && *status != ICA_ERR_VERSION) ||
             !strstr(ica_ctx_message(ctx), "model"))
        fault = "the refusal is not a clear one";
    ica_model_free(model);
    ica_ctx_free(ctx);
    return book.blocks ? "memory leaked" : fault;
}
