/* Each instruction set against plain loops, on sizes that fill no vector and no tile. */
#include "sets.h"

static const struct {
    int rows, columns;
} sizes[] = {{19, 2}, {67, 3}, {257, 5}, {1031, 9}, {523, 17}, {301, 35}};

typedef struct problem {
    matrix x, weights, start, sources; /* the sources at the start */
    const ica_data *data;
    const ica_model *white;
} problem;

static problem problem_of(int size)
{
    static const char kinds[] = "LULULULULULULULULULULULULULULULULUL";
    generator random = {size};
    int columns = sizes[size].columns;
    problem p = {.x = mixture(size, sizes[size].rows, kinds + sizeof kinds - 1 - columns).x};
    p.weights = mapped(random_normals(&random, p.x.rows, 1), fabs);
    p.start = random_rotation(&random, columns);
    p.data = data_of(p.x, NONE, p.weights);
    p.white = project(ica_whiten, p.data);
    p.sources = product(sources_of(p.white, 0, p.x, NONE), transposed(p.start));
    return p;
}

TEST(moments_and_products_match_a_plain_loop)
{
    for (int size = 0; size < COUNT(sizes); size++) {
        problem p = problem_of(size);
        matrix expected = covariance(p.x, p.x, p.weights);
        for (int set = 0; use_instruction_set(set); set++) {
            describe("size %d, set %d", size, set);
            const ica_model *model = project(ica_whiten, p.data);
            matrix mixing = array_of(model, 0, "mixing");
            assert_matrix_near(product(mixing, transposed(mixing)), expected, 1e-12);
            assert_matrix_near(
                sources_of(model, 0, p.x, NONE),
                product(centered(p.x, p.weights), transposed(array_of(model, 0, "unmixing"))),
                1e-12);
        }
    }
}

TEST(fast_icas_gradient_matches_a_plain_loop_in_both_precisions)
{
    set_options("algorithm=symmetric max_iter=0");
    for (int size = 0; size < COUNT(sizes); size++) {
        problem p = problem_of(size);
        for (const contrast *measure = contrasts; measure < contrasts + CONTRASTS; measure++) {
            double expected = fastica_residual(p.sources, p.weights, measure);
            set_text("contrast", measure->name);
            for (int i = 0; use_instruction_set(i / 2); i++) {
                describe("size %d, %s, set %d, float%d", size, measure->name, i / 2, 32 << i % 2);
                set_text("precision", i % 2 ? "float64" : "float32");
                set_matrix("initial_rotation", p.start);
                assert_near(value_of(rotate(ica_fastica, p.data, p.white), 0, "residual"), expected,
                            i % 2 ? 1e-12 : 1e-5);
            }
        }
    }
}

TEST(a_fixed_point_step_matches_a_plain_loop_in_both_precisions)
{
    set_options("algorithm=symmetric max_iter=1 tol=0");
    for (int size = 0; size < COUNT(sizes); size++) {
        problem p = problem_of(size);
        for (const contrast *measure = contrasts; measure < contrasts + CONTRASTS; measure++) {
            matrix step = nearest_rotation(fixed_point_step(p.sources, p.weights, measure));
            matrix mixing =
                product(array_of(p.white, 0, "mixing"), transposed(product(step, p.start)));
            set_text("contrast", measure->name);
            for (int i = 0; use_instruction_set(i / 2); i++) {
                describe("size %d, %s, set %d, float%d", size, measure->name, i / 2, 32 << i % 2);
                set_text("precision", i % 2 ? "float64" : "float32");
                set_matrix("initial_rotation", p.start);
                assert_at_most(unmixing_error(rotate(ica_fastica, p.data, p.white), 0, mixing),
                               i % 2 ? 1e-11 : 1e-4);
            }
        }
    }
}

TEST(infomax_converges_by_a_plain_loops_measure_in_both_precisions)
{
    for (int size = 0; size < 4; size++) {
        problem p = problem_of(size);
        for (int i = 0; use_instruction_set(i / 2); i++) {
            describe("size %d, set %d, float%d", size, i / 2, 32 << i % 2);
            set_options(i % 2 ? "precision=float64 tol=1e-10" : "precision=float32 tol=1e-4");
            matrix sources = sources_of(rotate(ica_infomax, p.data, p.white), 0, p.x, NONE);
            assert_at_most(infomax_residual(sources, p.weights, 1), i % 2 ? 1e-10 : 1e-4);
        }
    }
}

TEST(a_clustering_step_matches_a_plain_loop)
{
    for (int size = 0; size < 2 * 5; size++) {
        generator random = {size};
        matrix x = problem_of(size / 2).x;
        int64_t components = size % 2 * (x.cols / 2);
        matrix start = softmax(random_normals(&random, x.rows, 2 + size / 2));
        matrix u = softmax(scaled(variety_distances(x, start, components), -1 / 0.7));
        double expected = sum_of(times(u, variety_distances(x, u, components))) / (double)x.rows +
                          0.7 * mean_entropy_term(u);

        for (int set = 0; use_instruction_set(set); set++) {
            describe("size %d, set %d", size, set);
            set_options("fuzziness=0.7 cluster_max_iter=1 cluster_tol=0");
            set_int("clusters", u.cols);
            set_int("components", components);
            set_matrix("initial_memberships", start);
            const ica_model *model = project(ica_fcv, data_of(x, NONE, NONE));
            assert_near(value_of(model, 0, "objective"), expected, 1e-11);
            matrix found = memberships_of(model, x, NONE);
            assert_at_least(worst_match(found, u), 1 - 1e-12);
            reset_options();
        }
    }
}

TEST(every_kind_of_fit_is_the_same_on_every_set)
{
    FOR_RECIPES (plan) {
        planted data = plan->plant(1, 499);
        const ica_data *rows = data_of(data.x, data.y, NONE);
        set_options(TIGHT);
        const ica_model *expected = follow(plan, rows);
        for (int set = 0; use_instruction_set(set); set++)
            assert_model_near(follow(plan, rows), expected, 1e-7);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(moments_and_products_match_a_plain_loop),
        LISTED(fast_icas_gradient_matches_a_plain_loop_in_both_precisions),
        LISTED(a_fixed_point_step_matches_a_plain_loop_in_both_precisions),
        LISTED(infomax_converges_by_a_plain_loops_measure_in_both_precisions),
        LISTED(a_clustering_step_matches_a_plain_loop),
        LISTED(every_kind_of_fit_is_the_same_on_every_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
