#include "support.h"

/* Sampling error moves a real component by about 30 / rows from start to start. */
TEST(real_components_recur_and_arbitrary_ones_do_not)
{
    static const rotation_fn rotations[] = {ica_fastica, ica_infomax};
    planted data = mixture(1, 6000, "LUBGGGGGGGGG");
    for (int i = 0; i < COUNT(rotations); i++) {
        describe("rotation %d", i);
        set_int("restarts", 8);
        const ica_model *model = rotate(rotations[i], data_of(data.x, NONE, NONE), NULL);
        matrix stability = array_of(model, 0, "stability");
        matrix ties =
            correlation(sources_of(model, 0, data.x, NONE), columns_of(data.sources, 0, 3), NONE);

        int real = 0;
        double arbitrary = 0;
        for (int64_t n = 0; n < stability.cols; n++) {
            int is_real = max_abs(rows_of(ties, n, 1)) > 0.9;
            assert_between(*at(stability, 0, n), is_real ? 0.98 : 0, 1 + 1e-12);
            real += is_real;
            arbitrary += is_real ? 0 : *at(stability, 0, n);
        }
        assert_int_equal(real, 3);
        assert_at_most(arbitrary / 9, 0.93);
    }
}

TEST(one_clear_answer_is_wholly_stable_and_needs_no_restarts)
{
    FOR_RECIPES (plan) {
        /* Deflation has an answer for each order in which it can find the sources. AMICA's
         * several models have starts of their own, and a consensus always has several. */
        if (!plan->rotation || strstr(plan->options, "deflation") ||
            strstr(plan->name, "two models") || strstr(plan->options, "consensus"))
            continue;
        planted data = plan->plant(2, 1500);
        const ica_data *rows = data_of(data.x, data.y, NONE);
        const ica_model *once = follow(plan, rows);
        assert_null(array_of(once, 0, "stability").data);

        set_int("restarts", 4);
        const ica_model *model = follow(plan, rows);
        matrix stability = array_of(model, 0, "stability");
        assert_matrix_near(stability, filled(1, ica_model_components(model, 0), 1), 1e-3);
        assert_model_near(model, once, 1e-2);
    }
}

TEST(restarts_keep_the_best_run)
{
    int improved = 0;
    for (int seed = 0; seed < 8; seed++) {
        describe("seed %d", seed);
        matrix x = mixture(seed, 300, "GGGGGGGG").x;
        set_int("restarts", 1);
        double once = value_of(fast_ica(x), 0, "loss");
        set_int("restarts", 10);
        double best = value_of(fast_ica(x), 0, "loss");
        assert_at_most(best, once + 1e-6);
        improved += best < once - 1e-4;
    }
    assert_at_least(improved, 3);
}

/* Sources with a common envelope have many optima, and each sample favours some of them. */
TEST(restarts_are_ranked_and_compared_on_all_the_rows)
{
    enum { ROWS = 24000, SOURCES = 6, FITS = 16 };
    generator random = {5};
    matrix x = random_normals(&random, ROWS, SOURCES);
    matrix envelope = mapped(scaled(random_normals(&random, ROWS, 1), 0.4), exp);
    FOR_CELLS (x, row, col)
        *at(x, row, col) *= *at(envelope, row, 0);
    set_int("restarts", 2 * FITS);
    const ica_model *best = fast_ica(x);
    set_int("restarts", 1);
    matrix recurrence = zeros(1, SOURCES), sources = sources_of(best, 0, x, NONE);
    int better = 0;
    for (int seed = 1; seed <= FITS; seed++) {
        set_int("seed", seed);
        const ica_model *once = fast_ica(x);
        better += value_of(once, 0, "loss") < value_of(best, 0, "loss") - 1e-5;
        matrix ties = correlation(sources, sources_of(once, 0, x, NONE), NONE);
        FOR_CELLS (recurrence, row, n)
            *at(recurrence, row, n) += max_abs(rows_of(ties, n, 1)) / FITS;
    }
    assert_at_most(better, 1);
    assert_matrix_near(array_of(best, 0, "stability"), recurrence, 0.1);
}

TEST(starts_of_a_clustering_agree_only_where_there_are_clusters)
{
    set_options("clusters=3 components=0 fuzzifier=2");
    const ica_model *clear = project(ica_fcv, data_of(three_blobs(3, 300).x, NONE, NONE));
    assert_between(value_of(clear, 0, "agreement"), 0.9, 1);

    generator random = {3};
    const ica_data *noise = data_of(random_normals(&random, 300, 6), NONE, NONE);
    reset_options();
    set_options("clusters=6 fuzziness=0.05");
    const ica_model *arbitrary = project(ica_fcv, noise);
    assert_between(value_of(arbitrary, 0, "agreement"), -0.1, 0.4);

    set_int("cluster_restarts", 1);
    assert_at_least(value_of(project(ica_fcv, noise), 0, "objective"),
                    value_of(arbitrary, 0, "objective"));
}

TEST(the_seed_alone_decides_the_starts)
{
    matrix x = mixture(4, 300, "GGGGGGGG").x;
    const ica_model *first = fast_ica(x);
    set_int("seed", 99);
    matrix other = array_of(fast_ica(x), 0, "unmixing");
    assert_at_least(max_abs(minus(other, array_of(first, 0, "unmixing"))), 1e-9);
    reset_options();
    assert_same_model(fast_ica(x), first);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(real_components_recur_and_arbitrary_ones_do_not),
        LISTED(one_clear_answer_is_wholly_stable_and_needs_no_restarts),
        LISTED(restarts_keep_the_best_run),
        LISTED(restarts_are_ranked_and_compared_on_all_the_rows),
        LISTED(starts_of_a_clustering_agree_only_where_there_are_clusters),
        LISTED(the_seed_alone_decides_the_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
