/* How the number of clusters was chosen, and what sets each one apart. */
#include "report/sections.h"

#include "base/text.h"

#include <math.h>
#include <stdio.h>

/* In deviations: Cohen's small effect. */
constexpr double LEAST_DIFFERENCE = 0.2;
/* About two lines of the report. The table of means has them all. */
constexpr guint COLUMNS_TO_NAME = 6;
/* "cluster 10" and a gap. */
constexpr int CLUSTER_WIDTH = 11;

static void print_flag_names(double bits)
{
    const char *lead = "  ";
    for (uint32_t flag = 1; ica_flag_name(flag); flag <<= 1)
        if (has_flag(bits, flag)) {
            printf("%s%s", lead, ica_flag_name(flag));
            lead = ", ";
        }
}

void print_candidates(const cli_report *report)
{
    int64_t count, cols;
    if (ica_model_shape(report->ctx, report->model, 0, "candidates", &count, &cols) != ICA_OK ||
        count == 0)
        return;
    g_autoptr(GArray) tried = report_array(report, 0, "candidates");
    printf("\nChoice of clusters (* chosen; log evidence, less that of one cluster)\n\n"
           "clusters   evidence  warnings\n");
    for (int64_t i = 0; i < count; i++) {
        double clusters = value_at(tried, i);
        printf("%6.0f %c %10.1f", clusters, clusters == (double)report->clusters ? '*' : ' ',
               value_at(tried, count + i) - value_at(tried, count));
        print_flag_names(value_at(tried, 2 * count + i));
        putchar('\n');
    }
}

static guint most_distant(const GArray *profile)
{
    guint found = 0;
    for (guint i = 1; i < profile->len; i++)
        found = fabs(value_at(profile, i)) > fabs(value_at(profile, found)) ? i : found;
    return found;
}

static void print_profile(const cli_report *report, int64_t cluster, double total_size)
{
    g_autoptr(GArray) profile = report_array(report, cluster, "profile");
    g_autoptr(GString) text = g_string_new(nullptr);
    g_string_printf(
        text, "%.0f%% of the rows:", 100 * report_value(report, cluster, "size") / total_size);
    guint named = 0;
    for (; named < COLUMNS_TO_NAME; named++) {
        guint column = most_distant(profile);
        if (!(fabs(value_at(profile, column)) >= LEAST_DIFFERENCE))
            break;
        g_string_append_printf(text, "%s %s %+.1f", named ? "," : "",
                               (char *)report->names->pdata[column], value_at(profile, column));
        g_array_index(profile, double, column) = 0;
    }
    g_string_append(text, named ? "" : " no mean stands out");
    g_autofree char *name = cluster_name(cluster);
    printf("%-*s", CLUSTER_WIDTH, name);
    text_print_wrapped(text->str, CLUSTER_WIDTH);
}

void print_profiles(const cli_report *report)
{
    if (report->clusters == 1 || isnan(report_value(report, 0, "profile")))
        return;
    double total_size = 0;
    for (int64_t cluster = 0; cluster < report->clusters; cluster++)
        total_size += report_value(report, cluster, "size");
    printf("\nWhat sets each cluster apart (its mean less that of all rows, in deviations)\n\n");
    for (int64_t cluster = 0; cluster < report->clusters; cluster++)
        print_profile(report, cluster, total_size);
}
