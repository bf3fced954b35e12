#include "stages/rotation/finish.h"

#include "stages/rotation/delays.h"
#include "stages/rotation/spectra.h"

static void sign_by_skewness(icai_call *call, icai_signal *stored, icai_mat signs,
                             icai_cluster *cluster)
{
    icai_scores scores = icai_score(call, stored, icai_identity(call, signs.cols),
                                    (icai_request){ICAI_SKEW, .against_signal = true});
    const icai_mat by_component[] = {cluster->unmixing, icai_transposed(cluster->mixing),
                                     cluster->criteria_unmixing, cluster->rotation,
                                     icai_transposed(signs)};
    for (int64_t n = 0; n < signs.cols; n++)
        for (int64_t k = 0; scores.value.values[n] < 0 && k < ICAI_LENGTH(by_component); k++)
            if (by_component[k].values)
                icai_scale(icai_row(by_component[k], n), -1);
}

void icai_finish_rotation(icai_call *call, const icai_method *method, const icai_solution *solution,
                          icai_signal *stored, double observations, icai_arrangement sorted,
                          icai_cluster *cluster)
{
    int64_t count = solution->w.rows;
    uint32_t flags =
        icai_flags(cluster) & ~(ICA_FLAG_DELAYS | ICA_FLAG_NOTHING_RECURS | ICA_FLAG_SAME_SPECTRA);
    cluster->recurrence = cluster->autocorrelation = cluster->same_spectrum = ICAI_NONE;
    if (solution->recurrence.values) {
        cluster->recurrence =
            icai_entries_in_order(call, solution->recurrence, sorted.order, count);
        flags |= count == 0 ? ICA_FLAG_NOTHING_RECURS : 0;
    }
    if (method->by_spectra && count > 0) {
        cluster->autocorrelation = icai_autocorrelations(call, stored, icai_identity(call, count));
        cluster->same_spectrum = icai_same_spectrum(call, cluster->autocorrelation, observations);
        flags &= ~ICA_FLAG_GAUSSIAN;
        flags |= icai_sum(cluster->same_spectrum) > 0 ? ICA_FLAG_SAME_SPECTRA : 0;
    }
    flags |= icai_has_delays(call, stored, cluster->kurtosis) ? ICA_FLAG_DELAYS : 0;
    cluster->flags = icai_scalar(call, flags);
    if (icai_is(&call->options->sign, "skewness") && count > 0)
        sign_by_skewness(call, stored, sorted.signs, cluster);
}
