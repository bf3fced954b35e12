/* AMICA, with its likelihood computed again from the model's arrays. */
#include "support.h"

enum { TERMS = 3 };

static const ica_model *amica(matrix x)
{
    return rotate(ica_amica, data_of(x, NONE, NONE), NULL);
}

static double density_at(matrix densities, int64_t source, double y)
{
    const double *alpha = at(densities, source, 0), *mu = alpha + TERMS, *beta = mu + TERMS,
                 *rho = beta + TERMS;
    double sum = 0;
    for (int t = 0; t < TERMS; t++)
        sum += alpha[t] * beta[t] * exp(-pow(fabs(beta[t] * (y - mu[t])), rho[t])) /
               (2 * tgamma(1 + 1 / rho[t]));
    return sum;
}

static double volume_of(matrix unmixing)
{
    matrix values;
    eigenvectors(product(unmixing, transposed(unmixing)), &values);
    return exp(sum_of(mapped(values, log)) / 2);
}

/* Rows by clusters: each model's share times its density. */
static matrix parts_of(const ica_model *model, matrix x)
{
    matrix parts = zeros(x.rows, ica_model_clusters(model));
    for (int64_t c = 0; c < parts.cols; c++) {
        matrix sources = sources_of(model, c, x, NONE), densities = array_of(model, c, "densities");
        double factor = value_of(model, c, "share") * volume_of(array_of(model, c, "unmixing"));
        assign(columns_of(parts, c, 1), filled(x.rows, 1, factor));
        FOR_CELLS (sources, row, i)
            *at(parts, row, c) *= density_at(densities, i, *at(sources, row, i));
    }
    return parts;
}

static matrix log_likelihoods_of(const ica_model *model, matrix x)
{
    matrix values = zeros(x.rows, 1);
    assert_ok(ica_log_likelihood(context(), model, &x, NULL, &values));
    return values;
}

static void assert_likelihood_is_true(const ica_model *model, matrix x, matrix weights)
{
    matrix parts = parts_of(model, x), density = product(parts, filled(parts.cols, 1, 1));
    assert_matrix_near(log_likelihoods_of(model, x), mapped(density, log), 1e-8);
    assert_matrix_near(memberships_of(model, x, NONE), over(parts, density), 1e-8);
    assert_near(value_of(model, 0, "log_likelihood") * (double)ica_model_components(model, 0),
                *at(mean_of(mapped(density, log), weights), 0, 0), 1e-4);
}

/* Equal stretches of rows about one centre, each with a square mixing of its own. */
static planted switching(uint64_t seed, int64_t rows, const char *kinds, int regimes)
{
    generator random = {seed};
    planted data = {.sources = random_columns(&random, rows * regimes, kinds)};
    int64_t n = data.sources.cols;
    data.x = zeros(rows * regimes, n);
    data.mixing = random_normals(&random, n, n * regimes);
    for (int r = 0; r < regimes; r++)
        assign(rows_of(data.x, r * rows, rows),
               product(rows_of(data.sources, r * rows, rows),
                       transposed(columns_of(data.mixing, r * n, n))));
    return data;
}

TEST(it_separates_heavy_and_flat_sources_and_beats_their_laplace_likelihood)
{
    planted data = mixture(1, 5000, "LULU");
    const ica_model *model = amica(data.x);
    assert_flags(model, 0);
    assert_at_most(unmixing_error(model, 0, data.mixing), 0.015);
    assert_likelihood_is_true(model, data.x, NONE);
    /* At variance 1, the entropies are 1 + log sqrt 2 and log sqrt 12. */
    double ideal = -(2 + log(2) + log(12) + log(volume_of(data.mixing))) / 4;
    assert_between(value_of(model, 0, "log_likelihood"), ideal - 0.04, ideal + 0.01);
}

TEST(a_fit_that_begins_on_a_sample_ends_on_all_the_rows)
{
    planted data = mixture(12, 61000, "LU");
    const ica_model *model = amica(data.x);
    assert_flags(model, 0);
    assert_at_most(unmixing_error(model, 0, data.mixing), 0.005);
    assert_likelihood_is_true(model, data.x, NONE);
}

TEST(the_likelihood_never_falls_with_more_iterations)
{
    matrix x = mixture(2, 1500, "LUL").x;
    double last = -INFINITY;
    for (int limit = 0; limit < 12; limit++) {
        set_matrix("initial_rotation", identity(3));
        set_int("max_iter", limit);
        const ica_model *model = amica(x);
        assert_true(ica_model_flags(model) & ICA_FLAG_NOT_CONVERGED);
        assert_true(value_of(model, 0, "log_likelihood") > last);
        last = value_of(model, 0, "log_likelihood");
    }
}

TEST(regimes_with_one_centre_are_told_apart_by_their_mixings)
{
    planted data = switching(3, 6000, "LLU", 2);
    set_options("clusters=2 cluster_restarts=3");
    const ica_model *model = amica(data.x);
    assert_flags(model, 0);
    for (int64_t r = 0; r < 2; r++) {
        matrix mixing = columns_of(data.mixing, 3 * r, 3);
        assert_at_most(fmin(unmixing_error(model, 0, mixing), unmixing_error(model, 1, mixing)),
                       0.02);
        assert_near(value_of(model, r, "share"), 0.5, 0.02);
    }
    assert_likelihood_is_true(model, data.x, NONE);

    /* In a refit each model keeps its place, even if the other has become the larger. */
    for (int64_t first = 0; first <= 3000; first += 3000) {
        ica_model *refitted;
        assert_ok(ica_refit(context(), data_of(rows_of(data.x, first, 9000), NONE, NONE), model,
                            &refitted));
        matrix undone =
            product(array_of(owned(refitted), 0, "unmixing"), array_of(model, 0, "mixing"));
        assert_matrix_near(undone, identity(3), 0.1);
    }

    /* Another rotation keeps the memberships, but has no densities. */
    const ica_model *turned = rotate(ica_fastica, data_of(data.x, NONE, NONE), model);
    matrix out = zeros(data.x.rows, 1);
    assert_matrix_near(memberships_of(turned, data.x, NONE), memberships_of(model, data.x, NONE),
                       0);
    assert_null(array_of(turned, 0, "densities").data);
    assert_refused(ica_log_likelihood(context(), turned, &data.x, NULL, &out), ICA_ERR_ARGUMENT,
                   "no likelihood");
}

TEST(masked_and_dropped_rows_count_for_nothing)
{
    generator random = {4};
    matrix x = mixture(4, 1000, "LLU").x, weights = random_counts(&random, 1000, 0, 3);
    assert_likelihood_is_true(rotate(ica_amica, data_of(x, NONE, weights), NULL), x, weights);
    matrix gappy = stacked(filled(300, 3, NAN), x);
    set_text("missing", "drop");
    const ica_model *model = amica(gappy);
    assert_likelihood_is_true(model, x, NONE);
}

TEST(average_referenced_rows_need_no_preparation)
{
    planted data = tall_mixture(5, 4000, "LLU", 4);
    matrix referencing = minus(identity(4), filled(4, 4, 0.25));
    matrix x = product(data.x, referencing);
    const ica_model *model = amica(as_float32(x));
    assert_flags(model, 0);
    assert_int_equal(ica_model_components(model, 0), 3);
    assert_at_most(unmixing_error(model, 0, product(referencing, data.mixing)), 0.02);
    assert_likelihood_is_true(model, x, NONE);
}

TEST(flat_stretches_and_repeated_values_give_a_bounded_fit_that_still_separates)
{
    planted flat = mixture(6, 20000, "LLL"), binary = mixture(7, 3000, "BBL");
    assign(rows_of(flat.x, 0, 2000), filled(2000, 3, 0.5));
    const planted cases[] = {flat, binary};
    for (int i = 0; i < COUNT(cases); i++) {
        describe("case %d", i);
        const ica_model *model = amica(cases[i].x);
        assert_false(ica_model_flags(model) & ICA_FLAG_NOT_CONVERGED);
        assert_at_most(unmixing_error(model, 0, cases[i].mixing), 0.03);
        assert_at_most(max_abs(columns_of(array_of(model, 0, "densities"), 2 * TERMS, TERMS)), 40);
    }
}

TEST(a_model_that_shrinks_onto_a_flat_stretch_is_flagged_and_the_other_is_right)
{
    planted data = mixture(8, 7000, "LLL");
    assign(rows_of(data.x, 0, 1000), zeros(1000, 3));
    set_options("clusters=2 cluster_restarts=2");
    const ica_model *model = amica(data.x);
    assert_true((uint32_t)value_of(model, 1, "flags") & ICA_FLAG_DEGENERATE_CLUSTER);
    assert_near(value_of(model, 1, "size"), 1000, 10);
    assert_at_most(unmixing_error(model, 0, data.mixing), 0.03);
}

TEST(needless_models_and_too_few_rows_are_flagged)
{
    set_options("clusters=2 cluster_restarts=1");
    assert_true(ica_model_flags(amica(mixture(9, 3000, "LLL").x)) & ICA_FLAG_ONE_CLUSTER_FITS);
    set_int("clusters", 6);
    assert_true(ica_model_flags(amica(mixture(9, 30, "LLL").x)) & ICA_FLAG_DEGENERATE_CLUSTER);
    for (int rows = 2; rows < 12; rows += 3)
        for (int clusters = 1; clusters <= 2; clusters++) {
            describe("%d rows, %d clusters", rows, clusters);
            set_int("clusters", clusters);
            assert_true(ica_model_flags(amica(mixture(9, rows, "LLL").x)) & ICA_FLAG_FEW_ROWS);
        }
    ica_model *model;
    set_int("clusters", 9);
    assert_refused(ica_amica(context(), data_of(mixture(9, 8, "LL").x, NONE, NONE), NULL, &model),
                   ICA_ERR_DATA, "9 clusters need");
}

TEST(rejection_leaves_out_just_the_rows_under_its_threshold)
{
    generator random = {10};
    planted data = mixture(10, 8000, "UUU");
    assign(rows_of(data.x, 0, 80), scaled(random_normals(&random, 80, 3), 15));
    set_text("outliers", "keep");
    double spoilt = unmixing_error(amica(data.x), 0, data.mixing);
    set_real("reject", 3);
    const ica_model *model = amica(data.x);
    matrix values = log_likelihoods_of(model, data.x), kept = zeros(values.rows, 1);
    FOR_CELLS (kept, row, col)
        *at(kept, row, col) = *at(values, row, col) >= value_of(model, 0, "rejection_threshold");
    assert_near(value_of(model, 0, "rejected_rows"), 8000 - sum_of(kept), 1);
    assert_at_most(sum_of(rows_of(kept, 0, 80)), 2);
    assert_near(3 * value_of(model, 0, "log_likelihood"), *at(mean_of(values, kept), 0, 0), 1e-3);
    assert_at_most(unmixing_error(model, 0, data.mixing), fmin(spoilt, 0.015));
}

TEST(rejection_never_leaves_no_rows)
{
    matrix x = mixture(13, 1000, "LLL").x;
    set_options("outliers=keep reject=0.001 reject_rounds=30 max_iter=20");
    assert_at_most(value_of(amica(x), 0, "rejected_rows"), 900);
    assign(rows_of(x, 0, 970), zeros(970, 3));
    set_real("reject", 3);
    assert_at_most(value_of(amica(x), 0, "rejected_rows"), 30);
}

TEST(a_clustered_base_keeps_its_clusters_and_one_with_criteria_gets_no_more)
{
    planted data = three_planes(11, 1500);
    const ica_data *rows = data_of(data.x, NONE, NONE);
    set_int("clusters", 3);
    const ica_model *base = project(ica_fcv, rows), *model = rotate(ica_amica, rows, base);
    assert_matrix_near(memberships_of(model, data.x, NONE), memberships_of(base, data.x, NONE), 0);
    assert_int_equal(array_of(model, 2, "densities").rows, 2);
    assert_null(array_of(model, 0, "log_likelihood").data);

    data = two_regimes(11, 400);
    rows = data_of(data.x, data.y, NONE);
    ica_model *refused;
    assert_refused(ica_amica(context(), rows, project(ica_rpca, rows), &refused), ICA_ERR_OPTION,
                   "without criteria");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(it_separates_heavy_and_flat_sources_and_beats_their_laplace_likelihood),
        LISTED(a_fit_that_begins_on_a_sample_ends_on_all_the_rows),
        LISTED(the_likelihood_never_falls_with_more_iterations),
        LISTED(regimes_with_one_centre_are_told_apart_by_their_mixings),
        LISTED(masked_and_dropped_rows_count_for_nothing),
        LISTED(average_referenced_rows_need_no_preparation),
        LISTED(flat_stretches_and_repeated_values_give_a_bounded_fit_that_still_separates),
        LISTED(a_model_that_shrinks_onto_a_flat_stretch_is_flagged_and_the_other_is_right),
        LISTED(needless_models_and_too_few_rows_are_flagged),
        LISTED(rejection_leaves_out_just_the_rows_under_its_threshold),
        LISTED(rejection_never_leaves_no_rows),
        LISTED(a_clustered_base_keeps_its_clusters_and_one_with_criteria_gets_no_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
