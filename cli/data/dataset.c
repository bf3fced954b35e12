#include "data/dataset.h"

#include <math.h>

/* Fewer rows than this could count upwards, or end in their sum, by chance. */
constexpr int ROWS_FOR_A_PATTERN = 8;

bool dataset_reserve(cli_dataset *data, int64_t capacity, GError **error)
{
    double *values = g_try_realloc_n(data->values, MAX(capacity, 1), data->width * sizeof(double));
    if (!values)
        return FAIL(error, EXIT_COMPUTATION,
                    "there is not enough memory for %" G_GINT64_FORMAT " rows of %" G_GINT64_FORMAT
                    " values",
                    capacity, data->width);
    data->values = values;
    return true;
}

void dataset_clear(cli_dataset *data)
{
    g_clear_pointer(&data->values, g_free);
}

static double *expand_cell(const cli_column *column, double value, double *to)
{
    if (!column->categories) {
        *to = value;
        return to + 1;
    }
    for (guint k = column_first_dummy(column); k < column->categories->labels->len; k++)
        *to++ = isnan(value) ? NAN : (double)(value == k);
    return to;
}

bool dataset_expand(cli_dataset *data, const GPtrArray *columns, GError **error)
{
    cli_dataset expanded = {.rows = data->rows};
    bool any_categories = false;
    for (guint i = 0; i < columns->len; i++) {
        const cli_column *column = columns->pdata[i];
        expanded.width += column_width(column);
        any_categories |= column->categories != nullptr;
    }
    if (!any_categories)
        return true;
    if (expanded.width > MAX_COLUMNS)
        return FAIL(error, EXIT_DATA,
                    "with its dummies the table has %" G_GINT64_FORMAT " columns, and the limit is "
                    "%d; leave some out with --ignore",
                    expanded.width, MAX_COLUMNS);
    if (!dataset_reserve(&expanded, data->rows, error))
        return false;
    const double *from = data->values;
    double *to = expanded.values;
    for (int64_t row = 0; row < data->rows; row++)
        for (guint i = 0; i < columns->len; i++)
            to = expand_cell(columns->pdata[i], *from++, to);
    dataset_clear(data);
    *data = expanded;
    return true;
}

ica_matrix dataset_view(const cli_dataset *data, const GPtrArray *columns, cli_role role)
{
    const double *first = data->values;
    for (cli_role earlier = ROLE_VARIABLE; earlier < role; earlier++)
        first += columns_width(columns, earlier);
    ica_matrix view = ica_rows_f64(first, data->rows, columns_width(columns, role));
    view.row_stride = data->width;
    return view;
}

bool dataset_column_counts(const cli_dataset *data, guint column)
{
    if (data->rows < ROWS_FOR_A_PATTERN)
        return false;
    const double *value = data->values + column;
    double step = value[data->width] - value[0];
    for (int64_t row = 1; row < data->rows; row++, value += data->width)
        if (!(fabs(value[data->width] - value[0] - step) < 0.01 * step))
            return false;
    return true;
}

const char *dataset_lone_category(const cli_dataset *data, const GPtrArray *columns, guint index)
{
    const GPtrArray *labels = ((const cli_column *)columns->pdata[index])->categories->labels;
    int64_t counts[MAX_CATEGORIES] = {};
    for (int64_t row = 0; row < data->rows; row++) {
        double number = data->values[row * data->width + index];
        if (!isnan(number))
            counts[(int)number]++;
    }
    for (guint k = 0; k < labels->len && data->rows >= ROWS_FOR_A_PATTERN * labels->len; k++)
        if (counts[k] == 1)
            return labels->pdata[k];
    return nullptr;
}

bool dataset_ends_in_totals(const cli_dataset *data, const GPtrArray *columns)
{
    if (data->rows < ROWS_FOR_A_PATTERN)
        return false;
    const double *last = data->values + (data->rows - 1) * data->width;
    guint totals = 0;
    for (guint i = 0; i < columns->len; i++) {
        if (((const cli_column *)columns->pdata[i])->categories || isnan(last[i]))
            continue;
        double sum = 0;
        for (const double *value = data->values + i; value < last; value += data->width)
            sum += isnan(*value) ? 0 : *value;
        /* The cells were rounded for display, and the total was not made from those. */
        if (!(fabs(sum - last[i]) <= 1e-3 * fabs(sum)))
            return false;
        totals += sum != 0;
    }
    return totals > 1;
}
