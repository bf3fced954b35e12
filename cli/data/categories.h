/* The categories of one column, numbered as they are met. Spellings that differ only in letter case
 * or spaces are one category, and so are 1 and 1.0. */
#ifndef CLI_DATA_CATEGORIES_H
#define CLI_DATA_CATEGORIES_H

#include "base/common.h"

typedef struct cli_categories {
    GPtrArray *labels;     /* each one's first spelling */
    GHashTable *spellings; /* from every spelling met, and its folded form, to the number + 1 */
} cli_categories;

cli_categories *categories_new(void);
void categories_free(cli_categories *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cli_categories, categories_free)

/* The number of a category that has been met in this very spelling, or -1. */
int categories_recall(const cli_categories *set, const char *label);

/* The number of the category that a UTF-8 label spells, which is added if it is new. */
int categories_add(cli_categories *set, const char *label);

/* The same categories in the order to show them: numbers rising, and words as they were met, which
 * keeps the days of a week in order. A pair is sorted, so that Yes comes second. */
cli_categories *categories_ordered(const cli_categories *set);

#endif
