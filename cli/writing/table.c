#include "writing/table.h"

#include "base/number.h"
#include "base/text.h"
#include "reading/cell.h"

#include <csv.h>
#include <math.h>
#include <string.h>

/* An apostrophe keeps a spreadsheet from taking a name for a formula, a number or a date. Errors in
 * writing stay on the stream until it is committed. */
static void write_name(const char *name, FILE *stream)
{
    g_autofree char *printable = g_strchug(text_printable(name));
    bool risky = *printable && (strchr("=+-@", *printable) || g_ascii_isdigit(*printable) ||
                                cell_kind_of(printable) == CELL_NUMBER);
    g_autofree char *text = g_strconcat(risky ? "'" : "", printable, nullptr);
    if (strpbrk(text, ",;|\""))
        (void)csv_fwrite(stream, text, strlen(text));
    else
        (void)fputs(text, stream);
}

static bool write_rows(void *user, cli_dataset *block, GError **error)
{
    cli_output *output = user;
    int64_t count = block->rows * block->width;
    g_autoptr(GString) text = g_string_sized_new(count * NUMBER_TEXT_BYTES);
    char *end = text->str;
    for (int64_t i = 0; i < count; i++) {
        end = isnan(block->values[i]) ? g_stpcpy(end, "NaN")
                                      : end + number_to_text(block->values[i], end);
        *end++ = (i + 1) % block->width ? ',' : '\n';
    }
    return fwrite(text->str, end - text->str, 1, output->stream) == 1 || output_fail(output, error);
}

bool write_table(const cli_results *results, cli_output *output, GError **error)
{
    for (guint i = 0; i < results->names->len; i++) {
        write_name(results->names->pdata[i], output->stream);
        (void)fputc(i + 1 < results->names->len ? ',' : '\n', output->stream);
    }
    return results_for_each_block(results, write_rows, output, error);
}
