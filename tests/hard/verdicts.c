#include "verdicts.h"

bool begin_seed(int seed)
{
    describe("seed %d", seed);
    return seed < SEEDS;
}

bool recovers(const ica_model *model, matrix mixing)
{
    return ica_model_components(model, 0) == mixing.cols && unmixing_error(model, 0, mixing) < 0.05;
}

const ica_model *assert_recovered(planted data)
{
    const ica_model *model = fast_ica(data.x);
    int64_t sources = data.mixing.cols;
    assert_near((double)ica_model_components(model, 0), (double)sources, 0);
    assert_at_most(unmixing_error(model, 0, data.mixing), 0.05);
    assert_flags(model, ica_model_flags(model) & ~ICA_FLAG_NOT_CONVERGED);
    assert_matrix_near(deviation_of(sources_of(model, 0, data.x, NONE), NONE),
                       filled(1, sources, 1), 1e-4);
    return model;
}

ica_status default_fastica(ica_ctx *ctx, const ica_data *data, ica_model **out)
{
    return ica_fastica(ctx, data, nullptr, out);
}

void assert_rejected(projection_fn stage, matrix x, const char *words)
{
    ica_model *model = nullptr;
    assert_refused(stage(context(), data_of(x, NONE, NONE), &model), ICA_ERR_DATA, words);
    assert_null(model);
}

planted remapped(planted data, matrix map)
{
    data.x = product(data.x, transposed(map));
    data.mixing = product(map, data.mixing);
    return data;
}

planted in_units(planted data, const double *units)
{
    return remapped(data, times(identity(data.x.cols), ica_rows_f64(units, 1, data.x.cols)));
}

planted with_constant(planted data, double value, int first)
{
    matrix column = filled(data.x.rows, 1, value);
    matrix silence = zeros(1, data.mixing.cols);
    data.x = first ? side_by_side(column, data.x) : side_by_side(data.x, column);
    data.mixing = first ? stacked(silence, data.mixing) : stacked(data.mixing, silence);
    return data;
}

matrix with_cell(matrix x, double value)
{
    x = copy_of(x);
    *at(x, 7, 1) = value;
    return x;
}
