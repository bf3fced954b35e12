#include <stdlib.h>

#include "support.h"

/* Names the option in a failure. NULL past the last. */
static const ica_option *option_at(int64_t index)
{
    const ica_option *option = ica_option_at(index);
    if (option)
        describe("%s", option->key);
    return option;
}

static const char *word_of(const char *key)
{
    const char *word = "unset";
    assert_ok(ica_get_text(context(), key, &word));
    return word;
}

static double real_of(const char *key)
{
    double value = NAN;
    assert_ok(ica_get_real(context(), key, &value));
    return value;
}

static int64_t int_of(const char *key)
{
    int64_t value = -1;
    assert_ok(ica_get_int(context(), key, &value));
    return value;
}

static void assert_all_at_default(void)
{
    const ica_option *option;
    for (int64_t i = 0; (option = option_at(i)); i++) {
        if (option->type == ICA_OPTION_MATRIX)
            assert_string_equal(option->default_text, "none");
        else if (word_of(option->key))
            assert_string_equal(word_of(option->key), option->default_text);
        else
            assert_near(real_of(option->key), strtod(option->default_text, NULL), 0);
    }
}

TEST(every_option_is_described_once)
{
    const ica_option *option;
    assert_non_null(ica_option_at(0));
    assert_null(ica_option_at(-1));
    assert_null(ica_option_at(INT64_MAX));
    for (int64_t i = 0; (option = option_at(i)); i++) {
        assert_true(*option->range && *option->help && *option->default_text);
        assert_non_null(option->choices);
        for (int64_t earlier = 0; earlier < i; earlier++)
            assert_string_not_equal(ica_option_at(earlier)->key, option->key);
    }
}

TEST(a_new_context_holds_the_defaults_that_are_described)
{
    assert_all_at_default();
}

TEST(every_listed_word_is_taken_and_given_back)
{
    const ica_option *option;
    for (int64_t i = 0; (option = option_at(i)); i++) {
        for (const char *const *word = option->choices; *word; word++) {
            if (strcmp(option->key, "instruction_set") == 0)
                continue; /* The processor has a say in these. */
            set_text(option->key, *word);
            assert_string_equal(word_of(option->key), *word);
        }
    }
    reset_options();
    assert_all_at_default();
}

TEST(a_bad_value_is_refused_by_name_and_changes_nothing)
{
    const ica_option *option;
    matrix start = identity(2);
    for (int64_t i = 0; (option = option_at(i)); i++) {
        const char *key = option->key;
        assert_refused(ica_set_text(context(), key, "nonsense"), ICA_ERR_OPTION, key);
        assert_refused(ica_set_text(context(), key, ""), ICA_ERR_OPTION, key);
        assert_refused(ica_set_text(context(), key, "1.5"), ICA_ERR_OPTION, key);
        assert_refused(ica_set_real(context(), key, NAN), ICA_ERR_OPTION, key);
        assert_refused(ica_set_real(context(), key, INFINITY), ICA_ERR_OPTION, key);
        if (strcmp(key, "seed") != 0)
            assert_refused(ica_set_int(context(), key, -1), ICA_ERR_OPTION, key);
        if (option->type != ICA_OPTION_REAL)
            assert_refused(ica_set_real(context(), key, 1.5), ICA_ERR_OPTION, key);
        if (option->type != ICA_OPTION_MATRIX)
            assert_refused(ica_set_matrix(context(), key, &start), ICA_ERR_OPTION, key);
    }
    assert_all_at_default();
}

TEST(ranges_end_where_they_say)
{
    set_int("clusters", 1024);
    assert_refused(ica_set_int(context(), "clusters", 1025), ICA_ERR_OPTION, "1 to 1024");
    assert_refused(ica_set_int(context(), "clusters", 0), ICA_ERR_OPTION, "1 to 1024");
    assert_int_equal(int_of("clusters"), 1024);

    set_real("alpha", 1);
    assert_refused(ica_set_real(context(), "alpha", nextafter(1, 2)), ICA_ERR_OPTION, "0 to 1");
    assert_refused(ica_set_real(context(), "fuzziness", 0), ICA_ERR_OPTION, "above 0");
    assert_refused(ica_set_real(context(), "fuzzifier", 1), ICA_ERR_OPTION, "above 1");
    set_real("fuzzifier", nextafter(1, 2));
}

TEST(integers_keep_all_their_bits)
{
    const int64_t seeds[] = {INT64_MIN, INT64_MIN + 1, -1, (INT64_C(1) << 53) + 1, INT64_MAX};
    for (int i = 0; i < COUNT(seeds); i++) {
        set_int("seed", seeds[i]);
        assert_null(word_of("seed"));
        assert_int_equal(int_of("seed"), seeds[i]);
    }
}

TEST(an_unknown_key_is_refused_by_every_function)
{
    ica_ctx *ctx = context();
    int64_t whole;
    double real;
    const char *word;
    assert_refused(ica_set_int(ctx, "cluster", 2), ICA_ERR_OPTION, "cluster");
    assert_refused(ica_set_real(ctx, "tolerance", 1), ICA_ERR_OPTION, "tolerance");
    assert_refused(ica_set_text(ctx, "fun", "exp"), ICA_ERR_OPTION, "fun");
    assert_refused(ica_set_matrix(ctx, "w_init", NULL), ICA_ERR_OPTION, "w_init");
    assert_refused(ica_get_int(ctx, "%s%n", &whole), ICA_ERR_OPTION, "%s%n");
    assert_refused(ica_get_real(ctx, "eps", &real), ICA_ERR_OPTION, "eps");
    assert_refused(ica_get_text(ctx, "", &word), ICA_ERR_OPTION, "");
    assert_refused(ica_reset(ctx, "all"), ICA_ERR_OPTION, "all");

    char *long_key = memset(scratch(100001), 'k', 100000);
    assert_refused(ica_set_int(ctx, long_key, 1), ICA_ERR_OPTION, "kkkk");
}

TEST(a_number_and_auto_replace_each_other)
{
    int64_t whole;
    double real;
    set_int("components", 0);
    assert_null(word_of("components"));
    assert_int_equal(int_of("components"), 0);
    set_text("components", "auto");
    assert_refused(ica_get_int(context(), "components", &whole), ICA_ERR_OPTION, "components");
    assert_refused(ica_get_real(context(), "components", &real), ICA_ERR_OPTION, "components");

    set_int("tol", 1);
    assert_near(real_of("tol"), 1, 0);
}

TEST(a_switch_is_both_a_word_and_a_number)
{
    set_int("standardize", 1);
    assert_string_equal(word_of("standardize"), "on");
    set_text("standardize", "off");
    assert_int_equal(int_of("standardize"), 0);
    assert_refused(ica_set_int(context(), "standardize", 2), ICA_ERR_OPTION, "standardize");
    assert_refused(ica_set_text(context(), "extended", "auto"), ICA_ERR_OPTION, "extended");
}

TEST(resetting_one_option_leaves_the_others)
{
    set_options("clusters=5 contrast=exp");
    assert_ok(ica_reset(context(), "clusters"));
    assert_string_equal(word_of("clusters"), "auto");
    assert_string_equal(word_of("contrast"), "exp");
}

TEST(stages_write_no_option_back)
{
    planted data = two_distant_regimes(1, 300);
    const ica_data *rows = data_of(data.x, data.y, NONE);
    rotate(ica_fastica, rows, project(ica_local_rpca, rows));
    assert_all_at_default();
}

TEST(a_start_is_copied_and_used_once)
{
    const ica_data *data = data_of(mixture(1, 500, "LLU").x, NONE, NONE);
    set_int("max_iter", 0);
    const ica_model *unstarted = rotate(ica_fastica, data, NULL);

    set_matrix("initial_rotation", identity(3));
    const ica_model *started = rotate(ica_fastica, data, NULL);
    assert_at_most(amari_distance(array_of(started, 0, "rotation")), 1e-9);
    assert_same_model(rotate(ica_fastica, data, NULL), unstarted);

    matrix start = identity(3);
    set_matrix("initial_rotation", start);
    *at(start, 0, 1) = NAN;
    project(ica_whiten, data);
    assert_same_model(rotate(ica_fastica, data, NULL), started);
}

TEST(a_start_is_cleared_by_null_by_a_reset_and_by_a_failure)
{
    const ica_data *data = data_of(mixture(1, 500, "LLU").x, NONE, NONE);
    ica_model *model;
    set_matrix("initial_rotation", identity(2));
    assert_ok(ica_set_matrix(context(), "initial_rotation", NULL));
    rotate(ica_fastica, data, NULL);

    set_matrix("initial_rotation", identity(2));
    reset_options();
    rotate(ica_fastica, data, NULL);

    set_matrix("initial_rotation", identity(2));
    assert_refused(ica_fastica(context(), data, NULL, &model), ICA_ERR_OPTION, "initial_rotation");
    rotate(ica_fastica, data, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(every_option_is_described_once),
        LISTED(a_new_context_holds_the_defaults_that_are_described),
        LISTED(every_listed_word_is_taken_and_given_back),
        LISTED(a_bad_value_is_refused_by_name_and_changes_nothing),
        LISTED(ranges_end_where_they_say),
        LISTED(integers_keep_all_their_bits),
        LISTED(an_unknown_key_is_refused_by_every_function),
        LISTED(a_number_and_auto_replace_each_other),
        LISTED(a_switch_is_both_a_word_and_a_number),
        LISTED(resetting_one_option_leaves_the_others),
        LISTED(stages_write_no_option_back),
        LISTED(a_start_is_copied_and_used_once),
        LISTED(a_start_is_cleared_by_null_by_a_reset_and_by_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
