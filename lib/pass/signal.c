#include "pass/signal.h"

#include "core/ranks.h"
#include "linalg/dense.h"

#include <math.h>

/* How far a whitener may magnify float32's rounding before the tiles must hold z. The true
 * residual stops at 4e-7 for 12, 2e-6 for 100 and 1.4e-5 for 900, past the default tolerance. */
constexpr double MOST_MAGNIFICATION = 30;

/* A row this light could only overflow a float32. */
constexpr double LEAST_WEIGHT = 1e-25;

/* As many passes as easy data needs once a sample is solved, so it is spared the copy's memory.
 * On 32 columns the time is within 5% from 0 to 12. */
enum { PASSES_WORTH_A_CACHE = 4 };

icai_signal icai_signal_of(icai_part part, icai_mat center, icai_mat scale, icai_mat whitener,
                           double effective)
{
    return (icai_signal){part, center, scale, whitener, effective, ICA_FLOAT64, .weighted = true};
}

static bool is_single(const icai_signal *signal)
{
    return signal->precision == ICA_FLOAT32;
}

/* Tiles of r would then be too large for the cache, and dearer to score than tiles of z. */
static bool is_much_narrower(const icai_signal *signal)
{
    icai_mat whitener = signal->whitener;
    return whitener.cols > 2 * icai_max(ICAI_PANEL, whitener.rows) && whitener.col_stride == 1;
}

/* From r to a tile's values; absent if they are r. */
static icai_mat projection_of(const icai_signal *signal)
{
    return is_single(signal)          ? signal->to_tile
           : is_much_narrower(signal) ? signal->whitener
                                      : ICAI_NONE;
}

static int64_t tile_width(const icai_signal *signal)
{
    icai_mat projection = projection_of(signal);
    return projection.values ? projection.rows : signal->scale.cols;
}

/* With a last column for the weights, if they vary. */
static int64_t cached_tile_size(const icai_signal *signal)
{
    return (tile_width(signal) + signal->weighted) * ICAI_TILE;
}

/* With the 4, that is 3 to 11 times the residual that float32 was seen to leave. */
double icai_magnification(icai_mat a)
{
    double longest = 0;
    for (int64_t i = 0; i < a.rows; i++)
        longest = fmax(longest, icai_dot(icai_row(a, i), icai_row(a, i)));
    return 1 + sqrt(longest / (double)a.cols) / 4;
}

void icai_prepare_signal(icai_call *call, icai_signal *signal, bool nearly_solved)
{
    const icai_rows *rows = signal->part.rows;
    signal->weighted = signal->masked || signal->part.rule || rows->table.weights.cols > 0 ||
                       rows->weight_factor != 1;
    const icai_setting *precision = &call->options->precision;
    bool tiny = rows->total <= ICAI_TILE && signal->scale.cols <= ICAI_STRIP;
    if (precision->automatic ? tiny : icai_is(precision, "float64"))
        return;
    signal->precision = ICA_FLOAT32;
    icai_mat whitener = signal->whitener;
    if (whitener.rows == whitener.cols && icai_magnification(whitener) <= MOST_MAGNIFICATION)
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

icai_mat icai_tile_to_signal(const icai_signal *signal)
{
    return is_single(signal)          ? signal->from_tile
           : is_much_narrower(signal) ? ICAI_NONE
                                      : signal->whitener;
}

icai_mat icai_from_tile(icai_call *call, const icai_signal *signal, icai_mat w)
{
    icai_mat to_signal = icai_tile_to_signal(signal);
    return to_signal.values ? icai_product(call, w, to_signal) : icai_copy(call, w);
}

const void *icai_in_precision(icai_call *call, const icai_signal *signal, icai_mat dense)
{
    if (!is_single(signal))
        return dense.values;
    float *values = icai_raw_scratch(call, dense.rows * dense.cols, sizeof *values);
    for (int64_t i = 0; i < dense.rows * dense.cols; i++)
        values[i] = (float)dense.values[i];
    return values;
}

void icai_widen_weights(const icai_signal_tile *in, double *out)
{
    int64_t rows = in->tile->rows, count = in->tile->count;
    if (!in->weights)
        for (int64_t j = 0; j < rows; j++)
            out[j] = j < count;
    else if (in->kernels->size == sizeof(float))
        for (int64_t j = 0; j < rows; j++)
            out[j] = ((const float *)in->weights)[j];
    else
        memcpy(out, in->weights, (size_t)rows * sizeof *out);
}

/* The sums are the weight, then the job's own. */
typedef struct visiting {
    const icai_signal *signal;
    const icai_signal_pass *pass;
    const icai_kernels *kernels; /* of the pass's precision */
    int64_t inputs;
    bool caching;
} visiting;

/* Fills `out` with the inputs and the weights. Rows that do not count become zeros, which add to no
 * contrast's sum, so equal weights need no column. */
static void fill_tile(const visiting *job, const icai_tile *tile, double *scratch, void *out)
{
    const icai_signal *signal = job->signal;
    int64_t width = signal->scale.cols;
    icai_frame frame = {signal->center.values, signal->scale.values};
    double *mask = scratch, *r = ICAI_COLUMN(mask, 1),
           *z = ICAI_COLUMN(r, icai_projection_scratch(width));
    const double *weights = icai_part_weights(&signal->part, tile, r);
    tile->sums[0] += tile->kernels->total(weights, tile->rows);
    if (signal->weighted) {
        job->kernels->center(weights, 1, (icai_frame){}, nullptr, tile->rows,
                             icai_column_in(job->kernels, out, job->inputs));
        for (int64_t j = 0; j < tile->rows; j++)
            mask[j] = weights[j] > LEAST_WEIGHT;
        weights = mask;
    }
    icai_mat projection = projection_of(signal);
    if (!projection.values) {
        job->kernels->center(tile->values, width, frame, weights, tile->rows, out);
        return;
    }
    icai_project(tile, projection, frame, weights, r, z);
    job->kernels->center(z, job->inputs, (icai_frame){}, nullptr, tile->rows, out);
}

static bool visit_tile(const void *shared, const icai_tile *tile)
{
    const visiting *job = shared;
    const icai_signal *signal = job->signal;
    void *values = tile->scratch;
    double *rest = ICAI_COLUMN(tile->scratch, job->inputs + 1);
    if (job->caching)
        values = signal->cache + tile->first / ICAI_TILE * cached_tile_size(signal);
    if (tile->values)
        fill_tile(job, tile, rest, values);
    const void *weights =
        signal->weighted ? icai_column_in(job->kernels, values, job->inputs) : nullptr;
    job->pass->visit(job->pass->job, &(icai_signal_tile){tile, job->kernels, values, weights, rest,
                                                         tile->sums + 1});
    return true;
}

static bool is_middle_tile(const void *shared, int64_t first, int64_t)
{
    int64_t step = ((const visiting *)shared)->pass->tile_step;
    return first / ICAI_TILE % step == step / 2;
}

double *icai_run_signal_pass(icai_call *call, icai_signal *signal, const icai_signal_pass *pass)
{
    bool single = is_single(signal), from_cache = single && signal->cached;
    int64_t inputs = tile_width(signal);
    visiting job = {signal, pass, icai_kernels_for(call->ctx, signal->precision), inputs,
                    single && signal->cache &&
                        (pass->tile_step > 1 ? signal->cached : signal->passes_before_cache <= 0)};
    int64_t filling = 1 + icai_max(icai_projection_scratch(signal->scale.cols) + inputs,
                                   icai_rule_scratch(signal->part.rule));
    icai_pass whole = {visit_tile,
                       &job,
                       .sums = 1 + pass->sums,
                       .scratch = inputs + 1 + icai_max(pass->scratch, from_cache ? 0 : filling),
                       .work = pass->work,
                       .access = projection_of(signal).values ? icai_rule_access(signal->part.rule)
                                                              : ICAI_WHOLE,
                       .batch = pass->batch,
                       .batches = pass->batches,
                       .wants = pass->tile_step > 1 ? is_middle_tile : nullptr,
                       .copy = from_cache ? signal->cache : nullptr,
                       .copy_row_bytes = (inputs + signal->weighted) * (int64_t)sizeof(float)};
    double *sums = icai_run_pass(call, signal->part.rows, &whole);
    /* Ranks may differ in whether they keep a cache, but the first pass always loads on all. */
    if (signal->weight == 0 && !whole.wants)
        signal->weight = sums[0];
    signal->cached |= job.caching;
    signal->passes_before_cache--;
    double weight = signal->weight / (double)icai_max(1, pass->batches);
    icai_scale(icai_mat_over(sums + 1, 1, pass->sums), weight > 0 ? 1 / weight : 0);
    return sums + 1;
}
