#include "support.h"

static const ica_model *nonlinear_pca(matrix x)
{
    return rotate(ica_nonlinear_pca, data_of(x, NONE, NONE), NULL);
}

TEST(each_nonlinearity_unmixes_its_own_tails_and_is_flagged_on_others)
{
    static const struct {
        const char *kinds, *options;
        int suits;
    } runs[] = {{"LLLL", "nonlinearity=super", 1},
                {"LLLL", "nonlinearity=sub", 0},
                {"LLLL", "", 1},
                {"UUUU", "nonlinearity=super", 0},
                {"UUUU", "nonlinearity=sub", 1},
                {"UUUU", "", 1},
                {"LLUU", "nonlinearity=super", 0},
                {"LLUU", "nonlinearity=sub", 0},
                {"LLUU", "", 1},
                {"LLLL", "online=on nonlinearity=super", 1},
                {"LLLL", "online=on nonlinearity=sub", 0},
                {"LLLL", "online=on", 1},
                {"UUUU", "online=on nonlinearity=sub", 1},
                {"UUUU", "online=on", 1},
                {"LLUU", "online=on", 0}};

    for (int i = 0; i < COUNT(runs); i++) {
        describe("%s %s", runs[i].kinds, runs[i].options);
        planted data = mixture(1, 1000, runs[i].kinds);
        reset_options();
        set_options(runs[i].options);
        const ica_model *model = nonlinear_pca(data.x);
        if (runs[i].suits) {
            assert_flags(model, 0);
            assert_at_most(unmixing_error(model, 0, data.mixing), 0.05);
        } else {
            assert_true(ica_model_flags(model) & ICA_FLAG_UNSUITED_NONLINEARITY);
            assert_at_least(unmixing_error(model, 0, data.mixing), 0.1);
        }
    }
}

TEST(the_batch_rule_ends_where_a_plain_loop_does)
{
    generator random = {2};
    matrix x = mixture(2, 400, "LLL").x;
    const ica_data *data = data_of(x, NONE, NONE);
    const ica_model *white = project(ica_whiten, data);
    matrix v = sources_of(white, 0, x, NONE);
    matrix w = random_rotation(&random, 3);

    set_options("nonlinearity=super tol=1e-10");
    set_matrix("initial_rotation", w);
    const ica_model *model = rotate(ica_nonlinear_pca, data, white);

    for (double change = 1; change > 1e-10;) {
        matrix y = product(v, transposed(w));
        matrix f = minus(y, mapped(y, tanh));
        matrix update = scaled(product(transposed(f), minus(v, product(f, w))), 1.0 / 400);
        w = plus(w, scaled(update, 0.5));
        change = max_abs(update);
    }
    matrix mixing = product(array_of(white, 0, "mixing"), solve(w, identity(3)));
    assert_at_most(unmixing_error(model, 0, mixing), 1e-7);
}

/* A brand that most people use is a flat source, which the paper's nonlinearity cannot find. */
TEST(the_default_also_finds_popular_brands)
{
    static const double shares[] = {.24, .39, .30, .36, .36, .12, .42};
    const survey_design design = {cleaner_survey.columns, shares, 7, 0.2};
    planted survey = cleaner_brands(1);
    generate_survey(1, &design, survey.x.rows, at(survey.x, 0, 0));
    count_brand_uses(&survey.x, design.columns, design.brands, at(survey.sources, 0, 0));

    set_int("components", 6);
    matrix sources = sources_of(nonlinear_pca(survey.x), 0, survey.x, NONE);
    assert_at_least(worst_match(sources, survey.sources), 0.9);

    set_text("nonlinearity", "super");
    const ica_model *forced = nonlinear_pca(survey.x);
    assert_at_most(worst_match(sources_of(forced, 0, survey.x, NONE), survey.sources), 0.8);
    assert_true(ica_model_flags(forced) & ICA_FLAG_UNSUITED_NONLINEARITY);
}

TEST(the_online_rule_honours_weights)
{
    planted wanted = mixture(3, 1000, "LLL");
    matrix x = stacked(wanted.x, mixture(4, 1000, "LLL").x);
    matrix weights = stacked(filled(1000, 1, 5), filled(1000, 1, 0.005));
    set_text("online", "on");
    const ica_model *model = rotate(ica_nonlinear_pca, data_of(x, NONE, weights), NULL);
    assert_at_most(unmixing_error(model, 0, wanted.mixing), 0.06);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(each_nonlinearity_unmixes_its_own_tails_and_is_flagged_on_others),
        LISTED(the_batch_rule_ends_where_a_plain_loop_does),
        LISTED(the_default_also_finds_popular_brands),
        LISTED(the_online_rule_honours_weights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
