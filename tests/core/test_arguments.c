/* Each argument of each function, wrong in turn while the others are right. */
#include "support.h"

enum { ROWS = 200, SPOILT = 8 };

/* A failure with a message. Without a context there is only the status. */
#define assert_bad(call) (assert_refused(call, ICA_ERR_ARGUMENT, ""), assert_has_message())
#define assert_bad_context(call) assert_int_equal(call, ICA_ERR_ARGUMENT)
#define assert_has_message() assert_string_not_equal(ica_ctx_message(context()), "")

/* A failure that also overwrites the stale pointer in `handle`. */
#define assert_no_handle(handle, call)                                                             \
    ((handle) = scratch(1), assert_int_equal(call, ICA_ERR_ARGUMENT), assert_null(handle))

static ica_ctx *ctx;
static matrix x, y, sources, column;
static const ica_data *data;
static const ica_model *model; /* 4 variables, 2 criteria, 2 clusters of 2 components */

static int begin(void **state)
{
    fixture_begin(state);
    planted regimes = two_distant_regimes(1, ROWS);
    ctx = context();
    x = regimes.x;
    y = regimes.y;
    sources = zeros(ROWS, 2);
    column = filled(ROWS, 1, 1);
    data = data_of(x, y, NONE);
    model = project(ica_local_rpca, data);
    return 0;
}

static int failing_reader(void *user, const ica_block *block, int64_t *rows)
{
    (void)user, (void)block, (void)rows;
    return 1;
}

static int failing_sum(void *user, double *values, int64_t count)
{
    (void)user, (void)values, (void)count;
    return 1;
}

static void spoil(matrix good, matrix views[SPOILT])
{
    for (int i = 0; i < SPOILT; i++)
        views[i] = good;
    views[0].data = NULL;
    views[1].rows = -1;
    views[2].cols = -1;
    views[3].type = (ica_type)0;
    views[4].type = (ica_type)3;
    views[5].data = (const char *)good.data + 1;
    views[6].row_stride = INT64_MAX;
    views[7].row_stride = INT64_MIN;
}

TEST(functions_without_a_status_accept_null)
{
    ica_ctx_free(NULL);
    ica_data_free(NULL);
    ica_model_free(NULL);
    ica_ctx_cancel(NULL);
    ica_ctx_set_progress(NULL, NULL, NULL);
    assert_non_null(ica_ctx_message(NULL));
    assert_null(ica_ctx_new_with_allocator(NULL, NULL, NULL));
    assert_int_equal(ica_model_variables(NULL), -1);
    assert_int_equal(ica_model_criteria(NULL), -1);
    assert_int_equal(ica_model_clusters(NULL), -1);
    assert_int_equal(ica_model_components(NULL, 0), -1);
    assert_string_equal(ica_model_projection(NULL), "");
    assert_string_equal(ica_model_rotation(NULL), "");
    assert_int_equal(ica_model_flags(NULL), 0);
    assert_null(ica_model_name(NULL, 0));
    assert_null(ica_model_metadata(NULL, "key", NULL));
    assert_null(ica_model_metadata(model, NULL, NULL));
    assert_null(ica_model_metadata_key(NULL, 0));
}

TEST(numbers_out_of_range_name_nothing)
{
    assert_string_equal(ica_status_name((ica_status)11), "unknown");
    assert_string_equal(ica_status_name((ica_status)-1), "unknown");
    assert_null(ica_flag_name(0));
    assert_null(ica_flag_name(3));
    assert_null(ica_flag_text(UINT32_C(1) << 31));
    assert_null(ica_array_at(-1));
    assert_int_equal(ica_model_components(model, -1), -1);
    assert_int_equal(ica_model_components(model, 2), -1);
    assert_null(ica_model_metadata_key(model, -1));
}

TEST(the_message_is_that_of_the_last_call)
{
    assert_bad(ica_predict(ctx, NULL, &x, &sources));
    set_int("seed", 1);
    assert_string_equal(ica_ctx_message(ctx), "");
}

TEST(context_functions_check_their_arguments)
{
    int64_t whole;
    double real;
    const char *word;
    assert_bad_context(ica_set_int(NULL, "seed", 1));
    assert_bad_context(ica_set_real(NULL, "tol", 1));
    assert_bad_context(ica_set_text(NULL, "tol", "auto"));
    assert_bad_context(ica_set_matrix(NULL, "initial_rotation", &x));
    assert_bad_context(ica_get_int(NULL, "seed", &whole));
    assert_bad_context(ica_get_real(NULL, "alpha", &real));
    assert_bad_context(ica_get_text(NULL, "tol", &word));
    assert_bad_context(ica_reset(NULL, NULL));
    assert_bad_context(ica_ctx_set_ranks(NULL, 0, 1, NULL, NULL));

    assert_bad(ica_set_int(ctx, NULL, 1));
    assert_bad(ica_set_real(ctx, NULL, 1));
    assert_bad(ica_set_text(ctx, NULL, "auto"));
    assert_bad(ica_set_text(ctx, "tol", NULL));
    assert_bad(ica_set_matrix(ctx, NULL, &x));
    assert_bad(ica_get_int(ctx, NULL, &whole));
    assert_bad(ica_get_int(ctx, "seed", NULL));
    assert_bad(ica_get_real(ctx, "alpha", NULL));
    assert_bad(ica_get_text(ctx, "tol", NULL));
    assert_bad(ica_ctx_set_ranks(ctx, 0, 0, failing_sum, NULL));
    assert_bad(ica_ctx_set_ranks(ctx, -1, 2, failing_sum, NULL));
    assert_bad(ica_ctx_set_ranks(ctx, 2, 2, failing_sum, NULL));
    assert_bad(ica_ctx_set_ranks(ctx, 0, 2, NULL, NULL));
    assert_ok(ica_ctx_set_ranks(ctx, 0, 1, NULL, NULL));
}

TEST(data_functions_check_their_arguments)
{
    ica_data *out;
    matrix short_y = rows_of(y, 0, ROWS - 1);
    matrix short_weights = rows_of(column, 0, ROWS - 1);
    matrix no_columns = columns_of(x, 0, 0);
    matrix widest = {x.data, ROWS, 1000000, 0, 0, ICA_FLOAT64};
    assert_no_handle(out, ica_data_new(NULL, &x, NULL, NULL, &out));
    assert_no_handle(out, ica_data_new(ctx, NULL, &y, NULL, &out));
    assert_no_handle(out, ica_data_new(ctx, &x, &short_y, NULL, &out));
    assert_no_handle(out, ica_data_new(ctx, &x, NULL, &short_weights, &out));
    assert_no_handle(out, ica_data_new(ctx, &x, NULL, &y, &out));
    assert_no_handle(out, ica_data_new(ctx, &no_columns, NULL, NULL, &out));
    assert_refused(ica_data_new(ctx, &widest, &y, NULL, &out), ICA_ERR_ARGUMENT, "1000000");
    data_of(widest, NONE, NONE);
    assert_bad(ica_data_new(ctx, &x, NULL, NULL, NULL));

    const ica_type type = ICA_FLOAT64;
    const ica_read_fn reader = failing_reader;
    assert_no_handle(out, ica_data_from_reader(NULL, reader, NULL, type, 2, 0, 0, &out));
    assert_no_handle(out, ica_data_from_reader(ctx, NULL, NULL, type, 2, 0, 0, &out));
    assert_no_handle(out, ica_data_from_reader(ctx, reader, NULL, 0, 2, 0, 0, &out));
    assert_no_handle(out, ica_data_from_reader(ctx, reader, NULL, type, 0, 0, 0, &out));
    assert_no_handle(out, ica_data_from_reader(ctx, reader, NULL, type, 2, -1, 0, &out));
    assert_bad(ica_data_from_reader(ctx, reader, NULL, type, INT64_MAX, INT64_MAX, 0, &out));
    assert_bad(ica_data_from_reader(ctx, reader, NULL, type, 2, 0, 0, NULL));
}

TEST(stages_check_their_arguments)
{
    const projection_fn projections[] = {ica_whiten, ica_fcv, ica_rpca, ica_local_rpca,
                                         ica_residual_pca};
    const rotation_fn rotations[] = {ica_fastica, ica_infomax, ica_nonlinear_pca};
    const ica_data *no_criteria = data_of(x, NONE, NONE);
    const ica_data *narrow = data_of(columns_of(x, 0, 3), y, NONE);
    ica_model *out;
    for (int i = 0; i < COUNT(projections); i++) {
        assert_no_handle(out, projections[i](NULL, data, &out));
        assert_no_handle(out, projections[i](ctx, NULL, &out));
        assert_bad(projections[i](ctx, data, NULL));
        if (projections[i] != ica_whiten && projections[i] != ica_fcv)
            assert_no_handle(out, projections[i](ctx, no_criteria, &out));
    }
    for (int i = 0; i < COUNT(rotations); i++) {
        assert_no_handle(out, rotations[i](NULL, data, model, &out));
        assert_no_handle(out, rotations[i](ctx, NULL, model, &out));
        assert_no_handle(out, rotations[i](ctx, narrow, model, &out));
        assert_bad(rotations[i](ctx, data, model, NULL));
    }
}

/* A right `result` is rows by 2. */
static void assert_apply_refuses(const ica_model *given, const matrix *rows, const matrix *result)
{
    assert_bad(ica_transform(ctx, given, 0, rows, NULL, result));
    assert_bad(ica_inverse_transform(ctx, given, 0, result, NULL, rows));
    assert_bad(ica_memberships(ctx, given, rows, &y, result));
    assert_bad(ica_predict(ctx, given, rows, result));
    assert_bad(ica_predict_cluster(ctx, given, 0, rows, result));
}

TEST(apply_functions_refuse_null_and_wrong_shapes)
{
    const int64_t first = 0;
    matrix narrow = columns_of(x, 0, 3);
    matrix few = rows_of(sources, 0, ROWS - 1);
    matrix cleaned = zeros(ROWS, 4);
    assert_apply_refuses(NULL, &x, &sources);
    assert_apply_refuses(model, NULL, &sources);
    assert_apply_refuses(model, &x, NULL);
    assert_apply_refuses(model, &narrow, &sources);
    assert_apply_refuses(model, &x, &few);
    assert_apply_refuses(model, &x, &column);
    assert_bad(ica_memberships(ctx, model, &x, &column, &sources));
    assert_bad(ica_memberships(ctx, model, &x, &few, &sources));
    assert_bad(ica_predict(ctx, project(ica_whiten, data), &x, &sources));
    assert_bad(ica_transform(ctx, project(ica_residual_pca, data), 0, &x, NULL, &cleaned));

    assert_bad_context(ica_transform(NULL, model, 0, &x, NULL, &sources));
    assert_bad_context(ica_inverse_transform(NULL, model, 0, &sources, NULL, &cleaned));
    assert_bad_context(ica_remove_components(NULL, model, 0, &first, 1, &x, NULL, &cleaned));
    assert_bad_context(ica_memberships(NULL, model, &x, NULL, &sources));
    assert_bad_context(ica_predict(NULL, model, &x, &sources));
    assert_bad_context(ica_predict_cluster(NULL, model, 0, &x, &sources));
}

TEST(a_result_whose_elements_share_an_address_is_refused)
{
    matrix one_row = sources;
    one_row.row_stride = 0;
    assert_bad(ica_transform(ctx, model, 0, &x, NULL, &one_row));
}

TEST(spoilt_views_are_refused_everywhere)
{
    matrix bad_x[SPOILT], bad_pair[SPOILT], bad_column[SPOILT];
    matrix kurtosis = zeros(1, 4);
    ica_data *out;
    spoil(x, bad_x);
    spoil(sources, bad_pair);
    spoil(column, bad_column);
    for (int i = 0; i < SPOILT; i++) {
        describe("spoilt view %d", i);
        assert_bad(ica_data_new(ctx, &bad_x[i], NULL, NULL, &out));
        assert_bad(ica_data_new(ctx, &x, &bad_pair[i], NULL, &out));
        assert_bad(ica_data_new(ctx, &x, NULL, &bad_column[i], &out));
        assert_bad(ica_set_matrix(ctx, "initial_memberships", &bad_pair[i]));
        assert_apply_refuses(model, &bad_x[i], &sources);
        assert_apply_refuses(model, &x, &bad_pair[i]);
        assert_bad(ica_fuzzy_kurtosis(ctx, &bad_x[i], NULL, &kurtosis));
        assert_bad(ica_fuzzy_kurtosis(ctx, &x, &bad_column[i], &kurtosis));
    }
}

TEST(a_cluster_that_is_not_there_is_named)
{
    const int64_t clusters[] = {-1, 2, INT64_MAX};
    const int64_t first = 0;
    const ica_status bad = ICA_ERR_ARGUMENT;
    matrix table = zeros(6, 2), center = zeros(1, 4), cleaned = zeros(ROWS, 4);
    int64_t rows, cols;
    double value;
    for (int i = 0; i < COUNT(clusters); i++) {
        int64_t c = clusters[i];
        assert_refused(ica_transform(ctx, model, c, &x, NULL, &sources), bad, "cluster");
        assert_refused(ica_inverse_transform(ctx, model, c, &sources, NULL, &x), bad, "cluster");
        assert_refused(ica_remove_components(ctx, model, c, &first, 1, &x, NULL, &cleaned), bad,
                       "cluster");
        assert_refused(ica_predict_cluster(ctx, model, c, &x, &sources), bad, "cluster");
        assert_refused(ica_correlations(ctx, model, c, data, &table, NULL), bad, "cluster");
        assert_refused(ica_model_shape(ctx, model, c, "center", &rows, &cols), bad, "cluster");
        assert_refused(ica_model_get(ctx, model, c, "center", &center), bad, "cluster");
        assert_refused(ica_model_get_real(ctx, model, c, "objective", &value), bad, "cluster");
    }
}

TEST(removal_checks_its_components)
{
    const int64_t repeated[] = {1, 1}, negative = -1, beyond = 2;
    matrix cleaned = zeros(ROWS, 4);
    assert_bad(ica_remove_components(ctx, model, 0, repeated, 2, &x, NULL, &cleaned));
    assert_bad(ica_remove_components(ctx, model, 0, &negative, 1, &x, NULL, &cleaned));
    assert_bad(ica_remove_components(ctx, model, 0, &beyond, 1, &x, NULL, &cleaned));
    assert_bad(ica_remove_components(ctx, model, 0, repeated, -1, &x, NULL, &cleaned));
    assert_bad(ica_remove_components(ctx, model, 0, NULL, 1, &x, NULL, &cleaned));
    assert_bad(ica_remove_components(ctx, NULL, 0, repeated, 1, &x, NULL, &cleaned));
    assert_bad(ica_remove_components(ctx, model, 0, repeated, 1, NULL, NULL, &cleaned));
    assert_bad(ica_remove_components(ctx, model, 0, repeated, 1, &x, NULL, NULL));
    assert_bad(ica_remove_components(ctx, model, 0, repeated, 1, &x, NULL, &sources));
    assert_ok(ica_remove_components(ctx, model, 0, NULL, 0, &x, NULL, &cleaned));
    assert_matrix_near(cleaned, x, 0);
}

TEST(statistics_check_their_arguments)
{
    matrix table = zeros(6, 2), kurtosis = zeros(1, 4);
    assert_bad_context(ica_correlations(NULL, model, 0, data, &table, NULL));
    assert_bad(ica_correlations(ctx, NULL, 0, data, &table, NULL));
    assert_bad(ica_correlations(ctx, model, 0, NULL, &table, NULL));
    assert_bad(ica_correlations(ctx, model, 0, data_of(y, y, NONE), &table, NULL));
    assert_bad(ica_correlations(ctx, model, 0, data, NULL, NULL));
    assert_bad(ica_correlations(ctx, model, 0, data, &kurtosis, NULL));
    assert_bad(ica_correlations(ctx, model, 0, data, &table, &column));

    assert_bad_context(ica_fuzzy_kurtosis(NULL, &x, NULL, &kurtosis));
    assert_bad(ica_fuzzy_kurtosis(ctx, NULL, NULL, &kurtosis));
    assert_bad(ica_fuzzy_kurtosis(ctx, &x, &y, &kurtosis));
    assert_bad(ica_fuzzy_kurtosis(ctx, &x, NULL, NULL));
    assert_bad(ica_fuzzy_kurtosis(ctx, &y, NULL, &kurtosis));
}

TEST(inspection_checks_its_arguments)
{
    const ica_status bad = ICA_ERR_ARGUMENT;
    matrix center = zeros(1, 4);
    int64_t rows, cols;
    double value;
    assert_bad_context(ica_model_shape(NULL, model, 0, "center", &rows, &cols));
    assert_bad(ica_model_shape(ctx, NULL, 0, "center", &rows, &cols));
    assert_bad(ica_model_shape(ctx, model, 0, NULL, &rows, &cols));
    assert_bad(ica_model_shape(ctx, model, 0, "center", NULL, NULL));
    assert_refused(ica_model_shape(ctx, model, 0, "centre", &rows, &cols), bad, "centre");

    assert_bad_context(ica_model_get(NULL, model, 0, "center", &center));
    assert_bad(ica_model_get(ctx, NULL, 0, "center", &center));
    assert_bad(ica_model_get(ctx, model, 0, NULL, &center));
    assert_bad(ica_model_get(ctx, model, 0, "center", NULL));
    assert_refused(ica_model_get(ctx, model, 0, "mixing", &center), bad, "mixing");
    assert_refused(ica_model_get(ctx, model, 0, "stability", &center), bad, "stability");

    assert_bad_context(ica_model_get_real(NULL, model, 0, "size", &value));
    assert_bad(ica_model_get_real(ctx, NULL, 0, "size", &value));
    assert_bad(ica_model_get_real(ctx, model, 0, "size", NULL));
    assert_refused(ica_model_get_real(ctx, model, 0, "center", &value), bad, "center");
}

TEST(labelling_saving_and_loading_check_their_arguments)
{
    const char *const names[] = {"a", "b", "c", "d", "e", "f", NULL};
    ica_model *out;
    int64_t size;
    assert_no_handle(out, ica_model_with_names(NULL, model, names, 6, &out));
    assert_no_handle(out, ica_model_with_names(ctx, NULL, names, 6, &out));
    assert_no_handle(out, ica_model_with_names(ctx, model, NULL, 6, &out));
    assert_no_handle(out, ica_model_with_names(ctx, model, names, 4, &out));
    assert_no_handle(out, ica_model_with_names(ctx, model, names + 1, 6, &out));
    assert_bad(ica_model_with_names(ctx, model, names, 6, NULL));

    assert_no_handle(out, ica_model_with_metadata(NULL, model, "key", "", 0, &out));
    assert_no_handle(out, ica_model_with_metadata(ctx, NULL, "key", "", 0, &out));
    assert_no_handle(out, ica_model_with_metadata(ctx, model, NULL, "", 0, &out));
    assert_no_handle(out, ica_model_with_metadata(ctx, model, "key", NULL, 1, &out));
    assert_no_handle(out, ica_model_with_metadata(ctx, model, "key", "", -1, &out));
    assert_bad(ica_model_with_metadata(ctx, model, "key", "", 0, NULL));

    assert_bad_context(ica_model_save(NULL, model, "unwritten.ica"));
    assert_bad(ica_model_save(ctx, NULL, "unwritten.ica"));
    assert_bad(ica_model_save(ctx, model, NULL));
    assert_bad_context(ica_model_save_buffer(NULL, model, NULL, 0, &size));
    assert_bad(ica_model_save_buffer(ctx, NULL, NULL, 0, &size));
    assert_bad(ica_model_save_buffer(ctx, model, NULL, 0, NULL));
    assert_bad(ica_model_save_buffer(ctx, model, scratch(1), -1, &size));

    assert_no_handle(out, ica_model_load(NULL, "unwritten.ica", &out));
    assert_no_handle(out, ica_model_load(ctx, NULL, &out));
    assert_bad(ica_model_load(ctx, "unwritten.ica", NULL));
    assert_no_handle(out, ica_model_load_buffer(NULL, "", 1, &out));
    assert_no_handle(out, ica_model_load_buffer(ctx, NULL, 1, &out));
    assert_no_handle(out, ica_model_load_buffer(ctx, "", -1, &out));
    assert_bad(ica_model_load_buffer(ctx, "", 1, NULL));
}

#define WITH_MODEL(name) cmocka_unit_test_setup_teardown(name, begin, fixture_end)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_MODEL(functions_without_a_status_accept_null),
        WITH_MODEL(numbers_out_of_range_name_nothing),
        WITH_MODEL(the_message_is_that_of_the_last_call),
        WITH_MODEL(context_functions_check_their_arguments),
        WITH_MODEL(data_functions_check_their_arguments),
        WITH_MODEL(stages_check_their_arguments),
        WITH_MODEL(apply_functions_refuse_null_and_wrong_shapes),
        WITH_MODEL(a_result_whose_elements_share_an_address_is_refused),
        WITH_MODEL(spoilt_views_are_refused_everywhere),
        WITH_MODEL(a_cluster_that_is_not_there_is_named),
        WITH_MODEL(removal_checks_its_components),
        WITH_MODEL(statistics_check_their_arguments),
        WITH_MODEL(inspection_checks_its_arguments),
        WITH_MODEL(labelling_saving_and_loading_check_their_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
