#include "pass/score.h"

#include "linalg/dense.h"

#include <float.h>

/* Passes turn to double when the tolerance is near float32's noise and the residual nears it. At
 * a third or three times either factor, fits converge with the same count of operations. */
constexpr double TOLERANCE_IN_NOISES = 4;
constexpr double RESIDUAL_IN_NOISES = 32;

/* The sums are each output's contrast sums, `cross`, and any square matrix asked for. */
typedef struct scoring {
    icai_request request;
    int64_t inputs;
    int64_t outputs;
    const void *matrix; /* from the tile to y */
} scoring;

enum { CONTRAST_SUMS = sizeof(icai_contrast_sums) / sizeof(double) };

/* From here the projection fills the first cache, and the other kernels last long enough to fetch
 * the next tile. That is 7% faster at 64 inputs, and 2% slower at 32. */
constexpr int64_t MANY_INPUTS = 48;

/* Project, apply the nonlinearity and accumulate, all while the tile is in the cache. */
static void score_tile(const void *shared, const icai_signal_tile *in)
{
    const scoring *job = shared;
    const icai_kernels *kernels = in->kernels;
    icai_lookahead *ahead = in->tile->ahead;
    int64_t inputs = job->inputs, outputs = job->outputs, rows = in->tile->rows;
    bool square = job->request.curvature || job->request.products;
    void *y = in->scratch, *scores = square ? icai_column_in(kernels, y, outputs) : y;
    void *derivatives = job->request.curvature ? icai_column_in(kernels, y, 2 * outputs) : nullptr;
    icai_contrast_sums *sums = (icai_contrast_sums *)in->sums;
    double *cross = (double *)(sums + 2 * outputs), *square_sums = cross + outputs * inputs;

    kernels->combine(job->matrix, outputs, inputs, in->values, rows, y,
                     inputs < MANY_INPUTS ? ahead : &(icai_lookahead){});
    kernels->contrast(job->request.contrast, y, outputs, in->weights, rows, scores, derivatives,
                      sums, ahead);
    kernels->cross(scores, outputs, in->values, inputs, rows, cross, ahead);
    if (job->request.products && in->weights)
        kernels->contrast(job->request.contrast, y, outputs, nullptr, rows, y, nullptr,
                          sums + outputs, ahead);
    if (square)
        kernels->cross(derivatives ? derivatives : scores, outputs,
                       derivatives || in->weights ? y : scores, outputs, rows, square_sums, ahead);
}

icai_scores icai_score(icai_call *call, icai_signal *signal, icai_mat w, icai_request request)
{
    icai_mat matrix = icai_from_tile(call, signal, w);
    int64_t inputs = matrix.cols, outputs = matrix.rows;
    int64_t squares = request.curvature || request.products ? outputs * outputs : 0;
    scoring job = {request, inputs, outputs, icai_in_precision(call, signal, matrix)};
    icai_signal_pass pass = {score_tile,
                             &job,
                             .sums = outputs * (2 * CONTRAST_SUMS + inputs) + squares,
                             .scratch = 3 * outputs,
                             .work = outputs * (2 * inputs + 24) + squares,
                             .batch = request.batch,
                             .batches = request.batches};
    icai_mat sums =
        icai_mat_over(icai_run_signal_pass(call, signal, &pass), 2 * outputs, CONTRAST_SUMS);
    icai_mat cross = icai_mat_over(sums.values + sums.rows * sums.cols, outputs, inputs);
    icai_mat square = icai_mat_over(cross.values + cross.rows * cross.cols, outputs, outputs);
    icai_mat means = icai_copy(call, icai_transposed(icai_row_range(sums, 0, outputs)));
    icai_mat against = request.against_signal ? icai_tile_to_signal(signal) : matrix;
    icai_scores scores = {icai_row(means, 0), icai_row(means, 1), icai_row(means, 2),
                          .cross = against.values ? icai_product_t(call, cross, against) : cross};
    for (int64_t i = 0; i < outputs; i++)
        scores.derivative.values[i] += icai_derivative_at_zero(request.contrast);
    if (squares > 0)
        *(request.curvature ? &scores.curvature : &scores.products) = square;
    scores.noise = (signal->precision == ICA_FLOAT32 ? FLT_EPSILON : DBL_EPSILON) *
                   icai_largest_magnitude(scores.cross) * icai_magnification(matrix);
    return scores;
}

void icai_fill_cache(icai_call *call, icai_signal *signal)
{
    icai_score(call, signal, icai_zeros(call, 1, signal->whitener.rows),
               (icai_request){.contrast = ICAI_VARIANCE});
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
