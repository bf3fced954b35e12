#include "pass/implicit.h"

#include "core/view.h"
#include "linalg/dense.h"
#include "pass/rule.h"

/* A map that is this near a span, beside its own size, is in it: 4500 roundings. */
constexpr double IN_SPAN = 1e-12;

/* The sums are the weight, and then the product, transposed. */
typedef struct multiplying {
    const icai_implicit *covariance;
    const icai_kernels *kernels; /* of the pass's precision */
    int64_t outputs;
    const char *map; /* in that precision, with every column */
    float *cache;
    ica_matrix out; /* for map R */
} multiplying;

/* In a tile's scratch. */
typedef struct layout {
    double *roots;
    double *y;
    double *panel;
} layout;

static layout layout_of(const multiplying *job, const icai_tile *tile)
{
    return (layout){tile->scratch, ICAI_COLUMN(tile->scratch, 1),
                    ICAI_COLUMN(tile->scratch, 1 + job->outputs)};
}

static int64_t width_of(const icai_implicit *covariance)
{
    return icai_width(covariance->rows);
}

static multiplying new_job(icai_call *call, const icai_implicit *covariance, ica_type precision,
                           icai_mat map)
{
    int64_t width = width_of(covariance), size = icai_type_size(precision);
    char *values = icai_scratch(call, map.rows * width, (size_t)size);
    icai_require(call,
                 icai_copy_out(call->ctx, "a map", map,
                               &(ica_matrix){values, map.rows, map.cols, width, 1, precision}));
    return (multiplying){covariance, icai_kernels_for(call->ctx, precision), map.rows,
                         .map = values};
}

static icai_pass pass_of(const multiplying *job, icai_visit_fn visit, int64_t sums)
{
    return (icai_pass){visit,
                       job,
                       .sums = sums,
                       .scratch = 1 + job->outputs + ICAI_PANEL,
                       .work = 4 * job->outputs * width_of(job->covariance),
                       .access = ICAI_BY_PANELS};
}

static void weigh_tile(const icai_tile *tile, double *roots)
{
    tile->sums[0] += tile->kernels->total(tile->weights, tile->rows);
    tile->kernels->roots(tile->weights, tile->rows, roots);
}

/* What a pass divides its sums by. A Gram matrix's roots have allowed for it. */
static double whole_weight(const icai_implicit *covariance, const double *sums)
{
    return covariance->roots.values ? 1 : sums[0];
}

static void center_columns(const multiplying *job, const icai_tile *tile, int64_t first,
                           int64_t count, void *out)
{
    const icai_implicit *covariance = job->covariance;
    const double *values = icai_panel_at(tile, first, first + count).values;
    icai_frame frame = {covariance->center.values, covariance->scale.values};
    if (covariance->roots.values)
        job->kernels->center_rows(values, count, icai_frame_from(frame, tile->first),
                                  covariance->roots.values + first, tile->rows, out);
    else
        job->kernels->center(values, count, icai_frame_from(frame, first),
                             layout_of(job, tile).roots, tile->rows, out);
}

static float *cached(const multiplying *job, const icai_tile *tile, int64_t col)
{
    return ICAI_COLUMN(job->cache + tile->first * width_of(job->covariance), col);
}

static icai_lookahead cached_after(const multiplying *job, const icai_tile *tile, int64_t first)
{
    int64_t end = icai_min(first + 2 * ICAI_PANEL, width_of(job->covariance));
    if (!job->cache || end <= first + ICAI_PANEL)
        return (icai_lookahead){};
    return (icai_lookahead){(char *)cached(job, tile, first + ICAI_PANEL),
                            (char *)cached(job, tile, end)};
}

/* y = the tile's part of R, times map'. */
static void project_tile(const multiplying *job, const icai_tile *tile)
{
    layout own = layout_of(job, tile);
    int64_t width = width_of(job->covariance), size = job->kernels->size;
    memset(own.y, 0, (size_t)(job->outputs * ICAI_TILE * size));
    for (int64_t first = 0; first < width; first += ICAI_PANEL) {
        int64_t count = icai_min(ICAI_PANEL, width - first);
        void *panel = job->cache ? (void *)cached(job, tile, first) : own.panel;
        if (tile->values)
            center_columns(job, tile, first, count, panel);
        icai_lookahead next = cached_after(job, tile, first);
        job->kernels->combine_more(job->map + first * size, width, job->outputs, count, panel,
                                   tile->rows, own.y, &next);
    }
}

static bool multiply_tile(const void *shared, const icai_tile *tile)
{
    const multiplying *job = shared;
    layout own = layout_of(job, tile);
    if (tile->values)
        weigh_tile(tile, own.roots);
    project_tile(job, tile);
    for (int64_t first = 0, width = width_of(job->covariance); first < width; first += ICAI_PANEL) {
        int64_t count = icai_min(ICAI_PANEL, width - first);
        if (!job->cache)
            center_columns(job, tile, first, count, own.panel);
        icai_lookahead next = cached_after(job, tile, first);
        job->kernels->cross(job->cache ? (void *)cached(job, tile, first) : own.panel, count, own.y,
                            job->outputs, tile->rows, tile->sums + 1 + first * job->outputs, &next);
    }
    return true;
}

static icai_mat multiply(icai_call *call, icai_rough_products *series, ica_type precision,
                         icai_mat map)
{
    int64_t width = width_of(series->covariance), outputs = map.rows;
    icai_mat product = icai_zeros(call, outputs, width);
    icai_mark mark = icai_here(call);
    multiplying job = new_job(call, series->covariance, precision, map);
    job.cache = series->cache;
    icai_pass pass = pass_of(&job, multiply_tile, 1 + width * outputs);
    pass.copy = series->weight > 0 ? series->cache : nullptr;
    pass.copy_row_bytes = width * (int64_t)sizeof(float);
    double *sums = icai_run_pass(call, series->covariance->rows, &pass);
    /* Ranks may differ in whether they keep a cache, but the first pass loads on all. */
    if (series->weight == 0)
        series->weight = whole_weight(series->covariance, sums);
    icai_add(product, 1 / series->weight, icai_transposed(icai_mat_over(sums + 1, width, outputs)));
    icai_rewind(call, mark);
    return product;
}

/* Aligned, and as long as the kernels will read. */
static icai_mat as_a_column(icai_call *call, icai_mat vector)
{
    icai_mat padded = icai_zeros(call, 1, icai_round_up(vector.cols, ICAI_STRIP));
    icai_assign(icai_col_range(padded, 0, vector.cols), vector);
    return padded;
}

/* Rows whose values have been screened, or are the library's own. */
static icai_rows *columns_as_rows(icai_call *call, ica_matrix x)
{
    icai_rows *rows = ICAI_NEW(call, icai_rows, 1);
    *rows = icai_rows_of_table(
        (icai_table){.x = {x.data, x.cols, x.rows, x.col_stride, x.row_stride, x.type}}, "x");
    rows->total = rows->count;
    rows->counted = rows->unscreened = true;
    return rows;
}

icai_implicit icai_gram_of_rows(icai_call *call, const icai_implicit *covariance)
{
    icai_mat weights = icai_zeros(call, 1, covariance->rows->count);
    icai_write_memberships(call, covariance->rows, nullptr, icai_view_of(icai_transposed(weights)));
    return (icai_implicit){
        columns_as_rows(call, covariance->rows->table.x), as_a_column(call, covariance->center),
        as_a_column(call, covariance->scale),
        .roots = icai_roots(call, icai_scaled(call, weights, 1 / icai_sum(weights)))};
}

static bool combine_tile(const void *shared, const icai_tile *tile)
{
    const multiplying *job = shared;
    project_tile(job, tile);
    return tile->kernels->store(layout_of(job, tile).y, &job->out, tile->first, tile->count);
}

icai_mat icai_combine_rows(icai_call *call, const icai_implicit *gram, icai_mat map)
{
    icai_mat result = icai_zeros(call, map.rows, gram->rows->count);
    icai_mark mark = icai_here(call);
    multiplying job = new_job(call, gram, ICA_FLOAT64, map);
    job.out = icai_view_of(icai_transposed(result));
    icai_pass pass = pass_of(&job, combine_tile, 0);
    icai_run_pass(call, gram->rows, &pass);
    icai_rewind(call, mark);
    return result;
}

icai_mat icai_formed_product(icai_call *call, icai_mat symmetric, icai_mat map)
{
    icai_mat ones = icai_filled(call, 1, symmetric.rows, 1);
    icai_implicit as_rows = {columns_as_rows(call, icai_view_of(symmetric)),
                             as_a_column(call, icai_zeros(call, 1, symmetric.rows)),
                             as_a_column(call, ones), .roots = ones};
    return icai_combine_rows(call, &as_rows, map);
}

/* A visit sums the rows of the lower triangle that belong to its own columns: a matrix for each
 * panel before them, and then their own square. */
static bool square_tile(const void *shared, const icai_tile *tile)
{
    const multiplying *job = shared;
    int64_t count = tile->end_col - tile->first_col;
    double *panel = layout_of(job, tile).panel, *own = ICAI_COLUMN(panel, ICAI_PANEL);
    weigh_tile(tile, layout_of(job, tile).roots);
    for (int64_t at = 0; at < count; at += ICAI_PANEL)
        center_columns(job, tile, tile->first_col + at, icai_min(ICAI_PANEL, count - at),
                       ICAI_COLUMN(own, at));
    for (int64_t first = 0; first < tile->first_col; first += ICAI_PANEL) {
        center_columns(job, tile, first, ICAI_PANEL, panel);
        job->kernels->cross(own, count, panel, ICAI_PANEL, tile->rows,
                            tile->column_sums + count * first, tile->ahead);
    }
    job->kernels->gram(own, count, tile->rows, tile->column_sums + count * tile->first_col,
                       tile->ahead);
    return true;
}

icai_mat icai_formed(icai_call *call, const icai_implicit *covariance)
{
    int64_t width = width_of(covariance);
    multiplying job = {covariance, .kernels = icai_kernels_for(call->ctx, ICA_FLOAT64)};
    icai_pass pass = {
        square_tile,         &job, .sums = 1, .work = width * width, .access = ICAI_SEPARABLE,
        .column_sums = width};
    int64_t each = icai_columns_each_visit(covariance->rows, &pass);
    pass.scratch = 1 + ICAI_PANEL + each;
    double *sums = icai_run_pass(call, covariance->rows, &pass);
    double unit = 1 / whole_weight(covariance, sums);
    icai_mat formed = icai_mat_over(sums + 1, width, width);
    for (int64_t top = 0; top < width; top += each) {
        icai_mark mark = icai_here(call);
        icai_mat rows = icai_row_range(formed, top, icai_min(each, width - top));
        double *pieces = icai_scaled(call, rows, unit).values;
        for (int64_t first = 0; first <= top; first += ICAI_PANEL) {
            int64_t cols = first < top ? ICAI_PANEL : rows.rows;
            icai_assign(icai_col_range(rows, first, cols),
                        icai_mat_over(pieces + rows.rows * first, rows.rows, cols));
        }
        icai_rewind(call, mark);
    }
    icai_mirror_lower(formed);
    return formed;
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
    int64_t size = icai_round_up(covariance->rows->count, ICAI_TILE) * width_of(covariance);
    bool fits = icai_bulk_fits(call, (double)size * sizeof(float));
    return (icai_rough_products){covariance,
                                 .cache = fits ? icai_bulk(call, size, sizeof(float)) : nullptr};
}

icai_mat icai_rough_product(icai_call *call, icai_rough_products *series, icai_mat map)
{
    return multiply(call, series, ICA_FLOAT32, map);
}
