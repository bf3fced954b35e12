/* format1.ica is a model of generated data as release 1.0 saves it, and is never regenerated. The
 * expected results were computed in NumPy from the file's bytes, without the library. */
#include "saved.h"

static const ica_model *fixture(void)
{
    ica_model *model;
    assert_ok(ica_model_load(context(), TEST_DIR "/format1.ica", &model));
    return owned(model);
}

static matrix pair(double first, double second)
{
    return side_by_side(filled(1, 1, first), filled(1, 1, second));
}

TEST(a_file_of_format_1_keeps_its_description)
{
    const ica_model *model = fixture();
    int64_t size = 0;
    assert_string_equal(ica_model_projection(model), "local_rpca");
    assert_string_equal(ica_model_rotation(model), "fastica");
    assert_int_equal(ica_model_variables(model), 4);
    assert_int_equal(ica_model_criteria(model), 2);
    assert_int_equal(ica_model_clusters(model), 2);
    assert_near(value_of(model, 0, "rows"), 400, 0);
    assert_string_equal(ica_model_name(model, 1), "wärme");
    assert_string_equal(ica_model_name(model, 5), "B");
    assert_memory_equal(ica_model_metadata(model, "test.note", &size), "one\0two", 7);
    assert_int_equal(size, 7);
}

TEST(a_file_of_format_1_keeps_its_meaning)
{
    const ica_model *model = fixture();
    matrix x = side_by_side(pair(4, 4), pair(4.1, 3.9)), y = pair(0, -0.1);
    assert_matrix_near(sources_of(model, 0, x, NONE), pair(3.9002831981, 2.7878668290), 1e-9);
    assert_matrix_near(sources_of(model, 1, x, NONE), pair(-5.8018634439, -3.9070706892), 1e-9);
    assert_matrix_near(memberships_of(model, x, y), pair(0.9879254546, 0.0120745454), 1e-9);
    assert_matrix_near(memberships_of(model, x, NONE), pair(0.4422864691, 0.5577135309), 1e-9);
    assert_matrix_near(predictions_of(model, x), pair(-4.1598845382, -0.7232114305), 1e-9);
}

TEST(a_file_of_format_1_says_what_it_is)
{
    assert_string_equal(ica_model_kind(fixture()), "pursuit");
    assert_string_equal(ica_model_release(fixture()), "1.0.0");
    assert_null(ica_model_setting_at(fixture(), 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(a_file_of_format_1_keeps_its_description),
        LISTED(a_file_of_format_1_keeps_its_meaning),
        LISTED(a_file_of_format_1_says_what_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
