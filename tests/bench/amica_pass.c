/* amica_pass THREADS ROWS COMPONENTS SET: the seconds of one pass of AMICA and of one of logcosh,
 * in float32. SET is 2 for AVX2, or 0 for the widest. */
#include "one_pass.h"

#include "linalg/orthogonal.h"
#include "pass/score.h"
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
    run_on_mixture(count, arguments, time_passes);
    return 0;
}
