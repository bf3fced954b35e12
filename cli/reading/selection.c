#include "reading/selection.h"

#include "base/text.h"
#include "reading/doubt.h"

#include <string.h>

static bool check_conflicts(const name_index *index, GError **error)
{
    static const cli_choice pairs[][2] = {{CHOSEN_CRITERIA, CHOSEN_WEIGHTS},
                                          {CHOSEN_CRITERIA, CHOSEN_IGNORE},
                                          {CHOSEN_WEIGHTS, CHOSEN_IGNORE},
                                          {CHOSEN_WEIGHTS, CHOSEN_CATEGORICAL}};
    for (guint position = 0; position < index->choices->len; position++)
        for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
            if (is_chosen(index, position, pairs[i][0]) && is_chosen(index, position, pairs[i][1]))
                return FAIL(error, EXIT_USAGE, "column \"%s\" is given to both %s and %s",
                            input_heading(index->input, position)->name, choice_flags[pairs[i][0]],
                            choice_flags[pairs[i][1]]);
    return true;
}

/* ROLES if the column has none. */
static cli_role role_of(const name_index *index, const cli_selection *selection, guint position)
{
    if (!is_available(index, position))
        return ROLES;
    if (is_chosen(index, position, CHOSEN_CRITERIA))
        return ROLE_CRITERION;
    if (is_chosen(index, position, CHOSEN_WEIGHTS))
        return ROLE_WEIGHT;
    if (selection->lists[CHOSEN_COLUMNS])
        return is_chosen(index, position, CHOSEN_COLUMNS) ? ROLE_VARIABLE : ROLES;
    return is_set_aside(index, position) ? ROLES : ROLE_VARIABLE;
}

static cli_reading reading_of(const name_index *index, guint position, cli_role role)
{
    if (is_chosen(index, position, CHOSEN_CATEGORICAL))
        return READ_CATEGORIES;
    bool numeric = input_heading(index->input, position)->content == CONTENT_NUMBERS;
    return numeric || role == ROLE_WEIGHT ? READ_NUMBERS : READ_WORDS;
}

/* Names every column that cannot be a variable, so that one more run is enough. */
static bool check_contents(const cli_input *input, const GPtrArray *columns, GError **error)
{
    static const char *const unusable[] = {[CONTENT_DATES] = "dates or times",

                                           [CONTENT_LABELS] = "labels that seldom repeat"};
    g_autoptr(GString) reasons = g_string_new(nullptr);
    g_autoptr(GString) list = g_string_new(nullptr);
    for (guint i = 0; i < columns->len; i++) {
        const cli_column *column = columns->pdata[i];
        const char *reason = unusable[input_heading(input, column->position)->content];
        if (column->reading != READ_WORDS || !reason)
            continue;
        g_string_append_printf(reasons, "column \"%s\" holds %s; ", column->name, reason);
        column_append_argument(list, column);
    }
    return list->len == 0 ||
           FAIL(error, EXIT_DATA, "%s: %sadd --ignore %s (or --categorical, to make dummies)",
                input->path, reasons->str, list->str);
}

static bool check_roles(const name_index *index, const GPtrArray *columns, GError **error)
{
    guint counts[ROLES] = {};
    for (guint i = 0; i < columns->len; i++) {
        const cli_column *column = columns->pdata[i];
        if (column->categories && !index->input->text)
            return FAIL(error, EXIT_USAGE, "--categorical does not apply to a recording");
        if (find_name(index, column->name) == NOT_UNIQUE)
            return refuse_name(index, column->name, EXIT_DATA, error);
        counts[column->role]++;
    }
    if (counts[ROLE_WEIGHT] > 1)
        return FAIL(error, EXIT_USAGE, "--weights takes one column");
    return counts[ROLE_VARIABLE] > 0 ||
           FAIL(error, EXIT_USAGE, "no column is left to be a variable");
}

/* A table's units are dropped without a change of scale, which a user should know of. */
static void note_units(const cli_input *input, const GPtrArray *columns)
{
    for (guint i = 0; input->text && i < columns->len; i++) {
        const cli_column *column = columns->pdata[i];
        const char *unit = input_heading(input, column->position)->unit;
        if (*unit && !column->categories) {
            note("numbers are taken without their units, such as %s in \"%s\"", unit, column->name);
            return;
        }
    }
}

static void add_column(const name_index *index, const cli_selection *selection, guint position,
                       cli_role role, GPtrArray *columns)
{
    const cli_heading *heading = input_heading(index->input, position);
    cli_column *column = columns_add(columns, heading->name, role,
                                     reading_of(index, position, role), selection->rule);
    column->position = position;
    column->listed = is_chosen(index, position, CHOSEN_COLUMNS);
    if (!column->categories)
        memcpy(column->unit, heading->unit, sizeof column->unit);
}

GPtrArray *select_for_fit(const cli_input *input, const cli_selection *selection, GError **error)
{
    g_auto(name_index) index = name_index_of(input);
    if (!choose_columns(&index, selection, error) || !check_conflicts(&index, error))
        return nullptr;
    g_autoptr(GPtrArray) columns = columns_new();
    for (cli_role role = 0; role < ROLES; role++)
        for (guint position = 0; position < input->headings->len; position++)
            if (role_of(&index, selection, position) == role)
                add_column(&index, selection, position, role, columns);
    for (guint position = 0; !selection->lists[CHOSEN_COLUMNS] && position < input->headings->len;
         position++)
        if (is_set_aside(&index, position))
            note("left out \"%s\", which holds %s; --columns keeps it",
                 input_heading(input, position)->name, input_heading(input, position)->not_data);
    note_units(input, columns);
    bool usable = check_roles(&index, columns, error) && check_contents(input, columns, error);
    return usable ? g_steal_pointer(&columns) : nullptr;
}

static guint count_variables(const GPtrArray *columns)
{
    guint count = 0;
    while (count < columns->len &&
           ((const cli_column *)columns->pdata[count])->role == ROLE_VARIABLE)
        count++;
    return count;
}

static bool match_in_order(const name_index *index, GPtrArray *columns, bool need_criteria,
                           GError **error)
{
    guint available = 0;
    for (guint position = 0; position < index->choices->len; position++)
        if (is_available(index, position) && !is_set_aside(index, position) &&
            available++ < columns->len)
            ((cli_column *)columns->pdata[available - 1])->position = position;
    if (!need_criteria && available == count_variables(columns))
        columns_drop_criteria(columns);
    return available == columns->len ||
           FAIL(error, EXIT_DATA,
                "%s has %u columns, and the model takes %u in their order (see --ignore)",
                index->input->path, available, columns->len);
}

static bool match_by_name(const name_index *index, GPtrArray *columns, bool need_criteria,
                          GError **error)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(nullptr, nullptr);
    for (guint i = 0; i < columns->len; i++) {
        cli_column *column = columns->pdata[i];
        int position = find_name(index, column->name);
        if (position == NOT_FOUND && column->role == ROLE_CRITERION && !need_criteria) {
            columns_drop_criteria(columns);
            break;
        }
        if (position < 0)
            return refuse_name(index, column->name, EXIT_DATA, error);
        if (!g_hash_table_add(taken, GINT_TO_POINTER(position + 1)))
            return FAIL(error, EXIT_DATA, "the model has two columns that match \"%s\" in %s",
                        column->name, index->input->path);
        column->position = (guint)position;
    }
    return true;
}

static bool match_model(const cli_input *input, const cli_selection *selection, cli_schema *schema,
                        bool need_criteria, GError **error)
{
    GPtrArray *columns = schema->columns;
    g_auto(name_index) index = name_index_of(input);
    if (!choose_columns(&index, selection, error))
        return false;
    for (guint i = 0; !input->text && i < columns->len; i++)
        if (((const cli_column *)columns->pdata[i])->categories)
            return FAIL(error, EXIT_DATA, "the model has categories, and %s is a recording",
                        input->path);
    if (!schema->named)
        return match_in_order(&index, columns, need_criteria, error);
    /* "column 3" means the same only in a file as wide as the one that was fitted. Any other that
     * has no names must hold just the variables. */
    int64_t numbered = input_numbered_columns(input);
    if (numbered == 0 || numbered == schema->numbered || (schema->numbered == 0 && !input->audio))
        return match_by_name(&index, columns, need_criteria, error);
    if (need_criteria)
        return FAIL(error, EXIT_DATA,
                    "%s has no names, and not the columns that the model was fitted on",
                    input->path);
    columns_drop_criteria(columns);
    return match_in_order(&index, columns, false, error);
}

bool select_for_model(const cli_input *input, const cli_selection *selection, cli_schema *schema,
                      bool need_criteria, GError **error)
{
    if (!match_model(input, selection, schema, need_criteria, error))
        return false;
    note_units(input, schema->columns);
    for (guint i = 0; i < schema->columns->len; i++) {
        const cli_column *column = schema->columns->pdata[i];
        const char *unit = input_heading(input, column->position)->unit;
        if (*column->unit && *unit && strcmp(unit, column->unit) != 0 &&
            !doubt(input->options.dialect.as_is, error,
                   "%s: column \"%s\" is in %s, and the model was fitted in %s; convert it",
                   input->path, column->name, unit, column->unit))
            return false;
    }
    return true;
}

static const cli_column *column_at(const GPtrArray *columns, guint position)
{
    for (guint i = 0; i < columns->len; i++)
        if (((const cli_column *)columns->pdata[i])->position == position)
            return columns->pdata[i];
    return nullptr;
}

/* The flag that would use a column otherwise than the model does, or CHOICES. */
static cli_choice disagreement(const name_index *index, const cli_selection *selection,
                               const cli_column *column, guint position)
{
    cli_role role = column ? column->role : ROLES;
    if (selection->lists[CHOSEN_CRITERIA] &&
        is_chosen(index, position, CHOSEN_CRITERIA) != (role == ROLE_CRITERION))
        return CHOSEN_CRITERIA;
    if (selection->lists[CHOSEN_COLUMNS] && (role == ROLE_VARIABLE || role == ROLES) &&
        is_chosen(index, position, CHOSEN_COLUMNS) != (role == ROLE_VARIABLE))
        return CHOSEN_COLUMNS;
    if (is_chosen(index, position, CHOSEN_WEIGHTS) && role != ROLE_WEIGHT)
        return CHOSEN_WEIGHTS;
    return is_chosen(index, position, CHOSEN_CATEGORICAL) && column && !column->categories
               ? CHOSEN_CATEGORICAL
               : CHOICES;
}

static bool add_weights(const name_index *index, const cli_selection *selection, cli_schema *schema,
                        GError **error)
{
    int position = NOT_FOUND;
    if (selection->lists[CHOSEN_WEIGHTS]) {
        for (guint i = 0; i < index->choices->len; i++)
            position = is_chosen(index, i, CHOSEN_WEIGHTS) ? (int)i : position;
    } else if (schema->weights && (position = find_name(index, schema->weights)) < 0) {
        return refuse_name(index, schema->weights, EXIT_DATA, error);
    }
    if (position >= 0 && !column_at(schema->columns, (guint)position))
        add_column(index, selection, (guint)position, ROLE_WEIGHT, schema->columns);
    return true;
}

bool select_for_refit(const cli_input *input, const cli_selection *selection, cli_schema *schema,
                      bool need_criteria, GError **error)
{
    if (selection->rule != CASE_AUTO && selection->rule != schema->rule)
        return FAIL(error, EXIT_USAGE, "--like keeps the model's own --letter-case");
    g_auto(name_index) index = name_index_of(input);
    if (!select_for_model(input, selection, schema, need_criteria, error) ||
        !choose_columns(&index, selection, error) || !check_conflicts(&index, error) ||
        !add_weights(&index, selection, schema, error))
        return false;
    for (guint position = 0; position < input->headings->len; position++) {
        cli_choice choice =
            is_available(&index, position)
                ? disagreement(&index, selection, column_at(schema->columns, position), position)
                : CHOICES;
        if (choice != CHOICES)
            return FAIL(
                error, EXIT_USAGE,
                "%s and the model differ on column \"%s\"; --like keeps the model's columns",
                choice_flags[choice], input_heading(input, position)->name);
    }
    for (guint i = 0; !schema->named && i < schema->columns->len; i++) {
        cli_column *column = schema->columns->pdata[i];
        g_free(column->name);
        column->name = g_strdup(input_heading(input, column->position)->name);
        schema->numbered = input_numbered_columns(input);
    }
    return true;
}
