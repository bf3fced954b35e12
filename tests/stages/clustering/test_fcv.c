#include "support.h"

static const ica_model *fcv(matrix x)
{
    return project(ica_fcv, data_of(x, NONE, NONE));
}

TEST(memberships_and_objective_satisfy_the_entropy_equations)
{
    matrix x = three_planes(1, 600).x;
    for (int automatic = 0; automatic < 2; automatic++) {
        reset_options();
        set_options(automatic ? "" : "fuzziness=0.05");
        set_options("clusters=3 cluster_tol=1e-12");
        const ica_model *model = fcv(x);
        matrix u = memberships_of(model, x, NONE);
        matrix distances = variety_distances(x, u, 2);
        double mean_distance = sum_of(times(u, distances)) / 600;
        double lambda = automatic ? 2 * mean_distance / 3 : 0.05;

        assert_near(value_of(model, 0, "fuzziness"), lambda, 1e-9);
        assert_matrix_near(u, softmax(scaled(distances, -1 / lambda)), 1e-7);
        assert_near(value_of(model, 0, "objective"),
                    automatic ? 1.5 * log(mean_distance) + mean_entropy_term(u)
                              : mean_distance + lambda * mean_entropy_term(u),
                    1e-8);
    }
}

TEST(memberships_and_objective_satisfy_bezdeks_equations)
{
    static const double exponents[] = {1.3, 2, 3};
    for (int i = 0; i < 2 * COUNT(exponents); i++) {
        double m = exponents[i / 2];
        int components = 2 * (i % 2);
        describe("m = %g, %d components", m, components);
        matrix x = components ? three_planes(2, 300).x : three_blobs(2, 300).x;
        set_options("clusters=3 cluster_tol=1e-12");
        set_int("components", components);
        set_real("fuzzifier", m);
        const ica_model *model = fcv(x);

        matrix u = memberships_of(model, x, NONE);
        matrix weights = mapped(scaled(mapped(u, log), m), exp);
        matrix distances = variety_distances(x, weights, components);
        assert_matrix_near(u, softmax(scaled(mapped(distances, log), -1 / (m - 1))), 1e-7);
        assert_near(value_of(model, 0, "objective"), sum_of(times(weights, distances)), 300 * 1e-9);
        for (int cluster = 0; cluster < 3; cluster++)
            assert_matrix_near(array_of(model, cluster, "center"),
                               mean_of(x, columns_of(weights, cluster, 1)), 1e-8);
    }
}

TEST(automatic_fuzziness_is_twice_the_noise_variance_in_any_unit)
{
    matrix x = three_planes(3, 900).x;
    set_options("clusters=3 cluster_tol=1e-11");
    const ica_model *model = fcv(x);
    assert_near(value_of(model, 0, "fuzziness"), 2 * 0.1 * 0.1, 0.0015);

    matrix rescaled = plus(scaled(x, 3e7), filled(1, 1, 1e8));
    const ica_model *other = fcv(rescaled);
    assert_near(value_of(other, 0, "fuzziness") / 9e14, value_of(model, 0, "fuzziness"), 1e-9);
    assert_matrix_near(memberships_of(other, rescaled, NONE), memberships_of(model, x, NONE), 1e-7);
}

/* Row j lies near variety j mod `clusters`, whose centre is drawn with deviation `spread`. */
static planted varieties(uint64_t seed, int clusters, int dimensions, int variables, double spread)
{
    generator random = {seed};
    planted data = {.x = scaled(random_normals(&random, 450, variables), 0.05),
                    .labels = zeros(450, clusters)};
    for (int cluster = 0; cluster < clusters; cluster++) {
        matrix center = scaled(random_normals(&random, 1, variables), spread);
        matrix axes = transposed(columns_of(random_rotation(&random, variables), 0, dimensions));
        matrix points = plus(product(random_normals(&random, 450, dimensions), axes), center);
        for (int row = cluster; row < 450; row += clusters)
            *at(data.labels, row, cluster) = 1;
        data.x = plus(data.x, times(points, columns_of(data.labels, cluster, 1)));
    }
    return data;
}

TEST(default_starts_do_as_well_as_a_start_from_the_truth)
{
    static const struct {
        int clusters, dimensions, variables;
        double spread;
    } shapes[] = {{3, 1, 2, 2}, {3, 1, 3, 0}, {3, 2, 3, 2},
                  {3, 2, 5, 0}, {5, 2, 5, 1}, {6, 1, 3, 1}};

    for (int i = 0; i < 3 * COUNT(shapes); i++) {
        int shape = i / 3;
        describe("shape %d, seed %d", shape, i);
        planted data = varieties(i, shapes[shape].clusters, shapes[shape].dimensions,
                                 shapes[shape].variables, shapes[shape].spread);
        set_int("clusters", shapes[shape].clusters);
        set_int("components", shapes[shape].dimensions);
        set_matrix("initial_memberships", data.labels);
        double best = value_of(fcv(data.x), 0, "objective");
        assert_at_most(value_of(fcv(data.x), 0, "objective"), best + 1e-6);
    }
}

TEST(bic_is_smallest_at_the_planted_number_of_clusters)
{
    set_int("components", 1);
    for (int truth = 1; truth <= 4; truth++) {
        matrix x = varieties(truth, truth, 1, 4, 1).x;
        set_int("clusters", truth);
        double best = value_of(fcv(x), 0, "bic");
        for (int clusters = 1; clusters <= 5; clusters++) {
            describe("%d clusters for %d", clusters, truth);
            set_int("clusters", clusters);
            assert_at_least(value_of(fcv(x), 0, "bic"), best);
        }
    }
}

TEST(one_cluster_is_principal_component_analysis)
{
    matrix x = mixture(4, 200, "GGGG").x;
    set_options("clusters=1 components=2");
    assert_matrix_near(array_of(fcv(x), 0, "unmixing"),
                       array_of(project(ica_whiten, data_of(x, NONE, NONE)), 0, "unmixing"), 1e-10);
}

TEST(components_default_to_at_most_two_and_below_the_rank)
{
    assert_int_equal(ica_model_components(fcv(mixture(5, 200, "LLLLL").x), 0), 2);
    assert_int_equal(ica_model_components(fcv(tall_mixture(5, 200, "LL", 5).x), 0), 1);
    assert_int_equal(ica_model_components(fcv(mixture(5, 200, "B").x), 0), 0);
}

TEST(varieties_that_fill_the_space_are_refused)
{
    ica_model *model = NULL;
    set_int("components", 3);
    assert_refused(ica_fcv(context(), data_of(mixture(6, 100, "LLL").x, NONE, NONE), &model),
                   ICA_ERR_OPTION, "components");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(memberships_and_objective_satisfy_the_entropy_equations),
        LISTED(memberships_and_objective_satisfy_bezdeks_equations),
        LISTED(automatic_fuzziness_is_twice_the_noise_variance_in_any_unit),
        LISTED(default_starts_do_as_well_as_a_start_from_the_truth),
        LISTED(bic_is_smallest_at_the_planted_number_of_clusters),
        LISTED(one_cluster_is_principal_component_analysis),
        LISTED(components_default_to_at_most_two_and_below_the_rank),
        LISTED(varieties_that_fill_the_space_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
