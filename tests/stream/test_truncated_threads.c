/* A few components of many columns. A model without a rank came from the truncated solver. */
#include "reader.h"

static const recipe whitening = {"whitening", nullptr, ica_whiten, nullptr, ""};

static const ica_model *truncated(matrix x, matrix weights)
{
    const ica_model *model = project(ica_whiten, data_of(x, NONE, weights));
    assert_null(array_of(model, 0, "rank").data);
    return model;
}

static planted noisy_mixture(uint64_t seed, int64_t rows, int64_t columns)
{
    generator random = {seed};
    planted data = {.sources = random_columns(&random, rows, "LUL")};
    data.x = plus(product(data.sources, random_normals(&random, 3, columns)),
                  random_normals(&random, rows, columns));
    return data;
}

static void assert_white(const ica_model *model, matrix x, matrix weights)
{
    matrix z = sources_of(model, 0, x, NONE);
    assert_matrix_near(covariance(z, z, weights), identity(z.cols), 1e-10);
}

static void assert_as_the_full_solver(matrix x, matrix weights, double tolerance)
{
    set_text("rank_tol", "auto");
    const ica_model *model = truncated(x, weights);
    set_real("rank_tol", 1e-6);
    const ica_model *full = project(ica_whiten, data_of(x, NONE, weights));
    assert_non_null(array_of(full, 0, "rank").data);
    assert_white(model, x, weights);
    assert_matrix_near(array_of(model, 0, "explained_variance"),
                       array_of(full, 0, "explained_variance"), 1e-10);
    /* Outside the span of the rows that count, the two extend their maps differently. */
    matrix counted = weights.data ? repeated_rows(x, weights) : x;
    assert_matrix_near(sources_of(model, 0, counted, NONE), sources_of(full, 0, counted, NONE),
                       tolerance);
}

TEST(it_finds_planted_axes_that_lie_close_together)
{
    generator random = {1};
    matrix z = scaled(orthonormalized(centered(random_normals(&random, 400, 60), NONE)), 20);
    matrix axes = orthonormalized(random_normals(&random, 600, 60)), deviations = zeros(1, 60);
    FOR_CELLS (deviations, i, j)
        *at(deviations, i, j) = pow(0.99, (double)j);
    matrix x = plus(product(times(z, deviations), transposed(axes)), filled(1, 1, 1000));
    set_int("components", 2);
    const ica_model *model = truncated(x, NONE);
    assert_matrix_near(array_of(model, 0, "deviations"), columns_of(deviations, 0, 2), 1e-10);
    assert_at_least(worst_match(sources_of(model, 0, x, NONE), columns_of(z, 0, 2)), 1 - 1e-8);
    assert_matrix_near(mapped(transposed(array_of(model, 0, "unmixing")), fabs),
                       mapped(over(columns_of(axes, 0, 2), columns_of(deviations, 0, 2)), fabs),
                       1e-5);
    assert_white(model, x, NONE);
}

TEST(it_agrees_with_the_full_solver_on_noise_which_has_no_gap)
{
    generator random = {2};
    set_int("components", 2);
    assert_as_the_full_solver(random_normals(&random, 500, 900), NONE, 1e-3);
}

TEST(and_where_weak_axes_lie_under_strong_ones)
{
    generator random = {5};
    set_int("components", 4);
    matrix strong = product(random_normals(&random, 530, 2), random_normals(&random, 2, 512));
    assert_as_the_full_solver(plus(strong, scaled(random_normals(&random, 530, 512), 0.05)), NONE,
                              1e-3);
}

TEST(and_with_weights_dropped_rows_and_columns_of_any_size)
{
    generator random = {3};
    matrix x = noisy_mixture(3, 470, 520).x, weights = random_counts(&random, 470, 0, 3);
    FOR_CELLS (x, i, j)
        *at(x, i, j) *= j == 0 ? 0 : j == 1 ? 1e3 : j == 2 ? 1e-9 : 1;
    set_int("components", 3);
    assert_as_the_full_solver(x, weights, 1e-4);
    set_options("standardize=on missing=drop");
    assert_as_the_full_solver(x, weights, 1e-4);

    set_text("rank_tol", "auto");
    *at(weights, 7, 0) = 0;
    const ica_model *masked = truncated(x, weights);
    *at(weights, 7, 0) = 1;
    *at(x, 7, 9) = NAN;
    assert_model_near(truncated(x, weights), masked, 1e-5);
}

TEST(a_rank_under_the_count_is_left_to_the_full_solver)
{
    generator random = {4};
    matrix x = product(random_normals(&random, 400, 2), random_normals(&random, 2, 520));
    set_int("components", 3);
    for (int single = 0; single < 2; single++) {
        const ica_model *model =
            project(ica_whiten, data_of(single ? as_float32(x) : x, NONE, NONE));
        assert_near(value_of(model, 0, "rank"), 2, 0);
        assert_flags(model, ICA_FLAG_FEWER_COMPONENTS);
    }
}

TEST(threads_memory_and_the_seed_change_no_bit_and_a_reader_agrees)
{
    matrix x = noisy_mixture(5, 1400, 640).x;
    set_options("components=3 threads=1");
    const ica_model *model = truncated(x, NONE);
    set_options("threads=3");
    assert_same_model(truncated(x, NONE), model);
    assert_model_near(follow_reader(&whitening, new_reader(x, NONE, NONE)), model, 1e-5);
    set_options("memory_limit=0 seed=9");
    assert_same_model(truncated(x, NONE), model);
    assert_model_near(follow_reader(&whitening, new_reader(x, NONE, NONE)), model, 1e-5);
}

TEST(rows_with_fill_values_are_left_out)
{
    planted data = noisy_mixture(6, 900, 520);
    for (int64_t row = 0; row < 6; row++)
        *at(data.x, row, 300) = -9999;
    set_int("components", 3);
    const ica_model *model = fast_ica(data.x);
    assert_null(array_of(model, 0, "rank").data);
    assert_near(value_of(model, 0, "outliers"), 6, 0);
    assert_at_least(worst_match(sources_of(model, 0, rows_of(data.x, 6, 894), NONE),
                                rows_of(data.sources, 6, 894)),
                    0.98);
}

TEST(so_is_a_burst)
{
    generator random = {8};
    planted data = noisy_mixture(6, 900, 520);
    assign(rows_of(data.x, 0, 20), scaled(random_normals(&random, 20, 520), 1e4));
    set_int("components", 3);
    const ica_model *model = fast_ica(data.x);
    assert_near(value_of(model, 0, "outliers"), 20, 0);
    assert_at_least(worst_match(sources_of(model, 0, rows_of(data.x, 20, 880), NONE),
                                rows_of(data.sources, 20, 880)),
                    0.98);
}

TEST(more_columns_than_a_square_matrix_can_have)
{
    planted data = noisy_mixture(7, 200, 16385);
    const ica_data *rows = data_of(data.x, NONE, NONE);
    set_int("components", 3);
    const ica_model *model = rotate(ica_fastica, rows, truncated(data.x, NONE));
    assert_at_least(worst_match(sources_of(model, 0, data.x, NONE), data.sources), 0.9);
    assert_white(model, data.x, NONE);

    ica_model *out;
    assert_refused(ica_fcv(context(), rows, &out), ICA_ERR_DATA, "square matrix of side 16385");
    matrix square = {data.x.data, 20000, 20000, 1, 1, ICA_FLOAT64};
    reset_options();
    assert_refused(ica_whiten(context(), data_of(square, NONE, NONE), &out), ICA_ERR_DATA,
                   "components set to a small whole number");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(it_finds_planted_axes_that_lie_close_together),
        LISTED(it_agrees_with_the_full_solver_on_noise_which_has_no_gap),
        LISTED(and_where_weak_axes_lie_under_strong_ones),
        LISTED(and_with_weights_dropped_rows_and_columns_of_any_size),
        LISTED(a_rank_under_the_count_is_left_to_the_full_solver),
        LISTED(threads_memory_and_the_seed_change_no_bit_and_a_reader_agrees),
        LISTED(rows_with_fill_values_are_left_out),
        LISTED(so_is_a_burst),
        LISTED(more_columns_than_a_square_matrix_can_have),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
