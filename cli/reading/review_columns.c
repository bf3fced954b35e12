/* Columns that would make poor variables: counters, times, dates and misspelt categories. */
#include "reading/review.h"

#include "base/text.h"
#include "reading/doubt.h"

#include <math.h>
#include <string.h>

/* A counter is left out. A column that only looks like one may be meant, so that stops the run. */
static bool review_numbers(GPtrArray *columns, cli_dataset *data, bool as_is, GError **error)
{
    g_autofree bool *counters = g_new0(bool, columns->len);
    g_autoptr(GString) reasons = g_string_new(nullptr);
    g_autoptr(GString) list = g_string_new(nullptr);
    guint variables = 0, left_out = 0;
    for (guint i = 0; i < columns->len; i++) {
        const cli_column *column = columns->pdata[i];
        variables += column->role == ROLE_VARIABLE;
        if (column->role != ROLE_VARIABLE || column->categories || column->listed)
            continue;
        column_view view = {data->values + i, data->rows, data->width};
        counters[i] = is_counter(view);
        left_out += counters[i];
        const char *like = counters[i] ? nullptr : other_content(column, view);
        if (like) {
            g_string_append_printf(reasons, "column \"%s\" seems to hold %s; ", column->name, like);
            column_append_argument(list, column);
        }
    }
    if (list->len > 0 && !doubt(as_is, error, "%sadd --ignore %s", reasons->str, list->str))
        return false;
    if (as_is || left_out == 0 || left_out == variables)
        return true; // NOLINT(clang-analyzer-unix.Malloc): it does not see g_autofree's cleanup
    for (guint i = 0; i < columns->len; i++)
        if (counters[i])
            note("left out \"%s\", which moves in equal steps like a row number or a time; "
                 "--columns or --as-is keeps it",
                 ((const cli_column *)columns->pdata[i])->name);
    dataset_remove_columns(data, columns, counters);
    return true;
}

/* Case is all that tells some short codes apart, such as Co and CO. It never does in these answers.
 */
static bool is_short_code(const char *label)
{
    guint letters = 0;
    for (const char *at = label; *at; at = g_utf8_next_char(at))
        letters += g_unichar_isalpha(g_utf8_get_char(at));
    return letters <= 2 && !text_matches("^(no|ok|on|ja|si|[ynmft])\\.?$", label);
}

static bool review_letter_case(const cli_column *column, GError **error)
{
    const cli_categories *set = column->categories;
    bool noted = false;
    for (guint i = 0; set->rule == CASE_AUTO && i < set->spellings->len; i++) {
        const char *spelling = set->spellings->pdata[i];
        const char *label = set->labels->pdata[categories_recall(set, spelling)];
        g_autofree char *one = text_normalize(label);
        g_autofree char *other = text_normalize(spelling);
        if (strcmp(one, other) == 0)
            continue;
        if (is_short_code(label) || set->labels->len == 1)
            return FAIL(
                error, EXIT_DATA,
                "column \"%s\" has \"%s\" and \"%s\", which may be one category or two; give "
                "--letter-case ignore or --letter-case keep",
                column->name, label, spelling);
        if (!noted)
            note("\"%s\": took \"%s\" for \"%s\"; --letter-case keep parts them", column->name,
                 spelling, label);
        noted = true;
    }
    return true;
}

/* A category that only one row has stands out if the others are common enough. */
static void note_lone_category(const cli_column *column, column_view view)
{
    const GPtrArray *labels = column->categories->labels;
    int64_t counts[MAX_CATEGORIES] = {};
    for (int64_t row = 0; row < view.rows; row++)
        if (!isnan(value_in(view, row)))
            counts[(int)value_in(view, row)]++;
    for (guint k = 0; k < labels->len && view.rows >= ROWS_FOR_A_PATTERN * labels->len; k++)
        if (counts[k] == 1) {
            note("\"%s\" is \"%s\" in only one row; check that it is not a typo", column->name,
                 (char *)labels->pdata[k]);
            return;
        }
}

bool review_columns(GPtrArray *columns, cli_dataset *data, bool as_is, GError **error)
{
    for (guint i = 0; i < columns->len; i++) {
        const cli_column *column = columns->pdata[i];
        if (!column->categories)
            continue;
        if (!review_letter_case(column, error))
            return false;
        note_lone_category(column, (column_view){data->values + i, data->rows, data->width});
    }
    return data->rows < ROWS_FOR_A_PATTERN || review_numbers(columns, data, as_is, error);
}
