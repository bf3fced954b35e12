/* Rows in orders that would fool a careless sample, and enough of them that one is drawn. */
#include <stdlib.h>

#include "verdicts.h"

enum { ROWS = 65536 };

static void assert_every_rotation_recovers(matrix sources, uint64_t seed)
{
    generator random = {seed};
    planted data = {.mixing = random_mixing(&random, sources.cols, sources.cols)};
    data.x = product(sources, transposed(data.mixing));
    data.mixing = times(data.mixing, deviation_of(sources, NONE));
    set_int("seed", (int64_t)seed);

    matrix found = sources_of(assert_recovered(data), 0, data.x, NONE);
    assert_at_most(fastica_residual(found, NONE, &contrasts[LOGCOSH]), 1e-5);
    const ica_model *model = rotate(ica_infomax, data_of(data.x, NONE, NONE), nullptr);
    assert_true(recovers(model, data.mixing));
    assert_flags(model, ica_model_flags(model) & ~ICA_FLAG_NOT_CONVERGED);
}

TEST(periodic_sources_are_recovered)
{
    for (int seed = 0; seed < 2; seed++) {
        generator random = {seed};
        matrix sources = random_columns(&random, ROWS, "UUUL");
        for (int64_t row = 0; row < ROWS; row++) {
            *at(sources, row, 0) = (double)(row % 2);
            *at(sources, row, 1) = sin(2 * acos(-1) * (double)row / (seed ? 64 : 81));
            *at(sources, row, 2) = (double)(row % 125);
        }
        assert_every_rotation_recovers(sources, seed);
    }
}

static int by_first_value(const void *left, const void *right)
{
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

static matrix sorted_by_first_column(matrix m)
{
    m = copy_of(m);
    qsort(at(m, 0, 0), (size_t)m.rows, (size_t)m.cols * sizeof(double), by_first_value);
    return m;
}

TEST(rows_sorted_by_a_source_are_recovered)
{
    generator random = {1};
    assert_every_rotation_recovers(sorted_by_first_column(random_columns(&random, ROWS, "LULU")),
                                   1);
}

TEST(sources_that_speak_in_one_short_burst_are_recovered)
{
    for (int seed = 0; seed < 3; seed++) {
        describe("seed %d", seed);
        generator random = {seed};
        matrix sources = random_columns(&random, ROWS, "GGGL");
        FOR_CELLS (columns_of(sources, 0, 3), row, source) {
            int64_t start = source * (ROWS - 40) / 2;
            *at(sources, row, source) *= row >= start && row < start + 40;
        }
        assert_every_rotation_recovers(sources, seed);
    }
}

TEST(a_long_silence_before_the_signal_does_no_harm)
{
    generator random = {2};
    matrix signal = random_columns(&random, 4000, "LLLL");
    assert_every_rotation_recovers(stacked(zeros(ROWS, 4), signal), 2);
}

TEST(a_signal_that_is_far_larger_than_its_first_rows_does_not_overflow)
{
    planted data = mixture(3, 20000, "LLLL");
    data.x = stacked(scaled(data.x, 1e-160), scaled(data.x, 1e160));
    assert_recovered(data);
}

TEST(a_wild_first_row_that_hardly_weighs_does_no_harm)
{
    planted data = mixture(4, 20000, "LULU");
    matrix weights = filled(20000, 1, 1);
    assign(rows_of(data.x, 0, 1), filled(1, 4, 1e9));
    *at(weights, 0, 0) = 1e-30;
    assert_true(
        recovers(rotate(ica_fastica, data_of(data.x, NONE, weights), nullptr), data.mixing));
}

TEST(a_few_weighted_rows_among_many_masked_ones_are_found)
{
    FOR_SEEDS (seed) {
        planted kept = seed % 2 ? three_planes(seed, 900) : mixture(seed, 900, "LULU");
        matrix x = stacked(filled(ROWS, kept.x.cols, NAN), kept.x);
        matrix weights = stacked(zeros(ROWS, 1), filled(900, 1, 1));
        const recipe plan = {"", nullptr, seed % 2 ? ica_fcv : nullptr, ica_fastica, ""};
        set_options("clusters=3 missing=drop " TIGHT);
        assert_model_near(follow(&plan, data_of(x, NONE, seed < 2 ? weights : NONE)),
                          follow(&plan, data_of(kept.x, NONE, NONE)), 1e-6);
    }
}

static void assert_clusters_found(projection_fn stage, planted data, double least)
{
    const ica_model *model = project(stage, data_of(data.x, data.y, NONE));
    assert_at_least(accuracy(memberships_of(model, data.x, data.y), data.labels, nullptr), least);
    assert_flags(model, 0);
}

TEST(clusters_that_take_turns_or_come_sorted_are_found)
{
    planted planes = three_planes(1, ROWS / 2);
    set_int("clusters", 3);
    assert_clusters_found(ica_fcv, planes, 0.98);

    matrix table = sorted_by_first_column(side_by_side(planes.labels, planes.x));
    assert_clusters_found(
        ica_fcv, (planted){.labels = columns_of(table, 0, 3), .x = columns_of(table, 3, 5)}, 0.98);

    set_options("clusters=2 objective=residual");
    assert_clusters_found(ica_local_rpca, two_regimes(1, ROWS / 2), 0.96);
}

TEST(a_small_distant_cluster_at_the_end_is_found)
{
    static const double counts[] = {2 * ROWS, 2 * ROWS, 12};
    static const double centers[] = {0, 0, 12, 0, 0, 3000};
    generator random = {5};
    planted data = {.labels = repeated_rows(identity(3), ica_rows_f64(counts, 3, 1))};
    data.x = plus(product(data.labels, ica_rows_f64(centers, 3, 2)),
                  random_normals(&random, data.labels.rows, 2));
    set_options("clusters=3 components=0 fuzzifier=2");
    for (int seed = 0; seed < 3; seed++) {
        set_int("seed", seed);
        const ica_model *model = project(ica_fcv, data_of(data.x, NONE, NONE));
        assert_near(accuracy(memberships_of(model, data.x, NONE), data.labels, nullptr), 1, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(periodic_sources_are_recovered),
        LISTED(rows_sorted_by_a_source_are_recovered),
        LISTED(sources_that_speak_in_one_short_burst_are_recovered),
        LISTED(a_long_silence_before_the_signal_does_no_harm),
        LISTED(a_signal_that_is_far_larger_than_its_first_rows_does_not_overflow),
        LISTED(a_wild_first_row_that_hardly_weighs_does_no_harm),
        LISTED(a_few_weighted_rows_among_many_masked_ones_are_found),
        LISTED(clusters_that_take_turns_or_come_sorted_are_found),
        LISTED(a_small_distant_cluster_at_the_end_is_found),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
