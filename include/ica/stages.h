/**
 * The stages that fit models. Include <ica/ica.h>.
 *
 * In every model, each cluster's sources have mean 0 and variance 1 under the cluster's weights:
 * the row's weight times its membership, the latter raised to the `fuzzifier` if there is one.
 * Components are sorted by the variance that they explain (of the criteria, after either
 * regression-PCA), clusters by size, and the largest entry of each mixing column is positive,
 * unless `sign` says otherwise.
 *
 * A fit that ran but should not be trusted succeeds with flags: see ica_model_flags().
 * Costs are given for J rows, M columns, N components and C clusters.
 */
#ifndef ICA_STAGES_H
#define ICA_STAGES_H

#include "ica/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Whitens x: its principal components, scaled to variance 1. Ignores y.
 *
 * Options: `components`, `standardize`, `rank_tol`, `whitening`; for Oja's rule also `online`,
 * `oja_max_iter` and `oja_tol`. With `whitening=zca`, component i is the one that stays closest to
 * variable i, and is not sorted. Takes O(J M^2) time.
 * @since 1.0
 */
ICA_API ica_status ica_whiten(ica_ctx *ctx, const ica_data *data, ica_model **out);

/**
 * Regression-PCA: the combinations of x that best predict y. There are at most as many as criteria.
 *
 * Options: `components`, `ridge`, `folds`, `standardize`, `rank_tol`. Takes O(J M^2) time.
 * @since 1.0
 */
ICA_API ica_status ica_rpca(ica_ctx *ctx, const ica_data *data, ica_model **out);

/**
 * Fuzzy c-varieties: clusters x around lines, planes and so on, and whitens within each. With 0
 * components it is fuzzy c-means. Ignores y.
 *
 * Options: `clusters`, `components` (fewer than the variables), `standardize`, `fuzziness` or
 * `fuzzifier`, `initial_memberships` and the `cluster_` ones. An iteration takes O(J C M^2) time,
 * or O(J C M) with 0 components.
 * @since 1.0
 */
ICA_API ica_status ica_fcv(ica_ctx *ctx, const ica_data *data, ica_model **out);

/**
 * Fuzzy local regression-PCA: clusters the rows by how y depends on x, with a regression-PCA in
 * each cluster and a gate that gives memberships from x alone.
 *
 * Options: those of ica_rpca(), `clusters`, `objective`, `initial_memberships` and the `cluster_`
 * ones; for the paper's objective `alpha`, `fuzziness` and `terms`. An iteration takes O(J C M^2)
 * time.
 * @since 1.0
 */
ICA_API ica_status ica_local_rpca(ica_ctx *ctx, const ica_data *data, ica_model **out);

/**
 * Principal components of x that are uncorrelated with y: global, or local if `clusters` is
 * above 1.
 *
 * Options: those of ica_fcv(), and `residual`. After `residual=regress`, applying the model needs
 * y; after `residual=project`, which is global only, it does not.
 * @since 1.0
 */
ICA_API ica_status ica_residual_pca(ica_ctx *ctx, const ica_data *data, ica_model **out);

/**
 * Fast ICA; on a clustered base, Fuzzy Fast ICA in each cluster.
 *
 * Like every rotation, it centres and whitens the outputs of `base` again on `data`, keeps the
 * base's membership rule and names, and ignores the projection options. If `base` is NULL it begins
 * with ica_whiten(). Every rotation reads `max_iter`, `tol`, `restarts`, `initial_rotation`,
 * `precision`, `degree`, `consensus` and `sign`; and on a whitening, `components` if it is
 * `stable`.
 *
 * Options: `algorithm`, `contrast`, `logcosh_scale`. An iteration takes O(J N^2) time. It keeps one
 * float32 copy of a cluster's projected rows if `memory_limit` allows.
 * @since 1.0
 */
ICA_API ica_status ica_fastica(ica_ctx *ctx, const ica_data *data, const ica_model *base,
                               ica_model **out);

/**
 * Infomax: a rotation, as ica_fastica(), except that the sources are not forced to be uncorrelated.
 *
 * Option: `extended`.
 * @since 1.0
 */
ICA_API ica_status ica_infomax(ica_ctx *ctx, const ica_data *data, const ica_model *base,
                               ica_model **out);

/**
 * AMICA: a rotation, as ica_infomax(), that also fits each source's density, as a mixture of three
 * generalized Gaussians. The model then has a likelihood: see ica_log_likelihood().
 *
 * With `clusters` above 1 it fits a mixture of as many models, and each becomes a cluster. The base
 * must then have no criteria. A base that has several clusters keeps them, with one model in each.
 *
 * Options: `clusters`, `cluster_restarts`, `reject`, `reject_rounds`; for its start from Infomax,
 * `restarts` and `extended`. It stops when ten iterations together gain less than `tol` in
 * log-likelihood, for each row and component. An iteration takes O(J C N^2) time.
 * @since 1.1
 */
ICA_API ica_status ica_amica(ica_ctx *ctx, const ica_data *data, const ica_model *base,
                             ica_model **out);

/**
 * Nonlinear PCA: a rotation, as ica_fastica(), by the neural rule dW = f(y) (v' - f(y)' W).
 *
 * Options: `nonlinearity`, `online`.
 * @since 1.0
 */
ICA_API ica_status ica_nonlinear_pca(ica_ctx *ctx, const ica_data *data, const ica_model *base,
                                     ica_model **out);

/**
 * SOBI: a rotation, as ica_fastica(), to sources that differ in their spectra, even Gaussian ones.
 * The rows must be in time order, through the ranks too. A masked or dropped row keeps its place.
 *
 * Option: `lags`. For L lags it takes O(J L N^2) time, and O(L N^3) for each iteration.
 * @since 1.1
 */
ICA_API ica_status ica_sobi(ica_ctx *ctx, const ica_data *data, const ica_model *base,
                            ica_model **out);

/**
 * JADE: a rotation, as ica_fastica(), by joint diagonalisation of the fourth cumulants.
 *
 * It takes O(J N^4) time, and O(N^5) for each iteration, so it refuses more than 64 components.
 * @since 1.1
 */
ICA_API ica_status ica_jade(ica_ctx *ctx, const ica_data *data, const ica_model *base,
                            ica_model **out);

/** Whether a stage makes a model from rows alone, or rotates a base's components. @since 1.1 */
typedef enum ica_stage_kind { ICA_STAGE_PROJECTION = 1, ICA_STAGE_ROTATION = 2 } ica_stage_kind;

/** A stage's description. The library owns it, and later versions may append fields. @since 1.1 */
typedef struct ica_stage {
    const char *name; /**< Its function without the prefix: "local_rpca". */
    ica_stage_kind kind;
    int needs_criteria;
    const char *title;          /**< For people: "fuzzy local regression-PCA". */
    const char *const *options; /**< The key of every option that it reads, ended by NULL. */
} ica_stage;

/** Describes stage number `index`; NULL past the last. The order may change. @since 1.1 */
ICA_API const ica_stage *ica_stage_at(int64_t index);

/**
 * Runs the stage of this name. A rotation without a base begins with "whiten", and so reads that
 * stage's options too. Options that a stage does not read are ignored.
 *
 * @param base  NULL for a projection.
 * @since 1.1
 */
ICA_API ica_status ica_fit(ica_ctx *ctx, const char *stage, const ica_data *data,
                           const ica_model *base, ica_model **out);

/**
 * Runs the stages that made `previous` on new rows, starting from it. Each cluster keeps its place,
 * and each component the place and sign of the one that it is closest to, so that the two models
 * can be compared.
 *
 * The stages read the context's options, not the model's settings, except that the clusters, and
 * the components unless they are set, are as many as before. An imported model is refitted by
 * whitening and Fast ICA.
 * @since 1.1
 */
ICA_API ica_status ica_refit(ica_ctx *ctx, const ica_data *data, const ica_model *previous,
                             ica_model **out);

#ifdef __cplusplus
}
#endif

#endif
