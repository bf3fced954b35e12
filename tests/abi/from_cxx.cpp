// Links only if every header gives its functions C linkage.
#include <ica/ica.h>

#include <memory>
#include <vector>

int main()
{
    const std::vector<float> values = {1, 2, 2, 1, 3, 5, 4, 3};
    std::vector<float> sources(values.size());
    const ica_matrix x = ica_rows_f32(values.data(), 4, 2);
    const ica_matrix result = ica_rows_f32(sources.data(), 4, 2);

    const std::unique_ptr<ica_ctx, void (*)(ica_ctx *)> ctx(ica_ctx_new(), ica_ctx_free);
    ica_data *data = nullptr;
    ica_model *model = nullptr;
    const bool worked = *ica_version() &&
                        ica_data_new(ctx.get(), &x, nullptr, nullptr, &data) == ICA_OK &&
                        ica_whiten(ctx.get(), data, &model) == ICA_OK &&
                        ica_transform(ctx.get(), model, 0, &x, nullptr, &result) == ICA_OK;
    ica_model_free(model);
    ica_data_free(data);
    return worked ? 0 : 1;
}
