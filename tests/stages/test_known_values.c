/* Values that an independent NumPy implementation gives on the generated data of seed 1. */
#include "support.h"

TEST(generators_give_the_known_sums)
{
    static const double shop_sums[] = {5715.9729, 20748.6728, 913.6824, 216399.1, 208556.3};
    generator random = {1};
    assert_near(draw_uniform(&random), 0.5665615751722809, 0);

    planted regimes = two_regimes(1, 400);
    assert_near(sum_of(regimes.x), -54.225130221, 1e-8);
    assert_near(sum_of(regimes.y), -27.405421881, 1e-8);
    assert_near(sum_of(three_planes(1, 3000).x), 127.105652248, 1e-8);
    assert_near(sum_of(cleaner_brands(1).x), 1936, 0);

    planted shops = supermarkets(1);
    matrix last_columns = columns_of(side_by_side(shops.x, shops.y), 8, 5);
    assert_matrix_near(product(filled(1, SHOP_DAYS, 1), last_columns),
                       ica_rows_f64(shop_sums, 1, 5), 1e-4);
}

static void assert_singular_values(planted data, double first, double second)
{
    const double expected[] = {first, second};
    const ica_model *model = project(ica_rpca, data_of(data.x, data.y, NONE));
    assert_matrix_near(array_of(model, 0, "singular_values"), ica_rows_f64(expected, 1, 2), 1e-8);
}

TEST(regression_pca_gives_the_known_singular_values)
{
    set_int("ridge", 0);
    assert_singular_values(two_regimes(1, 400), 0.684576911, 0.421588485);
    assert_singular_values(supermarkets(1), 1.257706121, 0.429126239);
}

/* (0.9, 0.1) where the first variable and the first criterion have the same sign, else reversed. */
static matrix start_by_signs(planted data)
{
    matrix start = zeros(data.x.rows, 2);
    FOR_CELLS (start, row, cluster)
        *at(start, row, cluster) =
            (*at(data.x, row, 0) * *at(data.y, row, 0) > 0) == (cluster == 0) ? 0.9 : 0.1;
    return start;
}

TEST(clusterings_of_two_regimes_go_between_the_known_objectives)
{
    static const struct {
        projection_fn stage;
        const char *options;
        double first, last, accuracy;
    } runs[] = {
        {ica_local_rpca, "objective=residual", 0.359475117, -0.618666032, .99},
        {ica_local_rpca, "objective=residual components=1", 0.646062601, 0.451694327, .6875},
        {ica_local_rpca, "objective=paper", 1163.383762453, 961.466249637, .545},
        {ica_local_rpca, "alpha=.99 fuzziness=.01", -22.063311847, -30.983373746, .97},
        {ica_local_rpca, "alpha=.99 fuzziness=.01 terms=1", -1.341492107, -6.350698129, .805},
        {ica_fcv, "components=0 fuzziness=.2 standardize=on", 5.929905347, 4.850909429, .5425}};
    planted regimes = two_regimes(1, 400);

    for (int i = 0; i < COUNT(runs); i++) {
        describe("%s", runs[i].options);
        matrix x = runs[i].stage == ica_fcv ? side_by_side(regimes.x, regimes.y) : regimes.x;
        matrix y = runs[i].stage == ica_fcv ? NONE : regimes.y;
        reset_options();
        set_options(runs[i].options);

        set_int("cluster_max_iter", 0);
        set_matrix("initial_memberships", start_by_signs(regimes));
        const ica_model *model = project(runs[i].stage, data_of(x, y, NONE));
        assert_near(value_of(model, 0, "objective"), runs[i].first, 1e-8);

        set_options("cluster_max_iter=1000 cluster_tol=1e-9");
        set_matrix("initial_memberships", start_by_signs(regimes));
        model = project(runs[i].stage, data_of(x, y, NONE));
        assert_false(ica_model_flags(model) & ICA_FLAG_NOT_CONVERGED);
        assert_near(value_of(model, 0, "objective"), runs[i].last, 1e-8);
        assert_near(accuracy(memberships_of(model, x, y), regimes.labels, NULL), runs[i].accuracy,
                    1e-9);
    }
}

TEST(two_regimes_have_the_known_bic)
{
    planted regimes = two_regimes(1, 400);
    const ica_data *data = data_of(regimes.x, regimes.y, NONE);
    set_options("objective=residual clusters=1");
    assert_near(value_of(project(ica_local_rpca, data), 0, "bic"), 1441.17, 0.01);
    set_int("clusters", 2);
    assert_near(value_of(project(ica_local_rpca, data), 0, "bic"), -255.72, 0.01);
}

TEST(three_planes_are_found_and_unmixed_as_known)
{
    static const double local_errors[] = {.006, .024, .035};
    planted planes = three_planes(1, 3000);
    const ica_data *data = data_of(planes.x, NONE, NONE);
    set_options("clusters=3 contrast=kurtosis algorithm=symmetric");

    int clusters[3];
    const ica_model *local = project(ica_fcv, data);
    assert_near(value_of(local, 0, "objective"), -5.251002676, 1e-7);
    assert_near(value_of(local, 0, "fuzziness"), .0206, 5e-5);
    assert_near(accuracy(memberships_of(local, planes.x, NONE), planes.labels, clusters),
                .987666667, 1e-7);

    const ica_model *model = rotate(ica_fastica, data, local);
    set_int("components", 2);
    const ica_model *global = fast_ica(planes.x);
    for (int plane = 0; plane < 3; plane++) {
        matrix mixing = columns_of(planes.mixing, 2 * plane, 2);
        assert_near(unmixing_error(model, clusters[plane], mixing), local_errors[plane], .001);
        assert_at_least(unmixing_error(global, 0, mixing), 0.3);
    }
}

TEST(supermarket_days_split_into_busy_and_quiet_for_every_seed)
{
    set_text("objective", "paper");
    planted shops = supermarkets(1);
    for (int seed = 0; seed < 10; seed++) {
        describe("seed %d", seed);
        set_int("seed", seed);
        const ica_model *model = project(ica_local_rpca, data_of(shops.x, shops.y, NONE));
        assert_near(value_of(model, 0, "objective"), 1722.413755, 1e-5);
        matrix crisp = hardened(memberships_of(model, shops.x, shops.y));
        assert_matrix_near(crisp, shops.labels, 0);
        assert_near(sum_of(columns_of(crisp, 0, 1)), 186, 0);
    }
}

static void assert_purity(planted survey, const ica_model *model, double purity, int clean)
{
    int brands[6];
    double correlations[6];
    matrix sources = sources_of(model, 0, survey.x, NONE);
    assert_near(match_columns(&sources, &survey.sources, brands, correlations), purity, .002);
    for (int i = 0; i < 6; i++) {
        assert_int_equal(correlations[i] > 0.9, clean);
        assert_true(!clean || brands[i] != 'F' - 'A');
    }
}

TEST(brand_dimensions_have_the_known_purity)
{
    planted survey = cleaner_brands(1);
    const ica_data *data = data_of(survey.x, NONE, NONE);
    set_options("components=6 nonlinearity=super contrast=kurtosis algorithm=symmetric");
    assert_purity(survey, project(ica_whiten, data), .816, 0);
    assert_purity(survey, rotate(ica_fastica, data, NULL), .992, 1);
    assert_purity(survey, rotate(ica_nonlinear_pca, data, NULL), .974, 1);
    set_text("online", "on");
    assert_purity(survey, rotate(ica_nonlinear_pca, data, NULL), .974, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(generators_give_the_known_sums),
        LISTED(regression_pca_gives_the_known_singular_values),
        LISTED(clusterings_of_two_regimes_go_between_the_known_objectives),
        LISTED(two_regimes_have_the_known_bic),
        LISTED(three_planes_are_found_and_unmixed_as_known),
        LISTED(supermarket_days_split_into_busy_and_quiet_for_every_seed),
        LISTED(brand_dimensions_have_the_known_purity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
