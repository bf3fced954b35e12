#include "reading/input.h"

#include "base/text.h"
#include "reading/table.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool name_file(const cli_input *input, GError **error)
{
    g_prefix_error(error, "%s: ", strcmp(input->path, "-") == 0 ? "standard input" : input->path);
    return false;
}

/* A regular file is mapped, which spares a copy; a pipe has to be read. */
static GBytes *load(const char *path, GError **error)
{
    g_autoptr(GError) cause = nullptr;
    char *bytes;
    gsize size;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &cause);
        if (file)
            return g_mapped_file_get_bytes(file);
    } else if (g_file_get_contents(path, &bytes, &size, &cause)) {
        return g_bytes_new_take(bytes, size);
    }
    (void)FAIL(error, EXIT_FILE, "%s", cause->message);
    return nullptr;
}

static GBytes *decode(GBytes *bytes, const char *encoding, GError **error)
{
    gsize size = g_bytes_get_size(bytes);
    if (!encoding || size == 0)
        return g_bytes_ref(bytes);
    g_autoptr(GError) cause = nullptr;
    char *text = g_convert(g_bytes_get_data(bytes, nullptr), (gssize)size, "UTF-8", encoding,
                           nullptr, &size, &cause);
    if (text)
        return g_bytes_new_take(text, size);
    (void)FAIL(error, EXIT_DATA, "--encoding %s: %s", encoding, cause->message);
    return nullptr;
}

static bool open_table(cli_input *input, GBytes *bytes, GError **error)
{
    static const char byte_order_mark[] = "\ufeff";
    input->headings = headings_new();
    input->text = decode(bytes, input->options.encoding, error);
    if (!input->text)
        return false;
    gsize size;
    const char *begin = g_bytes_get_data(input->text, &size);
    if (size == 0)
        return FAIL(error, EXIT_DATA, "the file is empty");
    if (memchr(begin, '\0', MIN(size, MAX_CELL_BYTES)))
        return FAIL(error, EXIT_DATA,
                    "this is not a table in UTF-8 text; save it as CSV, or give its --encoding, "
                    "such as UTF-16");
    cli_lines text = {begin, begin + size, 1};
    if (size >= strlen(byte_order_mark) && !memcmp(begin, byte_order_mark, strlen(byte_order_mark)))
        text.begin += strlen(byte_order_mark);
    input->layout.dialect = input->options.dialect;
    return layout_find(&input->layout, text, input->headings, error);
}

static bool open_audio(cli_input *input, GError **error)
{
    if (access(input->path, R_OK) != 0)
        return FAIL(error, EXIT_FILE, "%s", g_strerror(errno));
    input->audio = sf_open(input->path, SFM_READ, &input->audio_info);
    if (!input->audio)
        return FAIL(error, EXIT_DATA, "%s", sf_strerror(nullptr));
    input->headings = headings_new();
    for (int channel = 1; channel <= input->audio_info.channels; channel++) {
        cli_heading heading = {g_strdup_printf("channel %d", channel), CONTENT_NUMBERS};
        g_array_append_val(input->headings, heading);
    }
    return true;
}

bool input_open_text(cli_input *input, GBytes *text, GError **error)
{
    return open_table(input, text, error) || name_file(input, error);
}

bool input_open(cli_input *input, GError **error)
{
    if (audio_container(input->path))
        return open_audio(input, error) || name_file(input, error);
    g_autoptr(GBytes) text =
        load(strcmp(input->path, "-") == 0 ? "/dev/stdin" : input->path, error);
    if (!text || !input_open_text(input, text, error))
        return false;
    if (input->layout.skipped_rows > 0)
        note("%s: skipped %u line%s of titles or units above line %" G_GINT64_FORMAT, input->path,
             input->layout.skipped_rows, input->layout.skipped_rows > 1 ? "s" : "",
             input->layout.body.line);
    return true;
}

void input_clear(cli_input *input)
{
    g_clear_pointer(&input->headings, g_array_unref);
    g_clear_pointer(&input->text, g_bytes_unref);
    g_clear_pointer(&input->audio, sf_close);
}

int64_t input_numbered_columns(const cli_input *input)
{
    int64_t count = 0;
    if (input->audio || input->layout.dialect.header_line == HEADER_NONE)
        for (guint position = 0; position < input->headings->len; position++)
            count += input_heading(input, position)->content != CONTENT_NOTHING;
    return count;
}

static bool check_missing(const cli_input *input, const GPtrArray *columns, int64_t rows,
                          GError **error)
{
    const cli_column *first = nullptr;
    for (guint i = 0; i < columns->len; i++) {
        const cli_column *column = columns->pdata[i];
        if (column->missing == rows && (rows > 1 || column_width(column) == 0))
            return FAIL(error, EXIT_DATA, "column \"%s\" has no values; a fit can --ignore it",
                        column->name);
        if (column->missing > 0 && (!first || column->first_missing < first->first_missing))
            first = column;
    }
    if (!first || input->options.allow_missing)
        return true;
    return FAIL(error, EXIT_DATA,
                "%s %" G_GINT64_FORMAT ", column \"%s\": the value is missing or not finite; "
                "--missing drop skips such rows",
                input->audio ? "frame" : "line", first->first_missing, first->name);
}

/* Looks for what reads well but is seldom meant as data: totals, row numbers and typos. */
static bool review_table(const GPtrArray *columns, const cli_dataset *data, GError **error)
{
    if (dataset_ends_in_totals(data, columns))
        return FAIL(error, EXIT_DATA, "the last row holds the totals of the others; remove it");
    for (guint i = 0; i < columns->len; i++) {
        cli_column *column = columns->pdata[i];
        if (column->categories)
            column->lone_category = dataset_lone_category(data, columns, i);
        else
            column->counts = dataset_column_counts(data, i);
    }
    return true;
}

static bool read_values(cli_input *input, GPtrArray *columns, cli_dataset *data, GError **error)
{
    if (input->audio)
        return audio_read(input->audio, &input->audio_info, columns, data, error);
    bool read =
        table_read(&input->layout, input->headings, columns, input->options.threads, data, error);
    g_clear_pointer(&input->text, g_bytes_unref);
    return read && review_table(columns, data, error);
}

bool input_read(cli_input *input, GPtrArray *columns, cli_dataset *data, GError **error)
{
    *data = (cli_dataset){.width = columns->len};
    return (read_values(input, columns, data, error) &&
            check_missing(input, columns, data->rows, error) &&
            dataset_expand(data, columns, error)) ||
           name_file(input, error);
}
