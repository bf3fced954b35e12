#include "regimes.h"

planted weekend_prices(uint64_t seed, int64_t rows)
{
    generator random = {seed};
    planted data = {.x = random_normals(&random, rows, 7), .labels = zeros(rows, 2)};
    data.y = scaled(random_normals(&random, rows, 2), 0.3);
    for (int64_t row = 0; row < rows; row++) {
        int weekend = row % 7 >= 5;
        *at(data.x, row, 0) = weekend;
        *at(data.labels, row, weekend) = 1;
        for (int k = 0; k < 2; k++)
            *at(data.y, row, k) += (weekend ? -1 : 1) * *at(data.x, row, 1 + k);
    }
    return data;
}

planted one_law(uint64_t seed, int64_t rows)
{
    generator random = {seed};
    planted data = {.x = random_normals(&random, rows, 5)};
    data.y = plus(scaled(columns_of(data.x, 0, 1), 0.7), random_normals(&random, rows, 1));
    return data;
}

planted parted_groups(uint64_t seed, int64_t rows, int groups)
{
    generator random = {seed};
    planted data = {.x = random_columns(&random, rows, "LLL"), .labels = zeros(rows, groups)};
    matrix slopes = random_normals(&random, 3 * (int64_t)groups, 2);
    data.y = scaled(random_normals(&random, rows, 2), 0.05);
    for (int64_t row = 0; row < rows; row++) {
        int64_t group = row % groups;
        matrix x = rows_of(data.x, row, 1), y = rows_of(data.y, row, 1);
        assign(y, plus(y, product(x, rows_of(slopes, 3 * group, 3))));
        *at(data.labels, row, group) = 1;
        *at(x, 0, 0) += 10 * (double)group;
        *at(x, 0, 1) += 10 * (double)group;
        *at(x, 0, 2) += 4 * (double)(group * group);
    }
    return data;
}

const ica_model *local_regression(planted data)
{
    return project(ica_local_rpca, data_of(data.x, data.y, NONE));
}

double r2_on(planted data, const ica_model *model)
{
    matrix errors = over(minus(predictions_of(model, data.x), data.y), deviation_of(data.y, NONE));
    return 1 - sum_of(times(errors, errors)) / (double)(errors.rows * errors.cols);
}
