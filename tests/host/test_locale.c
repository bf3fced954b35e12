#include <locale.h>
#include <stdio.h>

#include "ledger.h"
#include "support.h"

static void speak_german(void)
{
    assert_non_null(setlocale(LC_ALL, "de_DE"));
    assert_string_equal(localeconv()->decimal_point, ",");
}

static void speak_c(void)
{
    assert_non_null(setlocale(LC_ALL, "C"));
}

TEST(a_decimal_comma_changes_no_bit_of_a_fit_or_a_file)
{
    FOR_RECIPES (plan) {
        planted made = plan->plant(1, 300);
        const ica_data *data = data_of(made.x, made.y, NONE);
        set_options("cluster_restarts=2");
        uint64_t expected = fingerprint(context(), follow(plan, data));

        ica_model *loaded;
        speak_german();
        assert_ok(ica_model_save(context(), follow(plan, data), "locale.ica"));
        assert_ok(ica_model_load(context(), "locale.ica", &loaded));
        assert_string_equal(setlocale(LC_ALL, nullptr), "de_DE");
        speak_c();
        assert_int_equal(fingerprint(context(), owned(loaded)), expected);
    }
    assert_int_equal(remove("locale.ica"), 0);
}

TEST(nor_the_defaults_and_their_descriptions)
{
    double alpha = 0;
    speak_german();
    ica_ctx *ctx = ica_ctx_new();
    ica_get_real(ctx, "alpha", &alpha);
    ica_ctx_free(ctx);
    for (int64_t i = 0; ica_option_at(i); i++)
        assert_null(strchr(ica_option_at(i)->default_text, ','));
    speak_c();
    assert_near(alpha, 0.5, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(a_decimal_comma_changes_no_bit_of_a_fit_or_a_file),
        LISTED(nor_the_defaults_and_their_descriptions),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
