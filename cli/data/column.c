#include "data/column.h"

static void free_column(void *entry)
{
    cli_column *column = entry;
    g_free(column->name);
    categories_free(column->categories);
    g_free(column);
}

GPtrArray *columns_new(void)
{
    return g_ptr_array_new_with_free_func(free_column);
}

cli_column *columns_add(GPtrArray *columns, const char *name, cli_role role, cli_reading reading,
                        letter_case rule)
{
    cli_column *added = g_new(cli_column, 1);
    *added = (cli_column){.name = g_strdup(name),
                          .role = role,
                          .reading = reading,
                          .categories = reading == READ_NUMBERS ? nullptr : categories_new(rule)};
    g_ptr_array_add(columns, added);
    return added;
}

void columns_drop_criteria(GPtrArray *columns)
{
    for (guint i = columns->len; i-- > 0;)
        if (((const cli_column *)columns->pdata[i])->role == ROLE_CRITERION)
            g_ptr_array_remove_index(columns, i);
}

guint column_first_dummy(const cli_column *column)
{
    return column->categories->labels->len == 2;
}

guint column_width(const cli_column *column)
{
    return column->categories ? column->categories->labels->len - column_first_dummy(column) : 1;
}

int64_t columns_width(const GPtrArray *columns, cli_role role)
{
    int64_t width = 0;
    for (guint i = 0; i < columns->len; i++) {
        const cli_column *column = columns->pdata[i];
        width += column->role == role ? column_width(column) : 0;
    }
    return width;
}

GPtrArray *columns_expanded_names(const GPtrArray *columns)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < columns->len; i++) {
        const cli_column *column = columns->pdata[i];
        if (column->categories) {
            const GPtrArray *labels = column->categories->labels;
            for (guint k = column_first_dummy(column); k < labels->len; k++)
                g_ptr_array_add(names,
                                g_strdup_printf("%s=%s", column->name, (char *)labels->pdata[k]));
        } else if (column->role != ROLE_WEIGHT) {
            g_ptr_array_add(names, g_strdup(column->name));
        }
    }
    return names;
}

void column_append_argument(GString *list, const cli_column *column)
{
    bool plain = g_regex_match_simple("^[[:alpha:]_][\\w.]*$", column->name, 0, 0);
    if (list->len > 0)
        g_string_append_c(list, ',');
    if (plain)
        g_string_append(list, column->name);
    else
        g_string_append_printf(list, "%u", column->position + 1);
}
