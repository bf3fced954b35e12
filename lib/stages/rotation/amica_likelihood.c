#include "stages/rotation/amica_likelihood.h"

#include "core/ranks.h"
#include "linalg/dense.h"

#include <math.h>

/* One model, as the tiles see it. */
typedef struct tile_model {
    icai_mat map; /* from a tile to y + offsets */
    const void *matrix;
    icai_mat densities;
    const icai_term *terms;
    double bias; /* minus the log of share |det W| */
} tile_model;

typedef struct mixture_pass {
    icai_likelihood_request request;
    int64_t models, sources, inputs;
    const tile_model *each;
} mixture_pass;

/* A pass's sums are these, then each model's. */
typedef struct row_sums {
    double entropy;  /* u log u over the models */
    double squares;  /* of the log-likelihoods that are kept */
    double rejected; /* rows, whatever they weigh */
} row_sums;

typedef struct model_sums {
    double *size;
    icai_density_sums *sources;
    double *cross;    /* each source's score, by each of the tile's columns */
    double *products; /* of the features; NULL if they are not asked for */
} model_sums;

enum {
    ROW_SUMS = sizeof(row_sums) / sizeof(double),
    SOURCE_SUMS = sizeof(icai_density_sums) / sizeof(double),
    SQUARE = ICAI_SHAPE * ICAI_SHAPE
};

static int64_t sums_before(const mixture_pass *job, int64_t h)
{
    int64_t products = job->request.information ? SQUARE : 0;
    return ROW_SUMS + h * (1 + job->sources * (SOURCE_SUMS + job->inputs + products));
}

static model_sums sums_of(const mixture_pass *job, double *sums, int64_t h)
{
    double *size = sums + sums_before(job, h), *cross = size + 1 + job->sources * SOURCE_SUMS;
    return (model_sums){size, (icai_density_sums *)(size + 1), cross,
                        job->request.information ? cross + job->sources * job->inputs : nullptr};
}

/* A tile's scratch. The first three are doubles, and the rest in the tile's precision. */
typedef struct tile_room {
    double *weights, *log_likelihoods;
    double *costs, *parts; /* for each model; a part is the weight times the membership */
    void *part, *kernel, *sources;
} tile_room;

static int64_t room_size(const mixture_pass *job)
{
    return 3 + ICAI_DENSITY_SCRATCH + job->models * (2 + job->sources);
}

static tile_room room_in(const mixture_pass *job, double *scratch)
{
    double *parts = ICAI_COLUMN(scratch, 2 + job->models), *part = ICAI_COLUMN(parts, job->models);
    return (tile_room){scratch,
                       ICAI_COLUMN(scratch, 1),
                       ICAI_COLUMN(scratch, 2),
                       parts,
                       part,
                       ICAI_COLUMN(part, 1),
                       ICAI_COLUMN(part, 1 + ICAI_DENSITY_SCRATCH)};
}

static void *sources_in(const mixture_pass *job, const icai_signal_tile *in, const tile_room *room,
                        int64_t h)
{
    return icai_column_in(in->kernels, room->sources, h * job->sources);
}

/* Shares out the weights of the rows that are kept among the models. */
static void judge_rows(const mixture_pass *job, const icai_signal_tile *in, const tile_room *room)
{
    const icai_kernels *doubles = in->tile->kernels;
    int64_t rows = in->tile->rows;
    for (int64_t h = 0; h < job->models; h++) {
        double *cost = ICAI_COLUMN(room->costs, h);
        doubles->fill(job->each[h].bias, rows, cost);
        in->kernels->density_costs(job->each[h].terms, sources_in(job, in, room, h), job->sources,
                                   rows, room->kernel, cost);
    }
    doubles->log_mixture(room->costs, job->models, rows, room->log_likelihoods);
    row_sums own = {};
    for (int64_t j = 0; j < rows; j++) {
        if (room->weights[j] > 0 && room->log_likelihoods[j] < job->request.floor) {
            room->weights[j] = 0;
            own.rejected++;
        }
        own.squares += room->weights[j] * icai_square(room->log_likelihoods[j]);
    }
    row_sums *sums = (row_sums *)in->sums;
    sums->squares += own.squares;
    sums->rejected += own.rejected;
    sums->entropy +=
        doubles->memberships(room->costs, job->models, 0, room->weights, rows, room->parts);
}

static void visit_tile(const void *shared, const icai_signal_tile *in)
{
    const mixture_pass *job = shared;
    const icai_kernels *kernels = in->kernels;
    icai_lookahead *ahead = in->tile->ahead;
    int64_t rows = in->tile->rows;
    tile_room room = room_in(job, in->scratch);
    for (int64_t h = 0; h < job->models; h++)
        kernels->combine(job->each[h].matrix, job->sources, job->inputs, in->values, rows,
                         sources_in(job, in, &room, h), ahead);
    icai_widen_weights(in, job->request.by_row ? room.weights : room.parts);
    if (job->request.by_row)
        judge_rows(job, in, &room);
    for (int64_t h = 0; h < job->models; h++) {
        model_sums sums = sums_of(job, in->sums, h);
        void *y = sources_in(job, in, &room, h);
        *sums.size += in->tile->kernels->total(ICAI_COLUMN(room.parts, h), rows);
        kernels->center(ICAI_COLUMN(room.parts, h), 1, (icai_frame){}, nullptr, rows, room.part);
        kernels->density_scores(job->each[h].terms, y, job->sources, room.part, rows, room.kernel,
                                sums.sources, sums.products, ahead);
        kernels->cross(y, job->sources, in->values, job->inputs, rows, sums.cross, ahead);
    }
}

static tile_model prepare_model(icai_call *call, const icai_signal *signal, icai_amica_model model,
                                double share)
{
    tile_model own = {icai_from_tile(call, signal, model.w),
                      .densities = icai_densities_of(call, model),
                      .bias = -log(share) - icai_log_determinant(call, model.w)};
    own.matrix = icai_in_precision(call, signal, own.map);
    icai_term *terms = icai_terms_of(call, own.densities);
    for (int64_t k = 0; k < model.w.rows * ICAI_TERMS; k++)
        terms[k].mu += model.offsets.values[k / ICAI_TERMS];
    own.terms = terms;
    return own;
}

/* For x of at least 1: by the recurrence up to x + 10, where the asymptotic series (Abramowitz and
 * Stegun 6.3.18) is within 1e-12. */
static double digamma(double x)
{
    enum { SHIFT = 10 };
    double sum = 0, far = x + SHIFT, s = 1 / (far * far);
    for (int k = 0; k < SHIFT; k++)
        sum -= 1 / (x + k);
    return sum + log(far) - 0.5 / far -
           s * (1.0 / 12 - s * (1.0 / 120 - s * (1.0 / 252 - s / 240)));
}

/* The linear map from a source's features to its cost's derivatives by its shape. */
static void derive_by_shape(const double *density,
                            double map[ICAI_SHAPE][ICAI_TERMS][ICAI_FEATURES])
{
    memset(map, 0, SQUARE * sizeof(double));
    for (int t = 0; t < ICAI_TERMS; t++) {
        double rho = density[ICAI_RHO + t];
        for (int other = 0; other < ICAI_TERMS; other++)
            map[ICAI_ALPHA + t][other][ICAI_SHARE] = density[ICAI_ALPHA + t] - (other == t);
        map[ICAI_MU + t][t][ICAI_SLOPE] = -density[ICAI_BETA + t] * rho;
        map[ICAI_BETA + t][t][ICAI_SHARE] = -1;
        map[ICAI_BETA + t][t][ICAI_POWER] = rho;
        map[ICAI_RHO + t][t][ICAI_SHARE] = -digamma(1 + 1 / rho) / (rho * rho);
        map[ICAI_RHO + t][t][ICAI_POWER_LOG] = 1;
    }
}

static icai_mat symmetric_from_lower(icai_mat square)
{
    for (int64_t i = 0; i < square.rows; i++)
        for (int64_t j = 0; j < i; j++)
            ICAI_AT(square, j, i) = ICAI_AT(square, i, j);
    return square;
}

static void read_source(icai_call *call, const tile_model *own, model_sums sums, int64_t i,
                        icai_mat gradient, icai_mat information)
{
    double values[ICAI_SHAPE][ICAI_TERMS][ICAI_FEATURES];
    derive_by_shape(icai_row(own->densities, i).values, values);
    icai_mat map = icai_mat_over((double *)values, ICAI_SHAPE, ICAI_SHAPE);
    icai_mat features = icai_mat_over((double *)sums.sources[i].features, 1, ICAI_SHAPE);
    for (int a = 0; a < ICAI_SHAPE; a++)
        gradient.values[a] = icai_dot(icai_row(map, a), features);
    if (!sums.products)
        return;
    icai_mark mark = icai_here(call);
    icai_mat products =
        symmetric_from_lower(icai_mat_over(sums.products + i * SQUARE, ICAI_SHAPE, ICAI_SHAPE));
    icai_add(information, *sums.size > 0 ? 1 / *sums.size : 0,
             icai_product_t(call, icai_product(call, map, products), map));
    icai_rewind(call, mark);
}

static void read_model(icai_call *call, const tile_model *own, icai_mat offsets, model_sums sums,
                       int64_t h, icai_likelihood *result)
{
    int64_t n = offsets.cols;
    double size = result->sizes.values[h] = *sums.size, unit = size > 0 ? 1 / size : 0;
    icai_amica_model gradient = icai_model_in(result->gradient, h);
    icai_assign(gradient.w,
                icai_product_t(call, icai_mat_over(sums.cross, n, own->map.cols), own->map));
    result->loss += size * own->bias;
    for (int64_t i = 0; i < n; i++) {
        result->loss += ICAI_AT(result->costs, h, i) = sums.sources[i].cost;
        double mean = unit * sums.sources[i].first;
        ICAI_AT(result->means, h, i) = mean - offsets.values[i];
        ICAI_AT(result->variances, h, i) = fmax(0, unit * sums.sources[i].second - mean * mean);
        read_source(call, own, sums, i, icai_row(gradient.shapes, i),
                    sums.products
                        ? icai_row_range(result->information, (h * n + i) * ICAI_SHAPE, ICAI_SHAPE)
                        : ICAI_NONE);
        /* Moving every mu is moving y the other way, so this sum is minus the mean score. */
        icai_add(icai_row(gradient.w, i),
                 icai_sum(icai_block(gradient.shapes, i, ICAI_MU, 1, ICAI_TERMS)), offsets);
    }
    icai_fill(icai_diagonal(gradient.w), 0);
}

static double rejected_part(const icai_likelihood *likelihood, double floor)
{
    return isfinite(floor) ? floor * (1 - icai_sum(likelihood->sizes)) : 0;
}

double icai_mean_log_likelihood(const icai_likelihood *likelihood, double floor)
{
    return (-likelihood->loss - rejected_part(likelihood, floor)) / icai_sum(likelihood->sizes);
}

icai_likelihood icai_likelihood_of(icai_call *call, icai_signal *signal, icai_mixture mixture,
                                   icai_likelihood_request request)
{
    int64_t models = mixture.values.rows, n = mixture.sources;
    request.by_row |= models > 1 || isfinite(request.floor);
    icai_mat shares = icai_shares_of(call, mixture);
    tile_model *each = ICAI_NEW(call, tile_model, models);
    for (int64_t h = 0; h < models; h++)
        each[h] = prepare_model(call, signal, icai_model_in(mixture, h), shares.values[h]);
    mixture_pass job = {request, models, n, each->map.cols, each};
    double *sums = icai_run_signal_pass(
        call, signal,
        &(icai_signal_pass){visit_tile, &job, sums_before(&job, models), room_size(&job),
                            .work = models * n *
                                    (2 * job.inputs + (1 + request.by_row) * ICAI_DENSITY_WORK)});

    const row_sums *rows = (const row_sums *)sums;
    icai_likelihood result = {rows->entropy,
                              icai_zero_mixture(call, models, n),
                              icai_zeros(call, 1, models),
                              icai_zeros(call, models, n),
                              icai_zeros(call, models, n),
                              icai_zeros(call, models, n),
                              .rejected = llround(rows->rejected * signal->weight)};
    if (request.information)
        result.information = icai_zeros(call, models * n * ICAI_SHAPE, ICAI_SHAPE);
    for (int64_t h = 0; h < models; h++)
        read_model(call, &each[h], icai_model_in(mixture, h).offsets, sums_of(&job, sums, h), h,
                   &result);
    double kept = icai_sum(result.sizes);
    for (int64_t h = 0; h < models; h++)
        *icai_model_in(result.gradient, h).logit = kept * shares.values[h] - result.sizes.values[h];
    result.deviation = sqrt(fmax(0, rows->squares / kept - icai_square(result.loss / kept)));
    result.loss -= rejected_part(&result, request.floor);
    icai_agree(call, &result.loss, 1);
    icai_agree(call, &result.deviation, 1);
    icai_agree(call, result.gradient.values.values, models * result.gradient.values.cols);
    return result;
}
