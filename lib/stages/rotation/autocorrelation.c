#include "stages/rotation/autocorrelation.h"

#include "linalg/dense.h"
#include "pass/lagged.h"

#include <math.h>

/* Any one frequency has a correlation of at least cos(180 / (LAGS + 1) degrees) at one of them. */
enum { LAGS = 4 };

/* Correlations from this many rows of white noise have a deviation of 0.044. */
enum { TILES_SEEN = 4, ROWS_SEEN = 2 * ICAI_STRIP };

/* The inflation goes as the sum of the correlations' fourth powers, and this one's is 0.008. */
constexpr double SLIGHT_CORRELATION = 0.3;

/* Over 1 - correlation. A first-order autoregression needs 0.5; the rest allows for narrow bands.
 */
constexpr double INFLATION_ALLOWANCE = 32;

/* Lags grow by an eighth, from 8 to this. Rows beyond the second number add little precision. */
enum { LONGEST_LAG = 256, MOST_LAGS = 48, ROWS_FOR_LAGS = 8192 };

/* The correlations have died out if the longer half of the lags adds under this share. */
constexpr double DIED_OUT = 0.05;

/* The long-run variance is the mean power of the slowest cosines, of 1, 2, ... half-cycles over all
 * the rows. Bins of rows resolve them to within 2%. */
enum { BINS = 96, COSINES = 20 };

/* A regular wave has no power below its own frequency. Noise leaves under this share of the mean
 * power in the slower half of the cosines twice in 100. */
constexpr double SLOWER_HALF = 0.4;

/* Even a random walk is worth this many independent rows to a mean of log cosh. */
constexpr double ROWS_IF_SLOWEST = 8;

/* Half the covariance of y tanh y with y^2 for a Gaussian y, by quadrature. Taking that part off
 * leaves what fixing the variance does not remove. */
constexpr double QUADRATIC_PART = 0.4239;

typedef struct projection {
    const void *matrix; /* from the tile to y */
    int64_t inputs, outputs;
    const icai_part *part;
} projection;

static projection projection_of(icai_call *call, const icai_signal *signal, icai_mat w)
{
    icai_mat matrix = icai_from_tile(call, signal, w);
    return (projection){icai_in_precision(call, signal, matrix), matrix.cols, w.rows,
                        &signal->part};
}

/* The sums are, for each output, its products with itself at lags 0 to LAGS. */
static void add_lags(const void *shared, const icai_signal_tile *in)
{
    const projection *job = shared;
    const icai_kernels *kernels = in->kernels;
    int64_t rows = icai_min(in->tile->rows, ROWS_SEEN), size = kernels->size;
    char *later = (char *)in->scratch, *y = icai_column_in(kernels, later, LAGS + 1);
    kernels->combine(job->matrix, job->outputs, job->inputs, in->values, rows, y, in->tile->ahead);
    /* Other clusters' rows are noise of any size. */
    if (job->part->rule)
        kernels->contrast(ICAI_VARIANCE, y, job->outputs, in->weights, rows, y, nullptr,
                          (icai_contrast_sums *)(in->sums + job->outputs * (LAGS + 1)),
                          in->tile->ahead);
    for (int64_t i = 0; i < job->outputs; i++) {
        const char *own = icai_column_in(kernels, y, i);
        for (int64_t lag = 0; lag <= LAGS; lag++) {
            char *shifted = icai_column_in(kernels, later, lag);
            memcpy(shifted, own + lag * size, (size_t)((rows - lag) * size));
            memset(shifted + (rows - lag) * size, 0, (size_t)(lag * size));
        }
        kernels->cross(own, 1, later, LAGS + 1, rows, in->sums + i * (LAGS + 1), in->tile->ahead);
    }
}

static icai_mat lagged_products(icai_call *call, icai_signal *signal, icai_mat w, int64_t tile_step)
{
    projection job = projection_of(call, signal, w);
    int64_t each = LAGS + 1 + sizeof(icai_contrast_sums) / sizeof(double);
    icai_signal_pass pass = {add_lags, &job, w.rows * each, .scratch = LAGS + 1 + w.rows,
                             .tile_step = tile_step};
    return icai_mat_over(icai_run_signal_pass(call, signal, &pass), w.rows, LAGS + 1);
}

icai_mat icai_bound_inflation(icai_call *call, icai_signal *signal, icai_mat w)
{
    int64_t rows = signal->part.rows->total;
    icai_mat products = lagged_products(call, signal, w, rows / ICAI_TILE / TILES_SEEN);
    /* Those tiles may have been masked. */
    if (icai_sum(icai_col(products, 0)) == 0)
        products = lagged_products(call, signal, w, 1);
    icai_mat inflation = icai_filled(call, 1, w.rows, 1);
    double most = fmax(1, (double)rows / ROWS_IF_SLOWEST);
    for (int64_t i = 0; i < w.rows; i++) {
        double lagged = icai_largest_magnitude(icai_block(products, i, 1, 1, LAGS));
        double variance = ICAI_AT(products, i, 0);
        if (lagged > SLIGHT_CORRELATION * variance)
            inflation.values[i] =
                fmin(most, INFLATION_ALLOWANCE / (1 - fmin(1, lagged / variance)));
    }
    return inflation;
}

/* It is 1 / (1 - correlation) for two first-order autoregressions, and this allows twice that. */
double icai_pair_inflation(icai_mat bounds, int64_t i, int64_t j)
{
    return fmax(1, 2 * sqrt(bounds.values[i] * bounds.values[j]) / INFLATION_ALLOWANCE);
}

/* For one output, with weights w and h = y tanh y - QUADRATIC_PART y^2. */
typedef struct binned {
    double weight[BINS]; /* w */
    double value[BINS];  /* w h */
    double squares[3];   /* w^2 times 1, h and h^2 */
} binned;

static double value_at(const icai_kernels *kernels, const void *column, int64_t row)
{
    return kernels->size == sizeof(float) ? ((const float *)column)[row]
                                          : ((const double *)column)[row];
}

static void add_rows(const icai_signal_tile *in, const void *y, const void *tanh_y, int64_t first,
                     int64_t end, binned *sums, int64_t bin)
{
    double weight = 0, value = 0, squares[3] = {};
    for (int64_t j = first; j < end; j++) {
        double own = value_at(in->kernels, y, j);
        double w = in->weights ? value_at(in->kernels, in->weights, j) : own != 0;
        double wh = w * own * (value_at(in->kernels, tanh_y, j) - QUADRATIC_PART * own);
        weight += w;
        value += wh;
        squares[0] += w * w;
        squares[1] += w * wh;
        squares[2] += wh * wh;
    }
    sums->weight[bin] += weight;
    sums->value[bin] += value;
    for (int k = 0; k < 3; k++)
        sums->squares[k] += squares[k];
}

static void add_to_bins(const void *shared, const icai_signal_tile *in)
{
    const projection *job = shared;
    const icai_tile *tile = in->tile;
    void *tanh_y = in->scratch, *y = icai_column_in(in->kernels, tanh_y, 1);
    int64_t total = job->part->rows->total, first = job->part->rows->first + tile->first;
    in->kernels->combine(job->matrix, job->outputs, job->inputs, in->values, tile->rows, y,
                         tile->ahead);
    for (int64_t i = 0; i < job->outputs; i++) {
        void *own = icai_column_in(in->kernels, y, i);
        in->kernels->contrast(ICAI_LOGCOSH, own, 1, nullptr, tile->rows, tanh_y, nullptr,
                              &(icai_contrast_sums){}, tile->ahead);
        for (int64_t j = 0, end; j < tile->count; j = end) {
            int64_t bin = (first + j) * BINS / total;
            end = icai_min(tile->count, icai_divide_up((bin + 1) * total, BINS) - first);
            add_rows(in, own, tanh_y, j, end, (binned *)in->sums + i, bin);
        }
    }
}

/* Each has a mean square of 1. */
static icai_mat slowest_cosines(icai_call *call)
{
    icai_mat cosines = icai_zeros(call, COSINES, BINS);
    double wave[4 * BINS];
    for (int i = 0; i < 4 * BINS; i++)
        wave[i] = M_SQRT2 * cos(M_PI * i / (2 * BINS));
    for (int k = 0; k < COSINES; k++)
        for (int bin = 0; bin < BINS; bin++)
            ICAI_AT(cosines, k, bin) = wave[(k + 1) * (2 * bin + 1) % (4 * BINS)];
    return cosines;
}

/* The sums come divided by the whole weight, which the squares need once more. */
static double inflation_of(icai_call *call, binned *sums, icai_mat cosines, double whole_weight)
{
    icai_mat values = icai_mat_over(sums->value, 1, BINS);
    double mean = icai_sum(values);
    icai_add(values, -mean, icai_mat_over(sums->weight, 1, BINS));
    icai_mat all = icai_product_t(call, values, cosines),
             slower = icai_col_range(all, 0, COSINES / 2);
    double long_run =
        fmin(icai_dot(all, all), 2 * icai_dot(slower, slower) / SLOWER_HALF) / COSINES;
    double independent = sums->squares[2] + mean * (mean * sums->squares[0] - 2 * sums->squares[1]);
    return long_run * whole_weight / independent;
}

static icai_mat inflation_by_cosines(icai_call *call, icai_signal *signal, icai_mat w)
{
    projection job = projection_of(call, signal, w);
    icai_signal_pass pass = {add_to_bins, &job, w.rows * (int64_t)(sizeof(binned) / sizeof(double)),
                             .scratch = 1 + w.rows, .work = w.rows * (2 * job.inputs + 64)};
    binned *sums = (binned *)icai_run_signal_pass(call, signal, &pass);
    icai_mat cosines = slowest_cosines(call), inflation = icai_zeros(call, 1, w.rows);
    for (int64_t i = 0; i < w.rows; i++)
        inflation.values[i] = fmax(1, inflation_of(call, &sums[i], cosines, signal->weight));
    return inflation;
}

/* For a Gaussian process, it is the sum over all lags of the correlation's fourth power. This gives
 * 0 for an output whose correlations outlast the lags. */
static icai_mat inflation_by_lags(icai_call *call, const icai_signal *signal, icai_mat w)
{
    int64_t lags[MOST_LAGS] = {}, count = 1,
            longest = icai_min(LONGEST_LAG, signal->part.rows->total / 4);
    for (; lags[count - 1] < longest; count++)
        lags[count] = lags[count - 1] + icai_max(1, lags[count - 1] / 8);
    icai_mat covariances = icai_lagged_covariances(
        call, signal, w, (icai_lag_spec){lags, count, true, ROWS_FOR_LAGS, ICA_FLOAT32});
    icai_mat inflation = icai_zeros(call, 1, w.rows);
    for (int64_t i = 0; i < w.rows; i++) {
        double all = 1, late = 0;
        for (int64_t k = 1; k < count; k++) {
            double correlation = ICAI_AT(covariances, k, i) / ICAI_AT(covariances, 0, i);
            double part =
                2 * (double)(lags[k] - lags[k - 1]) * icai_square(icai_square(correlation));
            all += part;
            late += 2 * lags[k] > longest ? part : 0;
        }
        inflation.values[i] = late < DIED_OUT * all ? all : 0;
    }
    return inflation;
}

void icai_measure_inflation(icai_call *call, icai_signal *signal, icai_mat w, icai_mat marks,
                            icai_mat inflation)
{
    int64_t *slow = ICAI_NEW(call, int64_t, w.rows), count = 0, left = 0;
    for (int64_t i = 0; i < w.rows; i++)
        if (marks.values[i] > 0 && inflation.values[i] > 1)
            slow[count++] = i;
    if (count == 0)
        return;
    icai_mat found = inflation_by_lags(call, signal, icai_rows_in_order(call, w, slow, count));
    for (int64_t k = 0; k < count; k++) {
        if (found.values[k] > 0)
            inflation.values[slow[k]] = found.values[k];
        else
            slow[left++] = slow[k];
    }
    if (left == 0)
        return;
    found = inflation_by_cosines(call, signal, icai_rows_in_order(call, w, slow, left));
    for (int64_t k = 0; k < left; k++)
        inflation.values[slow[k]] = found.values[k];
}
