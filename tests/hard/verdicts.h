/* What a trustworthy library does with a hard input, under default options. */
#ifndef VERDICTS_H
#define VERDICTS_H

#include "support.h"

enum { SEEDS = 5 };

/* Visits each seed. */
#define FOR_SEEDS(seed) for (int(seed) = 0; begin_seed(seed); (seed)++)
bool begin_seed(int seed);

/* Whether a model has as many components as were planted, and unmixes them. */
bool recovers(const ica_model *model, matrix mixing);

/* Fast ICA returns the planted answer, converged; other flags are allowed. */
const ica_model *assert_recovered(planted data);

/* Fast ICA or a clustering refuses x with a message that holds `words`. */
void assert_rejected(projection_fn stage, matrix x, const char *words);
ica_status default_fastica(ica_ctx *ctx, const ica_data *data, ica_model **out);

/* The data after a linear map of its variables: new variables by old. */
planted remapped(planted data, matrix map);

/* The data with each variable multiplied by its own unit. */
planted in_units(planted data, const double *units);

/* The data with a column of one value before, or after, its variables. */
planted with_constant(planted data, double value, int first);

matrix with_cell(matrix x, double value);

#endif
