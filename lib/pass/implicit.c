#include "pass/implicit.h"

#include "linalg/dense.h"
#include "pass/pass.h"

/* Columns that are projected at a time. A strip of them fits in the first cache, and a tile's worth
 * in the second. */
constexpr int64_t PANEL = 128;

/* A map that is this near a span, beside its own size, is in it: 4500 roundings. */
constexpr double IN_SPAN = 1e-12;

/* The sums are the product, transposed, and then the weight. */
typedef struct multiplying {
    const icai_implicit *covariance;
    const icai_kernels *kernels; /* of the pass's precision */
    int64_t outputs;
    char *panels; /* the map, as one matrix without gaps for each panel */
    float *cache;
} multiplying;

static bool is_single(const icai_kernels *kernels)
{
    return kernels->size == sizeof(float);
}

static char *panels_of(icai_call *call, const icai_kernels *kernels, icai_mat map, int64_t width)
{
    void *panels = icai_scratch(call, map.rows * width, (size_t)kernels->size);
    for (int64_t first = 0; first < map.cols; first += PANEL)
        for (int64_t i = 0; i < map.rows; i++) {
            int64_t at = first * map.rows + i * icai_min(PANEL, width - first) - first;
            for (int64_t col = first; col < icai_min(first + PANEL, map.cols); col++)
                if (is_single(kernels))
                    ((float *)panels)[at + col] = (float)ICAI_AT(map, i, col);
                else
                    ((double *)panels)[at + col] = ICAI_AT(map, i, col);
        }
    return panels;
}

static void add_columns(const multiplying *job, const void *restrict part, int64_t rows,
                        void *restrict y)
{
    for (int64_t at = 0; at < job->outputs * ICAI_TILE; at += ICAI_TILE)
        if (is_single(job->kernels))
            for (int64_t j = at; j < at + rows; j++)
                ((float *)y)[j] += ((const float *)part)[j];
        else
            for (int64_t j = at; j < at + rows; j++)
                ((double *)y)[j] += ((const double *)part)[j];
}

/* With each row of r times the root of its weight, the sums are r' (r map'). */
static bool multiply_tile(const void *shared, const icai_tile *tile)
{
    const multiplying *job = shared;
    const icai_kernels *kernels = job->kernels;
    const icai_implicit *covariance = job->covariance;
    int64_t width = covariance->scale.cols, outputs = job->outputs;
    int64_t column_bytes = ICAI_TILE * kernels->size;
    double *roots = tile->scratch, *y = ICAI_COLUMN(roots, 1), *part = ICAI_COLUMN(y, outputs);
    char *r = job->cache                            ? (char *)(job->cache + tile->first * width)
              : tile->values && !is_single(kernels) ? (char *)tile->values
                                                    : (char *)ICAI_COLUMN(part, outputs);
    if (tile->values) {
        tile->sums[width * outputs] += tile->kernels->total(tile->weights, tile->rows);
        tile->kernels->roots(tile->weights, tile->rows, roots);
    }
    for (int64_t first = 0; first < width; first += PANEL) {
        int64_t cols = icai_min(PANEL, width - first);
        char *panel = r + first * column_bytes;
        if (tile->values)
            kernels->center(
                ICAI_COLUMN(tile->values, first), cols,
                (icai_frame){covariance->center.values + first, covariance->scale.values + first},
                roots, tile->rows, panel);
        icai_lookahead next = {panel + cols * column_bytes,
                               r + icai_min(first + 2 * PANEL, width) * column_bytes};
        kernels->combine(job->panels + first * outputs * kernels->size, outputs, cols, panel,
                         tile->rows, first == 0 ? y : part, &next);
        if (first > 0)
            add_columns(job, part, tile->rows, y);
    }
    kernels->cross(r, width, y, outputs, tile->rows, tile->sums, &(icai_lookahead){});
    return true;
}

static icai_mat multiply(icai_call *call, icai_rough_products *series, ica_type precision,
                         icai_mat map)
{
    int64_t width = series->covariance->scale.cols, outputs = map.rows;
    icai_mat product = icai_zeros(call, outputs, width);
    icai_mark mark = icai_here(call);
    const icai_kernels *kernels = icai_kernels_for(call->ctx, precision);
    multiplying job = {series->covariance, kernels, outputs, panels_of(call, kernels, map, width),
                       series->cache};
    int64_t converted = is_single(kernels) && !series->cache ? icai_divide_up(width, 2) : 0;
    icai_pass pass = {multiply_tile,
                      &job,
                      .sums = width * outputs + 1,
                      .scratch = 1 + 2 * outputs + converted,
                      .work = 4 * outputs * width,
                      .copy = series->weight > 0 ? series->cache : nullptr,
                      .copy_row_bytes = width * (int64_t)sizeof(float)};
    double *sums = icai_run_pass(call, series->covariance->rows, &pass);
    /* Ranks may differ in whether they keep a cache, but the first pass loads on all. */
    if (series->weight == 0)
        series->weight = sums[width * outputs];
    icai_add(product, 1 / series->weight, icai_transposed(icai_mat_over(sums, width, outputs)));
    icai_rewind(call, mark);
    return product;
}

icai_mat icai_implicit_product(icai_call *call, const icai_implicit *covariance, icai_mat map)
{
    if (covariance->white.values && map.cols == covariance->white.cols) {
        icai_mat shares = icai_product_t(call, map, covariance->white_product);
        icai_mark mark = icai_here(call);
        icai_mat rest = icai_product(call, shares, covariance->white);
        icai_add(rest, -1, map);
        bool in_span = true;
        for (int64_t i = 0; i < map.rows; i++)
            in_span &= icai_length(icai_row(rest, i)) <= IN_SPAN * icai_length(icai_row(map, i));
        icai_rewind(call, mark);
        if (in_span)
            return icai_product(call, shares, covariance->white_product);
    }
    return multiply(call, &(icai_rough_products){.covariance = covariance}, ICA_FLOAT64, map);
}

icai_rough_products icai_begin_rough_products(icai_call *call, const icai_implicit *covariance)
{
    int64_t size = icai_round_up(covariance->rows->count, ICAI_TILE) * covariance->scale.cols;
    bool fits = icai_bulk_fits(call, (double)size * sizeof(float));
    return (icai_rough_products){covariance,
                                 .cache = fits ? icai_bulk(call, size, sizeof(float)) : nullptr};
}

icai_mat icai_rough_product(icai_call *call, icai_rough_products *series, icai_mat map)
{
    return multiply(call, series, ICA_FLOAT32, map);
}
