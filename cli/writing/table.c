#include "writing/table.h"

#include "base/number.h"
#include "base/text.h"
#include "reading/cell.h"

#include <csv.h>
#include <math.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

typedef struct table_writer {
    const cli_output *output;
    gzFile file;
    char separator;
} table_writer;

/* An apostrophe keeps a spreadsheet from taking a name for a formula, a number or a date. A name
 * that begins with # is quoted, so that it is not read back as a comment. */
static void append_name(GString *line, const char *name)
{
    g_autofree char *printable = g_strchug(text_printable(name));
    cell_kind kind = cell_kind_of(printable);
    bool risky = *printable && (strchr("=+-@", *printable) || g_ascii_isdigit(*printable) ||
                                kind == CELL_NUMBER || kind == CELL_AMOUNT);
    g_autofree char *text = g_strconcat(risky ? "'" : "", printable, nullptr);
    if (!strpbrk(text, ",;|\"") && *text != '#') {
        g_string_append(line, text);
        return;
    }
    size_t start = line->len, size = csv_write(nullptr, 0, text, strlen(text));
    csv_write(g_string_set_size(line, start + size)->str + start, size, text, strlen(text));
}

static bool write_text(const table_writer *writer, const char *text, size_t size, GError **error)
{
    return gzfwrite(text, size, 1, writer->file) == 1 || output_fail(writer->output, error);
}

static bool write_rows(void *user, cli_dataset *block, GError **error)
{
    const table_writer *writer = user;
    int64_t count = block->rows * block->width;
    g_autoptr(GString) text = g_string_sized_new(count * NUMBER_TEXT_BYTES);
    char *end = text->str;
    for (int64_t i = 0; i < count; i++) {
        end = isnan(block->values[i]) ? g_stpcpy(end, "NaN")
                                      : end + number_to_text(block->values[i], end);
        *end++ = (i + 1) % block->width ? writer->separator : '\n';
    }
    return write_text(writer, text->str, end - text->str, error);
}

bool write_table(const cli_results *results, char separator, bool compressed, cli_output *output,
                 GError **error)
{
    g_autoptr(GString) header = g_string_new(nullptr);
    for (guint i = 0; i < results->names->len; i++) {
        append_name(header, results->names->pdata[i]);
        g_string_append_c(header, i + 1 < results->names->len ? separator : '\n');
    }
    /* Digits leave a slower level little to find. With T, zlib writes the text as it is. */
    table_writer writer = {output, gzdopen(dup(fileno(output->stream)), compressed ? "wb1" : "wbT"),
                           separator};
    if (!writer.file)
        return output_fail(output, error);
    bool written = write_text(&writer, header->str, header->len, error) &&
                   results_for_each_block(results, write_rows, &writer, error);
    return (gzclose(writer.file) == Z_OK || output_fail(output, written ? error : nullptr)) &&
           written;
}
