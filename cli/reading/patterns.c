#include "reading/patterns.h"

#include "base/text.h"

#include <math.h>

/* Times are seldom written to more than nanoseconds. */
constexpr int MOST_DECIMALS = 9;

/* Steps that differ by less than this share are equal, as those of times kept in float32 are. */
constexpr double STEP_TOLERANCE = 0.01;

/* Sorted values can pass for rounded steps, or lack ties by chance, in fewer rows than this. */
constexpr int64_t ROWS_FOR_A_LOOSE_PATTERN = 20;

/* Row numbers after a filter that kept one row in eight. Marking them takes no more than the
 * column. */
constexpr double SPARSEST_ROW_NUMBERS = 8;

/* Seconds since 1970, from 2001 to 2033. */
constexpr double FIRST_UNIX_TIME = 1e9;
constexpr double LAST_UNIX_TIME = 2e9;

static const char date_name[] = "^(date|datum|date.?time|time.?stamp)$|[ _.](date|timestamp)$";
static const char id_name[] = "(^|[ _.])id$|^id[ _.]|(?-i)[a-z]I[Dd]$";
static const char time_name[] =
    "^(t|ts|dt|times?|zeit|elapsed|sec(ond)?s?|ms|millis)(\\b|_)|[ _.]time$";
static const char counter_name[] =
    "^(index|idx|row|sample|frame|obs|case|record|subject|respondent|no|nr|day)\\b";

typedef enum column_order { ORDER_NONE, ORDER_WITH_TIES, ORDER_STRICT } column_order;

/* Whether the values never turn back, up or down. Missing ones are passed over. */
static column_order order_of(column_view view)
{
    bool rises = false, falls = false, ties = false;
    double last = NAN;
    for (int64_t row = 0; row < view.rows && !(rises && falls); row++) {
        double value = value_in(view, row);
        rises |= value > last;
        falls |= value < last;
        ties |= value == last;
        last = isnan(value) ? last : value;
    }
    return rises == falls ? ORDER_NONE : ties ? ORDER_WITH_TIES : ORDER_STRICT;
}

static bool are_multiples(column_view view, double unit)
{
    for (int64_t row = 0; row < view.rows; row++) {
        double count = value_in(view, row) / unit;
        if (fabs(count - rint(count)) > 1e-9 + 1e-14 * fabs(count))
            return false;
    }
    return true;
}

/* The place value of the last decimal that the column was written with; 0 if it has many. */
static double rounding_unit(column_view view)
{
    for (int decimals = 0; decimals <= MOST_DECIMALS; decimals++)
        if (are_multiples(view, pow(10, -decimals)))
            return pow(10, -decimals);
    return 0;
}

bool is_counter(column_view view)
{
    if (order_of(view) == ORDER_NONE)
        return false;
    int64_t first = 0, last = view.rows - 1;
    while (isnan(value_in(view, first)))
        first++;
    while (isnan(value_in(view, last)))
        last--;
    double start = value_in(view, first), range = value_in(view, last) - start;
    double step = range / (double)(last - first), furthest = 0;
    for (int64_t row = first; row <= last; row++)
        furthest = fmax(furthest, fabs(value_in(view, row) - start - (double)(row - first) * step));
    if (furthest <= STEP_TOLERANCE * fabs(step))
        return last - first + 1 >= ROWS_FOR_A_PATTERN;
    double unit = rounding_unit(view);
    return furthest <= unit && view.rows >= ROWS_FOR_A_LOOSE_PATTERN &&
           fabs(range) >= ROWS_FOR_A_LOOSE_PATTERN * unit;
}

static bool is_day(int64_t year, int64_t month, int64_t day)
{
    return year >= 1900 && year < 2100 && month <= 12 && day <= 31 &&
           g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year);
}

/* Whether a whole number spells 202401, 20240131, 31012024 or 01312024, or with a time of day
 * 202401310930 or 20240131093000. With `short_year`, 240131 too. */
static bool is_date(int64_t number, bool short_year)
{
    number /= number >= 10'000'000'000'000 ? 1'000'000 : number >= 100'000'000'000 ? 10'000 : 1;
    int64_t head = number / 10'000, tail = number % 10'000;
    return is_day(head, tail / 100, tail % 100) || is_day(number / 100, number % 100, 1) ||
           is_day(tail, head % 100, head / 100) || is_day(tail, head / 100, head % 100) ||
           (short_year && head > 0 && is_day(2000 + head, tail / 100, tail % 100));
}

static bool are_dates(const cli_column *column, column_view view, column_order order)
{
    if (!(column->low > 0 && column->low < column->high && column->high < 1e14))
        return false;
    for (int64_t row = 0; row < view.rows; row++) {
        double value = value_in(view, row);
        if (!isnan(value) &&
            (value != floor(value) || !is_date((int64_t)value, order != ORDER_NONE)))
            return false;
    }
    return true;
}

/* Whether nine steps in ten are within half of the first one that rises, as a clock's are when it
 * jitters, pauses or starts again with each trial. */
static bool ticks(column_view view)
{
    double usual = 0;
    int64_t strays = 0;
    for (int64_t row = 1; row < view.rows && 10 * strays <= view.rows; row++) {
        double step = value_in(view, row) - value_in(view, row - 1);
        usual = usual > 0 ? usual : step;
        strays += !(fabs(step - usual) < 0.5 * usual);
    }
    return 10 * strays <= view.rows && view.rows >= ROWS_FOR_A_LOOSE_PATTERN;
}

/* Whether whole numbers never repeat. It gives up where they are too far apart to number rows. */
static bool are_row_numbers(const cli_column *column, column_view view, double most_spacing)
{
    double range = column->high - column->low;
    if (!(range < most_spacing * (double)view.rows) || view.rows < ROWS_FOR_A_LOOSE_PATTERN ||
        !are_multiples(view, 1))
        return false;
    bool *seen = g_try_malloc0((size_t)range + 2), distinct = seen;
    for (int64_t row = 0; distinct && row < view.rows; row++) {
        double offset = value_in(view, row) - column->low;
        distinct = !isnan(offset) && !seen[llround(offset)];
        if (distinct)
            seen[llround(offset)] = true;
    }
    g_free(seen);
    return distinct;
}

static bool are_unix_times(const cli_column *column)
{
    static const double per_second[] = {1, 1e3, 1e6, 1e9};
    for (size_t i = 0; i < G_N_ELEMENTS(per_second); i++)
        if (column->low >= FIRST_UNIX_TIME * per_second[i] &&
            column->high < LAST_UNIX_TIME * per_second[i])
            return true;
    return false;
}

const char *other_content(const cli_column *column, column_view view)
{
    column_order order = order_of(view);
    bool ordered = order != ORDER_NONE, first = column->position == 0;
    if (are_dates(column, view, order) || text_matches(date_name, column->name) ||
        (ordered && are_unix_times(column)))
        return "dates or times";
    if (text_matches(id_name, column->name) && are_multiples(view, 1))
        return "identifiers";
    if (text_matches(time_name, column->name) && (ordered || ticks(view)))
        return "times";
    if (text_matches(counter_name, column->name) &&
        (ordered || are_row_numbers(column, view, SPARSEST_ROW_NUMBERS)))
        return "row numbers";
    bool numbers_rows =
        first && (order == ORDER_STRICT ? ticks(view) || (view.rows >= ROWS_FOR_A_LOOSE_PATTERN &&
                                                          are_multiples(view, 1))
                                        : are_row_numbers(column, view, 1));
    return numbers_rows ? "row numbers or times" : nullptr;
}
