/* One fit of every kind, for the properties that all the stages share. */
#ifndef RECIPES_H
#define RECIPES_H

#include "fixture.h"
#include "planted.h"

typedef struct recipe {
    const char *name;
    planted (*plant)(uint64_t seed, int64_t rows); /* data on which the fit has one clear answer */
    projection_fn projection;                      /* NULL: the rotation whitens for itself */
    rotation_fn rotation;                          /* NULL: none */
    const char *options;                           /* for set_options() */
} recipe;

/* Ended by a NULL name. The online rules are left out, since they depend on the rows' order. */
extern const recipe recipes[];

/* Fast ICA that anneals, given 8000 rows or more. */
extern const recipe annealed_recipe;

/* Fast ICA on slow sources that only their innovations tell from noise. Seed 1 adds a pop, and seed
 * 2 a dropout. Given 6000 rows. */
extern const recipe doubtful_recipe;

/* Visits each recipe, with every option at its default but for the recipe's own. */
#define FOR_RECIPES(r) for (const recipe *(r) = recipes; begin_recipe(r); (r)++)
int begin_recipe(const recipe *plan);

/* Whether repeating, removing or moving rows changes more than their weights would. */
int depends_on_positions(const recipe *plan);

/* Tolerances so tight that two ways to one answer agree to about 1e-7. */
#define TIGHT "tol=1e-10 cluster_tol=1e-11 oja_tol=1e-11"

/* Runs the recipe's stages with the context's present options. */
const ica_model *follow(const recipe *plan, const ica_data *data);

/* The same on any context and thread, with no assertion. The caller frees `*out`. */
ica_status run_recipe(ica_ctx *ctx, const recipe *plan, const ica_data *data, ica_model **out);

#endif
