#include "reading/names.h"

#include "base/text.h"

/* About two lines of a message. */
constexpr guint NAMES_TO_LIST = 20;

const char *const choice_flags[CHOICES] = {"--columns", "--criteria", "--weights", "--ignore",
                                           "--categorical"};

void name_index_clear(name_index *index)
{
    g_hash_table_unref(index->exact);
    g_hash_table_unref(index->folded);
    g_array_unref(index->choices);
}

bool is_chosen(const name_index *index, guint position, cli_choice choice)
{
    return g_array_index(index->choices, guint8, position) & 1U << choice;
}

bool is_available(const name_index *index, guint position)
{
    return input_heading(index->input, position)->content != CONTENT_NOTHING &&
           !is_chosen(index, position, CHOSEN_IGNORE);
}

/* Release 1.0.0 left NumPy's "# " in the first name, and its models have it there. */
static char *fold_name(const char *name)
{
    return text_fold(name + (name[0] == '#' && name[1] != '\0'));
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
            enter(index->folded, fold_name(name), position);
        }
    }
}

name_index name_index_of(const cli_input *input)
{
    guint count = input->headings->len;
    name_index index = {input, g_hash_table_new(g_str_hash, g_str_equal),
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
                        g_array_set_size(g_array_new(FALSE, TRUE, 1), count)};
    index_available_names(&index);
    return index;
}

/* The exact spelling comes first, so that columns t and T can be told apart. */
int find_name(const name_index *index, const char *name)
{
    int position = GPOINTER_TO_INT(g_hash_table_lookup(index->exact, name)) - 1;
    if (position != NOT_FOUND || !g_utf8_validate(name, -1, nullptr))
        return position;
    g_autofree char *folded = fold_name(name);
    return GPOINTER_TO_INT(g_hash_table_lookup(index->folded, folded)) - 1;
}

bool refuse_name(const name_index *index, const char *name, int code, GError **error)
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

bool choose_columns(name_index *index, const cli_selection *selection, GError **error)
{
    for (cli_choice choice = 0; choice < CHOICES; choice++) {
        for (const char *const *list = selection->lists[choice]; list && *list; list++)
            if (!choose_list(index, *list, choice, error)) {
                g_prefix_error(error, "%s: ", choice_flags[choice]);
                return false;
            }
    }
    index_available_names(index);
    return true;
}

bool is_set_aside(const name_index *index, guint position)
{
    return input_heading(index->input, position)->not_data &&
           g_array_index(index->choices, guint8, position) == 0;
}
