#include "model/cluster_stats.h"

#include "model/affine.h"
#include "model/outliers.h"
#include "pass/screening.h"

icai_cluster_stats icai_stats_in_cluster(icai_call *call, const ica_model *model, int64_t cluster,
                                         icai_rows rows)
{
    const icai_rule *rule = icai_rule_of(call, model, rows.table.y.cols > 0);
    icai_mat unmixing = icai_source_map(call, model, &model->clusters[cluster]).matrix;
    icai_detail detail =
        rule ? ICAI_VARIANCES : icai_detail_for_products(unmixing.rows, icai_width(&rows));
    icai_column_stats *all =
        icai_stats_within(call, icai_stats_of_rows(call, rows, detail), icai_fence_of(call, model));
    const icai_moments *moments = &icai_moments_by_rule(call, all, rule)[cluster];
    icai_mat deviations = icai_col_range(all->deviations, 0, unmixing.cols);
    return (icai_cluster_stats){all,
                                {&all->rows, rule, cluster},
                                moments,
                                icai_scale_rows_cols(call, ICAI_NONE, unmixing, deviations)};
}
