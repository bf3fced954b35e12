/* one_row SIZE: seconds to transform one row of SIZE variables, by the library and by a plain loop.
 */
#include "bench.h"

enum { ROWS = 4096, ROUNDS = 60 };

/* What a program would write for itself, given the model's arrays. */
__attribute__((noinline)) static void plain_loop(const double *unmixing, const double *center,
                                                 int64_t size, const double *x, double *sources)
{
    for (int64_t n = 0; n < size; n++) {
        double sum = 0;
        for (int64_t i = 0; i < size; i++)
            sum += unmixing[n * size + i] * (x[i] - center[i]);
        sources[n] = sum;
    }
}

int main(int count, char **arguments)
{
    int64_t size = argument(count, arguments, 1);
    double *values = new_mixture(0, ROWS, size), *arrays = new_mixture(0, size + 2, size);
    double *center = arrays + size * size, *sources = center + size;
    ica_matrix x = ica_rows_f64(values, ROWS, size), out = ica_rows_f64(sources, 1, size);
    ica_matrix unmixing_view = ica_rows_f64(arrays, size, size),
               center_view = ica_rows_f64(center, 1, size);
    ica_ctx *ctx = ica_ctx_new();
    ica_data *data;
    ica_model *model;
    check(ctx, ica_data_new(ctx, &x, NULL, NULL, &data));
    check(ctx, ica_whiten(ctx, data, &model));
    check(ctx, ica_model_get(ctx, model, 0, "unmixing", &unmixing_view));
    check(ctx, ica_model_get(ctx, model, 0, "center", &center_view));

    double library = INFINITY, loop = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = seconds();
        for (int64_t j = 0; j < ROWS; j++) {
            ica_matrix row = ica_rows_f64(values + j * size, 1, size);
            check(ctx, ica_transform(ctx, model, 0, &row, NULL, &out));
        }
        double middle = seconds();
        for (int64_t j = 0; j < ROWS; j++)
            plain_loop(arrays, center, size, values + j * size, sources);
        library = fmin(library, middle - start);
        loop = fmin(loop, seconds() - middle);
    }
    printf("{\"library\": %g, \"loop\": %g}\n", library / ROWS, loop / ROWS);
    ica_model_free(model);
    ica_data_free(data);
    ica_ctx_free(ctx);
    free(values);
    free(arrays);
    return 0;
}
