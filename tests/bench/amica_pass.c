/* amica_pass THREADS ROWS COMPONENTS SET: the seconds of one pass of AMICA and of one of logcosh,
 * in float32. SET is 2 for AVX2, or 0 for the widest. */
#include "bench.h"

#include "core/run.h"
#include "linalg/orthogonal.h"
#include "pass/screening.h"
#include "stages/rotation/amica_likelihood.h"

enum { ROUNDS = 15 };

static void time_passes(icai_call *call, void *data)
{
    icai_column_stats *stats = icai_stats_of_data(call, data, false, ICAI_VARIANCES);
    int64_t size = stats->variables;
    icai_signal signal = icai_signal_of((icai_part){.rows = &stats->rows}, stats->standardized.mean,
                                        stats->scale, icai_identity(call, size), stats->effective);
    icai_prepare_signal(call, &signal, false);
    icai_mat w = icai_unit_rows(call, icai_random_matrix(call, size, size));
    icai_mixture mixture = icai_first_mixture(call, w, 0);
    double logcosh = INFINITY, amica = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = seconds();
        icai_score(call, &signal, w, (icai_request){.contrast = ICAI_LOGCOSH});
        double middle = seconds();
        icai_likelihood_of(call, &signal, mixture, (icai_likelihood_request){.floor = -INFINITY});
        amica = fmin(amica, seconds() - middle);
        logcosh = fmin(logcosh, middle - start);
    }
    printf("{\"amica\": %g, \"logcosh\": %g}\n", amica, logcosh);
}

int main(int count, char **arguments)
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
    check(ctx, icai_run(ctx, "bench", ICAI_LOCAL, time_passes, data));
    ica_data_free(data);
    ica_ctx_free(ctx);
    free(values);
    return 0;
}
