/* The body is cut at line ends into parts, which threads read side by side into one block of rows.
 * A cut could fall inside a quoted cell, but then the part before it ends in an open quote. So if
 * no part fails, every cut was sound; and if one does, the body is read again as a single part,
 * which either succeeds or meets the file's first error. */
#include "reading/table.h"

#include "base/text.h"
#include "reading/part.h"

#include <math.h>
#include <pthread.h>

#include <string.h>

/* The parts are kept on the stack. */
constexpr int MAX_PARTS = 32;
/* About a millisecond of reading, which repays starting a thread. */
constexpr int LEAST_PART_BYTES = 1 << 18;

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

static void *read_part(void *part)
{
    part_read(part);
    return nullptr;
}

/* Not GLib's thread pool, whose locks ThreadSanitizer cannot see. A part that gets no thread is
 * read by this one. */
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
        column_tally found = {.categories = known ? categories_new(known->rule) : nullptr};
        if (known)
            categories_add_all(found.categories, known);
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
static cli_categories *unite_categories(const cli_part *parts, int count, guint index,
                                        letter_case rule)
{
    g_autoptr(cli_categories) all = categories_new(rule);
    for (int i = 0; i < count; i++)
        categories_add_all(all, g_array_index(parts[i].tallies, column_tally, index).categories);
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
        g_autoptr(cli_categories) all =
            unite_categories(parts, count, index, column->categories->rule);
        if (all->labels->len > MAX_CATEGORIES)
            return FAIL(error, EXIT_DATA,
                        "column \"%s\" is past the limit of %d categories; give it to --ignore",
                        column->name, MAX_CATEGORIES);
        for (int i = 0; i < count; i++)
            renumber(&parts[i], index, all);
        categories_free(column->categories);
        column->categories = g_steal_pointer(&all);
    }
    column->low = INFINITY;
    column->high = -INFINITY;
    for (int i = 0; i < count; i++) {
        column->low = fmin(column->low, parts[i].extremes[index]);
        column->high = fmax(column->high, parts[i].extremes[parts[i].tallies->len + index]);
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
    int64_t comments = 0;
    for (int i = 0; i < count; i++) {
        comments += parts[i].comment_lines;
        double *to = data->values + data->rows * data->width;
        if (to != parts[i].values)
            memmove(to, parts[i].values, parts[i].rows * data->width * sizeof(double));
        data->rows += parts[i].rows;
    }
    if (comments > 0)
        note("skipped %" G_GINT64_FORMAT " comment%s among the rows", comments,
             comments > 1 ? "s" : "");
    return data->rows > 0 || FAIL(error, EXIT_DATA, "there are no rows to read");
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
        g_free(parts[i].extremes);
        g_clear_error(&parts[i].error);
    }
    return read;
}

bool table_read(const cli_layout *layout, const GArray *headings, GPtrArray *columns, int threads,
                cli_dataset *data, GError **error)
{
    g_autofree int *destinations = g_new(int, headings->len + 1);
    g_autofree bool *plain = g_new0(bool, MAX_COLUMNS);
    cli_plan plan = {.dialect = layout->dialect,
                     .comments = layout->comments,
                     .headings = headings,
                     .columns = columns,
                     .destinations = destinations,
                     .plain = plain,
                     .least_cells = 1};
    for (guint i = 0; i <= headings->len; i++) {
        bool used =
            i < headings->len && g_array_index(headings, cli_heading, i).content != CONTENT_NOTHING;
        plan.destinations[i] = used ? SKIPPED : MUST_BE_EMPTY;
        if (used)
            plan.least_cells = (int)i + 1;
    }
    for (guint i = 0; i < columns->len; i++) {
        const cli_column *column = columns->pdata[i];
        plan.destinations[column->position] = (int)i;
        plan.plain[column->position] =
            !column->categories && column->role != ROLE_WEIGHT && !plan.dialect.na &&
            !*g_array_index(headings, cli_heading, column->position).unit;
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
