#include "stages/projection/folds.h"

#include "model/predict.h"

#include <inttypes.h>

void icai_check_folds(icai_call *call, const icai_column_stats *stats, int64_t clusters)
{
    int64_t folds = call->options->folds.integer;
    if (folds == 1)
        icai_fail(call, ICA_ERR_OPTION,
                  "option folds cannot be 1: it takes 2 or more, or 0 for none");
    if (folds > 0 && (folds > stats->used ||
                      stats->used - icai_divide_up(stats->used, folds) < icai_max(2, clusters)))
        icai_fail(call, ICA_ERR_DATA,
                  "x has %" PRId64 " rows, which is too few for %" PRId64 " folds%s", stats->used,
                  folds, folds > stats->used ? "" : ": each must leave enough to fit");
}

static void subtract_errors(icai_call *call, const icai_column_stats *stats, const ica_model *model,
                            icai_rows *held_out, double share, icai_mat r2)
{
    icai_mat scale = icai_col_range(stats->scale, stats->variables, stats->criteria);
    icai_add(r2, -share, icai_prediction_errors(call, model, held_out, scale));
}

void icai_cross_validate(icai_call *call, const icai_column_stats *stats, ica_model *draft,
                         icai_global_fit_fn global, icai_local_fit_fn local)
{
    int64_t folds = call->options->folds.integer;
    if (folds == 0)
        return;
    /* A constant criterion has a variance of 0 here, and so an R squared of 0. */
    icai_mat variances =
        icai_col_range(stats->standardized.variances, stats->variables, stats->criteria);
    draft->global_held_out_r2 = icai_copy(call, variances);
    draft->held_out_r2 = local ? icai_copy(call, variances) : draft->global_held_out_r2;
    for (int64_t index = 0; index < folds; index++) {
        icai_mark mark = icai_here(call);
        icai_rows rows = stats->rows;
        rows.fold = (icai_fold){folds, index, .seed = rows.seed};
        rows.weight_factor = 1;
        icai_column_stats *seen =
            icai_stats_of_rows(call, rows, local ? ICAI_COVARIANCE : ICAI_COVARIANCE_OR_ROOT);
        if (seen->varying_variables == 0 || seen->used < draft->cluster_count)
            icai_fail(call, ICA_ERR_DATA,
                      "without fold %" PRId64 " of %" PRId64
                      ", x has too few rows or no variance; ask for other folds",
                      index, folds);
        rows = seen->rows;
        rows.fold.held_out = true;
        double share = 1 - seen->weight / stats->weight;
        if (seen->used < stats->used) {
            subtract_errors(call, stats, global(call, seen), &rows, share,
                            draft->global_held_out_r2);
            if (local)
                subtract_errors(call, stats, local(call, seen, draft->cluster_count), &rows, share,
                                draft->held_out_r2);
        }
        icai_rewind(call, mark);
    }
}
