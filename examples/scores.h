/* How close components come to known sources, whatever their order and sign. */
#ifndef SCORES_H
#define SCORES_H

#include <ica/ica.h>

enum { MOST_MATCHED = 16 };

/* Pearson's correlation of column i of `a` with column j of `b`, both views of doubles. */
double column_correlation(const ica_matrix *a, int64_t i, const ica_matrix *b, int64_t j);

/* Gives each row of `scores` a column of its own so that the total is largest, and returns that
 * total. Needs rows <= cols <= MOST_MATCHED. */
double best_matching(const double *scores, int rows, int cols, int *matches);

/* Matches each column of `a` to its own column of `b`. Gives the absolute correlations of the
 * pairs, and returns their mean. */
double match_columns(const ica_matrix *a, const ica_matrix *b, int *matches, double *correlations);

/* Fills respondents by brands with the number of situations in which each uses the brand.
 * `columns` has each column's brand as a letter. */
void count_brand_uses(const ica_matrix *answers, const char *columns, int brands, double *counts);

#endif
