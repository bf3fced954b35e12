#include "scores.h"

#include <assert.h>
#include <math.h>

static double element(const ica_matrix *view, int64_t row, int64_t column)
{
    return ((const double *)view->data)[row * view->row_stride + column * view->col_stride];
}

static double column_mean(const ica_matrix *view, int64_t column)
{
    double sum = 0;
    for (int64_t row = 0; row < view->rows; row++)
        sum += element(view, row, column);
    return sum / (double)view->rows;
}

double column_correlation(const ica_matrix *a, int64_t i, const ica_matrix *b, int64_t j)
{
    double mean_a = column_mean(a, i);
    double mean_b = column_mean(b, j);
    double ab = 0;
    double aa = 0;
    double bb = 0;
    for (int64_t row = 0; row < a->rows; row++) {
        double from_a = element(a, row, i) - mean_a;
        double from_b = element(b, row, j) - mean_b;
        ab += from_a * from_b;
        aa += from_a * from_a;
        bb += from_b * from_b;
    }
    return aa > 0 && bb > 0 ? ab / sqrt(aa) / sqrt(bb) : 0;
}

/* Dynamic programming over the sets of columns: best[set] is the largest total that the rows still
 * unmatched can add, once the earlier rows have taken the columns in `set`. */
double best_matching(const double *scores, int rows, int cols, int *matches)
{
    static double best[1 << MOST_MATCHED];
    static int choice[1 << MOST_MATCHED];
    assert(rows <= cols && cols <= MOST_MATCHED);

    for (int set = (1 << cols) - 1; set >= 0; set--) {
        int row = __builtin_popcount((unsigned)set);
        best[set] = row < rows ? -INFINITY : 0;
        for (int column = 0; column < cols && row < rows; column++) {
            if (set >> column & 1)
                continue;
            double total = scores[row * cols + column] + best[set | 1 << column];
            if (total > best[set]) {
                best[set] = total;
                choice[set] = column;
            }
        }
    }
    for (int row = 0, set = 0; row < rows; row++) {
        matches[row] = choice[set];
        set |= 1 << choice[set];
    }
    return best[0];
}

double match_columns(const ica_matrix *a, const ica_matrix *b, int *matches, double *correlations)
{
    double scores[MOST_MATCHED * MOST_MATCHED] = {0};
    assert(a->cols <= b->cols && b->cols <= MOST_MATCHED);
    for (int64_t i = 0; i < a->cols; i++)
        for (int64_t j = 0; j < b->cols; j++)
            scores[i * b->cols + j] = fabs(column_correlation(a, i, b, j));

    double total = best_matching(scores, (int)a->cols, (int)b->cols, matches);
    for (int64_t i = 0; i < a->cols; i++)
        correlations[i] = scores[i * b->cols + matches[i]];
    return total / (double)a->cols;
}

void count_brand_uses(const ica_matrix *answers, const char *columns, int brands, double *counts)
{
    for (int64_t row = 0; row < answers->rows; row++, counts += brands) {
        for (int brand = 0; brand < brands; brand++)
            counts[brand] = 0;
        for (int64_t column = 0; column < answers->cols; column++)
            counts[columns[column] - 'A'] += element(answers, row, column);
    }
}
