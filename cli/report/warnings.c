/* The model's flags, in the library's words. */
#include "report/sections.h"

#include "base/text.h"
#include "data/stages.h"

#include <stdio.h>
#include <string.h>

/* About a line of the report. */
constexpr guint PLACES_TO_LIST = 8;

/* Empty if the flag is not about that subject, or the model does not say. */
static GArray *concerned(const cli_report *report, int64_t cluster, uint32_t flag,
                         ica_subject subject)
{
    const char *name = ica_flag_array(flag, subject);
    return name ? report_array(report, cluster, name) : g_array_new(FALSE, FALSE, sizeof(double));
}

/* Rows count from 1, as components do. */
static void append_rows(const cli_report *report, uint32_t flag, GString *text)
{
    g_autoptr(GArray) stretches = concerned(report, 0, flag, ICA_SUBJECT_ROWS);
    guint count = stretches->len / 2;
    double unlisted = 0;
    for (guint i = 0; i < count; i++) {
        double first = value_at(stretches, i), length = value_at(stretches, count + i);
        if (i >= PLACES_TO_LIST) {
            unlisted += length;
            continue;
        }
        g_string_append_printf(text, "%s %.0f",
                               i > 0                     ? ","
                               : count > 1 || length > 1 ? " (data rows"
                                                         : " (data row",
                               first + 1);
        if (length > 1)
            g_string_append_printf(text, "-%.0f", first + length);
    }
    if (unlisted > 0)
        g_string_append_printf(text, " and %.0f more", unlisted);
    g_string_append(text, count > 0 ? ")" : "");
}

static void append_columns(const cli_report *report, uint32_t flag, GString *text)
{
    g_autoptr(GArray) marks = concerned(report, 0, flag, ICA_SUBJECT_COLUMNS);
    guint count = 0;
    for (guint i = 0; i < MIN(marks->len, report->names->len); i++)
        if (value_at(marks, i) != 0 && count++ < PLACES_TO_LIST)
            g_string_append_printf(text, "%s %s", count > 1 ? "," : " (in",
                                   (char *)report->names->pdata[i]);
    if (count > PLACES_TO_LIST)
        g_string_append_printf(text, " and %u more", count - PLACES_TO_LIST);
    g_string_append(text, count > 0 ? ")" : "");
}

static bool is_in_every_cluster(const cli_report *report, uint32_t flag)
{
    for (int64_t cluster = 0; cluster < report->clusters; cluster++)
        if (!has_flag(report_value(report, cluster, "flags"), flag))
            return false;
    return true;
}

/* Each cluster that has the flag, with the components that it concerns there. */
static void append_clusters(const cli_report *report, uint32_t flag, GString *text)
{
    if (!ica_flag_array(flag, ICA_SUBJECT_COMPONENTS) && is_in_every_cluster(report, flag))
        return;
    for (int64_t cluster = 0; cluster < report->clusters; cluster++) {
        if (!has_flag(report_value(report, cluster, "flags"), flag))
            continue;
        g_autoptr(GString) place = g_string_new(nullptr);
        if (report->clusters > 1)
            g_string_printf(place, "cluster %" G_GINT64_FORMAT, cluster + 1);
        g_autoptr(GArray) marks = concerned(report, cluster, flag, ICA_SUBJECT_COMPONENTS);
        for (guint k = 0; k < marks->len; k++) {
            g_autofree char *name = component_name(report->model, k);
            if (value_at(marks, k) != 0)
                g_string_append_printf(place, "%s%s", place->len ? ", " : "", name);
        }
        if (place->len > 0)
            g_string_append_printf(text, " (%s)", place->str);
    }
}

/* The library's advice names options as C does: "cluster_restarts", or "clusters=choose". */
static GString *with_our_flags(const char *sentence)
{
    GString *text = g_string_new(sentence);
    const ica_option *option;
    for (int64_t index = 0; (option = ica_option_at(index)); index++) {
        bool plain_word = !strchr(option->key, '_');
        g_autofree char *theirs = g_strconcat(" ", option->key, plain_word ? "=" : "", nullptr);
        g_autofree char *flag = hyphenated(theirs + 1);
        g_autofree char *ours = g_strconcat(" --", flag, nullptr);
        g_string_replace(text, theirs, ours, 0);
    }
    return text;
}

void print_warnings(const cli_report *report)
{
    uint32_t flags = ica_model_flags(report->model);
    printf("\n%s\n", flags ? "Warnings" : "No warnings.");
    for (uint32_t flag = 1; flag != 0; flag <<= 1) {
        if (!(flags & flag))
            continue;
        const char *sentence = ica_flag_text(flag);
        g_autoptr(GString) text = with_our_flags(sentence ? sentence : "One from a later release.");
        append_rows(report, flag, text);
        append_columns(report, flag, text);
        append_clusters(report, flag, text);
        printf("- ");
        text_print_wrapped(text->str, 2);
    }
}
