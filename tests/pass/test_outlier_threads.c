/* Rows that are faults, and distant rows that are not. */
#include "support.h"

enum { ROWS = 2000 };

/* Fills a stretch of rows, and gives the weights that mask it. */
static matrix fill_rows(matrix x, int64_t first, int64_t count, double value)
{
    matrix weights = filled(x.rows, 1, 1);
    assign(rows_of(x, first, count), filled(count, x.cols, value));
    assign(rows_of(weights, first, count), zeros(count, 1));
    return weights;
}

/* 1 for each row that an array of stretches names. */
static matrix named_rows(const ica_model *model, uint32_t flag, int64_t rows)
{
    matrix marks = zeros(rows, 1);
    matrix stretches = array_of(model, 0, ica_flag_array(flag, ICA_SUBJECT_ROWS));
    for (int64_t i = 0; i < stretches.rows; i++) {
        int64_t count = (int64_t)*at(stretches, i, 1);
        assign(rows_of(marks, (int64_t)*at(stretches, i, 0), count), filled(count, 1, 1));
    }
    return marks;
}

static void assert_names(const ica_model *model, uint32_t flag, matrix mask)
{
    assert_flags(model, flag);
    assert_matrix_near(plus(named_rows(model, flag, mask.rows), mask), filled(mask.rows, 1, 1), 0);
}

static void assert_separates(const ica_model *model, planted clean)
{
    assert_at_least(worst_match(sources_of(model, 0, clean.x, NONE), clean.sources), 0.97);
}

TEST(every_stage_treats_fill_values_as_masked_rows)
{
    static const double fills[] = {-9999, 9.96921e36, 1e300};
    int turn = 0;
    FOR_RECIPES (plan) {
        planted data = plan->plant(1, 1000);
        matrix mask = fill_rows(data.x, turn % 2 ? 0 : 430, 40, fills[turn % COUNT(fills)]);
        turn++;
        set_options("cluster_restarts=3");
        const ica_model *masked = follow(plan, data_of(data.x, data.y, mask));
        const ica_model *model = follow(plan, data_of(data.x, data.y, NONE));
        assert_flags(model, ica_model_flags(masked) | ICA_FLAG_OUTLIERS);
        assert_matrix_near(named_rows(model, ICA_FLAG_OUTLIERS, 1000),
                           minus(filled(1000, 1, 1), mask), 0);
        assert_near(value_of(model, 0, "outliers"), 40, 0);
        assert_near(value_of(model, 0, "rows"), 960, 0);
        assert_matrix_near(array_of(model, 0, "mixing"), array_of(masked, 0, "mixing"), 1e-3);
    }
}

TEST(keeping_them_fits_every_row_and_names_them)
{
    matrix x = mixture(2, ROWS, "LLUU").x, mask = fill_rows(x, 700, 30, -9999);
    set_text("outliers", "keep");
    const ica_model *model = project(ica_whiten, data_of(x, NONE, NONE));
    assert_names(model, ICA_FLAG_DOMINANT_ROW, mask);
    assert_matrix_near(array_of(model, 0, "center"), mean_of(x, NONE), 1e-9);
}

TEST(bursts_and_pops_cost_no_source)
{
    for (int seed = 0; seed < 6; seed++) {
        describe("seed %d", seed);
        generator random = {seed};
        planted data = mixture(seed, 2 * ROWS, seed % 3 ? "LLUUB" : "LLLLL");
        matrix x = copy_of(data.x), mask = fill_rows(copy_of(x), 440, 100, 0);
        matrix hit = seed % 2 ? rows_of(x, 440, 100) : columns_of(rows_of(x, 440, 100), 2, 1);
        assign(hit, plus(hit, seed % 2 ? scaled(random_normals(&random, 100, 5), 2000)
                                       : filled(1, 1, 2000)));
        const ica_model *model = fast_ica(x);
        assert_names(model, ICA_FLAG_OUTLIERS, mask);
        assert_near(sum_of(array_of(model, 0, "outlier_columns")), hit.cols, 0);
        assert_separates(model, data);
    }
}

/* Two columns that nearly repeat each other magnify a step that neither shows by itself. */
TEST(a_fault_that_only_the_outputs_show_is_left_out_too)
{
    planted data = mixture(3, ROWS, "LLUL");
    assign(columns_of(data.x, 3, 1),
           plus(columns_of(data.x, 0, 1), scaled(columns_of(data.x, 3, 1), 1e-4)));
    matrix x = copy_of(data.x), mask = fill_rows(copy_of(x), 900, 60, 0);
    for (int row = 900; row < 960; row++)
        *at(x, row, 3) += 1;
    const ica_model *model = fast_ica(x);
    assert_names(model, ICA_FLAG_OUTLIERS, mask);
    assert_separates(model, data);
}

TEST(a_mild_step_is_named_by_whitening_and_left_out_by_a_rotation)
{
    planted data = mixture(4, ROWS, "LLLL");
    matrix x = copy_of(data.x), mask = fill_rows(copy_of(x), 100, 50, 0);
    for (int row = 100; row < 150; row++)
        *at(x, row, 1) += 60;
    const ica_model *model = project(ica_whiten, data_of(x, NONE, NONE));
    assert_names(model, ICA_FLAG_DOMINANT_ROW, mask);
    assert_matrix_near(array_of(model, 0, "dominant_columns"), rows_of(identity(4), 1, 1), 0);
    assert_near(value_of(model, 0, "rows"), ROWS, 0);

    model = fast_ica(x);
    assert_flags(model, ICA_FLAG_OUTLIERS);
    assert_near(sum_of(rows_of(named_rows(model, ICA_FLAG_OUTLIERS, ROWS), 100, 50)), 50, 0);
    assert_at_most(value_of(model, 0, "outliers"), 55);
    assert_matrix_near(array_of(model, 0, "outlier_columns"), rows_of(identity(4), 1, 1), 0);
    assert_separates(model, data);
}

/* It leaves no gap in the distances, and the first rows are only 20 deviations out. */
TEST(a_pop_that_fades_costs_no_source)
{
    for (int seed = 0; seed < 4; seed++) {
        describe("seed %d", seed);
        planted data = mixture(seed, 2 * ROWS, "LLLLUUUU");
        matrix x = copy_of(data.x);
        double size = 20 * *at(deviation_of(x, NONE), 0, seed);
        for (int row = 0; row < 200; row++)
            *at(x, 900 + row, seed) += size * exp(-row / 40.0);
        const ica_model *model = fast_ica(x);
        assert_flags(model, ICA_FLAG_OUTLIERS);
        assert_matrix_near(array_of(model, 0, "outlier_columns"), rows_of(identity(8), seed, 1), 0);
        assert_separates(model, data);
    }
}

TEST(a_sparse_source_beside_one_sensor_loses_no_row)
{
    for (int seed = 0; seed < 6; seed++) {
        describe("seed %d", seed);
        generator random = {seed};
        planted data = mixture(seed, 2 * ROWS, "LLULU");
        for (int row = 0; row < 2 * ROWS; row++)
            *at(data.sources, row, 0) *= row % 1000 < 80 ? 10 : 0.01;
        data.x =
            product(data.sources, plus(identity(5), scaled(random_normals(&random, 5, 5), 0.05)));
        const ica_model *model = fast_ica(data.x);
        assert_near(value_of(model, 0, "outliers"), 0, 0);
        assert_separates(model, data);
    }
}

/* Real columns depend on each other, so the other outputs do move without its tail. */
TEST(a_column_with_a_long_tail_of_its_own_loses_no_row)
{
    for (int seed = 0; seed < 8; seed++) {
        describe("seed %d", seed);
        matrix x = mixture(seed, 2 * ROWS, "GGGG").x;
        matrix tail = mapped(scaled(zscores(columns_of(x, 0, 1), NONE), 1.3), exp);
        assign(columns_of(x, 0, 1), tail);
        assert_near(value_of(fast_ica(x), 0, "outliers"), 0, 0);
    }
}

/* Their sums take more directions than there are columns. */
TEST(rare_events_that_coincide_are_no_burst)
{
    for (int seed = 0; seed < 4; seed++) {
        describe("seed %d", seed);
        generator random = {seed};
        planted data = mixture(seed, 4 * ROWS, "UUUUUUUU");
        FOR_CELLS (data.sources, row, col)
            *at(data.sources, row, col) = *at(data.sources, row, col) > 1.63;
        data.x = product(data.sources, random_normals(&random, 8, 8));
        const ica_model *model = fast_ica(data.x);
        assert_flags(model, 0);
        assert_separates(model, data);
    }
}

TEST(flat_stretches_among_the_other_rows_are_left_out)
{
    static const rotation_fn rotations[] = {ica_fastica, ica_infomax, ica_jade};
    for (int seed = 0; seed < 6; seed++) {
        describe("seed %d", seed);
        planted data = mixture(seed, 3 * ROWS, seed % 2 ? "LLL" : "LULU");
        matrix x = copy_of(data.x), mask = fill_rows(x, 1000, 300 + 400 * seed, 2);
        assign(rows_of(x, 5000, 200), plus(zeros(200, x.cols), rows_of(data.x, 5000, 1)));
        assign(rows_of(mask, 5000, 200), zeros(200, 1));
        const ica_model *model = rotate(rotations[seed % 3], data_of(x, NONE, NONE), nullptr);
        assert_names(model, ICA_FLAG_OUTLIERS, mask);
        const ica_model *masked = rotate(rotations[seed % 3], data_of(x, NONE, mask), nullptr);
        assert_matrix_near(array_of(model, 0, "mixing"), array_of(masked, 0, "mixing"), 1e-3);
        assert_names(rotate(ica_fastica, data_of(x, NONE, NONE), model), ICA_FLAG_OUTLIERS, mask);
    }
}

TEST(silence_and_sources_at_rest_are_no_dropouts)
{
    planted data = mixture(1, 3 * ROWS, "LLL");
    matrix x = centered(data.x, NONE);
    fill_rows(x, 1000, 1000, 0);
    assert_flags(fast_ica(x), 0);

    static const int periods[] = {210, 370, 590};
    FOR_CELLS (data.sources, row, col)
        *at(data.sources, row, col) =
            row % periods[col] < periods[col] / 3 ? fabs(*at(data.sources, row, col)) : 0;
    data.x = product(data.sources, transposed(data.mixing));
    assert_flags(fast_ica(data.x), 0);
}

TEST(a_huge_spike_hides_no_direction)
{
    planted data = mixture(1, ROWS, "LLU");
    assign(rows_of(columns_of(data.sources, 0, 1), 500, 15),
           scaled(rows_of(columns_of(data.sources, 0, 1), 500, 15), 3000));
    generator random = {1};
    matrix gains = identity(3);
    *at(gains, 2, 2) = 1e-4;
    data.x = product(product(data.sources, gains), random_rotation(&random, 3));
    assert_separates(fast_ica(data.x), data);
}

static planted spiky_mixture(uint64_t seed)
{
    generator random = {seed};
    planted data = mixture(seed, 2 * ROWS, "GGLLU");
    for (int col = 0; col < 2; col++) {
        matrix own = columns_of(data.sources, col, 1);
        assign(own, scaled(own, 0.02));
        assign(rows_of(own, 1000 + 1500 * col, 15), scaled(random_normals(&random, 15, 1), 30));
    }
    data.x = product(data.sources, transposed(data.mixing));
    return data;
}

TEST(the_peaks_of_sources_stay_even_beside_faults)
{
    for (int seed = 0; seed < 4; seed++) {
        describe("seed %d", seed);
        planted data = spiky_mixture(seed);
        assert_flags(project(ica_whiten, data_of(data.x, NONE, NONE)), 0);
        assert_flags(fast_ica(data.x), 0);
        matrix x = copy_of(data.x), mask = fill_rows(x, 3000, 20, 100);
        const ica_model *model = fast_ica(x);
        assert_names(model, ICA_FLAG_OUTLIERS, mask);
        assert_separates(model, data);
    }
}

/* Blinks rise smoothly from no baseline at all, to thousands of times the noise there. */
TEST(blinks_are_not_faults)
{
    enum { FRAMES = 30 * RECORDING_RATE };
    matrix x = zeros(FRAMES, RECORDING_CHANNELS);
    for (int seed = 0; seed < 4; seed++) {
        describe("seed %d", seed);
        generate_recording(seed, FRAMES, at(x, 0, 0), at(copy_of(x), 0, 0));
        assert_flags(project(ica_whiten, data_of(x, NONE, NONE)), 0);
        assert_flags(fast_ica(x), 0);
    }
}

TEST(rare_dummies_distant_clusters_and_large_rows_are_structure)
{
    generator random = {5};
    matrix x = mixture(5, ROWS, "LLL").x, dummy = zeros(ROWS, 1),
           y = random_normals(&random, ROWS, 1);
    *at(dummy, 17, 0) = *at(dummy, 1017, 0) = 1;
    assert_flags(fast_ica(side_by_side(x, dummy)), 0);
    assert_flags(fast_ica(side_by_side(x, zscores(dummy, NONE))), 0);

    matrix apart = copy_of(x), larger = side_by_side(x, y);
    assign(rows_of(apart, 0, 20), plus(rows_of(x, 0, 20), filled(1, 1, 1000)));
    assign(rows_of(larger, 0, 60), scaled(plus(rows_of(larger, 0, 60), filled(1, 1, 3)), 100));
    assert_flags(
        project(ica_rpca, data_of(columns_of(larger, 0, 3), columns_of(larger, 3, 1), NONE)), 0);
    set_options("clusters=2 components=0");
    const ica_model *model = project(ica_fcv, data_of(apart, NONE, NONE));
    assert_flags(model, 0);
    assert_near(fmin(value_of(model, 0, "size"), value_of(model, 1, "size")), 20, 0.01);
}

TEST(a_typing_error_in_a_criterion_spoils_no_regression)
{
    planted data = two_distant_regimes(6, ROWS);
    matrix mask = fill_rows(copy_of(data.x), 77, 1, 0);
    *at(data.y, 77, 1) = 1e6;
    const ica_data *rows = data_of(data.x, data.y, NONE);
    const ica_model *model = rotate(ica_fastica, rows, project(ica_rpca, rows));
    assert_names(model, ICA_FLAG_OUTLIERS, mask);
    assert_matrix_near(array_of(model, 0, "outlier_columns"), rows_of(identity(6), 5, 1), 0);
    assert_matrix_near(
        array_of(model, 0, "coefficients"),
        array_of(project(ica_rpca, data_of(data.x, data.y, mask)), 0, "coefficients"), 1e-9);
}

TEST(correlations_use_the_rows_that_the_fit_used)
{
    matrix x = mixture(7, ROWS, "LLU").x, mask = fill_rows(x, 5, 25, 32767), table = zeros(3, 3);
    const ica_model *model = fast_ica(x);
    assert_ok(ica_correlations(context(), model, 0, data_of(x, NONE, NONE), &table, nullptr));
    assert_matrix_near(table, correlation(x, sources_of(model, 0, x, NONE), mask), 1e-9);
}

TEST(a_refit_on_clean_rows_carries_no_old_flag)
{
    matrix clean = mixture(8, ROWS, "LLUU").x, spoiled = copy_of(clean);
    fill_rows(spoiled, 0, 9, 1e5);
    const ica_model *bases[] = {fast_ica(rows_of(clean, 0, 30)), fast_ica(spoiled),
                                project(ica_whiten, data_of(rows_of(clean, 0, 6), NONE, NONE)),
                                nullptr};
    set_text("outliers", "keep");
    bases[3] = fast_ica(spoiled);
    reset_options();
    for (int i = 0; i < COUNT(bases); i++) {
        describe("base %d", i);
        assert_at_least(ica_model_flags(bases[i]), 1);
        const ica_model *model =
            rotate(ica_fastica, data_of(plus(clean, filled(1, 1, 1e4 * i)), NONE, NONE), bases[i]);
        assert_flags(model, 0);
        assert_near(value_of(model, 0, "rows"), ROWS, 0);
        assert_null(array_of(model, 0, "outlier_columns").data);
    }
}

TEST(threads_change_no_bit)
{
    planted data = mixture(9, 150000, "LLUULLUU");
    matrix mask = filled(data.x.rows, 1, 1);
    for (int64_t row = 0; row < data.x.rows; row += 37) {
        assign(rows_of(data.x, row, 1), scaled(rows_of(data.x, row, 1), 1e4));
        *at(mask, row, 0) = 0;
    }
    set_int("threads", 1);
    const ica_model *alone = fast_ica(data.x);
    assert_names(alone, ICA_FLAG_OUTLIERS, mask);
    set_int("threads", 4);
    assert_same_model(fast_ica(data.x), alone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(every_stage_treats_fill_values_as_masked_rows),
        LISTED(keeping_them_fits_every_row_and_names_them),
        LISTED(bursts_and_pops_cost_no_source),
        LISTED(a_fault_that_only_the_outputs_show_is_left_out_too),
        LISTED(a_mild_step_is_named_by_whitening_and_left_out_by_a_rotation),
        LISTED(a_pop_that_fades_costs_no_source),
        LISTED(a_sparse_source_beside_one_sensor_loses_no_row),
        LISTED(a_column_with_a_long_tail_of_its_own_loses_no_row),
        LISTED(rare_events_that_coincide_are_no_burst),
        LISTED(flat_stretches_among_the_other_rows_are_left_out),
        LISTED(silence_and_sources_at_rest_are_no_dropouts),
        LISTED(a_huge_spike_hides_no_direction),
        LISTED(the_peaks_of_sources_stay_even_beside_faults),
        LISTED(blinks_are_not_faults),
        LISTED(rare_dummies_distant_clusters_and_large_rows_are_structure),
        LISTED(a_typing_error_in_a_criterion_spoils_no_regression),
        LISTED(correlations_use_the_rows_that_the_fit_used),
        LISTED(a_refit_on_clean_rows_carries_no_old_flag),
        LISTED(threads_change_no_bit),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
