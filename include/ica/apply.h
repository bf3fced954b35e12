/**
 * Applying a model to rows. Include <ica/ica.h>.
 *
 * Callers pass and get their own units, in either element type; the arithmetic is in double. The
 * last view of each function is its result, and must not overlap an input unless it says so. If a
 * call fails on a bad value, part of the result may have been written.
 *
 * `y` may be NULL wherever the model can do without it. Scratch does not grow with the rows. On up
 * to 256 rows, the functions that take `x` or `sources` start no thread and, once the context has
 * made the same call before, allocate nothing. They never call the BLAS.
 */
#ifndef ICA_APPLY_H
#define ICA_APPLY_H

#include "ica/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Projects rows onto one cluster's components.
 *
 * @param x        rows by variables.
 * @param y        rows by criteria; needed only if the model has a "criteria_unmixing" array.
 * @param sources  rows by the cluster's components.
 *
 * Takes O(rows * variables * components) time.
 * @since 1.0
 */
ICA_API ica_status ica_transform(ica_ctx *ctx, const ica_model *model, int64_t cluster,
                                 const ica_matrix *x, const ica_matrix *y,
                                 const ica_matrix *sources);

/**
 * Rebuilds rows from one cluster's sources: the centre, plus the mixing matrix times the sources,
 * plus the criteria's part if the model has one. What the projection discarded stays lost.
 * @since 1.0
 */
ICA_API ica_status ica_inverse_transform(ica_ctx *ctx, const ica_model *model, int64_t cluster,
                                         const ica_matrix *sources, const ica_matrix *y,
                                         const ica_matrix *x);

/**
 * Subtracts some of one cluster's components from rows, and keeps all else, including what the
 * projection discarded.
 *
 * @param components  `count` different indices.
 * @param cleaned     rows by variables. It may be the very same view as `x`.
 * @since 1.0
 */
ICA_API ica_status ica_remove_components(ica_ctx *ctx, const ica_model *model, int64_t cluster,
                                         const int64_t *components, int64_t count,
                                         const ica_matrix *x, const ica_matrix *y,
                                         const ica_matrix *cleaned);

/**
 * Gives each row's membership in each cluster; a row's memberships sum to 1.
 *
 * If the model was clustered with criteria and `y` is NULL, they come from x alone, through the
 * model's gate.
 *
 * @param memberships  rows by clusters.
 * @since 1.0
 */
ICA_API ica_status ica_memberships(ica_ctx *ctx, const ica_model *model, const ica_matrix *x,
                                   const ica_matrix *y, const ica_matrix *memberships);

/**
 * Gives the log of each row's probability density, in the units of x. With fewer components than
 * variables, it is the density of the row's projection onto the rows of the unmixing matrix.
 *
 * @param y                as for ica_transform().
 * @param log_likelihoods  rows by 1.
 * @return ICA_ERR_ARGUMENT unless the model has a "log_likelihood" array, as ica_amica() gives.
 * @since 1.1
 */
ICA_API ica_status ica_log_likelihood(ica_ctx *ctx, const ica_model *model, const ica_matrix *x,
                                      const ica_matrix *y, const ica_matrix *log_likelihoods);

/**
 * Predicts the criteria: each cluster's prediction, blended by the memberships from x alone.
 *
 * @param predictions  rows by criteria.
 * @return ICA_ERR_ARGUMENT unless the model began with ica_rpca() or ica_local_rpca().
 * @since 1.0
 */
ICA_API ica_status ica_predict(ica_ctx *ctx, const ica_model *model, const ica_matrix *x,
                               const ica_matrix *predictions);

/** As ica_predict(), by one cluster alone: for regimes that x cannot tell apart. @since 1.0 */
ICA_API ica_status ica_predict_cluster(ica_ctx *ctx, const ica_model *model, int64_t cluster,
                                       const ica_matrix *x, const ica_matrix *predictions);

/**
 * Correlates each column of `data` with each of one cluster's components, under the cluster's
 * weights. A column with no variance there has correlation 0.
 *
 * @param correlations  the columns of x, then any of y, by the cluster's components.
 * @param constant      as many rows by 1, or NULL. Set to 1 for a column that is constant over the
 *                      rows whose largest membership is this cluster, and to 0 for the others.
 *                      Tables show a dash for such a column.
 * @since 1.0
 */
ICA_API ica_status ica_correlations(ica_ctx *ctx, const ica_model *model, int64_t cluster,
                                    const ica_data *data, const ica_matrix *correlations,
                                    const ica_matrix *constant);

/**
 * How much less mutual information one cluster's sources have than the variables, in nats for each
 * row of `data`, under the cluster's weights. For any model; higher is better.
 *
 * It is log |det unmixing| + the variables' entropies - the sources' entropies, from histograms.
 * With fewer components than variables, compare only models that span the same subspace. If the fit
 * left out faults, rows like those do not count, here or in ica_correlations().
 * @since 1.1
 */
ICA_API ica_status ica_mutual_information_reduction(ica_ctx *ctx, const ica_model *model,
                                                    int64_t cluster, const ica_data *data,
                                                    double *nats);

/**
 * Gives E[s^4] - 3 for each column, where s is the column centred and scaled to variance 1, and E
 * is the weighted mean. A constant column gives 0.
 *
 * @param weights   rows by 1, such as one cluster's memberships; or NULL.
 * @param kurtosis  1 by columns.
 * @since 1.0
 */
ICA_API ica_status ica_fuzzy_kurtosis(ica_ctx *ctx, const ica_matrix *values,
                                      const ica_matrix *weights, const ica_matrix *kurtosis);

#ifdef __cplusplus
}
#endif

#endif
