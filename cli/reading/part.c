#include "reading/part.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

[[gnu::format(printf, 4, 5)]]
static void refuse_cell(record_reader *reader, const cli_column *column, const char *text,
                        const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    (void)FAIL(&reader->error, EXIT_DATA, "line %" G_GINT64_FORMAT ", column \"%s\": \"%.60s\" %s",
               reader->row.line, column->name, text, reason);
}

static void refuse_as_number(record_reader *reader, const cli_column *column, const char *text,
                             cell_kind kind)
{
    if (kind == CELL_AMBIGUOUS)
        refuse_cell(reader, column, text,
                    "may have decimals or thousands; give --decimal point or --decimal comma");
    else if (cell_kind_of(text) == CELL_NUMBER || cell_kind_of(text) == CELL_AMOUNT)
        refuse_cell(reader, column, text, "has another decimal mark than the rest (see --decimal)");
    else
        refuse_cell(reader, column, text,
                    "is not a number; correct it, give it to --na, or give the column to "
                    "--categorical or --ignore");
}

/* A column has one unit. Money and zeros may go without it, but 0.5 beside 12% could mean 50%. */
static double read_number(record_reader *reader, const cli_column *column, const char *text,
                          size_t length)
{
    const cli_plan *plan = ((const cli_part *)reader->user)->plan;
    const char *usual = g_array_index(plan->headings, cli_heading, column->position).unit;
    char unit[UNIT_BYTES] = "";
    double value = NAN;
    cell_kind kind = cell_read(text, length, plan->dialect.mark, &value);
    if (kind == CELL_NUMBER && !*usual && column->role != ROLE_WEIGHT)
        return value;
    if (kind == CELL_TEXT && (*usual || cell_kind_of(text) == CELL_AMOUNT))
        kind = cell_read_amount(text, plan->dialect.mark, &value, unit);
    if (kind == CELL_MISSING || (kind == CELL_TEXT && cell_kind_of(text) == CELL_NONE))
        return NAN;
    if (kind != CELL_NUMBER)
        refuse_as_number(reader, column, text, kind);
    else if (strcmp(unit, usual) != 0 && (*unit || !(value == 0 || cell_is_money(usual))))
        refuse_cell(reader, column, text,
                    "has another unit than the rest of its column (%s); write them all in one",
                    *usual ? usual : "none");
    else if (column->role == ROLE_WEIGHT && value < 0)
        refuse_cell(reader, column, text, "is a negative weight");
    return value;
}

static int add_category(record_reader *reader, const cli_column *column, cli_categories *set,
                        const char *label)
{
    if (!g_utf8_validate(label, -1, nullptr)) {
        refuse_cell(reader, column, label,
                    "is not UTF-8; give the file's --encoding, such as windows-1252");
        return -1;
    }
    int number = categories_add(set, label);
    if (column->reading == READ_KNOWN && number >= (int)column->categories->labels->len)
        refuse_cell(reader, column, label, "is a category that the model was not fitted on");
    else if (number >= MAX_CATEGORIES)
        refuse_cell(reader, column, label,
                    "is past the limit of %d categories; give the column to --ignore",
                    MAX_CATEGORIES);
    return number;
}

static double read_category(record_reader *reader, const cli_column *column, cli_categories *set,
                            const char *text, size_t length)
{
    const cli_part *part = reader->user;
    char plain[NUMBER_TEXT_BYTES];
    double value;
    int number = g_ascii_isalpha(*text) ? categories_recall(set, text) : -1;
    if (number >= 0)
        return number;
    cell_kind kind = cell_read(text, length, part->plan->dialect.mark, &value);
    /* A model from release 1.0.0 may have a category such as "?", which is now a missing value. */
    if (kind == CELL_MISSING) {
        number = column->reading == READ_KNOWN && length > 0 ? categories_recall(set, text) : -1;
        return number >= 0 ? number : NAN;
    }
    if (kind != CELL_TEXT && column->reading == READ_WORDS) {
        refuse_cell(reader, column, text,
                    "is a number among words; correct the column, or give it to --categorical or "
                    "--ignore");
        return NAN;
    }
    /* Longer codes have more digits than a double can tell apart. */
    if (kind == CELL_NUMBER && fabs(value) < 1e15) {
        number_to_text(value + 0.0, plain);
        text = plain;
    }
    number = categories_recall(set, text);
    return number >= 0 ? number : add_category(reader, column, set, text);
}

[[gnu::noinline]]
static void take_any_cell(record_reader *reader, const char *text, size_t length)
{
    cli_part *part = reader->user;
    int destination = part->plan->destinations[MIN((guint)reader->cell, part->plan->headings->len)];
    if (destination < 0) {
        if (destination == MUST_BE_EMPTY && length > 0)
            (void)FAIL(&reader->error, EXIT_DATA,
                       "line %" G_GINT64_FORMAT ": cell %d, \"%.60s\", lies outside the table's "
                       "columns; look for a stray separator",
                       reader->row.line, reader->cell + 1, text);
        return;
    }
    const cli_column *column = part->plan->columns->pdata[destination];
    double *value = &part->row[destination];
    const cli_dialect *dialect = &part->plan->dialect;
    cli_categories *set = g_array_index(part->tallies, column_tally, destination).categories;
    if (dialect->na && cell_is_marked(text, dialect->mark, dialect->na))
        *value = NAN;
    else
        *value = set ? read_category(reader, column, set, text, length)
                     : read_number(reader, column, text, length);
    part->row_has_gap |= isnan(*value);
}

/* Up to 15 digits and a power of ten are exact as doubles, so their quotient is correctly rounded.
 * It takes half the time of the general conversion. A mark counts only if the table's is known. */
static bool read_short(const char *text, size_t length, decimal_mark mark, double *value)
{
    static const double tens[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    const char *end = text + length, *first = text + (*text == '-'), *at = first;
    if (end - first > (ptrdiff_t)G_N_ELEMENTS(tens))
        return false;
    int64_t digits = 0;
    for (; *at >= '0' && *at <= '9'; at++)
        digits = 10 * digits + (*at - '0');
    if (at == first)
        return false;
    at += mark != DECIMAL_UNKNOWN && *at == (mark == DECIMAL_POINT ? '.' : ',');
    ptrdiff_t decimals = end - at;
    for (; *at >= '0' && *at <= '9'; at++)
        digits = 10 * digits + (*at - '0');
    *value = copysign((double)digits / tens[decimals], first > text ? -1 : 1);
    return at == end;
}

/* Most of the time goes on plain numbers, so they have a way of their own. */
static void take_cell(record_reader *reader, const char *text, size_t length)
{
    const cli_part *part = reader->user;
    if (part->plan->plain[reader->cell]) {
        double *value = &part->row[part->plan->destinations[reader->cell]];
        decimal_mark mark = part->plan->dialect.mark;
        if (read_short(text, length, mark, value) ||
            (mark == DECIMAL_POINT && number_from_text(text, length, value) && isfinite(*value)))
            return;
    }
    take_any_cell(reader, text, length);
}

/* NaN fails both comparisons. */
static void keep_row(const double *restrict row, size_t width, double *restrict to,
                     double *restrict low, double *restrict high)
{
    for (size_t i = 0; i < width; i++) {
        to[i] = row[i];
        low[i] = row[i] < low[i] ? row[i] : low[i];
        high[i] = row[i] > high[i] ? row[i] : high[i];
    }
}

static void take_row(record_reader *reader)
{
    cli_part *part = reader->user;
    guint width = part->tallies->len;
    if (reader->cell < part->plan->least_cells) {
        (void)FAIL(&reader->error, EXIT_DATA,
                   "line %" G_GINT64_FORMAT
                   " has %d of the table's %d cells; complete or remove it",
                   reader->row.line, reader->cell, part->plan->least_cells);
        return;
    }
    for (guint i = 0; part->row_has_gap && i < width; i++) {
        column_tally *found = &g_array_index(part->tallies, column_tally, i);
        if (isnan(part->row[i]) && found->missing++ == 0)
            found->first_missing = reader->row.line;
    }
    part->row_has_gap = false;
    keep_row(part->row, width, part->values + part->rows++ * width, part->extremes,
             part->extremes + width);
    reader->stop = atomic_load_explicit(&part->plan->failed, memory_order_relaxed);
}

void part_read(cli_part *part)
{
    guint width = part->tallies->len;
    g_autofree double *row = g_new0(double, width);
    part->row = row;
    part->extremes = g_new(double, 2 * width);
    for (guint i = 0; i < 2 * width; i++)
        part->extremes[i] = i < width ? INFINITY : -INFINITY;
    record_reader reader = {.separator = part->plan->dialect.separator,
                            .comments = part->plan->comments,
                            .on_cell = take_cell,
                            .on_row = take_row,
                            .user = part};
    if (!records_read(&reader, part->text, &part->error))
        atomic_store(&part->plan->failed, true);
    part->comment_lines = reader.comment_lines;
    part->row = nullptr;
}
