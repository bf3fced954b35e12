/* The table of stages tells the truth. */
#include "support.h"

static bool reads(const char *name, const char *key)
{
    const ica_stage *stage;
    for (int64_t i = 0; (stage = ica_stage_at(i)); i++)
        for (const char *const *own = stage->options; strcmp(stage->name, name) == 0 && *own; own++)
            if (strcmp(*own, key) == 0)
                return true;
    return false;
}

/* To the last of its choices that it takes, and then to a number if it takes one. */
static void move_from_default(const ica_option *option)
{
    for (const char *const *word = option->choices; *word; word++)
        if (strcmp(*word, option->default_text) != 0)
            ica_set_text(context(), option->key, *word);
    if (option->type == ICA_OPTION_MATRIX)
        set_matrix(option->key, filled(7, 7, 1));
    if (option->type == ICA_OPTION_INT || option->type == ICA_OPTION_REAL)
        if (ica_set_int(context(), option->key, 2) != ICA_OK)
            set_real(option->key, 0.75);
}

TEST(options_that_a_stage_does_not_list_change_no_bit)
{
    FOR_RECIPES (plan) {
        planted data = plan->plant(1, 400);
        const ica_model *model = follow(plan, data_of(data.x, data.y, NONE));
        const ica_option *option;
        for (int64_t i = 0; (option = ica_option_at(i)); i++)
            if (!reads(ica_model_projection(model), option->key) &&
                !reads(ica_model_rotation(model), option->key))
                move_from_default(option);
        assert_same_model(follow(plan, data_of(data.x, data.y, NONE)), model);
    }
}

TEST(every_option_is_read_by_some_stage)
{
    for (int64_t i = 0; ica_option_at(i); i++) {
        bool read = false;
        for (int64_t k = 0; ica_stage_at(k); k++)
            read |= reads(ica_stage_at(k)->name, ica_option_at(i)->key);
        if (!read)
            fail_msg("no stage lists %s", ica_option_at(i)->key);
    }
}

TEST(every_stage_runs_by_its_name_and_needs_criteria_as_it_says)
{
    planted data = two_distant_regimes(1, 400);
    const ica_stage *stage;
    for (int64_t i = 0; (stage = ica_stage_at(i)); i++) {
        describe("%s", stage->name);
        ica_model *model;
        assert_ok(ica_fit(context(), stage->name, data_of(data.x, data.y, NONE), nullptr, &model));
        bool rotation = stage->kind == ICA_STAGE_ROTATION;
        assert_string_equal((rotation ? ica_model_rotation : ica_model_projection)(owned(model)),
                            stage->name);
        ica_status status =
            ica_fit(context(), stage->name, data_of(data.x, NONE, NONE), nullptr, &model);
        assert_int_equal(status, stage->needs_criteria ? ICA_ERR_ARGUMENT : ICA_OK);
        owned(model);
    }
}

TEST(a_wrong_name_or_base_is_refused)
{
    matrix x = mixture(1, 100, "LU").x;
    const ica_data *data = data_of(x, NONE, NONE);
    ica_model *model;
    assert_refused(ica_fit(context(), "pca", data, nullptr, &model), ICA_ERR_ARGUMENT,
                   "no stage \"pca\"");
    assert_refused(ica_fit(context(), nullptr, data, nullptr, &model), ICA_ERR_ARGUMENT, "NULL");
    assert_refused(ica_fit(context(), "whiten", data, fast_ica(x), &model), ICA_ERR_ARGUMENT,
                   "takes no base");
    assert_null(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(options_that_a_stage_does_not_list_change_no_bit),
        LISTED(every_option_is_read_by_some_stage),
        LISTED(every_stage_runs_by_its_name_and_needs_criteria_as_it_says),
        LISTED(a_wrong_name_or_base_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
