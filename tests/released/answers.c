#include "answers.h"

const char *const applications[] = {
    "transform",          "inverse_transform", "remove_components", "memberships",
    "memberships_from_x", "predict",           "predict_cluster",   NULL};

static bool is(const char *name, const char *word)
{
    return strcmp(name, word) == 0;
}

matrix answer_of(const ica_model *model, int64_t cluster, const char *name, matrix x, matrix y)
{
    matrix sources = sources_of(model, cluster, x, y), rows = zeros(x.rows, x.cols);
    bool predicts = strstr(ica_model_projection(model), "rpca");
    if (is(name, "transform"))
        return sources;
    if (is(name, "memberships") || is(name, "memberships_from_x"))
        return memberships_of(model, x, is(name, "memberships") ? y : NONE);
    if (is(name, "predict"))
        return predicts ? predictions_of(model, x) : NONE;
    if (is(name, "inverse_transform")) {
        assert_ok(ica_inverse_transform(context(), model, cluster, &sources, or_null(&y), &rows));
    } else if (is(name, "remove_components")) {
        assert_ok(ica_remove_components(context(), model, cluster, &(int64_t){0}, sources.cols > 0,
                                        &x, or_null(&y), &rows));
    } else if (is(name, "predict_cluster")) {
        rows = predicts ? zeros(x.rows, y.cols) : NONE;
        if (predicts)
            assert_ok(ica_predict_cluster(context(), model, cluster, &x, &rows));
    } else {
        return array_of(model, cluster, name);
    }
    return rows;
}
