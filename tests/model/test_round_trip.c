#include <stdio.h>

#include "saved.h"

static void assert_same_array(const ica_model *model, const ica_model *expected, int64_t cluster,
                              const char *name)
{
    matrix array = array_of(model, cluster, name), original = array_of(expected, cluster, name);
    assert_int_equal(array.rows, original.rows);
    assert_int_equal(array.cols, original.cols);
    if (original.data)
        assert_memory_equal(array.data, original.data, array.rows * array.cols * sizeof(double));
}

static void assert_returns(const ica_model *original, planted data, char *arrays_seen)
{
    bytes file = bytes_of(original);
    const ica_model *model = loaded(file);
    assert_string_equal(ica_model_projection(model), ica_model_projection(original));
    assert_string_equal(ica_model_rotation(model), ica_model_rotation(original));
    assert_int_equal(ica_model_variables(model), ica_model_variables(original));
    assert_int_equal(ica_model_criteria(model), ica_model_criteria(original));
    assert_int_equal(ica_model_clusters(model), ica_model_clusters(original));
    assert_flags(model, ica_model_flags(original));
    for (int64_t cluster = 0; cluster < ica_model_clusters(original); cluster++) {
        for (int64_t i = 0; ica_array_at(i); i++) {
            assert_same_array(model, original, cluster, ica_array_at(i)->name);
            arrays_seen[i] |= array_of(model, cluster, ica_array_at(i)->name).data != NULL;
        }
        assert_matrix_near(sources_of(model, cluster, data.x, data.y),
                           sources_of(original, cluster, data.x, data.y), 0);
    }
    assert_matrix_near(memberships_of(model, data.x, data.y),
                       memberships_of(original, data.x, data.y), 0);
    if (array_of(original, 0, "coefficients").data)
        assert_matrix_near(predictions_of(model, data.x), predictions_of(original, data.x), 0);
    assert_same_bytes(bytes_of(model), file);
}

TEST(every_array_of_every_kind_of_model_returns_bit_for_bit)
{
    char arrays_seen[256] = {0};
    FOR_RECIPES (plan) {
        planted data = plan->plant(1, 300);
        set_options("cluster_restarts=2 restarts=2 folds=2");
        assert_returns(follow(plan, data_of(data.x, data.y, NONE)), data, arrays_seen);
    }
    ica_model *released;
    assert_ok(ica_model_load(context(), TEST_DIR "/format1.ica", &released));
    assert_returns(owned(released), two_distant_regimes(1, 20), arrays_seen);
    reset_options();
    set_text("components", "mle");
    planted noisy = mixture(1, 300, "LLUG");
    assert_returns(fast_ica(noisy.x), noisy, arrays_seen);
    /* A source's peaks, and beside them fill values that are left out or kept. */
    planted faulty = mixture(1, 1000, "LLU");
    assign(rows_of(faulty.x, 0, 9),
           product(scaled(columns_of(rows_of(faulty.sources, 0, 9), 0, 1), 1000),
                   transposed(columns_of(faulty.mixing, 0, 1))));
    assign(rows_of(faulty.x, 500, 9), filled(9, 3, 200));
    for (int keep = 0; keep < 2; keep++) {
        reset_options();
        set_options(keep ? "outliers=keep max_iter=1" : "");
        assert_returns(fast_ica(faulty.x), faulty, arrays_seen);
    }
    reset_options();
    planted flat = mixture(1, 6000, "LLL");
    assign(rows_of(flat.x, 1000, 300), filled(300, 3, 2));
    assert_returns(fast_ica(flat.x), flat, arrays_seen);
    /* So many sources that share a scale end in the sampling noise. */
    char kinds[131] = {};
    planted dependent = scaled_mixture(1, 12000, memset(kinds, 'L', 130), 130);
    const ica_model *annealed = fast_ica(dependent.x);
    assert_returns(annealed, (planted){.x = rows_of(dependent.x, 0, 20)}, arrays_seen);
    for (int64_t i = 0; ica_array_at(i); i++) {
        describe("no model had the array %s", ica_array_at(i)->name);
        assert_at_least(arrays_seen[i], 1);
    }
}

TEST(so_do_flagged_models_and_extreme_units)
{
    char arrays_seen[256] = {0};
    const double units[] = {1e-160, 1, 1e160};
    for (int i = 0; i < COUNT(units); i++) {
        planted data = mixture(1, 12, "GGG");
        data.x = side_by_side(scaled(data.x, units[i]), zeros(12, 1));
        const ica_data *rows = data_of(data.x, NONE, NONE);
        set_options("max_iter=1 clusters=6");
        const ica_model *model = rotate(ica_fastica, rows, NULL);
        assert_int_not_equal(ica_model_flags(model), 0);
        assert_returns(model, data, arrays_seen);
        if (units[i] == 1)
            assert_returns(rotate(ica_fastica, rows, project(ica_fcv, rows)), data, arrays_seen);
    }
}

TEST(a_file_holds_the_bytes_of_the_buffer)
{
    const ica_model *original = rich_model();
    ica_model *model;
    assert_ok(ica_model_save(context(), original, "round_trip.ica"));
    assert_same_bytes(read_file("round_trip.ica"), bytes_of(original));
    assert_ok(ica_model_load(context(), "round_trip.ica", &model));
    assert_same_bytes(bytes_of(owned(model)), bytes_of(original));
    assert_int_equal(remove("round_trip.ica"), 0);
}

TEST(a_buffer_needs_no_alignment_and_is_not_overrun_or_kept)
{
    const ica_model *original = rich_model();
    bytes expected = bytes_of(original);
    bytes odd = {(unsigned char *)scratch(expected.size + 1) + 1, 0};
    odd.data[expected.size - 1] = 0x5a;
    assert_refused(
        ica_model_save_buffer(context(), original, odd.data, expected.size - 1, &odd.size),
        ICA_ERR_ARGUMENT, "");
    assert_int_equal(odd.data[expected.size - 1], 0x5a);

    assert_ok(ica_model_save_buffer(context(), original, odd.data, expected.size, &odd.size));
    const ica_model *model = loaded(odd);
    memset(odd.data, 0, odd.size);
    assert_same_bytes(bytes_of(model), expected);
}

TEST(a_loaded_model_rotates_as_the_original_does)
{
    planted regimes = two_distant_regimes(2, 400);
    const ica_data *data = data_of(regimes.x, regimes.y, NONE);
    const ica_model *original = rich_model();
    assert_same_bytes(bytes_of(rotate(ica_infomax, data, loaded(bytes_of(original)))),
                      bytes_of(rotate(ica_infomax, data, original)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(every_array_of_every_kind_of_model_returns_bit_for_bit),
        LISTED(so_do_flagged_models_and_extreme_units),
        LISTED(a_file_holds_the_bytes_of_the_buffer),
        LISTED(a_buffer_needs_no_alignment_and_is_not_overrun_or_kept),
        LISTED(a_loaded_model_rotates_as_the_original_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
