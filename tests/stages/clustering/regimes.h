/* Tables whose criteria follow different laws in different rows. */
#ifndef REGIMES_H
#define REGIMES_H

#include "support.h"

/* Two prices whose effect flips on the 2 in 7 rows where the first column is 1; then four columns
 * of weather, which do nothing. */
planted weekend_prices(uint64_t seed, int64_t rows);

/* Five columns, of which the first has a slope of 0.7 in every row. */
planted one_law(uint64_t seed, int64_t rows);

/* Groups 10 deviations or more apart along a bent line, each with random slopes. */
planted parted_groups(uint64_t seed, int64_t rows, int groups);

const ica_model *local_regression(planted data);

/* The mean over the criteria. */
double r2_on(planted data, const ica_model *model);

#endif
