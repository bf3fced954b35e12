#include "support.h"

static const ica_model *refit(planted data, const ica_model *previous)
{
    ica_model *model;
    assert_ok(ica_refit(context(), data_of(data.x, data.y, NONE), previous, &model));
    return owned(model);
}

/* Every other stretch of 150 rows, so that both halves have all of the regimes. */
static planted half_of(planted all, int which)
{
    planted half = {.x = zeros(1500, all.x.cols), .y = all.y.data ? zeros(1500, all.y.cols) : NONE};
    for (int64_t first = 0; first < 1500; first += 150) {
        assign(rows_of(half.x, first, 150), rows_of(all.x, 2 * first + 150 * which, 150));
        assign(rows_of(half.y, first, 150), rows_of(all.y, 2 * first + 150 * which, 150));
    }
    return half;
}

TEST(a_refit_of_every_kind_keeps_the_order_and_signs)
{
    FOR_RECIPES (plan) {
        /* Two fits can be compared only if both run to their end, and the first from enough
         * starts to reach the best optimum. */
        set_options("max_iter=auto cluster_restarts=10");
        planted all = plan->plant(1, 3000), first = half_of(all, 0), next = half_of(all, 1);
        const ica_model *old = follow(plan, data_of(first.x, first.y, NONE)),
                        *model = refit(next, old);
        assert_int_equal(ica_model_clusters(model), ica_model_clusters(old));
        assert_string_equal(ica_model_rotation(model), ica_model_rotation(old));
        matrix u = memberships_of(old, next.x, next.y);
        assert_at_most(sum_of(mapped(minus(memberships_of(model, next.x, next.y), u), fabs)) / 1500,
                       0.1);
        for (int64_t c = 0; c < u.cols && ica_model_components(old, c) > 0; c++) {
            matrix alike = correlation(sources_of(old, c, next.x, next.y),
                                       sources_of(model, c, next.x, next.y), columns_of(u, c, 1));
            for (int64_t n = 0; n < alike.rows; n++) {
                assert_near(*at(alike, n, n), max_abs(rows_of(alike, n, 1)), 0);
                assert_at_least(*at(alike, n, n), plan->rotation ? 0.9 : 0.5);
            }
        }
    }
}

TEST(clusters_keep_their_places_when_their_sizes_change)
{
    planted data = two_distant_regimes(2, 1200);
    matrix more_even = plus(columns_of(data.labels, 0, 1), filled(1, 1, 0.5));
    matrix more_odd = plus(columns_of(data.labels, 1, 1), filled(1, 1, 0.5));
    const ica_model *old = project(ica_local_rpca, data_of(data.x, data.y, more_even));
    ica_model *model;
    assert_ok(ica_refit(context(), data_of(data.x, data.y, more_odd), old, &model));
    assert_at_most(value_of(owned(model), 0, "size"), value_of(model, 1, "size") / 2);
    assert_matrix_near(array_of(model, 0, "coefficients"), array_of(old, 0, "coefficients"), 0.05);
}

TEST(components_keep_places_and_signs_that_a_fresh_fit_would_not_give)
{
    planted data = mixture(3, 3000, "LUL");
    matrix fresh = array_of(fast_ica(data.x), 0, "unmixing");
    matrix shuffled = stacked(scaled(rows_of(fresh, 2, 1), -1), rows_of(fresh, 0, 2));
    ica_model *old;
    assert_ok(ica_model_from_matrices(context(), nullptr, &shuffled, nullptr, &old));
    assert_matrix_near(array_of(refit(data, owned(old)), 0, "unmixing"), shuffled, 1e-3);
}

TEST(a_refit_that_cannot_be_compared_is_refused_and_leaves_the_options)
{
    planted data = two_distant_regimes(4, 200);
    const ica_model *old = project(ica_local_rpca, data_of(data.x, data.y, NONE));
    ica_model *model;
    const char *word;
    assert_refused(ica_refit(context(), data_of(data.y, data.y, NONE), old, &model),
                   ICA_ERR_ARGUMENT, "columns");
    assert_refused(ica_refit(context(), data_of(data.x, data.y, NONE), nullptr, &model),
                   ICA_ERR_ARGUMENT, "NULL");
    refit(data, old);
    assert_ok(ica_get_text(context(), "clusters", &word));
    assert_string_equal(word, "auto");
    set_int("clusters", 3);
    assert_refused(ica_refit(context(), data_of(data.x, data.y, NONE), old, &model), ICA_ERR_OPTION,
                   "keeps the model's 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(a_refit_of_every_kind_keeps_the_order_and_signs),
        LISTED(clusters_keep_their_places_when_their_sizes_change),
        LISTED(components_keep_places_and_signs_that_a_fresh_fit_would_not_give),
        LISTED(a_refit_that_cannot_be_compared_is_refused_and_leaves_the_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
