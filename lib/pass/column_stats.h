/* The first look at the data, with which every fit begins: it counts the rows, reports bad cells,
 * and finds accurate moments whatever the columns' offsets and units. */
#ifndef ICAI_COLUMN_STATS_H
#define ICAI_COLUMN_STATS_H

#include "pass/moments.h"

typedef enum icai_detail {
    ICAI_VARIANCES,
    ICAI_COVARIANCE,
    ICAI_COVARIANCE_OR_ROOT, /* a root if there are far fewer rows than columns */
    ICAI_PRODUCTS            /* an implicit covariance */
} icai_detail;

/* For work that only multiplies the covariance by a few maps with so many outputs. */
icai_detail icai_detail_for_products(int64_t outputs, int64_t columns);

/* Rows that a flag names; absent if there are none. */
typedef struct icai_suspects {
    int64_t count;      /* only of rows that are left out */
    icai_mat stretches; /* the first row of each, and its length */
    icai_mat columns;   /* 1 where they stand out */
} icai_suspects;

/* The rows outside a fence; there are none if that is NULL. */
typedef struct icai_outsiders {
    const icai_fence *fence;
    int64_t most;     /* a bound on their number */
    icai_mat columns; /* 1 where they stand out */
} icai_outsiders;

typedef struct icai_column_stats {
    icai_rows rows;
    icai_detail detail;
    int64_t variables;
    int64_t criteria;
    int64_t varying_variables;
    int64_t varying_criteria;
    int64_t used;
    int64_t dropped;
    double weight;       /* the sum of the caller's weights */
    double effective;    /* the number of equal rows that would give means as precise */
    double observations; /* the same, or the sum of frequency weights: the rows that flags go by */
    double repeated; /* `effective`, or the sum of whole weights: the rows that estimates go by */

    /* In the caller's units, and their reciprocals; both 0 for a constant column. */
    icai_mat deviations;
    icai_mat scale;
    icai_moments standardized;

    icai_mat precision; /* the relative error of each column's values */
    icai_mat rounding;  /* the noise that this has added, in deviations */
    icai_mat fourths;   /* the mean fourth power of each standardized column */

    bool stands_still;      /* some stretch of rows may be all equal */
    bool suspicious;        /* a few rows may hold most of some column's variance */
    bool examined;          /* they have been looked for: see screening.h */
    icai_suspects outliers; /* left out */
    icai_suspects dominant; /* kept */
    icai_outsiders distant; /* kept, and enough to sway a fit unless they are sources' peaks */
} icai_column_stats;

/* Fails only on bad cells, or if no row counts. */
icai_column_stats *icai_stats_of_rows(icai_call *call, icai_rows rows, icai_detail detail);

/* Replaces an implicit covariance by the matrix or its root. */
void icai_form_covariance(icai_call *call, icai_column_stats *stats);

/* Each cluster's standardized moments. Without a rule they are those of `stats`, which must then
 * have more than the variances. */
const icai_moments *icai_moments_by_rule(icai_call *call, icai_column_stats *stats,
                                         const icai_rule *rule);

#endif
