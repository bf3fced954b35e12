#include "support.h"

static double draw(generator *random, char kind)
{
    switch (kind) {
    case 'L':
        return draw_laplace(random) / sqrt(2);
    case 'U':
        return (2 * draw_uniform(random) - 1) * sqrt(3);
    case 'B':
        return draw_uniform(random) < 0.5 ? -1 : 1;
    case 'C':
        return tan(acos(-1) * (draw_uniform(random) - 0.5));
    default: {
        /* Box and Muller's, since draw_normal() has a kurtosis that many rows can detect. */
        double radius = sqrt(-2 * log(1 - draw_uniform(random)));
        return radius * cos(2 * acos(-1) * draw_uniform(random));
    }
    }
}

matrix random_columns(generator *random, int64_t rows, const char *kinds)
{
    matrix m = zeros(rows, (int64_t)strlen(kinds));
    FOR_CELLS (m, i, j)
        *at(m, i, j) = draw(random, kinds[j]);
    return m;
}

matrix random_normals(generator *random, int64_t rows, int64_t cols)
{
    matrix m = zeros(rows, cols);
    FOR_CELLS (m, i, j)
        *at(m, i, j) = draw_normal(random);
    return m;
}

matrix random_rotation(generator *random, int64_t size)
{
    return orthonormalized(orthonormalized(random_normals(random, size, size)));
}

matrix random_counts(generator *random, int64_t rows, int least, int most)
{
    matrix counts = zeros(rows, 1);
    FOR_CELLS (counts, i, j)
        *at(counts, i, j) = least + floor(draw_uniform(random) * (most - least + 1));
    return counts;
}

matrix random_mixing(generator *random, int64_t variables, int64_t sources)
{
    matrix left = orthonormalized(random_normals(random, variables, sources));
    FOR_CELLS (left, i, j)
        *at(left, i, j) *= 1 + 2 * (double)j / fmax((double)sources - 1, 1);
    return product(left, random_rotation(random, sources));
}

planted tall_mixture(uint64_t seed, int64_t rows, const char *kinds, int64_t variables)
{
    generator random = {seed};
    planted data = {.sources = random_columns(&random, rows, kinds)};
    data.mixing = random_mixing(&random, variables, data.sources.cols);
    data.x = product(data.sources, transposed(data.mixing));
    return data;
}

planted mixture(uint64_t seed, int64_t rows, const char *kinds)
{
    return tall_mixture(seed, rows, kinds, (int64_t)strlen(kinds));
}

planted scaled_mixture(uint64_t seed, int64_t rows, const char *kinds, int64_t sharing)
{
    generator random = {~seed};
    planted data = mixture(seed, rows, kinds);
    matrix scales = mapped(scaled(random_columns(&random, rows, "U"), 0.6), exp);
    FOR_CELLS (columns_of(data.sources, 0, sharing), row, col)
        *at(data.sources, row, col) *= *at(scales, row, 0);
    data.x = product(data.sources, transposed(data.mixing));
    return data;
}

/* Labels that change after every `run` rows. */
static matrix labels_in_turn(int64_t rows, int64_t clusters, int64_t run)
{
    matrix labels = zeros(rows, clusters);
    for (int64_t row = 0; row < rows; row++)
        *at(labels, row, row / run % clusters) = 1;
    return labels;
}

static planted regimes_on(matrix x, matrix noise)
{
    planted data = {.x = copy_of(x), .y = scaled(noise, 0.2)};
    for (int64_t row = 0; row < x.rows; row++) {
        *at(data.y, row, 0) += (row % 2 ? -1 : 1) * *at(x, row, 0) + 0.5 * *at(x, row, 2);
        *at(data.y, row, 1) += *at(x, row, row % 2 ? 3 : 1);
    }
    data.labels = labels_in_turn(x.rows, 2, 1);
    return data;
}

planted autoregressive(uint64_t seed, int64_t rows)
{
    static const double poles[] = {0.85, 0.45, -0.6};
    planted data = mixture(seed, rows, "GGG");
    FOR_CELLS (data.sources, row, col)
        if (row > 0)
            *at(data.sources, row, col) += poles[col] * *at(data.sources, row - 1, col);
    data.x = product(data.sources, transposed(data.mixing));
    return data;
}

planted two_regimes(uint64_t seed, int64_t rows)
{
    generator random = {seed};
    matrix normals = random_normals(&random, rows, 6);
    return regimes_on(columns_of(normals, 0, 4), columns_of(normals, 4, 2));
}

planted two_distant_regimes(uint64_t seed, int64_t rows)
{
    generator random = {seed};
    matrix x = random_columns(&random, rows, "LLLL");
    planted data = regimes_on(x, random_normals(&random, rows, 2));
    data.x = plus(data.x, scaled(columns_of(data.labels, 0, 1), 8));
    return data;
}

planted three_planes(uint64_t seed, int64_t rows)
{
    generator random = {seed};
    planted data = {.x = zeros(rows, 5), .sources = zeros(rows, 2), .mixing = zeros(5, 6)};
    for (int64_t plane = 0; plane < 3; plane++)
        assign(columns_of(data.mixing, 2 * plane, 2), random_normals(&random, 5, 2));
    for (int64_t row = 0; row < rows; row++) {
        double first = *at(data.sources, row, 0) = draw_laplace(&random);
        double second = *at(data.sources, row, 1) = draw_laplace(&random);
        matrix plane = columns_of(data.mixing, 2 * (row % 3), 2);
        for (int64_t j = 0; j < 5; j++)
            *at(data.x, row, j) =
                *at(plane, j, 0) * first + *at(plane, j, 1) * second + 0.1 * draw_normal(&random);
    }
    data.labels = labels_in_turn(rows, 3, 1);
    return data;
}

planted three_blobs(uint64_t seed, int64_t rows)
{
    static const double centers[] = {0, 0, 10, 0, 5, 9};
    generator random = {seed};
    planted data = {.labels = labels_in_turn(rows, 3, (rows + 2) / 3)};
    data.x =
        plus(product(data.labels, ica_rows_f64(centers, 3, 2)), random_normals(&random, rows, 2));
    return data;
}

planted supermarkets(uint64_t seed)
{
    matrix table = zeros(SHOP_DAYS, SHOP_COLUMNS);
    generate_supermarkets(seed, at(table, 0, 0));
    planted data = {.x = columns_of(table, 0, SHOP_VARIABLES),
                    .y = columns_of(table, SHOP_VARIABLES, SHOP_CRITERIA),
                    .labels = zeros(SHOP_DAYS, 2)};
    for (int64_t day = 0; day < SHOP_DAYS; day++)
        *at(data.labels, day, is_busy_day(day) ? 0 : 1) = 1;
    return data;
}

planted cleaner_brands(uint64_t seed)
{
    planted data = {.x = zeros(CLEANER_RESPONDENTS, CLEANER_COLUMNS),
                    .sources = zeros(CLEANER_RESPONDENTS, cleaner_survey.brands)};
    generate_survey(seed, &cleaner_survey, CLEANER_RESPONDENTS, at(data.x, 0, 0));
    count_brand_uses(&data.x, cleaner_survey.columns, cleaner_survey.brands,
                     at(data.sources, 0, 0));
    return data;
}

static double excess_over_row_maxima(matrix magnitudes)
{
    double excess = 0;
    for (int64_t i = 0; i < magnitudes.rows; i++)
        excess += sum_of(rows_of(magnitudes, i, 1)) / max_abs(rows_of(magnitudes, i, 1)) - 1;
    return excess;
}

double amari_distance(matrix square)
{
    assert_int_equal(square.rows, square.cols);
    matrix magnitudes = mapped(square, fabs);
    return (excess_over_row_maxima(magnitudes) + excess_over_row_maxima(transposed(magnitudes))) /
           (double)(2 * square.rows * (square.rows - 1));
}

double unmixing_error(const ica_model *model, int64_t cluster, matrix mixing)
{
    return amari_distance(product(array_of(model, cluster, "unmixing"), mixing));
}

double worst_match(matrix a, matrix b)
{
    int matches[MOST_MATCHED];
    double correlations[MOST_MATCHED];
    assert_true(a.cols > 0 && a.cols <= b.cols && b.cols <= MOST_MATCHED);
    match_columns(&a, &b, matches, correlations);
    double worst = 1;
    for (int64_t i = 0; i < a.cols; i++)
        worst = fmin(worst, correlations[i]);
    return worst;
}

matrix hardened(matrix memberships)
{
    matrix hard = zeros(memberships.rows, memberships.cols);
    for (int64_t row = 0; row < hard.rows; row++) {
        int64_t best = 0;
        for (int64_t cluster = 1; cluster < hard.cols; cluster++)
            if (*at(memberships, row, cluster) > *at(memberships, row, best))
                best = cluster;
        *at(hard, row, best) = 1;
    }
    return hard;
}

double accuracy(matrix memberships, matrix labels, int *clusters)
{
    int matches[MOST_MATCHED];
    assert_true(labels.cols <= memberships.cols && memberships.cols <= MOST_MATCHED);
    matrix counts = product(transposed(labels), hardened(memberships));
    return best_matching(counts.data, (int)counts.rows, (int)counts.cols,
                         clusters ? clusters : matches) /
           (double)labels.rows;
}
