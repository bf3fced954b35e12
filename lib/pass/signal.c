#include "pass/signal.h"

#include "core/ranks.h"
#include "linalg/dense.h"

#include <float.h>
#include <math.h>

/* How far a whitener may magnify float32's rounding before the tiles must hold z. The true
 * residual stops at 4e-7 for 12, 2e-6 for 100 and 1.4e-5 for 900, past the default tolerance. */
constexpr double MOST_MAGNIFICATION = 30;

/* A row this light could only overflow a float32. */
constexpr double LEAST_WEIGHT = 1e-25;

/* As many passes as easy data needs once a sample is solved, so it is spared the copy's memory.
 * On 32 columns the time is within 5% from 0 to 12. */
enum { PASSES_WORTH_A_CACHE = 4 };

/* Passes turn to double when the tolerance is near float32's noise and the residual nears it. At
 * a third or three times either factor, fits converge with the same count of operations. */
constexpr double TOLERANCE_IN_NOISES = 4;
constexpr double RESIDUAL_IN_NOISES = 32;

icai_signal icai_signal_of(icai_part part, icai_mat center, icai_mat scale, icai_mat whitener,
                           double effective)
{
    return (icai_signal){part, center, scale, whitener, effective, ICA_FLOAT64, .weighted = true};
}

static int64_t tile_width(const icai_signal *signal)
{
    return signal->to_tile.values ? signal->to_tile.rows : signal->scale.cols;
}

/* With a last column for the weights, if they vary. */
static int64_t cached_tile_size(const icai_signal *signal)
{
    return (tile_width(signal) + signal->weighted) * ICAI_TILE;
}

/* Rounding a matrix to float32 moves each entry of y's covariance by about this many roundings.
 * With the 4, that is 3 to 11 times the residual that float32 was seen to leave. */
static double magnification(icai_mat a)
{
    double longest = 0;
    for (int64_t i = 0; i < a.rows; i++)
        longest = fmax(longest, icai_dot(icai_row(a, i), icai_row(a, i)));
    return 1 + sqrt(longest / (double)a.cols) / 4;
}

void icai_prepare_signal(icai_call *call, icai_signal *signal, bool nearly_solved)
{
    const icai_rows *rows = signal->part.rows;
    signal->weighted =
        signal->part.rule || rows->table.weights.cols > 0 || rows->weight_factor != 1;
    const icai_setting *precision = &call->options->precision;
    bool tiny = rows->total <= ICAI_TILE && signal->scale.cols <= ICAI_STRIP;
    if (precision->automatic ? tiny : icai_is(precision, "float64"))
        return;
    signal->precision = ICA_FLOAT32;
    icai_mat whitener = signal->whitener;
    if (whitener.rows == whitener.cols && magnification(whitener) <= MOST_MAGNIFICATION)
        signal->from_tile = whitener;
    else
        signal->to_tile = icai_copy(call, whitener);
    int64_t size = icai_divide_up(rows->count, ICAI_TILE) * cached_tile_size(signal);
    if (icai_bulk_fits(call, (double)size * sizeof(float)))
        signal->cache = icai_bulk(call, size, sizeof(float));
    bool quick_to_fill =
        !signal->to_tile.values && !signal->part.rule && !rows->read && !rows->sampling;
    signal->passes_before_cache = quick_to_fill && nearly_solved ? PASSES_WORTH_A_CACHE : 0;
}

void icai_remap_signal(icai_call *call, icai_signal *signal, icai_mat map)
{
    signal->whitener = icai_product(call, map, signal->whitener);
    signal->from_tile = signal->from_tile.values ? icai_product(call, map, signal->from_tile) : map;
}

/* The sums are the weight, each output's contrast sums, `cross`, and any square matrix asked for.
 */
typedef struct scoring {
    const icai_signal *signal;
    icai_request request;
    const icai_kernels *kernels; /* of the pass's precision */
    bool single;
    bool caching;
    int64_t inputs;
    int64_t outputs;
    const void *matrix; /* from the tile to y */
} scoring;

enum { CONTRAST_SUMS = sizeof(icai_contrast_sums) / sizeof(double) };

static void *column_of(const scoring *job, void *tile, int64_t col)
{
    return (char *)tile + col * ICAI_TILE * job->kernels->size;
}

/* Fills `out` with the inputs and the weights. Rows that do not count become zeros, which add to no
 * sum, so equal weights need no column. */
static void fill_tile(const scoring *job, const icai_tile *tile, double *scratch, void *out)
{
    const icai_signal *signal = job->signal;
    int64_t width = signal->scale.cols;
    icai_frame frame = {signal->center.values, signal->scale.values};
    double *mask = scratch, *r = ICAI_COLUMN(mask, 1), *z = ICAI_COLUMN(r, width);
    const double *weights = icai_part_weights(&signal->part, tile, r);
    tile->sums[0] += tile->kernels->total(weights, tile->rows);
    if (signal->weighted) {
        job->kernels->center(weights, 1, (icai_frame){}, nullptr, tile->rows,
                             column_of(job, out, job->inputs));
        for (int64_t j = 0; j < tile->rows; j++)
            mask[j] = weights[j] > LEAST_WEIGHT;
        weights = mask;
    }
    if (!job->single || !signal->to_tile.values) {
        job->kernels->center(tile->values, width, frame, weights, tile->rows, out);
        return;
    }
    tile->kernels->center(tile->values, width, frame, weights, tile->rows, r);
    tile->kernels->combine(signal->to_tile.values, job->inputs, width, r, tile->rows, z,
                           tile->ahead);
    job->kernels->center(z, job->inputs, (icai_frame){}, nullptr, tile->rows, out);
}

/* Project, apply the nonlinearity and accumulate, all while the tile is in the cache. */
static bool score_tile(const void *shared, const icai_tile *tile)
{
    const scoring *job = shared;
    const icai_signal *signal = job->signal;
    const icai_kernels *kernels = job->kernels;
    int64_t inputs = job->inputs, outputs = job->outputs, rows = tile->rows;
    void *in = tile->scratch;
    double *rest = ICAI_COLUMN(tile->scratch, inputs + 1);
    if (job->caching)
        in = signal->cache + tile->first / ICAI_TILE * cached_tile_size(signal);
    if (tile->values)
        fill_tile(job, tile, rest, in);

    const void *weights = signal->weighted ? column_of(job, in, inputs) : nullptr;
    bool square = job->request.curvature || job->request.products;
    void *y = rest, *scores = square ? column_of(job, y, outputs) : y;
    void *derivatives = job->request.curvature ? column_of(job, y, 2 * outputs) : nullptr;
    icai_contrast_sums *sums = (icai_contrast_sums *)(tile->sums + 1);
    double *cross = (double *)(sums + 2 * outputs), *square_sums = cross + outputs * inputs;

    kernels->combine(job->matrix, outputs, inputs, in, rows, y, tile->ahead);
    kernels->contrast(job->request.contrast, y, outputs, weights, rows, scores, derivatives, sums,
                      tile->ahead);
    kernels->cross(scores, outputs, in, inputs, rows, cross, tile->ahead);
    if (job->request.products && weights)
        kernels->contrast(job->request.contrast, y, outputs, nullptr, rows, y, nullptr,
                          sums + outputs, tile->ahead);
    if (square)
        kernels->cross(derivatives ? derivatives : scores, outputs,
                       derivatives || weights ? y : scores, outputs, rows, square_sums,
                       tile->ahead);
    return true;
}

static const void *in_precision(icai_call *call, icai_mat dense, bool single)
{
    if (!single)
        return dense.values;
    float *values = icai_raw_scratch(call, dense.rows * dense.cols, sizeof *values);
    for (int64_t i = 0; i < dense.rows * dense.cols; i++)
        values[i] = (float)dense.values[i];
    return values;
}

static double *run_scoring(icai_call *call, icai_signal *signal, const scoring *job)
{
    int64_t inputs = job->inputs, outputs = job->outputs;
    int64_t square = job->request.curvature || job->request.products ? outputs * outputs : 0;
    bool from_cache = job->single && signal->cached;
    int64_t filling =
        1 + icai_max(signal->scale.cols + inputs, icai_rule_scratch(signal->part.rule));
    icai_pass pass = {score_tile,
                      job,
                      .sums = 1 + outputs * (2 * CONTRAST_SUMS + inputs) + square,
                      .scratch = inputs + 1 + icai_max(3 * outputs, from_cache ? 0 : filling),
                      .work = outputs * (2 * inputs + 24) + square,
                      .copy = from_cache ? signal->cache : nullptr,
                      .copy_row_bytes = (inputs + signal->weighted) * (int64_t)sizeof(float)};
    double *sums = icai_run_pass(call, signal->part.rows, &pass);
    /* Ranks may differ in whether they keep a cache, but the first pass always loads on all. */
    if (signal->weight == 0)
        signal->weight = sums[0];
    signal->cached |= job->caching;
    signal->passes_before_cache--;
    return sums;
}

icai_scores icai_score(icai_call *call, icai_signal *signal, icai_mat w, icai_request request)
{
    bool single = signal->precision == ICA_FLOAT32;
    icai_mat to_signal = single ? signal->from_tile : signal->whitener;
    icai_mat matrix = to_signal.values ? icai_product(call, w, to_signal) : icai_copy(call, w);
    scoring job = {signal,
                   request,
                   icai_kernels_for(call->ctx, signal->precision),
                   single,
                   single && signal->cache && signal->passes_before_cache <= 0,
                   matrix.cols,
                   matrix.rows,
                   in_precision(call, matrix, single)};
    double *totals = run_scoring(call, signal, &job),
           unit = signal->weight > 0 ? 1 / signal->weight : 0;

    int64_t outputs = matrix.rows;
    icai_mat sums = icai_mat_over(totals + 1, 2 * outputs, CONTRAST_SUMS);
    icai_mat cross = icai_mat_over(sums.values + sums.rows * sums.cols, outputs, matrix.cols);
    icai_mat square = icai_mat_over(cross.values + cross.rows * cross.cols, outputs, outputs);
    icai_mat means = icai_scaled(call, icai_transposed(icai_row_range(sums, 0, outputs)), unit);
    icai_scale(cross, unit);
    icai_mat against = request.against_signal ? to_signal : matrix;
    icai_scores scores = {icai_row(means, 0), icai_row(means, 1), icai_row(means, 2),
                          .cross = against.values ? icai_product_t(call, cross, against) : cross};
    for (int64_t i = 0; i < outputs; i++)
        scores.derivative.values[i] += icai_derivative_at_zero(request.contrast);
    if (request.curvature || request.products) {
        icai_scale(square, unit);
        *(request.curvature ? &scores.curvature : &scores.products) = square;
    }
    scores.noise = (single ? FLT_EPSILON : DBL_EPSILON) * icai_largest_magnitude(scores.cross) *
                   magnification(matrix);
    return scores;
}

bool icai_has_converged(icai_call *call, icai_signal *signal, double residual, double noise,
                        double tolerance)
{
    if (!call->options->precision.automatic)
        return residual <= tolerance && tolerance > 0;
    if (tolerance < TOLERANCE_IN_NOISES * noise && residual < RESIDUAL_IN_NOISES * noise)
        signal->precision = ICA_FLOAT64;
    return residual + noise <= tolerance && tolerance > 0;
}
