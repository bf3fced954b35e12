/* Weights, masked rows and missing values mean the same in every stage. */
#include "support.h"

enum { ROWS = 500 };

TEST(integer_weights_equal_repeated_rows)
{
    FOR_RECIPES (plan) {
        if (depends_on_positions(plan))
            continue;
        generator random = {1};
        planted data = plan->plant(1, ROWS);
        matrix counts = random_counts(&random, ROWS, 0, 3);
        set_options(TIGHT);
        const ica_model *relative = follow(plan, data_of(data.x, data.y, counts));
        set_text("frequency_weights", "on");
        const ica_data *repeated =
            data_of(repeated_rows(data.x, counts), repeated_rows(data.y, counts), NONE);
        const ica_model *expected = follow(plan, repeated);
        assert_model_near(follow(plan, data_of(data.x, data.y, counts)), expected, 1e-7);
        /* Otherwise the BIC goes by the effective rows, but the estimates are still these. */
        assert_matrix_near(array_of(relative, 0, "mixing"), array_of(expected, 0, "mixing"), 1e-6);
    }
}

TEST(the_unit_of_the_weights_changes_no_component)
{
    static const double units[] = {1e-150, 1e-3, 1e150};
    FOR_RECIPES (plan) {
        /* The paper's objective sums over the rows, so there the weights' total matters. */
        if (plan->projection == ica_local_rpca && strstr(plan->options, "paper"))
            continue;
        generator random = {2};
        planted data = plan->plant(2, ROWS);
        /* Not whole, since a ridge takes whole weights for repeated rows. */
        matrix weights = scaled(random_counts(&random, ROWS, 1, 4), 0.3);
        set_options(TIGHT);
        const ica_model *expected = follow(plan, data_of(data.x, data.y, weights));
        for (int i = 0; i < COUNT(units); i++) {
            describe("%s, unit %g", plan->name, units[i]);
            const ica_model *model =
                follow(plan, data_of(data.x, data.y, scaled(weights, units[i])));
            assert_matrix_near(array_of(model, 0, "center"), array_of(expected, 0, "center"), 1e-6);
            assert_matrix_near(array_of(model, 0, "mixing"), array_of(expected, 0, "mixing"), 1e-6);
        }
    }
}

/* 0 for the first rows, for a run in the middle and for every seventh; else 1. */
static matrix mask(void)
{
    matrix kept = zeros(ROWS, 1);
    for (int row = 0; row < ROWS; row++)
        *at(kept, row, 0) = row >= 40 && (row < 200 || row >= 290) && row % 7 != 3;
    return kept;
}

/* Puts one of `values` into some cell of x or y in each masked row. */
static planted spoiled(planted data, matrix kept, const double *values, int count)
{
    matrix table = data.y.data ? side_by_side(data.x, data.y) : copy_of(data.x);
    for (int row = 0; row < ROWS; row++)
        if (*at(kept, row, 0) == 0)
            *at(table, row, row / count % table.cols) = values[row % count];
    data.x = columns_of(table, 0, data.x.cols);
    data.y = data.y.data ? columns_of(table, data.x.cols, data.y.cols) : NONE;
    return data;
}

static const ica_model *fit_kept_rows(const recipe *plan, planted data, matrix kept)
{
    set_options(TIGHT);
    return follow(plan, data_of(repeated_rows(data.x, kept), repeated_rows(data.y, kept), NONE));
}

TEST(a_zero_weight_masks_a_row_whatever_it_holds)
{
    static const double rubbish[] = {NAN, INFINITY, -INFINITY, 1e308, -1e200};
    matrix kept = mask();
    FOR_RECIPES (plan) {
        if (depends_on_positions(plan))
            continue;
        planted data = spoiled(plan->plant(3, ROWS), kept, rubbish, COUNT(rubbish));
        const ica_model *expected = fit_kept_rows(plan, data, kept);
        const ica_model *model = follow(plan, data_of(data.x, data.y, kept));
        assert_model_near(model, expected, 1e-7);
        assert_flags(model, ica_model_flags(expected));
        assert_near(value_of(model, 0, "rows"), sum_of(kept), 0);
        assert_near(value_of(model, 0, "dropped_rows"), 0, 0);
    }
}

TEST(dropping_missing_rows_equals_leaving_them_out)
{
    static const double holes[] = {NAN, INFINITY, -INFINITY};
    matrix kept = mask();
    FOR_RECIPES (plan) {
        if (depends_on_positions(plan))
            continue;
        planted data = plan->plant(4, ROWS);
        if (plan->projection == ica_fcv)
            data.y = NONE;
        data = spoiled(data, kept, holes, COUNT(holes));
        const ica_model *expected = fit_kept_rows(plan, data, kept);
        set_text("missing", "drop");
        const ica_model *model = follow(plan, data_of(data.x, data.y, NONE));
        assert_model_near(model, expected, 1e-7);
        assert_near(value_of(model, 0, "rows"), sum_of(kept), 0);
        assert_near(value_of(model, 0, "dropped_rows"), ROWS - sum_of(kept), 0);
    }
}

static void assert_recipe_refuses(const recipe *plan, planted data, matrix weights,
                                  const char *words)
{
    ica_model *model = NULL;
    assert_refused(run_recipe(context(), plan, data_of(data.x, data.y, weights), &model),
                   ICA_ERR_DATA, words);
    assert_null(model);
}

TEST(the_first_bad_cell_is_named)
{
    FOR_RECIPES (plan) {
        planted data = plan->plant(5, 5000);
        matrix weights = filled(5000, 1, 1);
        *at(weights, 4999, 0) = -1;
        assert_recipe_refuses(plan, data, weights, "4999");
        *at(weights, 4998, 0) = NAN;
        assert_recipe_refuses(plan, data, weights, "4998");
        if (data.y.data && plan->projection != ica_fcv) {
            *at(data.y, 4321, 0) = INFINITY;
            assert_recipe_refuses(plan, data, NONE, "y[4321, 0]");
        }
        *at(data.x, 4000, 0) = *at(data.x, 812, 2) = NAN;
        assert_recipe_refuses(plan, data, NONE, "x[812, 2]");
    }
}

TEST(data_with_no_usable_rows_is_refused)
{
    FOR_RECIPES (plan) {
        planted data = plan->plant(6, 100);
        matrix weights = zeros(100, 1);
        assert_recipe_refuses(plan, data, weights, "row");
        *at(weights, 50, 0) = 1;
        assert_recipe_refuses(plan, data, weights, "row");
        assign(columns_of(data.x, 1, 1), filled(100, 1, NAN));
        set_text("missing", "drop");
        assert_recipe_refuses(plan, data, NONE, "row");
    }
}

TEST(a_table_of_counts_raises_no_more_flags_than_its_rows_would)
{
    generator random = {7};
    matrix patterns = zeros(16, 4);
    FOR_CELLS (patterns, row, bit)
        *at(patterns, row, bit) = (double)(row >> bit & 1);
    matrix x = product(patterns, random_mixing(&random, 4, 4));
    const ica_data *table = data_of(x, NONE, filled(16, 1, 250));
    assert_flags(rotate(ica_fastica, table, NULL), ICA_FLAG_FEW_ROWS | ICA_FLAG_GAUSSIAN);
    set_text("frequency_weights", "on");
    assert_flags(rotate(ica_fastica, table, NULL), 0);
}

TEST(the_unit_of_the_weights_changes_no_flag)
{
    static const double units[] = {1e-3, 1, 1000};
    generator random = {8};
    matrix x = random_normals(&random, 300, 5), weights = random_counts(&random, 300, 500, 3000);
    for (int i = 0; i < COUNT(units); i++)
        assert_flags(rotate(ica_fastica, data_of(x, NONE, scaled(weights, units[i])), NULL),
                     ICA_FLAG_GAUSSIAN);
}

TEST(the_rank_of_former_floats_does_not_rest_on_the_first_rows)
{
    matrix x = copy_of(as_float32(plus(tall_mixture(9, 3000, "LLL", 6).x, filled(1, 1, 1000))));
    matrix late = stacked(zeros(500, 1), filled(2500, 1, 1));
    assert_near(value_of(project(ica_whiten, data_of(x, NONE, late)), 0, "rank"), 3, 0);

    /* These are true doubles, with a faint fourth source, after a stretch that was float32. */
    generator random = {9};
    matrix precise = plus(tall_mixture(9, 3000, "LLL", 6).x, filled(1, 1, 1000));
    assign(columns_of(precise, 0, 1),
           plus(columns_of(precise, 0, 1), scaled(random_normals(&random, 3000, 1), 5e-5)));
    assign(rows_of(precise, 0, 500), rows_of(x, 0, 500));
    assert_at_least(value_of(project(ica_whiten, data_of(precise, NONE, NONE)), 0, "rank"), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(integer_weights_equal_repeated_rows),
        LISTED(the_unit_of_the_weights_changes_no_component),
        LISTED(a_zero_weight_masks_a_row_whatever_it_holds),
        LISTED(dropping_missing_rows_equals_leaving_them_out),
        LISTED(the_first_bad_cell_is_named),
        LISTED(data_with_no_usable_rows_is_refused),
        LISTED(a_table_of_counts_raises_no_more_flags_than_its_rows_would),
        LISTED(the_unit_of_the_weights_changes_no_flag),
        LISTED(the_rank_of_former_floats_does_not_rest_on_the_first_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
