#include "reading/selection.h"

#include "base/text.h"

#include <string.h>

constexpr int NOT_FOUND = -1;
constexpr int NOT_UNIQUE = -2;
constexpr int NAMES_TO_LIST = 20;

static const char *const flags[CHOICES] = {"--columns", "--criteria", "--weights", "--ignore",
                                           "--categorical"};

/* A file's columns, indexed by name, with the flags that have named each. */
typedef struct name_index {
    const cli_input *input;
    GHashTable *exact, *folded; /* from a name to its position + 1, or NOT_UNIQUE + 1 */
    GArray *choices;            /* for each column, a byte with a bit for each choice */
} name_index;

static void name_index_clear(name_index *index)
{
    g_hash_table_unref(index->exact);
    g_hash_table_unref(index->folded);
    g_array_unref(index->choices);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(name_index, name_index_clear)

static bool is_chosen(const name_index *index, guint position, cli_choice choice)
{
    return g_array_index(index->choices, guint8, position) & 1U << choice;
}

static bool is_available(const name_index *index, guint position)
{
    return input_heading(index->input, position)->content != CONTENT_NOTHING &&
           !is_chosen(index, position, CHOSEN_IGNORE);
}

static void enter(GHashTable *names, char *name, guint position)
{
    int entry = g_hash_table_contains(names, name) ? NOT_UNIQUE : (int)position;
    g_hash_table_insert(names, name, GINT_TO_POINTER(entry + 1));
}

static void index_available_names(name_index *index)
{
    g_hash_table_remove_all(index->exact);
    g_hash_table_remove_all(index->folded);
    for (guint position = 0; position < index->choices->len; position++) {
        char *name = input_heading(index->input, position)->name;
        if (is_available(index, position)) {
            enter(index->exact, name, position);
            enter(index->folded, text_fold(name), position);
        }
    }
}

static name_index name_index_of(const cli_input *input)
{
    guint count = input->headings->len;
    name_index index = {input, g_hash_table_new(g_str_hash, g_str_equal),
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
                        g_array_set_size(g_array_new(FALSE, TRUE, 1), count)};
    index_available_names(&index);
    return index;
}

/* The exact spelling comes first, so that columns t and T can be told apart. */
static int find_name(const name_index *index, const char *name)
{
    int position = GPOINTER_TO_INT(g_hash_table_lookup(index->exact, name)) - 1;
    if (position != NOT_FOUND || !g_utf8_validate(name, -1, nullptr))
        return position;
    g_autofree char *folded = text_fold(name);
    return GPOINTER_TO_INT(g_hash_table_lookup(index->folded, folded)) - 1;
}

static bool refuse_name(const name_index *index, const char *name, int code, GError **error)
{
    const cli_input *input = index->input;
    if (find_name(index, name) == NOT_UNIQUE)
        return FAIL(error, code,
                    "%s has more than one column \"%s\"; rename one, or --ignore it by its number",
                    input->path, name);
    g_autoptr(GString) names = g_string_new(nullptr);
    for (guint i = 0; i < MIN(input->headings->len, NAMES_TO_LIST); i++)
        g_string_append_printf(names, "%s%.40s", i ? ", " : "", input_heading(input, i)->name);
    return FAIL(error, code, "%s has no column \"%s\"; it has %s%s", input->path, name, names->str,
                input->headings->len > NAMES_TO_LIST ? ", ..." : "");
}

/* Reads 3 or 3-7, counted from 1. */
static bool parse_range(const char *text, guint count, guint64 *first, guint64 *last)
{
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    return ends[0] && g_ascii_string_to_unsigned(ends[0], 10, 1, count, first, nullptr) &&
           g_ascii_string_to_unsigned(ends[1] ? ends[1] : ends[0], 10, *first, count, last,
                                      nullptr);
}

static bool choose_item(name_index *index, const char *item, cli_choice choice, GError **error)
{
    int position = find_name(index, item);
    guint64 first = position + 1, last = first;
    if (position < 0 && !parse_range(item, index->choices->len, &first, &last))
        return refuse_name(index, item, EXIT_USAGE, error);
    for (guint64 number = first; number <= last; number++)
        g_array_index(index->choices, guint8, number - 1) |= 1U << choice;
    return true;
}

static bool choose_list(name_index *index, const char *list, cli_choice choice, GError **error)
{
    /* A name may itself hold a comma. */
    g_auto(GStrv) items = g_strsplit(list, ",", find_name(index, list) >= 0 ? 1 : -1);
    for (char **item = items; *item; item++)
        if (*g_strstrip(*item) && !choose_item(index, *item, choice, error))
            return false;
    return true;
}

static bool choose(name_index *index, const cli_selection *selection, GError **error)
{
    for (cli_choice choice = 0; choice < CHOICES; choice++) {
        const GPtrArray *lists = selection->lists[choice];
        for (guint i = 0; lists && i < lists->len; i++)
            if (!choose_list(index, lists->pdata[i], choice, error)) {
                g_prefix_error(error, "%s: ", flags[choice]);
                return false;
            }
    }
    index_available_names(index);
    return true;
}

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
                            input_heading(index->input, position)->name, flags[pairs[i][0]],
                            flags[pairs[i][1]]);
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
    bool listed = !selection->lists[CHOSEN_COLUMNS] || is_chosen(index, position, CHOSEN_COLUMNS);
    return listed ? ROLE_VARIABLE : ROLES;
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
                                           [CONTENT_AMOUNTS] = "numbers with a unit (remove it)",
                                           [CONTENT_LABELS] = "labels that seldom repeat"};
    g_autoptr(GString) reasons = g_string_new(nullptr);
    g_autoptr(GString) list = g_string_new(nullptr);
    for (guint i = 0; i < columns->len; i++) {
        const cli_column *column = columns->pdata[i];
        const char *reason = unusable[input_heading(input, column->position)->content];
        if (column->reading != READ_WORDS || !reason)
            continue;
        g_string_append_printf(reasons, "column \"%s\" holds %s; ", column->name, reason);
        g_autofree char *item = column_argument(column);
        g_string_append_printf(list, "%s%s", list->len ? "," : "", item);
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
        if (column->categories && index->input->audio)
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

GPtrArray *select_for_fit(const cli_input *input, const cli_selection *selection, GError **error)
{
    g_auto(name_index) index = name_index_of(input);
    if (!choose(&index, selection, error) || !check_conflicts(&index, error))
        return nullptr;
    g_autoptr(GPtrArray) columns = columns_new();
    for (cli_role role = 0; role < ROLES; role++)
        for (guint position = 0; position < input->headings->len; position++)
            if (role_of(&index, selection, position) == role)
                columns_add(columns, input_heading(input, position)->name, role,
                            reading_of(&index, position, role))
                    ->position = position;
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
        if (is_available(index, position) && available++ < columns->len)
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

bool select_for_model(const cli_input *input, const cli_selection *selection, cli_schema *schema,
                      bool need_criteria, GError **error)
{
    GPtrArray *columns = schema->columns;
    g_auto(name_index) index = name_index_of(input);
    if (!choose(&index, selection, error))
        return false;
    for (guint i = 0; input->audio && i < columns->len; i++)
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
