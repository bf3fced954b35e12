/* All that a caller can learn from a model, by name: its arrays, and what it makes of some rows.
 *
 * Beside each saved model is a text file with one line for each answer that the release gave: the
 * name, the cluster, the rows, the columns and the values. The first two lines are x and y.
 */
#ifndef ANSWERS_H
#define ANSWERS_H

#include "support.h"

#include <stdbool.h>

/* The names that are not those of arrays; ended by NULL. */
extern const char *const applications[];

/* NONE if the model has no such answer. */
matrix answer_of(const ica_model *model, int64_t cluster, const char *name, matrix x, matrix y);

#endif
