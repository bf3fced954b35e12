/* What a model says of itself, and what a release does with the file of a newer one. */
#include "saved.h"
#include "untrusted.h"

static const char *setting_of(const ica_model *model, const char *stage, const char *key)
{
    const ica_setting *setting;
    for (int64_t i = 0; (setting = ica_model_setting_at(model, i)); i++)
        if (strcmp(setting->stage, stage) == 0 && strcmp(setting->key, key) == 0)
            return setting->value;
    return "(none)";
}

/* The file with the first `word` changed into another of its length, as a newer release might
 * have written it. */
static bytes reworded(const ica_model *model, const char *word, const char *other)
{
    bytes file = bytes_of(model);
    unsigned char *place = memmem(file.data, file.size, word, strlen(word));
    assert_non_null(place);
    for (size_t i = 0; other[i]; i++)
        place[i] = (unsigned char)other[i];
    reseal(file.data, file.size);
    return file;
}

TEST(a_models_kind_says_what_applying_it_takes_and_gives)
{
    FOR_RECIPES (plan) {
        planted data = plan->plant(1, 400);
        const ica_model *model = loaded(bytes_of(follow(plan, data_of(data.x, data.y, NONE))));
        const char *kind = ica_model_kind(model);
        matrix sources = zeros(400, ica_model_components(model, 0)), y = zeros(400, data.y.cols);
        assert_int_equal(ica_transform(context(), model, 0, &data.x, nullptr, &sources) != ICA_OK,
                         strcmp(kind, "residual") == 0);
        assert_int_equal(ica_predict(context(), model, &data.x, &y) == ICA_OK,
                         strcmp(kind, "regression") == 0 || strcmp(kind, "pursuit") == 0);
        assert_string_equal(ica_model_release(model), ica_version());
    }
}

TEST(each_stage_records_the_options_that_it_read)
{
    const ica_data *data = data_of(mixture(1, 500, "LLU").x, NONE, NONE);
    set_options("components=2 threads=1");
    set_int("seed", -9007199254740993);
    const ica_model *base = project(ica_whiten, data);
    set_options("components=3 seed=5 contrast=exp tol=0.00123");
    set_real("logcosh_scale", 1 + 0x1p-52);
    set_matrix("initial_rotation", identity(2));
    const ica_model *model = loaded(bytes_of(rotate(ica_fastica, data, base)));
    assert_string_equal(setting_of(model, "whiten", "components"), "2");
    assert_string_equal(setting_of(model, "whiten", "seed"), "-9007199254740993");
    assert_string_equal(setting_of(model, "whiten", "rank_tol"), "auto");
    assert_string_equal(setting_of(model, "fastica", "seed"), "5");
    assert_string_equal(setting_of(model, "fastica", "contrast"), "exp");
    assert_string_equal(setting_of(model, "fastica", "tol"), "0.00123");
    assert_string_equal(setting_of(model, "fastica", "logcosh_scale"), "1.0000000000000002");
    assert_string_equal(setting_of(model, "fastica", "initial_rotation"), "given");
    assert_string_equal(setting_of(model, "fastica", "threads"), "(none)");
    assert_string_equal(setting_of(model, "fastica", "extended"), "(none)");

    model = rotate(ica_infomax, data, model);
    assert_string_equal(setting_of(model, "whiten", "components"), "2");
    assert_string_equal(setting_of(model, "infomax", "initial_rotation"), "none");
    assert_string_equal(setting_of(model, "fastica", "contrast"), "(none)");
    assert_string_equal(setting_of(rotate(ica_infomax, data, nullptr), "whiten", "components"),
                        "3");
}

TEST(an_unknown_optional_array_is_kept_until_a_stage_outdates_it)
{
    matrix x = mixture(1, 500, "LLU").x;
    const ica_model *model = fast_ica(x);
    const char *const names[][2] = {{"kurtosis", "novelty!"}, {"dropped_rows", "future_count"}};
    for (int i = 0; i < COUNT(names); i++) {
        const ica_model *newer = loaded(reworded(model, names[i][0], names[i][1]));
        newer = loaded(bytes_of(with_metadata(newer, "test.note", "", 0)));
        assert_matrix_near(array_of(newer, 0, names[i][1]), array_of(model, 0, names[i][0]), 0);
        assert_matrix_near(sources_of(newer, 0, x, NONE), sources_of(model, 0, x, NONE), 0);
        const ica_model *again = rotate(ica_fastica, data_of(x, NONE, NONE), newer);
        assert_refused(ica_model_get(context(), again, 0, names[i][1], &x), ICA_ERR_ARGUMENT,
                       "no array");
    }
}

TEST(a_model_from_an_unknown_stage_can_be_applied)
{
    matrix x = mixture(1, 500, "LLU").x;
    const ica_model *newer = loaded(reworded(fast_ica(x), "fastica", "slowica"));
    assert_string_equal(ica_model_rotation(newer), "slowica");
    assert_matrix_near(sources_of(newer, 0, x, NONE), sources_of(fast_ica(x), 0, x, NONE), 0);
}

TEST(what_is_needed_but_unknown_asks_for_a_newer_release)
{
    const char *const words[][2] = {
        {"rule_bias", "rule_tilt"}, {"pursuit", "splines"}, {"quadric", "forests"}};
    for (int i = 0; i < COUNT(words); i++) {
        bytes file = reworded(rich_model(), words[i][0], words[i][1]);
        ica_model *model;
        assert_refused(ica_model_load_buffer(context(), file.data, file.size, &model),
                       ICA_ERR_VERSION, words[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(a_models_kind_says_what_applying_it_takes_and_gives),
        LISTED(each_stage_records_the_options_that_it_read),
        LISTED(an_unknown_optional_array_is_kept_until_a_stage_outdates_it),
        LISTED(a_model_from_an_unknown_stage_can_be_applied),
        LISTED(what_is_needed_but_unknown_asks_for_a_newer_release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
