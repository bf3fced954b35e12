#include "reading/layout.h"

#include "base/text.h"
#include "reading/footer.h"
#include "reading/header.h"

#include <math.h>
#include <string.h>

#define MONTH "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
static const char date_pattern[] = "^\\d{1,4}([-/.])\\d{1,2}\\1\\d{1,4}|^\\d{4}-\\d\\d$|\\d:\\d\\d|"
                                   "^\\d{1,2}[-. ]+" MONTH "|^" MONTH "[-. ]+\\d";

/* What pandas, R and readr call a nameless first column once they have read it and saved it again.
 */
static const char index_names[] = "^(unnamed: ?0(\\.\\d)?|\\.\\.\\.1|row\\.?names?|#)$";

/* Tells categories from the kinds of text that would make useless dummies. */
static cli_content text_content(const cli_sample *sample, guint first_row, guint column)
{
    g_autoptr(GHashTable) distinct =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    guint cells = 0, dates = 0;
    for (guint row = first_row; row < sample->rows->len; row++) {
        const char *text = sample_cell(sample, row, column);
        if (cell_kind_of(text) != CELL_TEXT || !g_utf8_validate(text, -1, nullptr))
            continue;
        cells++;
        if (g_hash_table_add(distinct, text_fold(text)))
            dates += text_matches(date_pattern, text);
    }
    guint values = g_hash_table_size(distinct);
    if (2 * dates > values)
        return CONTENT_DATES;
    return values > 2 && 4 * values > 3 * cells ? CONTENT_LABELS : CONTENT_WORDS;
}

/* Takes the unit of the first amount. A currency is often shown in the first row alone. */
static void find_unit(const cli_sample *sample, guint first_row, guint column, bool usual,
                      char unit[UNIT_BYTES])
{
    for (guint row = first_row; row < sample->rows->len && !*unit; row++) {
        const char *text = sample_cell(sample, row, column);
        double value;
        if (cell_kind_of(text) == CELL_AMOUNT && (usual || cell_is_money(text)))
            cell_read_amount(text, DECIMAL_UNKNOWN, &value, unit);
    }
}

/* An index holds labels, dates, whole numbers or times that rise. Anything else is data that has
 * lost its name. */
static bool is_like_an_index(const cli_sample *sample, guint first_row, const cli_heading *heading,
                             guint column, decimal_mark mark)
{
    if (heading->content != CONTENT_NUMBERS)
        return heading->content == CONTENT_LABELS || heading->content == CONTENT_DATES;
    bool whole = true, rises = true;
    double last = -INFINITY, value = NAN;
    for (guint row = first_row; row < sample->rows->len; row++) {
        const char *text = sample_cell(sample, row, column);
        if (cell_read(text, strlen(text), mark, &value) != CELL_NUMBER)
            return false;
        whole &= value == floor(value) && value >= 0;
        rises &= value > last;
        last = value;
    }
    return whole || rises;
}

static bool append_headings(const cli_profile *profile, cli_header header, decimal_mark mark,
                            GArray *headings, GError **error)
{
    const cli_sample *sample = profile->sample;

    guint width = header.row >= 0 ? sample_row_at(sample, header.row)->cells->len : profile->cells;
    bool leading = header.row >= 0; /* no column so far holds data */
    for (guint column = 0; column < width; column++) {
        const char *name = header.row >= 0 ? sample_cell(sample, header.row, column) : "";
        if (!g_utf8_validate(name, -1, nullptr))
            return FAIL(error, EXIT_DATA,
                        "line %" G_GINT64_FORMAT ": the name of column %u is not UTF-8; give the "
                        "file's --encoding, such as windows-1252",
                        sample_row_at(sample, header.row)->from.line, column + 1);
        cell_kind kind = usual_kind(sample, header.first_row, column);
        cli_heading *heading =
            headings_add(headings, name, "column",
                         kind == CELL_TEXT ? text_content(sample, header.first_row, column)
                         : kind == CELL_MISSING && !*name ? CONTENT_NOTHING
                                                          : CONTENT_NUMBERS);
        if (heading->content == CONTENT_NUMBERS)
            find_unit(sample, header.first_row, column, kind == CELL_AMOUNT, heading->unit);
        if (leading && column + 1 < width && (!*name || text_matches(index_names, name)) &&
            is_like_an_index(sample, header.first_row, heading, column, mark))
            heading->not_data = "an index of the rows";
        leading &= heading->not_data || heading->content == CONTENT_NOTHING;
    }
    return true;
}

static bool check_sample(cli_sample *sample, GError **error)
{
    if (!sample->error)
        return sample->rows->len > 0 || FAIL(error, EXIT_DATA, "there are no rows to read");
    g_propagate_error(error, g_steal_pointer(&sample->error));
    return false;
}

static bool has_row_starting_with_hash(const cli_sample *sample)
{
    for (guint row = 0; row < sample->rows->len; row++)
        if (*sample_cell(sample, row, 0) == '#')
            return true;
    return false;
}

/* Takes the sample and its profile, without comments or a footer, and cuts the footer off the text.
 */
static bool sample_table(cli_layout *layout, cli_lines *text, cli_sample *sample,
                         cli_profile *profile, GError **error)
{
    cli_dialect *dialect = &layout->dialect;
    const char *end = text->end;
    *sample = sample_take(*text, dialect->separator, COMMENTS_CLEAR, dialect->na);
    if (!check_sample(sample, error))
        return false;
    dialect->separator = sample->separator;
    profile_take(profile, sample);
    bool numeric = profile_is_numeric(profile, 0);
    layout->comments = numeric ? COMMENTS_ANY : COMMENTS_CLEAR;
    sample->comments = numeric ? COMMENTS_HASH : COMMENTS_CLEAR;
    dialect->footer_lines = footer_cut(profile, dialect->footer_lines, text);
    if (text->end == end && !(numeric && has_row_starting_with_hash(sample)))
        return true;
    sample_clear(sample);
    *sample = sample_take(*text, dialect->separator, sample->comments, dialect->na);
    profile_take(profile, sample);
    return check_sample(sample, error);
}

static void note_skipped(const char *what, int64_t lines, const char *first, const char *end)
{
    cli_lines rest = {first, end, 0};
    lines_skip(&rest);
    g_autofree char *start = g_strstrip(g_strndup(first, MIN(rest.begin - first, PAGE_WIDTH / 2)));
    if (lines > 0)
        note("skipped %" G_GINT64_FORMAT " line%s of %s, from \"%s\"", lines, lines > 1 ? "s" : "",
             what, start);
}

bool layout_find(cli_layout *layout, cli_lines text, GArray *headings, GError **error)
{
    cli_dialect *dialect = &layout->dialect;
    while (text.line < dialect->header_line && text.begin < text.end)
        lines_skip(&text);
    const char *end = text.end;
    g_auto(cli_sample) sample = {};
    g_auto(cli_profile) profile = {};
    if (!sample_table(layout, &text, &sample, &profile, error))
        return false;
    if (dialect->mark == DECIMAL_UNKNOWN)
        dialect->mark = sample_decimal_mark(&sample, dialect->as_is);
    cli_header header;
    if (!header_find(&sample, &profile, text, dialect, &header, error))
        return false;
    dialect->header_line =
        header.row >= 0 ? sample_row_at(&sample, header.row)->from.line : HEADER_NONE;
    layout->body = sample_row_at(&sample, header.first_row)->from;
    note_skipped("titles or units", header.first_row - (header.row >= 0),
                 sample_row_at(&sample, header.row == 0)->from.begin, end);
    note_skipped("footer", dialect->footer_lines, text.end, end);
    return footer_check_summaries(&sample, layout->body, dialect->footer_lines, dialect->as_is,
                                  error) &&
           append_headings(&profile, header, dialect->mark, headings, error);
}
