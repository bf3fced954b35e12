#include "pass/excerpt.h"

#include "core/ranks.h"
#include "linalg/dense.h"

/* The 4,480 rows fix a correlation between innovations to 0.015. */
constexpr int64_t MOST_STRETCHES = 10;

/* Of the excerpt's mean weight. A lighter row has next to no say in a fit. */
constexpr double LEAST_WEIGHT = 0.02;

typedef struct excerpting {
    const icai_signal *signal;
    icai_mat matrix; /* from r to y */
    icai_excerpt excerpt;
    int64_t period; /* from one stretch's first row to the next one's */
} excerpting;

static bool meets_a_stretch(const void *shared, int64_t first, int64_t count)
{
    const excerpting *job = shared;
    int64_t place = (job->signal->part.rows->first + first) % job->period;
    return place < ICAI_TILE || place + count > job->period;
}

static bool copy_tile(const void *shared, const icai_tile *tile)
{
    const excerpting *job = shared;
    const icai_signal *signal = job->signal;
    int64_t outputs = job->matrix.rows, first = signal->part.rows->first + tile->first;
    double *y = tile->scratch, *rest = ICAI_COLUMN(y, outputs + 1);
    memcpy(ICAI_COLUMN(y, outputs), icai_part_weights(&signal->part, tile, rest),
           (size_t)tile->rows * sizeof *y);
    icai_project(tile, job->matrix, (icai_frame){signal->center.values, signal->scale.values},
                 nullptr, rest, y);
    for (int64_t j = 0, count; j < tile->count; j += count) {
        int64_t stretch = (first + j) / job->period, place = (first + j) % job->period;
        bool wanted = place < ICAI_TILE && stretch < job->excerpt.stretches;
        count = icai_min(tile->count - j, (wanted ? ICAI_TILE : job->period) - place);
        for (int64_t col = 0; wanted && col <= outputs; col++)
            memcpy(icai_in_stretch(&job->excerpt, stretch, col) + place, ICAI_COLUMN(y, col) + j,
                   (size_t)count * sizeof *y);
    }
    return true;
}

/* A row for each stretch. */
static icai_mat column_of(const icai_excerpt *excerpt, int64_t col)
{
    return (icai_mat){icai_in_stretch(excerpt, 0, col), excerpt->stretches, ICAI_TILE,
                      (excerpt->outputs + 1) * ICAI_TILE, 1};
}

/* Turns the weights into marks, and centres the outputs on the marked rows. */
static void count_equally(const icai_kernels *kernels, const icai_excerpt *excerpt)
{
    icai_mat counted = column_of(excerpt, excerpt->outputs);
    double least = LEAST_WEIGHT * icai_sum(counted) / (double)(counted.rows * counted.cols);
    for (int64_t s = 0; s < counted.rows; s++)
        for (int64_t j = 0; j < counted.cols; j++)
            ICAI_AT(counted, s, j) = ICAI_AT(counted, s, j) > least;
    double rows = icai_sum(counted);
    for (int64_t col = 0; rows > 0 && col < excerpt->outputs; col++) {
        icai_power_sums sums = {};
        for (int64_t s = 0; s < excerpt->stretches; s++)
            kernels->powers(icai_in_stretch(excerpt, s, col), 1, (icai_frame){},
                            icai_counted_in(excerpt, s), ICAI_TILE, false, &sums);
        for (int64_t s = 0; s < excerpt->stretches; s++)
            kernels->center(icai_in_stretch(excerpt, s, col), 1,
                            (icai_frame){.center = &(double){sums.first / rows}},
                            icai_counted_in(excerpt, s), ICAI_TILE,
                            icai_in_stretch(excerpt, s, col));
    }
}

icai_excerpt icai_excerpt_of(icai_call *call, const icai_signal *signal, icai_mat w)
{
    icai_rows *rows = signal->part.rows;
    int64_t stretches = icai_min(MOST_STRETCHES, icai_divide_up(rows->total, ICAI_TILE));
    int64_t size = stretches * (w.rows + 1) * ICAI_TILE;
    excerpting job = {signal,
                      icai_product(call, w, signal->whitener),
                      {stretches, w.rows, ICAI_NEW(call, double, size)},
                      icai_max(ICAI_TILE, rows->total / stretches)};
    const icai_rule *rule = signal->part.rule;
    int64_t rest = icai_max(icai_projection_scratch(job.matrix.cols), icai_rule_scratch(rule));
    icai_run_pass(call, rows,
                  &(icai_pass){copy_tile, &job, .scratch = w.rows + 1 + rest,
                               .access = icai_rule_access(rule), .wants = meets_a_stretch});
    icai_sum_over_ranks(call, job.excerpt.values, size);
    count_equally(icai_kernels_for(call->ctx, ICA_FLOAT64), &job.excerpt);
    return job.excerpt;
}
