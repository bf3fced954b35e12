#include <stdio.h>

#include "saved.h"

static const ica_model *plain_model(void)
{
    return project(ica_whiten, data_of(mixture(1, 50, "LU").x, NONE, NONE));
}

static void assert_metadata(const ica_model *model, const char *key, const void *value,
                            int64_t size)
{
    int64_t found_size = -1;
    const char *found = ica_model_metadata(model, key, &found_size);
    assert_non_null(found);
    assert_int_equal(found_size, size);
    assert_memory_equal(found, value, size);
    assert_int_equal(found[size], 0);
}

TEST(names_are_copied_saved_and_leave_the_original_alone)
{
    char first[] = "温度";
    const char *const names[] = {first, ""};
    const ica_model *plain = plain_model();
    const ica_model *named = with_names(plain, names, 2);
    first[0] = '?';

    const ica_model *model = loaded(bytes_of(named));
    assert_string_equal(ica_model_name(model, 0), "温度");
    assert_string_equal(ica_model_name(model, 1), "");
    assert_null(ica_model_name(model, 2));
    assert_null(ica_model_name(model, -1));
    assert_null(ica_model_name(plain, 0));
    assert_same_model(model, plain);
}

TEST(new_names_replace_the_old_and_keep_the_metadata)
{
    const char *const names[] = {"a", "b", "c", "d", "e", "f"};
    const ica_model *model = with_names(rich_model(), names, 6);
    assert_string_equal(ica_model_name(model, 5), "f");
    assert_metadata(model, "test.note", "one\0two", 7);
}

TEST(a_rotation_keeps_the_names)
{
    planted regimes = two_distant_regimes(1, 400);
    const ica_model *model = rotate(ica_infomax, data_of(regimes.x, regimes.y, NONE), rich_model());
    assert_string_equal(ica_model_name(model, 1), "wärme");
}

TEST(metadata_is_any_bytes_and_a_key_holds_its_last)
{
    unsigned char *large = scratch(1 << 20);
    for (int i = 0; i < 1 << 20; i++)
        large[i] = (unsigned char)(i * 7 + i / 256);
    const ica_model *first = with_metadata(plain_model(), "a", "old", 3);
    const ica_model *model = with_metadata(first, "b", large, 1 << 20);
    model = with_metadata(with_metadata(model, "empty", NULL, 0), "a", "newer", 5);
    model = loaded(bytes_of(model));

    assert_metadata(first, "a", "old", 3);
    assert_metadata(model, "a", "newer", 5);
    assert_metadata(model, "b", large, 1 << 20);
    assert_metadata(model, "empty", "", 0);
    assert_null(ica_model_metadata(model, "c", NULL));
    for (int i = 0; i < 3; i++)
        assert_non_null(ica_model_metadata(model, ica_model_metadata_key(model, i), NULL));
    assert_null(ica_model_metadata_key(model, 3));
}

TEST(keys_are_limited_in_length_and_number)
{
    const ica_model *model = plain_model();
    ica_model *refused;
    char key[257] = {0};
    assert_refused(ica_model_with_metadata(context(), model, key, "", 0, &refused),
                   ICA_ERR_ARGUMENT, "255");
    memset(key, 'k', 256);
    assert_refused(ica_model_with_metadata(context(), model, key, "", 0, &refused),
                   ICA_ERR_ARGUMENT, "255");
    model = with_metadata(model, key + 1, "", 0);

    for (int i = 1; i < 256; i++) {
        (void)snprintf(key, sizeof key, "%d", i);
        model = with_metadata(model, key, "", 0);
    }
    assert_refused(ica_model_with_metadata(context(), model, "more", "", 0, &refused),
                   ICA_ERR_ARGUMENT, "256");
    assert_metadata(loaded(bytes_of(with_metadata(model, "255", "x", 1))), "255", "x", 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(names_are_copied_saved_and_leave_the_original_alone),
        LISTED(new_names_replace_the_old_and_keep_the_metadata),
        LISTED(a_rotation_keeps_the_names),
        LISTED(metadata_is_any_bytes_and_a_key_holds_its_last),
        LISTED(keys_are_limited_in_length_and_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
