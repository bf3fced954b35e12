#include "read_as_text.h"

#include "base/number.h"

static char *as_text(const GPtrArray *columns, const cli_dataset *data)
{
    g_autoptr(GPtrArray) names = columns_expanded_names(columns);
    GString *text = g_string_new(nullptr);
    for (guint i = 0; i < names->len; i++)
        g_string_append_printf(text, "%s%s", i ? " " : "", (char *)names->pdata[i]);
    for (int64_t i = 0; i < data->rows * data->width; i++) {
        char number[NUMBER_TEXT_BYTES];
        number_to_text(data->values[i], number);
        g_string_append(g_string_append(text, i % data->width ? " " : " | "), number);
    }
    return g_string_free(text, FALSE);
}

static GPtrArray *list_of(const char *item)
{
    GPtrArray *list = g_ptr_array_new();
    if (item)
        g_ptr_array_add(list, (char *)item);
    return list;
}

char *read_as_text(const char *table, size_t size, read_flags flags)
{
    int64_t header_line = flags.header_line == 0 ? HEADER_UNKNOWN : MAX(flags.header_line, 0);
    g_auto(cli_input) input = {
        .path = "table",
        .options = {
            {0, flags.mark, header_line}, flags.encoding, flags.drop, MAX(flags.threads, 1)}};
    g_autoptr(GPtrArray) ignore = list_of(flags.ignore);
    g_autoptr(GPtrArray) categorical = list_of(flags.categorical);
    g_autoptr(GPtrArray) weights = list_of(flags.weights);
    cli_selection selection = {
        {[CHOSEN_IGNORE] = ignore, [CHOSEN_CATEGORICAL] = categorical, [CHOSEN_WEIGHTS] = weights}};
    /* A copy without a zero at its end, as a mapped file has none. */
    g_autoptr(GBytes) bytes = g_bytes_new(table, size);
    g_autoptr(GError) error = nullptr;
    g_auto(cli_dataset) data = {};
    g_autoptr(GPtrArray) columns = input_open_text(&input, bytes, &error)
                                       ? select_for_fit(&input, &selection, &error)
                                       : nullptr;
    if (columns && input_read(&input, columns, &data, &error))
        return as_text(columns, &data);
    return g_strconcat("error: ", error->message, nullptr);
}
