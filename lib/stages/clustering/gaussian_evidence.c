/* The varieties' own objective gives every cluster the same noise and ignores where a row lies
 * along one, so it gains by splitting a cluster that is large or thick. Here each cluster is a
 * Gaussian with its own share, axes and noise (Tipping and Bishop 1999, "Mixtures of probabilistic
 * principal component analysers"), and parameters are charged as in the BIC. */
#include "stages/clustering/gaussian_evidence.h"

#include "core/ranks.h"
#include "linalg/dense.h"

#include <math.h>

/* Added to every standardized variance, so that an exact cluster's likelihood is finite. */
constexpr double LEAST_VARIANCE = 1e-8;

/* A fuzzifier's memberships are no probabilities. At this one they are all but hard, which are. */
constexpr double HARD_FUZZIFIER = 1.001;

/* With more columns, the covariances would cost far more than c-means does; the axes are then the
 * columns themselves. */
enum { MOST_FOR_COVARIANCES = 512 };

/* At the best number of axes. `variances` falls. */
static double cluster_evidence(icai_mat variances, double own_rows, double all_rows)
{
    double width = (double)variances.cols, rest = 0, along = 0, best = -INFINITY;
    for (int64_t i = 0; i < variances.cols; i++)
        along += log(fmax(0, variances.values[i]) + LEAST_VARIANCE);
    for (int64_t i = variances.cols - 1; i >= 0; i--) {
        double variance = fmax(0, variances.values[i]) + LEAST_VARIANCE, axes = (double)i;
        along -= log(variance);
        rest += variance;
        double log_determinant = along + (width - axes) * log(rest / (width - axes));
        double parameters = 2 + width + axes * (width - (axes - 1) / 2);
        /* Fewer rows than this lie exactly on the axes, whatever they are. */
        if (i == 0 || own_rows > 2 * (axes + 1))
            best = fmax(best, -(own_rows * (log_determinant + width * (1 + log(2 * M_PI))) +
                                parameters * log(all_rows)) /
                                  2);
    }
    return best;
}

double icai_gaussian_evidence(icai_call *call, icai_column_stats *stats, const ica_model *draft)
{
    icai_moment_spec spec = {stats->standardized.mean, stats->scale,
                             .covariance = stats->scale.cols <= MOST_FOR_COVARIANCES};
    icai_partition partition = {.given = {&(double){1}, stats->rows.count, 1, 0, 0}};
    icai_rule rule;
    if (draft->cluster_count > 1) {
        rule = *icai_rule_of(call, draft, true);
        rule.fuzzifier = rule.fuzzifier > 1 ? HARD_FUZZIFIER : 0;
        partition = (icai_partition){.rule = &rule};
    }
    icai_clusters clusters = icai_measure_clusters(call, &stats->rows, &spec, &partition);
    double rows = stats->observations, evidence = -rows * clusters.entropy;
    for (const icai_moments *own = clusters.moments; own < clusters.moments + clusters.count;
         own++) {
        icai_mat variances =
            spec.covariance
                ? icai_eigen_of(call, own->covariance).values
                : icai_transposed(icai_rows_in_order(call, icai_transposed(own->variances),
                                                     icai_descending_order(call, own->variances),
                                                     spec.scale.cols));
        evidence += cluster_evidence(
            icai_col_range(variances, 0, stats->varying_variables + stats->varying_criteria),
            own->share * rows, rows);
        evidence += own->share > 0 ? rows * own->share * log(own->share) : 0;
    }
    icai_agree(call, &evidence, 1);
    return evidence;
}
