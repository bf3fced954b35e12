/* Fuzzy kurtosis of any values. */
#include "core/run.h"
#include "core/view.h"
#include "pass/column_stats.h"

typedef struct request {
    const ica_matrix *values;
    const ica_matrix *weights;
    const ica_matrix *kurtosis;
} request;

static bool add_powers(const void *job, const icai_tile *tile)
{
    const icai_column_stats *stats = job;
    icai_frame frame = {stats->standardized.mean.values, stats->scale.values};
    tile->sums[0] += tile->kernels->total(tile->weights, tile->rows);
    ICAI_EACH_PANEL (panel, tile, 0, stats->variables)
        tile->kernels->powers(panel.values, panel.count, icai_frame_from(frame, panel.first),
                              tile->weights, tile->rows, true,
                              (icai_power_sums *)(tile->sums + 1) + panel.first);
    return true;
}

static void measure_kurtosis(icai_call *call, void *arguments)
{
    const request *asked = arguments;
    icai_table table;
    icai_require(
        call, icai_table_of(call->ctx, "values", asked->values, nullptr, asked->weights, &table));
    int64_t count = table.x.cols;
    icai_require(call, icai_check_output(call->ctx, "kurtosis", asked->kurtosis, 1, count));
    icai_column_stats *stats =
        icai_stats_of_rows(call, icai_rows_of_table(table, "values"), ICAI_VARIANCES);

    const double *sums =
        icai_run_pass(call, &stats->rows,
                      &(icai_pass){add_powers, stats, .sums = 1 + count * ICAI_POWERS,
                                   .work = 8 * count, .access = ICAI_BY_PANELS});
    const icai_power_sums *powers = (const icai_power_sums *)(sums + 1);
    icai_mat kurtosis = icai_zeros(call, 1, count);
    for (int64_t i = 0; i < count; i++)
        if (powers[i].second > 0)
            kurtosis.values[i] =
                powers[i].fourth / powers[i].second * (sums[0] / powers[i].second) - 3;
    icai_require(call, icai_copy_out(call->ctx, "kurtosis", kurtosis, asked->kurtosis));
}

ica_status ica_fuzzy_kurtosis(ica_ctx *ctx, const ica_matrix *values, const ica_matrix *weights,
                              const ica_matrix *kurtosis)
{
    return icai_run(ctx, "fuzzy_kurtosis", ICAI_LOCAL, measure_kurtosis,
                    &(request){values, weights, kurtosis});
}
