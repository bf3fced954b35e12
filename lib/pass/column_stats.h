/* The first look at the data, with which every fit begins: it counts the rows, reports bad cells,
 * and finds accurate moments whatever the columns' offsets and units. */
#ifndef ICAI_COLUMN_STATS_H
#define ICAI_COLUMN_STATS_H

#include "pass/moments.h"

typedef enum icai_detail {
    ICAI_VARIANCES,
    ICAI_COVARIANCE,
    ICAI_COVARIANCE_OR_ROOT /* a root if there are far fewer rows than columns */
} icai_detail;

typedef struct icai_column_stats {
    icai_rows rows;
    int64_t variables;
    int64_t criteria;
    int64_t varying_variables;
    int64_t varying_criteria;
    int64_t used;
    int64_t dropped;
    double weight;       /* the sum of the caller's weights */
    double effective;    /* the number of equal rows that would give means as precise */
    double observations; /* the same, or the sum of the weights if they are counts */
    double repeated;     /* the same, or the sum of whole weights: the rows that estimates go by */

    /* In the caller's units, and their reciprocals; both 0 for a constant column. */
    icai_mat deviations;
    icai_mat scale;
    icai_moments standardized;

    icai_mat rounding; /* the noise that storing each column has added, in deviations */
    icai_mat fourths;  /* the mean fourth power of each standardized column */
} icai_column_stats;

/* Whether a variable of variance 1 with this fourth moment owes that variance to one row, or to a
 * few among very many. If k rows hold it equally, the fourth moment is rows / k: 0.51 is just past
 * k = 2, and 0.05 is k = 20. Exponential columns of 100 to 10,000 rows stay under 50. */
static inline bool icai_is_dominated(double fourth_moment, double rows)
{
    return fourth_moment > 0.51 * rows || (fourth_moment > 0.05 * rows && fourth_moment > 50);
}

/* Fails only on bad cells, or if no row counts. */
icai_column_stats *icai_stats_of_rows(icai_call *call, icai_rows rows, icai_detail detail);

/* For a fit: it also needs two rows, and some variance in x and in any y. */
icai_column_stats *icai_stats_of_data(icai_call *call, const ica_data *data, bool with_criteria,
                                      icai_detail detail);

/* Each cluster's standardized moments. Without a rule they are those of `stats`, which must then
 * have more than the variances. */
const icai_moments *icai_moments_by_rule(icai_call *call, icai_column_stats *stats,
                                         const icai_rule *rule);

#endif
