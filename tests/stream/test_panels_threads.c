/* Rows so wide that a tile holds only a panel of their columns at a time. */
#include "core/run.h"
#include "ledger.h"
#include "pass/column_stats.h"
#include "reader.h"

/* Enough that threads share a tile's columns, and no multiple of a panel or a vector. */
enum { COLUMNS = 2115 };

static matrix wide_rows(uint64_t seed, int64_t rows, int64_t columns)
{
    generator random = {seed};
    matrix signal =
        product(random_columns(&random, rows, "LUL"), random_normals(&random, 3, columns));
    return plus(plus(signal, random_normals(&random, rows, columns)),
                scaled(random_normals(&random, 1, columns), 50));
}

static const ica_model *three_components(matrix x, matrix weights)
{
    set_int("components", 3);
    return rotate(ica_fastica, data_of(x, NONE, weights), nullptr);
}

TEST(applying_a_model_follows_its_arrays_in_any_layout)
{
    matrix x = wide_rows(1, 150, COLUMNS);
    const ica_model *model = three_components(x, NONE);
    matrix center = mean_of(x, NONE), patterns = transposed(array_of(model, 0, "mixing"));
    matrix sources = product(minus(x, center), transposed(array_of(model, 0, "unmixing")));
    matrix layouts[] = {copy_of(x), transposed(copy_of(transposed(x)))};
    for (int i = 0; i < COUNT(layouts); i++) {
        matrix in = layouts[i], back = i ? transposed(zeros(COLUMNS, 150)) : zeros(150, COLUMNS);
        assert_matrix_near(sources_of(model, 0, in, NONE), sources, 1e-12);
        assert_ok(ica_inverse_transform(context(), model, 0, &sources, nullptr, &back));
        assert_matrix_near(back, plus(product(sources, patterns), center), 1e-11);
        assert_ok(ica_remove_components(context(), model, 0, (int64_t[]){1}, 1, &in, nullptr, &in));
        assert_matrix_near(
            in, minus(x, product(columns_of(sources, 1, 1), rows_of(patterns, 1, 1))), 1e-11);
    }
    assert_matrix_near(sources_of(model, 0, rows_of(x, 70, 1), NONE),
                       rows_of(sources_of(model, 0, x, NONE), 70, 1), 0);
}

TEST(the_first_bad_cell_is_named_unless_its_row_has_no_weight)
{
    matrix x = wide_rows(2, 500, COLUMNS), weights = filled(500, 1, 1), sources = zeros(500, 3);
    const ica_model *model = three_components(x, NONE);
    *at(weights, 460, 0) = *at(weights, 470, 0) = 0;
    const ica_model *masked = three_components(x, weights);
    *at(x, 470, 3) = INFINITY;
    *at(x, 460, 2100) = NAN;
    assert_same_model(three_components(x, weights), masked);
    ica_model *out;
    assert_refused(ica_whiten(context(), data_of(x, NONE, NONE), &out), ICA_ERR_DATA,
                   "x[460, 2100] is NaN");
    assert_refused(ica_transform(context(), model, 0, &x, nullptr, &sources), ICA_ERR_DATA,
                   "x[460, 2100] is NaN");
    set_options("missing=drop");
    assert_matrix_near(array_of(three_components(x, NONE), 0, "unmixing"),
                       array_of(masked, 0, "unmixing"), 1e-7);
    assert_refused(ica_remove_components(context(), model, 0, nullptr, 0, &x, nullptr, &x),
                   ICA_ERR_DATA, "x[460, 2100] is NaN");
}

TEST(threads_change_no_bit_and_a_reader_agrees)
{
    const recipe plans[] = {{"Fast ICA", nullptr, nullptr, ica_fastica, "components=3"},
                            {"SOBI", nullptr, nullptr, ica_sobi, "components=3"},
                            {"JADE", nullptr, nullptr, ica_jade, "components=3"}};
    matrix x = wide_rows(3, 130, COLUMNS);
    for (int i = 0; i < COUNT(plans); i++) {
        begin_recipe(&plans[i]);
        set_options("threads=1");
        const ica_model *model = follow(&plans[i], data_of(x, NONE, NONE));
        matrix sources = sources_of(model, 0, x, NONE);
        assert_matrix_near(covariance(sources, sources, NONE), identity(3), 1e-10);
        set_options("threads=3");
        assert_same_model(follow(&plans[i], data_of(x, NONE, NONE)), model);
        assert_matrix_near(sources_of(model, 0, x, NONE), sources, 0);
        assert_model_near(follow_reader(&plans[i], new_reader(x, NONE, NONE)), model, 1e-4);
    }
}

static void assert_correlations_are_measured(icai_call *call, void *)
{
    generator random = {6};
    matrix x = wide_rows(6, 40, COLUMNS), weights = random_counts(&random, 40, 1, 3);
    matrix probe = random_normals(&random, COLUMNS, 1);
    matrix z = zscores(rows_of(x, 1, 39), rows_of(weights, 1, 39));
    *at(x, 0, 1500) = NAN;
    icai_rows rows = icai_rows_of_data(call, data_of(x, NONE, weights), false);
    icai_mat measured = icai_stats_of_rows(call, rows, ICAI_COVARIANCE)->standardized.covariance;
    assert_matrix_near(product(icai_view_of(measured), probe),
                       covariance(z, product(z, probe), rows_of(weights, 1, 39)), 1e-11);
}

TEST(threads_share_the_rows_of_a_large_covariance)
{
    set_options("missing=drop threads=3");
    assert_ok(icai_run(context(), "test", ICAI_LOCAL, assert_correlations_are_measured, nullptr));
}

TEST(c_means_ends_at_the_weighted_means)
{
    matrix x = wide_rows(4, 90, 200);
    set_options("clusters=2 components=0 fuzzifier=1.2 cluster_tol=1e-10 cluster_restarts=1");
    const ica_model *model = project(ica_fcv, data_of(x, NONE, NONE));
    matrix u = memberships_of(model, x, NONE);
    FOR_CELLS (u, i, c)
        *at(u, i, c) = pow(*at(u, i, c), 1.2);
    assert_at_least(max_abs(minus(columns_of(u, 0, 1), columns_of(u, 1, 1))), 0.5);
    for (int c = 0; c < 2; c++)
        assert_matrix_near(array_of(model, c, "center"), mean_of(x, columns_of(u, c, 1)), 1e-7);
}

/* A whole tile would take 3,584 bytes a column, whatever its rows. */
TEST(memory_goes_with_the_rows_that_there_are)
{
    enum { ROWS = 12, WIDTH = 60000 };
    const recipe plan = {"Fast ICA", nullptr, nullptr, ica_fastica, ""};
    matrix x = wide_rows(5, ROWS, WIDTH), sources = zeros(ROWS, 3), back = zeros(ROWS, WIDTH);
    set_options("components=3 threads=2");
    ledger book = {};
    ica_ctx *ctx = counted_context(&book);
    ica_model *model;
    assert_int_equal(run_recipe(ctx, &plan, data_of(x, NONE, NONE), &model), ICA_OK);
    assert_at_most(book.peak_bytes, 1000 * WIDTH);
    size_t before = book.peak_bytes = book.bytes;
    assert_int_equal(ica_transform(ctx, model, 0, &x, nullptr, &sources), ICA_OK);
    assert_int_equal(ica_inverse_transform(ctx, model, 0, &sources, nullptr, &back), ICA_OK);
    assert_int_equal(ica_remove_components(ctx, model, 0, (int64_t[]){1}, 1, &x, nullptr, &back),
                     ICA_OK);
    assert_at_most(book.peak_bytes - before, 50 * WIDTH);
    ica_model_free(model);
    ica_ctx_free(ctx);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(applying_a_model_follows_its_arrays_in_any_layout),
        LISTED(the_first_bad_cell_is_named_unless_its_row_has_no_weight),
        LISTED(threads_change_no_bit_and_a_reader_agrees),
        LISTED(threads_share_the_rows_of_a_large_covariance),
        LISTED(c_means_ends_at_the_weighted_means),
        LISTED(memory_goes_with_the_rows_that_there_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
