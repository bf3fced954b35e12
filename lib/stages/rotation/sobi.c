/* Second-order blind identification (Belouchrani, Abed-Meraim, Cardoso and Moulines 1997): the
 * rotation under which the outputs are least correlated at each lag. */
#include "stages/rotation/joint.h"
#include "stages/rotation/rotation.h"
#include "stages/rotation/spectra.h"

static icai_outcome solve(icai_call *call, icai_signal *signal, icai_goal goal,
                          icai_solution *solution)
{
    icai_begin_jointly(call, signal, goal, solution);
    icai_lag_spec spec = icai_chosen_lags(call);
    spec.precision = signal->precision;
    icai_mat lagged = icai_lagged_covariances(call, signal, solution->w, spec);
    int64_t size = solution->w.rows;
    icai_stack stack = icai_new_stack(call, size, spec.count);
    for (int64_t i = 0; i < size; i++)
        for (int64_t j = 0; j <= i; j++)
            for (int64_t k = 0; k < spec.count; k++)
                icai_stack_entry(&stack, i, j)[k] =
                    (ICAI_AT(lagged, k, i * size + j) + ICAI_AT(lagged, k, j * size + i)) / 2;
    icai_diagonalise_jointly(call, stack, goal, solution);
    return ICAI_FOUND_SOURCES;
}

static icai_method choose_method(const icai_options *)
{
    return (icai_method){solve,
                         .tolerance = ICAI_JOINT_TOLERANCE,
                         .limit = ICAI_DEFAULT_LIMIT,
                         .orthogonal = true,
                         .unsampled = true,
                         .by_spectra = true};
}

ica_status ica_sobi(ica_ctx *ctx, const ica_data *data, const ica_model *base, ica_model **out)
{
    return icai_make_rotation(ctx, "sobi", choose_method, data, base, out);
}
