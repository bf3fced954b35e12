#include "data/dataset.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

/* Two huge pages of x86-64, so that a block holds at least one whole. */
constexpr size_t LEAST_HUGE_BYTES = 4 << 20;

/* Filling fresh memory costs a fault for each page, and many systems give huge pages only on
 * request. */
static void advise_huge_pages(void *block, size_t bytes)
{
    size_t before = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    if (bytes >= LEAST_HUGE_BYTES)
        (void)madvise((char *)block - before, before + bytes, MADV_HUGEPAGE);
}

bool dataset_reserve(cli_dataset *data, int64_t capacity, GError **error)
{
    double *values = g_try_realloc_n(data->values, MAX(capacity, 1), data->width * sizeof(double));
    if (!values)
        return FAIL(error, EXIT_COMPUTATION,
                    "there is not enough memory for %" G_GINT64_FORMAT " rows of %" G_GINT64_FORMAT
                    " values",
                    capacity, data->width);
    data->values = values;
    advise_huge_pages(values, capacity * data->width * sizeof(double));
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

void dataset_remove_columns(cli_dataset *data, GPtrArray *columns, const bool *marked)
{
    const double *from = data->values;
    double *to = data->values;
    for (int64_t row = 0; row < data->rows; row++)
        for (int64_t i = 0; i < data->width; i++) {
            *to = *from++;
            to += !marked[i];
        }
    for (guint i = columns->len; i-- > 0;)
        if (marked[i])
            g_ptr_array_remove_index(columns, i);
    data->width = columns->len;
}
