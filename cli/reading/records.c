#include "reading/records.h"

#include "reading/cell.h"

#include <csv.h>
#include <string.h>

/* How far to look for a line's end at once. It keeps the search for an LF linear in a file that has
 * only CRs, and lets an overlong cell be refused before the rest of it is read. */
constexpr int WINDOW_BYTES = 2048;

constexpr int STRICT_QUOTES = CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL;

/* Moves past the end of the line if it is near, and otherwise towards it. */
static void advance(cli_lines *text)
{
    size_t length = MIN((size_t)(text->end - text->begin), WINDOW_BYTES);
    const char *lf = memchr(text->begin, '\n', length);
    const char *cr = memchr(text->begin, '\r', lf ? (size_t)(lf - text->begin) : length);
    if (cr)
        text->begin = cr + 1 + (cr + 1 < text->end && cr[1] == '\n');
    else
        text->begin = lf ? lf + 1 : text->begin + length;
    text->line += cr || lf;
}

void lines_skip(cli_lines *text)
{
    for (int64_t line = text->line; text->line == line && text->begin < text->end;)
        advance(text);
}

bool line_is_blank(cli_lines line, char filler)
{
    while (line.begin < line.end &&
           (g_ascii_isspace(*line.begin) || *line.begin == filler || *line.begin == '"'))
        line.begin++;
    return line.begin == line.end;
}

bool line_is_comment(cli_lines text, char separator, comment_rule rule)
{
    while (text.end - text.begin > 1 && *text.begin == ' ')
        text.begin++;
    const char *at = text.begin;
    if (*at != '#')
        return rule == COMMENTS_ANY &&
               (*at == '%' || (*at == '/' && at + 1 < text.end && at[1] == '/'));
    if (rule == COMMENTS_NONE)
        return false;
    while (at < text.end && *at != separator && *at != '\n' && *at != '\r')
        at++;
    g_autofree char *first = g_strchomp(g_strndup(text.begin, at - text.begin));
    if (cell_kind_of(first) == CELL_MISSING)
        return false;
    return rule >= COMMENTS_HASH || at == text.end || *at != separator || text.begin[1] == ' ';
}

static void refuse_long_cell(record_reader *reader)
{
    (void)FAIL(&reader->error, EXIT_DATA,
               "line %" G_GINT64_FORMAT ": cell %d is longer than the limit of %d bytes, or has a "
               "quote that is never closed",
               reader->row.line, reader->cell + 1, MAX_CELL_BYTES);
}

static void take_cell(void *bytes, size_t length, void *user)
{
    record_reader *reader = user;
    char *text = bytes;
    if (reader->stop || reader->error)
        return;
    if (length > MAX_CELL_BYTES) {
        refuse_long_cell(reader);
        return;
    }
    /* libcsv trims only outside quotes. */
    while (length > 0 && g_ascii_isspace(text[length - 1]))
        text[--length] = '\0';
    for (; g_ascii_isspace(*text); length--)
        text++;
    if (length == 0 && reader->separator == ' ')
        return;
    if (reader->cell < MAX_COLUMNS) {
        reader->filled |= length > 0;
        reader->on_cell(reader, text, length);
        reader->cell++;
    } else if (length > 0) {
        (void)FAIL(&reader->error, EXIT_DATA,
                   "line %" G_GINT64_FORMAT " has more than the limit of %d columns",
                   reader->row.line, MAX_COLUMNS);
    }
}

static void take_row(int, void *user)
{
    record_reader *reader = user;
    if (reader->filled && !reader->stop && !reader->error)
        reader->on_row(reader);
    reader->cell = 0;
    reader->filled = false;
}

/* Quotes are strict, because a stray one would swallow rows unseen. One inside an unquoted cell, as
 * in 12" pipe, swallows nothing and is let through. */
static bool feed(struct csv_parser *parser, record_reader *reader, const char *at, const char *end)
{
    while ((at += csv_parse(parser, at, (size_t)(end - at), take_cell, take_row, reader)) < end) {
        if (parser->quoted || csv_error(parser) != CSV_EPARSE)
            return false;
        csv_set_opts(parser, CSV_APPEND_NULL);
        at += csv_parse(parser, at, 1, take_cell, take_row, reader);
        csv_set_opts(parser, STRICT_QUOTES);
    }
    return true;
}

bool records_read(record_reader *reader, cli_lines text, GError **error)
{
    struct csv_parser parser;
    csv_init(&parser, STRICT_QUOTES);
    csv_set_delim(&parser, (unsigned char)reader->separator);
    bool well_quoted = true;
    while (text.begin < text.end && well_quoted && !reader->stop && !reader->error) {
        if (reader->cell == 0 && parser.entry_pos == 0 && !parser.quoted) {
            reader->row = text;
            if (line_is_comment(text, reader->separator, reader->comments)) {
                lines_skip(&text);
                reader->comment_lines++;
                continue;
            }
        }
        const char *from = text.begin;
        advance(&text);
        well_quoted = feed(&parser, reader, from, text.begin);
        if (parser.entry_pos > MAX_CELL_BYTES + WINDOW_BYTES && !reader->error)
            refuse_long_cell(reader);
    }
    well_quoted = well_quoted && csv_fini(&parser, take_cell, take_row, reader) == 0;
    csv_free(&parser);
    if (reader->error) {
        g_propagate_error(error, g_steal_pointer(&reader->error));
        return false;
    }
    return well_quoted || reader->stop ||
           FAIL(error, EXIT_DATA,
                "line %" G_GINT64_FORMAT ": cell %d opens a quote that is not closed at its end",
                reader->row.line, reader->cell + 1);
}
