#include "data/schema.h"
#include "support.h"

static const ica_model *with_metadata(const ica_model *model, const char *key, const char *text)
{
    ica_model *copy;
    assert_ok(ica_model_with_metadata(context(), model, key, text, (int64_t)strlen(text), &copy));
    return owned(copy);
}

/* Two components of the variables a and b=Yes. */
static const ica_model *described_as(const char *description)
{
    ica_model *named;
    assert_ok(ica_model_with_names(context(), fast_ica(mixture(1, 200, "LU").x),
                                   (const char *[]){"a", "b=Yes"}, 2, &named));
    return with_metadata(owned(named), "ica-command.columns", description);
}

static const char truth[] = "(8, 0, [('a', false, []), ('b', false, ['No', 'Yes'])])";

TEST(a_description_that_fits_the_model_gives_its_categories)
{
    g_auto(cli_schema) schema = schema_load(described_as(truth));
    const cli_column *second = schema.columns->pdata[1];
    assert_string_equal(second->name, "b");
    assert_int_equal(categories_recall(second->categories, "Yes"), 1);
    assert_int_equal(schema.starts, 8);
}

TEST(any_other_description_gives_way_to_the_names)
{
    g_autofree char *deep = g_strnfill(100000, '[');
    const char *const descriptions[] = {
        "",
        "\xff\xfe",
        deep,
        "(8, 0, [])",
        "(8, 0, [('a', false, []), ('b', false, ['No', 'Yes'])",
        "(8, 0, [('a', false, []), ('b', false, ['No', 'Yes']), ('c', false, [])])",
        "(8, 0, [('a', false, []), ('b', false, ['No', 'Yes', 'Maybe'])])",
        "(8, 0, [('a', false, []), ('b', false, ['yes', 'Yes'])])",
        "(8, 0, [('z', false, []), ('b', false, ['No', 'Yes'])])",
        "(8, 0, [('y', true, []), ('a', false, []), ('b', false, ['No', 'Yes'])])",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(descriptions); i++) {
        g_auto(cli_schema) schema = schema_load(described_as(descriptions[i]));
        assert_int_equal(schema.columns->len, 2);
        const cli_column *second = schema.columns->pdata[1];
        assert_string_equal(second->name, "b=Yes");
        assert_null(second->categories);
    }
}

TEST(correlations_are_used_only_at_their_exact_size)
{
    for (size_t size = 1; size < 7; size++) {
        g_autofree char *bytes = g_strnfill(size, 50);
        g_auto(cli_schema) schema =
            schema_load(with_metadata(described_as(truth), "ica-command.correlations", bytes));
        assert_int_equal(schema.correlations != nullptr, size == 4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(a_description_that_fits_the_model_gives_its_categories),
        LISTED(any_other_description_gives_way_to_the_names),
        LISTED(correlations_are_used_only_at_their_exact_size),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
