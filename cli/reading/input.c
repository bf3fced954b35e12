#include "reading/input.h"

#include "reading/formats.h"
#include "reading/review.h"
#include "reading/table.h"
#include "reading/text_file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool name_file(const char *path, GError **error)
{
    g_prefix_error(error, "%s: ", strcmp(path, "-") == 0 ? "standard input" : path);
    return false;
}

static bool open_text(cli_input *input, GBytes *bytes, GError **error)
{
    gsize size;
    const char *begin = g_bytes_get_data(bytes, &size);
    if (size > 0 && !format_check_text(input->path, begin, size, error))
        return false;
    input->text = text_file_decode(bytes, input->options.encoding, error);
    if (!input->text)
        return false;
    begin = g_bytes_get_data(input->text, &size);
    if (size == 0)
        return FAIL(error, EXIT_DATA, "the file is empty");
    if (memchr(begin, '\0', MIN(size, MAX_CELL_BYTES)))
        return FAIL(error, EXIT_DATA,
                    "this is not a table in UTF-8 text; save it as CSV, or give its --encoding, "
                    "such as UTF-16LE");
    input->layout.dialect = input->options.dialect;
    return layout_find(&input->layout, (cli_lines){begin, begin + size, 1}, input->headings, error);
}

bool input_open_text(cli_input *input, GBytes *text, GError **error)
{
    input->headings = headings_new();
    return open_text(input, text, error) || name_file(input->path, error);
}

static format_kind kind_named(const char *path)
{
    const cli_format *format = format_named(path);
    return format && !names_gzip(path) ? format->kind : FORMAT_TABLE;
}

static bool open_file(cli_input *input, const char *path, GError **error)
{
    format_kind kind = kind_named(path);
    if (kind != FORMAT_AUDIO && kind != FORMAT_EDF) {
        g_autoptr(GBytes) bytes = text_file_load(path, error);
        return bytes && open_text(input, bytes, error);
    }
    if (access(path, R_OK) != 0)
        return FAIL(error, EXIT_FILE, "%s", g_strerror(errno));
    if (kind == FORMAT_EDF) {
        input->edf = edf_open(path, input->options.dialect.as_is, input->headings, error);
        return input->edf;
    }
    if (!input->audio)
        input->audio = audio_files_new();
    return audio_open(input->audio, path, input->headings, error);
}

bool input_open(cli_input *input, const char *const *paths, GError **error)
{
    input->path = paths[0];
    input->headings = headings_new();
    for (const char *const *path = paths; paths[1] && *path; path++)
        if (kind_named(*path) != FORMAT_AUDIO)
            return FAIL(error, EXIT_USAGE,
                        "only audio can come in several files, one for each microphone, and %s is "
                        "not audio",
                        *path);
    for (; *paths; paths++)
        if (!open_file(input, *paths, error))
            return name_file(*paths, error);
    return true;
}

void input_clear(cli_input *input)
{
    g_clear_pointer(&input->headings, g_array_unref);
    g_clear_pointer(&input->text, g_bytes_unref);
    g_clear_pointer(&input->audio, g_array_unref);
    g_clear_pointer(&input->edf, edf_close);
}

int64_t input_numbered_columns(const cli_input *input)
{
    int64_t count = 0;
    if (input->audio || (!input->edf && input->layout.dialect.header_line == HEADER_NONE))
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
        if (column->missing >= rows && (rows > 1 || column_width(column) == 0))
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

static bool read_table(cli_input *input, GPtrArray *columns, cli_dataset *data, GError **error)
{
    const input_options *options = &input->options;
    bool read = table_read(&input->layout, input->headings, columns, options->threads, data, error);
    g_clear_pointer(&input->text, g_bytes_unref);
    return read &&
           (!options->for_fit || review_columns(columns, data, options->dialect.as_is, error)) &&
           review_values(columns, data, &input->layout.dialect, error);
}

bool input_read(cli_input *input, GPtrArray *columns, cli_dataset *data, GError **error)
{
    *data = (cli_dataset){.width = columns->len};
    /* Its messages name whichever file is at fault. */
    if (input->audio &&
        !audio_read(input->audio, input->options.dialect.as_is, columns, data, error))
        return false;
    bool read = input->audio || (input->edf ? edf_read(input->edf, columns, data, error)
                                            : read_table(input, columns, data, error));
    return (read && check_missing(input, columns, data->rows, error) &&
            dataset_expand(data, columns, error)) ||
           name_file(input->path, error);
}
