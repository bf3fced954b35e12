#include "reading/sample.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A sample ends at SAMPLE_ROWS, or sooner in a wide table, but has LEAST_ROWS if the table does. */
constexpr int SAMPLE_ROWS = 1000;
constexpr int SAMPLE_CELLS = 50000;
constexpr int LEAST_ROWS = 24;

typedef struct cli_sampler {
    cli_sample sample;
    GPtrArray *cells; /* of the row being read */
    size_t total_cells;
    const char *const *na;
} cli_sampler;

static void keep_cell(record_reader *reader, const char *text, size_t length)
{
    cli_sampler *state = reader->user;
    g_ptr_array_set_size(state->cells, reader->cell); /* forgets an empty row */
    bool marked = state->na && cell_is_marked(text, DECIMAL_UNKNOWN, state->na);
    g_ptr_array_add(state->cells, marked ? g_strdup("NA") : g_strndup(text, length));
}

static void keep_row(record_reader *reader)
{
    cli_sampler *state = reader->user;
    sample_row row = {state->cells, reader->row};
    guint rows = g_array_append_val(state->sample.rows, row)->len;
    state->total_cells += row.cells->len;
    state->cells = g_ptr_array_new_with_free_func(g_free);
    reader->stop = rows == SAMPLE_ROWS || (rows >= LEAST_ROWS && state->total_cells > SAMPLE_CELLS);
}

static void clear_row(void *row)
{
    g_ptr_array_unref(((sample_row *)row)->cells);
}

static cli_sample split(cli_lines text, char separator, comment_rule comments,
                        const char *const *na)
{
    cli_sampler state = {
        .sample = {separator, comments, g_array_new(FALSE, FALSE, sizeof(sample_row)), nullptr},
        .cells = g_ptr_array_new_with_free_func(g_free),
        .na = na};
    g_array_set_clear_func(state.sample.rows, clear_row);
    record_reader reader = {.separator = separator,
                            .comments = comments,
                            .on_cell = keep_cell,
                            .on_row = keep_row,
                            .user = &state};
    /* A row that broke off still speaks for its separator, whose error is then the one to show. */
    if (!records_read(&reader, text, &state.sample.error) && state.cells->len > 0)
        keep_row(&reader);
    g_ptr_array_unref(state.cells);
    return state.sample;
}

/* 0 if the separator leaves most rows whole. Otherwise it grows with the numbers that are set
 * free, so that 1,5;2,5;3,5 is cut at its semicolons. */
static size_t score(const cli_sample *sample)
{
    size_t cut_rows = 0, numbers = 0;
    for (guint row = 0; row < sample->rows->len; row++) {
        const GPtrArray *cells = sample_row_at(sample, row)->cells;
        if (cells->len < 2)
            continue;
        cut_rows++;
        for (guint column = 0; column < cells->len; column++) {
            cell_kind kind = cell_kind_of(cells->pdata[column]);
            numbers += kind == CELL_NUMBER || kind == CELL_AMOUNT;
        }
    }
    return 3 * cut_rows < sample->rows->len ? 0 : numbers + cut_rows;
}

cli_sample sample_take(cli_lines text, char separator, comment_rule comments, const char *const *na)
{
    if (separator)
        return split(text, separator, comments, na);
    cli_sample best = {};
    size_t best_score = 0;
    /* Ties go to the separator that is rarer inside cells; spaces are a last resort. */
    for (const char *next = "\t;|, "; *next && !(*next == ' ' && best_score > 0); next++) {
        cli_sample candidate = split(text, *next, comments, na);
        size_t candidate_score = score(&candidate);
        if (candidate_score > best_score) {
            sample_clear(&best);
            best = candidate;
            best_score = candidate_score;
        } else {
            sample_clear(&candidate);
        }
    }
    return best_score > 0 ? best : split(text, ',', comments, na);
}

void sample_clear(cli_sample *sample)
{
    g_clear_pointer(&sample->rows, g_array_unref);
    g_clear_error(&sample->error);
}

GPtrArray *line_cells(cli_lines line, char separator)
{
    g_auto(cli_sample) sample = split(line, separator, COMMENTS_NONE, nullptr);
    return sample.rows->len == 1 && !sample.error
               ? g_ptr_array_ref(sample_row_at(&sample, 0)->cells)
               : g_ptr_array_new();
}

static bool reads_with(const char *text, decimal_mark mark, double *value)
{
    char unit[UNIT_BYTES];
    return cell_read(text, strlen(text), mark, value) == CELL_NUMBER ||
           (cell_kind_of(text) == CELL_AMOUNT &&
            cell_read_amount(text, mark, value, unit) == CELL_NUMBER);
}

/* A lead that titles and typos cannot give, past which the rest of the sample is not weighed. */
constexpr int SETTLED_LEAD = 1000;

/* What the numbers of a sample say about its decimal mark. */
typedef struct mark_evidence {
    int64_t lead_of_points; /* numbers that need a point, less those that need a comma */
    bool commas, points;    /* in numbers that read either way */
    bool hundreds;          /* whole numbers of three digits, which 1.025 would be near */
    bool mixed;             /* a column has whole numbers beside such points */
} mark_evidence;

static mark_evidence weigh_marks(const cli_sample *sample)
{
    enum { WHOLE = 1, POINTED = 2 };
    g_autofree guint8 *seen = g_new0(guint8, MAX_COLUMNS);
    mark_evidence evidence = {};
    /* A table with commas between its cells seldom has decimal commas, so it takes more to doubt
     * it. */
    double least_whole = sample->separator == ',' ? 100 : 1;
    for (guint row = 0; row < sample->rows->len; row++) {
        const GPtrArray *cells = sample_row_at(sample, row)->cells;
        for (guint column = 0; column < cells->len; column++) {
            const char *text = cells->pdata[column];
            double value;
            bool comma = reads_with(text, DECIMAL_COMMA, &value),
                 point = reads_with(text, DECIMAL_POINT, &value);
            evidence.lead_of_points += point - comma;
            if (llabs(evidence.lead_of_points) > SETTLED_LEAD)
                return evidence;
            if (!point || !comma)
                continue;
            bool pointed = strchr(text, '.');
            evidence.commas |= strchr(text, ',') != nullptr;
            evidence.points |= pointed;
            evidence.hundreds |= !pointed && fabs(value) >= 100 && fabs(value) < 1000;
            seen[column] |= pointed                                            ? POINTED
                            : fabs(value) >= least_whole && fabs(value) < 1000 ? WHOLE
                                                                               : 0;
            evidence.mixed |= seen[column] == (WHOLE | POINTED);
        }
    }
    return evidence; // NOLINT(clang-analyzer-unix.Malloc): it does not see g_autofree's cleanup
}

decimal_mark sample_decimal_mark(const cli_sample *sample, bool as_is)
{
    mark_evidence evidence = weigh_marks(sample);
    if (evidence.lead_of_points != 0)
        return evidence.lead_of_points > 0 ? DECIMAL_POINT : DECIMAL_COMMA;
    /* No number settles it. Semicolons are the sign of a country where 1.234 may be a thousand. */
    char separator = sample->separator;
    if (separator == ';' || (evidence.commas && separator != ','))
        return DECIMAL_UNKNOWN;
    /* Spreadsheets in those countries also write tabs. */
    bool from_anywhere = separator != ',' && separator != ' ';
    if (!as_is && (evidence.mixed || (from_anywhere && (evidence.hundreds || evidence.points))))
        return DECIMAL_UNKNOWN;
    return DECIMAL_POINT;
}
