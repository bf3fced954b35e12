#include "model/validate.h"

#include "model/named_arrays.h"

#include <math.h>

static bool has_extent(const ica_model *model, int64_t cluster, icai_extent extent, int64_t size)
{
    const int64_t sizes[] = {
        [ICAI_EXTENT_one] = 1,
        [ICAI_EXTENT_two] = 2,
        [ICAI_EXTENT_variables] = model->variables,
        [ICAI_EXTENT_criteria] = model->criteria,
        [ICAI_EXTENT_columns] = model->variables + model->criteria,
        [ICAI_EXTENT_components] = model->clusters[cluster].unmixing.rows,
        [ICAI_EXTENT_any] = size,
    };
    return size == sizes[extent];
}

static const char *array_problem(const ica_model *model, int64_t cluster, const icai_array *array)
{
    icai_mat values = *icai_array_in(model, cluster, array);
    if (!values.values)
        return nullptr;
    if (!has_extent(model, cluster, array->rows, values.rows) ||
        !has_extent(model, cluster, array->cols, values.cols))
        return "has the wrong shape";
    return icai_is_finite(values) ? nullptr : "is not finite";
}

#define HAS(array) (cluster->array.values != nullptr)
#define REQUIRE(array, condition)                                                                  \
    if (!(condition))                                                                              \
    return #array

static const char *faulty_map(const ica_model *model, const icai_cluster *cluster)
{
    int64_t components = cluster->unmixing.rows;
    REQUIRE(unmixing, HAS(unmixing) && components <= model->variables);
    REQUIRE(mixing, HAS(mixing));
    REQUIRE(center, HAS(center));
    REQUIRE(size, HAS(size));
    REQUIRE(flags,
            HAS(flags) && *cluster->flags.values >= 0 && *cluster->flags.values <= UINT32_MAX);
    REQUIRE(criteria_center, HAS(criteria_center) == (model->criteria > 0) &&
                                 (model->criteria > 0 || model->kind == ICAI_COMPONENTS));
    REQUIRE(criteria_unmixing, HAS(criteria_unmixing) == (model->kind == ICAI_RESIDUAL));
    REQUIRE(scaled_criteria_mixing, HAS(scaled_criteria_mixing) == (model->kind == ICAI_RESIDUAL));
    REQUIRE(scaled_coefficients, HAS(scaled_coefficients) == icai_predicts(model));
    REQUIRE(regression_center, HAS(regression_center) == icai_predicts(model));
    REQUIRE(densities, HAS(densities) ? icai_are_densities(cluster->densities)
                                      : !model->log_likelihood.values);
    REQUIRE(share, HAS(share) ? *cluster->share.values > 0 : !HAS(densities));
    REQUIRE(log_determinant, HAS(log_determinant) || !HAS(densities));
    REQUIRE(rule_densities, model->rule == ICAI_DENSITY_RULE
                                ? HAS(rule_densities) &&
                                      icai_are_densities(cluster->rule_densities) &&
                                      cluster->rule_densities.rows == cluster->rule_factors.rows
                                : !HAS(rule_densities));
    bool pursuit = icai_has_pursuit(model, cluster);
    REQUIRE(pursuit_range, HAS(pursuit_range) == pursuit);
    int64_t powers = cluster->pursuit_coefficients.cols - 1;
    REQUIRE(pursuit_coefficients, pursuit ? powers >= components && powers % components == 0 &&
                                                powers <= ICAI_MOST_DEGREE * components
                                          : !HAS(pursuit_coefficients));
    return nullptr;
}

static const char *faulty_rule(const ica_model *model, const icai_cluster *cluster)
{
    bool reads_criteria = model->gate != ICAI_NO_GATE;
    int64_t width = model->variables + (reads_criteria ? model->criteria : 0);
    REQUIRE(rule_center, HAS(rule_center) && cluster->rule_center.cols == width);
    REQUIRE(rule_weights, !HAS(rule_weights) || cluster->rule_weights.cols == width);
    REQUIRE(rule_factors, !HAS(rule_factors) || cluster->rule_factors.cols == width);
    REQUIRE(rule_signs, !HAS(rule_signs) || cluster->rule_signs.cols == cluster->rule_factors.rows);
    REQUIRE(rule_slopes, !HAS(rule_slopes) || cluster->rule_slopes.cols == width);
    REQUIRE(rule_bias, HAS(rule_bias));
    REQUIRE(gate_center, HAS(gate_center) == reads_criteria);
    REQUIRE(gate_factors, HAS(gate_factors) == (model->gate == ICAI_GAUSSIAN_GATE));
    REQUIRE(gate_slopes, HAS(gate_slopes) == (model->gate == ICAI_LOGISTIC_GATE));
    REQUIRE(gate_bias, HAS(gate_bias) == reads_criteria);
    return nullptr;
}

static const char *faulty_array(const ica_model *model)
{
    REQUIRE(scale, model->scale.values);
    REQUIRE(fuzzifier, !model->fuzzifier.values || *model->fuzzifier.values > 1);
    REQUIRE(rule_center, (model->rule == ICAI_ONE_CLUSTER) == (model->cluster_count == 1));
    REQUIRE(gate_center, model->gate == ICAI_NO_GATE ||
                             (model->rule == ICAI_QUADRIC_RULE && model->criteria > 0));
    const char *array = nullptr;
    for (int64_t c = 0; c < model->cluster_count && !array; c++) {
        array = faulty_map(model, &model->clusters[c]);
        if (!array && model->rule != ICAI_ONE_CLUSTER)
            array = faulty_rule(model, &model->clusters[c]);
    }
    return array;
}

const char *icai_validate(const ica_model *model, const char **array)
{
    for (const icai_array *entry = icai_arrays; entry < icai_arrays + icai_array_count; entry++)
        for (int64_t c = 0; c < icai_copies(model, entry); c++) {
            const char *problem = array_problem(model, c, entry);
            *array = entry->about.name;
            if (problem)
                return problem;
        }
    *array = faulty_array(model);
    return *array ? "is missing or at odds with the rest" : nullptr;
}
