/* The head of a report: the method, the data, and a line or two on each stage. */
#include "report/sections.h"

#include "base/text.h"
#include "data/stages.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The longest topic, "Likelihood", and a gap. */
constexpr int TOPIC_WIDTH = 11;

static void print_topic(const char *topic, GString *text)
{
    if (text->len > 0) {
        printf("%-*s", TOPIC_WIDTH, topic);
        text_print_wrapped(text->str, TOPIC_WIDTH);
    }
    g_string_free(text, TRUE);
}

static GString *describe_method(const cli_report *report)
{
    const char *rotation = ica_model_rotation(report->model);
    GString *text = g_string_new(stage_title(ica_model_projection(report->model)));
    if (*rotation)
        g_string_append_printf(text, ", then %s%s", stage_title(rotation),
                               report->clusters > 1 ? " in each cluster" : "");
    return text;
}

static GString *describe_method_flags(const cli_report *report)
{
    const char *rotation = ica_model_rotation(report->model);
    GString *text = g_string_new(nullptr);
    g_string_printf(text, "(--projection %s --rotation %s)", ica_model_projection(report->model),
                    *rotation ? rotation : "none");
    g_strdelimit(text->str, "_", '-');
    return text;
}

static GString *describe_model(const cli_report *report)
{
    GString *text = g_string_new(nullptr);
    g_string_printf(text, "kind: %s; made by release %s", ica_model_kind(report->model),
                    ica_model_release(report->model));
    return text;
}

static GString *describe_options(const cli_report *report)
{
    GString *text = g_string_new(nullptr);
    const ica_setting *setting;
    for (int64_t index = 0; (setting = ica_model_setting_at(report->model, index)); index++) {
        g_autofree char *key = hyphenated(setting->key);
        g_autofree char *flag = g_strdup_printf("--%s=%s ", key, setting->value);
        if (!setting_is_default(setting) && !strstr(text->str, flag))
            g_string_append(text, flag);
    }
    if (ica_model_setting_at(report->model, 0))
        g_string_append(text, text->len ? "and otherwise the defaults" : "the defaults");
    return text;
}

static GString *describe_data(const cli_report *report)
{
    int64_t variables = ica_model_variables(report->model);
    int64_t criteria = report->names->len - variables;
    double rank = report_value(report, 0, "rank"),
           dropped = report_value(report, 0, "dropped_rows");
    GString *text = g_string_new(nullptr);
    g_string_printf(text, "%.0f rows, %" G_GINT64_FORMAT " variable%s",
                    report_value(report, 0, "rows"), variables, variables == 1 ? "" : "s");
    if (rank < (double)variables)
        g_string_append_printf(text, " of rank %.0f", rank);
    double order = report_value(report, 0, "chosen_order");
    if (!isnan(order))
        g_string_append_printf(text, "; order %.0f chosen", order);
    if (criteria > 0)
        g_string_append_printf(text, ", %" G_GINT64_FORMAT " %s", criteria,
                               criteria == 1 ? "criterion" : "criteria");
    if (dropped > 0)
        g_string_append_printf(text, "; %.0f more dropped for missing values", dropped);
    double outliers = report_value(report, 0, "outliers");
    if (outliers > 0)
        g_string_append_printf(text, "; %.0f more left out as outliers", outliers);
    return text;
}

static GString *describe_clusters(const cli_report *report)
{
    GString *text = g_string_new(nullptr);
    if (report->clusters == 1)
        return text;
    g_string_append_printf(text, "%" G_GINT64_FORMAT ", of sizes", report->clusters);
    for (int64_t cluster = 0; cluster < report->clusters; cluster++)
        g_string_append_printf(text, "%s %.1f",
                               cluster == 0                      ? ""
                               : cluster == report->clusters - 1 ? " and"
                                                                 : ",",
                               report_value(report, cluster, "size"));
    static const char *const figures[][2] = {
        {"objective", "objective"}, {"bic", "BIC"}, {"agreement", "agreement between starts"}};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        double value = report_value(report, 0, figures[i][0]);
        if (!isnan(value))
            g_string_append_printf(text, "; %s %.*g", figures[i][1], i < 2 ? 7 : 2, value);
    }
    return text;
}

static GString *describe_starts(const cli_report *report)
{
    GString *text = g_string_new(nullptr);
    if (!isnan(report_value(report, 0, "recurrence")) ||
        ica_model_flags(report->model) & ICA_FLAG_NOTHING_RECURS)
        g_string_append(text, "a consensus; recurrence is the share of the runs that found a "
                              "component, and stability its mean correlation with them");
    else if (report->schema.starts > 1)
        g_string_printf(text,
                        "best of %" G_GINT64_FORMAT " starts; stability is how well a component "
                        "recurs in them, up to 1",
                        report->schema.starts);
    else if (report->schema.starts == 1)
        g_string_append(text, "one start; --restarts 8 would also measure stability");
    return text;
}

static GString *describe_scores(const cli_report *report, const char *name, const char *label)
{
    g_autoptr(GArray) r2 = report_array(report, 0, name);
    GString *text = g_string_new(r2->len > 0 ? label : nullptr);
    for (guint i = 0; i < r2->len; i++)
        g_string_append_printf(text, "%s %s %.3f", i > 0 ? "," : ":",
                               (char *)report->names->pdata[ica_model_variables(report->model) + i],
                               value_at(r2, i));
    return text;
}

static void print_scores(const cli_report *report)
{
    if (isnan(report_value(report, 0, "r2")))
        return;
    print_topic("R squared", g_string_new("of predictions from the variables alone"));
    bool polynomial = strcmp(ica_model_kind(report->model), "pursuit") == 0;
    print_topic("", describe_scores(report, "held_out_r2",
                                    polynomial ? "held out, without the polynomials" : "held out"));
    if (report->clusters > 1)
        print_topic("", describe_scores(report, "global_held_out_r2", "held out, one regression"));
    print_topic("", describe_scores(report, "r2", "in sample"));
    if (isnan(report_value(report, 0, "held_out_r2")))
        print_topic("", g_string_new("not cross-validated; --folds 5 scores rows that the fit did "
                                     "not see"));
}

static GString *describe_likelihood(const cli_report *report)
{
    GString *text = g_string_new(nullptr);
    double mean = report_value(report, 0, "log_likelihood"),
           rejected = report_value(report, 0, "rejected_rows");
    if (!isnan(mean))
        g_string_printf(text, "%.5f, as a log for each row and component", mean);
    if (!isnan(rejected))
        g_string_append_printf(text, ", without the %.0f rows that were rejected", rejected);
    return text;
}

void print_summary(const cli_report *report)
{
    print_topic("Method", describe_method(report));
    print_topic("", describe_method_flags(report));
    print_topic("Options", describe_options(report));
    print_topic("Model", describe_model(report));
    print_topic("Data", describe_data(report));
    print_topic("Clusters", describe_clusters(report));
    print_topic("Rotation", describe_starts(report));
    print_topic("Likelihood", describe_likelihood(report));
    print_scores(report);
}
