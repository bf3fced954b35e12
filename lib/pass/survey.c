#include "pass/survey.h"

#include "core/ranks.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

/* A column whose deviation is under this share of its level is constant. */
static const double LEAST_SPREAD = 1e-13;

/* Sums of fourth powers are safe for values between this and its reciprocal. */
static const double LEAST_SAFE = 1e-50;

/* Sums about a point this many deviations from the mean lose under two digits. */
static const double FURTHEST_CENTER = 8;

/* Each round settles the weights, the scales or the centres, or gains them 15 digits. */
enum { MOST_ROUNDS = 8 };

/* The power of two that brings a size near 1, so that scaling by it is exact. */
static double inverse_binade(double size)
{
    if (!(size <= DBL_MAX))
        return 0x1p-600;
    return size > 0 ? ldexp(1, -(int)icai_max(ilogb(size), DBL_MIN_EXP)) : 1;
}

/* The first tile suggests centres and scales, so that one whole pass usually suffices. */

typedef struct glimpse {
    double rows;
    double level;          /* the sum of the values, over ICAI_TILE so that it cannot overflow */
    double reach;          /* the same for their distances from the first */
    double beyond_float32; /* how many values have bits that float32 lacks */
    double filling_float32;
    double fractional;
} glimpse;

static void glimpse_column(const double *values, const icai_tile *tile, glimpse *seen)
{
    const uint64_t last_float32_bit = UINT64_C(1) << (DBL_MANT_DIG - FLT_MANT_DIG);
    /* Rows that do not count repeat one that does, and a guess need not exclude them. */
    uint64_t bits_in_use = 0;
    double level = 0, reach = 0;
    bool fractional = false;
    int64_t count = icai_min(tile->count, ICAI_STRIP);
    for (int64_t j = 0; j < count; j++) {
        double value = values[j * tile->count / count];
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        bits_in_use |= bits;
        fractional |= fabs(value) > 0x1p53 || value != (double)(int64_t)value;
        level += value / ICAI_TILE;
        reach += fabs(value / ICAI_TILE - values[0] / ICAI_TILE);
    }
    *seen = (glimpse){(double)count,
                      level,
                      reach,
                      (bits_in_use & (last_float32_bit - 1)) != 0,
                      (bits_in_use & last_float32_bit) != 0,
                      fractional};
}

static bool glimpse_tile(const void *rows, const icai_tile *tile)
{
    int64_t width = icai_width(rows);
    for (int64_t col = 0; tile->used > 0 && col <= width; col++)
        glimpse_column(col < width ? ICAI_COLUMN(tile->values, col) : tile->weights, tile,
                       (glimpse *)tile->sums + col);
    return true;
}

typedef struct surveying {
    icai_mat center;
    icai_mat scale;
    icai_mat precision;
    bool counts; /* the weights are whole numbers */
    bool covariance;
} surveying;

static surveying first_guess(icai_call *call, icai_rows *rows)
{
    int64_t width = icai_width(rows);
    icai_pass pass = {glimpse_tile, rows,
                      .sums = (width + 1) * (int64_t)(sizeof(glimpse) / sizeof(double)),
                      .first_tile = true};
    const glimpse *seen = (const glimpse *)icai_run_pass(call, rows, &pass);
    surveying guess = {icai_zeros(call, 1, width), icai_zeros(call, 1, width),
                       icai_zeros(call, 1, width),
                       .counts = seen[width].rows > 0 && !seen[width].fractional};
    double unit = seen->rows > 0 ? ICAI_TILE / seen->rows : 0;
    for (int64_t col = 0; col < width; col++) {
        const ica_matrix *view = col < rows->table.x.cols ? &rows->table.x : &rows->table.y;
        /* Doubles that use exactly the bits of a float32 were stored as float32 on their way. */
        bool single =
            view->type == ICA_FLOAT32 || (!seen[col].beyond_float32 && seen[col].filling_float32);
        guess.precision.values[col] = single ? FLT_EPSILON : 4 * DBL_EPSILON;
        guess.center.values[col] = unit * seen[col].level;
        guess.scale.values[col] =
            inverse_binade(unit * (seen[col].reach > 0 ? seen[col].reach : fabs(seen[col].level)));
    }
    icai_max_over_ranks(call, guess.precision.values, width);
    rows->weight_factor = inverse_binade(1.5 * unit * seen[width].level);
    return guess;
}

typedef struct tally {
    double used;
    double dropped;
    icai_power_sums weights; /* first: the sum of their squares; magnitude is unused */
    double weight;
    icai_power_sums columns[]; /* then the moments, if the covariance is wanted */
} tally;

static int64_t tally_length(int64_t width)
{
    return (int64_t)((sizeof(tally) + (size_t)width * sizeof(icai_power_sums)) / sizeof(double));
}

static bool survey_tile(const void *shared, const icai_tile *tile)
{
    const surveying *job = shared;
    const icai_kernels *kernels = tile->kernels;
    icai_frame frame = {job->center.values, job->scale.values};
    int64_t width = job->center.cols;
    tally *sums = (tally *)tile->sums;
    sums->used += (double)tile->used;
    sums->dropped += (double)tile->dropped;
    if (tile->used == 0)
        return true;
    sums->weight += kernels->total(tile->weights, tile->rows);
    kernels->powers(tile->weights, 1, (icai_frame){0}, tile->weights, tile->rows, false,
                    &sums->weights);
    kernels->powers(tile->values, width, frame, tile->weights, tile->rows, true, sums->columns);
    if (job->covariance)
        icai_add_moments(tile, tile->values, width, frame, tile->weights, true, tile->scratch,
                         tile->sums + tally_length(width));
    return true;
}

static bool is_safe(double size)
{
    return size >= LEAST_SAFE && size <= 1 / LEAST_SAFE;
}

static bool is_constant(double deviation, double level)
{
    return deviation <= LEAST_SPREAD * fabs(level);
}

/* Whether a column's sums can be trusted. Either way, it leaves a better centre and scale. */
static bool settle_column(const icai_power_sums *sums, double weight, double *center, double *scale)
{
    double size = sums->magnitude / weight, offset = sums->first / weight;
    double mean_square = sums->second / weight, variance = mean_square - offset * offset;
    if (size == 0)
        return true;
    bool safe = is_safe(size);
    bool centered = offset * offset <= icai_square(FURTHEST_CENTER) * variance ||
                    is_constant(sqrt(mean_square) / *scale, *center);
    if (isfinite(offset))
        *center += offset / *scale;
    if (!safe)
        *scale = fmin(*scale * inverse_binade(size), 0x1p1021);
    return safe && centered;
}

/* Returns sums that can be trusted, and leaves in `job` the frame that they were taken in. */
static const tally *take_tally(icai_call *call, icai_rows *rows, surveying *job)
{
    int64_t width = icai_width(rows), moments = job->covariance ? icai_moment_sums(width, true) : 0;
    icai_pass pass = {survey_tile, job, .sums = tally_length(width) + moments, .scratch = width + 1,
                      .work = 16 * width + moments};
    for (int round = 0; round < MOST_ROUNDS; round++) {
        icai_mark mark = icai_here(call);
        const tally *sums = (const tally *)icai_run_pass(call, rows, &pass);
        if (sums->used == 0)
            return sums;
        icai_mat center = icai_copy(call, job->center), scale = icai_copy(call, job->scale);
        bool weights_safe = is_safe(sums->weight), settled = weights_safe;
        for (int64_t col = 0; weights_safe && col < width; col++)
            settled &= settle_column(&sums->columns[col], sums->weight, &center.values[col],
                                     &scale.values[col]);
        if (settled)
            return sums;
        if (!weights_safe)
            rows->weight_factor *= inverse_binade(sums->weight / sums->used);
        icai_assign(job->center, center);
        icai_assign(job->scale, scale);
        icai_rewind(call, mark);
    }
    icai_fail(call, ICA_ERR_DATA, "the values or weights span more than a double can hold");
}

/* The rows themselves, standardized and weighted. */
static icai_mat root_of(icai_call *call, icai_survey *survey, double weight)
{
    int64_t width = survey->scale.cols;
    icai_mat all = icai_gather(call, &survey->rows), values = icai_col_range(all, 0, width);
    for (int64_t j = 0; j < all.rows; j++)
        icai_add(icai_row(values, j), -1, survey->standardized.mean);
    icai_mat roots = icai_roots(call, icai_scaled(call, icai_col(all, width), 1 / weight));
    return icai_between(call, roots, values, survey->scale);
}

static void describe_columns(icai_call *call, const surveying *job, const tally *sums,
                             icai_survey *survey)
{
    int64_t width = job->center.cols;
    const double *moment_sums = (const double *)sums + tally_length(width);
    if (!job->covariance) {
        icai_mat powers = icai_zeros(call, 1, icai_moment_sums(width, false));
        memcpy(powers.values, sums->columns, (size_t)width * sizeof *sums->columns);
        powers.values[powers.cols - 1] = sums->weight;
        moment_sums = powers.values;
    }
    icai_moments moments = icai_moments_from(call, moment_sums, job->center, job->scale,
                                             job->covariance, sums->weight);
    moments.share = moments.size = 1;
    icai_mat spread = icai_roots(call, moments.variances);
    icai_mat deviations = survey->deviations = icai_zeros(call, 1, width);
    icai_mat rounding = survey->rounding = icai_zeros(call, 1, width);
    icai_mat fourths = survey->fourths = icai_zeros(call, 1, width);
    for (int64_t col = 0; col < width; col++) {
        double deviation = spread.values[col] / job->scale.values[col];
        double mean = moments.mean.values[col];
        if (is_constant(deviation, mean)) {
            spread.values[col] = 0;
            continue;
        }
        if (!isnormal(deviation))
            icai_fail(call, ICA_ERR_DATA,
                      "column %" PRId64
                      " of %s varies by about %g, which a double cannot scale to 1",
                      col < survey->variables ? col : col - survey->variables,
                      col < survey->variables ? survey->rows.x_name : "y", deviation);
        survey->varying_variables += col < survey->variables;
        survey->varying_criteria += col >= survey->variables;
        deviations.values[col] = deviation;
        rounding.values[col] = job->precision.values[col] * hypot(1, mean / deviation);
        fourths.values[col] =
            sums->columns[col].fourth * sums->weight / icai_square(sums->columns[col].second);
    }
    survey->scale = icai_reciprocals(call, survey->deviations);
    survey->standardized = icai_rescaled(call, &moments, icai_reciprocals(call, spread));
}

static bool is_wide(icai_call *call, const icai_rows *rows)
{
    int64_t before, total;
    icai_count_over_ranks(call, rows->read ? ICAI_MOST_COLUMNS : rows->stored, &before, &total);
    return 2 * total <= icai_width(rows);
}

icai_survey *icai_survey_rows(icai_call *call, icai_rows rows, icai_detail detail)
{
    bool root = detail == ICAI_COVARIANCE_OR_ROOT && is_wide(call, &rows);
    surveying job = first_guess(call, &rows);
    job.covariance = detail != ICAI_VARIANCES && !root;
    const tally *sums = take_tally(call, &rows, &job);
    icai_count_rows(call, &rows);
    if (sums->used == 0)
        icai_fail(call, ICA_ERR_DATA, "%s has no rows%s", rows.x_name,
                  sums->dropped > 0 ? " left once those with missing values are dropped"
                  : rows.total > 0  ? " with a weight above zero"
                                    : "");
    icai_survey *survey = ICAI_NEW(call, icai_survey, 1);
    *survey = (icai_survey){.rows = rows,
                            .variables = rows.table.x.cols,
                            .criteria = rows.table.y.cols,
                            .used = (int64_t)sums->used,
                            .dropped = (int64_t)sums->dropped,
                            .weight = sums->weight / rows.weight_factor,
                            .effective = sums->weight * (sums->weight / sums->weights.first)};
    survey->observations = job.counts ? fmax(survey->effective, survey->weight) : survey->effective;
    describe_columns(call, &job, sums, survey);
    if (root)
        survey->standardized.root = root_of(call, survey, sums->weight);
    survey->rows.weight_factor *= inverse_binade(1.5 * sums->weight / sums->used);
    return survey;
}

icai_survey *icai_survey_data(icai_call *call, const ica_data *data, bool with_criteria,
                              icai_detail detail)
{
    icai_rows rows = icai_rows_of_data(call, data, with_criteria);
    if (with_criteria && rows.table.y.cols == 0)
        icai_fail(call, ICA_ERR_ARGUMENT, "%s needs criteria, but the data has no y",
                  call->progress.stage);
    icai_survey *survey = icai_survey_rows(call, rows, detail);
    if (survey->used < 2)
        icai_fail(call, ICA_ERR_DATA, "x has only 1 row (1 sample)%s, and a fit needs at least 2",
                  survey->rows.total > 1 ? " that counts" : "");
    if (survey->varying_variables == 0)
        icai_fail(call, ICA_ERR_DATA, "x has no variance: every column is constant");
    if (with_criteria && survey->varying_criteria == 0)
        icai_fail(call, ICA_ERR_DATA, "y has no variance: every criterion is constant");
    return survey;
}

const icai_moments *icai_moments_by_rule(icai_call *call, icai_survey *survey,
                                         const icai_rule *rule)
{
    if (!rule)
        return &survey->standardized;
    icai_gauge gauge = {survey->standardized.mean, survey->scale, rule->fuzzifier, true};
    return icai_measure_clusters(call, &survey->rows, &gauge, &(icai_partition){.rule = rule})
        .moments;
}
