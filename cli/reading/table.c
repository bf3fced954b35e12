/* The body is cut at line ends into parts, which threads read side by side into one block of rows.
 * A cut could fall inside a quoted cell, but then the part before it ends in an open quote. So if
 * no part fails, every cut was sound; and if one does, the body is read again as a single part,
 * which either succeeds or meets the file's first error. */
#include "reading/table.h"

#include "base/number.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

/* The parts are kept on the stack. */
constexpr int MAX_PARTS = 32;
/* About a millisecond of reading, which repays starting a thread. */
constexpr int LEAST_PART_BYTES = 1 << 18;

/* Where a cell goes, if not to one of the columns. */
enum { SKIPPED = -1, MUST_BE_EMPTY = -2 };

typedef struct cli_plan {
    cli_dialect dialect;
    GPtrArray *columns;
    int destinations[MAX_COLUMNS]; /* by position in the file */
    bool plain[MAX_COLUMNS];       /* any finite number with a decimal point will do */
    int least_cells;
    atomic_bool failed;
} cli_plan;

/* What one part has found in one column. */
typedef struct column_tally {
    cli_categories *categories;
    int64_t missing, first_missing;
} column_tally;

/* Aligned so that two threads never write to one cache line. */
typedef struct cli_part {
    alignas(128) cli_plan *plan;
    cli_lines text;
    int64_t lines, capacity, rows;
    double *values, *row;
    GArray *tallies;
    bool row_has_gap;
    GError *error;
} cli_part;

[[gnu::format(printf, 4, 5)]]
static void refuse_cell(record_reader *reader, const cli_column *column, const char *text,
                        const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    (void)FAIL(&reader->error, EXIT_DATA, "line %" G_GINT64_FORMAT ", column \"%s\": \"%.60s\" %s",
               reader->row.line, column->name, text, reason);
}

static void refuse_as_number(record_reader *reader, const cli_column *column, const char *text,
                             cell_kind kind)
{
    if (kind == CELL_NUMBER)
        refuse_cell(reader, column, text, "is a negative weight");
    else if (kind == CELL_AMBIGUOUS)
        refuse_cell(reader, column, text,
                    "may have decimals or thousands; give --decimal point or --decimal comma");
    else if (cell_kind_of(text) == CELL_NUMBER)
        refuse_cell(reader, column, text, "has another decimal mark than the rest (see --decimal)");
    else
        refuse_cell(reader, column, text,
                    "is not a number; correct it, or give the column to --categorical or --ignore");
}

static int add_category(record_reader *reader, const cli_column *column, cli_categories *set,
                        const char *label)
{
    if (!g_utf8_validate(label, -1, nullptr)) {
        refuse_cell(reader, column, label,
                    "is not UTF-8; give the file's --encoding, such as windows-1252");
        return -1;
    }
    int number = categories_add(set, label);
    if (column->reading == READ_KNOWN && number >= (int)column->categories->labels->len)
        refuse_cell(reader, column, label, "is a category that the model was not fitted on");
    else if (number >= MAX_CATEGORIES)
        refuse_cell(reader, column, label,
                    "is past the limit of %d categories; give the column to --ignore",
                    MAX_CATEGORIES);
    return number;
}

static double read_category(record_reader *reader, const cli_column *column, cli_categories *set,
                            const char *text, size_t length)
{
    const cli_part *part = reader->user;
    char plain[NUMBER_TEXT_BYTES];
    double value;
    cell_kind kind = cell_read(text, length, part->plan->dialect.mark, &value);
    if (kind == CELL_MISSING)
        return NAN;
    if (kind != CELL_TEXT && column->reading == READ_WORDS) {
        refuse_cell(reader, column, text,
                    "is a number among words; correct the column, or give it to --categorical or "
                    "--ignore");
        return NAN;
    }
    /* Longer codes have more digits than a double can tell apart. */
    if (kind == CELL_NUMBER && fabs(value) < 1e15) {
        number_to_text(value + 0.0, plain);
        text = plain;
    }
    int number = categories_recall(set, text);
    return number >= 0 ? number : add_category(reader, column, set, text);
}

[[gnu::noinline]]
static void take_any_cell(record_reader *reader, const char *text, size_t length)
{
    cli_part *part = reader->user;
    int destination = part->plan->destinations[reader->cell];
    if (destination < 0) {
        if (destination == MUST_BE_EMPTY && length > 0)
            (void)FAIL(&reader->error, EXIT_DATA,
                       "line %" G_GINT64_FORMAT ": cell %d, \"%.60s\", lies outside the table's "
                       "columns; look for a stray separator",
                       reader->row.line, reader->cell + 1, text);
        return;
    }
    const cli_column *column = part->plan->columns->pdata[destination];
    double *value = &part->row[destination];
    if (column->categories) {
        cli_categories *set = g_array_index(part->tallies, column_tally, destination).categories;
        *value = read_category(reader, column, set, text, length);
    } else {
        cell_kind kind = cell_read(text, length, part->plan->dialect.mark, value);
        if (kind == CELL_TEXT || kind == CELL_AMBIGUOUS ||
            (column->role == ROLE_WEIGHT && *value < 0))
            refuse_as_number(reader, column, text, kind);
    }
    part->row_has_gap |= isnan(*value);
}

/* Most of the time goes on plain numbers, so they have a way of their own. */
static void take_cell(record_reader *reader, const char *text, size_t length)
{
    const cli_part *part = reader->user;
    if (part->plan->plain[reader->cell]) {
        double *value = &part->row[part->plan->destinations[reader->cell]];
        if (number_from_text(text, length, value) && isfinite(*value))
            return;
    }
    take_any_cell(reader, text, length);
}

static void take_row(record_reader *reader)
{
    cli_part *part = reader->user;
    guint width = part->tallies->len;
    if (reader->cell < part->plan->least_cells) {
        (void)FAIL(&reader->error, EXIT_DATA,
                   "line %" G_GINT64_FORMAT
                   " has %d of the table's %d cells; complete or remove it",
                   reader->row.line, reader->cell, part->plan->least_cells);
        return;
    }
    for (guint i = 0; part->row_has_gap && i < width; i++) {
        column_tally *found = &g_array_index(part->tallies, column_tally, i);
        if (isnan(part->row[i]) && found->missing++ == 0)
            found->first_missing = reader->row.line;
    }
    part->row_has_gap = false;
    memcpy(part->values + part->rows++ * width, part->row, width * sizeof(double));
    reader->stop = atomic_load_explicit(&part->plan->failed, memory_order_relaxed);
}

/* A row takes a line or more, and a byte or more for each cell. */
static void *count_lines(void *user)
{
    cli_part *part = user;
    for (cli_lines rest = part->text; rest.begin < rest.end; part->lines++)
        lines_skip(&rest);
    part->capacity =
        MIN(part->lines, (part->text.end - part->text.begin + 1) / part->plan->least_cells);
    return nullptr;
}

static void *read_part(void *user)
{
    cli_part *part = user;
    g_autofree double *row = g_new0(double, part->tallies->len);
    part->row = row;
    record_reader reader = {.separator = part->plan->dialect.separator,
                            .on_cell = take_cell,
                            .on_row = take_row,
                            .user = part};
    if (!records_read(&reader, part->text, &part->error))
        atomic_store(&part->plan->failed, true);
    part->row = nullptr;
    return nullptr;
}

static void run_parts(cli_part *parts, int count, void *(*work)(void *))
{
    pthread_t threads[MAX_PARTS];
    int started = 1;
    while (started < count &&
           pthread_create(&threads[started], nullptr, work, &parts[started]) == 0)
        started++;
    work(&parts[0]);
    for (int i = started; i < count; i++)
        work(&parts[i]);
    for (int i = 1; i < started; i++)
        pthread_join(threads[i], nullptr);
}

static void clear_tally(void *entry)
{
    categories_free(((column_tally *)entry)->categories);
}

static GArray *tallies_new(const GPtrArray *columns)
{
    GArray *tallies = g_array_new(FALSE, FALSE, sizeof(column_tally));
    g_array_set_clear_func(tallies, clear_tally);
    for (guint i = 0; i < columns->len; i++) {
        const cli_categories *known = ((const cli_column *)columns->pdata[i])->categories;
        column_tally found = {.categories = known ? categories_new() : nullptr};
        for (guint k = 0; known && k < known->labels->len; k++)
            categories_add(found.categories, known->labels->pdata[k]);
        g_array_append_val(tallies, found);
    }
    return tallies;
}

static void cut(cli_plan *plan, cli_lines body, cli_part *parts, int count)
{
    cli_lines rest = body;
    for (int i = 0; i < count; i++) {
        const char *begin = rest.begin;
        rest.begin += (rest.end - rest.begin) / (count - i);
        lines_skip(&rest);
        parts[i] = (cli_part){.plan = plan,
                              .text = {begin, rest.begin, body.line},
                              .tallies = tallies_new(plan->columns)};
    }
}

static bool reserve_rows(cli_part *parts, int count, cli_dataset *data, GError **error)
{
    int64_t capacity = 0;
    for (int i = 0; i < count; i++)
        capacity += parts[i].capacity;
    if (!dataset_reserve(data, capacity, error))
        return false;
    parts[0].values = data->values;
    for (int i = 1; i < count; i++) {
        parts[i].values = parts[i - 1].values + parts[i - 1].capacity * data->width;
        parts[i].text.line = parts[i - 1].text.line + parts[i - 1].lines;
    }
    return true;
}

/* All the parts' categories of one column, in the order to show them. */
static cli_categories *unite_categories(const cli_part *parts, int count, guint index)
{
    g_autoptr(cli_categories) all = categories_new();
    for (int i = 0; i < count; i++) {
        const GPtrArray *labels =
            g_array_index(parts[i].tallies, column_tally, index).categories->labels;
        for (guint k = 0; k < labels->len; k++)
            categories_add(all, labels->pdata[k]);
    }
    return categories_ordered(all);
}

static void renumber(cli_part *part, guint index, cli_categories *all)
{
    const GPtrArray *labels = g_array_index(part->tallies, column_tally, index).categories->labels;
    double numbers[MAX_CATEGORIES];
    for (guint k = 0; k < labels->len; k++)
        numbers[k] = categories_add(all, labels->pdata[k]);
    double *value = part->values + index;
    for (int64_t row = 0; row < part->rows; row++, value += part->tallies->len)
        *value = isnan(*value) ? NAN : numbers[(int)*value];
}

static bool join_column(cli_part *parts, int count, guint index, cli_column *column, GError **error)
{
    if (column->categories && column->reading != READ_KNOWN) {
        g_autoptr(cli_categories) all = unite_categories(parts, count, index);
        if (all->labels->len > MAX_CATEGORIES)
            return FAIL(error, EXIT_DATA,
                        "column \"%s\" is past the limit of %d categories; give it to --ignore",
                        column->name, MAX_CATEGORIES);
        for (int i = 0; i < count; i++)
            renumber(&parts[i], index, all);
        categories_free(column->categories);
        column->categories = g_steal_pointer(&all);
    }
    for (int i = 0; i < count; i++) {
        const column_tally *found = &g_array_index(parts[i].tallies, column_tally, index);
        if (column->missing == 0)
            column->first_missing = found->first_missing;
        column->missing += found->missing;
    }
    return true;
}

static bool join(cli_part *parts, int count, cli_dataset *data, GError **error)
{
    GPtrArray *columns = parts[0].plan->columns;
    for (guint i = 0; i < columns->len; i++)
        if (!join_column(parts, count, i, columns->pdata[i], error))
            return false;
    for (int i = 0; i < count; i++) {
        double *to = data->values + data->rows * data->width;
        if (to != parts[i].values)
            memmove(to, parts[i].values, parts[i].rows * data->width * sizeof(double));
        data->rows += parts[i].rows;
    }
    return true;
}

/* Sets no error if one of several parts fails. */
static bool read_in_parts(cli_plan *plan, cli_lines body, int count, cli_dataset *data,
                          GError **error)
{
    cli_part parts[MAX_PARTS];
    g_assert(count >= 1 && count <= MAX_PARTS);
    plan->failed = false;
    cut(plan, body, parts, count);
    run_parts(parts, count, count_lines);
    bool read = reserve_rows(parts, count, data, error);
    if (read) {
        run_parts(parts, count, read_part);
        read = !plan->failed && join(parts, count, data, error);
    }
    if (count == 1 && parts[0].error)
        g_propagate_error(error, g_steal_pointer(&parts[0].error));
    for (int i = 0; i < count; i++) {
        g_array_unref(parts[i].tallies);
        g_clear_error(&parts[i].error);
    }
    return read;
}

bool table_read(const cli_layout *layout, const GArray *headings, GPtrArray *columns, int threads,
                cli_dataset *data, GError **error)
{
    cli_plan plan = {.dialect = layout->dialect, .columns = columns, .least_cells = 1};
    for (guint i = 0; i < MAX_COLUMNS; i++) {
        bool used =
            i < headings->len && g_array_index(headings, cli_heading, i).content != CONTENT_NOTHING;
        plan.destinations[i] = used ? SKIPPED : MUST_BE_EMPTY;
        if (used)
            plan.least_cells = (int)i + 1;
    }
    for (guint i = 0; i < columns->len; i++) {
        const cli_column *column = columns->pdata[i];
        plan.destinations[column->position] = (int)i;
        plan.plain[column->position] = !column->categories && column->role != ROLE_WEIGHT &&
                                       plan.dialect.mark == DECIMAL_POINT;
    }
    int64_t worthwhile = (layout->body.end - layout->body.begin) / LEAST_PART_BYTES;
    int count = (int)MIN(worthwhile, MIN(threads, MAX_PARTS));
    if (count > 1) {
        bool read = read_in_parts(&plan, layout->body, count, data, error);
        if (!plan.failed)
            return read;
    }
    return read_in_parts(&plan, layout->body, 1, data, error);
}
