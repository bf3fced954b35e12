/* The model's flags, in the library's words. */
#include "report/sections.h"

#include "base/text.h"

#include <stdio.h>

/* Appends the clusters, and where the model says so the components, that a flag concerns. */
static void append_places(const cli_report *report, uint32_t flag, GString *text)
{
    const char *array = flag == ICA_FLAG_GAUSSIAN                ? "gaussian_like"
                        : flag == ICA_FLAG_UNSUITED_NONLINEARITY ? "unsuited"
                                                                 : nullptr;
    for (int64_t cluster = 0; cluster < report->clusters; cluster++) {
        double flags = report_value(report, cluster, "flags");
        if (!(flags >= 0 && flags <= UINT32_MAX && (uint32_t)flags & flag))
            continue;
        g_autoptr(GString) place = g_string_new(nullptr);
        if (report->clusters > 1)
            g_string_printf(place, "cluster %" G_GINT64_FORMAT, cluster + 1);
        g_autoptr(GArray) marks = array ? report_array(report, cluster, array) : nullptr;
        for (guint k = 0; marks && k < marks->len; k++) {
            g_autofree char *name = component_name(report->model, k);
            if (value_at(marks, k) != 0)
                g_string_append_printf(place, "%s%s", place->len ? ", " : "", name);
        }
        if (place->len > 0)
            g_string_append_printf(text, " (%s)", place->str);
    }
}

void print_warnings(const cli_report *report)
{
    uint32_t flags = ica_model_flags(report->model);
    printf("\n%s\n", flags ? "Warnings" : "No warnings.");
    for (uint32_t flag = 1; flag != 0; flag <<= 1) {
        if (!(flags & flag))
            continue;
        const char *sentence = ica_flag_text(flag);
        g_autoptr(GString) text = g_string_new(sentence ? sentence : "One from a later release.");
        append_places(report, flag, text);
        printf("- ");
        text_print_wrapped(text->str, 2);
    }
}
