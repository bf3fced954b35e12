/* What the benchmarks of one pass share. Their arguments are THREADS ROWS COMPONENTS SET. */
#ifndef ONE_PASS_H
#define ONE_PASS_H

#include "bench.h"

#include "core/run.h"

static inline void run_on_mixture(int count, char **arguments, void (*job)(icai_call *, void *))
{
    int64_t rows = argument(count, arguments, 2), size = argument(count, arguments, 3);
    double *values = new_mixture(0, rows, size);
    ica_matrix x = ica_rows_f64(values, rows, size);
    ica_ctx *ctx = ica_ctx_new();
    ica_data *data;
    check(ctx, ica_set_int(ctx, "threads", argument(count, arguments, 1)));
    check(ctx,
          ica_set_text(ctx, "instruction_set", argument(count, arguments, 4) ? "avx2" : "auto"));
    check(ctx, ica_data_new(ctx, &x, NULL, NULL, &data));
    check(ctx, icai_run(ctx, "bench", ICAI_LOCAL, job, data));
    ica_data_free(data);
    ica_ctx_free(ctx);
    free(values);
}

#endif
