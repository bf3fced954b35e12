#include "pass/narrowing.h"

/* Twice what the bulk is measured on, since it passes over those that are constant in its sample.
 */
constexpr int64_t CANDIDATES = 512;

static icai_mat widened(icai_call *call, icai_mat narrow, const int64_t *columns, int64_t width)
{
    icai_mat wide = icai_zeros(call, narrow.rows, width);
    for (int64_t i = 0; i < narrow.rows; i++)
        for (int64_t j = 0; j < narrow.cols; j++)
            ICAI_AT(wide, i, columns[j]) = ICAI_AT(narrow, i, j);
    return wide;
}

static void widen(icai_call *call, icai_outsiders *rows, const int64_t *columns, int64_t width)
{
    const icai_fence *fence = rows->fence;
    if (!fence)
        return;
    rows->fence = icai_new_fence(call, widened(call, fence->center, columns, width),
                                 widened(call, fence->factors, columns, width),
                                 widened(call, fence->spared, columns, width), ICAI_NONE);
    rows->columns = widened(call, rows->columns, columns, width);
}

/* The bulk is measured on the columns with the heaviest tails in any case. */
icai_finding icai_examine_any_width(icai_call *call, icai_column_stats *stats,
                                    icai_structure structure)
{
    int64_t width = icai_width(&stats->rows);
    if (width <= CANDIDATES)
        return icai_examine_rows(call, stats, structure);
    const int64_t *columns = icai_descending_order(call, stats->fourths);
    icai_column_stats few = *stats;
    few.rows.chosen = columns;
    few.rows.chosen_count = CANDIDATES;
    few.detail = ICAI_VARIANCES;
    few.standardized =
        (icai_moments){1, 1, stats->standardized.mean, .variances = stats->standardized.variances};
    icai_mat *vectors[] = {&few.deviations,
                           &few.scale,
                           &few.precision,
                           &few.rounding,
                           &few.fourths,
                           &few.standardized.mean,
                           &few.standardized.variances};
    for (int64_t i = 0; i < ICAI_LENGTH(vectors); i++)
        *vectors[i] = icai_cols_in_order(call, *vectors[i], columns, CANDIDATES);
    icai_finding found = icai_examine_rows(call, &few, structure);
    widen(call, &found.suspects, columns, width);
    widen(call, &found.distant, columns, width);
    return found;
}
