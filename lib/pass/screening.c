#include "pass/screening.h"

#include "pass/distant.h"
#include "pass/narrowing.h"

icai_column_stats *icai_stats_inside(icai_call *call, const icai_column_stats *all,
                                     const icai_fence *fence)
{
    icai_rows rows = all->rows;
    rows.weight_factor = 1;
    rows.fence = fence;
    icai_column_stats *stats = icai_stats_of_rows(call, rows, all->detail);
    stats->outliers.count = all->used - stats->used;
    return stats;
}

bool icai_leaves_out_a_few(icai_call *call, icai_column_stats *all, const icai_fence *fence)
{
    const icai_shells *shells = icai_count_shells(call, &all->rows, fence);
    double outside = 0;
    for (int64_t s = 0; s < ICAI_SHELLS; s++)
        outside += shells->rows[s];
    return outside > 0 && outside <= ICAI_MOST_DISTANT * (double)all->used;
}

icai_column_stats *icai_stats_within(icai_call *call, icai_column_stats *all,
                                     const icai_fence *fence)
{
    bool applies = fence && fence->center.cols <= icai_width(&all->rows) &&
                   !icai_is(&call->options->outliers, "keep");
    return applies && icai_leaves_out_a_few(call, all, fence) ? icai_stats_inside(call, all, fence)
                                                              : all;
}

static icai_suspects name_rows(icai_call *call, icai_column_stats *stats, icai_outsiders which)
{
    icai_mat stretches = icai_stretches_outside(call, &stats->rows, which.fence, which.most);
    return stretches.rows > 0 ? (icai_suspects){.stretches = stretches, .columns = which.columns}
                              : (icai_suspects){};
}

icai_column_stats *icai_set_aside(icai_call *call, icai_column_stats *stats, icai_outsiders which,
                                  bool may_leave_out)
{
    icai_suspects suspects = name_rows(call, stats, which);
    if (suspects.stretches.rows == 0)
        return stats;
    if (!may_leave_out || stats->rows.fence || icai_is(&call->options->outliers, "keep")) {
        stats->dominant = suspects;
        return stats;
    }
    icai_column_stats *kept = icai_stats_inside(call, stats, which.fence);
    suspects.count = kept->outliers.count;
    kept->outliers = suspects;
    return kept;
}

icai_column_stats *icai_reexamine(icai_call *call, icai_column_stats *stats,
                                  icai_structure structure, bool may_leave_out)
{
    if (stats->examined)
        return stats;
    stats->examined = true;
    icai_finding found = icai_examine_any_width(call, stats, structure);
    stats->distant = found.distant;
    return found.verdict == ICAI_SOUND
               ? stats
               : icai_set_aside(call, stats, found.suspects,
                                may_leave_out && found.verdict == ICAI_FAULTY);
}

static void require_variance(icai_call *call, const icai_column_stats *stats)
{
    if (stats->used < 2)
        icai_fail(call, ICA_ERR_DATA, "x has only 1 row (1 sample)%s, and a fit needs at least 2",
                  stats->rows.total > 1 ? " that counts" : "");
    const char *aside = stats->rows.fence ? " but for some outliers" : "";
    if (stats->varying_variables == 0)
        icai_fail(call, ICA_ERR_DATA, "x has no variance: every column is constant%s", aside);
    if (stats->criteria > 0 && stats->varying_criteria == 0)
        icai_fail(call, ICA_ERR_DATA, "y has no variance: every criterion is constant%s", aside);
}

icai_column_stats *icai_screened_stats(icai_call *call, icai_rows rows, icai_detail detail,
                                       icai_structure structure, const icai_fence *earlier)
{
    icai_column_stats *all = icai_stats_of_rows(call, rows, detail);
    icai_column_stats *stats = icai_stats_within(call, all, earlier);
    if (stats != all)
        stats->outliers.stretches =
            icai_stretches_outside(call, &all->rows, earlier, stats->outliers.count);
    if (stats->suspicious)
        stats = icai_reexamine(call, stats, structure, true);
    require_variance(call, stats);
    return stats;
}

icai_column_stats *icai_stats_of_data(icai_call *call, const ica_data *data, bool with_criteria,
                                      icai_detail detail)
{
    icai_rows rows = icai_rows_of_data(call, data, with_criteria);
    if (with_criteria && rows.table.y.cols == 0)
        icai_fail(call, ICA_ERR_ARGUMENT, "%s needs criteria, but the data has no y",
                  call->progress.stage);
    return icai_screened_stats(call, rows, detail, ICAI_GROUPS, nullptr);
}
