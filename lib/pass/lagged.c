#include "pass/lagged.h"

#include "core/ranks.h"
#include "linalg/dense.h"

/* Enough that a pause in a recording spoils only some of them. They are fewer if each would
 * otherwise be under the second number of times the longest lag, which then loses many pairs. */
constexpr int64_t STRETCHES = 8;
constexpr int64_t LAGS_EACH_STRETCH = 4;

/* They lie within so many rows, 6 seconds of audio, so that a long file is not read again for them.
 */
constexpr int64_t LONGEST_SPAN = 1 << 18;

/* The width of the kernel's block. */
enum { LAGS_AT_ONCE = 4 };

/* A tile's columns are the outputs times the root of each row's weight, and then that root. */
typedef struct lagging {
    const icai_signal *signal;
    icai_lag_spec spec;
    const icai_kernels *kernels; /* of the spec's precision */
    icai_mat matrix;             /* from r to y */
    int64_t columns;
    int64_t history;         /* the longest lag */
    int64_t stretch, period; /* a row counts if it is in the first `stretch` of its period */
    int64_t end;             /* and if it is before this one of the rank's */
    int64_t sums_each;       /* for each lag: the products, then the pairs' weight */
    icai_mat tail;           /* the columns of this rank's last `history` rows */
    icai_mat halo;           /* and of those before its first */
} lagging;

/* A thread's scratch. */
typedef struct layout {
    int64_t *window_end; /* the row after the last in the window */
    double *y;
    void *now, *then; /* y in the spec's precision, and the same some lag before */
    char *window;     /* for each column, `history` rows and then a tile's */
    double *rest;
} layout;

/* Those before the rest, which serves the rule and then r. */
static int64_t own_columns(const lagging *job)
{
    return 1 + LAGS_AT_ONCE + job->columns * (4 + icai_divide_up(job->history, ICAI_TILE));
}

static layout layout_of(const lagging *job, double *scratch)
{
    int64_t n = job->columns;
    return (layout){(int64_t *)scratch,
                    ICAI_COLUMN(scratch, 1),
                    ICAI_COLUMN(scratch, 1 + n),
                    ICAI_COLUMN(scratch, 1 + 2 * n),
                    (char *)ICAI_COLUMN(scratch, 1 + 3 * n + LAGS_AT_ONCE),
                    ICAI_COLUMN(scratch, own_columns(job))};
}

static bool meets_a_stretch(const void *shared, int64_t first, int64_t count)
{
    const lagging *job = shared;
    int64_t place = (job->signal->part.rows->first + first) % job->period;
    return first < job->end && (place < job->stretch || place + count > job->period);
}

static void fill_outputs(const lagging *job, const icai_tile *tile, const layout *own)
{
    const icai_signal *signal = job->signal;
    double *roots = ICAI_COLUMN(own->y, job->matrix.rows);
    tile->kernels->roots(icai_part_weights(&signal->part, tile, own->rest), tile->rows, roots);
    int64_t place = (signal->part.rows->first + tile->first) % job->period;
    for (int64_t j = 0; job->end < INT64_MAX && j < tile->rows; j++) {
        roots[j] = place < job->stretch && tile->first + j < job->end ? roots[j] : 0;
        place = place + 1 < job->period ? place + 1 : 0;
    }
    icai_project(tile, job->matrix, (icai_frame){signal->center.values, signal->scale.values},
                 roots, own->rest, own->y);
}

static bool meets_the_tail(const void *shared, int64_t first, int64_t count)
{
    const lagging *job = shared;
    return first + count > job->signal->part.rows->count - job->history;
}

static bool keep_tail(const void *shared, const icai_tile *tile)
{
    const lagging *job = shared;
    layout own = layout_of(job, tile->scratch);
    fill_outputs(job, tile, &own);
    int64_t offset = tile->first - (job->signal->part.rows->count - job->history);
    for (int64_t col = 0; col < job->columns; col++)
        for (int64_t j = icai_max(0, -offset); j < tile->count; j++)
            ICAI_AT(job->tail, col, offset + j) = ICAI_COLUMN(own.y, col)[j];
    return true;
}

/* The halo may reach through several ranks that have few rows. */
static void fill_halo(icai_call *call, lagging *job, int64_t scratch)
{
    int64_t size = job->columns * job->history, ranks = call->ranks.size;
    icai_mat tails = icai_zeros(call, ranks, size + 1);
    job->tail = icai_mat_over(&ICAI_AT(tails, call->ranks.rank, 0), job->columns, job->history);
    ICAI_AT(tails, call->ranks.rank, size) = (double)job->signal->part.rows->count;
    if (job->end > job->signal->part.rows->count - job->history)
        icai_run_pass(call, job->signal->part.rows,
                      &(icai_pass){keep_tail, job, .scratch = scratch,
                                   .access = icai_rule_access(job->signal->part.rule),
                                   .wants = meets_the_tail});
    icai_sum_over_ranks(call, tails.values, ranks * (size + 1));
    for (int64_t rank = call->ranks.rank - 1, missing = job->history; rank >= 0; rank--) {
        int64_t count = icai_min(missing, (int64_t)ICAI_AT(tails, rank, size));
        icai_mat tail = icai_mat_over(&ICAI_AT(tails, rank, 0), job->columns, job->history);
        missing -= count;
        icai_assign(icai_col_range(job->halo, missing, count),
                    icai_col_range(tail, job->history - count, count));
    }
}

/* Moves the window on to this tile. Rows that the thread was not given are in no stretch, or lie
 * further back than a lead-in. */
static void slide_window(const lagging *job, const icai_tile *tile, const layout *own)
{
    int64_t size = job->kernels->size, length = job->history + ICAI_TILE;
    int64_t moved = icai_min(tile->first + ICAI_TILE - *own->window_end, length);
    int64_t kept = icai_min(length - moved, job->history);
    for (int64_t col = 0; col < job->columns; col++) {
        char *column = own->window + col * length * size;
        memmove(column, column + moved * size, (size_t)(kept * size));
        memset(column + kept * size, 0, (size_t)((job->history - kept) * size));
        for (int64_t j = 0; j < job->halo.cols - tile->first; j++) {
            double value = ICAI_AT(job->halo, col, tile->first + j);
            if (job->spec.precision == ICA_FLOAT32)
                ((float *)column)[j] = (float)value;
            else
                ((double *)column)[j] = value;
        }
        memcpy(column + job->history * size, (char *)own->now + col * ICAI_TILE * size,
               (size_t)(tile->rows * size));
    }
    *own->window_end = tile->first + ICAI_TILE;
}

/* Copies a column as it was `lag` rows before to column `place` of `then`. */
static void shift(const lagging *job, const icai_tile *tile, const layout *own, int64_t col,
                  int64_t lag, int64_t place)
{
    int64_t size = job->kernels->size;
    memcpy(icai_column_in(job->kernels, own->then, place),
           own->window + (col * (job->history + ICAI_TILE) + job->history - lag) * size,
           (size_t)(tile->rows * size));
}

/* A column with itself, at several lags at once: a single product would leave the kernel idle. */
static void add_own_lags(const lagging *job, const icai_tile *tile, const layout *own, int64_t col)
{
    double *sums = tile->sums + job->sums_each - job->columns + col;
    for (int64_t first = 0; first < job->spec.count; first += LAGS_AT_ONCE) {
        int64_t count = icai_min(LAGS_AT_ONCE, job->spec.count - first);
        double products[LAGS_AT_ONCE] = {};
        for (int64_t k = 0; k < count; k++)
            shift(job, tile, own, col, job->spec.lags[first + k], k);
        job->kernels->cross(icai_column_in(job->kernels, own->now, col), 1, own->then, count,
                            tile->rows, products, tile->ahead);
        for (int64_t k = 0; k < count; k++)
            sums[(first + k) * job->sums_each] += products[k];
    }
}

static void add_lags(const lagging *job, const icai_tile *tile, const layout *own)
{
    int64_t outputs = job->matrix.rows;
    for (int64_t col = job->spec.diagonal ? 0 : outputs; col <= outputs; col++)
        add_own_lags(job, tile, own, col);
    for (int64_t k = 0; !job->spec.diagonal && k < job->spec.count; k++) {
        for (int64_t col = 0; col < outputs; col++)
            shift(job, tile, own, col, job->spec.lags[k], col);
        job->kernels->cross(own->now, outputs, own->then, outputs, tile->rows,
                            tile->sums + k * job->sums_each, tile->ahead);
    }
}

static bool lag_tile(const void *shared, const icai_tile *tile)
{
    const lagging *job = shared;
    layout own = layout_of(job, tile->scratch);
    fill_outputs(job, tile, &own);
    job->kernels->center(own.y, job->columns, (icai_frame){}, nullptr, tile->rows, own.now);
    slide_window(job, tile, &own);
    if (tile->sums)
        add_lags(job, tile, &own);
    return true;
}

icai_mat icai_lagged_covariances(icai_call *call, const icai_signal *signal, icai_mat w,
                                 icai_lag_spec spec)
{
    icai_rows *rows = signal->part.rows;
    int64_t products = spec.diagonal ? w.rows : w.rows * w.rows;
    lagging job = {signal,
                   spec,
                   icai_kernels_for(call->ctx, spec.precision),
                   icai_product(call, w, signal->whitener),
                   .columns = w.rows + 1,
                   .history = icai_max(1, spec.lags[spec.count - 1]),
                   .stretch = 1,
                   .period = 1,
                   .end = INT64_MAX,
                   .sums_each = products + 1};
    bool stretches = spec.most_rows > 0 && spec.most_rows < rows->total;
    if (stretches) {
        int64_t count =
            icai_max(1, icai_min(STRETCHES, spec.most_rows / (LAGS_EACH_STRETCH * job.history)));
        job.stretch = icai_divide_up(spec.most_rows, count);
        /* Whole tiles, so that a stretch meets as few as it can. */
        job.period = icai_max(job.stretch,
                              icai_min(rows->total, LONGEST_SPAN) / count / ICAI_TILE * ICAI_TILE);
        job.end = (count - 1) * job.period + job.stretch - rows->first;
    }
    icai_pass pass = {
        lag_tile,
        &job,
        .sums = spec.count * job.sums_each,
        .scratch = own_columns(&job) + icai_max(icai_projection_scratch(job.matrix.cols),
                                                icai_rule_scratch(signal->part.rule)),
        .work = (2 * w.rows * job.matrix.cols + spec.count * (products + 4 * w.rows)) *
                job.stretch / job.period,
        .access = icai_rule_access(signal->part.rule),
        .history = job.history,
        .enough = stretches ? icai_max(1, job.end) : 0,
        .wants = stretches ? meets_a_stretch : nullptr};
    if (call->ranks.size > 1) {
        job.halo = icai_zeros(call, job.columns, job.history);
        fill_halo(call, &job, pass.scratch);
    }
    icai_mat sums = icai_mat_over(icai_run_pass(call, rows, &pass), spec.count, job.sums_each);
    return icai_scale_rows_cols(call, icai_reciprocals(call, icai_col(sums, products)),
                                icai_col_range(sums, 0, products), ICAI_NONE);
}
