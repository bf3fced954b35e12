#include "verbs/verbs.h"

#include "report/report.h"

bool run_show(const cli_arguments *arguments, GError **error)
{
    g_autoptr(ica_model) model = nullptr;
    ica_ctx *ctx = arguments->ctx;
    if (!succeeded(ctx, ica_model_load(ctx, arguments->files[0], &model), error))
        return false;
    report_print(ctx, model);
    return true;
}
