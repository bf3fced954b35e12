#include "data/categories.h"

#include "base/number.h"
#include "base/text.h"

#include <string.h>

cli_categories *categories_new(void)
{
    cli_categories *set = g_new(cli_categories, 1);
    set->labels = g_ptr_array_new_with_free_func(g_free);
    set->spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    return set;
}

void categories_free(cli_categories *set)
{
    if (!set)
        return;
    g_ptr_array_unref(set->labels);
    g_hash_table_unref(set->spellings);
    g_free(set);
}

int categories_recall(const cli_categories *set, const char *label)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(set->spellings, label)) - 1;
}

int categories_add(cli_categories *set, const char *label)
{
    char *folded = text_fold(label);
    int number = categories_recall(set, folded);
    if (number < 0) {
        number = (int)set->labels->len;
        g_ptr_array_add(set->labels, g_strdup(label));
    }
    g_hash_table_insert(set->spellings, folded, GINT_TO_POINTER(number + 1));
    g_hash_table_insert(set->spellings, g_strdup(label), GINT_TO_POINTER(number + 1));
    return number;
}

/* Numbers come before words; the sort is stable, so words keep their order. */
static int compare_as_numbers(const void *left, const void *right)
{
    const char *a = *(char *const *)left, *b = *(char *const *)right;
    double x, y;
    bool a_is_number = number_from_text(a, strlen(a), &x);
    bool b_is_number = number_from_text(b, strlen(b), &y);
    return a_is_number && b_is_number ? (x > y) - (x < y) : b_is_number - a_is_number;
}

static int compare_as_words(const void *left, const void *right)
{
    g_autofree char *a = text_fold(*(char *const *)left);
    g_autofree char *b = text_fold(*(char *const *)right);
    return strcmp(a, b);
}

cli_categories *categories_ordered(const cli_categories *set)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    g_ptr_array_extend(labels, set->labels, nullptr, nullptr);
    if (labels->len == 2)
        g_ptr_array_sort(labels, compare_as_words);
    g_ptr_array_sort(labels, compare_as_numbers);
    cli_categories *ordered = categories_new();
    for (guint i = 0; i < labels->len; i++)
        categories_add(ordered, labels->pdata[i]);
    return ordered;
}
