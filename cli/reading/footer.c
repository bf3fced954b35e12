#include "reading/footer.h"

#include "base/text.h"
#include "reading/doubt.h"

#include <string.h>

/* More than a page of notes or summaries is no footer. */
constexpr int MOST_FOOTER_LINES = 50;

/* What spreadsheets call their rows of totals and means, in the commoner European languages. The
 * other labels are also names and categories, so they count only beside one of the first kind. */
#define TOTAL "(.* )?(sub-?)?tota(l|ls|le|al|ux)( .*)?|sum|summe|somme|suma|(ins)?gesamt\\w*"
static const char total_label[] = "^(" TOTAL ")[.:]?$";
static const char summary_label[] =
    "^(" TOTAL "|mean|average|avg|median|mittelwert|moyenne|sd|st\\.? ?dev|std(\\.? ?dev)?)[.:]?$";
static const char other_label[] = "^(min(imum)?|max(imum)?|n|count|all|var(iance)?|sem?)[.:]?$";

/* Takes the last line that is not blank off the text. False if there is none. */
static bool take_last_line(cli_lines *text, char separator, cli_lines *line)
{
    while (text->end > text->begin) {
        *line = (cli_lines){.begin = text->end - 1, .end = text->end};
        while (line->begin > text->begin && line->begin[-1] != '\n' && line->begin[-1] != '\r')
            line->begin--;
        text->end = line->begin;
        if (!line_is_blank(*line, separator))
            return true;
    }
    return false;
}

/* The last line of a cell with several has a quote that it did not open. */
static bool has_paired_quotes(cli_lines line)
{
    bool paired = true;
    for (const char *at = line.begin; at < line.end; at++)
        paired ^= *at == '"';
    return paired;
}

static guint first_filled(const GPtrArray *cells)
{
    guint column = 0;
    while (column + 1 < cells->len && *(char *)cells->pdata[column] == '\0')
        column++;
    return column;
}

/* A row with a typo or an empty cell must stay a row, so that it is reported as one. */
static bool is_remark(const cli_profile *profile, const GPtrArray *cells)
{
    guint column = first_filled(cells);
    const char *lead = cells->pdata[column];
    if (cell_kind_of(lead) != CELL_TEXT)
        return false;
    row_match match = profile_match_cells(profile, cells);
    bool prose = text_matches(
        "^[*]|^©|:( |$)|^(sources?|notes?|quelle|copyright|generated|exported|created)\\b|^(\\S+ "
        "+){3}",
        lead);
    bool is_short = cells->len < profile->width;
    if (profile->numeric_columns == 0)
        return match.filled == 1 && profile->used_columns > 1 &&
               (prose || (is_short && strchr(lead, ' ')));
    if (profile->sample->separator == ' ' && match.misfits > MAX(match.fits, 1))
        return true;
    if (match.filled == profile->used_columns)
        return match.fits == 0 && (prose || (match.misfits > 1 && strchr(lead, ' ')));
    if (profile_is_numeric(profile, column))
        return match.misfits >= match.fits && (!g_ascii_isdigit(*lead) || strchr(lead, ' '));
    return match.fits == 0 && (prose || is_short);
}

int64_t footer_cut(const cli_profile *profile, int64_t lines, cli_lines *text)
{
    char separator = profile->sample->separator;
    cli_lines rest = *text, line;
    const char *end = text->end;
    int64_t count = 0, through_remark = 0;
    if (lines != FOOTER_UNKNOWN) {
        while (count < lines && take_last_line(text, separator, &line))
            count++;
        return count;
    }
    while (take_last_line(&rest, separator, &line) && count++ < MOST_FOOTER_LINES) {
        if (line_is_comment(line, separator, profile->sample->comments))
            continue;
        g_autoptr(GPtrArray) cells = line_cells(line, separator);
        if (cells->len == 0 || !has_paired_quotes(line) || !is_remark(profile, cells)) {
            text->end = end;
            return through_remark;
        }
        end = line.begin;
        through_remark = count;
    }
    return 0;
}

/* A row's first cell of text, or "". */
static const char *label_of(const GPtrArray *cells)
{
    for (guint column = 0; column < cells->len; column++)
        if (cell_kind_of(cells->pdata[column]) == CELL_TEXT)
            return cells->pdata[column];
    return "";
}

/* Whether a label also heads one of the sample's rows between two places, as a category does. */
static bool heads_a_row(const cli_sample *sample, const char *label, const char *begin,
                        const char *end)
{
    for (guint row = 0; row < sample->rows->len; row++) {
        const sample_row *other = sample_row_at(sample, row);
        if (other->from.begin >= begin && other->from.begin < end &&
            g_ascii_strcasecmp(label_of(other->cells), label) == 0)
            return true;
    }
    return false;
}

static bool check_first_row(const cli_sample *sample, cli_lines body, bool as_is, GError **error)
{
    cli_lines line = body, rest = body;
    lines_skip(&rest);
    line.end = rest.begin;
    g_autoptr(GPtrArray) cells = line_cells(line, sample->separator);
    const char *label = label_of(cells);
    return !text_matches(total_label, label) || rest.begin == body.end ||
           heads_a_row(sample, label, rest.begin, body.end) ||
           doubt(as_is, error,
                 "line %" G_GINT64_FORMAT
                 " is labelled \"%.40s\", like the totals of the other rows; remove it",
                 body.line, label);
}

bool footer_check_summaries(const cli_sample *sample, cli_lines body, int64_t footer_lines,
                            bool as_is, GError **error)
{
    g_autofree char *summary = nullptr;
    int count = 0;
    cli_lines rest = body, line;
    while (count < MOST_FOOTER_LINES && take_last_line(&rest, sample->separator, &line) &&
           rest.end > rest.begin) {
        g_autoptr(GPtrArray) cells = line_cells(line, sample->separator);
        const char *label = label_of(cells);
        bool sure = text_matches(summary_label, label);
        bool quantile = cells->len > 0 && text_matches("^(25|50|75)%$", cells->pdata[0]);
        if (!quantile && (!(sure || text_matches(other_label, label)) ||
                          heads_a_row(sample, label, body.begin, line.begin)))
            break;
        count++;
        if (sure) {
            g_free(summary);
            summary = g_strdup(label);
        }
    }
    if (!summary)
        return check_first_row(sample, body, as_is, error);
    return doubt(as_is, error,
                 "the table ends in totals or other summaries, with a row labelled \"%.40s\"; add "
                 "--footer %" G_GINT64_FORMAT " to skip them",
                 summary, footer_lines + count);
}
