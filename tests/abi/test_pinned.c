/* The numbers and layouts that compiled programs and bindings have copied. A line here may be
 * added, but never changed. */
#include <stdio.h>

#include "support.h"

#define assert_status(status, number)                                                              \
    (assert_int_equal(status, number), assert_string_equal(ica_status_name(status), #status))

#define assert_flag(flag, number, name)                                                            \
    (assert_int_equal(flag, number), assert_string_equal(ica_flag_name(flag), name))

#define assert_field(type, field, offset, size)                                                    \
    (assert_int_equal(offsetof(type, field), offset),                                              \
     assert_int_equal(sizeof(__typeof__(((type *)0)->field)), size))

TEST(statuses_keep_their_numbers_and_names)
{
    assert_status(ICA_OK, 0);
    assert_status(ICA_ERR_ARGUMENT, 1);
    assert_status(ICA_ERR_OPTION, 2);
    assert_status(ICA_ERR_DATA, 3);
    assert_status(ICA_ERR_MEMORY, 4);
    assert_status(ICA_ERR_NUMERIC, 5);
    assert_status(ICA_ERR_CANCELLED, 6);
    assert_status(ICA_ERR_CALLBACK, 7);
    assert_status(ICA_ERR_IO, 8);
    assert_status(ICA_ERR_FORMAT, 9);
    assert_status(ICA_ERR_VERSION, 10);
}

TEST(flags_keep_their_bits_and_names)
{
    assert_flag(ICA_FLAG_NOT_CONVERGED, 1, "not_converged");
    assert_flag(ICA_FLAG_FEWER_COMPONENTS, 2, "fewer_components");
    assert_flag(ICA_FLAG_FEW_ROWS, 4, "few_rows");
    assert_flag(ICA_FLAG_GAUSSIAN, 8, "gaussian");
    assert_flag(ICA_FLAG_DOMINANT_ROW, 16, "dominant_row");
    assert_flag(ICA_FLAG_DEGENERATE_CLUSTER, 32, "degenerate_cluster");
    assert_flag(ICA_FLAG_MERGED_CLUSTERS, 64, "merged_clusters");
    assert_flag(ICA_FLAG_ONE_CLUSTER_FITS, 128, "one_cluster_fits");
    assert_flag(ICA_FLAG_UNSUITED_NONLINEARITY, 256, "unsuited_nonlinearity");
    assert_flag(ICA_FLAG_STARTS_DISAGREE, 512, "starts_disagree");
    assert_flag(ICA_FLAG_OUTLIERS, 1024, "outliers");
    assert_flag(ICA_FLAG_DELAYS, 2048, "delays");
    assert_flag(ICA_FLAG_NOTHING_RECURS, 4096, "nothing_recurs");
    assert_flag(ICA_FLAG_SAME_SPECTRA, 8192, "same_spectra");

    /* Programs stop at the first bit that has no name, so there is no gap. */
    for (uint32_t flag = 2; flag != 0; flag <<= 1)
        assert_true(!ica_flag_name(flag) || ica_flag_name(flag >> 1));
}

TEST(types_keep_their_numbers)
{
    assert_int_equal(ICA_STAGE_PROJECTION, 1);
    assert_int_equal(ICA_STAGE_ROTATION, 2);
    assert_int_equal(ICA_SUBJECT_ROWS, 0);
    assert_int_equal(ICA_SUBJECT_COLUMNS, 1);
    assert_int_equal(ICA_SUBJECT_COMPONENTS, 2);
    assert_int_equal(ICA_FLOAT32, 1);
    assert_int_equal(ICA_FLOAT64, 2);
    assert_int_equal(ICA_OPTION_INT, 1);
    assert_int_equal(ICA_OPTION_REAL, 2);
    assert_int_equal(ICA_OPTION_CHOICE, 3);
    assert_int_equal(ICA_OPTION_SWITCH, 4);
    assert_int_equal(ICA_OPTION_MATRIX, 5);
    assert_int_equal(sizeof(ica_status), 4);
}

TEST(the_view_keeps_its_layout)
{
    assert_field(ica_matrix, data, 0, 8);
    assert_field(ica_matrix, rows, 8, 8);
    assert_field(ica_matrix, cols, 16, 8);
    assert_field(ica_matrix, row_stride, 24, 8);
    assert_field(ica_matrix, col_stride, 32, 8);
    assert_field(ica_matrix, type, 40, 4);
    assert_int_equal(sizeof(ica_matrix), 48);
}

/* These may grow at the end, so their sizes are not pinned. */
TEST(the_librarys_own_structs_keep_their_fields)
{
    assert_field(ica_progress, stage, 0, 8);
    assert_field(ica_progress, fraction, 8, 8);
    assert_field(ica_progress, cluster, 16, 8);
    assert_field(ica_progress, run, 24, 8);
    assert_field(ica_progress, iteration, 32, 8);
    assert_field(ica_progress, objective, 40, 8);
    assert_field(ica_progress, residual, 48, 8);

    assert_field(ica_block, first_row, 0, 8);
    assert_field(ica_block, capacity, 8, 8);
    assert_field(ica_block, x, 16, 8);
    assert_field(ica_block, y, 24, 8);
    assert_field(ica_block, weights, 32, 8);

    assert_field(ica_option, key, 0, 8);
    assert_field(ica_option, type, 8, 4);
    assert_field(ica_option, default_text, 16, 8);
    assert_field(ica_option, range, 24, 8);
    assert_field(ica_option, choices, 32, 8);
    assert_field(ica_option, help, 40, 8);

    assert_field(ica_array, name, 0, 8);
    assert_field(ica_array, per_cluster, 8, 4);
    assert_field(ica_array, shape, 16, 8);
    assert_field(ica_array, help, 24, 8);
    assert_field(ica_array, needed, 32, 4);

    assert_field(ica_stage, name, 0, 8);
    assert_field(ica_stage, kind, 8, 4);
    assert_field(ica_stage, needs_criteria, 12, 4);
    assert_field(ica_stage, title, 16, 8);
    assert_field(ica_stage, options, 24, 8);

    assert_field(ica_setting, stage, 0, 8);
    assert_field(ica_setting, key, 8, 8);
    assert_field(ica_setting, value, 16, 8);
}

TEST(the_library_has_its_headers_version)
{
    char version[32];
    (void)snprintf(version, sizeof version, "%d.%d.%d", ICA_VERSION_MAJOR, ICA_VERSION_MINOR,
                   ICA_VERSION_PATCH);
    assert_string_equal(ica_version(), version);
    assert_int_equal(ICA_VERSION_MAJOR, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(statuses_keep_their_numbers_and_names),
        LISTED(flags_keep_their_bits_and_names),
        LISTED(types_keep_their_numbers),
        LISTED(the_view_keeps_its_layout),
        LISTED(the_librarys_own_structs_keep_their_fields),
        LISTED(the_library_has_its_headers_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
