#include "data/categories.h"

#include "base/number.h"
#include "base/text.h"

#include <string.h>

cli_categories *categories_new(letter_case rule)
{
    cli_categories *set = g_new(cli_categories, 1);
    *set =
        (cli_categories){.rule = rule,
                         .labels = g_ptr_array_new(),
                         .spellings = g_ptr_array_new_with_free_func(g_free),
                         .by_spelling = g_hash_table_new(g_str_hash, g_str_equal),
                         .by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr)};
    return set;
}

void categories_free(cli_categories *set)
{
    if (!set)
        return;
    g_hash_table_unref(set->by_key);
    g_hash_table_unref(set->by_spelling);
    g_ptr_array_unref(set->labels);
    g_ptr_array_unref(set->spellings);
    g_free(set);
}

/* Each gene's letter stands twice or more, and its case is the allele: Aa, AaBb, AAa or A/a. */
static bool is_genotype(const char *label)
{
    while (g_ascii_isalpha(*label)) {
        int copies = 0;
        for (char gene = g_ascii_tolower(*label); g_ascii_tolower(*label) == gene; copies++)
            label += 1 + (label[1] == '/' || label[1] == ' ');
        if (copies < 2)
            return false;
    }
    return *label == '\0';
}

static char *key_of(const cli_categories *set, const char *label)
{
    bool keep = set->rule == CASE_KEEP || (set->rule == CASE_AUTO && is_genotype(label));
    return keep ? text_normalize(label) : text_fold(label);
}

int categories_recall(const cli_categories *set, const char *label)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(set->by_spelling, label)) - 1;
}

int categories_find(const cli_categories *set, const char *label)
{
    g_autofree char *key = key_of(set, label);
    return GPOINTER_TO_INT(g_hash_table_lookup(set->by_key, key)) - 1;
}

int categories_add(cli_categories *set, const char *label)
{
    int number = categories_recall(set, label);
    if (number >= 0)
        return number;
    char *spelling = g_strdup(label);
    g_ptr_array_add(set->spellings, spelling);
    number = categories_find(set, label);
    if (number < 0) {
        number = (int)set->labels->len;
        g_ptr_array_add(set->labels, spelling);
        g_hash_table_insert(set->by_key, key_of(set, label), GINT_TO_POINTER(number + 1));
    }
    g_hash_table_insert(set->by_spelling, spelling, GINT_TO_POINTER(number + 1));
    return number;
}

void categories_add_all(cli_categories *set, const cli_categories *other)
{
    for (guint i = 0; i < other->spellings->len; i++)
        categories_add(set, other->spellings->pdata[i]);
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
    cli_categories *ordered = categories_new(set->rule);
    for (guint i = 0; i < labels->len; i++)
        categories_add(ordered, labels->pdata[i]);
    categories_add_all(ordered, set);
    return ordered;
}
