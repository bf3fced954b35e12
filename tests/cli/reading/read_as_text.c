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

static void discard(const char *)
{
}

char *read_as_text(const char *table, size_t size, read_flags flags)
{
    g_set_printerr_handler(discard);
    const char *lists[][2] = {{flags.ignore}, {flags.categorical}, {flags.weights}, {flags.na}};
    cli_dialect dialect = {
        .separator = flags.separator,
        .mark = flags.mark,
        .header_line = flags.header_line == 0 ? HEADER_UNKNOWN : MAX(flags.header_line, 0),
        .footer_lines = flags.footer_lines == 0 ? FOOTER_UNKNOWN : MAX(flags.footer_lines, 0),
        .na = flags.na ? lists[3] : nullptr,
        .as_is = flags.as_is};
    g_auto(cli_input) input = {.path = "table",
                               .options = {.dialect = dialect,
                                           .encoding = flags.encoding,
                                           .allow_missing = flags.drop,
                                           .for_fit = true,
                                           .threads = MAX(flags.threads, 1)}};
    cli_selection selection = {
        {[CHOSEN_IGNORE] = lists[0], [CHOSEN_CATEGORICAL] = lists[1], [CHOSEN_WEIGHTS] = lists[2]},
        flags.rule};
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
