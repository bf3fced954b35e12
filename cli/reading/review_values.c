/* Rows and numbers that are not observations: totals, and codes for missing values. */
#include "reading/review.h"

#include "base/number.h"

#include "reading/doubt.h"

#include <math.h>
#include <string.h>

/* The cells were rounded for display, and the total was not made from those. */
constexpr double TOTAL_TOLERANCE = 1e-3;

/* Small whole numbers add up to the next one by chance, and larger ones or fractions seldom do. */
constexpr double LEAST_TELLING_TOTAL = 50;

static bool is_near(double sum, double value)
{
    return fabs(sum - value) <= TOTAL_TOLERANCE * fabs(sum);
}

static bool is_numeric(const GPtrArray *columns, guint i)
{
    return !((const cli_column *)columns->pdata[i])->categories;
}

/* Whether a row holds `sums` in every numeric column, and in two or more beyond chance. */
static bool holds_totals(const GPtrArray *columns, const double *row, const double *sums, bool last)
{
    guint telling = 0;
    for (guint i = 0; i < columns->len; i++) {
        if (!is_numeric(columns, i) || isnan(row[i]))
            continue;
        if (!is_near(sums[i], row[i]))
            return false;
        telling +=
            last ? row[i] != 0 : fabs(row[i]) >= LEAST_TELLING_TOTAL || row[i] != floor(row[i]);
    }
    return telling > 1;
}

/* Whether a row holds the means of `count` others in every numeric column, and in two or more as
 * fractions: the centre point of a designed experiment is a mean too. */
static bool holds_means(const GPtrArray *columns, const double *row, const double *sums,
                        int64_t count)
{
    guint telling = 0;
    for (guint i = 0; i < columns->len; i++) {
        const cli_column *column = columns->pdata[i];
        if (column->categories || isnan(row[i]))
            continue;
        double mean = sums[i] / (double)count;
        if (fabs(mean - row[i]) > TOTAL_TOLERANCE * fmin(fabs(mean), column->high - column->low))
            return false;
        telling += 2 * row[i] != floor(2 * row[i]);
    }
    return telling > 1;
}

/* The first row that holds the sums of those above it, or the last if it holds their means; or -1.
 * One column is followed, and the others are summed only as far as a row that it points to. */
static int64_t find_totals(const GPtrArray *columns, const cli_dataset *data)
{
    guint lead = 0;
    while (lead < columns->len && !is_numeric(columns, lead))
        lead++;
    g_autofree double *sums = g_new0(double, (gsize)data->width);
    double lead_sum = 0;
    for (int64_t row = 0, summed = 0; lead < columns->len && row < data->rows; row++) {
        const double *values = data->values + row * data->width;
        bool last = row + 1 == data->rows;
        if (row >= 2 && (isnan(values[lead]) || is_near(lead_sum, values[lead]) ||
                         (last && is_near(lead_sum / (double)row, values[lead])))) {
            for (; summed < row; summed++)
                for (int64_t i = 0; i < data->width; i++) {
                    double value = data->values[summed * data->width + i];
                    sums[i] += isnan(value) ? 0 : value;
                }
            if (holds_totals(columns, values, sums, last) ||
                (last && holds_means(columns, values, sums, row)))
                return row;
        }
        lead_sum += isnan(values[lead]) ? 0 : values[lead];
    }
    return -1; // NOLINT(clang-analyzer-unix.Malloc): it does not see g_autofree's cleanup
}

static bool check_totals(const GPtrArray *columns, const cli_dataset *data,
                         const cli_dialect *dialect, GError **error)
{
    int64_t row = data->rows >= ROWS_FOR_A_PATTERN ? find_totals(columns, data) : -1;
    if (row < 0)
        return true;
    if (data->rows - row > MIN(row, ROWS_FOR_A_PATTERN))
        return doubt(dialect->as_is, error,
                     "row %" G_GINT64_FORMAT
                     " of the values holds the totals of those above it; remove the subtotals",
                     row + 1);
    return doubt(
        dialect->as_is, error,
        "a row at the end holds the totals or means of the others; add --footer %" G_GINT64_FORMAT
        " to skip it",
        dialect->footer_lines + data->rows - row);
}

/* The codes of surveys and loggers (-9, 99, -998, 999.9, -8888), of well logs (-999.25), the ends
 * of 16-bit integers, and the fill values of netCDF, CMIP and GIS (9.97e36, 1e20, -3.4e38). */
static bool is_customary_code(double value)
{
    static const double codes[] = {-9, -999.25, -32768, -32767, 32767, 65535};
    for (size_t i = 0; i < G_N_ELEMENTS(codes); i++)
        if (value == codes[i])
            return true;
    double size = fabs(value);
    if (!(size >= 99 && size < 1e15 && (int64_t)size % 10 >= 7 && (int64_t)size % 100 >= 77))
        return size >= 1e20;
    char text[NUMBER_TEXT_BYTES];
    size_t length = strlen(g_ascii_formatd(text, sizeof text, "%.15g", size));
    return strspn(text, "9.") == length || strspn(text, "9") + 1 == length ||
           strspn(text, "8") == length || strspn(text, "7") == length;
}

/* Whether a code lies further from a column's other values than they lie apart, or is the only
 * negative one. Codes under 100 are common as values too, and need three times the gap. */
static bool stands_apart(const cli_dataset *data, guint column, double code, int64_t *count)
{
    double low = INFINITY, high = -INFINITY;
    for (int64_t row = 0; row < data->rows; row++) {
        double value = data->values[row * data->width + column];
        *count += value == code;
        if ((value < low || value > high) && !is_customary_code(value)) {
            low = fmin(low, value);
            high = fmax(high, value);
        }
    }
    if (code < 0 && low >= 0 && low <= high && (code <= -999 || data->rows >= ROWS_FOR_A_PATTERN))
        return true;
    double gap = fmax(low - code, code - high);
    return data->rows >= ROWS_FOR_A_PATTERN && low < high &&
           gap > (fabs(code) < 100 ? 3 : 1) * (high - low);
}

static bool check_codes(const GPtrArray *columns, const cli_dataset *data, bool as_is,
                        GError **error)
{
    for (guint i = 0; i < columns->len; i++) {
        const cli_column *column = columns->pdata[i];
        const double extremes[] = {column->low, column->high};
        for (size_t k = 0; !column->categories && k < G_N_ELEMENTS(extremes); k++) {
            int64_t count = 0;
            if (!isfinite(extremes[k]) || !is_customary_code(extremes[k]) ||
                !stands_apart(data, i, extremes[k], &count))
                continue;
            char text[NUMBER_TEXT_BYTES];
            number_to_text(extremes[k], text);
            return doubt(as_is, error,
                         "column \"%s\" has %s in %" G_GINT64_FORMAT
                         " row%s, far from its other values, like "
                         "a code for a missing one; add --na %s --missing drop",
                         column->name, text, count, count > 1 ? "s" : "", text);
        }
    }
    return true;
}

bool review_values(const GPtrArray *columns, const cli_dataset *data, const cli_dialect *dialect,
                   GError **error)
{
    return check_totals(columns, data, dialect, error) &&
           check_codes(columns, data, dialect->as_is, error);
}
