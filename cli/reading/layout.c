#include "reading/layout.h"

#include "base/text.h"
#include "reading/sample.h"

#include <math.h>
#include <string.h>

static void clear_heading(void *entry)
{
    g_free(((cli_heading *)entry)->name);
}

GArray *headings_new(void)
{
    GArray *headings = g_array_new(FALSE, TRUE, sizeof(cli_heading));
    g_array_set_clear_func(headings, clear_heading);
    return headings;
}

/* The cells that most rows have; of two counts that are equally common, the later. */
static guint usual_width(const cli_sample *sample)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(nullptr, nullptr);
    guint width = 0, most = 0;
    for (guint row = 0; row < sample->rows->len; row++) {
        guint cells = sample_row_at(sample, row)->cells->len;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, GUINT_TO_POINTER(cells))) + 1;
        g_hash_table_insert(counts, GUINT_TO_POINTER(cells), GUINT_TO_POINTER(count));
        if (count >= most) {
            most = count;
            width = cells;
        }
    }
    return width;
}

/* Numbers win a tie, since a typo must not turn them into categories. */
static cli_content plain_content(const cli_sample *sample, guint first_row, guint column)
{
    guint counts[CELL_TEXT + 1] = {}, filled = 0;
    for (guint row = first_row; row < sample->rows->len; row++) {
        counts[cell_kind_of(sample_cell(sample, row, column))]++;
        filled += *sample_cell(sample, row, column) != '\0';
    }
    if (filled == 0)
        return CONTENT_NOTHING;
    return counts[CELL_TEXT] > counts[CELL_NUMBER] ? CONTENT_WORDS : CONTENT_NUMBERS;
}

typedef struct cli_patterns {
    GRegex *date, *amount;
} cli_patterns;

#define MONTH "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
static const char date_pattern[] = "^\\d{1,4}([-/.])\\d{1,2}\\1\\d{1,4}|^\\d{4}-\\d\\d$|\\d:\\d\\d|"
                                   "^\\d{1,2}[-. ]+" MONTH "|^" MONTH "[-. ]+\\d";
static const char amount_pattern[] =
    "^[-+(]?\\p{Sc}\\h?[-+(]?[\\d.,]+\\)?$|^\\([\\d.,]+\\)$|"
    "^[-+]?[\\d.,]+\\h?[%\\p{Sc}]$|^[-+]?\\d+[.,]\\d+\\h?\\D{1,5}$";

/* Tells categories from the kinds of text that would make useless dummies. */
static cli_content text_content(const cli_sample *sample, guint first_row, guint column,
                                const cli_patterns *patterns)
{
    g_autoptr(GHashTable) distinct =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    guint cells = 0, dates = 0, amounts = 0;
    for (guint row = first_row; row < sample->rows->len; row++) {
        const char *text = sample_cell(sample, row, column);
        if (cell_kind_of(text) != CELL_TEXT || !g_utf8_validate(text, -1, nullptr))
            continue;
        cells++;
        if (g_hash_table_add(distinct, text_fold(text))) {
            dates += g_regex_match(patterns->date, text, 0, nullptr);
            amounts += g_regex_match(patterns->amount, text, 0, nullptr);
        }
    }
    guint values = g_hash_table_size(distinct);
    if (2 * dates > values)
        return CONTENT_DATES;
    if (2 * amounts > values)
        return CONTENT_AMOUNTS;
    return values > 2 && 4 * values > 3 * cells ? CONTENT_LABELS : CONTENT_WORDS;
}

/* A sample, with a first idea of its columns from its later rows. */
typedef struct cli_profile {
    const cli_sample *sample;
    GArray *contents;
    guint width; /* up to the last column that holds anything */
    guint used_columns, numeric_columns;
} cli_profile;

static cli_profile profile_columns(const cli_sample *sample)
{
    cli_profile profile = {.sample = sample,
                           .contents = g_array_new(FALSE, FALSE, sizeof(cli_content))};
    for (guint column = 0, width = usual_width(sample); column < width; column++) {
        cli_content content = plain_content(sample, sample->rows->len / 2, column);
        g_array_append_val(profile.contents, content);
        profile.used_columns += content != CONTENT_NOTHING;
        profile.numeric_columns += content == CONTENT_NUMBERS;
        if (content != CONTENT_NOTHING)
            profile.width = column + 1;
    }
    return profile;
}

/* How one row compares with the profile. */
typedef struct row_match {
    guint filled;  /* cells that are not empty */
    guint fits;    /* numbers among numbers; in a table without any, words that recur */
    guint misfits; /* words among numbers; in a table without any, words that do not recur */
    bool spans;    /* it is as wide as the table, and mostly filled */
} row_match;

static bool recurs(const cli_sample *sample, guint row, guint column)
{
    for (guint later = row + 1; later < sample->rows->len; later++)
        if (strcmp(sample_cell(sample, later, column), sample_cell(sample, row, column)) == 0)
            return true;
    return false;
}

static row_match compare_row(const cli_profile *profile, guint row)
{
    row_match match = {};
    for (guint column = 0; column < profile->width; column++) {
        const char *text = sample_cell(profile->sample, row, column);
        cell_kind kind = cell_kind_of(text);
        match.filled += *text != '\0';
        if (kind == CELL_MISSING)
            continue;
        if (g_array_index(profile->contents, cli_content, column) == CONTENT_NUMBERS)
            ++*(kind == CELL_NUMBER ? &match.fits : &match.misfits);
        else if (profile->numeric_columns == 0)
            ++*(recurs(profile->sample, row, column) ? &match.fits : &match.misfits);
    }
    match.spans = sample_row_at(profile->sample, row)->cells->len >= profile->width &&
                  2 * match.filled > profile->used_columns;
    return match;
}

static bool is_names(row_match match)
{
    return match.spans && match.misfits > match.fits;
}

/* One stray word is a typo, which is reported as that; several are a line of units or names. */
static bool is_more_names(const cli_profile *profile, guint row)
{
    if (row >= profile->sample->rows->len || profile->numeric_columns == 0)
        return false;
    row_match match = compare_row(profile, row);
    return match.misfits > 1 && match.fits == 0;
}

/* Years, wavelengths and 0, 1, 2... head columns as often as they start a table. It takes a longer
 * run to rule out chance if the steps are uneven. */
static bool counts_upwards(const cli_sample *sample, guint row)
{
    const GPtrArray *cells = sample_row_at(sample, row)->cells;
    double last = NAN, step = NAN, value;
    guint numbers = 0;
    bool uneven = false;
    for (guint column = 0; column < cells->len; column++) {
        const char *text = cells->pdata[column];
        if (cell_read(text, strlen(text), DECIMAL_UNKNOWN, &value) != CELL_NUMBER)
            continue;
        if (value <= last)
            return false;
        uneven |= fabs(value - last - step) > 1e-6 * step;
        step = value - last;
        last = value;
        numbers++;
    }
    return numbers >= (uneven ? 7 : 3);
}

static int64_t line_of(const cli_sample *sample, guint row)
{
    return sample_row_at(sample, row)->from.line;
}

/* With no header, the table starts at its first row of values, however incomplete. */
static guint first_row_of_values(const cli_profile *profile)
{
    for (guint row = 0; row < profile->sample->rows->len; row++) {
        row_match match = compare_row(profile, row);
        if (match.fits > match.misfits || (match.spans && match.filled == profile->used_columns))
            return row;
    }
    return 0;
}

static bool confirm_no_header(const cli_profile *profile, GError **error)
{
    const cli_sample *sample = profile->sample;
    guint first = first_row_of_values(profile);
    guint names = first > 0 ? compare_row(profile, first - 1).misfits : 0;
    if (names > 1 && 2 * names >= profile->used_columns)
        return FAIL(error, EXIT_DATA,
                    "line %" G_GINT64_FORMAT " has %u names for %u columns; name them all, or "
                    "number them with --header 0",
                    line_of(sample, first - 1), sample_row_at(sample, first - 1)->cells->len,
                    profile->width);
    bool counts = first + 1 < sample->rows->len && counts_upwards(sample, first) &&
                  !counts_upwards(sample, first + 1);
    if (counts || (profile->numeric_columns > 0 && compare_row(profile, first).misfits > 0))
        return FAIL(error, EXIT_DATA,
                    "line %" G_GINT64_FORMAT " may hold names or values, since it %s; say which "
                    "with --header %" G_GINT64_FORMAT " or --header 0",
                    line_of(sample, first),
                    counts ? "counts upwards" : "has both words and numbers above numbers",
                    line_of(sample, first));
    return true;
}

/* The first row of names above the values, or -1. Details of an export can pass for names, so a
 * later row takes its place if it is fuller, or stands below a gap. */
static int likeliest_header(const cli_profile *profile)
{
    const cli_sample *sample = profile->sample;
    int header = -1;
    guint filled = 0;
    for (guint row = 0; row < sample->rows->len; row++) {
        row_match match = compare_row(profile, row);
        if (match.spans && match.filled >= profile->used_columns && match.misfits == 0)
            break;
        bool below_gap = row > 0 && line_of(sample, row) > line_of(sample, row - 1) + 1;
        if (is_names(match) &&
            (header < 0 || (is_more_names(profile, row) && (match.filled > filled || below_gap)))) {
            header = (int)row;
            filled = match.filled;
        }
    }
    return header;
}

static bool find_header(const cli_profile *profile, int *header, GError **error)
{
    *header = likeliest_header(profile);
    if (*header < 0)
        return confirm_no_header(profile, error);
    return !is_more_names(profile, *header + 1) ||
           FAIL(error, EXIT_DATA,
                "lines %" G_GINT64_FORMAT " and %" G_GINT64_FORMAT " both hold names or units; "
                "give the line that names the columns with --header",
                line_of(profile->sample, *header), line_of(profile->sample, *header + 1));
}

static bool append_headings(const cli_sample *sample, int header, guint first_row, GArray *headings,
                            GError **error)
{
    g_autoptr(GRegex) date = g_regex_new(date_pattern, G_REGEX_CASELESS, 0, nullptr);
    g_autoptr(GRegex) amount = g_regex_new(amount_pattern, 0, 0, nullptr);
    guint width = header >= 0 ? sample_row_at(sample, header)->cells->len : usual_width(sample);
    for (guint column = 0; column < width; column++) {
        const char *name = header >= 0 ? sample_cell(sample, header, column) : "";
        if (!g_utf8_validate(name, -1, nullptr))
            return FAIL(error, EXIT_DATA,
                        "line %" G_GINT64_FORMAT ": the name of column %u is not UTF-8; give the "
                        "file's --encoding, such as windows-1252",
                        line_of(sample, header), column + 1);
        cli_heading heading = {*name ? g_strdup(name) : g_strdup_printf("column %u", column + 1),
                               plain_content(sample, first_row, column)};
        if (heading.content == CONTENT_WORDS)
            heading.content =
                text_content(sample, first_row, column, &(cli_patterns){date, amount});
        else if (heading.content == CONTENT_NOTHING && *name)
            heading.content = CONTENT_NUMBERS;
        g_array_append_val(headings, heading);
    }
    return true;
}

static bool lay_out(cli_layout *layout, const cli_profile *profile, GArray *headings,
                    GError **error)
{
    const cli_sample *sample = profile->sample;
    int header = layout->dialect.header_line > 0 ? 0 : -1;
    if (layout->dialect.header_line == HEADER_UNKNOWN && !find_header(profile, &header, error))
        return false;
    guint first_row = header >= 0 ? (guint)header + 1 : first_row_of_values(profile);
    while (header >= 0 && is_more_names(profile, first_row))
        first_row++;
    if (first_row >= sample->rows->len)
        return FAIL(error, EXIT_DATA, "there are no rows below the header");
    layout->dialect.header_line = header >= 0 ? line_of(sample, header) : HEADER_NONE;
    layout->body = sample_row_at(sample, first_row)->from;
    layout->skipped_rows = first_row - (header >= 0);
    return append_headings(sample, header, first_row, headings, error);
}

bool layout_find(cli_layout *layout, cli_lines text, GArray *headings, GError **error)
{
    cli_dialect *dialect = &layout->dialect;
    while (text.line < dialect->header_line && text.begin < text.end)
        lines_skip(&text);
    g_auto(cli_sample) sample = sample_take(text, dialect->separator);
    if (sample.error) {
        g_propagate_error(error, g_steal_pointer(&sample.error));
        return false;
    }
    if (sample.rows->len < 1)
        return FAIL(error, EXIT_DATA, "there are no rows to read");
    dialect->separator = sample.separator;
    if (dialect->mark == DECIMAL_UNKNOWN)
        dialect->mark = sample_decimal_mark(&sample);
    cli_profile profile = profile_columns(&sample);
    bool found = lay_out(layout, &profile, headings, error);
    g_array_unref(profile.contents);
    return found;
}
