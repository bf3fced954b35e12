#include "model/outliers.h"

const icai_fence *icai_fence_of(icai_call *call, const ica_model *model)
{
    /* Applying a model needs none of these arrays, so loading has not matched their shapes. */
    int64_t width = model->fence_center.cols;
    icai_mat spared =
        model->fence_spared.rows > 0 ? model->fence_spared : icai_zeros(call, 0, width);
    if (width == 0 || model->fence_factors.rows == 0 || model->fence_factors.cols != width ||
        spared.cols != width || (model->fence_points.rows > 0 && model->fence_points.cols != width))
        return nullptr;
    return icai_new_fence(call, model->fence_center, model->fence_factors, spared,
                          model->fence_points);
}
