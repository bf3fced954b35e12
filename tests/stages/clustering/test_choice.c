#include "ledger.h"
#include "regimes.h"

static const ica_model *fcv(matrix x)
{
    return project(ica_fcv, data_of(x, NONE, NONE));
}

TEST(the_number_of_regimes_is_chosen)
{
    set_text("clusters", "choose");
    for (int seed = 0; seed < 2; seed++) {
        assert_int_equal(ica_model_clusters(local_regression(one_law(seed, 1000))), 1);
        assert_int_equal(ica_model_clusters(local_regression(weekend_prices(seed, 1000))), 2);
        assert_int_equal(ica_model_clusters(local_regression(parted_groups(seed, 1000, 4))), 4);
    }
}

TEST(the_choice_is_the_model_of_that_number_and_keeps_its_candidates)
{
    planted data = weekend_prices(3, 500);
    set_text("clusters", "choose");
    const ica_model *chosen = local_regression(data);
    matrix candidates = array_of(chosen, 0, "candidates");
    assert_int_equal(candidates.rows, 4);
    for (int count = 1; count <= 4; count++) {
        set_int("clusters", count);
        const ica_model *model = local_regression(data);
        const double expected[] = {count, value_of(model, 0, "evidence"), ica_model_flags(model)};
        assert_matrix_near(rows_of(candidates, count - 1, 1), ica_rows_f64(expected, 1, 3), 0);
        if (count == 2)
            assert_matrix_near(predictions_of(chosen, data.x), predictions_of(model, data.x), 0);
    }
}

/* Three clusters of 70%, 20% and 10% of the rows, each long in its own direction and of its own
 * thickness. */
static matrix long_clusters(uint64_t seed, int64_t rows)
{
    generator random = {seed};
    matrix x = random_normals(&random, rows, 3), along = random_columns(&random, rows, "G");
    for (int64_t row = 0; row < rows; row++) {
        int cluster = row % 10 < 7 ? 0 : row % 10 < 9 ? 1 : 2;
        assign(rows_of(x, row, 1), scaled(rows_of(x, row, 1), 1 - 0.3 * cluster));
        *at(x, row, cluster) += 4 * *at(along, row, 0);
        *at(x, row, (cluster + 1) % 3) += 25;
    }
    return x;
}

TEST(long_and_unequal_varieties_are_not_split)
{
    for (int seed = 0; seed < 4; seed++) {
        describe("seed %d", seed);
        set_options("clusters=choose");
        set_int("components", seed % 2);
        const ica_model *model = fcv(long_clusters(seed, 1500));
        assert_int_equal(ica_model_clusters(model), 3);
        assert_flags(model, 0);
    }
}

TEST(varieties_are_counted_whatever_their_memberships)
{
    generator random = {5};
    set_options("clusters=choose components=2");
    assert_int_equal(ica_model_clusters(fcv(three_planes(1, 900).x)), 3);
    assert_int_equal(ica_model_clusters(fcv(random_normals(&random, 600, 4))), 1);
    set_options("components=0 fuzzifier=2");
    assert_int_equal(ica_model_clusters(fcv(three_blobs(1, 600).x)), 3);
    assert_int_equal(ica_model_clusters(fcv(random_normals(&random, 600, 2))), 1);
}

TEST(a_small_distant_cluster_is_found)
{
    static const int64_t sizes[] = {300, 20};
    for (int i = 0; i < COUNT(sizes); i++) {
        generator random = {i};
        matrix x = random_normals(&random, 100000, 3);
        for (int64_t row = 0; row < x.rows; row++) {
            *at(x, row, 0) += 10 * (double)(row % 2);
            *at(x, row, 1) += row < sizes[i] ? 20 + 60 * i : 0;
        }
        set_options("clusters=3 components=0");
        assert_near(value_of(fcv(x), 2, "size"), (double)sizes[i], 1);
    }
}

TEST(uneven_weights_do_not_make_the_starts_take_more_memory)
{
    generator random = {6};
    matrix x = three_blobs(6, 400000).x,
           weights = mapped(scaled(random_normals(&random, x.rows, 1), 3), exp);
    ledger book = {};
    ica_ctx *ctx = counted_context(&book);
    ica_model *model = nullptr;
    assert_false(ica_set_int(ctx, "memory_limit", 0) || ica_set_int(ctx, "threads", 1) ||
                 ica_set_int(ctx, "components", 0) ||
                 ica_fcv(ctx, data_of(x, NONE, weights), &model));
    ica_model_free(model);
    ica_ctx_free(ctx);
    assert_at_most(book.peak_bytes,
                   x.rows * sizeof(double)); /* less than one number for each row */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(the_number_of_regimes_is_chosen),
        LISTED(the_choice_is_the_model_of_that_number_and_keeps_its_candidates),
        LISTED(long_and_unequal_varieties_are_not_split),
        LISTED(varieties_are_counted_whatever_their_memberships),
        LISTED(a_small_distant_cluster_is_found),
        LISTED(uneven_weights_do_not_make_the_starts_take_more_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
