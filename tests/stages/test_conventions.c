/* What every model promises, whichever stages made it. */
#include "support.h"

/* The weights that a cluster was fitted with. */
static matrix cluster_weights(const ica_model *model, int64_t cluster, planted data)
{
    matrix u = columns_of(memberships_of(model, data.x, data.y), cluster, 1);
    matrix fuzzifier = array_of(model, 0, "fuzzifier");
    return fuzzifier.data ? mapped(scaled(mapped(u, log), *at(fuzzifier, 0, 0)), exp) : u;
}

static void assert_falling(matrix row)
{
    for (int64_t i = 1; i < row.cols; i++)
        assert_at_most(*at(row, 0, i), *at(row, 0, i - 1));
}

static void assert_standard_sources(const ica_model *model, int64_t cluster, planted data)
{
    matrix u = cluster_weights(model, cluster, data);
    matrix sources = sources_of(model, cluster, data.x, data.y);
    const char *rotation = ica_model_rotation(model);
    assert_matrix_near(array_of(model, cluster, "center"), mean_of(data.x, u), 1e-10);
    assert_matrix_near(mean_of(sources, u), zeros(1, sources.cols), 1e-10);
    assert_matrix_near(deviation_of(sources, u), filled(1, sources.cols, 1), 1e-10);
    if (!*rotation || strcmp(rotation, "fastica") == 0)
        assert_matrix_near(covariance(sources, sources, u), identity(sources.cols), 1e-10);
    if (*rotation) {
        assert_matrix_near(array_of(model, cluster, "kurtosis"), kurtosis_of(sources, u), 1e-4);
        assert_matrix_near(
            product(array_of(model, cluster, "rotation"), array_of(model, cluster, "whitening")),
            array_of(model, cluster, "unmixing"), 1e-10);
    }
}

static void assert_standard_mixing(const ica_model *model, int64_t cluster, planted data)
{
    matrix u = cluster_weights(model, cluster, data);
    matrix sources = sources_of(model, cluster, data.x, data.y);
    matrix columns = transposed(array_of(model, cluster, "mixing"));
    assert_matrix_near(
        columns, solve(covariance(sources, sources, u), covariance(sources, data.x, u)), 1e-9);
    assert_matrix_near(array_of(model, cluster, "deviations"),
                       transposed(mapped(squared_lengths(columns), sqrt)), 1e-10);

    matrix largest = times(columns, hardened(mapped(columns, fabs)));
    assert_matrix_near(largest, mapped(largest, fabs), 0);
}

/* Removal takes A_k s_k away, the inverse is the centre plus A s, and together they make x. */
static void assert_exact_removal(const ica_model *model, int64_t cluster, planted data)
{
    static const int64_t all[] = {0, 1, 2, 3, 4, 5};
    matrix sources = sources_of(model, cluster, data.x, data.y);
    matrix columns = transposed(array_of(model, cluster, "mixing"));
    const matrix *y = or_null(&data.y);
    int64_t last = sources.cols - 1;

    matrix cleaned = zeros(data.x.rows, data.x.cols);
    assert_ok(ica_remove_components(context(), model, cluster, &last, 1, &data.x, y, &cleaned));
    assert_matrix_near(minus(data.x, cleaned),
                       product(columns_of(sources, last, 1), rows_of(columns, last, 1)), 1e-10);
    assign(columns_of(sources, last, 1), zeros(sources.rows, 1));
    assert_matrix_near(sources_of(model, cluster, cleaned, data.y), sources, 1e-9);

    matrix rebuilt = zeros(data.x.rows, data.x.cols);
    matrix baseline = zeros(data.x.rows, data.x.cols);
    matrix silence = zeros(sources.rows, sources.cols);
    matrix rest = copy_of(cleaned);
    assert_ok(ica_inverse_transform(context(), model, cluster, &sources, y, &rebuilt));
    assert_ok(ica_inverse_transform(context(), model, cluster, &silence, y, &baseline));
    assert_ok(ica_remove_components(context(), model, cluster, all, last + 1, &rest, y, &rest));
    assert_matrix_near(plus(rest, minus(rebuilt, baseline)), cleaned, 1e-9);
    assert_matrix_near(mean_of(baseline, cluster_weights(model, cluster, data)),
                       array_of(model, cluster, "center"), 1e-10);
}

static void assert_conventions(const ica_model *model, planted data, int sorted)
{
    matrix u = memberships_of(model, data.x, data.y);
    assert_matrix_near(product(mapped(u, fabs), filled(u.cols, 1, 1)), filled(u.rows, 1, 1), 1e-14);

    matrix sizes = product(filled(1, u.rows, 1), u);
    assert_falling(sizes);
    for (int64_t cluster = 0; cluster < u.cols; cluster++) {
        assert_near(value_of(model, cluster, "size"), *at(sizes, 0, cluster), 1e-8);
        if (ica_model_components(model, cluster) == 0)
            continue;
        assert_standard_sources(model, cluster, data);
        assert_exact_removal(model, cluster, data);
        if (sorted) {
            assert_standard_mixing(model, cluster, data);
            assert_falling(array_of(model, cluster, "explained_variance"));
        }
    }
}

TEST(every_kind_of_model_keeps_the_conventions)
{
    FOR_RECIPES (plan) {
        planted data = plan->plant(1, 600);
        const ica_model *model = follow(plan, data_of(data.x, data.y, NONE));
        assert_conventions(model, data, !strstr(plan->options, "zca"));
    }
}

TEST(any_rotation_composes_with_any_projection)
{
    static const rotation_fn rotations[] = {ica_fastica, ica_infomax, ica_nonlinear_pca};
    FOR_RECIPES (plan) {
        if (plan->rotation)
            continue;
        planted data = plan->plant(2, 600);
        const ica_data *rows = data_of(data.x, data.y, NONE);
        const ica_model *base = follow(plan, rows);
        set_options("components=1 standardize=on clusters=7");
        for (int i = 0; i < COUNT(rotations); i++) {
            describe("%s, then rotation %d", plan->name, i);
            const ica_model *model = rotate(rotations[i], rows, base);
            /* Among Gaussian components there is nothing to converge to. */
            uint32_t excused = ICA_FLAG_GAUSSIAN | ICA_FLAG_NOT_CONVERGED;
            uint32_t flags = ica_model_flags(model);
            assert_flags(model, flags & ICA_FLAG_GAUSSIAN ? flags & excused : 0);
            assert_string_equal(ica_model_projection(model), ica_model_projection(base));
            assert_int_equal(ica_model_components(model, 0), ica_model_components(base, 0));
            assert_matrix_near(memberships_of(model, data.x, data.y),
                               memberships_of(base, data.x, data.y), 0);
            assert_conventions(model, data, 1);
        }
    }
}

TEST(a_rotation_centres_and_whitens_again_on_the_rows_that_it_is_given)
{
    planted data = mixture(3, 2000, "LULU");
    const ica_model *stranger =
        rotate(ica_infomax, data_of(mixture(4, 300, "LLLL").x, NONE, NONE), NULL);
    data.x = plus(scaled(data.x, 30), filled(1, 1, 7));
    set_real("tol", 1e-10);
    const ica_model *model = rotate(ica_fastica, data_of(data.x, NONE, NONE), stranger);
    assert_conventions(model, data, 1);
    assert_model_near(model, fast_ica(data.x), 1e-7);
}

TEST(explained_variance_is_the_share_of_x_that_each_source_carries)
{
    matrix x = tall_mixture(5, 900, "LULU", 6).x;
    set_int("components", 3);
    const ica_model *model = fast_ica(x);
    matrix carried = squared_lengths(covariance(sources_of(model, 0, x, NONE), x, NONE));
    double total = sum_of(diagonal_of(covariance(x, x, NONE)));
    assert_matrix_near(array_of(model, 0, "explained_variance"),
                       transposed(scaled(carried, 1 / total)), 1e-10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(every_kind_of_model_keeps_the_conventions),
        LISTED(any_rotation_composes_with_any_projection),
        LISTED(a_rotation_centres_and_whitens_again_on_the_rows_that_it_is_given),
        LISTED(explained_variance_is_the_share_of_x_that_each_source_carries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
