/* The categories of one column, numbered as they are met. Spellings that differ only in spaces are
 * one category, and so are 1 and 1.0. */
#ifndef CLI_DATA_CATEGORIES_H
#define CLI_DATA_CATEGORIES_H

#include "base/common.h"

/* Models store these numbers. */
typedef enum letter_case {
    CASE_AUTO = 0, /* it tells genotypes apart (AA, Aa, aa), and nothing else */
    CASE_IGNORE = 1,
    CASE_KEEP = 2
} letter_case;

typedef struct cli_categories {
    letter_case rule;
    GPtrArray *labels;                /* each one's first spelling */
    GPtrArray *spellings;             /* every one, in the order that they were met */
    GHashTable *by_spelling, *by_key; /* to the number + 1; spellings of one category share a key */
} cli_categories;

cli_categories *categories_new(letter_case rule);
void categories_free(cli_categories *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cli_categories, categories_free)

/* The number of a category that has been met in this very spelling, or -1. */
int categories_recall(const cli_categories *set, const char *label);

/* The number of the category that a UTF-8 label spells, or -1. */
int categories_find(const cli_categories *set, const char *label);

/* As categories_find(), but a new category is added. */
int categories_add(cli_categories *set, const char *label);

/* Adds every spelling that another set has met. */
void categories_add_all(cli_categories *set, const cli_categories *other);

/* The same categories in the order to show them: numbers rising, and words as they were met, which
 * keeps the days of a week in order. A pair is sorted, so that Yes comes second. */
cli_categories *categories_ordered(const cli_categories *set);

#endif
