/* The answer depends on the values, and not on how they lie in memory. */
#include <stdlib.h>

#include "support.h"

enum { ROWS = 331 };

typedef struct layout {
    int by_columns;
    int row_step, col_step; /* negative runs backwards; beyond 1 leaves gaps */
    ica_type type;
} layout;

static const layout layouts[] = {{0, 1, 1, ICA_FLOAT32},  {1, 1, 1, ICA_FLOAT64},
                                 {1, 1, 1, ICA_FLOAT32},  {0, -1, 1, ICA_FLOAT64},
                                 {0, 2, -1, ICA_FLOAT32}, {1, -1, -2, ICA_FLOAT64},
                                 {0, -3, 2, ICA_FLOAT64}, {1, 3, 1, ICA_FLOAT32}};

/* The same values in another layout, off a vector's alignment and with NaN in every gap. */
static matrix laid_out(matrix m, layout how)
{
    if (!m.data)
        return m;
    int64_t tall = m.rows * abs(how.row_step);
    int64_t wide = m.cols * abs(how.col_step);
    matrix room = filled(tall * wide + 1, 1, NAN);
    matrix view = m;
    view.type = how.type;
    view.row_stride = how.row_step * (how.by_columns ? 1 : wide);
    view.col_stride = how.col_step * (how.by_columns ? tall : 1);
    int64_t first = 1 + (how.row_step < 0 ? (1 - m.rows) * view.row_stride : 0) +
                    (how.col_step < 0 ? (1 - m.cols) * view.col_stride : 0);
    view.data = rows_of(how.type == ICA_FLOAT32 ? as_float32(room) : room, first, 1).data;
    assign(view, m);
    return view;
}

/* Values that either element type holds exactly. */
static planted rounded(planted data)
{
    data.x = copy_of(as_float32(data.x));
    data.y = copy_of(as_float32(data.y));
    return data;
}

TEST(every_layout_and_element_type_gives_the_same_model)
{
    FOR_RECIPES (plan) {
        generator random = {1};
        planted data = rounded(plan->plant(1, ROWS));
        matrix weights = random_counts(&random, ROWS, 1, 3);
        set_int("cluster_restarts", 2);
        const ica_model *expected = follow(plan, data_of(data.x, data.y, weights));
        for (int i = 0; i < COUNT(layouts); i++) {
            describe("%s, layout %d", plan->name, i);
            const ica_data *rows = data_of(laid_out(data.x, layouts[i]),
                                           laid_out(data.y, layouts[(i + 1) % COUNT(layouts)]),
                                           laid_out(weights, layouts[(i + 2) % COUNT(layouts)]));
            assert_same_model(follow(plan, rows), expected);
        }
    }
}

static void assert_written(matrix result, matrix expected)
{
    double precision = result.type == ICA_FLOAT32 ? 1e-7 : 1e-14;
    assert_matrix_near(result, expected, precision * max_abs(expected));
}

static void assert_applies_alike(const ica_model *model, planted data, layout in, layout out)
{
    ica_ctx *ctx = context();
    matrix x = laid_out(data.x, in);
    matrix y = laid_out(data.y, in);
    matrix expected = memberships_of(model, data.x, data.y);
    matrix result = laid_out(zeros(ROWS, expected.cols), out);
    assert_ok(ica_memberships(ctx, model, &x, or_null(&y), &result));
    assert_written(result, expected);
    if (ica_model_components(model, 0) == 0)
        return;

    expected = sources_of(model, 0, data.x, data.y);
    result = laid_out(zeros(ROWS, expected.cols), out);
    assert_ok(ica_transform(ctx, model, 0, &x, or_null(&y), &result));
    assert_written(result, expected);

    matrix sources = copy_of(result);
    matrix rebuilt = laid_out(zeros(ROWS, x.cols), out);
    expected = zeros(ROWS, x.cols);
    assert_ok(ica_inverse_transform(ctx, model, 0, &sources, or_null(&data.y), &expected));
    assert_ok(ica_inverse_transform(ctx, model, 0, &result, or_null(&y), &rebuilt));
    assert_written(rebuilt, expected);

    const int64_t first = 0;
    assert_ok(
        ica_remove_components(ctx, model, 0, &first, 1, &data.x, or_null(&data.y), &expected));
    assert_ok(ica_remove_components(ctx, model, 0, &first, 1, &x, or_null(&y), &x));
    assert_written(x, expected);
}

TEST(every_layout_and_element_type_can_be_read_and_written_by_a_model)
{
    FOR_RECIPES (plan) {
        planted data = rounded(plan->plant(2, ROWS));
        if (plan->projection == ica_fcv)
            data.y = NONE;
        const ica_model *model = follow(plan, data_of(data.x, data.y, NONE));
        for (int i = 0; i < COUNT(layouts); i++) {
            describe("%s, layout %d", plan->name, i);
            assert_applies_alike(model, data, layouts[i], layouts[(i + 3) % COUNT(layouts)]);
        }
    }
}

TEST(a_stride_of_zero_repeats_a_value)
{
    const double three = 3;
    matrix x = mixture(3, ROWS, "LLU").x;
    matrix same_weight = {&three, ROWS, 1, 0, 0, ICA_FLOAT64};
    assert_same_model(rotate(ica_fastica, data_of(x, NONE, same_weight), NULL),
                      rotate(ica_fastica, data_of(x, NONE, filled(ROWS, 1, 3)), NULL));
}

TEST(a_row_gives_the_same_sources_alone_as_in_a_block)
{
    matrix x = tall_mixture(4, 2100, "LULUL", 7).x;
    const ica_model *model = fast_ica(x);
    matrix expected =
        product(minus(x, array_of(model, 0, "center")), transposed(array_of(model, 0, "unmixing")));
    for (int64_t count = 0; count <= x.rows; count += 1 + count / 2)
        assert_matrix_near(sources_of(model, 0, rows_of(x, x.rows - count, count), NONE),
                           rows_of(expected, x.rows - count, count), 1e-13);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(every_layout_and_element_type_gives_the_same_model),
        LISTED(every_layout_and_element_type_can_be_read_and_written_by_a_model),
        LISTED(a_stride_of_zero_repeats_a_value),
        LISTED(a_row_gives_the_same_sources_alone_as_in_a_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
