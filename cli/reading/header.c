#include "reading/header.h"

#include <math.h>
#include <string.h>

/* Three numbers in even steps are seldom chance. With uneven ones it takes seven, which fall in
 * order, up or down, once in 2,520 times. */
constexpr guint EVEN_RUN = 3;
constexpr guint UNEVEN_RUN = 7;

/* Fewer rows than this say little about the values that a column can take. */
constexpr guint ROWS_FOR_A_RANGE = 8;

static int64_t line_of(const cli_sample *sample, guint row)
{
    return sample_row_at(sample, row)->from.line;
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
    row_match match = profile_match_row(profile, row);
    return match.misfits > 0 && match.misfits + match.dashes > 1 && match.fits == 0;
}

/* With no header, the table starts at its first row of values, however incomplete. */
static guint first_row_of_values(const cli_profile *profile)
{
    for (guint row = 0; row < profile->sample->rows->len; row++) {
        row_match match = profile_match_row(profile, row);
        if (match.fits > match.misfits || (match.spans && match.filled == profile->used_columns))
            return row;
    }
    return 0;
}

/* The first row of names above the values, or -1. Details of an export can pass for names, so a
 * later row takes its place if it is fuller, or stands below a gap. */
static int likeliest_header(const cli_profile *profile)
{
    const cli_sample *sample = profile->sample;
    int header = -1;
    guint filled = 0;
    for (guint row = 0; row < sample->rows->len; row++) {
        row_match match = profile_match_row(profile, row);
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

/* NaN unless the cell is a number. */
static double number_in(const char *text, decimal_mark mark)
{
    double value;
    cell_kind kind = cell_read(text, strlen(text), mark, &value);
    return kind == CELL_NUMBER || kind == CELL_AMBIGUOUS ? value : NAN;
}

typedef enum row_order { ORDER_NONE, ORDER_UNEVEN, ORDER_EVEN } row_order;

/* Whether a row's numbers only rise or only fall, as years, wavelengths and 0, 1, 2... do. */
static row_order order_of(const GPtrArray *cells, decimal_mark mark, bool *falls)
{
    double last = NAN, step = NAN;
    guint numbers = 0;
    bool uneven = false;
    for (guint column = 0; column < cells->len; column++) {
        double value = number_in(cells->pdata[column], mark);
        if (isnan(value))
            continue;
        if (value == last || (value - last) * step < 0)
            return ORDER_NONE;
        uneven |= fabs(value - last - step) > 1e-6 * fabs(step);
        step = value - last;
        last = value;
        numbers++;
    }
    *falls = step < 0;
    if (uneven)
        return numbers >= UNEVEN_RUN ? ORDER_UNEVEN : ORDER_NONE;
    return numbers >= EVEN_RUN ? ORDER_EVEN : ORDER_NONE;
}

/* Whether a row has different numbers, each further from its column than the column is wide. A
 * logger's first row of zeros lies as far out, but its numbers do not differ. */
static bool lies_apart(const cli_sample *sample, guint first, decimal_mark mark)
{
    guint apart = 0;
    double previous = NAN;
    for (guint column = 0; column < sample_row_at(sample, first)->cells->len; column++) {
        double value = number_in(sample_cell(sample, first, column), mark);
        double low = NAN, high = NAN;
        for (guint row = first + 1; !isnan(value) && row < sample->rows->len; row++) {
            double other = number_in(sample_cell(sample, row, column), mark);
            low = fmin(low, other);
            high = fmax(high, other);
        }
        if (value == previous || (value >= 2 * low - high && value <= 2 * high - low))
            return false;
        apart += !isnan(low);
        previous = value;
    }
    return apart > 1 && sample->rows->len > first + ROWS_FOR_A_RANGE;
}

/* Why the first row of values may be names instead, or nullptr. Numbers that rise are so often
 * names that even --as-is does not settle them. */
static const char *sign_of_names(const cli_profile *profile, guint first,
                                 const cli_dialect *dialect)
{
    const cli_sample *sample = profile->sample;
    if (profile->numeric_columns > 0 && profile_match_row(profile, first).misfits > 0)
        return "has both words and numbers above numbers";
    if (first + 1 >= sample->rows->len)
        return nullptr;
    bool falls = false, next_falls = false;
    row_order order = order_of(sample_row_at(sample, first)->cells, dialect->mark, &falls);
    row_order next = order_of(sample_row_at(sample, first + 1)->cells, dialect->mark, &next_falls);
    if (order > (falls == next_falls ? next : ORDER_NONE) && !(falls && dialect->as_is))
        return falls ? "counts downwards" : "counts upwards";
    return !dialect->as_is && lies_apart(sample, first, dialect->mark)
               ? "lies far from every other line"
               : nullptr;
}

static bool confirm_no_header(const cli_profile *profile, guint first, const cli_dialect *dialect,
                              GError **error)
{
    const cli_sample *sample = profile->sample;
    guint names = first > 0 ? profile_match_row(profile, first - 1).misfits : 0;
    if (names > 1 && 2 * names >= profile->used_columns)
        return FAIL(error, EXIT_DATA,
                    "line %" G_GINT64_FORMAT " has %u names for %u columns; name them all, or "
                    "number them with --header 0",
                    line_of(sample, first - 1), sample_row_at(sample, first - 1)->cells->len,
                    profile->width);
    const char *sign = sign_of_names(profile, first, dialect);
    return !sign ||
           FAIL(error, EXIT_DATA,
                "line %" G_GINT64_FORMAT " may hold names or values, since it %s; say which "
                "with --header %" G_GINT64_FORMAT " or --header 0",
                line_of(sample, first), sign, line_of(sample, first));
}

/* The names in a comment, as NumPy writes its header: without the #, unless that is a name itself.
 * NumPy leaves their separator to its caller, who often types commas. nullptr if they are too few
 * or too many. */
static GPtrArray *names_in_comment(const cli_profile *profile, cli_lines line)
{
    cli_lines bare = line;
    while (bare.begin < bare.end && strchr("# ", *bare.begin))
        bare.begin++;
    /* As in "# of visits". */
    if (bare.end - bare.begin > 3 && memcmp(bare.begin, "of ", 3) == 0)
        bare = line;
    const struct {
        cli_lines text;
        char separator;
    } ways[] = {
        {bare, profile->sample->separator}, {line, profile->sample->separator}, {bare, ','}};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autoptr(GPtrArray) cells = line_cells(ways[i].text, ways[i].separator);
        if (cells->len == profile->width + 1 && *(char *)cells->pdata[0] == '\0')
            g_ptr_array_remove_index(cells, 0);
        if (cells->len >= profile->width && cells->len <= profile->cells)
            return g_steal_pointer(&cells);
    }
    return nullptr;
}

/* Makes the comment just above a row a row of the sample, if it names the columns or `told` that
 * it does. */
static bool adopt_comment(cli_sample *sample, const cli_profile *profile, cli_lines text, guint row,
                          bool told)
{
    cli_lines comment = {};
    while (text.begin < sample_row_at(sample, row)->from.begin && !(told && comment.begin)) {
        cli_lines line = text;
        lines_skip(&text);
        line.end = text.begin;
        if (!line_is_blank(line, '#'))
            comment = line;
    }
    if (!comment.begin || *comment.begin != '#' ||
        (row > 0 && comment.line <= line_of(sample, row - 1)))
        return false;
    g_autoptr(GPtrArray) cells = names_in_comment(profile, comment);
    bool falls;
    if (!cells || !(told || is_names(profile_match_cells(profile, cells)) ||
                    order_of(cells, DECIMAL_UNKNOWN, &falls) != ORDER_NONE))
        return false;
    sample_row names = {g_steal_pointer(&cells), comment};
    g_array_insert_val(sample->rows, row, names);
    return true;
}

/* R quotes its row names, and they never repeat. Unquoted numbers must also rise, or they could be
 * values that lack a name. */
static bool starts_with_row_names(const cli_sample *sample, guint first)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    double last = -1;
    for (guint row = first; row < sample->rows->len; row++) {
        const char *name = sample_cell(sample, row, 0);
        double number = number_in(name, DECIMAL_POINT);
        bool rises = number == floor(number) && number > last &&
                     (number == last + 1 || (row == first && number == 1) ||
                      sample->rows->len >= first + ROWS_FOR_A_RANGE);
        if (!g_hash_table_add(names, (char *)name) ||
            !(isnan(number) || rises || *sample_row_at(sample, row)->from.begin == '"'))
            return false;
        last = number;
    }
    return true;
}

/* R's write.table() gives the column of row names no cell in the header. This adds an empty one. */
static bool align_short_header(cli_sample *sample, const cli_profile *profile, bool told)
{
    guint first = 0;
    while (first < sample->rows->len && sample_row_at(sample, first)->cells->len < profile->width)
        first++;
    if (first == 0 || first == sample->rows->len || profile->width < 3 || (told && first != 1))
        return false;
    GPtrArray *cells = sample_row_at(sample, first - 1)->cells;
    guint words = 0;
    for (guint column = 0; column < cells->len; column++)
        words += cell_kind_of(cells->pdata[column]) == CELL_TEXT;
    bool quoted = *sample_row_at(sample, first - 1)->from.begin == '"';
    if (cells->len + 1 != profile->width || !(told || quoted || 2 * words > cells->len) ||
        (profile->numeric_columns > 0 && is_names(profile_match_row(profile, first))) ||
        !starts_with_row_names(sample, first))
        return false;
    g_ptr_array_insert(cells, 0, g_strdup(""));
    return true;
}

static bool guess_header(cli_sample *sample, const cli_profile *profile, cli_lines text,
                         const cli_dialect *dialect, int *header, GError **error)
{
    if (align_short_header(sample, profile, false)) {
        for (*header = 0; sample_row_at(sample, *header)->cells->len < profile->width;)
            ++*header;
    } else {
        *header = likeliest_header(profile);
    }
    if (*header < 0) {
        guint first = first_row_of_values(profile);
        if (!adopt_comment(sample, profile, text, first, false))
            return confirm_no_header(profile, first, dialect, error);
        *header = (int)first;
    }
    return !is_more_names(profile, *header + 1) ||
           FAIL(error, EXIT_DATA,
                "lines %" G_GINT64_FORMAT " and %" G_GINT64_FORMAT " both hold names or units; "
                "give the line that names the columns with --header",
                line_of(sample, *header), line_of(sample, *header + 1));
}

bool header_find(cli_sample *sample, const cli_profile *profile, cli_lines text,
                 const cli_dialect *dialect, cli_header *found, GError **error)
{
    found->row = dialect->header_line > 0 ? 0 : -1;
    if (dialect->header_line == HEADER_UNKNOWN &&
        !guess_header(sample, profile, text, dialect, &found->row, error))
        return false;
    if (dialect->header_line > 0 && *text.begin == '#' && line_of(sample, 0) > text.line) {
        if (!adopt_comment(sample, profile, text, 0, true))
            return FAIL(error, EXIT_DATA,
                        "line %" G_GINT64_FORMAT
                        " is a comment without a name for each of the %u columns",
                        text.line, profile->width);
    } else if (dialect->header_line > 0) {
        align_short_header(sample, profile, true);
    }
    found->first_row = found->row >= 0 ? (guint)found->row + 1 : first_row_of_values(profile);
    while (found->row >= 0 && is_more_names(profile, found->first_row))
        found->first_row++;
    return found->first_row < sample->rows->len ||
           FAIL(error, EXIT_DATA, "there are no rows below the header");
}
