#include "pass/column_stats.h"

#include "core/ranks.h"
#include "pass/gather.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

/* A column whose deviation is under this share of its level, 450 roundings, is constant. */
constexpr double LEAST_SPREAD = 1e-13;

/* Sums of fourth powers are safe for values between this and its reciprocal: they stay 100
 * decades inside a double's range. */
constexpr double LEAST_SAFE = 1e-50;

/* Sums about a point this many deviations from the mean lose log10(1 + 8^2), under two digits. */
constexpr double FURTHEST_CENTER = 8;

/* Each round settles the weights, the scales or the centres, or gains them 15 digits. */
enum { MOST_ROUNDS = 8 };

/* For a size that overflowed: it brings the largest double to 2^424, whose sums are finite. */
constexpr double AFTER_OVERFLOW = 0x1p-600;

/* 2^-DBL_MIN_EXP, the most that inverse_binade gives; its reciprocal is a normal number. */
constexpr double LARGEST_SCALE = 0x1p1021;

/* A few rows that hold over half of a column's variance raise its fourth moment past the first, and
 * bring its mean absolute deviation under the second. Laplace values give 6 and 0.71. */
constexpr double SUSPICIOUS_FOURTH = 10;
constexpr double SUSPICIOUS_DEVIATION = 0.5;

/* Many rows with one fill value make a column look two-valued: its fourth moment is then within
 * this of Pearson's bound, skewness^2 + 1. Under a quarter of the rows give a skewness above 1.15.
 */
constexpr double NEAR_PEARSON = 0.5;
constexpr double LOPSIDED = 1.15;

/* With fewer columns than the first, or than the second for each output, the covariance matrix
 * costs no more than the passes that would stand in for it. */
constexpr int64_t MANY_COLUMNS = 512;
constexpr int64_t COLUMNS_EACH_OUTPUT = 8;

/* The power of two that brings a size near 1, so that scaling by it is exact. */
static double inverse_binade(double size)
{
    if (!(size <= DBL_MAX))
        return AFTER_OVERFLOW;
    return size > 0 ? ldexp(1, -(int)icai_max(ilogb(size), DBL_MIN_EXP)) : 1;
}

/* The first tile suggests centres and scales, so that one whole pass usually suffices. It decides
 * nothing. */

typedef struct first_tile_stats {
    double rows;
    double level; /* the sum of the values, over ICAI_TILE so that it cannot overflow */
    double reach; /* the same for their distances from the first */
} first_tile_stats;

static void sum_first_column(const double *values, const icai_tile *tile, first_tile_stats *seen)
{
    /* Rows that do not count repeat one that does, and a guess need not exclude them. */
    int64_t count = icai_min(tile->count, ICAI_STRIP);
    seen->rows = (double)count;
    for (int64_t j = 0; j < count; j++) {
        double value = values[j * tile->count / count];
        seen->level += value / ICAI_TILE;
        seen->reach += fabs(value / ICAI_TILE - values[0] / ICAI_TILE);
    }
}

/* The sums are the weights', then each column's. */
static bool sum_first_tile(const void *, const icai_tile *tile)
{
    if (tile->used == 0)
        return true;
    sum_first_column(tile->weights, tile, (first_tile_stats *)tile->sums);
    first_tile_stats *seen = (first_tile_stats *)tile->column_sums;
    ICAI_EACH_PANEL (panel, tile, tile->first_col, tile->end_col)
        for (int64_t col = 0; col < panel.count; col++)
            sum_first_column(ICAI_COLUMN(panel.values, col), tile, seen++);
    return true;
}

typedef struct stats_job {
    const icai_rows *rows;
    icai_mat center;
    icai_mat scale;
    bool covariance;
} stats_job;

static stats_job first_guess(icai_call *call, icai_rows *rows)
{
    int64_t width = icai_width(rows);
    constexpr int64_t each = sizeof(first_tile_stats) / sizeof(double);
    icai_pass pass = {sum_first_tile, .sums = each, .first_tile = true, .access = ICAI_SEPARABLE,
                      .column_sums = each};
    stats_job guess = {rows, icai_zeros(call, 1, width), .scale = icai_zeros(call, 1, width)};
    icai_mark mark = icai_here(call);
    const first_tile_stats *weights = (const first_tile_stats *)icai_run_pass(call, rows, &pass);
    const first_tile_stats *seen = weights + 1;
    double unit = weights->rows > 0 ? ICAI_TILE / weights->rows : 0;
    for (int64_t col = 0; col < width; col++) {
        guess.center.values[col] = unit * seen[col].level;
        guess.scale.values[col] =
            inverse_binade(unit * (seen[col].reach > 0 ? seen[col].reach : fabs(seen[col].level)));
    }
    rows->weight_factor = inverse_binade(1.5 * unit * weights->level);
    icai_rewind(call, mark);
    return guess;
}

/* How many tiles of a column have values of each kind. */
typedef struct column_digits {
    double beyond_float32;  /* with bits that float32 lacks */
    double filling_float32; /* with the last bit that it has */
    double beyond_dummy;    /* with bits that 0 and 1 lack */
} column_digits;

typedef struct one_column {
    icai_power_sums powers;
    column_digits digits;
} one_column;

typedef struct column_sums {
    double used;
    double dropped;
    double still;            /* tiles in which the first columns stand still */
    double fractional;       /* tiles with a weight that is not a whole number */
    icai_power_sums weights; /* first: the sum of their squares; magnitude is unused */
    double weight;
    double moments[]; /* if the covariance is wanted; then one_column for each */
} column_sums;

static int64_t moments_length(const stats_job *job)
{
    return job->covariance ? icai_moment_sums(job->center.cols, true) : 0;
}

static const one_column *columns_in(const stats_job *job, const column_sums *sums)
{
    return (const one_column *)(sums->moments + moments_length(job));
}

static ica_type type_of(const icai_rows *rows, int64_t col)
{
    return col < rows->table.x.cols ? rows->table.x.type : rows->table.y.type;
}

/* It stops once it has nothing more to learn, which for most data is after the first few values. */
static void note_digits(const double *values, int64_t rows, ica_type type, column_digits *seen)
{
    constexpr uint64_t last_float32_bit = UINT64_C(1) << (DBL_MANT_DIG - FLT_MANT_DIG);
    constexpr uint64_t bits_of_one = UINT64_C(0x3FF) << (DBL_MANT_DIG - 1);
    uint64_t in_use = 0, enough = type == ICA_FLOAT32 ? ~bits_of_one : last_float32_bit - 1;
    for (int64_t at = 0; at < rows && !(in_use & enough); at += ICAI_STRIP / 4)
        for (int64_t j = 0; j < ICAI_STRIP / 4; j++) {
            uint64_t bits;
            memcpy(&bits, &values[at + j], sizeof bits);
            in_use |= bits;
        }
    seen->beyond_float32 += (in_use & (last_float32_bit - 1)) != 0;
    seen->filling_float32 += (in_use & last_float32_bit) != 0;
    seen->beyond_dummy += (in_use & ~bits_of_one) != 0;
}

static bool has_fractional_weight(const icai_rows *rows, const icai_tile *tile)
{
    for (int64_t j = 0; rows->table.weights.cols > 0 && j < tile->count; j++) {
        double weight = tile->weights[j] / rows->weight_factor;
        if (weight > 0x1p53 || weight != (double)(int64_t)weight)
            return true;
    }
    return false;
}

/* Whether two rows that count, half a strip apart, are equal in all these columns. */
static bool stands_still(const icai_tile *tile, icai_panel panel)
{
    constexpr int64_t apart = ICAI_STRIP / 2;
    for (int64_t j = 0; j + apart < tile->count; j += apart) {
        const double *value = panel.values + j, *end = ICAI_COLUMN(value, panel.count);
        while (value < end && value[0] == value[apart])
            value += ICAI_TILE;
        if (value == end && tile->weights[j] > 0 && tile->weights[j + apart] > 0)
            return true;
    }
    return false;
}

static bool sum_tile(const void *shared, const icai_tile *tile)
{
    const stats_job *job = shared;
    const icai_kernels *kernels = tile->kernels;
    icai_frame frame = {job->center.values, job->scale.values};
    int64_t width = job->center.cols;
    column_sums *sums = (column_sums *)tile->sums;
    sums->used += (double)tile->used;
    sums->dropped += (double)tile->dropped;
    if (tile->used == 0)
        return true;
    sums->weight += kernels->total(tile->weights, tile->rows);
    kernels->powers(tile->weights, 1, (icai_frame){}, tile->weights, tile->rows, false,
                    &sums->weights);
    sums->fractional += sums->fractional == 0 && has_fractional_weight(job->rows, tile);
    one_column *own = (one_column *)tile->column_sums;
    ICAI_EACH_PANEL (panel, tile, tile->first_col, tile->end_col) {
        sums->still += panel.first == 0 && stands_still(tile, panel);
        for (int64_t col = panel.first; col < panel.first + panel.count; col++, own++) {
            const double *values = ICAI_COLUMN(panel.values, col - panel.first);
            kernels->powers(values, 1, icai_frame_from(frame, col), tile->weights, tile->rows, true,
                            &own->powers);
            note_digits(values, tile->rows, type_of(job->rows, col), &own->digits);
        }
    }
    /* Centring in place spares the cache a second tile. */
    if (job->covariance)
        icai_add_moments(tile, tile->values, width, frame, tile->weights, true, tile->values,
                         sums->moments);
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
static bool refine_frame(const icai_power_sums *sums, double weight, double *center, double *scale)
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
        *scale = fmin(*scale * inverse_binade(size), LARGEST_SCALE);
    return safe && centered;
}

/* Returns sums that can be trusted, and leaves in `job` the frame that they were taken in. */
static const column_sums *sum_columns(icai_call *call, icai_rows *rows, stats_job *job)
{
    int64_t width = icai_width(rows), moments = moments_length(job);
    icai_pass pass = {sum_tile,
                      job,
                      .sums = (int64_t)(sizeof(column_sums) / sizeof(double)) + moments,
                      .scratch = 1,
                      .work = 16 * width + moments,
                      .access = job->covariance ? ICAI_WHOLE : ICAI_SEPARABLE,
                      .column_sums = sizeof(one_column) / sizeof(double)};
    for (int round = 0; round < MOST_ROUNDS; round++) {
        icai_mark mark = icai_here(call);
        const column_sums *sums = (const column_sums *)icai_run_pass(call, rows, &pass);
        if (sums->used == 0)
            return sums;
        icai_mark after_pass = icai_here(call);
        icai_mat center = icai_copy(call, job->center), scale = icai_copy(call, job->scale);
        bool weights_safe = is_safe(sums->weight), settled = weights_safe;
        for (int64_t col = 0; weights_safe && col < width; col++)
            settled &= refine_frame(&columns_in(job, sums)[col].powers, sums->weight,
                                    &center.values[col], &scale.values[col]);
        if (settled) {
            icai_rewind(call, after_pass);
            return sums;
        }
        if (!weights_safe)
            rows->weight_factor *= inverse_binade(sums->weight / sums->used);
        icai_assign(job->center, center);
        icai_assign(job->scale, scale);
        icai_rewind(call, mark);
    }
    icai_fail(call, ICA_ERR_DATA, "the values or weights span more than a double can hold");
}

/* The rows themselves, standardized and weighted. */
static icai_mat root_of(icai_call *call, icai_column_stats *stats, double weight)
{
    int64_t width = stats->scale.cols;
    icai_require_square(call, stats->rows.total);
    icai_mat all = icai_gather(call, &stats->rows), values = icai_col_range(all, 0, width);
    for (int64_t j = 0; j < all.rows; j++)
        icai_add(icai_row(values, j), -1, stats->standardized.mean);
    icai_mat roots = icai_roots(call, icai_scaled(call, icai_col(all, width), 1 / weight));
    icai_assign_scaled(values, roots, values, stats->scale);
    return values;
}

/* Doubles that use exactly the bits of a float32 were stored as float32 on their way. Others have
 * usually been through some arithmetic, so they are allowed a few roundings. */
static double precision_of(ica_type type, column_digits seen)
{
    bool single = type == ICA_FLOAT32 || (!seen.beyond_float32 && seen.filling_float32);
    return single ? FLT_EPSILON : 4 * DBL_EPSILON;
}

typedef struct column_shape {
    double third, fourth;
    double absolute; /* a lower bound on the mean absolute deviation */
} column_shape;

/* Standardized moments about the mean, from sums about any point near it. */
static column_shape shape_of(const icai_power_sums *sums, double weight, double spread)
{
    double shift = sums->first / weight / spread, square = icai_square(spread);
    double third = sums->third / weight / square / spread - shift * (3 + shift * shift);
    double fourth = sums->fourth / weight / square / square;
    return (column_shape){third, fourth - shift * (4 * third + shift * (6 + shift * shift)),
                          sums->magnitude / weight / spread - fabs(shift)};
}

static bool is_suspicious(column_shape shape)
{
    return !(shape.fourth <= SUSPICIOUS_FOURTH || shape.absolute >= SUSPICIOUS_DEVIATION) ||
           (fabs(shape.third) > LOPSIDED &&
            shape.fourth < icai_square(shape.third) + 1 + NEAR_PEARSON);
}

static void describe_columns(icai_call *call, const stats_job *job, const column_sums *sums,
                             icai_column_stats *stats)
{
    int64_t width = job->center.cols;
    const double *moment_sums = sums->moments;
    const one_column *columns = columns_in(job, sums);
    if (!job->covariance) {
        icai_mat powers = icai_zeros(call, 1, icai_moment_sums(width, false));
        for (int64_t col = 0; col < width; col++)
            ((icai_power_sums *)powers.values)[col] = columns[col].powers;
        powers.values[powers.cols - 1] = sums->weight;
        moment_sums = powers.values;
    }
    icai_moments moments = icai_moments_from(call, moment_sums, job->center, job->scale,
                                             job->covariance, sums->weight);
    moments.share = moments.size = 1;
    icai_mat spread = icai_roots(call, moments.variances);
    icai_mat deviations = stats->deviations = icai_zeros(call, 1, width);
    icai_mat rounding = stats->rounding = icai_zeros(call, 1, width);
    icai_mat fourths = stats->fourths = icai_zeros(call, 1, width);
    icai_mat precision = stats->precision = icai_zeros(call, 1, width);
    for (int64_t col = 0; col < width; col++) {
        column_digits digits = columns[col].digits;
        precision.values[col] = precision_of(type_of(job->rows, col), digits);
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
                      col < stats->variables ? col : col - stats->variables,
                      col < stats->variables ? stats->rows.x_name : "y", deviation);
        stats->varying_variables += col < stats->variables;
        stats->varying_criteria += col >= stats->variables;
        deviations.values[col] = deviation;
        rounding.values[col] = precision.values[col] * hypot(1, mean / deviation);
        column_shape shape = shape_of(&columns[col].powers, sums->weight, spread.values[col]);
        fourths.values[col] = fmin(shape.fourth, DBL_MAX);
        stats->suspicious |= digits.beyond_dummy && is_suspicious(shape);
    }
    stats->scale = icai_reciprocals(call, stats->deviations);
    stats->standardized = icai_rescaled(call, &moments, icai_reciprocals(call, spread));
}

icai_detail icai_detail_for_products(int64_t outputs, int64_t columns)
{
    return columns >= MANY_COLUMNS && COLUMNS_EACH_OUTPUT * outputs <= columns
               ? ICAI_PRODUCTS
               : ICAI_COVARIANCE_OR_ROOT;
}

/* With half as many rows as columns, the rows' Gram matrix takes an eighth of the work to factor.
 * A reader is expected to have many rows, unless only few would do. */
static bool is_wide(icai_call *call, const icai_rows *rows)
{
    int64_t width = icai_width(rows), before, total;
    int64_t expected = width > ICAI_LARGEST_SQUARE ? 0 : width;
    icai_count_over_ranks(call, rows->stored < 0 ? expected : rows->stored, &before, &total);
    icai_require_square(call, icai_min(total, width));
    return 2 * total <= width || width > ICAI_LARGEST_SQUARE;
}

icai_column_stats *icai_stats_of_rows(icai_call *call, icai_rows rows, icai_detail detail)
{
    bool root = detail == ICAI_COVARIANCE_OR_ROOT && is_wide(call, &rows);
    bool square = detail == ICAI_COVARIANCE || (detail == ICAI_COVARIANCE_OR_ROOT && !root);
    icai_require_square(call, square ? icai_width(&rows) : 0);
    stats_job job = first_guess(call, &rows);
    /* A pass of its own lets threads share a large matrix, so that none holds a copy of it. */
    job.covariance = square && icai_width(&rows) < ICAI_MANY_COLUMNS;
    const column_sums *sums = sum_columns(call, &rows, &job);
    icai_count_rows(call, &rows);
    if (sums->used == 0)
        icai_fail(call, ICA_ERR_DATA, "%s has no rows%s", rows.x_name,
                  sums->dropped > 0 ? " left once those with missing values are dropped"
                  : rows.total > 0  ? " with a weight above zero"
                                    : "");
    icai_column_stats *stats = ICAI_NEW(call, icai_column_stats, 1);
    *stats = (icai_column_stats){.rows = rows,
                                 .detail = detail,
                                 .variables = rows.table.x.cols,
                                 .criteria = rows.table.y.cols,
                                 .used = (int64_t)sums->used,
                                 .dropped = (int64_t)sums->dropped,
                                 .weight = sums->weight / rows.weight_factor,
                                 .effective = sums->weight * (sums->weight / sums->weights.first)};
    bool counts = call->options->frequency_weights.integer;
    stats->observations = counts ? stats->weight : stats->effective;
    stats->repeated = counts || !sums->fractional ? stats->weight : stats->effective;
    stats->stands_still = sums->still > 0;
    describe_columns(call, &job, sums, stats);
    if (root)
        stats->standardized.root = root_of(call, stats, sums->weight);
    icai_implicit implicit = {&stats->rows, stats->standardized.mean, .scale = stats->scale};
    if (square && !job.covariance)
        stats->standardized.covariance = icai_formed(call, &implicit);
    if (detail == ICAI_PRODUCTS) {
        stats->standardized.implicit = ICAI_NEW(call, icai_implicit, 1);
        *stats->standardized.implicit = implicit;
    }
    stats->rows.weight_factor *= inverse_binade(1.5 * sums->weight / sums->used);
    return stats;
}

void icai_form_covariance(icai_call *call, icai_column_stats *stats)
{
    icai_rows rows = stats->rows;
    rows.weight_factor = 1;
    const icai_column_stats *formed = icai_stats_of_rows(call, rows, ICAI_COVARIANCE_OR_ROOT);
    stats->detail = formed->detail;
    stats->deviations = formed->deviations;
    stats->scale = formed->scale;
    stats->standardized = formed->standardized;
}

const icai_moments *icai_moments_by_rule(icai_call *call, icai_column_stats *stats,
                                         const icai_rule *rule)
{
    if (!rule)
        return &stats->standardized;
    icai_moment_spec spec = {stats->standardized.mean, stats->scale, rule->fuzzifier, true};
    return icai_measure_clusters(call, &stats->rows, &spec, &(icai_partition){.rule = rule})
        .moments;
}
