#include "report/report.h"

#include "report/sections.h"

void report_print(ica_ctx *ctx, const ica_model *model)
{
    g_auto(cli_schema) schema = schema_load(model);
    g_autoptr(GPtrArray) names = columns_expanded_names(schema.columns);
    cli_report report = {ctx, model, ica_model_clusters(model), schema, names};
    print_summary(&report);
    print_candidates(&report);
    print_profiles(&report);
    print_components(&report);
    print_centers(&report);
    print_slopes(&report);
    print_warnings(&report);
}
