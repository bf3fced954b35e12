/* Recognises numbers that were not measured: counters, times, dates and identifiers. */
#ifndef CLI_READING_PATTERNS_H
#define CLI_READING_PATTERNS_H

#include "data/column.h"

/* Fewer rows than this could count upwards, or end in their sum, by chance. */
constexpr int64_t ROWS_FOR_A_PATTERN = 8;

/* One column of the rows. */
typedef struct column_view {
    const double *first;
    int64_t rows, stride;
} column_view;

static inline double value_in(column_view view, int64_t row)
{
    return view.first[row * view.stride];
}

/* Whether the values lie on a straight line, but for their rounding. */
bool is_counter(column_view view);

/* What else a column may hold in place of measurements, by its name and values; or nullptr. */
const char *other_content(const cli_column *column, column_view view);

#endif
