#include "reading/sample.h"

#include <string.h>

/* A sample ends at SAMPLE_ROWS, or sooner in a wide table, but has LEAST_ROWS if the table does. */
constexpr int SAMPLE_ROWS = 1000;
constexpr int SAMPLE_CELLS = 50000;
constexpr int LEAST_ROWS = 24;

typedef struct cli_sampler {
    cli_sample sample;
    GPtrArray *cells; /* of the row being read */
    size_t total_cells;
} cli_sampler;

static void keep_cell(record_reader *reader, const char *text, size_t length)
{
    cli_sampler *state = reader->user;
    g_ptr_array_set_size(state->cells, reader->cell); /* forgets an empty row */
    g_ptr_array_add(state->cells, g_strndup(text, length));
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

static cli_sample split(cli_lines text, char separator)
{
    cli_sampler state = {
        .sample = {separator, g_array_new(FALSE, FALSE, sizeof(sample_row)), nullptr},
        .cells = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(state.sample.rows, clear_row);
    record_reader reader = {
        .separator = separator, .on_cell = keep_cell, .on_row = keep_row, .user = &state};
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
        for (guint column = 0; column < cells->len; column++)
            numbers += cell_kind_of(cells->pdata[column]) == CELL_NUMBER;
    }
    return 3 * cut_rows < sample->rows->len ? 0 : numbers + cut_rows;
}

cli_sample sample_take(cli_lines text, char separator)
{
    if (separator)
        return split(text, separator);
    cli_sample best = {};
    size_t best_score = 0;
    /* Ties go to the separator that is rarer inside cells; spaces are a last resort. */
    for (const char *next = "\t;|, "; *next && !(*next == ' ' && best_score > 0); next++) {
        cli_sample candidate = split(text, *next);
        size_t candidate_score = score(&candidate);
        if (candidate_score > best_score) {
            sample_clear(&best);
            best = candidate;
            best_score = candidate_score;
        } else {
            sample_clear(&candidate);
        }
    }
    return best_score > 0 ? best : split(text, ',');
}

void sample_clear(cli_sample *sample)
{
    g_clear_pointer(&sample->rows, g_array_unref);
    g_clear_error(&sample->error);
}

decimal_mark sample_decimal_mark(const cli_sample *sample)
{
    int64_t lead_of_points = 0;
    bool commas_in_numbers = false;
    for (guint row = 0; row < sample->rows->len; row++) {
        const GPtrArray *cells = sample_row_at(sample, row)->cells;
        for (guint column = 0; column < cells->len; column++) {
            const char *text = cells->pdata[column];
            double value;
            bool point = cell_read(text, strlen(text), DECIMAL_POINT, &value) == CELL_NUMBER;
            bool comma = cell_read(text, strlen(text), DECIMAL_COMMA, &value) == CELL_NUMBER;
            lead_of_points += point - comma;
            commas_in_numbers |= comma && strchr(text, ',');
        }
    }
    if (lead_of_points != 0)
        return lead_of_points > 0 ? DECIMAL_POINT : DECIMAL_COMMA;
    /* No number settles it. Semicolons are the sign of a country where 1.234 may be a thousand. */
    bool doubtful = sample->separator == ';' || (commas_in_numbers && sample->separator != ',');
    return doubtful ? DECIMAL_UNKNOWN : DECIMAL_POINT;
}
